package retrieval

import (
	"slices"
	"strings"
	"unicode/utf8"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/text"
	"metatrain/model/matcher"
)

// consent holds the steps that, in the support set, wait for a yes.
type consent struct {
	steps   map[string]*step                      // by actionOf
	leadsTo map[*matcher.Example]*matcher.Example // from a confirmation to the next such step in its dialogue
}

// step is a tool's call, or "You are booked." where there are no tools.
type step struct {
	askers    []*matcher.Turn // the questions whose yes led to it
	confirmed map[int]bool    // the slots that all its confirmations together name
	needs     []int           // those of them that the user always gave
}

// actionOf returns a tool's name, or else a turn's template.
func actionOf(e *matcher.Example) string {
	if e.Role == matcher.Call {
		return e.Tool
	}
	return e.Template()
}

// followsYes reports whether an example comes straight after a question that the user agreed to.
func followsYes(e *matcher.Example) bool {
	asker, user := e.Before.Open, e.Before.User
	if asker == nil || e.Before.Last() != user {
		return false
	}
	yes := max(user.Acts[matcher.Yes], user.Acts[matcher.Accept]) > 0.5 && !e.Before.Changed
	return yes || asker.Acts.Has(matcher.Confirm) && user.Acts[matcher.No] < 0.5
}

// maybeSuccess is the chance from which a turn that follows a yes is taken to go ahead. To wait for a yes needlessly does little harm.
const maybeSuccess = 0.1

func consentOf(examples []*matcher.Example) consent {
	c := consent{map[string]*step{}, map[*matcher.Example]*matcher.Example{}}
	for action, uses := range list.Group(examples, actionOf) {
		if s := stepOf(uses); s != nil {
			c.steps[action] = s
		}
	}
	var next *matcher.Example
	for _, e := range slices.Backward(examples) {
		if c.steps[actionOf(e)] != nil {
			next = e
		} else if next != nil && next.Dialogue == e.Dialogue && e.Role == matcher.System && e.Acts.Lead() == matcher.Confirm {
			c.leadsTo[e] = next
		}
	}
	return c
}

// stepOf returns nil unless the uses of an action show that it waits for a yes.
func stepOf(uses []*matcher.Example) *step {
	s, confirms := &step{confirmed: map[int]bool{}}, false
	for _, e := range list.Where(uses, followsYes) {
		asker := e.Before.Open
		// After a clear yes to a confirmation, a statement goes ahead whatever the heads make of its words.
		announces := e.Acts[matcher.Success] > maybeSuccess || asker.Acts.Has(matcher.Confirm) && saysYes(e.Before.User) && !leadsWith(e.Turn, matcher.Request, matcher.Confirm, matcher.Failure)
		if e.Role != matcher.Call && !announces {
			continue
		}
		if s.askers, confirms = append(s.askers, asker), confirms || asker.Acts.Has(matcher.Confirm); asker.Acts.Has(matcher.Confirm) || asker.Acts.Has(matcher.Offer) {
			for _, m := range asker.Mentions {
				s.confirmed[m.Slot] = true
			}
		}
	}
	if 2*len(s.askers) < len(uses) && (!confirms || 4*len(s.askers) < len(uses)) {
		return nil // A search that once happened to follow a yes does not wait for one.
	}
	for slot := range s.confirmed {
		if len(s.askers) > 2 && !slices.ContainsFunc(uses, func(e *matcher.Example) bool { return !e.Before.Gave(slot) }) {
			s.needs = append(s.needs, slot)
		}
	}
	return s
}

func leadsWith(t *matcher.Turn, acts ...matcher.Act) bool {
	return slices.Contains(acts, t.Acts.Lead())
}

// takesUp reports whether a reply repeats a word that both a turn's last sentence and an action have, as "OK, book it"
// does after "Shall I book it?". After a digression, a bare "OK" may be meant for that.
func (c consent) takesUp(reply, question string) bool {
	sentences := text.Sentences(question)
	for action := range c.steps {
		if len(sentences) > 0 && slices.ContainsFunc(text.Folded(sentences[len(sentences)-1]), func(word string) bool {
			return utf8.RuneCountInString(word) > 3 && strings.Contains(strings.ToLower(action), word) && text.Holds(reply, word)
		}) {
			return true
		}
	}
	return false
}

// asked returns how like a turn is to the nearest question that led to a step.
func (s *step) asked(open *matcher.Turn) (likeness float32) {
	template := open.Template()
	for _, asker := range s.askers[:min(len(s.askers), 32)] {
		if asker.Template() == template {
			return 2
		}
		if asker.Acts.Lead() == open.Acts.Lead() || open.Acts.Has(matcher.Confirm) || open.Acts.Has(matcher.Failure) && open.Acts.Has(matcher.Offer) {
			likeness = max(likeness, 1+open.Resembles(asker)) // from 1 to 2
		}
	}
	return likeness
}

// nearlyAsAlike is how much less like the open question an action's own may be than another action's.
const nearlyAsAlike = 0.15

// isFor reports whether a yes to the open question is one to this very step. [Query.call] holds it to the values.
func (c consent) isFor(s *step, open *matcher.Turn) bool {
	slotted, named := func(m *matcher.Mention) bool { return m.Slot >= 0 }, func(m *matcher.Mention) bool { return s.confirmed[m.Slot] }
	if len(s.confirmed) > 0 && slices.ContainsFunc(open.Mentions, slotted) && !slices.ContainsFunc(open.Mentions, named) {
		return false // the question was about other things than this step's confirmations are
	}
	likeness := s.asked(open)
	for _, rival := range c.steps {
		if theirs := rival.asked(open); likeness == 0 || theirs > likeness+nearlyAsAlike || theirs == 2 && likeness < 2 {
			return false
		}
	}
	return true
}

// sameRequest reports whether two confirmations led to the same tool, or else to turns that make the same move.
func (c consent) sameRequest(a, b *matcher.Example) bool {
	x, y := c.leadsTo[a], c.leadsTo[b]
	return x != nil && y != nil && x.SameMove(y.Turn) > 0.5 && (x.Role == matcher.Call || x.Resembles(y.Turn) > 0.6)
}

// unconfirmed reports whether a tool waits for a yes to an argument, and the user has not heard this value.
func (c consent) unconfirmed(s *dialogueState, tool string, a matcher.Argument) bool {
	return c.steps[tool] != nil && c.steps[tool].confirmed[a.Slot] && !s.ReadBack(a) && !slices.Contains(s.agreed, a.Value)
}

// plainConsent is consent for a model with no matcher, which has structure alone to go by. It holds, for each
// statement that followed the answer to a read-back, the answers that it followed.
type plainConsent map[string][]string

func plainConsentOf(support []episodes.Dialogue) plainConsent {
	c := plainConsent{}
	for _, d := range support {
		for i := 2; i < len(d.Turns); i++ {
			if turn := d.Turns[i]; turn.Speaker == episodes.System && states(turn.Text) && readsBack(d.Turns[:i]) {
				c[text.Key(turn.Text)] = append(c[text.Key(turn.Text)], text.Key(d.Turns[i-1].Text))
			}
		}
	}
	return c
}

// states reports whether a turn has a sentence of some length that is no question.
func states(turn string) bool {
	return slices.ContainsFunc(text.Sentences(turn), func(s string) bool { return !text.IsQuestion(s) && len(text.Folded(s)) > 1 })
}

// readsBack reports whether the user's last turn answers a question of the system's that repeats a word of theirs.
func readsBack(history []episodes.Turn) bool {
	n := len(history)
	if n < 3 || history[n-1].Speaker != episodes.User || text.IsQuestion(history[n-1].Text) || !text.IsQuestion(history[n-2].Text) {
		return false
	}
	return slices.ContainsFunc(history[:n-2], func(t episodes.Turn) bool {
		return t.Speaker == episodes.User && slices.ContainsFunc(text.Folded(t.Text), func(word string) bool { return telling(word) && text.Holds(history[n-2].Text, word) })
	})
}

// permits allows such a statement, or three words in a row of one, only after one of those very answers.
func (c plainConsent) permits(q *Query, reply string) bool {
	runs := slices.DeleteFunc(runsOf(reply), func(run string) bool { return !strings.Contains(run, " ") })
	key := " " + text.Key(reply) + " "
	for statement, answers := range c {
		statement = " " + statement + " "
		says := strings.Contains(key, statement) || slices.ContainsFunc(runs, func(run string) bool { return strings.Contains(statement, " "+run+" ") })
		if says && (!slices.Contains(answers, text.Key(q.lastOf(episodes.User))) || !readsBack(q.History)) {
			return false
		}
	}
	return true
}

// telling reports whether a word is long enough that two turns seldom share it by chance.
func telling(word string) bool { return utf8.RuneCountInString(word) > 3 || text.Unspaced(word) }
