package matcher

import (
	"slices"
	"strconv"

	"metatrain/model"
)

// Adapts reports whether the inner loop tunes a parameter. It leaves alone the acts, on which the guards
// rest, and the scorer, which knows no domain.
func Adapts(name string) bool {
	return slices.Contains([]string{"tagger", "slots", "views"}, headOf(name))
}

// LessonSize is how many dialogues the inner loop learns from, at most. Only their states are kept.
const LessonSize = 16

// Lesson returns the first dialogues, with the labels that they give themselves for the inner loop. Those cost
// nothing: a call names the slots of the words that it repeats, a confirmation shows which of the user's words
// were values, and turns that ask for or say the same slots are right replies for each other. Where the set has
// acts and spans of its own, it has been read by them, and they are the labels.
func (s *Support) Lesson() Lesson {
	dialogues := make([][]*Turn, min(len(s.dialogues), LessonSize))
	for d := range dialogues {
		for i, t := range s.dialogues[d] {
			labelled := *t
			labelled.labels = t.inferLabels(s.dialogues[d][i+1:])
			dialogues[d] = append(dialogues[d], &labelled)
		}
	}
	return lessonOf(dialogues)
}

// inferLabels returns what a support set has made of one of its turns.
func (t *Turn) inferLabels(later []*Turn) labels {
	l := labels{given: true, acts: &t.Acts, inferred: true}
	for _, slot := range t.asked {
		l.asks = append(l.asks, strconv.Itoa(slot))
	}
	for _, m := range t.Mentions {
		if t.Role == User && m.Key == "" && len(later) > 1 && later[0].Role == System && later[0].Acts.Lead() == Request && later[0].asked.has(m.Slot) &&
			slices.ContainsFunc(later[1].Mentions, func(next *Mention) bool { return next.Slot == m.Slot && next.folded != m.folded }) {
			continue // the system went on to ask for that slot, so this was none of its values
		}
		named := *m
		named.Key = strconv.Itoa(m.Slot)
		if l.mentions = append(l.mentions, &named); t.Acts.Lead() == Inform {
			l.tells = append(l.tells, named.Key)
		}
	}
	if lead := t.Acts.Lead(); t.Role == System && (lead == Fact || lead == Inform && len(l.tells) == 0 || lead == Request && len(l.asks) == 0) {
		l.tells = []string{t.Template()}
		if lead == Request {
			l.asks = l.tells
		}
	}
	return l
}

// LessonGradient sets the gradients to those of a lesson's loss. If only heads are trained, it reads the cached states.
func (m *Matcher) LessonGradient(l Lesson, seed uint64) (model.Loss, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.beginStep(seed)
	err := m.learnReading(l)
	return model.Loss{Mixed: m.in.readingLoss(), LM: m.in.readingLoss(), Weight: 1}, err
}
