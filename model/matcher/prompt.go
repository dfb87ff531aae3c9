package matcher

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/text"
)

// Prompt is what a generator reads in order to word a reply that no example gives: the likeliest examples as
// drafts, then the user's last turn with the state. After a result, or a question about one, the state is its
// fields, with marks on those that the user seems to ask for:
//
//	Bot: You can reach them on [phone number].
//	User: Where are they, and is there wifi? | address??, has wifi: false?, phone number
//	Bot: [has wifi: false] They are at [address], and have no wifi.
//
// The generator writes a field's name where its value belongs. It never sees that value, so it cannot garble it.
// Anywhere else the prompt is for a confirmation, and the state is the values to read back.
type Prompt struct {
	Turns []episodes.Turn
	// Confirms says that it is for a confirmation, and Failed that the last step is a look-up that failed.
	Confirms, Failed bool

	fields    []*Mention // that may be told
	values    []string   // that may be read back
	due       []due
	proposals []Proposal // that the drafts were chosen from
}

// due is a field or a value, with the merit of saying it.
type due struct {
	*Mention
	worth float32
}

// abstain is what a generator writes where its prompt does not hold the answer.
const abstain = "-"

// The logits from which a field is shown after a question, and from which it gets one mark and two.
const maybeAsked, likelyAsked, clearlyAsked = -2.5, -1, 1

// askedFor returns the logit that the user's last turn asks for a field.
func (s State) askedFor(field *Mention) float32 {
	if s.User.Acts[Request] < 0.3 || field.vector == nil {
		return -sharpness
	}
	return likeness(dot(s.User.asks, field.vector))
}

// Prompt returns the one for a dialogue. It draws only on the usable examples.
func (s *Support) Prompt(state State, usable func(*Example) bool) (Prompt, error) {
	return s.prompt(state, s.tellable(state), usable)
}

func (s *Support) prompt(state State, fields []*Mention, usable func(*Example) bool) (p Prompt, err error) {
	last, parts := state.Last(), []string{state.User.Text}
	asked := where(fields, func(f *Mention) bool { return state.askedFor(f) >= maybeAsked })
	slices.SortStableFunc(asked, func(a, b *Mention) int { return cmp.Compare(state.askedFor(b), state.askedFor(a)) })
	if p.fields, p.Confirms = asked, last.Role != Result && len(asked) == 0; last.Role == Result {
		p.fields = slices.Concat(asked, slices.DeleteFunc(fields, func(f *Mention) bool { return slices.Contains(asked, f) }))
		if p.Failed = s.failed(last); p.Failed && state.User.Acts.Has(Request) {
			parts = []string{""} // A failure has no fields, so an answer to the question would be made up.
		}
		parts = append(parts, inWords(last.Tool)+map[bool]string{false: ": done", true: ": failed"}[p.Failed])
	}
	var items []string
	for _, f := range p.fields {
		logit := state.askedFor(f)
		if items = append(items, fieldName(f)+strings.Repeat("?", int(one(logit > likelyAsked)+one(logit > clearlyAsked)))); logit >= maybeAsked {
			p.due = append(p.due, due{f, logit - likelyAsked})
		}
	}
	for _, m := range state.Values {
		if p.Confirms && s.confirmed.has(m.Slot) {
			items, p.values = append(items, inWords(s.SlotName(m.Slot))+": "+m.Text), append(p.values, m.Text)
			p.due = append(p.due, due{m, 1})
		}
	}
	// The drafts are the best example of the kind that is due, and the best to tell each field that was asked for.
	p.proposals, err = s.Propose(state, func(e *Example) bool { return e.Role == System && !e.Pinned() && usable(e) })
	for _, draft := range p.proposals {
		then := draft.Before.Last()
		if last.Role == Result && !p.Failed && then.Tool == last.Tool && !s.SameOutcome(last, draft.Example) {
			continue
		}
		fits := p.Confirms && draft.Acts.Lead() == Confirm || last.Role == Result && then.Role == Result
		untold := slices.DeleteFunc(slices.Clone(asked), func(f *Mention) bool { return draft.tells().has(f.Slot) && state.askedFor(f) > likelyAsked })
		if fits && len(p.Turns) == 0 || draft.Acts.Lead() == Inform && len(untold) < len(asked) {
			p.addDraft(draft, state)
			asked = untold
		}
	}
	p.Turns = append(p.Turns, episodes.Turn{Speaker: episodes.User, Text: strings.Join(append(parts, strings.Join(items, ", ")), " | ")})
	return p, err
}

// addDraft adds an example as this dialogue fills it, with a blank for any value of its own customer's.
func (p *Prompt) addDraft(draft Proposal, state State) {
	words, at := "", 0
	for i, m := range draft.Filled.mentions {
		place, value := draft.Places[i], "_"
		switch field := byKey(p.fields, place.field); {
		case field != nil:
			value = "[" + fieldName(field) + "]"
		case p.Confirms && (draft.Filled.slots.has(place.Slot) && state.known.has(place.Slot) || draft.Filled.Lacking == 0):
			value = draft.Filled.Text[m.Start:m.End]
			p.values = append(p.values, value)
		}
		words, at = words+draft.Filled.Text[at:max(at, m.Start)]+value, m.End
	}
	p.Turns = append(p.Turns, episodes.Turn{Speaker: episodes.System, Text: words + draft.Filled.Text[at:]})
}

// tellable returns the fields of the result that has just come, or else of each tool's latest. It leaves out those
// of a failure, and keys that no result of the support set has, since either may hold an error's message.
func (s *Support) tellable(state State) (fields []*Mention) {
	for _, t := range state.results {
		failed := s.failed(t)
		for _, m := range t.Mentions[:min(len(t.Mentions), readFields)] {
			if !failed && s.returns(m) && m.Text != "" && byKey(fields, m.Key) == nil {
				fields = append(fields, m)
			}
		}
		if t == state.Last() {
			break
		}
	}
	return fields
}

// isFlag reports whether a field is true or false. A reply answers for it without saying its value.
func isFlag(field *Mention) bool { return isBoolean(field.folded) }

func fieldName(field *Mention) string {
	if isFlag(field) {
		return inWords(field.Key) + ": " + field.folded
	}
	return inWords(field.Key)
}

var placeholder = regexp.MustCompile(`\[([^][]*)\]`)

// Fill puts the fields' values in what a generator has written, and returns the fields that it tells. It returns no reply
// if the generator abstains, names a field wrongly or twice, or has a number or a name that the prompt did not give it.
func (p Prompt) Fill(written string) (reply string, told []*Mention) {
	const blank = "value"
	words := strings.ToLower(placeholder.ReplaceAllString(written, ""))
	var values, blanks []string // each after the name that it replaces
	for _, name := range placeholder.FindAllString(written, -1) {
		field := find(p.fields, func(f *Mention) bool { return "["+fieldName(f)+"]" == name })
		switch {
		case field == nil || slices.Contains(told, field):
			return "", nil
		case !isFlag(field):
			values, blanks = append(values, name, field.Text), append(blanks, name, blank)
		case slices.ContainsFunc(strings.Fields(inWords(field.Key)), func(w string) bool { return len(w) > 3 && strings.Contains(words, w[:4]) }):
			values, blanks = append(values, name, ""), append(blanks, name, "")
		default: // It has named the flag, and said nothing of it.
			return "", nil
		}
		told = append(told, field)
	}
	for _, value := range slices.SortedFunc(slices.Values(p.values), func(a, b string) int { return len(b) - len(a) }) {
		blanks = append(blanks, value, blank)
	}
	own := strings.TrimSpace(strings.NewReplacer(blanks...).Replace(written))
	named := func(sentence string) bool {
		return slices.ContainsFunc(text.Words(sentence), func(w text.Word) bool { return text.LooksNamed(sentence, w) })
	}
	if text.Key(words) == "" || strings.ContainsAny(own, "[]_|") || slices.ContainsFunc(text.Sentences(strings.ReplaceAll(own, ": ", ". ")), named) {
		return "", nil
	}
	return strings.TrimSpace(strings.NewReplacer(values...).Replace(written)), told
}

// Merit is how much a reply says of what is due. Each value that it reads back counts 1, and each field that it tells
// counts by the logit that it was asked for, so that a needless one counts against it. told is from [Prompt.Fill], or
// nil for a reply that is made of examples.
func (p Prompt) Merit(reply string, told []*Mention) (sum float64) {
	for _, d := range p.due {
		tells := func(o Proposal) bool {
			return !p.Confirms && o.tells().has(d.Slot) && o.Filled.Lacking == 0 && strings.Contains(reply, o.Filled.Text)
		}
		if slices.Contains(told, d.Mention) || told == nil && (!isFlag(d.Mention) && text.Holds(reply, d.Text) || slices.ContainsFunc(p.proposals, tells)) {
			sum += float64(d.worth)
		}
	}
	return sum
}

// MostMerit is that of a reply that says just what is due.
func (p Prompt) MostMerit() (sum float64) {
	for _, d := range p.due {
		sum += float64(max(0, d.worth))
	}
	return sum
}
