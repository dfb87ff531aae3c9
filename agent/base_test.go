package agent_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/model"
	"metatrain/retrieval"
	"metatrain/train"
)

func changed(a *agent.Agent, change func(*agent.Settings)) *agent.Agent {
	s := a.Settings()
	change(&s)
	return must(a.With(s))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func withLoRA(s *agent.Settings)     { s.Adapt.LoRA.Rank = 2 }
func frozenBlocks(s *agent.Settings) { s.Adapt.Frozen = []string{"h."} }
func memoryAlone(s *agent.Settings)  { s.Adapt.Steps = 0 }

func TestALinkedModelIsSmallAndTheSame(t *testing.T) {
	fresh, dialogues := newAgent()
	root := filepath.Join(t.TempDir(), "models")
	check(t, fresh.Save(filepath.Join(root, "base")))
	base, history := must(agent.Load(filepath.Join(root, "base"))), dialogues[3].Turns[:3]
	want := map[string]agent.Reply{}
	for name, change := range map[string]func(*agent.Settings){"lora": withLoRA, "memory": memoryAlone, "whole": frozenBlocks} {
		adapted := must(changed(base, change).Adapt(t.Context(), dialogues[:3]))
		pointsTo := must(adapted.SaveLinked(filepath.Join(root, name)))
		weights := string(must(os.ReadFile(filepath.Join(root, name, "model.safetensors"))))
		if whole := name == "whole"; (pointsTo == "") != whole || strings.Contains(weights, "c_attn.weight") != whole {
			t.Errorf("%s points to %q, or holds the wrong weights", name, pointsTo)
		}
		want[name] = must(adapted.Respond(t.Context(), history))
	}
	check(t, os.Rename(root, root+" moved"))
	names := []string{"lora", "memory", "whole"}
	var dirs []string
	for _, name := range names {
		dirs = append(dirs, filepath.Join(root+" moved", name))
	}
	agents := must(agent.LoadAll(dirs, model.Device{}))
	for i, a := range agents {
		if got := must(a.Respond(t.Context(), history)); !reflect.DeepEqual(got, want[names[i]]) {
			t.Errorf("%s: got %+v, want %+v", names[i], got, want[names[i]])
		}
	}
	if !agents[0].Model().SharesTransformer(agents[1].Model()) {
		t.Error("the two linked models do not share their base")
	}
}

func TestALinkedModelRefusesAnotherBase(t *testing.T) {
	fresh, dialogues := newAgent()
	baseDir, dir := t.TempDir(), t.TempDir()
	check(t, fresh.Save(baseDir))
	adapted := must(changed(must(agent.Load(baseDir)), withLoRA).Adapt(t.Context(), dialogues[:3]))
	must(adapted.SaveLinked(dir))
	if pointsTo := must(adapted.SaveLinked(baseDir)); pointsTo != "" {
		t.Errorf("a model saved over its base points to %q", pointsTo)
	}
	must(agent.Load(baseDir))
	if _, err := agent.Load(dir); err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("got %v", err)
	}
	check(t, os.RemoveAll(baseDir))
	if _, err := agent.Load(dir); err == nil || !strings.Contains(err.Error(), "is gone") {
		t.Errorf("got %v", err)
	}
}

func TestCorrectingABaseKeepsItsLinksAndWhatItLearned(t *testing.T) {
	fresh, dialogues := newAgent()
	base, linked := t.TempDir(), t.TempDir()
	tuned := must(fresh.Adapt(t.Context(), dialogues[:2]))
	check(t, tuned.Save(base))
	must(must(changed(must(agent.Load(base)), memoryAlone).Adapt(t.Context(), dialogues[2:])).SaveLinked(linked))
	corrected, _, err := tuned.Correct(agent.Correction{Remove: []string{dialogues[0].ID}})
	check(t, errors.Join(err, corrected.Save(base)))
	if _, err := agent.Load(linked); err != nil || !slices.Contains(corrected.AdaptedTo(), dialogues[0].Digest()) {
		t.Errorf("the link broke (%v), or the model forgot that it was tuned on the removed dialogue", err)
	}
}

func TestOnlySupportNeverInvents(t *testing.T) {
	base, dialogues := newAgent()
	base = changed(base, func(s *agent.Settings) { s.Reply.OnlySupport, s.Reply.Precedents = true, 1 })
	if _, err := base.Respond(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "adapt the model first") {
		t.Errorf("got %v with no support set", err)
	}
	adapted := must(base.Adapt(t.Context(), dialogues[:1]))
	for i := range dialogues[3].Turns {
		reply := must(adapted.Respond(t.Context(), dialogues[3].Turns[:i]))
		for _, c := range reply.Candidates {
			if !slices.Contains(dialogues[0].Turns, episodes.Turn{Speaker: episodes.User, Text: c.Text}) {
				t.Errorf("%q is not in the support set", c.Text)
			}
		}
		if !(reply.Confidence >= 0 && reply.Confidence <= 1) {
			t.Errorf("the confidence is %g", reply.Confidence)
		}
	}
}

func TestAdaptingToChineseGrowsTheVocabulary(t *testing.T) {
	base, _ := newAgent()
	var support []episodes.Dialogue
	for _, pair := range [][2]string{{"你要什么颜色的风筝？", "我要红色的风筝。"}, {"你想几点来取货？", "我想九点来取货。"}} {
		support = append(support, episodes.Dialogue{Turns: []episodes.Turn{{Speaker: episodes.System, Text: pair[0]}, {Speaker: episodes.User, Text: pair[1]}}})
	}
	steps, dir := 0, t.TempDir()
	check(t, must(base.Adapt(t.Context(), support, func(r train.Report) { steps = r.Step })).Save(dir))
	adapted := must(agent.Load(dir))
	if adapted.Model().Config().Vocabulary <= base.Model().Config().Vocabulary || steps <= base.Settings().Adapt.Steps {
		t.Errorf("%d tokens after %d steps", adapted.Model().Config().Vocabulary, steps)
	}
	reply := must(adapted.Respond(t.Context(), []episodes.Turn{{Speaker: episodes.System, Text: "几点来取货？"}}))
	if reply.Text != "我想九点来取货。" || slices.ContainsFunc(reply.Candidates, func(c retrieval.Candidate) bool { return !utf8.ValidString(c.Text) }) {
		t.Errorf("got %+v", reply)
	}
}

func TestALinkedModelFindsItsBaseThroughSymbolicLinks(t *testing.T) {
	fresh, dialogues := newAgent()
	root := t.TempDir()
	at := func(path string) string { return filepath.Join(root, path) }
	check(t, fresh.Save(at("old/base")))
	if err := os.Symlink(at("old"), at("door")); err != nil {
		t.Skip(err)
	}
	adapted := must(changed(must(agent.Load(at("old/base"))), memoryAlone).Adapt(t.Context(), dialogues[:3]))
	must(adapted.SaveLinked(at("old/direct")))
	must(adapted.SaveLinked(at("door/indirect")))
	check(t, os.Rename(at("old"), at("new")))
	for _, name := range []string{"direct", "indirect"} {
		check(t, os.Symlink(at("new/"+name), at(name)))
		if _, err := agent.Load(at(name)); err != nil {
			t.Error(err)
		}
	}
}
