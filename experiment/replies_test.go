package experiment

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/eval"
	"metatrain/model/matcher"
)

// In these dialogues the user's last turn follows from the turn three back, which an untrained scorer weighs least.
func colourDialogues(domain string) (all []episodes.Dialogue) {
	colours, noises := []string{"red", "green", "blue", "white"}, []string{"hum", "buzz", "clank", "whirr", "beep"}
	for i := range 20 {
		d := episodes.Dialogue{ID: fmt.Sprint(domain, i), Domain: domain}
		for j, text := range []string{"start", colours[i%4], "again", noises[i%5], fmt.Sprintf("take%d that%[1]d", i%4)} {
			d.Turns = append(d.Turns, episodes.Turn{Speaker: []episodes.Speaker{episodes.User, episodes.System}[j%2], Text: text})
		}
		all = append(all, d)
	}
	return all
}

func TestAMatcherLearnsRepliesFromDialoguesWithNoLabels(t *testing.T) {
	dialogues := colourDialogues("paint")
	run := matcherRuns(t, dialogues)("model.lora.rank=0", "speaker=user", "train.episode_size=10", "train.steps=30", "train.rate=1e-2", "adapt.matcher.steps=0")
	before := startingSession(t, run).agent
	must(t, quiet.Train(t.Context(), run))
	after, err := agent.Load(run.Out)
	must(t, err)
	right := func(a *agent.Agent) (n int) {
		for i, d := range dialogues[:4] {
			adapted, err := a.Adapt(t.Context(), slices.Delete(slices.Clone(dialogues), i, i+1))
			must(t, err)
			reply, err := adapted.Respond(t.Context(), d.Turns[:4])
			if must(t, err); reply.Text == d.Turns[4].Text && reply.From.Dialogue != d.ID {
				n++
			}
		}
		return n
	}
	adapting, err := before.Set("adapt.matcher.steps=20")
	must(t, err)
	if untrained, trained, inner := right(before), right(after), right(adapting); untrained > 1 || trained < 4 || inner < 4 {
		t.Errorf("of 4 replies %d are right before training, %d after, and %d with the inner loop alone", untrained, trained, inner)
	}
	for name, change := range moved(before.Network().(*matcher.Matcher).Weights(), trainedWeights(t, run)) {
		if change > 0 && !strings.HasPrefix(name, "replies.") {
			t.Errorf("%s has changed by %g", name, change)
		}
	}
}

func TestAMatcherThatHasSeenMultiWOZIsRefusedOnDSTC8s(t *testing.T) {
	tested := colourDialogues("hotel")
	for i := range tested {
		tested[i].Corpus, tested[i].Part = "metalwoz-test", "multiwoz"
	}
	test := eval.Replies(tested, []episodes.Target{{Dialogue: "hotel0", Support: []string{"hotel1"}, Turn: 2}})
	for corpus, refused := range map[string]bool{"multiwoz": true, "sgd": false} {
		seen := labelled(t)
		c := matcherRuns(t, seen)("speaker=user").Config
		for i := range seen {
			seen[i].Corpus = corpus
		}
		a, err := agent.Start(t.Context(), c.Model, c.Agent(), seen, quiet.Device)
		must(t, err)
		if _, err := test.Run(t.Context(), a, eval.Options{}); (err != nil) != refused || refused && !strings.Contains(err.Error(), "trained on MultiWOZ") {
			t.Errorf("after %s it gives %v", corpus, err)
		}
	}
}
