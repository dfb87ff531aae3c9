package star

import (
	"context"
	"strings"
	"unicode"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/episodes/schema"
	"metatrain/tasks"
)

func drawReplies(r tasks.Request) (tasks.Exam, error) {
	b, err := newBenchmark("star-replies", r)
	if err != nil {
		return tasks.Exam{}, err
	}
	exam, err := b.exam(viewReplies)
	unadapted := tasks.Baseline{Name: "unadapted", Ready: func(base *agent.Agent, _ []episodes.Dialogue) tasks.Answerer { return respond(base) }}
	exam.Answer, exam.Baselines = respond, []tasks.Baseline{unadapted, tasks.Nearest()}
	return exam, err
}

func repliesToTrainOn(r tasks.Request) ([]episodes.Dialogue, error) {
	train, validation, err := trainingSplit(r)
	return regroup(view(viewReplies).all(append(train, validation...)), ""), err
}

func viewReplies(d episodes.Dialogue) []episodes.Dialogue {
	return []episodes.Dialogue{schema.WithResults(d)}
}

func respond(a *agent.Agent) tasks.Answerer {
	return func(ctx context.Context, asked episodes.Dialogue) (string, error) {
		reply, err := a.RespondAs(ctx, tasks.Target, asked.Turns)
		return reply.Text, err
	}
}

// maxEntityWords keeps a result's messages from counting as entities.
const maxEntityWords = 4

// entityF1 compares the knowledge base's values that two replies mention. It knows the values of all
// the contexts, so that one from another dialogue counts as a mistake.
func entityF1() tasks.Metric {
	const name, label = "entity_f1", "entity F1"
	return tasks.Metric{Name: name, Label: label, NeedsTruth: true, Measure: func(answers []tasks.Answered) ([][]float64, func([]float64) float64) {
		known := entitiesOf(answers)
		return tasks.MicroF1(name, label, func(a tasks.Answered) (truth, answer []string) {
			return known.in(a.Truth), known.in(a.Answer)
		}).Measure(answers)
	}}
}

// entities is a set of values, each as its folded words joined by spaces.
type entities map[string]bool

func entitiesOf(answers []tasks.Answered) entities {
	known := entities{}
	for _, a := range answers {
		for _, turn := range a.Context {
			_, result, _ := strings.Cut(turn.Text, schema.ResultMark)
			for field := range strings.SplitSeq(result, ";") {
				key, value, _ := strings.Cut(strings.TrimSpace(field), ":")
				if w := foldedWords(value); len(w) > 0 && !(schema.Field{Key: key}).IsMessage() && w[0] != "true" && w[0] != "false" {
					known[strings.Join(w, " ")] = true
				}
			}
		}
	}
	return known
}

// in returns the entities that a reply mentions. Of two that overlap, the earlier and longer counts.
func (known entities) in(reply string) (found []string) {
	for rest := foldedWords(reply); len(rest) > 0; {
		n := min(maxEntityWords, len(rest))
		for n > 0 && !known[strings.Join(rest[:n], " ")] {
			n--
		}
		if n > 0 {
			found = append(found, strings.Join(rest[:n], " "))
		}
		rest = rest[max(n, 1):]
	}
	return found
}

func foldedWords(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
