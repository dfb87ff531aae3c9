package tokenizer

import (
	"errors"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// wordPiece spells a word by its longest known start, again and again (Devlin et al., 2019).
// Hugging Face sorts characters by an older Unicode, so ids differ at some 570 later accents and marks.
type wordPiece struct {
	vocab   map[string]int32
	unknown int32
	prefix  string // of a piece that goes on a word
	longest int    // a word of more characters is unknown

	clean, chinese, unaccented, lower bool
}

func newWordPiece(f *file) (pieces, error) {
	n := f.Normalizer
	if n["type"] != "BertNormalizer" || f.PreTokenizer["type"] != "BertPreTokenizer" {
		return nil, errors.New("its normalizer and pre_tokenizer are not BERT's")
	} else if !f.has(f.Model.Unknown) {
		return nil, errors.New("its unk_token is not in the vocab")
	}
	return &wordPiece{
		vocab: f.vocab, unknown: f.vocab[f.Model.Unknown], prefix: f.Model.Prefix, longest: f.Model.Longest,
		clean: n["clean_text"] == true, chinese: n["handle_chinese_chars"] == true, lower: n["lowercase"] == true,
		unaccented: n["strip_accents"] == true || n["strip_accents"] == nil && n["lowercase"] == true,
	}, nil
}

// ideographs are the characters that are each a word. Hugging Face leaves out U+2B820 to U+2B91F.
var ideographs = []rune{
	0x3400, 0x4dc0, 0x4e00, 0xa000, 0xf900, 0xfb00, 0x20000, 0x2a6e0, 0x2a700, 0x2b820, 0x2b920, 0x2ceb0, 0x2f800, 0x2fa20,
}

func (w *wordPiece) normalise(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case w.clean && r != '\t' && r != '\n' && r != '\r' && (r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)):
		case w.chinese && within(ideographs, r):
			out.WriteString(" " + string(r) + " ")
		default:
			out.WriteRune(r)
		}
	}
	text = out.String()
	if w.unaccented {
		text = strings.Map(func(r rune) rune {
			if unicode.Is(unicode.Mn, r) {
				return -1
			}
			return r
		}, norm.NFD.String(text))
	}
	if w.lower {
		text = strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307")) // the one capital that becomes two
	}
	return text
}

// words cuts at spaces, and around each mark of punctuation.
func (w *wordPiece) words(text string) iter.Seq[string] {
	isMark := func(r rune) bool { return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) }
	return func(yield func(string) bool) {
		for rest := range strings.FieldsSeq(w.normalise(text)) {
			for rest != "" {
				n := strings.IndexFunc(rest, isMark)
				if n < 0 {
					n = len(rest)
				} else if n == 0 {
					_, n = utf8.DecodeRuneInString(rest)
				}
				if !yield(rest[:n]) {
					return
				}
				rest = rest[n:]
			}
		}
	}
}

func (w *wordPiece) appendWord(ids []int32, word string) []int32 {
	before := len(ids)
	if utf8.RuneCountInString(word) > w.longest {
		return append(ids, w.unknown)
	}
	for prefix := ""; word != ""; prefix = w.prefix {
		for end := len(word); ; end-- {
			if end == 0 {
				return append(ids[:before], w.unknown)
			}
			if id, ok := w.vocab[prefix+word[:end]]; ok {
				ids, word = append(ids, id), word[end:]
				break
			}
		}
	}
	return ids
}
