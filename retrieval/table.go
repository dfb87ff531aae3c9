package retrieval

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/episodes/corpus/written"
	"metatrain/internal/list"
	"metatrain/internal/meaning"
	"metatrain/internal/text"
	"metatrain/model/matcher"
	"metatrain/retrieval/internal/classify"
)

// ReadsAsTable reports whether a bot takes the support set for a table of questions and answers: each
// dialogue is one exchange, with no look-up. The answers are then the business's own, and are given
// word for word to the last question alone. reply.without=answers has them read as dialogues.
func (s Settings) ReadsAsTable(support []episodes.Dialogue) bool {
	return s.IsBot() && s.on("answers") && len(support) > 0 && !slices.ContainsFunc(support, func(d episodes.Dialogue) bool {
		return len(d.Turns) != 2 || len(d.Lookups) > 0 || d.Turns[0].Speaker != episodes.User || d.Turns[1].Speaker != episodes.System
	})
}

// table has a class for each distinct answer, whose examples are its questions and its own text.
type table struct {
	*classify.Classifier
	rows    []int          // for each example, its place in the support set
	known   map[string]int // the last row with each question, by its words
	classes map[string]int // by answer, from 1
	space   *meaning.Space // of the questions and answers
}

// readTable returns the verdicts on the answers.
func (x *Index) readTable(ctx context.Context) (_ map[string]verdict, err error) {
	if x.parts.Matcher == nil {
		general, _ := written.Statements()
		if x.parts.Encoder, err = meaning.Centred(ctx, x.parts.Encoder, slices.Concat(spread(general, scaleExchanges)...)); err != nil {
			return nil, err
		}
	}
	if x.table = x.tableIn(meaning.New(ctx, x.parts.Encoder)); x.table.space.Err() != nil {
		return nil, x.table.space.Err()
	}
	// Each answer is judged by its first row, since a file of past tickets looks just like a table.
	verdicts, rows := map[string]verdict{}, []episodes.Dialogue(nil)
	for _, d := range list.FirstOfEach(x.parts.Support, func(d episodes.Dialogue) string { return d.Turns[1].Text }) {
		if verdicts[d.Turns[1].Text] = (verdict{general: label.MatchString(d.Turns[1].Text)}); !verdicts[d.Turns[1].Text].general {
			rows = append(rows, matcher.Unlabelled(d))
		}
	}
	if len(rows) == 0 {
		return verdicts, nil
	} else if x.parts.Matcher == nil {
		return verdicts, judgeByReference(ctx, x.parts.Encoder, rows, verdicts)
	}
	read, err := x.parts.Read(rows)
	if err != nil {
		return nil, err
	}
	for _, e := range read.Examples() {
		verdicts[e.Text] = verdict{general(e), e.Acts[matcher.Personal] > surelyPersonal}
	}
	return verdicts, nil
}

// label matches an answer such as card_arrival, which states nothing.
var label = regexp.MustCompile(`^[A-Za-z]+(_[A-Za-z]+)+\??$`)

// tableIn returns the table of the rows that are not left out. It adds their texts to the space.
func (x *Index) tableIn(space *meaning.Space) *table {
	t, seen := &table{known: map[string]int{}, classes: map[string]int{}, space: space}, map[[2]string]bool{}
	var examples []classify.Example
	var texts []string
	add := func(row int, words string, e classify.Example) {
		if strings.TrimSpace(words) != "" {
			t.rows, texts, examples = append(t.rows, row), append(texts, words), append(examples, e)
		}
	}
	for row, d := range x.parts.Support {
		if x.leftOut(row) {
			continue
		}
		question, answer := d.Turns[0].Text, d.Turns[1].Text
		if t.classes[answer] == 0 {
			words := answer
			if t.classes[answer] = 1 + len(t.classes); !strings.Contains(answer, " ") {
				words = strings.ReplaceAll(answer, "_", " ") // of a label
			}
			add(row, words, classify.Example{Class: t.classes[answer], Hint: true})
		}
		key := cmp.Or(text.Key(question), question)
		if t.known[key] = row; !seen[[2]string{key, answer}] { // a repeat would make its class seem larger
			add(row, question, classify.Example{Class: t.classes[answer], Words: text.Folded(question)})
		}
		seen[[2]string{key, answer}] = true
	}
	space.Add(texts...)
	for i, text := range texts {
		examples[i].Vector = space.Vector(text)
	}
	t.Classifier = classify.New(examples)
	return t
}

// Conflicts returns the pairs of a table's rows that give one question two answers. The later one is said.
func Conflicts(table []episodes.Dialogue) (pairs [][2]episodes.Dialogue) {
	latest := map[string]episodes.Dialogue{}
	for _, d := range table {
		key := text.Key(d.Turns[0].Text)
		if earlier, asked := latest[key]; asked && text.Key(earlier.Turns[1].Text) != text.Key(d.Turns[1].Text) {
			pairs = append(pairs, [2]episodes.Dialogue{earlier, d})
		}
		latest[key] = d
	}
	return pairs
}

const (
	mostAnswers  = 10
	longQuestion = 400 // bytes
	// knownScore is that of the answer to the very same question, above any that the regression gives.
	knownScore = 2
)

// fromTable proposes the likeliest answers, with their scores as votes.
func fromTable(_ context.Context, q *Query) (proposals []Proposal, _ error) {
	question := q.lastOf(episodes.User)
	if q.index.table == nil || strings.TrimSpace(question) == "" {
		return nil, nil
	}
	offer := func(row int, score float64) {
		d := q.Support()[row]
		p := propose(d.Turns[1].Text, Retrieved, score)
		if p.From = (&Citation{d.ID, 1}); q.Settings.on("values") && q.index.privacy.withholds(*p.From) {
			p = standIn(q.stock.unknown)
			p.Votes = score
		}
		proposals = append(proposals, p)
	}
	if row, ok := q.index.table.known[cmp.Or(text.Key(question), question)]; ok && q.Settings.on("exact") {
		offer(row, knownScore)
	}
	// A long message is read sentence by sentence, and the one that is most clearly a known question counts.
	parts := []string{question}
	if len(question) > longQuestion {
		parts = append(parts, text.Sentences(question)...)
	}
	q.space.Add(parts...)
	var guesses []classify.Guess
	for _, part := range list.Set(parts) {
		if some := q.index.table.Guesses(q.space.Vector(part), text.Folded(part)...); len(guesses) == 0 || len(some) > 0 && some[0].Score > guesses[0].Score {
			guesses = some
		}
	}
	for _, g := range guesses[:min(len(guesses), mostAnswers)] {
		offer(q.index.table.rows[g.Nearest], g.Score)
	}
	return proposals, nil
}

// confidence returns that in the first of some proposals, by how far it leads the others.
func (t *table) confidence(ranked []Proposal) float64 {
	winner, rival := ranked[0], 0.0
	if winner.Votes >= knownScore {
		return 1
	}
	for _, p := range ranked {
		rival = max(rival, p.Votes*one(p.Text != winner.Text))
	}
	return classify.Confidence(winner.Votes, rival, t.Sizes[t.classes[winner.Text]])
}

// An encoder that has no matcher is measured on exchanges that were written for the project: so many to
// find its scale, and so many to tell general answers from personal ones.
const scaleExchanges, privacyExchanges = 24, 200

// spread returns the questions and answers of n exchanges, taken evenly from all.
func spread(all [][2]string, n int) (texts [][]string) {
	for i := range n {
		texts = append(texts, all[i*len(all)/n][:])
	}
	return texts
}

// judgeByReference gives each row's answer the verdict of the written exchanges that are nearest to the row.
func judgeByReference(ctx context.Context, e Encoder, rows []episodes.Dialogue, verdicts map[string]verdict) error {
	general, personal := written.Statements()
	texts := list.Map(slices.Concat(spread(general, privacyExchanges), spread(personal, privacyExchanges)), func(pair []string) string { return strings.Join(pair, " ") })
	vectors, err := e.Embed(ctx, append(texts, list.Map(rows, func(d episodes.Dialogue) string { return d.Turns[0].Text + " " + d.Turns[1].Text })...))
	if err != nil {
		return err
	}
	examples := make([]classify.Example, len(texts))
	for i := range examples {
		examples[i] = classify.Example{Vector: vectors[i], Class: i / privacyExchanges, Hint: true}
	}
	classifier := classify.New(examples)
	for i, d := range rows {
		guesses := classifier.Guesses(vectors[len(texts)+i])
		verdicts[d.Turns[1].Text] = verdict{general: len(guesses) > 0 && guesses[0].Class == 0}
	}
	return nil
}
