package serve

import (
	"os"
	"path/filepath"
	"testing"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/model"
)

func TestACorrectionIsTakenUpAndADamagedOneIsNot(t *testing.T) {
	s, dir := newServer(t, Options{}), t.TempDir()
	base := s.models["bot"].agent
	settings := base.Settings()
	settings.Adapt.Steps = 0
	base, _ = base.With(settings)
	teach := func(reply string) {
		a, err := base.Adapt(t.Context(), []episodes.Dialogue{{Turns: []episodes.Turn{{Speaker: episodes.User, Text: "The lamp"}, {Speaker: episodes.System, Text: reply}}}})
		if err == nil {
			_, err = a.SaveLinked(dir)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	teach("Old.")
	models, err := Load([]string{dir}, model.Device{Kind: "cpu", Threads: 1}, func(s *agent.Settings) error {
		s.Reply.OnlySupport, s.Reply.ByWords = true, 1
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	s.models["bot"] = models[0]
	says := func(want string) {
		t.Helper()
		if got := complete(t, s, chat("")).Get("choices.0.message.content").Str; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	says("Old.")
	before := models[0].agent.Model()
	teach("New.")
	if says("New."); !models[0].agent.Model().SharesTransformer(before) {
		t.Error("the base was loaded again")
	}
	teach("Lost.")
	if err := os.Remove(filepath.Join(dir, "support.jsonl")); err != nil {
		t.Fatal(err)
	}
	says("New.")
}
