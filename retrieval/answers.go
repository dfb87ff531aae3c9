package retrieval

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/meaning"
	"metatrain/retrieval/internal/classify"
	"metatrain/retrieval/internal/slots"
)

const answersSource = "answers"

func init() { RegisterSource(answersSource, fromTable) }

// ReadsAsTable reports whether a bot takes the support set for a table of questions and answers: each
// dialogue is one exchange, with no look-up. The answers are then the business's own, and are given
// word for word to the last question alone. reply.without=answers has them read as dialogues.
func (s Settings) ReadsAsTable(support []episodes.Dialogue) bool {
	return s.IsBot() && s.on(answersSource) && len(support) > 0 && !slices.ContainsFunc(support, func(d episodes.Dialogue) bool {
		return len(d.Turns) != 2 || len(d.Lookups) > 0 || d.Turns[0].Speaker != episodes.User || d.Turns[1].Speaker != episodes.System
	})
}

// table has a class for each distinct answer, whose examples are its questions and its own text.
type table struct {
	*classify.Classifier
	rows  []int          // for each example, its place in the support set
	known map[string]int // the last row with each question, by its words
}

func (x *Index) answers(ctx context.Context) (*table, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.table != nil {
		return x.table, nil
	}
	t, classes, seen := &table{known: map[string]int{}}, map[string]int{}, map[[2]string]bool{}
	var examples []classify.Example
	var texts []string
	add := func(row int, text string, e classify.Example) {
		if strings.TrimSpace(text) != "" {
			t.rows, texts, examples = append(t.rows, row), append(texts, text), append(examples, e)
		}
	}
	for row, d := range x.parts.Support {
		question, answer := d.Turns[0].Text, d.Turns[1].Text
		if _, ok := classes[answer]; !ok {
			classes[answer] = len(classes)
			add(row, spelledOut(answer), classify.Example{Class: classes[answer], Hint: true})
		}
		key := cmp.Or(slots.Key(question), question)
		if t.known[key] = row; !seen[[2]string{key, answer}] { // a twin would make leaving out too easy
			add(row, question, classify.Example{Class: classes[answer]})
		}
		seen[[2]string{key, answer}] = true
	}
	err := x.grow(ctx, func(space *meaning.Space) {
		space.Add(texts...)
		for i, text := range texts {
			examples[i].Vector = space.Vector(text)
		}
	})
	if err != nil {
		return nil, err
	}
	t.Classifier = classify.New(examples)
	x.table = t
	return t, nil
}

// spelledOut makes words of a label such as card_arrival.
func spelledOut(answer string) string {
	if strings.Contains(answer, " ") {
		return answer
	}
	return strings.ReplaceAll(answer, "_", " ")
}

// question returns the user's last turn.
func (q *Query) question() string {
	for _, turn := range slices.Backward(q.History) {
		if turn.Speaker == episodes.User {
			return turn.Text
		}
	}
	return ""
}

const (
	mostAnswers = 10
	// knownScore is that of the answer to the very same question, above any that the regression gives.
	knownScore = 2
)

// fromTable proposes the likeliest answers, with their scores as votes.
func fromTable(_ context.Context, q *Query) (proposals []Proposal, _ error) {
	question := q.question()
	if q.table == nil || strings.TrimSpace(question) == "" {
		return nil, nil
	}
	offer := func(row int, score float64) {
		d := q.Support()[row]
		p := propose(d.Turns[1].Text, Retrieved, score)
		p.From = &Citation{d.ID, 1}
		if !slices.ContainsFunc(q.index.parts.Private, func(value string) bool { return says(p.Text, value) && !says(question, value) }) {
			proposals = append(proposals, p)
		}
	}
	if row, ok := q.table.known[cmp.Or(slots.Key(question), question)]; ok && q.Settings.on("exact") {
		offer(row, knownScore)
	}
	guesses := q.table.Guesses(q.space.Vector(question))
	for _, g := range guesses[:min(len(guesses), mostAnswers)] {
		offer(q.table.rows[g.Nearest], g.Score)
	}
	return proposals, q.space.Err()
}

func says(text, value string) bool {
	return strings.Contains(" "+slots.Key(text)+" ", " "+slots.Key(value)+" ")
}

// rankAnswers orders proposals by their votes and reply.features.
func (q *Query) rankAnswers(ctx context.Context, proposals []Proposal) (Choice, *Proposal, error) {
	all, scores := make([]Candidate, len(proposals)), make([]float64, len(proposals))
	for i, p := range proposals {
		scores[i] = p.Votes
	}
	if err := q.addFeatures(ctx, proposals, scores, builtIn.Ranker); err != nil {
		return Choice{}, nil, err
	}
	winner, rival := &proposals[slices.Index(scores, slices.Max(scores))], 0.0
	for i, p := range proposals {
		if all[i], all[i].Score = p.Candidate, scores[i]; p.Text != winner.Text {
			rival = max(rival, p.Votes)
		}
	}
	if winner.Votes >= knownScore {
		return Choice{sorted(all), 1}, winner, nil
	}
	return Choice{sorted(all), q.table.Confidence(winner.Votes, rival)}, winner, nil
}
