package retrieval

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode"

	"metatrain/episodes"
	"metatrain/internal/text"
	"metatrain/internal/tools"
	"metatrain/model/matcher"
)

// dialogueState is the matcher's state, with what the bot's own stock sentences add to it.
type dialogueState struct {
	matcher.State
	support *matcher.Support
	consent consent
	// digressed says that the last turn comes after an exchange which the matcher was not shown.
	digressed bool
	answer    answer
	matches   []matcher.Proposal // all that the matcher has proposed
	agreed    []string           // the converted dates and the values that were checked, and that the user has said yes to
}

// track reads the dialogue. The matcher has met no stock sentence, so it is not shown an exchange that ended
// in the fallback, nor a value that was checked and agreed to. The dialogue goes on from before those.
func (q *Query) track(ctx context.Context) (*dialogueState, error) {
	s, stock := &dialogueState{support: q.index.dialogues, consent: q.index.consent}, q.sentences()
	var d episodes.Dialogue
	for i := 0; i <= len(q.History); i++ {
		d.Lookups = append(d.Lookups, lookupsBefore(q.Lookups, i, len(d.Turns))...)
		if i == len(q.History) {
			break
		}
		turn, kept := episodes.Turn{Speaker: q.History[i].Speaker, Text: q.History[i].Text}, len(d.Turns)
		if turn.Speaker == episodes.System {
			s.digressed = false
		}
		if turn.Speaker == episodes.System && (turn.Text == stock.fallback || turn.Text == stock.handover) && kept > 0 && d.Turns[kept-1].Speaker == episodes.User &&
			!slices.ContainsFunc(d.Lookups, func(l episodes.Lookup) bool { return l.Before == kept }) {
			d.Turns, s.digressed = d.Turns[:kept-1], true
			continue
		}
		if value := q.checked(turn, d); value != "" && i+1 < len(q.History) {
			exchange, err := s.support.Track(ctx, episodes.Dialogue{Turns: []episodes.Turn{turn, {Speaker: episodes.User, Text: q.History[i+1].Text}}})
			if err != nil {
				return nil, err
			}
			changes := slices.ContainsFunc(exchange.User.Mentions, func(m *matcher.Mention) bool { return !text.Holds(value, m.Text) })
			if saysYes(exchange.User) && !changes {
				s.agreed, i = append(s.agreed, value), i+1
				continue
			}
		}
		d.Turns = append(d.Turns, turn)
	}
	var err error
	if s.State, err = s.support.Track(ctx, d); err != nil {
		return nil, err
	}
	if s.answer = s.hear(false); s.answer == assent && s.User.Acts[matcher.Yes] < surestYes {
		hedged, err := s.hedges(ctx)
		s.answer = s.hear(hedged)
		return s, err
	}
	return s, nil
}

// hedges reports whether a clause of a yes, heard alone, is a refusal or a doubt. A friendly beginning
// can outweigh the rest when the turn is heard whole, as in "Lovely, I will let you know".
func (s *dialogueState) hedges(ctx context.Context) (bool, error) {
	clauses := strings.FieldsFunc(s.User.Text, func(r rune) bool { return unicode.Is(unicode.Terminal_Punctuation, r) })
	for _, clause := range clauses {
		if len(clauses) == 1 || len(text.Folded(clause)) < 2 {
			continue
		}
		heard, err := s.support.Track(ctx, episodes.Dialogue{Turns: []episodes.Turn{{Speaker: episodes.System, Text: s.Open.Text}, {Speaker: episodes.User, Text: strings.TrimSpace(clause)}}})
		if err != nil {
			return false, err
		}
		if against(heard.User) > sureHedge && !heard.User.Acts.Has(matcher.Request) {
			return true, nil
		}
	}
	return false, nil
}

// checked returns the value that a turn asks about, if that is the stock question: a date with its year, or
// words of the dialogue so far. An agent's own confirmation may be worded alike.
func (q *Query) checked(turn episodes.Turn, d episodes.Dialogue) string {
	before, after, _ := strings.Cut(q.sentences().check, "%s")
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

// lookupsBefore returns those that come before a turn, as they stand before another.
func lookupsBefore(all []episodes.Lookup, turn, other int) (some []episodes.Lookup) {
	for _, l := range all {
		if l.Before == turn {
			l.Before = other
			some = append(some, l)
		}
	}
	return some
}

// describe returns the values in force by their slots' names, and the spans of the user's last turn.
func (s *dialogueState) describe(last string) (values map[string]string, spans []episodes.Span) {
	values = map[string]string{}
	for _, m := range s.Values {
		values[s.support.SlotName(m.Slot)] = m.Text
	}
	for _, m := range s.User.Mentions {
		if m.Slot >= 0 && s.User.Text == last {
			spans = append(spans, episodes.Span{Start: m.Start, End: m.End, Slot: s.support.SlotName(m.Slot)})
		}
	}
	return values, spans
}
