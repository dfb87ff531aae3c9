package tasks

import (
	"context"
	"maps"

	"metatrain/agent"
	"metatrain/episodes"
)

// stateTask gives each slot's value after each turn of the user's.
var stateTask = general(Task{
	Name: "state", Draw: drawState, Tune: tuningOnLabels,
	Metrics: []Metric{Judged("joint_accuracy", "joint accuracy"), Judged("slot_accuracy", "slot accuracy")},
})

func drawState(r Request) (Exam, error) {
	schema, err := readSchema(r.Path)
	if err != nil {
		return Exam{}, err
	}
	return labelling{
		needs: onTurns(episodes.User, "the state after the user's turns", func(n *episodes.Notes) bool { return len(n.Belief) > 0 }),
		truth: func(t episodes.Turn) any { return stateOf(t) }, judge: schema.judge, model: byDomains(trackState, trackDomains), lexicon: lookUpState,
		instruction: "Write the dialogue state after the last [user] turn, as a JSON object by slot.",
	}.draw(r)
}

func stateOf(t episodes.Turn) values {
	state := values{}
	for _, b := range notes(t).Belief {
		if len(b.Values) > 0 {
			state[b.Slot] = b.Values
		}
	}
	return state
}

// lookUpState keeps the user's latest known value of each slot.
func lookUpState(_ context.Context, _ *agent.Agent, annotated []episodes.Dialogue) (Answerer, error) {
	l := lexiconOf(annotated)
	return func(_ context.Context, d episodes.Dialogue) (string, error) {
		state := values{}
		for _, t := range turnsBy(episodes.User, d.Turns) {
			maps.Copy(state, l.find(t.Text))
		}
		return encode(state), nil
	}, nil
}
