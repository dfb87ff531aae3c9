package slots

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// Lack is why a template does not fit a dialogue. The greater of two is the one that counts.
type Lack uint8

// The lacks.
const (
	Nothing  Lack = iota
	Lookup        // only a look-up could tell one of its values
	Field         // no result so far has one of them
	Customer      // the dialogue has not said one of them
)

// Slots returns the slots whose values a template repeats.
func (t *Turn) Slots() (slots []int) {
	for _, m := range t.mentions {
		if t.fills(m) {
			slots = append(slots, m.chain.slot)
		}
	}
	return union(slots, nil)
}

// Repeats returns the slots of all the values that a reply takes up, also those that it does not fill.
func (t *Turn) Repeats() (slots []int) {
	for _, m := range t.mentions {
		if m.echo && m.chain.slot != noSlot {
			slots = append(slots, m.chain.slot)
		}
	}
	return slots
}

// fills is also true of a name that a read-back has put right, as "Oakland" for "Okland".
func (t *Turn) fills(m *Mention) bool {
	return m.chain.slot != noSlot && (m.origin == said || m.origin == usual || m.origin == unknown && t.Act == ReadBack && m.Kind == Words)
}

// Unmet returns the share of a reply's facts that answer a question about something which text does not name.
func (t *Turn) Unmet(text string) float64 {
	all, unmet := 0.0, 0.0
	for _, m := range t.mentions {
		if m.origin == fact && m.echo {
			if all++; !strings.Contains(Key(text), m.key) {
				unmet++
			}
		}
	}
	return unmet / max(all, 1)
}

// Fill words a template for a dialogue. Where something lacks, the old value stays in the text.
func (s *Schema) Fill(t *Turn, d *Dialogue) (text string, lack Lack) {
	t = s.trimmed(t, d)
	text = t.rewrite(func(m *Mention, before string) (string, int) {
		value, missing := s.valueFor(t, m, d)
		if lack = max(lack, missing); missing != Nothing || value == m.Text && (m.Kind != Date || m.origin == fact) {
			return before + m.Text, 0
		}
		return agree(before, m, value, t.Text[m.end:])
	})
	return text, lack
}

// trimmed leaves a reference number or the like out of a success or a read-back, with its
// sentence, if the rest does the job.
func (s *Schema) trimmed(t *Turn, d *Dialogue) *Turn {
	rest := *t
	for _, m := range t.mentions {
		if _, lack := s.valueFor(t, m, d); lack != Lookup && lack != Field || t.Act != Success && t.Act != ReadBack {
			continue
		}
		start := strings.Index(rest.Text, m.sentence)
		if start < 0 {
			continue
		}
		after := strings.TrimLeft(rest.Text[start+len(m.sentence):], " ")
		removed, kept := len(rest.Text)-start-len(after), []*Mention{}
		for _, o := range rest.mentions {
			if moved := *o; o.start < start {
				kept = append(kept, o)
			} else if o.start >= start+removed {
				moved.start, moved.end = o.start-removed, o.end-removed
				kept = append(kept, &moved)
			}
		}
		rest.Text, rest.mentions = strings.TrimRight(rest.Text[:start]+after, " "), kept
	}
	if rest.Text == t.Text || t.Act == Success && outcomeOf(rest.Text) != Success || t.Act == ReadBack && len(rest.Slots()) < max(1, len(t.Slots())) {
		return t
	}
	return &rest
}

func (s *Schema) valueFor(t *Turn, m *Mention, d *Dialogue) (string, Lack) {
	switch {
	case m.origin == fact:
		return m.Text, Nothing
	case m.origin == quoted:
		if at := slices.IndexFunc(d.fields, func(f field) bool { return f.path == m.field }); at >= 0 {
			return requote(m, d.fields[at].text), Nothing
		}
		return "", Field
	case t.fills(m):
		held, slot := d.Values[m.chain.slot], s.slots[m.chain.slot]
		if held.Text != "" {
			return restyle(m, slot.proper, held.Text), Nothing
		} else if slot.usual != "" && t.Act == ReadBack || m.origin == usual {
			return slot.usual, Nothing
		}
		return "", Customer
	case m.origin == unknown:
		return "", Lookup
	case m.origin == usual, m.origin == said && within(m.key, d.said):
		return m.Text, Nothing
	case m.origin == condition && m.chain.slot == noSlot && within(m.key, d.said):
		return m.Text, Nothing
	case m.origin == condition && m.chain.slot != noSlot:
		if c := d.Values[m.chain.slot].chain; c != nil && slices.ContainsFunc(c.mentions, func(o *Mention) bool { return same(m, o) }) {
			return restyle(m, m.proper, d.Values[m.chain.slot].Text), Nothing
		}
	}
	return "", Customer
}

// restyle writes a customer's value as the template writes its own, where that changes no meaning.
func restyle(m *Mention, proper bool, value string) string {
	n, _ := amount(value)
	switch {
	case m.Kind == Number && digits.MatchString(m.Text) && !digits.MatchString(value) && n < 100:
		return strconv.Itoa(int(n))
	case m.Kind == Money && value == digits.FindString(value):
		return strings.Replace(m.Text, digits.FindString(m.Text), value, 1)
	case m.Kind == Date:
		if m.start > 0 {
			value = strings.ToLower(value)
		}
		return dayOrMonth.ReplaceAllStringFunc(value, cases.Title(language.English).String)
	case m.Kind == Words && proper && value == strings.ToLower(value):
		return cases.Title(language.English).String(value)
	case m.Kind == Words && !proper && !m.proper && !strings.ContainsFunc(value[1:], func(r rune) bool { return 'A' <= r && r <= 'Z' }):
		return strings.ToLower(value)
	}
	return value
}

var (
	dayOrMonth = pattern(`\b(?:` + weekday + `|` + month + `)\b`)
	lastWord   = pattern(`(\pL+) $`)
	nextWord   = pattern(`^ (\pL+)`)
	relative   = pattern(`^(?:today|tonight|tomorrow|yesterday|this|next|last|(?:the )?day after)\b`)
	irregular  = map[string]string{"people": "person", "children": "child"}
)

// agree returns what stood before a value and the new value, with the words around it put right,
// and how many bytes of what follows it has replaced.
func agree(before string, m *Mention, value, after string) (text string, consumed int) {
	var word string
	if found := lastWord.FindStringSubmatch(before); found != nil {
		word = found[1]
	}
	cut := strings.TrimSuffix(before, word+" ")
	if m.Kind == Date && word == "later" && Key(value) != m.key { // as in "later today"
		return agree(cut, m, value, after)
	}
	switch lower := strings.ToLower(word); {
	case m.Kind == Date && lower == "on" && relative.MatchString(value), lower == "the" && strings.HasPrefix(strings.ToLower(value), "the "):
		before = cut
	case m.Kind == Date && relative.MatchString(m.Text) && !relative.MatchString(value) && !prepositions[lower] && strings.HasSuffix(before, " ") && !strings.HasSuffix(before, ": "):
		before += "on "
	case m.Kind == Words && value != "" && (lower == "a" || lower == "an"):
		if before = cut + word[:1] + " "; strings.ContainsAny(value[:1], "aeioAEIO") {
			before = cut + word[:1] + "n "
		}
	}
	if strings.HasSuffix(value, ".") && strings.HasPrefix(after, ".") {
		return before + value, 1
	}
	was, _ := amount(m.Text)
	is, _ := amount(value)
	noun := nextWord.FindStringSubmatch(after)
	if m.Kind != Number || noun == nil || (was == 1) == (is == 1) || function[strings.ToLower(noun[1])] || relative.MatchString(noun[1]) {
		return before + value, 0
	}
	return before + value + " " + inflect(noun[1], is == 1), len(noun[0])
}

func inflect(noun string, singular bool) string {
	for many, one := range irregular {
		if noun == many || noun == one {
			return map[bool]string{true: one, false: many}[singular]
		}
	}
	if singular {
		return strings.TrimSuffix(noun, "s")
	} else if trade[noun] || units[noun] || noun == "night" || noun == "room" || noun == "ticket" || noun == "seat" {
		return strings.TrimSuffix(noun, "s") + "s"
	}
	return noun // It may be an adjective.
}
