package agent_test

import (
	"context"
	"fmt"
	"log"
	"reflect"
	"strings"
	"sync"
	"testing"

	"metatrain/agent"
	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/checkpoint"
	"metatrain/model"
)

func Example() {
	ctx := context.Background()
	base, err := agent.Load("checkpoints/small")
	if err != nil {
		log.Fatal(err)
	}
	support, err := corpus.Read("ten-dialogues.jsonl", corpus.Options{})
	if err != nil {
		log.Fatal(err)
	}
	mine, err := base.Adapt(ctx, support)
	if err != nil {
		log.Fatal(err)
	}
	reply, err := mine.Respond(ctx, []episodes.Turn{{Speaker: episodes.System, Text: "How can I help?"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reply.Text, reply.Source)
	if err := mine.Save("checkpoints/mine"); err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newAgent returns an untrained agent that claims the demo's first domain, and dialogues of its last.
func newAgent() (*agent.Agent, []episodes.Dialogue) {
	c, all := must(configs.Load("tiny")), corpus.Demo()
	c.Model.Width, c.Model.Layers, c.Adapt.Steps, c.Reply.Samples, c.Reply.MaxTokens = 16, 1, 2, 3, 4
	m := must(model.New(c.Model, all[:20], model.Device{}, 1))
	return must(agent.New(m, c.Agent(), all[:20])), all[len(all)-4:]
}

// saved returns what Save writes.
func saved(t *testing.T, a *agent.Agent) checkpoint.Contents {
	dir := t.TempDir()
	check(t, a.Save(dir))
	return must(checkpoint.Read(dir))
}

func TestASavedAgentIsTheSameAgent(t *testing.T) {
	base, dialogues := newAgent()
	dialogues[0].Corpus = ""
	adapted, dir := must(base.Adapt(t.Context(), dialogues[:3])), t.TempDir()
	if err := adapted.Save(dir); err != nil {
		t.Fatal(err)
	}
	loaded, history := must(agent.Load(dir)), dialogues[3].Turns[:3]
	if got, want := must(loaded.Respond(t.Context(), history)), must(adapted.Respond(t.Context(), history)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if !reflect.DeepEqual(saved(t, loaded), saved(t, adapted)) {
		t.Error("saving again would write something else")
	}
	if licences := string(saved(t, loaded).Files["LICENCES.txt"]); !strings.Contains(licences, corpus.Licence("demo")) || !strings.Contains(licences, "own terms") {
		t.Errorf("want both licences in %q", licences)
	}
	if !loaded.Saw(corpus.Demo()[21]) || loaded.Saw(dialogues[3]) {
		t.Error("want only the meta-training domain to count as seen")
	}
}

func TestConcurrentCallsGetTheirOwnReplies(t *testing.T) {
	base, dialogues := newAgent()
	history := func(i int) []episodes.Turn { return dialogues[3].Turns[:1+i] }
	want := map[int]agent.Reply{}
	for i := range 4 {
		want[i] = must(must(base.Adapt(t.Context(), dialogues[:2])).Respond(t.Context(), history(i)))
	}
	shared := must(base.Adapt(t.Context(), dialogues[:2]))
	var calls sync.WaitGroup
	for i := range 4 {
		calls.Go(func() {
			for _, a := range []*agent.Agent{shared, must(base.Adapt(t.Context(), dialogues[:2]))} {
				if got := must(a.Respond(t.Context(), history(i))); !reflect.DeepEqual(got, want[i]) {
					t.Errorf("call %d got %q, want %q", i, got.Text, want[i].Text)
				}
			}
		})
	}
	calls.Wait()
}

func TestTheMemoryAloneAdapts(t *testing.T) {
	base, dialogues := newAgent()
	s := base.Settings()
	s.Adapt.Steps = 0
	adapted := must(must(base.With(s)).Adapt(t.Context(), dialogues[:3]))
	turns := dialogues[3].Turns
	before, after := must(base.Score(t.Context(), turns[:1], turns[1])), must(adapted.Score(t.Context(), turns[:1], turns[1]))
	if !(after.Bits < before.Bits) || after.Tokens != before.Tokens || adapted.Model() != base.Model() {
		t.Errorf("got %+v before and %+v after", before, after)
	}
}

func TestAnUnknownSpeakerIsAnError(t *testing.T) {
	base, _ := newAgent()
	turns := []episodes.Turn{{Speaker: "assistant", Text: "Hello"}}
	_, respondErr := base.Respond(t.Context(), turns)
	_, adaptErr := base.Adapt(t.Context(), []episodes.Dialogue{{Turns: turns}})
	for _, err := range []error{respondErr, adaptErr} {
		if err == nil || !strings.Contains(err.Error(), `"assistant"`) {
			t.Errorf("got %v, want the speaker named", err)
		}
	}
}
