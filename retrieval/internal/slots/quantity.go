package slots

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	small = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
	tens  = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")

	digits  = regexp.MustCompile(`\d[\d,]*(?:\.\d+)?`)
	figures = regexp.MustCompile(`\d+`)
	letters = regexp.MustCompile(`[a-z]+`)
)

func numberWord(word string) bool {
	word, _, _ = strings.Cut(word, "-")
	return slices.Contains(small, word) || slices.Contains(tens, word)
}

// amount reads a number in digits or in words.
func amount(text string) (n float64, ok bool) {
	if written := digits.FindString(text); written != "" {
		n, err := strconv.ParseFloat(strings.ReplaceAll(written, ",", ""), 64)
		return n, err == nil
	}
	var group float64
	for _, word := range letters.FindAllString(strings.ToLower(text), -1) {
		switch {
		case slices.Contains(small, word):
			group += float64(slices.Index(small, word))
		case slices.Contains(tens, word):
			group += float64(20 + 10*slices.Index(tens, word))
		case word == "hundred":
			group = max(group, 1) * 100
		case word == "dozen":
			group = max(group, 1) * 12
		case word == "thousand":
			n, group = n+max(group, 1)*1000, 0
		default:
			continue
		}
		ok = true
	}
	return n + group, ok
}

var (
	clockFace = pattern(`(?:(half|quarter) (past|to|after) )?(\d{1,2}|` + strings.Join(small[1:13], "|") + `|noon|midday|midnight)(?:[:.](\d\d))?(?:\b|[ap])`)
	late      = pattern(`p\.?m\b|afternoon|evening|night|noon|midday`)
	early     = pattern(`a\.?m\b|morning|midnight`)
)

const halfDay = 12 * 60

// clock reads a time as minutes after midnight. It is not sure where the text leaves the half of the day open.
func clock(text string) (minutes int, sure bool) {
	parts := clockFace.FindStringSubmatch(strings.NewReplacer("afternoon", "", "Afternoon", "").Replace(text))
	if parts == nil {
		return -1, false
	}
	hour, counted := amount(parts[3])
	if !counted {
		hour = 12
	}
	minutes, _ = strconv.Atoi(parts[4]) // 0 if there are none
	offset := map[string]int{"half": 30, "quarter": 15}[strings.ToLower(parts[1])]
	if strings.EqualFold(parts[2], "to") {
		offset = -offset
	}
	minutes += int(hour)%12*60 + offset
	isEarly := early.MatchString(text)
	if !isEarly && (hour >= 12 || late.MatchString(text)) {
		minutes += halfDay
	}
	return (minutes + 2*halfDay) % (2 * halfDay), isEarly || hour > 12 || late.MatchString(text)
}

// same reports whether two mentions are of one value, however each is worded.
func same(a, b *Mention) bool {
	switch {
	case a.key == b.key && (a.Kind == b.Kind || len(a.key) > 2):
		return true
	case a.Kind == Time && b.Kind == Time:
		x, sureOfX := clock(a.Text)
		y, sureOfY := clock(b.Text)
		return x >= 0 && (x == y || x%halfDay == y%halfDay && (!sureOfX || !sureOfY))
	case (a.Kind == Number || a.Kind == Money) && (b.Kind == Number || b.Kind == Money):
		x, _ := amount(a.Text)
		y, _ := amount(b.Text)
		return x == y && (a.Kind == b.Kind || x > 12) // a few of something are no price
	case a.Kind.identifies() && b.Kind.identifies():
		return strings.NewReplacer(" ", "", "-", "").Replace(a.key) == strings.NewReplacer(" ", "", "-", "").Replace(b.key)
	case a.Kind != b.Kind:
		return false
	}
	if len(a.key) > len(b.key) {
		a, b = b, a
	}
	if a.Kind == Words { // "Dr Lee" for "Dr Lee Adams", "San Fran" and "SF" for "San Francisco"
		var initials string
		for _, word := range strings.Fields(b.key) {
			initials += word[:1]
		}
		cut := strings.HasPrefix(b.key, a.key) && (strings.Contains(a.key, " ") || b.key[len(a.key)] == ' ' || b.key[len(a.key)] == '\'')
		return cut || len(initials) > 1 && a.key == initials || strings.Contains(a.key, " ") && within(a.key, b.key)
	}
	return within(a.key, b.key)
}
