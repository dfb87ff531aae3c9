// Package slots finds the values that dialogues mention, tells a customer's from the business's,
// and turns support replies into templates that another customer's values can fill.
//
// Nothing is annotated. A slot is a cluster of values that stand in like places, and a value is a
// customer's if a user said it first or it differs between dialogues in the same place.
package slots

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Kind is the shape of a value.
type Kind uint8

// The kinds. Words are names, and choices such as a flavour.
const (
	Words Kind = iota
	Number
	Money
	Time
	Date
	Code
	Address
	Phone
	Email
)

func (k Kind) String() string {
	return [...]string{"name", "number", "amount", "time", "date", "code", "address", "phone", "email"}[k]
}

// Mention is a value where a text says it.
type Mention struct {
	Text string
	Kind Kind

	start, end int
	key        string
	sentence   string
	cues       []string // "<" the word before, ">" the word after, "~" one nearby, "?" one of the question, "=" its argument, "#" its form
	next       string   // the word after it
	proper     bool     // is capitalised
	weak       bool     // is plain words, which only a slot can show to be a value
	denied     bool     // as in "not on Friday"
	introduced bool     // as in "my name is"

	chain  *chain
	echo   bool // its value was held before this turn
	listed bool // among the options of a question
	origin origin
	field  string // of the result that it quotes
}

// chain is one value of one dialogue, with all its mentions.
type chain struct {
	mentions []*Mention
	form     string // the system's wording, once it has one
	held     bool   // the user has said it, or been offered it
	byUser   bool
	readBack bool // or passed to a tool
	restated bool // the system has said it
	slot     int  // or noSlot
	cues     []string
	role     []string // the cues of its first read-back
}

const noSlot = -1

// offered is the cue of a name that the system brings up.
const offered = "!offered"

const (
	month   = `(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`
	weekday = `(?:mon|tues|wednes|thurs|fri|satur|sun)day`
)

var shapes = sync.OnceValue(func() (all []shape) {
	var (
		spelled = `(?:` + strings.Join(slices.Concat(tens, small[13:], small[:13]), "|") + `|hundred|thousand|dozen)`
		number  = `(?:\d+(?:,\d{3})*(?:\.\d+)?|(?:(?:half )?a )?` + spelled + `(?:(?:[ -]|(?: and ))` + spelled + `)*)`
		hour    = `(?:\d{1,2}|` + strings.Join(small[1:13], "|") + `)`
		face    = hour + `(?:[:.]\d\d)?`
		period  = `(?:morning|afternoon|evening|night)`
		half    = `(?: ?[ap]\.m\.| ?[ap]\.?m\b| in the ` + period + `\b| at night\b)`
		nth     = `\d{1,2}(?:st|nd|rd|th)`
		day     = `(?:` + month + ` (?:the )?\d{1,2}(?:st|nd|rd|th)?|(?:the )?\d{1,2}(?:st|nd|rd|th)? (?:of )?` + month + `)\b(?:,? \d{4}\b)?`
		street  = `(?:street|st|avenue|ave|road|rd|boulevard|blvd|drive|lane|way|court|square|plaza|highway|parkway|terrace|close)`
	)
	add := func(kind Kind, expressions ...string) {
		for _, e := range expressions {
			all = append(all, shape{kind, pattern(e)})
		}
	}
	add(Email, `[\w.+-]+@[\w-]+(?:\.[\w-]+)+`)
	add(Code, `\bhttps?://\S*[\w/]`)
	add(Money, `[$€£¥] ?\d+(?:,\d{3})*(?:[.,]\d+)?`, `\b`+number+` ?(?:(?:dollars?|bucks?|euros?|pounds?|cents?|usd|eur|gbp)\b|[€£$])`)
	add(Date, `\b\d{4}-\d\d-\d\d\b`, `\b\d{1,2}/\d{1,2}/\d{2,4}\b`)
	add(Phone, `(?:\+\d{1,3}[ -]?)?(?:\(\d{2,4}\) ?|\b\d{2,5}[ -])\d{3,4}(?:[ -]?\d{3,4})+\b`, `\b\d{3}-\d{4}\b`)
	add(Time, `\b(?:half|quarter) (?:past|to|after) `+hour+`\b`+half+`?`, `\b`+hour+` ?o['’" ]?clock`+half+`?`, `\b`+face+half,
		`\b`+period+` \d{1,2}(?::\d\d)?\b`, `\b\d{1,2}:\d\d\b`, `\b(?:noon|midday|midnight)\b`)
	add(Address, `\b\d+[a-z]? (?:(?-i:[A-Z0-9])[\w'.]* ){1,4}`+street+`\b`, `\b\d{3,5} (?:[a-z]{3,} ){1,2}`+street+`\b`, `\b(?:address|located)\b\D{0,24}\b(\d{3,5}(?: (?-i:[A-Z][a-z]+))+)`)
	add(Date, `\b(?:`+weekday+`,? )?`+day, `\b(?:`+weekday+`,? )?(?:the )?`+nth+`(?: (?:day )?of (?:this|next|the) month)?\b`,
		`\b(?:(?:this|next|last|coming) )?`+weekday+`(?: (?:this|next) week)?\b`,
		`\b(?:(?:the )?day after tomorrow|today|tonight|tomorrow|yesterday|(?:this|next) (?:week|weekend))\b`)
	add(Time, `\b(?:at|around|until) (`+hour+`)(?:$|[,.!?](?:$|\s)| (?:on|for|and|or|to|in|please|then|instead|if|today|tonight|tomorrow|this|next|`+weekday+`)\b)`)
	add(Code, `\b\d{5,}\b`, `\b[a-z]{1,4}-?\d{2,}[a-z0-9]*(?:-[a-z0-9]+)*\b`, `\b(?:\d+[a-z]+|[a-z]+\d+[a-z]+)\d[a-z0-9]*\b`)
	add(Number, `\b`+number+`\b`) // last, and after names, which may hold one
	return all
})

// ordinalName is no date: "5th Avenue Deli".
var ordinalName = regexp.MustCompile(`^\d+\w\w [A-Z][a-z]`)

// hint matches some token of every shape.
var hint = regexp.MustCompile(`^(?:.*\d|@|https?$|.*day$|to(?:night|morrow)|week|noon|midnight|hundred|thousand|dozen|` + strings.Join(slices.Concat(small, tens), "|") + `)`)

// identifies reports whether a value of the kind picks out one person or thing.
func (k Kind) identifies() bool { return k >= Code }

// shape finds one kind of value: the expression's group if it has one, and else its match.
type shape struct {
	kind       Kind
	expression *regexp.Regexp
}

// lexicon is what the support set has shown about words.
type lexicon struct {
	plain  map[string]bool // seen in lower case
	values map[string]bool // the keys of known Words
	frame  map[string]bool // the service's own words, which stand around values
}

const longestName = 8 // tokens

// scanner finds the mentions of one text.
type scanner struct {
	lexicon
	earlier   map[string]bool // the keys of this dialogue's Words
	text      string
	tokens    []token
	sentences []string
	taken     []bool // by byte
	found     []*Mention
}

func (l lexicon) scanner(text string, earlier map[string]bool) *scanner {
	all := tokenize(text)
	return &scanner{lexicon: l, earlier: earlier, text: text, tokens: all, sentences: sentencesOf(text, all), taken: make([]bool, len(text))}
}

// scan returns the mentions in their order, with runs of plain words if weak is set.
func (s *scanner) scan(weak bool) []*Mention {
	// Most turns have no number and no date, and the expressions are slow.
	shaped := slices.ContainsFunc(s.tokens, func(t token) bool { return hint.MatchString(t.lower) })
	for _, shape := range shapes() {
		if shape.kind == Number {
			s.findNames()
		}
		if !shaped {
			continue
		}
		for _, at := range shape.expression.FindAllStringSubmatchIndex(s.text, -1) {
			if shape.kind == Date && ordinalName.MatchString(s.text[at[0]:]) && !strings.Contains(s.text[at[0]:at[1]], " ") {
				continue
			}
			if m := s.take(at[len(at)-2], at[len(at)-1], shape.kind); m != nil && m.key == "one" && m.Kind == Number && !counts(m) {
				s.found = s.found[:len(s.found)-1]
			}
		}
	}
	if weak {
		s.findPlainWords()
	}
	slices.SortFunc(s.found, func(a, b *Mention) int { return a.start - b.start })
	return s.found
}

// counts tells "a table for one" from "a good one".
func counts(one *Mention) bool {
	before := func(word string) bool { return slices.Contains(one.cues, "<"+word) }
	noun := one.next != "" && !function[one.next] && !everyday[one.next] || one.next == "night"
	return before("for") || before("of") || before("just") || before("only") || Key(one.sentence) == "one" ||
		noun && !before("the") && !before("that") && !before("this") && !before("which")
}

// take adds a mention, unless another has some of its text.
func (s *scanner) take(start, end int, kind Kind) *Mention {
	if start >= end || slices.Contains(s.taken[start:end], true) {
		return nil
	}
	for i := start; i < end; i++ {
		s.taken[i] = true
	}
	first, _ := slices.BinarySearchFunc(s.tokens, start+1, func(t token, at int) int { return t.end - at })
	last, _ := slices.BinarySearchFunc(s.tokens, end, func(t token, at int) int { return t.end - at })
	sentence := s.tokens[first].sentence
	word := func(i int) string {
		if i < 0 || i >= len(s.tokens) || s.tokens[i].sentence != sentence || !s.tokens[i].word() {
			return ""
		}
		return s.tokens[i].lower
	}
	lead := straight(s.text[max(0, start-40):start])
	m := &Mention{
		Text: s.text[start:end], Kind: kind, start: start, end: end, key: Key(s.text[start:end]), sentence: s.sentences[sentence],
		next: word(last + 1), proper: kind == Words && s.text[start:end] != strings.ToLower(s.text[start:end]),
		denied: denies.MatchString(lead), introduced: naming.MatchString(lead),
	}
	if kind == Number && m.introduced && m.next == "" && !strings.HasSuffix(strings.TrimSpace(lead), "is") { // a place called 1760
		m.Kind, m.proper = Words, true
	}
	if kind == Words {
		m.cues = append(m.cues, "#"+strconv.Itoa(min(3, last-first+1)))
	}
	if kind == Number && len(m.key) >= 4 && digits.MatchString(m.key) || kind == Code {
		m.cues = append(m.cues, "#"+figures.ReplaceAllString(letters.ReplaceAllString(m.key, "a"), "0")+strconv.FormatBool(len(m.key) > 6))
	} else if kind == Number {
		m.cues = append(m.cues, "#few")
	}
	at := first - 1
	for w := word(at); w == "the" || w == "a" || w == "an" || w == "my" || w == "your"; w = word(at) {
		at--
	}
	if word(first-1) != "" {
		m.cues = append(m.cues, "<"+word(first-1))
	}
	if at < first-1 && word(at) != "" {
		m.cues = append(m.cues, "<"+word(at))
	}
	if m.next != "" {
		m.cues = append(m.cues, ">"+m.next)
	}
	for i := max(0, first-4); i <= last+3; i++ {
		if w := word(i); w != "" && !function[w] && (!everyday[w] || w == "name") && s.tokens[i].alphabetic() && (kind == Words || i < first || i > last) {
			m.cues = append(m.cues, "~"+w)
		}
	}
	s.found = append(s.found, m)
	return m
}

// shouts reports whether even the grammar is in capitals, which then mark no name.
func (s *scanner) shouts() bool {
	return slices.ContainsFunc(s.tokens, func(t token) bool {
		return len(t.text) > 1 && function[t.lower] && t.text == strings.ToUpper(t.text) && t.lower != "id" && t.lower != "us" && t.lower != "am"
	})
}

func (s *scanner) free(i int) bool { return i < len(s.tokens) && !s.taken[s.tokens[i].start] }

// findNames takes known values in any case, and runs of capitalised words.
func (s *scanner) findNames() {
	for i := 0; i < len(s.tokens); i++ {
		n := max(s.known(i), s.capitals(i))
		if n == 0 {
			continue
		}
		last, end := s.tokens[i+n-1], s.tokens[i+n-1].end
		if owns := s.free(i+n) && s.tokens[i+n].alphabetic() && !function[s.tokens[i+n].lower] && !everyday[s.tokens[i+n].lower]; owns && strings.HasSuffix(last.lower, "'s") {
			end = last.start + strings.LastIndexAny(last.text, "'’")
		}
		s.take(s.tokens[i].start, end, Words)
		i += n - 1
	}
}

// known returns the number of tokens in the longest known value that starts at token i.
func (s *scanner) known(i int) (longest int) {
	for n := 1; n <= longestName && s.tokens[i].word() && s.free(i+n-1) && s.tokens[i+n-1].sentence == s.tokens[i].sentence; n++ {
		if key := keyOf(s.tokens[i : i+n]); s.tokens[i+n-1].word() && (s.values[key] || s.earlier[key]) {
			longest = n
		}
	}
	return longest
}

// capitals returns the number of tokens in the name that starts at token i.
func (s *scanner) capitals(i int) (n int) {
	first := s.tokens[i]
	shouted := func(j int) bool {
		return s.tokens[j].text == strings.ToUpper(s.tokens[j].text) && (s.plain[s.tokens[j].lower] || s.shouts())
	}
	capital := func(j int) bool {
		return s.free(j) && s.tokens[j].capitalised() && !shouted(j) && s.tokens[j].sentence == first.sentence && (j == i || !s.tokens[j].opens)
	}
	mixed := first.numeric() && s.free(i) && capital(i+1) && !common(s.tokens[i+1].lower) // as in "3 Bells Inn"
	if !capital(i) && !mixed || first.opens && (common(first.lower) || numberWord(first.lower)) {
		return 0
	}
	telling := !common(first.lower)
	for n = 1; n < longestName && s.free(i+n); {
		j := i + n
		for s.free(j) && j < i+n+2 && (connectors[s.tokens[j].lower] || s.tokens[j].numeric() || s.tokens[j].text == "." && titles[s.tokens[j-1].lower]) && !capital(j) {
			j++
		}
		if !capital(j) || function[s.tokens[j].lower] && !capital(j+1) {
			break
		}
		n, telling = j-i+1, telling || !function[s.tokens[j].lower] && !function[first.lower] || !common(s.tokens[j].lower)
	}
	after := i + n
	if mixed && (n == 2 && digits.FindString(first.text) == first.text || after < len(s.tokens) && strings.HasSuffix(s.tokens[after].text, "s") && !function[s.tokens[after].lower]) {
		return 0 // "4 Thai places"
	}
	ends := func(j int) bool { return j >= len(s.tokens) || !s.tokens[j].word() || function[s.tokens[j].lower] }
	if s.free(after) && len(s.tokens[after].text) <= 2 && s.tokens[after].numeric() && ends(after+1) {
		n++ // as in "Studio 54"
	}
	if first.opens && n == 1 {
		alone := after == len(s.tokens) || s.tokens[after].text == "." && i == 0 || s.tokens[after].lower == "please"
		telling = telling && !s.plain[first.lower] && !strings.HasSuffix(first.lower, "ly") && (alone || afterSubject[s.tokens[after].lower])
	}
	if !telling || n == 1 && len(first.text) == 1 {
		return 0
	}
	return n
}

// findPlainWords takes the runs of uncommon words that are left.
func (s *scanner) findPlainWords() {
	plain := func(i int) bool {
		return s.free(i) && s.tokens[i].alphabetic() && len(s.tokens[i].lower) > 1 && !common(s.tokens[i].lower) && !s.frame[s.tokens[i].lower]
	}
	for i := 0; i < len(s.tokens); i++ {
		n := 0
		// A turn that opens with "Coffee and walnut" answers with both.
		for n < 4 && (plain(i+n) || i == 0 && n > 0 && n < 3 && plain(n+1) && s.tokens[n].lower == "and") {
			n++
		}
		if n > 0 {
			if m := s.take(s.tokens[i].start, s.tokens[i+n-1].end, Words); m != nil {
				m.weak, m.proper = true, false
			}
			i += n - 1
		}
	}
}
