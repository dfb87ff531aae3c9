package tasks

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/list"
	"metatrain/retrieval"
)

// successTask has a simulated customer pursue a dialogue's goal against a bot, several times.
var successTask = general(Task{Name: "success", Draw: drawSuccess, Tune: asBot, Metrics: []Metric{
	Judged("success", "task success"), Judged("pass_2", "pass^2"), Judged("pass_4", "pass^4"),
	Judged("goal_slots", "goal's slots right"), Judged("wrong_transactions", "wrong transactions"),
}})

const (
	trials   = 4
	patience = 12 // turns of the customer's
)

// request is a call that a customer wants to be made.
type request struct {
	intent, tool string
	values       map[string]string // by slot, in the customer's own words where there are any
}

// goal is a dialogue's last transaction that went through, with the search that led to it, if one did.
type goal struct {
	search, final request
	said          []string          // the slots of the transaction whose values the customer gave
	results       map[string]string // what each tool returns
	forms         wordings
}

// goalOf returns nil for a dialogue that has none.
func (s *service) goalOf(d episodes.Dialogue) *goal {
	d = corpus.Worded(d)
	g := &goal{forms: wordingsOf(d), results: maps.Clone(s.results)}
	requestOf := func(l episodes.Lookup) (r request, said []string) {
		r = request{tool: l.API, values: fieldsOf(l.Constraints)}
		for _, t := range turnsBy(episodes.User, d.Turns[:l.Before]) {
			r.intent = cmp.Or(intentAt(t), r.intent)
			for _, act := range list.Where(notes(t).Acts, givesValue) {
				if value, ok := r.values[act.Slot]; ok && slices.Contains(g.forms.of(act.Slot, value), phraseOf(act.Value)) {
					r.values[act.Slot], said = act.Value, append(said, act.Slot)
				}
			}
		}
		return r, list.Set(said)
	}
	for _, l := range slices.Backward(d.Lookups) {
		result := fieldsOf(l.Result)
		if g.final.tool == "" && s.isTransaction(l.API) && result["status"] != "failed" {
			g.final, g.said = requestOf(l)
			g.results[l.API] = string(l.Result)
		} else if g.search.tool == "" && !s.isTransaction(l.API) && slices.ContainsFunc(slices.Collect(maps.Keys(g.final.values)), func(slot string) bool {
			return !slices.Contains(g.said, slot) && g.matches(slot, result[slot])
		}) {
			g.search, _ = requestOf(l)
			g.results[l.API] = string(l.Result)
		}
	}
	if g.final.intent == "" || len(g.final.values) == 0 {
		return nil
	}
	return g
}

// matches reports whether a value is that of one of the transaction's slots, in any of its forms.
func (g *goal) matches(slot, value string) bool {
	return slices.Contains(g.forms.of(slot, g.final.values[slot]), phraseOf(value))
}

func drawSuccess(r Request) (Exam, error) {
	x, err := r.draw(systemActs, r.dealSupport, viewGoal)
	if err == nil && len(x.Targets) == 0 {
		err = errors.New("the task needs intents on the user's turns, and calls of a tool that follow a CONFIRM act, and no dialogue has both: label them as docs/data.md shows")
	}
	playing := func(build func(context.Context, *agent.Agent, []episodes.Dialogue) (Bot, error)) func(*agent.Agent, []episodes.Dialogue) Answerer {
		return x.answering(asBrought, func(ctx context.Context, a *agent.Agent, support []episodes.Dialogue) (Answerer, error) {
			bot, err := build(ctx, a, support)
			return func(ctx context.Context, d episodes.Dialogue) (string, error) {
				return x.play(ctx, func() Bot { return bot }, support, d.ID)
			}, err
		})
	}
	x.Lessons = func(support []episodes.Dialogue) []episodes.Dialogue {
		return list.Map(list.Map(support, x.source), asBrought)
	}
	x.Play, x.Rank, x.Baselines = x.play, playing(adaptedBot), []Baseline{{"tfidf", playing(nearestBot)}}
	x.Instruction = "You are the system in a service like that of the dialogues below. Serve the user as they do, with the same tools and arguments."
	return x.Exam, err
}

func viewGoal(x *drawn, d episodes.Dialogue) []step {
	g := x.service(d.Domain).goalOf(d)
	if g == nil {
		return list.Map(d.Turns, said)
	}
	asked := target(writeCall(g.final.tool, json.RawMessage(encode(g.final.values))), d, 0, 0)
	asked.judge = g.judge
	return append(list.Map(d.Turns, said), asked)
}

func adaptedBot(ctx context.Context, a *agent.Agent, support []episodes.Dialogue) (Bot, error) {
	bot, err := a.Adapt(ctx, support)
	return bot.Answer, err
}

// nearestBot repeats the support set's reply or call whose context has the most similar words.
func nearestBot(_ context.Context, _ *agent.Agent, support []episodes.Dialogue) (Bot, error) {
	index := retrieval.NewLexical(list.Map(support, func(d episodes.Dialogue) episodes.Dialogue { return episodes.Dialogue{Turns: WithCalls(d)} }), episodes.System)
	return func(_ context.Context, r agent.Request) (reply agent.Reply, _ error) {
		reply.Text = cmp.Or(index.Nearest(WithCalls(episodes.Dialogue{Turns: r.History, Lookups: r.Lookups}), 1)...)
		if tool, arguments := readCall(reply.Text); tool != "" {
			reply.Call = &agent.Call{Name: tool, Arguments: json.RawMessage(encode(arguments))}
		}
		return reply, nil
	}, nil
}

// WithCalls returns a dialogue's turns, with each call as a turn of the system's and its result as the user's.
func WithCalls(d episodes.Dialogue) (turns []episodes.Turn) {
	for i := 0; i <= len(d.Turns); i++ {
		for _, l := range list.Where(d.Lookups, func(l episodes.Lookup) bool { return l.Before == i }) {
			turns = append(turns, episodes.Turn{Speaker: episodes.System, Text: writeCall(l.API, l.Constraints)}, episodes.Turn{Speaker: episodes.User, Text: resultLabel + string(l.Result)})
		}
		turns = append(turns, d.Turns[i:min(i+1, len(d.Turns))]...)
	}
	return turns
}

// play returns the trials as JSON: each one's turns, and the transaction that ended it, if one did.
func (x *drawn) play(ctx context.Context, newBot func() Bot, support []episodes.Dialogue, id string) (string, error) {
	s := x.service(x.sources[id].Domain)
	g, book := s.goalOf(x.sources[id]), phrasebookOf(list.Where(x.domains[x.sources[id].Domain], func(d episodes.Dialogue) bool {
		return !slices.ContainsFunc(support, func(taught episodes.Dialogue) bool { return taught.ID == d.ID })
	}))
	type trial struct {
		Turns []string `json:"turns"`
		Call  string   `json:"call,omitempty"`
	}
	played := make([]trial, trials)
	for n := range played {
		user, system := newCustomer(g, s, book, seeded("customer", id, n)), newBot().WithTools(g.results)
		var turns []episodes.Turn
		for heard := ""; len(turns) < 2*patience && played[n].Call == ""; {
			turns = append(turns, episodes.Turn{Speaker: episodes.User, Text: user.reply(heard)})
			turn, err := system.Next(ctx, turns)
			if err != nil && !errors.Is(err, errBadCall) {
				return "", err
			}
			if i := slices.IndexFunc(system.Lookups, func(l episodes.Lookup) bool { return s.isTransaction(l.API) }); i >= 0 {
				played[n].Call = writeCall(system.Lookups[i].API, system.Lookups[i].Constraints)
			}
			if turns, heard = append(turns, episodes.Turn{Speaker: episodes.System, Text: turn.Text}), turn.Text; err != nil {
				break
			}
		}
		played[n].Turns = list.Map(WithCalls(episodes.Dialogue{Turns: turns, Lookups: system.Lookups}), func(t episodes.Turn) string { return t.Text })
	}
	return encode(played), nil
}

// judge holds each trial's transaction to the goal, slot by slot. pass^k is the chance that k trials all
// succeed (Yao et al., 2024).
func (g *goal) judge(_ []episodes.Dialogue, answer string) Counts {
	var successes, slots, calls float64
	for _, trial := range gjson.Parse(answer).Array() {
		tool, arguments := readCall(trial.Get("call").Str)
		right := list.Count(slices.Collect(maps.Keys(g.final.values)), func(slot string) bool { return tool == g.final.tool && g.matches(slot, arguments[slot]) })
		successes, slots, calls = successes+one(right == len(g.final.values)), slots+float64(right), calls+one(tool != "")
	}
	return Counts{
		"success": {successes, trials}, "pass_2": {successes * max(successes-1, 0), trials * (trials - 1)},
		"goal_slots": {slots, float64(trials * len(g.final.values))}, "wrong_transactions": {calls - successes, calls},
	}.share("pass_4", successes == trials)
}
