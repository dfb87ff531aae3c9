package serve

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/model"
	"metatrain/retrieval"
)

func TestACorrectionIsTakenUpWithNoPauseAndADamagedOneIsNot(t *testing.T) {
	s, dir := newServer(t, Options{}), t.TempDir()
	base := s.models["bot"].Agent()
	settings := base.Settings()
	settings.Adapt.Steps = 0
	base, _ = base.With(settings)
	teach := func(reply string) {
		a, err := base.Adapt(t.Context(), []episodes.Dialogue{{Turns: []episodes.Turn{{Speaker: episodes.User, Text: "The lamp"}, {Speaker: episodes.System, Text: reply}}}})
		if err == nil {
			a, _, err = a.Correct(agent.Correction{Verdicts: retrieval.Verdicts{Public: []string{reply}}})
		}
		if err == nil {
			_, err = a.SaveLinked(dir)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	teach("Old.")
	reloading, proceed := make(chan bool), make(chan bool)
	hold := false
	models, err := Load(t.Context(), []string{"bot"}, []string{dir}, model.Device{Kind: "cpu", Threads: 1}, func(s *agent.Settings) error {
		if hold {
			reloading <- true
			<-proceed
		}
		s.Reply.OnlySupport, s.Reply.Precedents = true, 1
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	s.models["bot"] = models["bot"]
	says := func(want string) {
		t.Helper()
		if got := complete(t, s, chat("")).Get("choices.0.message.content").Str; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	says("Old.")
	before := models["bot"].Agent()
	hold = true
	_, stop := start(t, s)
	teach("New.")
	<-reloading
	says("Old.")
	if w := send(s, "GET", "/v1/models", ""); w.Code != 200 {
		t.Errorf("during a reload: %s", w.Body)
	}
	hold = false
	close(proceed)
	for models["bot"].Agent() == before {
		time.Sleep(time.Millisecond)
	}
	if says("New."); !models["bot"].Agent().Model().SharesTransformer(before.Model()) {
		t.Error("the base was loaded again")
	}
	if err := stop(); err != nil {
		t.Fatal(err)
	}
	teach("Lost.")
	if err := os.Remove(filepath.Join(dir, "support.jsonl")); err != nil {
		t.Fatal(err)
	}
	models["bot"].refresh(t.Context(), s.options.Log)
	says("New.")
}
