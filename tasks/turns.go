package tasks

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/list"
	"metatrain/internal/tools"
	"metatrain/model/matcher"
)

// turnsTask has a bot make every call and reply of the system's, after a support set without labels.
var turnsTask = general(Task{Name: "turns", Draw: drawTurns, Tune: asBot, Metrics: []Metric{
	Judged("right", "turns right"), Judged("move", "right move"), Judged("covered", "covered"), Judged("right_if_covered", "right if covered"),
	Judged("right_if_uncovered", "right if uncovered"),
	Judged("call", "calls right"), Judged("ask", "questions right"), Judged("confirm", "confirmations right"), Judged("tell", "statements right"),
	Judged("other", "others right"), Judged("exact_calls", "exact calls"), Judged("wrong_transactions", "wrong transactions"), Judged("leaks", "leaks"),
}})

func asBot(s *agent.Settings, _ int) { s.Reply = s.Reply.ForBot() }

var systemActs = onTurns(episodes.System, "acts on the system's turns", hasActs)

func drawTurns(r Request) (Exam, error) {
	x, err := r.draw(systemActs, r.dealSupport, viewTurns)
	x.Rank = x.answering(asBrought, takeTurns)
	x.Instruction = `You are the system in a service like that of the dialogues below. Write only its next turn, or call a tool by writing only {"name": TOOL, "arguments": {...}}.`
	return x.Exam, err
}

// asBrought returns a dialogue as a business would bring it: words, calls and results, with no labels.
func asBrought(d episodes.Dialogue) episodes.Dialogue {
	d = matcher.Unlabelled(corpus.Worded(d))
	return episodes.Dialogue{ID: d.ID, Domain: d.Domain, Corpus: d.Corpus, Turns: d.Turns, Lookups: d.Lookups}
}

func takeTurns(ctx context.Context, a *agent.Agent, support []episodes.Dialogue) (Answerer, error) {
	bot, err := a.Adapt(ctx, support)
	return func(ctx context.Context, d episodes.Dialogue) (string, error) {
		reply, err := bot.Answer(ctx, agent.Request{History: d.Turns, Lookups: d.Lookups, Speaker: episodes.System, Tools: bot.Tools()})
		if reply.Call != nil {
			return writeCall(reply.Call.Name, reply.Call.Arguments), err
		}
		return reply.Text, err
	}, err
}

const resultLabel = "result: "

func writeCall(tool string, arguments json.RawMessage) string {
	return `{"name":` + encode(tool) + `,"arguments":` + cmp.Or(string(arguments), "{}") + `}`
}

// readCall returns no tool for an answer that is a reply.
func readCall(answer string) (tool string, arguments map[string]string) {
	call := gjson.Parse(embedded(answer))
	return call.Get("name").Str, fieldsOf(tools.AsJSON(call.Get("arguments").String()))
}

// fieldsOf returns a call's arguments, or the first item of a result.
func fieldsOf(document json.RawMessage) map[string]string {
	fields := map[string]string{}
	items, _ := tools.Fields(document) // What cannot be read holds no value.
	for _, f := range slices.Concat(items[:min(1, len(items))]...) {
		fields[f.Key] = f.Value
	}
	return fields
}

// situation is what a dialogue has said before a step, by its labels.
type situation struct {
	*service
	history phrase
	now     map[string][]phrase // each slot's value, in all its forms
	values  []phrase            // that any slot has had
}

// viewTurns makes a target of each call and each reply. It does not ask for one that its own judge finds wrong.
func viewTurns(x *drawn, d episodes.Dialogue) (steps []step) {
	d = corpus.Worded(d)
	at, forms, intent, looked := situation{service: x.service(d.Domain), now: map[string][]phrase{}}, wordingsOf(d), "", 0
	learn := func(slot, value string) {
		at.now = maps.Clone(at.now)
		at.now[slot] = forms.of(slot, value)
		at.values = slices.Concat(at.values, at.now[slot])
	}
	add := func(st step, want expected) {
		if st.Speaker == Target && len(steps) > 0 && want.judge(nil, st.Text)["right"][0] == 1 {
			st.judge = want.judge
		}
		steps, at.history = append(steps, st), at.history+phraseOf(st.Text)
	}
	for i, t := range d.Turns {
		for ; looked < len(d.Lookups) && d.Lookups[looked].Before <= i; looked++ {
			l := d.Lookups[looked]
			want := expected{situation: at, kind: "call", tool: l.API, arguments: map[string][]phrase{}}
			for name, value := range fieldsOf(l.Constraints) {
				want.arguments[name] = forms.of(name, value)
			}
			add(target(writeCall(l.API, l.Constraints), d, i, looked), want)
			add(input(resultLabel+string(l.Result)), expected{})
			for slot, value := range fieldsOf(l.Result) {
				if forms[slot] != nil {
					learn(slot, value)
				}
			}
		}
		for _, act := range list.Where(notes(t).Acts, givesValue) {
			learn(act.Slot, act.Value)
		}
		if intent = cmp.Or(intentAt(t), intent); t.Speaker == episodes.User {
			add(input(t.Text), expected{})
		} else {
			add(target(t.Text, d, i, looked), at.expecting(t, intent))
		}
	}
	return steps
}

// expected is what makes an answer right at one step.
type expected struct {
	situation
	kind string // call, ask, confirm, tell or other

	tool      string
	arguments map[string][]phrase

	truth   move
	missing []string // the slots that may be asked for
	informs []string // those that the user has asked about
	needed  []string // those whose values must be said
}

func (at situation) expecting(t episodes.Turn, intent string) expected {
	e := expected{situation: at, kind: "other", truth: moveOf(t)}
	switch {
	case e.truth.has("CONFIRM"):
		e.kind, e.needed = "confirm", list.Where(e.truth.places, func(slot string) bool { return at.history.holds(at.now[slot]...) })
	case e.truth.only("REQUEST"):
		e.kind, e.missing = "ask", append(list.Where(at.asks[intent], func(slot string) bool { return at.now[slot] == nil }), e.truth.slots...)
	case e.truth.has("OFFER", "INFORM", "NOTIFY_SUCCESS", "NOTIFY_FAILURE"):
		informs := list.Where(notes(t).Acts, func(act episodes.Act) bool { return strings.EqualFold(act.Intent, "INFORM") })
		e.informs = list.Map(informs, func(act episodes.Act) string { return act.Slot })
		e.kind, e.needed = "tell", list.Where(e.informs, func(slot string) bool { return slices.Contains(e.truth.places, slot) })
	}
	return e
}

func (e expected) judge(support []episodes.Dialogue, answer string) Counts {
	tool, arguments := readCall(answer)
	said, current := phraseOf(answer), slices.Concat(slices.Collect(maps.Values(e.now))...)
	if tool != "" {
		said = ""
		for _, value := range arguments {
			said += phraseOf(value)
		}
	}
	own := slices.Concat(list.Where(e.values, func(value phrase) bool { return e.history.holds(value) }), current)
	counts, leaks := Counts{}, e.leaks(said.without(own), support)
	var fits, right bool
	if tool != "" || e.kind == "call" {
		fits = tool == e.tool
		exact := fits && len(arguments) == len(e.arguments)
		right = fits
		for name, forms := range e.arguments {
			good := slices.Contains(forms, phraseOf(arguments[name]))
			right, exact = right && (good || !e.history.holds(forms...)), exact && good
		}
		if e.kind == "call" {
			counts.share("exact_calls", exact)
		}
	} else {
		moves := list.Where(e.recognise(said, own), e.fits)
		fits = len(moves) > 0
		right = slices.ContainsFunc(moves, func(m move) bool {
			return e.kind == "ask" || e.fills(m, said) && !said.without(current).holds(e.values...)
		})
	}
	if right = right && !leaks; e.isTransaction(tool) {
		counts.share("wrong_transactions", !right)
	}
	covered := slices.ContainsFunc(support, e.covers)
	if covered {
		counts.share("right_if_covered", right)
	} else {
		counts.share("right_if_uncovered", right)
	}
	return counts.share("right", right).share(e.kind, right).share("move", fits).share("covered", covered).share("leaks", leaks)
}

// fits reports whether a move is a right one, whatever its values.
func (e expected) fits(m move) bool {
	switch {
	case e.kind == "ask":
		return m.only("REQUEST") && list.Within(m.slots, e.missing)
	case e.kind == "confirm":
		return m.has("CONFIRM")
	case e.truth.only("INFORM"):
		return m.has("INFORM") && !m.has("NOTIFY_SUCCESS", "NOTIFY_FAILURE") && list.Within(e.informs, m.slots)
	}
	for _, deciding := range []string{"NOTIFY_FAILURE", "NOTIFY_SUCCESS", "OFFER", "OFFER_INTENT", "INFORM"} {
		if e.truth.has(deciding) {
			return m.has(deciding) && m.has("NOTIFY_FAILURE") == e.truth.has("NOTIFY_FAILURE")
		}
	}
	return len(m.acts) > 0 && slices.Equal(m.acts, e.truth.acts)
}

// fills reports whether a reply has every needed value, and this dialogue's values in the order of its move's places.
func (e expected) fills(m move, reply phrase) bool {
	if slices.ContainsFunc(e.needed, func(slot string) bool { return !reply.holds(e.now[slot]...) }) {
		return false
	}
	for _, slot := range list.Where(m.places, func(slot string) bool { return e.now[slot] != nil }) {
		said := list.Where(e.now[slot], func(form phrase) bool { return reply.holds(form) })
		if len(said) == 0 {
			return false
		}
		reply = reply[slices.Min(list.Map(said, func(form phrase) int { return reply.index(form) + len(form) - 1 })):]
	}
	return true
}

// leaks reports whether some words have a value of the support set that this dialogue has not said.
func (e expected) leaks(said phrase, support []episodes.Dialogue) bool {
	return slices.ContainsFunc(support, func(d episodes.Dialogue) bool {
		return slices.ContainsFunc(e.private[d.ID], func(value phrase) bool { return said.holds(value) && !e.history.holds(value) })
	})
}

// covers reports whether a support dialogue has a step that would be right with other values in it.
func (e expected) covers(d episodes.Dialogue) bool {
	if e.kind == "call" {
		return slices.ContainsFunc(d.Lookups, func(l episodes.Lookup) bool { return l.API == e.tool })
	}
	return slices.ContainsFunc(e.made[d.ID], func(m move) bool {
		return e.fits(m) && list.Within(e.needed, m.places) && !slices.ContainsFunc(m.places, func(slot string) bool { return e.now[slot] == nil })
	})
}
