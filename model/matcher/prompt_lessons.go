package matcher

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/text"
)

// taught is the share of the turns with each leading act that a generator learns from. At a call (noAct) and at a
// fact it learns to abstain.
var taught = map[Act]float64{Failure: 1, Success: 0.7, Confirm: 0.7, Offer: 0.45, Inform: 1, Fact: 1, noAct: 0.5}

// The shares of prompts from which the examples with the true turn's act are hidden, and a field that it tells.
const hiddenActs, hiddenFields = 0.35, 0.1

// otherFields is how many fields a lesson has that its reply does not tell. More would only cost time.
const otherFields = 5

// Lessons returns what a generator learns from a labelled dialogue: prompts, each followed by the true turn as the
// generator should write it. The matcher is not shown the labels, so the prompts have the mistakes that a bot's have.
func (s *Support) Lessons(ctx context.Context, d episodes.Dialogue, rng *rand.Rand) (lessons [][]episodes.Turn, err error) {
	turns, err := s.matcher.turnsOf(d)
	if err != nil {
		return nil, err
	}
	truths := slices.DeleteFunc(movesOf(-1, turns), func(m move) bool { return rng.Float64() >= taught[m.lead] })
	for _, truth := range truths {
		calls := where(turns[:truth.at], func(t *Turn) bool { return t.Role == Call })
		state, err := s.Track(ctx, Unlabelled(episodes.Dialogue{Turns: d.Turns[:truth.Index], Lookups: d.Lookups[:len(calls)]}))
		if err != nil {
			return nil, err
		}
		hide := rng.Float64() < hiddenActs
		p, err := s.prompt(state, varyFields(s.tellable(state), state, truth, rng), func(e *Example) bool {
			return !hide || e.Acts.Lead() != truth.lead || truth.lead == Confirm && len(e.Places) != len(truth.places)
		})
		if err != nil {
			return nil, err
		}
		if target := p.target(d, state, truth); target != "" {
			lessons = append(lessons, append(p.Turns, episodes.Turn{Speaker: episodes.System, Text: target}))
		}
	}
	return lessons, nil
}

// varyFields shuffles a result's fields, and keeps a few beside those that the true turn tells. Now and then it hides those.
func varyFields(fields []*Mention, state State, truth move, rng *rand.Rand) []*Mention {
	shuffle := func() { rng.Shuffle(len(fields), func(i, j int) { fields[i], fields[j] = fields[j], fields[i] }) }
	hide, others := truth.lead == Inform && rng.Float64() < hiddenFields, 0
	shuffle()
	fields = slices.DeleteFunc(fields, func(f *Mention) bool {
		if truth.Role == System && (slices.Contains(truth.places, f.Key) || slices.Contains(truth.labels.tells, f.Key)) {
			return hide
		}
		others++
		return others > otherFields && state.askedFor(f) < maybeAsked
	})
	shuffle()
	return fields
}

// target words a true turn with the prompt's fields and values. It returns "" if that cannot be done, or if a
// generator would not be asked there. After a question that none of the fields answers, the target is to abstain.
func (p Prompt) target(d episodes.Dialogue, state State, truth move) string {
	answers := truth.lead == Inform && slices.ContainsFunc(truth.labels.tells, func(slot string) bool { return byKey(p.fields, slot) != nil })
	switch {
	case truth.Role == Call && state.confirming():
		return ""
	case !p.Confirms && state.Last().Role != Result && !answers:
		return abstain
	case truth.Role == Call || p.Confirms != (truth.lead == Confirm) || p.Failed != (truth.lead == Failure):
		return ""
	case p.Confirms && state.confirming() && len(truth.places) < len(state.Open.Mentions):
		return "" // It repeats the corrected value alone, but a customer should hear all that they agree to.
	}
	t := d.Turns[truth.Index]
	if p.Failed && len(truth.labels.tells) == 0 && len(truth.places) > 0 { // A failure has no fields, so the alternative is left out.
		sentences := text.Sentences(t.Text[:t.Notes.Spans[0].Start] + "_")
		t = episodes.Turn{Text: strings.Join(sentences[:len(sentences)-1], " "), Notes: new(episodes.Notes)}
	}
	var flags string
	for _, act := range t.Notes.Acts {
		if name, known := actNames[strings.ToUpper(act.Intent)]; !known || name != Inform && name != Offer && name != Confirm || act.Slot == "" || slices.Contains(truth.places, act.Slot) {
			continue
		} else if field := byKey(p.fields, act.Slot); field != nil && isFlag(field) {
			flags += "[" + fieldName(field) + "] "
		} else {
			return ""
		}
	}
	written := flags + Reworded(t, func(span episodes.Span, value string) string {
		if field := byKey(p.fields, span.Slot); field != nil {
			return "[" + fieldName(field) + "]"
		}
		// The agent may have said "4:30 pm" for the customer's "half past four".
		for _, earlier := range slices.Backward(d.Turns[:truth.Index+1]) {
			for _, other := range spansOf(earlier) {
				words := earlier.Text[other.Start:other.End]
				same := strings.EqualFold(words, value) || other.Slot == span.Slot && other.Normal == span.Normal && span.Normal != ""
				if same && slices.Contains(p.values, words) {
					return words
				}
			}
		}
		return "_"
	}).Text
	if reply, _ := p.Fill(written); reply == "" {
		return ""
	}
	return written
}
