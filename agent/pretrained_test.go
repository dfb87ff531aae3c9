package agent_test

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/model"
)

func wantSameLogits(t *testing.T, a, b *agent.Agent, turns []episodes.Turn) {
	t.Helper()
	want, got := must(a.Model().Logits(a.Model().Tree(turns))), must(b.Model().Logits(b.Model().Tree(turns)))
	for row := range want {
		for token, x := range want[row] {
			if !(math.Abs(float64(got[row][token]-x)) < 1e-5) {
				t.Fatalf("the logit of %d after row %d is %v, want %v", token, row, got[row][token], x)
			}
		}
	}
}

func exported(t *testing.T, a *agent.Agent) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "gpt")
	if err := a.Export(dir, false); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestAnExportOpensAsThePretrainedModelThatItWas(t *testing.T) {
	base, dialogues := newAgent()
	s := base.Settings()
	s.Adapt.LoRA.Rank, s.Adapt.Rate = 2, 0.05
	adapted := must(must(base.With(s)).Adapt(t.Context(), dialogues))
	dir, c := exported(t, adapted), model.Config{Context: 200, Dropout: 0.25, LoRA: model.LoRA{Rank: 1}}
	back := must(agent.Open(t.Context(), dir, c, s, model.Device{}))
	wantSameLogits(t, adapted, back, dialogues[0].Turns[:2])
	if got := back.Model().Config(); got.Width != 16 || got.Context != 200 || got.Dropout != 0.25 || got.LoRA.Rank != 1 {
		t.Errorf("the shape is not the files', or the rest not the caller's: %+v", got)
	}
	again := must(agent.Open(t.Context(), dir, c, s, model.Device{}))
	if !reflect.DeepEqual(back.Model().Contents(), again.Model().Contents()) {
		t.Error("the same files and seed gave other weights")
	}
	licences, old := string(saved(t, back).Files["LICENCES.txt"]), string(saved(t, adapted).Files["LICENCES.txt"])
	if !strings.Contains(licences, `"gpt"`) || !strings.Contains(licences, old) {
		t.Errorf("the licences are %q", licences)
	}
}

func TestFilesThatDisagreeAreRefused(t *testing.T) {
	base, _ := newAgent()
	dir := exported(t, base)
	path := filepath.Join(dir, "config.json")
	good := string(must(os.ReadFile(path)))
	for _, c := range []struct{ old, replacement, want string }{
		{`"n_layer": 1`, `"n_layer": 2`, "h.1.ln_1.weight is missing"},
		{`"n_embd": 16`, `"n_embd": 16000`, "config.json calls for"},
		{`"vocab_size": `, `"vocab_size": 259, "was": `, "save the two together"},
		{`"n_head": 2`, `"n_head": 0`, "heads"},
		{`"user": `, `"user": 9`, "wte.weight"},
		{`"user": `, `"user": -`, "wte.weight"},
	} {
		if err := os.WriteFile(path, []byte(strings.Replace(good, c.old, c.replacement, 1)), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, _, err := model.Base(t.Context(), model.Config{Init: dir}, model.Device{}, 1); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q", c.replacement, err, c.want)
		}
	}
}

func TestARunStartsFromACheckpointAndRemembersWhatItSaw(t *testing.T) {
	base, dialogues := newAgent()
	support, more, unseen := dialogues[0], dialogues[1], dialogues[2]
	support.Corpus, support.Domain, more.Corpus, more.Domain = "", "", "", ""
	adapted, dir := must(base.Adapt(t.Context(), []episodes.Dialogue{support})), t.TempDir()
	if err := adapted.Save(dir); err != nil {
		t.Fatal(err)
	}
	c := model.Config{Init: dir, Copy: true, LoRA: model.LoRA{Rank: 2}}
	started := must(agent.Start(t.Context(), c, base.Settings(), []episodes.Dialogue{more}, model.Device{}))
	wantSameLogits(t, adapted, started, unseen.Turns[:2])
	if got := started.Model().Config(); !got.Copy || got.LoRA.Rank != 2 || len(started.Support()) > 0 {
		t.Errorf("the run has the settings %+v, and %d support dialogues", got, len(started.Support()))
	}
	if !started.Saw(corpus.Demo()[0]) || !started.Saw(support) || !started.Saw(more) || started.Saw(unseen) {
		t.Error("the record of what it saw is wrong")
	}
}
