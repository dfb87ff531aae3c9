package tasks

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/list"
)

// intentsTask names the intent of one turn, after some examples of each. Its support size counts those.
var intentsTask = general(Task{
	Name: "intents", Draw: drawIntents, Flags: []string{"ways"},
	Tune:    func(s *agent.Settings, _ int) { s.Reply = s.Reply.ForBot().Unguarded() },
	Metrics: []Metric{Exact("accuracy", "accuracy"), {Name: "out_of_scope_auc", Label: "out-of-scope AUC", Measure: measureScope}},
})

// An episode of --ways asks about this many turns for each of its intents, and as many again that are out of scope.
const waysEpisodes, waysQueries = 20, 10

// asQuestion returns a dialogue as a table's row: the user's first turn that has an intent, and that intent.
// It has no turns if there is none.
func asQuestion(d episodes.Dialogue) episodes.Dialogue {
	turns := d.Turns
	d.Turns, d.Lookups = nil, nil
	for i, t := range turns {
		intent := intentAt(t)
		if acts := notes(t).Acts; len(turns) == 1 && len(acts) == 1 { // as ConvLab has sets of questions
			intent = cmp.Or(intent, acts[0].Intent)
		} else if i == 0 && len(turns) == 2 && t.Notes == nil && turns[1].Speaker == episodes.System { // a table's row
			intent = turns[1].Text
		}
		if intent != "" && t.Speaker == episodes.User {
			d.Turns = []episodes.Turn{{Speaker: Input, Text: t.Text}, {Speaker: Target, Text: intent}}
			break
		}
	}
	return d
}

func intentOf(question episodes.Dialogue) string { return question.Turns[1].Text }

func drawIntents(r Request) (Exam, error) {
	r.Dialogues = list.Map(r.Dialogues, asQuestion)
	needs := label{"intents, or a table of questions and their labels", func(d episodes.Dialogue) bool { return d.Turns != nil }}
	x, err := r.draw(needs, r.dealIntents, viewIntent)
	x.Rank, x.Instruction = x.answering(x.source, classify), "Name the intent of the user's turn, or write none if it has none of those below."+asInTheExamples
	return x.Exam, err
}

func viewIntent(_ *drawn, d episodes.Dialogue) []step {
	asked := target(intentOf(d), d, 1, 0)
	asked.judge = func(support []episodes.Dialogue, answer string) Counts {
		return judgeIntent(intentOf(d), support, answer)
	}
	return []step{input(d.Turns[0].Text), asked}
}

// dealIntents gives each episode up to Support examples of each of its intents.
func (r Request) dealIntents(domain []episodes.Dialogue) ([]episode, error) {
	dealt := r.deal(domain)
	if r.Ways > 0 { // all episodes draw on one division
		dealt = slices.Repeat(Request{Split: r.Split, Episodes: 1}.deal(domain), cmp.Or(r.Episodes, waysEpisodes))
	}
	for i, e := range dealt {
		examples := list.Group(shuffled(e.support, "examples", i), intentOf)
		intents := shuffled(slices.Sorted(maps.Keys(examples)), "intents", i)
		if len(intents) < max(r.Ways, 2) {
			return nil, fmt.Errorf("can give examples of %d intents, and needs %d: lower --ways, or choose other --domains", len(intents), max(r.Ways, 2))
		}
		intents = intents[:cmp.Or(r.Ways, len(intents))]
		dealt[i].support = list.FlatMap(intents, func(intent string) []episodes.Dialogue {
			return examples[intent][:min(r.Support, len(examples[intent]))]
		})
		if r.Ways == 0 {
			continue
		}
		dealt[i].asked = nil
		taken := map[string]int{}
		for _, d := range shuffled(e.asked, "queries", i) {
			most := waysQueries
			if d.ID = fmt.Sprintf("%s#%d", d.ID, i+1); !slices.Contains(intents, intentOf(d)) {
				d.Turns, most = []episodes.Turn{d.Turns[0], {Speaker: Target}}, waysQueries*r.Ways
			}
			if taken[intentOf(d)]++; taken[intentOf(d)] <= most {
				dealt[i].asked = append(dealt[i].asked, d)
			}
		}
	}
	return dealt, nil
}

// classify makes a bot of the table, whose answers are the intents.
func classify(ctx context.Context, a *agent.Agent, table []episodes.Dialogue) (Answerer, error) {
	bot, err := a.Adapt(ctx, table)
	return func(ctx context.Context, d episodes.Dialogue) (string, error) {
		reply, err := bot.RespondAs(ctx, episodes.System, d.Turns)
		return encode(map[string]any{"intent": reply.Text, "confidence": reply.Confidence}), err
	}, err
}

// judgeIntent takes an intent with a confidence, or one alone, which is sure if the support set has it. A
// turn that is out of scope has no true intent, and counts towards no accuracy.
func judgeIntent(truth string, support []episodes.Dialogue, answer string) Counts {
	intent := strings.TrimSpace(answer)
	confidence := one(slices.ContainsFunc(support, func(d episodes.Dialogue) bool { return intentOf(d) == intent }))
	if given := gjson.Parse(embedded(answer)); given.Get("intent").Exists() {
		intent, confidence = given.Get("intent").String(), given.Get("confidence").Float()
	}
	inScope := truth != ""
	return Counts{"accuracy": {one(inScope && intent == truth), one(inScope)}, "confidence": {min(max(confidence, -1e300), 1e300), 1}}
}

// measureScope is the chance that a turn in scope gets a higher confidence than one outside. A row has
// the share of the other group that its turn is rightly ordered with, so that a resample is a sum (DeLong et al., 1988).
func measureScope(answers []Answered) (rows [][]float64, _ func([]float64) float64) {
	var groups [2][]float64 // out of scope, and in
	groupOf := func(a Answered) int { return int(one(a.Truth != "")) }
	for _, a := range answers {
		if confidence, judged := a.Counts["confidence"]; judged {
			groups[groupOf(a)] = append(groups[groupOf(a)], confidence[0])
		}
	}
	if len(groups[0]) == 0 || len(groups[1]) == 0 {
		return nil, nil
	}
	var whole float64
	for _, a := range answers {
		own, ordered, row := groupOf(a), 0.0, make([]float64, 4)
		for _, other := range groups[1-own] {
			ordered += float64(1+cmp.Compare(a.Counts["confidence"][0], other)*(2*own-1)) / float64(2*len(groups[1-own]))
		}
		row[2*own], row[2*own+1] = ordered, 1
		rows, whole = append(rows, row), whole+50*ordered/float64(len(groups[own]))
	}
	return rows, func(sum []float64) float64 { return percent(sum[:2]) + percent(sum[2:]) - whole }
}
