package agent_test

import (
	"math/rand/v2"
	"testing"

	"metatrain/episodes"
	"metatrain/episodes/schema"
)

func TestHubASchemasBotTakesABranchOnlyWhenItIsGiven(t *testing.T) {
	base, task := hubBase(t, ""), must(schema.Read("../episodes/schema/testdata/repairs.json"))
	settings := base.Settings()
	settings.Reply.OnlySupport = true
	bot := must(must(base.With(settings)).Adapt(t.Context(), task.Dialogues(rand.New(rand.NewPCG(1, 0)))))
	const day, offer = "Which day can you bring it in?", "The workshop is free on {day}. Shall I put you down?"
	for _, c := range [][3]string{
		{day, "Thursday", offer},
		{day, "Thursday [result] Message: Full", "The workshop is full on {day}, I'm afraid."},
		{day, "hang on", day},
		{offer, "hang on", offer},
		{offer, "No, Friday is better", day},
		{offer, "Yes, please", "You are booked in, as job {job}."},
	} {
		said := []string{"My bike needs a repair", "Under which name shall I note it?", "Kim Lee", "What is wrong with the bike?", "The brakes squeak", day}
		if c[0] == offer {
			said = append(said, "Thursday", offer)
		}
		var history []episodes.Turn
		for i, text := range append(said, c[1]) {
			history = append(history, episodes.Turn{Speaker: []episodes.Speaker{episodes.User, episodes.System}[i%2], Text: text})
		}
		if got := must(bot.Respond(t.Context(), history)).Text; got != c[2] {
			t.Errorf("%q, and then %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
