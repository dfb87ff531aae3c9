package multidomain

import (
	"slices"
	"strings"
	"unicode"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/loglinear"
	"metatrain/internal/text"
	"metatrain/model/matcher"
)

// Turn is one whose acts are known, or have been found.
type Turn struct {
	Speaker episodes.Speaker
	Acts    []episodes.Act // in the order in which it says their values
	topic   string         // "" if it has none of its own

	// A turn that was given as acts alone has none of these.
	text     string
	tokens   []string // its words, with each known value's kind in its place
	mentions []Mention
	general  matcher.Acts
	whole    *sample
}

// Wordless returns a turn that is given as its acts alone.
func (o *Ontology) Wordless(speaker episodes.Speaker, acts []episodes.Act) Turn {
	return Turn{Speaker: speaker, Acts: acts, topic: o.topic(acts)}
}

// read returns a turn that has no acts yet. It takes the tagger's values where it knows of none itself.
func (o *Ontology) read(said episodes.Turn, r matcher.Reading, dialogue int) Turn {
	t := Turn{Speaker: said.Speaker, text: said.Text, mentions: o.mentions(said.Text, dialogue), general: r.Acts, whole: &sample{vector: pooled(r.States)}}
	for _, span := range r.Values {
		if !slices.ContainsFunc(t.mentions, func(m Mention) bool { return overlap(m.Word, span) }) {
			t.mentions = append(t.mentions, Mention{Word: span, Value: said.Text[span.Start:span.End]})
		}
	}
	slices.SortFunc(t.mentions, func(a, b Mention) int { return a.Start - b.Start })
	states, next := make([][][]float32, len(t.mentions)), 0
	for i, w := range r.Words {
		for next < len(t.mentions) && t.mentions[next].End <= w.Start {
			next++
		}
		token := word{folded: strings.ToLower(said.Text[w.Start:w.End]), number: strings.ContainsAny(said.Text[w.Start:w.End], "0123456789")}.masked()
		if next < len(t.mentions) && overlap(t.mentions[next].Word, w) {
			m, first := &t.mentions[next], states[next] == nil
			if states[next] = append(states[next], r.States[1+i]); first {
				m.at = len(t.tokens)
			}
			if m.kind != "" && m.kind != amount && !first {
				continue
			} else if m.kind != "" && m.kind != amount {
				token = "<" + m.kind + ">"
			}
			m.end = len(t.tokens) + 1
		}
		t.tokens = append(t.tokens, token)
	}
	for i, own := range states {
		if own == nil { // the encoder has dropped its words
			own = r.States
		}
		m := &t.mentions[i]
		m.sample, m.tagged = &sample{vector: pooled(own)}, slices.ContainsFunc(r.Values, func(span text.Word) bool { return overlap(m.Word, span) })
	}
	return t
}

func overlap(a, b text.Word) bool { return a.Start < b.End && b.Start < a.End }

// setActs puts the acts in the order of the mentions, which a corpus may have lost.
func (o *Ontology) setActs(t *Turn, acts []episodes.Act) {
	place := func(a episodes.Act) int {
		return slices.IndexFunc(t.mentions, func(m Mention) bool { return m.says(a) })
	}
	t.Acts = slices.SortedStableFunc(slices.Values(acts), func(a, b episodes.Act) int { return place(a) - place(b) })
	t.topic = o.topic(t.Acts)
}

func (m Mention) says(a episodes.Act) bool { return same(m.Value, a.Value) }

func same(a, b string) bool {
	return a == b || a != "" && b != "" && strings.EqualFold(a[:1], b[:1]) && keyOf(wordsOf(a)) == keyOf(wordsOf(b))
}

// lastTopic returns the domain that a dialogue was last about.
func lastTopic(turns []Turn) string {
	for _, t := range slices.Backward(turns) {
		if t.topic != "" {
			return t.topic
		}
	}
	return ""
}

// lastName returns the row of a domain that was last named, or the first of several, and the turn that did.
func (o *Ontology) lastName(turns []Turn, domain string) (name string, at int) {
	for at, t := range slices.Backward(turns) {
		for _, a := range t.Acts {
			if a.Domain == domain && a.Slot == o.db.Key && a.Value != "" {
				return a.Value, at
			}
		}
	}
	return "", -1
}

// facts are inputs that hold or do not. An empty one is left out.
func facts(names ...string) (o loglinear.Option) {
	for _, name := range list.Set(names) {
		o.If(name != "", name)
	}
	return o
}

func when(holds bool, fact string) string {
	if holds {
		return fact
	}
	return ""
}

// grams returns some tokens and their pairs.
func grams(tokens []string, weight float64) (o loglinear.Option) {
	all, before := []string{}, "^"
	for _, token := range append(slices.Clip(tokens), "$") {
		all, before = append(all, token, before+" "+token), token
	}
	for _, gram := range list.Set(all) {
		o.Add(weight, gram)
	}
	return o
}

// around returns the tokens next to tokens[lo:hi], and those of its clause on either side.
func (t *Turn) around(lo, hi int) (inputs []string) {
	for n := 1; n <= 3; n++ {
		inputs = append(inputs, "left "+strings.Join(t.tokens[max(0, lo-n):lo], " "), "right "+strings.Join(t.tokens[hi:min(len(t.tokens), hi+n)], " "))
	}
	start, end := t.clause(lo, hi)
	for _, token := range t.tokens[start:lo] {
		inputs = append(inputs, "before "+token)
	}
	for _, token := range t.tokens[hi:min(len(t.tokens), end+1)] {
		inputs = append(inputs, "after "+token)
	}
	return inputs
}

// clause returns the tokens around tokens[lo:hi] that no punctuation parts from them.
func (t *Turn) clause(lo, hi int) (start, end int) {
	ends := func(token string) bool { return strings.ContainsFunc(token, endsClause) && text.IsMark(token) }
	for start = lo; start > 0 && !ends(t.tokens[start-1]); {
		start--
	}
	for end = hi; end < len(t.tokens) && !ends(t.tokens[end]); {
		end++
	}
	return start, end
}

func endsClause(r rune) bool { return r != '、' && unicode.Is(unicode.Terminal_Punctuation, r) }

// naming returns the share of a name's words that some tokens have, and their longest run of its words, the last
// among equals.
func naming(name string, tokens []string) (share float64, lo, hi int) {
	words := text.Folded(name)
	for from, w := range words {
		share += float64(count(slices.Contains(tokens, w))) / float64(len(words))
		for at := range tokens {
			n := 0
			for from+n < len(words) && at+n < len(tokens) && words[from+n] == tokens[at+n] {
				n++
			}
			if n > 0 && n >= hi-lo {
				lo, hi = at, at+n
			}
		}
	}
	return share, lo, hi
}
