package matcher

import (
	"slices"
	"strings"

	"metatrain/internal/text"
)

// lexicon counts the dialogues that use each word. It lets the tagger see the support set: a word that
// the system says in most dialogues is seldom a value, and one that a tool was given is.
type lexicon struct {
	dialogues int
	words     map[string]usage
	arguments map[string]int         // by a call's whole value, in lower case
	meanings  map[string][][]float32 // of whole turns, which need not be computed again
}

type usage struct {
	by    [roleCount]int // for a call or a result, in a field's value
	sense []float32
}

func lexiconOf(dialogues ...[]*Turn) lexicon {
	l := lexicon{len(dialogues), map[string]usage{}, map[string]int{}, map[string][][]float32{}}
	for _, turns := range dialogues {
		var counted [roleCount]map[string]bool
		for role := range counted {
			counted[role] = map[string]bool{}
		}
		called := map[string]bool{}
		for _, t := range turns {
			for _, m := range t.Mentions {
				if key := strings.ToLower(m.Text); t.Role == Call && !called[key] && !isBoolean(key) {
					l.arguments[key], called[key] = l.arguments[key]+1, true
				}
			}
			for _, w := range t.content() {
				if u := l.words[w.folded]; !counted[t.Role][w.folded] {
					u.by[t.Role]++
					l.words[w.folded], counted[t.Role][w.folded] = u, true
				}
			}
		}
	}
	return l
}

func isBoolean(value string) bool { return value == "true" || value == "false" }

// content returns the words that were said, or those of the fields' values.
func (t *Turn) content() (words []word) {
	if t.said() {
		return t.words
	}
	for _, m := range t.Mentions {
		words = append(words, t.words[m.lo:m.hi]...)
	}
	return words
}

// isWording reports whether the system says all of some words in several dialogues, and no tool has met any.
func (l lexicon) isWording(words ...word) bool {
	return !slices.ContainsFunc(words, func(w word) bool {
		by := l.words[w.folded].by
		return by[System] < max(3, l.dialogues/4) || by[Call]+by[Result] > 0
	})
}

// share makes a turn's words point to one copy of each sense, and notes its meanings.
func (l lexicon) share(t *Turn) {
	l.meanings[t.Text] = t.meanings
	for i := range t.words {
		w := &t.words[i]
		u, known := l.words[w.folded]
		if known && u.sense == nil && t.said() {
			u.sense = slices.Clone(w.sense)
			l.words[w.folded] = u
		}
		w.sense = u.sense
	}
}

// A word has four hints, each of at most four levels.
const hintCount, hintLevels = 4, 4

// hints returns who has said a word earlier in its own dialogue, and how many other dialogues have it
// from the user, from the system and from a tool. own is that dialogue, if it is one of l's.
func (l lexicon) hints(word string, role Role, earlier map[string][roleCount]bool, own lexicon) (hints [hintCount]int32) {
	switch by := earlier[word]; {
	case by[Call] || by[Result]:
		hints[0] = 3
	case role <= System && by[1-role]:
		hints[0] = 2
	case by[role]:
		hints[0] = 1
	}
	all, its := l.words[word].by, own.words[word].by
	for i, n := range []int{all[User] - its[User], all[System] - its[System], max(all[Call]-its[Call], all[Result]-its[Result])} {
		share := float64(n) / float64(max(1, l.dialogues-own.dialogues))
		hints[i+1] = int32(one(n > 0) + one(share > 0.3) + one(share > 0.6))
	}
	return hints
}

// learnSenses notes those of a turn's words that are no value, as the support set's vocabulary.
func (l lexicon) learnSenses(t *Turn) {
	l.meanings[t.Text] = t.meanings
	for _, w := range t.plainWords() {
		u := l.words[w.folded]
		u.sense = w.sense
		l.words[w.folded] = u
	}
}

// plainWords returns the words that were said, without values and marks. The turn may be nil.
func (t *Turn) plainWords() (words []word) {
	if t == nil || !t.said() {
		return nil
	}
	words = make([]word, 0, len(t.words))
	for i, w := range t.words {
		if !text.IsMark(w.folded) && !slices.ContainsFunc(t.Mentions, func(m *Mention) bool { return m.lo <= i && i < m.hi }) {
			words = append(words, w)
		}
	}
	return words
}
