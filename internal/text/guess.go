package text

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

// guessLegacy tells Windows-1252 from GB18030 in bytes that are not UTF-8. Nearly any bytes decode
// in both, so it asks whether the result would be ordinary text. The libraries (chardet's ports,
// x/net's charset) always name a winner, garble mostly English text in GB18030, and miss Chinese in
// UTF-16 without a mark; this one would rather give up.
func guessLegacy(b []byte) (string, error) {
	good, bad := countUTF8(b)
	if good > 4*bad {
		return "", fmt.Errorf("%s is not UTF-8, although the rest is; repair that line", firstNotUTF8(b))
	}
	chinese, inWords := looksChinese(b)
	western := good == 0 && looksWestern(b)
	switch {
	case western && (!chinese || inWords):
		return "windows-1252", nil
	case chinese && !western:
		return "gb18030", nil
	}
	return "", fmt.Errorf("%s is not UTF-8, and the encoding is unclear; save the file as UTF-8", firstNotUTF8(b))
}

// countUTF8 counts the bytes beyond ASCII that are part of a UTF-8 character, and those that are not.
func countUTF8(b []byte) (good, bad int) {
	for len(b) > 0 {
		r, size := utf8.DecodeRune(b)
		if size > 1 {
			good += size
		} else if r == utf8.RuneError {
			bad++
		}
		b = b[size:]
	}
	return good, bad
}

// looksChinese reports whether b is well-formed GB18030, mostly of everyday characters, and
// whether each of those stands in a Latin word, as the "çã" of "ação" would.
func looksChinese(b []byte) (chinese, inWords bool) {
	everyday, rare := 0, 0
	inWords = true
	for i := 0; i < len(b); i++ {
		lead := b[i]
		if lead < 0x80 {
			continue
		}
		if lead == 0x80 || lead == 0xff || i+1 == len(b) {
			return false, false
		}
		inWords = inWords && (i > 0 && isLetter(b[i-1]) || i+2 < len(b) && isLetter(b[i+2]))
		switch trail := b[i+1]; {
		case isDigit(trail) && i+3 < len(b) && b[i+2] > 0x80 && isDigit(b[i+3]):
			everyday++ // The four-byte form, which holds emoji, does not arise by chance.
			i += 2
		case trail < 0x40 || trail == 0x7f || trail == 0xff:
			return false, false
		case lead >= 0xa1 && lead <= 0xf7 && trail >= 0xa1: // GB 2312
			everyday++
		default:
			rare++
		}
		i++
	}
	return everyday >= 3*rare, inWords
}

// notWestern are the bytes that Windows-1252 leaves undefined, and its signs ¤ ¦ ¨ ¬ ¯ ¸, which
// people hardly type but GB18030's accents and punctuation are made of.
var notWestern = []byte{0x81, 0x8d, 0x8f, 0x90, 0x9d, 0xa4, 0xa6, 0xa8, 0xac, 0xaf, 0xb8}

// looksWestern reports whether the bytes beyond ASCII come as accents and punctuation do: nearly
// all alone or in twos and threes.
func looksWestern(b []byte) bool {
	total, odd, run := 0, 0, 0
	for i, c := range b {
		if c < 0x80 {
			run = 0
			continue
		}
		total++
		run++
		gbPunctuation := run > 1 && b[i-1] == 0xa1 && c >= 0xa1 && c <= 0xb1
		if run > 3 || gbPunctuation || bytes.IndexByte(notWestern, c) >= 0 {
			odd++
		}
	}
	return 20*odd <= total
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
