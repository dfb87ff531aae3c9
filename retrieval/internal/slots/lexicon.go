package slots

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"metatrain/episodes"
)

// lexiconOf finds the names of a support set, and then the plain words that are values too.
func lexiconOf(support []episodes.Dialogue, private []string) lexicon {
	l := lexicon{plain: map[string]bool{}, values: map[string]bool{}, frame: map[string]bool{}}
	lowerCase := map[string]int{}
	for _, d := range support {
		for _, turn := range d.Turns {
			for _, t := range tokenize(turn.Text) {
				if t.text == t.lower {
					l.plain[t.lower] = true
					lowerCase[t.lower]++
				}
			}
		}
	}
	values := map[string]bool{}
	for _, value := range private {
		values[Key(value)] = true
	}
	for _, d := range support {
		var said string
		for _, turn := range d.Turns {
			if turn.Speaker == episodes.User {
				said += " " + Key(turn.Text)
			}
			for _, m := range l.scanner(turn.Text, nil).scan(false) {
				// "Garden" in one name must not make a name of every garden.
				if m.Kind == Words && !common(m.key) && (!l.plain[m.key] || turn.Speaker == episodes.User && lowerCase[m.key] <= 2) {
					values[m.key] = true
				}
			}
		}
		for _, lookup := range d.Lookups {
			for _, f := range fieldsOf(argumentsOf(lookup), "") {
				if key := Key(f.text); within(key, said) && len(Topics(key)) > 0 && !common(key) && strings.Count(key, " ") < 4 {
					values[key] = true
				}
			}
		}
	}
	maps.Copy(l.values, values)
	l.addChoices(support)
	return l
}

// usage is how the system uses plain words.
type usage struct {
	dialogues  map[string]map[int]bool    // whose read-backs hold a word
	speakers   map[string]map[int]bool    // and whose system says it at all
	reading    map[int]bool               // those that have a read-back
	unprompted map[string]bool            // a read-back or a question has it before the user does
	places     map[string]map[string]bool // the words between two neighbours, or on both sides of an "or"
	runs       [][]string                 // of the read-backs
}

// addChoices finds values such as "lemon" or "savings": uncommon words that a read-back holds only
// once the user has said them. The system's other uncommon words are their frame.
func (l lexicon) addChoices(support []episodes.Dialogue) {
	u := usage{map[string]map[int]bool{}, map[string]map[int]bool{}, map[int]bool{}, map[string]bool{}, map[string]map[string]bool{}, nil}
	for i, d := range support {
		u.read(l, i, d)
	}
	options := map[string]bool{}
	for _, words := range u.places {
		maps.DeleteFunc(words, func(word string, _ bool) bool { return u.dialogues[word] == nil })
		for word := range words {
			options[word] = options[word] || len(words) > 1
		}
	}
	for word := range u.unprompted {
		n := len(u.dialogues[word])
		everywhere := len(u.speakers[word]) >= 4 && 2*len(u.speakers[word]) > len(support)
		l.frame[word] = !options[word] && (u.unprompted[word] || everywhere || n >= 3 && 10*n > 7*len(u.reading))
	}
	choices := map[string]bool{}
	for _, words := range u.runs {
		for i, word := range words {
			if l.frame[word] {
				words[i] = "|"
			}
		}
		for choice := range strings.SplitSeq(strings.Join(words, " "), "|") {
			choices[strings.TrimSpace(choice)] = true
		}
	}
	if delete(choices, ""); len(choices) > 1 { // One word alone differs from nothing.
		maps.Copy(l.values, choices)
	}
}

func (u *usage) read(l lexicon, index int, d episodes.Dialogue) {
	r, said := l.reader(true), map[string]bool{}
	for at, turn := range d.Turns {
		t := r.read(turn, nil)
		for _, m := range l.scanner(turn.Text, r.earlier).scan(true) {
			words := strings.Fields(m.key)
			if !m.weak {
				continue
			} else if turn.Speaker == episodes.System && repeatsValues(t) {
				u.runs = append(u.runs, words)
			}
			for i, word := range words {
				if turn.Speaker == episodes.System && !listing.MatchString(m.sentence) {
					put(u.speakers, word, index)
				}
				switch {
				case turn.Speaker == episodes.User:
					said[word] = true
				case t.Act == Question && listing.MatchString(m.sentence):
					put(u.places, fmt.Sprint(index, at), word)
				case t.Act == Question:
					u.unprompted[word] = u.unprompted[word] || !said[word] && asks(m.sentence)
				case repeatsValues(t):
					put(u.dialogues, word, index)
					u.unprompted[word], u.reading[index] = u.unprompted[word] || !said[word], true
					if place := placeOf(m, words, i); said[word] && place != "" {
						put(u.places, place, word)
					}
				}
			}
		}
	}
}

func put[T comparable](sets map[string]map[T]bool, name string, member T) {
	if sets[name] == nil {
		sets[name] = map[T]bool{}
	}
	sets[name][member] = true
}

// repeatsValues reports whether a turn of the system sums up what the customer has asked for.
func repeatsValues(t *Turn) bool {
	echoes := 0
	for _, m := range t.mentions {
		if m.echo {
			echoes++
		}
	}
	return !t.counters && (t.Act == ReadBack || t.Act == Success && echoes > 0 || confirms.MatchString(t.Text))
}

// placeOf returns the two neighbours of one word of a mention, or "" if it lacks one.
func placeOf(m *Mention, words []string, i int) string {
	before, after := "", m.next
	if i > 0 {
		before = words[i-1]
	} else if at := slices.IndexFunc(m.cues, func(cue string) bool { return cue[0] == '<' }); at >= 0 {
		before = m.cues[at][1:]
	}
	if i+1 < len(words) {
		after = words[i+1]
	}
	if before == "" || after == "" || function[after] {
		return ""
	}
	return before + " " + after
}
