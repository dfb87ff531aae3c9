package cli

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"metatrain/agent"
	"metatrain/internal/hub/hubtest"
)

func TestHubABotIsAdaptedReviewedAndCorrected(t *testing.T) {
	if os.Getenv("METATRAIN_HUB") == "" {
		t.Skip("set METATRAIN_HUB=1 to let this test download the sentence encoder")
	}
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
	if private, public, _ := strings.Cut(log, "business's own"); status != 0 || !strings.Contains(private, "Friday") || !strings.Contains(private, "has no matcher") || strings.Contains(public, "48213") {
		t.Fatalf("exit %d: %s", status, log)
	}

	const asked, called = `{"role": "user", "content": "Is loan 70011 due?"}`, `{"role": "assistant", "tool_calls": [{"function": {"name": "due"}}]}`
	says := func(want, messages string) {
		t.Helper()
		if out := succeed(t, `{"messages": [`+messages+`]}`, "respond", "--model", bot, "--json"); !strings.Contains(out, want) {
			t.Errorf("got %s, want %s", out, want)
		}
	}
	says(`"from":{"dialogue":"due","turn":1},"call":{"name":"due","arguments":{"loan":"70011"}},"state":{"loan":"70011"},"spans":[{"start":8,"end":13,"slot":"loan"}]}`+"\n", asked)
	const offered = asked + `], "tools": [{"function": {"name": "due", "parameters": {"properties": {"loan": {"type": "integer"}}}}}`
	says(`"arguments":{"loan":70011}`, offered)
	says(`"response":"It is due on Monday."`, asked+", "+called+`, {"role": "tool", "content": "{\"day\": \"Monday\"}"}`)
	says(`that did not work`, asked+", "+called+`, {"role": "tool", "content": "{\"day\": \"Mon"}`)
	says(`can't help`, `{"role": "system", "content": "The staff code is STAFF50."}, {"role": "user", "content": "What is the staff code?"}`)

	saved := fileText(t, bot, "manifest.json")
	refuse(t, 2, "something to correct", "correct", "--model", bot)
	refuse(t, 1, "needs its text", "correct", "--model", bot, "--question", "Tea?", "--answer", " ")
	refuse(t, 1, "reply.encoder", "correct", "--model", bot, "--remove", "due", "--set", "reply.encoder="+dir)
	refuse(t, 1, "no support set", "review", "--model", base)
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
	var r review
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

func TestAnOwnersMarksOutliveAnOverwrite(t *testing.T) {
	dir := t.TempDir()
	bot, rows := filepath.Join(dir, "bot"), "question,answer\nwhere is it,At 41 Larch Avenue.\nwhere are you,At 41 Larch Avenue.\nwhen,At nine.\nWhen?,At ten.\n"
	adapt := []string{"adapt", "--model", hubtest.Encoder(t, "where is it are you when"), "--support", writeText(t, rows, dir, "faq.csv"), "--out", bot, "--overwrite"}
	if _, log, _ := callVerb(t, "", adapt...); !strings.Contains(log, `two answers, "At nine." in row 3 and "At ten." in row 4`) {
		t.Errorf("a question with two answers gives %s", log)
	}
	const asked = `{"turns": [{"speaker": "user", "text": "where is it"}]}`
	before := succeed(t, asked, "respond", "--model", bot, "--json")
	succeed(t, "", "correct", "--model", bot, "--private", "41 Larch Avenue")
	succeed(t, "", adapt...)
	if after := succeed(t, asked, "respond", "--model", bot, "--json"); !strings.Contains(before, "Larch") || strings.Contains(after, "Larch") {
		t.Errorf("it said %s, and says %s", before, after)
	}
	refuse(t, 1, "reply.sources=precedents", "respond", "--model", bot, "--set", "reply.precedents=3")
}

func TestAnInterruptedReviewStops(t *testing.T) {
	bot := filepath.Join(t.TempDir(), "bot")
	rows := writeText(t, "question,answer\nwhere is it,Here.\nwhere are you,Here.\nwhen,At nine.\n", t.TempDir(), "faq.csv")
	succeed(t, "", "adapt", "--model", hubtest.Encoder(t, "where is it are you when"), "--support", rows, "--out", bot)
	a, err := agent.Load(bot)
	if err == nil {
		_, err = reviewOf(t.Context(), a, nil, nil) // after which no text is left to encode
	}
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := reviewOf(ctx, a, nil, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
