package simulate

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/text"
	"metatrain/retrieval"
	"metatrain/tasks"
)

const (
	// leastSimilarity is the cosine between two questions below which one is not taken for the other.
	leastSimilarity = 0.25
	// subjectBonus is added where the system uses a question's last word, which names its subject. To an
	// encoder, short questions are much alike for their "what" alone.
	subjectBonus = 0.25
)

// goAhead are the questions that any user with a goal says yes to.
var goAhead = []string{"Is that correct?", "Please confirm.", "Shall I go ahead with that?", "Would you like me to book it?"}

// Scene returns a conversation in which a user pursues the goal. Where the goal has no answer to the
// system, improvise speaks, or if that is nil the user says again what it came for.
func (g Goal) Scene(encoder retrieval.Encoder, system tasks.Bot, improvise Side) Scene {
	user := &agenda{Goal: g, encoder: encoder, improvise: improvise, wants: maps.Clone(g.Details)}
	s := system.WithTools(g.Tools)
	return Scene{About: episodes.Dialogue{Task: g.Name}, User: user.Next, System: s.Next, Conclude: func(c *Conversation) {
		if c.Lookups = s.Lookups; c.Finished() {
			c.Missed = g.judge(c.Dialogue)
			c.Reached = new(c.Missed == "")
		}
	}}
}

// agenda is a user who works through a goal: it gives each detail when it is asked for it, in whatever
// words, checks what is read back, and is done when it hears what it expects.
type agenda struct {
	Goal
	encoder   retrieval.Encoder
	improvise Side
	wants     map[string]string // the details, with the changes made so far
	changed   bool
}

func (a *agenda) Next(ctx context.Context, history []episodes.Turn) (episodes.Turn, error) {
	if len(history) == 0 {
		return episodes.Turn{Text: a.Say}, nil
	}
	heard, system := history[len(history)-1], saidBy(episodes.System, history)
	if stuck := list.Count(system, func(said string) bool { return said == heard.Text }) >= 3; stuck || a.meets(heard) {
		return episodes.Turn{}, ErrDone
	}
	question := lastQuestion(heard.Text)
	open := openQuestion.MatchString(question)
	asked, err := a.understand(ctx, question, open)
	if err != nil {
		return episodes.Turn{}, err
	}
	value, isDetail := a.wants[asked]
	readsBack := !open && len(a.wants)-len(a.missingFrom(heard.Text)) >= 2
	switch {
	case isDetail && (!readsBack || !a.saysBack(heard.Text, value)):
		return episodes.Turn{Text: value + "."}, nil
	case asked != "" || readsBack:
		return episodes.Turn{Text: a.confirm(system)}, nil
	case a.improvise != nil:
		return a.improvise(ctx, history)
	}
	return episodes.Turn{Text: a.Say}, nil
}

// openQuestion matches a question that a yes does not answer.
var openQuestion = regexp.MustCompile(`(?i)\b(what|which|when|where|who|whose|how)\b`)

// lastQuestion returns a turn's last question, or else its last sentence.
func lastQuestion(said string) (last string) {
	for _, sentence := range text.Sentences(said) {
		if text.IsQuestion(sentence) || !text.IsQuestion(last) {
			last = sentence
		}
	}
	return last
}

// understand returns the question that is nearest in meaning, of the goal's and of goAhead, or "".
func (a *agenda) understand(ctx context.Context, said string, open bool) (asked string, _ error) {
	questions := slices.Sorted(maps.Keys(a.wants))
	if !open {
		questions = append(questions, goAhead...)
	}
	vectors, err := a.encoder.Embed(ctx, append(slices.Clip(questions), said))
	if err != nil {
		return "", err
	}
	highest := float32(leastSimilarity)
	for i, question := range questions {
		var similarity float32
		if w := text.Folded(question); i < len(a.wants) && len(w) > 0 && text.Holds(said, w[len(w)-1]) {
			similarity = subjectBonus
		}
		for j, x := range vectors[len(questions)] {
			similarity += x * vectors[i][j]
		}
		if similarity > highest {
			asked, highest = question, similarity
		}
	}
	return asked, nil
}

// confirm answers a read-back: with the goal's change, with what the system has never said back, or with a yes.
func (a *agenda) confirm(system []string) string {
	var wrong []string
	if !a.changed {
		for _, question := range slices.Sorted(maps.Keys(a.Change)) {
			a.wants[question], wrong = a.Change[question], append(wrong, a.Change[question])
		}
		a.changed = true
	}
	if missing := a.missingFrom(strings.Join(system, "\n")); len(wrong) == 0 && len(a.missingFrom(system[len(system)-1])) < len(a.wants) {
		wrong = missing
	}
	if len(wrong) > 0 {
		return "No, I meant " + strings.Join(wrong, " and ") + "."
	}
	return "Yes, please."
}

func (a *agenda) missingFrom(said string) (values []string) {
	for _, question := range slices.Sorted(maps.Keys(a.wants)) {
		if !a.saysBack(said, a.wants[question]) {
			values = append(values, a.wants[question])
		}
	}
	return values
}
