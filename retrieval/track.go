package retrieval

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/text"
	"metatrain/internal/tools"
	"metatrain/model/matcher"
)

// dialogueState is the matcher's state, with what the bot's own stock sentences add to it.
type dialogueState struct {
	matcher.State
	answer  answer
	matches []matcher.Proposal // all that the matcher has proposed
	agreed  []string           // the converted dates and the values that were checked, and that the user has said yes to
}

// track reads a dialogue with the request's look-ups. The matcher has met no stock sentence, so it is not shown an
// exchange that ended in the fallback, nor a value that was checked and agreed to. The dialogue goes on from before those.
func (q *Query) track(history []episodes.Turn) *dialogueState {
	var d episodes.Dialogue
	s, digressed := new(dialogueState), false // the last turn comes after an exchange that is not shown
	for i := 0; ; i++ {
		kept := len(d.Turns)
		for _, l := range q.Lookups {
			if l.Before == i {
				l.Before = kept
				d.Lookups = append(d.Lookups, l)
			}
		}
		if i == len(history) {
			break
		}
		turn := episodes.Turn{Speaker: history[i].Speaker, Text: history[i].Text}
		if turn.Speaker == episodes.System {
			digressed = (turn.Text == q.stock.fallback || turn.Text == q.stock.handover) && kept > 0 && d.Turns[kept-1].Speaker == episodes.User &&
				!slices.ContainsFunc(d.Lookups, func(l episodes.Lookup) bool { return l.Before == kept })
			if digressed {
				d.Turns = d.Turns[:kept-1]
				continue
			}
		}
		if value := q.checked(turn, d); value != "" && i+1 < len(history) {
			if heard := q.readAlone(turn.Text, history[i+1].Text).User; saysYes(heard) && !slices.ContainsFunc(heard.Mentions, func(m *matcher.Mention) bool { return !text.Holds(value, m.Text) }) {
				s.agreed, i = append(s.agreed, value), i+1
				continue
			}
		}
		d.Turns = append(d.Turns, turn)
	}
	s.State = q.read(d)
	s.answer = q.hear(s.State, digressed)
	return s
}

// read returns a dialogue's state. After a failure it is that of one turn which says nothing.
func (q *Query) read(d episodes.Dialogue) matcher.State {
	s, err := q.index.dialogues.Track(q.ctx, d)
	if blank := new(matcher.Turn); q.note(err) != nil {
		return matcher.State{Turns: []*matcher.Turn{blank}, User: blank}
	}
	return s
}

// readReply returns a reply of the system's as the matcher reads it after the request's history.
func (q *Query) readReply(reply string) *matcher.Turn {
	return q.track(append(slices.Clip(q.History), episodes.Turn{Speaker: episodes.System, Text: reply})).Last()
}

// readAlone reads a turn of the system's and any answer to it, with nothing before them.
func (q *Query) readAlone(said string, answer ...string) matcher.State {
	answers := list.Map(answer, func(text string) episodes.Turn { return episodes.Turn{Speaker: episodes.User, Text: text} })
	return q.read(episodes.Dialogue{Turns: append([]episodes.Turn{{Speaker: episodes.System, Text: said}}, answers...)})
}

// checked returns the value that a turn asks about, if that is the stock question: a date with its year, or
// words of the dialogue so far. An agent's own confirmation may be worded alike.
func (q *Query) checked(turn episodes.Turn, d episodes.Dialogue) string {
	before, after, _ := strings.Cut(q.stock.check, "%s")
	value, begins := strings.CutPrefix(turn.Text, before)
	value, ends := strings.CutSuffix(value, after)
	if turn.Speaker != episodes.System || !begins || !ends || len(d.Turns) == 0 {
		return ""
	}
	if _, readBack, ok := tools.Convert(nil, "", value, []json.RawMessage{[]byte(`"2000-01-31"`)}, time.Now()); ok && readBack == "" || text.Holds(contentOf(d), value) {
		return value
	}
	return ""
}

// A yes is clear from the chance clearYes on, if little speaks against it. It has at most longestYes bytes.
const (
	clearYes    = 0.75
	leastYes    = 0.5  // of that, after a confirmation. The rest may be the acceptance of an offer, which is lightly given
	surestYes   = 0.95 // below which each clause is heard alone too
	mostAgainst = 0.3
	sureHedge   = 0.45 // against it, in one of those clauses
	longestYes  = 240
)

func saysYes(t *matcher.Turn) bool {
	return t.Acts[matcher.Yes]+t.Acts[matcher.Accept] > clearYes && against(t) < mostAgainst && len(t.Text) <= longestYes
}

// against sums the chances of the acts that are no yes.
func against(t *matcher.Turn) float32 {
	return t.Acts[matcher.No] + t.Acts[matcher.Unclear] + t.Acts[matcher.Abandon] + t.Acts[matcher.Decline]
}

func declines(t *matcher.Turn) bool {
	return t != nil && t.Acts[matcher.No]+t.Acts[matcher.Abandon]+t.Acts[matcher.Decline] > 0.5
}

// answer is what a user's turn does to the question that is open.
type answer int

const (
	other      answer = iota
	assent            // a clear yes, with no value changed
	refusal           // a no to a confirmation, with no new value
	withdrawal        // gives up the request
	doubt             // anything else after a confirmation
)

func (q *Query) hear(s matcher.State, digressed bool) answer {
	user, open := s.User, s.Open
	switch confirms := open != nil && open.Acts.Has(matcher.Confirm); {
	case s.Last() != user || open == nil:
		return other
	case saysYes(user) && (!confirms || user.Acts[matcher.Yes] > leastYes) && !s.Stale && !digressed && (s.System == open || q.index.consent.takesUp(user.Text, open.Text)) && !q.hedges(open, user):
		return assent
	case user.Acts.Has(matcher.Abandon) && !s.Changed && (confirms || open.Acts.Has(matcher.Request)):
		return withdrawal
	case confirms && user.Acts.Has(matcher.No) && !s.Stale:
		return refusal
	case confirms:
		return doubt
	}
	return other
}

// hedges reports whether a clause of a yes that is less than sure, heard alone, is a refusal or a doubt. A friendly
// beginning can outweigh the rest when the turn is heard whole, as in "Lovely, I will let you know".
func (q *Query) hedges(open, yes *matcher.Turn) bool {
	clauses := strings.FieldsFunc(yes.Text, func(r rune) bool { return unicode.Is(unicode.Terminal_Punctuation, r) })
	return yes.Acts[matcher.Yes] < surestYes && len(clauses) > 1 && slices.ContainsFunc(clauses, func(clause string) bool {
		if len(text.Folded(clause)) < 2 {
			return false
		}
		heard := q.readAlone(open.Text, strings.TrimSpace(clause)).User
		return against(heard) > sureHedge && !heard.Acts.Has(matcher.Request)
	})
}

// describe returns the values in force by their slots' names, and the spans of the user's last turn.
func (q *Query) describe() (values map[string]string, spans []episodes.Span) {
	values = map[string]string{}
	for _, m := range q.state.Values {
		values[q.index.dialogues.SlotName(m.Slot)] = m.Text
	}
	for _, m := range q.state.User.Mentions {
		if m.Slot >= 0 && q.state.User.Text == q.lastOf(episodes.User) {
			spans = append(spans, episodes.Span{Start: m.Start, End: m.End, Slot: q.index.dialogues.SlotName(m.Slot)})
		}
	}
	return values, spans
}
