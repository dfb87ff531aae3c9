package slots

import (
	"cmp"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/meaning"
)

// Schema is what a support set shows of a service: its slots, and all that its system did.
type Schema struct {
	Steps []Step

	lexicon
	slots     []slot
	cues      map[Kind]map[string]float64 // how many chains have each
	questions []*Turn
	facts     []*Mention
	values    []Value
	private   map[string]bool // the keys of customers' values
}

// Step is one thing that the system did: a reply or a call.
type Step struct {
	Dialogue, Turn int // its place in the support set
	Reply          *Turn
	Call           *Call
	State          State    // before it
	Topics         []string // of the reply and its facts, or of the call
}

// dialogue is a support dialogue as it has been read.
type dialogue struct {
	*reader
	instruction string
	calls       []*Call
}

// Learn reads a support set. The owner's word settles whether a value is the business's own or private.
func Learn(support []episodes.Dialogue, own, private []string, space *meaning.Space) *Schema {
	s := &Schema{lexicon: lexiconOf(support, private)}
	dialogues := make([]dialogue, len(support))
	for i, d := range support {
		dialogues[i] = s.readDialogue(d)
	}
	s.judge(dialogues, own, private, space)
	s.cluster(dialogues, space)
	bindCalls(dialogues)
	s.findAsks(dialogues, space)
	for i, d := range dialogues {
		s.addSteps(i, d)
	}
	// What once had to be looked up always has to, also where an agent said it again from memory.
	results := map[string]*Result{}
	for _, step := range s.Steps {
		if step.Reply != nil && step.State.Result != nil && slices.ContainsFunc(step.Reply.mentions, func(m *Mention) bool { return m.field != "" }) {
			results[step.Reply.Masked] = step.State.Result
		}
	}
	for i, step := range s.Steps {
		if step.Reply != nil && step.State.Result == nil {
			s.Steps[i].State.Result = results[step.Reply.Masked]
		}
	}
	return s
}

func (l lexicon) readDialogue(d episodes.Dialogue) dialogue {
	read := dialogue{reader: l.reader(false), instruction: Key(d.Instruction)}
	var fields []field
	for i := range len(d.Turns) + 1 {
		for _, lookup := range d.Lookups {
			if lookup.Before == i {
				call := read.readCall(lookup, fields)
				read.calls, fields = append(read.calls, call), withResult(fields, call.result)
			}
		}
		if i < len(d.Turns) {
			read.read(d.Turns[i], fields)
		}
	}
	return read
}

// addSteps replays a dialogue, whose chains have their slots by now.
func (s *Schema) addSteps(index int, d dialogue) {
	state := s.start()
	var readBack, asked []int
	for i := range len(d.turns) + 1 {
		for _, call := range d.calls {
			if call.before == i {
				s.Steps = append(s.Steps, Step{Dialogue: index, Turn: i, Call: call, State: state, Topics: Topics(call.Masked)})
				state = state.with(call.result)
			}
		}
		if i == len(d.turns) {
			break
		}
		t := d.turns[i]
		t.Masked = s.mask(t)
		if t.Speaker == episodes.System {
			if t.Act == Question {
				asked = union(asked, slices.DeleteFunc(slices.Clone(t.Asks), func(slot int) bool { return !s.answered(slot, d.turns[i+1:]) }))
			} else if t.Act == ReadBack && !t.counters {
				readBack = union(readBack, t.Slots())
			}
			if t.Act == ReadBack || t.Act.Outcome() {
				if t.Needs = readBack; len(readBack) == 0 {
					t.Needs = asked
				}
				t.Needs = slices.DeleteFunc(slices.Clone(t.Needs), func(slot int) bool { return s.slots[slot].usual != "" })
			}
			if t.Act == Success {
				readBack, asked = nil, nil
			}
			if Key(t.Text) != "" {
				s.Steps = append(s.Steps, Step{Dialogue: index, Turn: i, Reply: t, State: state, Topics: Topics(t.bare())})
			}
		}
		state = s.after(state, t)
	}
}

// mostQuestions bounds those that are compared with each other, and with a dialogue's.
const mostQuestions = 400

// findAsks has each question be after what at least half of the like questions were answered with.
func (s *Schema) findAsks(dialogues []dialogue, space *meaning.Space) {
	var all []*Turn
	var answers [][]int
	var texts []string
	for _, d := range dialogues {
		for i, t := range d.turns {
			if t.Act == Question && (!invites.MatchString(t.question) || len(t.kinds) > 0) {
				all, answers = append(all, t), append(answers, s.askedBy(t, d.turns[i+1:]))
				texts = append(texts, t.question)
			}
		}
	}
	s.questions = all[:min(len(all), mostQuestions)]
	space.Add(texts...)
	for i, t := range all {
		votes, voters := map[int]int{}, 0
		for j, other := range s.questions {
			if len(answers[j]) > 0 && space.Likeness(t.question, other.question) > 0.85 && slices.Equal(t.kinds, other.kinds) {
				voters++
				for _, slot := range answers[j] {
					votes[slot]++
				}
			}
		}
		for slot := range s.slots {
			if 2*votes[slot] > voters || 2*votes[slot] >= voters && slices.Contains(answers[i], slot) {
				t.Asks = append(t.Asks, slot)
			}
		}
	}
}

// askedBy returns the slots that a question names by their kind, and those that its answer fills.
// A number or a date in the answer counts only if nothing else does: people volunteer them.
func (s *Schema) askedBy(question *Turn, rest []*Turn) []int {
	var named, words, others []int
	if len(rest) > 0 && rest[0].Speaker == episodes.User {
		for _, m := range rest[0].mentions {
			switch slot := m.chain.slot; {
			case slot == noSlot || m.denied:
			case slices.Contains(question.kinds, m.Kind):
				named = append(named, slot)
			case m.Kind == Words:
				words = append(words, slot)
			case stanceOf(rest[0].Text) == Neutral:
				others = append(others, slot)
			}
		}
	}
	named = union(named, s.onlyOf(question.kinds))
	switch many := manyQuestions.MatchString(question.question); {
	case len(named) > 0 && !many:
		return named
	case len(words) > 1 && !many:
		cued := func(slot int) float64 { return s.cued(new(Mention), slot, questionWords(question)) }
		return []int{slices.MaxFunc(words, func(a, b int) int { return cmp.Compare(cued(a), cued(b)) })}
	case len(named)+len(words) > 0:
		return union(named, words)
	}
	return union(others, nil)
}

var manyQuestions = pattern(`\band\b|,.*,|\n.`)

func (s *Schema) answered(slot int, rest []*Turn) bool {
	return len(rest) > 0 && slices.ContainsFunc(rest[0].mentions, func(m *Mention) bool { return m.chain.slot == slot })
}

// onlyOf returns the slots that are the only ones of one of the kinds.
func (s *Schema) onlyOf(kinds []Kind) (only []int) {
	for _, kind := range kinds {
		if all := s.slotsOf(kind); len(all) == 1 {
			only = append(only, all[0])
		}
	}
	return only
}

func (s *Schema) slotsOf(kind Kind) (all []int) {
	for i, slot := range s.slots {
		if slot.kind == kind {
			all = append(all, i)
		}
	}
	return all
}

var standIns = [...]string{Words: "it", Number: "2", Money: "$50", Time: "6 pm", Date: "Friday", Code: "12345", Address: "1 Main Street", Phone: "555-0100", Email: "me@example.com"}

// mask gives each value the one wording that stands for its slot or its kind.
func (s *Schema) mask(t *Turn) string {
	return t.rewrite(func(m *Mention, before string) (string, int) {
		switch {
		case m.origin == fact, m.Kind == Words && (m.chain.slot == noSlot || m.listed):
			return before + m.Text, 0
		case m.Kind == Words:
			return before + s.slots[m.chain.slot].examples[0], 0
		}
		return before + standIns[m.Kind], 0
	})
}

// bare returns a turn without customers' names, numbers and dates.
func (t *Turn) bare() string {
	return t.rewrite(func(m *Mention, before string) (string, int) {
		if m.origin == fact || t.Speaker == episodes.User && m.Kind == Words && !m.proper {
			return before + m.Text, 0
		}
		return before, 0
	})
}

// union returns the distinct slots of both, sorted.
func union(a, b []int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
