package agent_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"metatrain/agent"
	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/internal/checkpoint"
	"metatrain/internal/hub/hubtest"
	"metatrain/model"
	"metatrain/model/matcher"
	"metatrain/retrieval"
)

func asking(turns ...string) (history []episodes.Turn) {
	for i, text := range turns {
		history = append(history, episodes.Turn{Speaker: []episodes.Speaker{episodes.User, episodes.System}[i%2], Text: text})
	}
	return history
}

func TestAnEncoderAloneAnswersFromATable(t *testing.T) {
	const hours, dogs = "We sail at 9 on Sunday.", "Ask Ann about pets."
	var table []episodes.Dialogue
	for i, row := range [][2]string{
		{"when does the ferry leave", hours}, {"what time is the sunday ferry", hours}, {"can my dog come", dogs},
		{"is a dog or cat allowed", dogs}, {"i dropped something", "lost_luggage"},
	} {
		table = append(table, episodes.Dialogue{ID: strconv.Itoa(i), Turns: asking(row[:]...)})
	}
	folder := hubtest.Encoder(t, "when does the ferry leave what time is sunday can my dog come a or cat allowed i dropped something lost luggage "+
		"we sail at 9 on ask ann about pets . bikes go free tell me joke")
	device := model.Device{Kind: "cpu", Threads: 1}
	settings := must(configs.Load("tiny")).Agent()
	settings.Speaker = episodes.System
	base := must(agent.Open(t.Context(), folder, model.Config{}, settings, device))
	dir := filepath.Join(t.TempDir(), "bot")
	if err := must(base.Adapt(t.Context(), table)).Save(dir); err != nil {
		t.Fatal(err)
	}
	bot := must(agent.LoadOn(dir, device))
	says := func(a *agent.Agent, want string, turns ...string) agent.Reply {
		t.Helper()
		reply, err := a.Respond(t.Context(), asking(turns...))
		if err != nil || !strings.Contains(reply.Text, want) {
			t.Fatalf("to %q it says %q, want %q (%v)", turns, reply.Text, want, err)
		}
		return reply
	}
	reworded := says(bot, hours, "what time does the ferry leave")
	known := says(bot, dogs, "when does the ferry leave", hours, "Can my dog come?")
	stray := says(bot, "", "tell me joke")
	says(bot, "lost_luggage", "my luggage is lost") // by the answer's own words
	if known.Confidence != 1 || *known.From != (agent.Citation{Dialogue: "2", Turn: 1}) || !(stray.Confidence < reworded.Confidence-0.2) {
		t.Errorf("the confidences are %v from %v, %v and %v", known.Confidence, known.From, reworded.Confidence, stray.Confidence)
	}
	wary := bot.Settings()
	wary.Reply.Threshold = (stray.Confidence + reworded.Confidence) / 2
	says(must(bot.With(wary)), "sorry", "tell me joke")
	says(bot, "sorry")
	if trials, err := must(bot.Index(t.Context())).LeaveOut(t.Context(), bot.Settings().Reply); err != nil || len(trials) != 5 || !trials[0].Right || trials[4].Right {
		t.Errorf("left out: %+v, %v", trials, err)
	}

	corrected, _, err := bot.Correct(agent.Correction{
		Remove: []string{"4"}, Answers: []agent.Answer{{Question: "can bikes come", Text: "Bikes go free."}}, Verdicts: retrieval.Verdicts{Private: []string{"Ann"}},
	})
	if err := errors.Join(err, must(corrected, err).Save(dir)); err != nil {
		t.Fatal(err)
	}
	corrected = must(bot.Reload(t.Context(), dir))
	says(corrected, "Bikes", "bikes allowed")
	if reply := says(corrected, "", "can my dog come"); reply.Text == dogs {
		t.Error("it says what was marked private")
	}
	if saved := must(checkpoint.Read(dir)).Tensors["vectors.safetensors"][0]; !slices.Equal(saved.Shape, []int{8, 64}) {
		t.Errorf("the vectors are %v, not those of five questions and three answers", saved.Shape)
	}
	loaded, fresh := says(corrected, hours, "sunday ferry"), says(must(base.Adapt(t.Context(), corrected.Support())), hours, "sunday ferry")
	if a, b := loaded.Candidates[0].Score, fresh.Candidates[0].Score; max(a-b, b-a) > 1e-4 {
		t.Errorf("the saved vectors give the score %v, and fresh ones %v", a, b)
	}

	_, scoring := bot.Score(t.Context(), nil, asking("x")[0])
	_, ranking := bot.Rank(t.Context(), episodes.System, nil, []string{"x"})
	_, training := agent.Start(t.Context(), model.Config{Init: dir}, wary, table, device)
	wary.Adapt.Steps = 1
	_, tuning := bot.With(wary)
	for i, err := range []error{scoring, ranking, training, tuning, bot.Export(t.TempDir(), false)} {
		if !errors.Is(err, agent.ErrOnlyRetrieves) {
			t.Errorf("call %d: %v", i, err)
		}
	}

	for want, spoil := range map[string]func(string) error{
		"has changed":   func(path string) error { return os.WriteFile(path, []byte(`{"max_seq_length": 8}`), 0o644) },
		"reply.encoder": os.Remove,
	} {
		device.GPU++ // on which the encoder is not open yet
		if err := spoil(filepath.Join(folder, "sentence_bert_config.json")); err != nil {
			t.Fatal(err)
		}
		if _, err := agent.LoadOn(dir, device); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheFixtureOfABotThatOnlyRetrievesOpens(t *testing.T) {
	fixture, scratch := must(filepath.Abs("testdata/encoder-bot")), t.TempDir()
	if err := os.Rename(hubtest.Encoder(t, "when does the ferry leave can my dog come"), filepath.Join(scratch, "encoder")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(scratch)
	bot := must(agent.LoadOn(fixture, model.Device{Kind: "cpu", Threads: 1}))
	bot = correct(bot, agent.Correction{Verdicts: retrieval.Verdicts{Public: []string{"On a lead."}}}) // a random encoder cannot tell that it is general
	if reply := must(bot.Respond(t.Context(), asking("my dog"))); reply.Text != "On a lead." || bot.Settings().Reply.Threshold != retrieval.Calibrated {
		t.Errorf("it says %q, under %+v", reply.Text, bot.Settings().Reply)
	}
}

// testdata/matcher-bot is of format 4: a corrected bot with a matcher of its own, whose weights count from
// -3/64 to 3/64 and over again. Never write it again.
func TestTheFixtureOfABotWithItsOwnMatcherOpens(t *testing.T) {
	scratch := t.TempDir()
	dir := filepath.Join(scratch, "bot")
	if err := errors.Join(os.CopyFS(dir, os.DirFS("testdata/matcher-bot")),
		os.Rename(hubtest.Encoder(t, "when does the ferry leave can my dog come"), filepath.Join(scratch, "encoder"))); err != nil {
		t.Fatal(err)
	}
	bot := must(agent.LoadOn(dir, model.Device{Kind: "cpu", Threads: 1}))
	for _, w := range bot.Network().(*matcher.Matcher).Weights() {
		if last := len(w.Data) - 1; w.Data[last] != float32(last%7-3)/64 {
			t.Errorf("%s ends in %v", w.Name, w.Data[last])
		}
	}
	withheld := fmt.Sprint(must(bot.Index(t.Context())).Withheld())
	if !strings.Contains(withheld, "cabin 4471") || strings.Contains(withheld, "On a lead.") || bot.Settings().Reply.Threshold != retrieval.Calibrated {
		t.Errorf("it withholds %s, under %+v", withheld, bot.Settings().Reply)
	}
}
