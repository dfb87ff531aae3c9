package agent_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/retrieval"
)

func exchanges(id string, texts ...string) episodes.Dialogue {
	d := episodes.Dialogue{ID: id}
	for i, text := range texts {
		d.Turns = append(d.Turns, episodes.Turn{Speaker: []episodes.Speaker{episodes.User, episodes.System}[i%2], Text: text})
	}
	return d
}

func outline(a *agent.Agent) (all string) {
	for _, d := range a.Support() {
		all += " " + d.ID + ":"
		for i, turn := range d.Turns {
			if slices.ContainsFunc(d.Lookups, func(l episodes.Lookup) bool { return l.Before == i }) {
				all += "*"
			}
			all += turn.Text + "/"
		}
	}
	return all
}

func correctable(t *testing.T) *agent.Agent {
	base, _ := newAgent()
	long := exchanges("a", "Open?", "At nine.", "Owed?", "Zlotnik owes 5.")
	long.Lookups = []episodes.Lookup{{Before: 3, API: "debt"}}
	return must(base.Adapt(t.Context(), []episodes.Dialogue{long, exchanges("b", "When?", "At nine.")}))
}

func TestCorrections(t *testing.T) {
	a := correctable(t)
	before := outline(a)
	for want, test := range map[string]struct {
		agent.Correction
		tunedOn string
	}{
		" b:When?/At nine./":                                       {agent.Correction{Remove: []string{"a"}}, "a"},
		" a:Owed?/*Zlotnik owes 5./":                               {agent.Correction{RemoveAnswers: []string{"at nine"}}, "a b"},
		" b:When?/At nine./ a:Hi/Ho/":                              {agent.Correction{Replace: []episodes.Dialogue{exchanges("a", "Hi", "Ho")}}, "a"},
		before + " b-2:Hi/Ho/":                                     {agent.Correction{Add: []episodes.Dialogue{exchanges("b", "Hi", "Ho")}}, ""},
		before + " answer:Tea?/Yes./":                              {agent.Correction{Answers: []agent.Answer{{Question: "Tea?", Text: "Yes."}}}, ""},
		strings.Replace(before, "When?/At nine", "When?/Never", 1): {agent.Correction{Answers: []agent.Answer{{Question: "when", Text: "Never."}}}, "b"},
		strings.ReplaceAll(before, "nine", "ten"):                  {agent.Correction{Answers: []agent.Answer{{InsteadOf: "At nine.", Text: "At ten."}}}, "a b"},
	} {
		corrected, tunedOn, err := a.Correct(test.Correction)
		if err != nil || outline(corrected) != want || strings.Join(tunedOn, " ") != test.tunedOn || outline(a) != before {
			t.Errorf("%+v gives %q, tuned on %q (%v), want %q", test.Correction, outline(must(corrected, err)), tunedOn, err, want)
		}
	}
	for want, c := range map[string]agent.Correction{
		"is empty":      {},
		`"c" is empty`:  {Add: []episodes.Dialogue{exchanges("c", " ")}},
		`dialogue "c"`:  {Remove: []string{"a", "c"}},
		"no dialogue":   {Remove: []string{"a", "b"}},
		"needs its":     {Answers: []agent.Answer{{Question: "Tea?"}}},
		`answer "Soon"`: {Answers: []agent.Answer{{InsteadOf: "Soon", Text: "Now"}}},
		`says "Zlot"`:   {Verdicts: retrieval.Verdicts{Private: []string{"Zlot"}}},
	} {
		if _, _, err := a.Correct(c); err == nil || !strings.Contains(err.Error(), want) || outline(a) != before {
			t.Errorf("%+v gives %v, want %q", c, err, want)
		}
	}
}

func TestARemovedDialogueLeavesTheMemoryAndTheFiles(t *testing.T) {
	a, dir := correctable(t), t.TempDir()
	secret := exchanges("", "Owed?", "Zlotnik owes 5.").Turns
	step := func(c agent.Correction) (bits float64, tunedOn []string) {
		corrected, tunedOn, err := a.Correct(c)
		if err := must(corrected, err).Save(dir); err != nil {
			t.Fatal(err)
		}
		a = must(agent.Load(dir))
		return must(corrected.Score(t.Context(), secret[:1], secret[1])).Bits, tunedOn
	}
	known, _ := step(agent.Correction{Add: []episodes.Dialogue{exchanges("c", "Hi", "Ho")}, Verdicts: retrieval.Verdicts{Private: []string{"Zlotnik"}}})
	forgotten, tunedOn := step(agent.Correction{Remove: []string{"a", "c"}})
	if forgotten <= known || !slices.Equal(tunedOn, []string{"a"}) {
		t.Errorf("it costs %g bits, and cost %g; the weights were tuned on %q", forgotten, known, tunedOn)
	}
	for _, file := range must(os.ReadDir(dir)) {
		if strings.Contains(string(must(os.ReadFile(filepath.Join(dir, file.Name())))), "Zlotnik") {
			t.Errorf("%s still names the customer", file.Name())
		}
	}
}
