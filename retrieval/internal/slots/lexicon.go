package slots

import (
	"maps"
	"strings"

	"metatrain/episodes"
)

// lexiconOf finds the names of a support set, and then the plain words that are values too.
func lexiconOf(support []episodes.Dialogue, private []string) lexicon {
	l := lexicon{plain: map[string]bool{}, values: map[string]bool{}, frame: map[string]bool{}}
	for _, d := range support {
		for _, turn := range d.Turns {
			for _, t := range tokenize(turn.Text) {
				l.plain[t.lower] = l.plain[t.lower] || t.text == t.lower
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
				if m.Kind == Words && !common(m.key) && (!l.plain[m.key] || turn.Speaker == episodes.User) {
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

// usage is how read-backs use one plain word.
type usage struct {
	dialogues  map[int]bool
	unprompted bool // in one whose user had not said it
}

// addChoices finds values such as "lemon" or "savings": uncommon words that a read-back holds only
// once the user has said them. The other uncommon words of read-backs are their frame.
func (l lexicon) addChoices(support []episodes.Dialogue) {
	uses, places, reading := map[string]*usage{}, map[string]map[string]bool{}, map[int]bool{}
	options := map[string]bool{}
	var runs [][]string
	for i, d := range support {
		r, said := l.reader(true), map[string]bool{}
		for _, turn := range d.Turns {
			t := r.read(turn, nil)
			s := l.scanner(turn.Text, r.earlier)
			for _, m := range s.scan(true) {
				if !m.weak {
					continue
				}
				words := strings.Fields(m.key)
				for j, word := range words {
					switch {
					case turn.Speaker == episodes.User:
						said[word] = true
					case t.Act == Question && (m.next == "or" && j == len(words)-1 || j == 0 && strings.Contains(strings.Join(m.cues, " ")+" ", "<or ")):
						options[word] = true
					case repeatsValues(t):
						if uses[word] == nil {
							uses[word] = &usage{dialogues: map[int]bool{}}
						}
						u := uses[word]
						u.dialogues[i], u.unprompted, reading[i] = true, u.unprompted || !said[word], true
						if place := placeOf(m, words, j); said[word] && place != "" {
							if places[place] == nil {
								places[place] = map[string]bool{}
							}
							places[place][word] = true
						}
					}
				}
				if turn.Speaker == episodes.System && repeatsValues(t) {
					runs = append(runs, words)
				}
			}
		}
	}
	for _, words := range places {
		for word := range words {
			options[word] = options[word] || len(words) > 1
		}
	}
	for word, u := range uses {
		everywhere := len(u.dialogues) >= 3 && 10*len(u.dialogues) > 7*len(reading)
		l.frame[word] = !options[word] && (u.unprompted || everywhere)
	}
	choices := map[string]bool{}
	for _, words := range runs {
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

// repeatsValues reports whether a turn of the system sums up what the customer has asked for.
func repeatsValues(t *Turn) bool {
	echoes := 0
	for _, m := range t.mentions {
		if m.echo {
			echoes++
		}
	}
	return t.Act == ReadBack || t.Act == Success && echoes > 0 || confirms.MatchString(t.Text)
}

// placeOf returns the two neighbours of one word of a mention, or "" if it lacks one.
func placeOf(m *Mention, words []string, i int) string {
	before, after := "", m.next
	if i > 0 {
		before = words[i-1]
	} else if len(m.cues) > 0 && m.cues[0][0] == '<' {
		before = m.cues[0][1:]
	}
	if i+1 < len(words) {
		after = words[i+1]
	}
	if before == "" || after == "" || function[after] {
		return ""
	}
	return before + " " + after
}
