package cli

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"metatrain/cli/internal/review"
	"metatrain/internal/hub/hubtest"
)

func TestABotIsAdaptedReviewedAndCorrected(t *testing.T) {
	dir, base := t.TempDir(), trainMicro(t)
	bot := filepath.Join(dir, "bot")
	support := writeText(t, `{"id": "due", "messages": [{"role": "user", "content": "Is loan 48213 due?"}, `+
		`{"role": "assistant", "tool_calls": [{"function": {"name": "due", "arguments": {"loan": "48213"}}}]}, `+
		`{"role": "tool", "content": "{\"day\": \"Friday\"}"}, {"role": "assistant", "content": "It is due on Friday."}]}
{"id": "open", "messages": [{"role": "user", "content": "When do you open?"}, {"role": "assistant", "content": "We open at 9 am."}]}`, dir, "support.jsonl")
	adapt := []string{"adapt", "--model", base, "--support", support, "--speaker", "system", "--out", bot, "--set", "reply.choice=ranker", "--set"}
	refuse(t, 1, "reply.encoder", append(adapt, "reply.encoder="+dir)...)
	encoder := hubtest.Encoder(t, "is loan due when do you open it on we at am sing to me never 9 10 . ?")
	_, log, status := callVerb(t, "", append(adapt, "reply.encoder="+encoder)...)
	if private, public, _ := strings.Cut(log, "business's own"); status != 0 || !strings.Contains(private, "code     48213") || !strings.Contains(public, "9 am") || !strings.Contains(public, "reply.threshold=") {
		t.Fatalf("exit %d: %s", status, log)
	}

	const asked, called = `{"role": "user", "content": "Is loan 70011 due?"}`, `{"role": "assistant", "tool_calls": [{"function": {"name": "due"}}]}`
	says := func(want, messages string) {
		t.Helper()
		if out := succeed(t, `{"messages": [`+messages+`]}`, "respond", "--model", bot, "--json"); !strings.Contains(out, want) {
			t.Errorf("got %s, want %s", out, want)
		}
	}
	says(`"from":{"dialogue":"due","turn":1},"call":{"name":"due","arguments":{"loan":"70011"}}}`+"\n", asked)
	says(`"response":"It is due on Monday."`, asked+", "+called+`, {"role": "tool", "content": "{\"day\": \"Monday\"}"}`)
	if out, _, status := callVerb(t, `{"messages": [`+asked+", "+called+`, {"role": "tool", "content": "{\"day\": \"Mon"}]}`, "respond", "--model", bot, "--json"); status != 1 || !strings.Contains(out, "malformed") {
		t.Errorf("a result that is cut short gives exit %d and %s", status, out)
	}

	saved := fileText(t, bot, "manifest.json")
	refuse(t, 2, "something to correct", "correct", "--model", bot)
	refuse(t, 1, "needs its text", "correct", "--model", bot, "--question", "Tea?", "--answer", " ")
	refuse(t, 1, "reply.encoder", "correct", "--model", bot, "--remove", "due", "--set", "reply.encoder="+dir)
	refuse(t, 1, "is no bot", "review", "--model", base)
	refuse(t, 1, "has no id", "correct", "--model", bot, "--replace", writeText(t, "question,answer\nTea?,No.\n", dir, "fix.csv"))
	if fileText(t, bot, "manifest.json") != saved {
		t.Error("a refused correction has changed the model")
	}
	_, log, _ = callVerb(t, "", "correct", "--model", bot, "--instead-of", "We open at 9 am.", "--answer", "We open at 10 am.", "--set", "reply.threshold=0.99")
	if !strings.Contains(log, "tuned on the old text of open") {
		t.Errorf("got %q, want a warning", log)
	}
	says(`"response":"We open at 10 am."`, `{"role": "user", "content": "When do you open?"}`)
	says(`"response":"I'm sorry, I can't help with that.","source":"fallback"`, `{"role": "user", "content": "Sing to me"}`)

	questions := []string{
		"review", "--model", bot, "--off-topic", writeText(t, "\ufeffSing to me\r\n\r\n", dir, "others.txt"),
		"--questions", writeText(t, "question,answer\nDo you open?,We open at 10 am.\nWhen is it you open?,Never.\n", dir, "questions.csv"),
	}
	var r review.Review
	if err := json.Unmarshal([]byte(succeed(t, "", append(questions, "--json")...)), &r); err != nil {
		t.Fatal(err)
	}
	if all := r.Trials; len(all) != 3 || !all[0].Right || all[1].Right || all[2].Expected != "" {
		t.Errorf("got %+v", r.Trials)
	}
	if out := succeed(t, "", questions...); !strings.Contains(out, "expected: Never.") {
		t.Errorf("the mistake is not shown:\n%s", out)
	}
}
