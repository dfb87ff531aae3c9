// Package prompted is the baseline that learns from a prompt alone: a model behind an address that
// speaks OpenAI's chat completions, which is shown each target's support set.
package prompted

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sync/errgroup"

	"metatrain/episodes"
	"metatrain/eval"
	"metatrain/internal/chat"
	"metatrain/internal/limits"
	"metatrain/internal/output"
	"metatrain/tasks"
)

// Settings are what --set changes for a prompted model. docs/evaluation.md explains them.
type Settings struct {
	Speaker episodes.Speaker `yaml:"speaker"`
	Seed    uint32           `yaml:"seed"`
	Reply   struct {
		Temperature float64 `yaml:"temperature"`
		MaxTokens   int     `yaml:"max_tokens"`
	} `yaml:"reply"`
	Prompt struct {
		Instruction string `yaml:"instruction"` // in place of the built-in one
		Omit        bool   `yaml:"omit"`        // send no prompt, to a bot that has been adapted already
		Parallel    int    `yaml:"parallel"`    // requests at once
		Timeout     int    `yaml:"timeout"`     // seconds for one attempt
		Cache       string `yaml:"cache"`       // the folder of the replies so far; if empty, none are kept
	} `yaml:"prompt"`
}

// Defaults ask for the likeliest reply, with room for a model that reasons first.
func Defaults() (s Settings) {
	s.Speaker, s.Seed, s.Reply.MaxTokens, s.Prompt.Parallel, s.Prompt.Timeout = episodes.User, 1, 1024, 4, 300
	return s
}

// Validate returns an error that names the first impossible setting.
func (s Settings) Validate() error {
	return cmp.Or(
		limits.OneOf("speaker", s.Speaker, episodes.User, episodes.System, episodes.Both),
		limits.Within("reply.temperature", s.Reply.Temperature, 0, 2), limits.Within("reply.max_tokens", s.Reply.MaxTokens, 1, 1<<20),
		limits.Within("prompt.parallel", s.Prompt.Parallel, 1, 256), limits.Within("prompt.timeout", s.Prompt.Timeout, 1, 86400))
}

// Baseline is a server's model with its settings.
type Baseline struct {
	Server   *chat.Client
	Settings Settings
}

// Name says which model answers, and where, with no secret.
func (b Baseline) Name() string { return b.Server.Model + " at " + b.Server.Base }

// Score asks for every target of a test, and scores the answers. Each reply is cached as it comes, so
// after an error the same call goes on from there.
func (b Baseline) Score(ctx context.Context, test eval.Test, o eval.Options) (eval.Result, error) {
	s := &b.Settings
	s.Prompt.Instruction = cmp.Or(s.Prompt.Instruction, test.Instruction)
	var u tally
	err := b.answerAll(ctx, test, &u, o.Progress)
	counted := u.Replies > 0 && test.Play == nil // a conversation's requests are not
	if counted {
		o.Note(fmt.Sprintf("%d replies, %d of them from the cache, with %d tokens of prompt and %d of reply", u.Replies, u.Cached, u.PromptTokens, u.ReplyTokens))
	}
	if err != nil {
		if counted && s.Prompt.Cache != "" {
			o.Note("they are kept in " + s.Prompt.Cache + ": repeat the call to resume")
		}
		return eval.Result{}, err
	}
	o.System, o.Model = eval.Prompted, b.Name()
	result, err := test.ScorePredictions(ctx, u.predictions, o)
	m := &result.Metrics
	warnIf := func(holds bool, format string, args ...any) {
		if holds {
			m.Warnings = append(m.Warnings, fmt.Sprintf(format, args...))
			o.Note("warning: " + fmt.Sprintf(format, args...))
		}
	}
	warnIf(u.truncated > 0, "%d of the %d replies ran out of tokens: raise reply.max_tokens, or the server's context", u.truncated, u.Replies)
	warnIf(u.empty > 0, "%d of the %d replies are empty, and are scored so", u.empty, u.Replies)
	for _, name := range []string{"temperature", "seed", "max_tokens"} {
		warnIf(b.Server.Refuses(name), "the server refused %s, so its own default held", name)
	}
	if counted {
		m.Usage = &u.Usage
	}
	m.Settings = map[string]any{
		"speaker": s.Speaker, "seed": s.Seed, "reply.temperature": s.Reply.Temperature, "reply.max_tokens": s.Reply.MaxTokens, "prompt.instruction": s.Prompt.Instruction,
	}
	return result, err
}

// tally is what the server has answered so far.
type tally struct {
	eval.Usage
	predictions      []eval.Prediction // in the order of the targets
	truncated, empty int
}

func (b Baseline) answerAll(ctx context.Context, test eval.Test, u *tally, progress func(done, total int)) error {
	all, err := test.Episodes(ctx, eval.Options{})
	if err != nil {
		return err
	}
	var mu sync.Mutex
	count, asked := map[bool]int{true: 1}, 0
	// A failure stops new requests only: those under way are paid for, so their replies are kept.
	group, asking := errgroup.WithContext(ctx)
	group.SetLimit(b.Settings.Prompt.Parallel)
	u.predictions = make([]eval.Prediction, len(test.Targets))
	progress(0, len(test.Targets))
	for _, e := range all {
		for _, target := range e.Targets {
			into := &u.predictions[asked]
			asked++
			group.Go(func() error {
				if asking.Err() != nil {
					return context.Cause(asking)
				}
				said, cached, err := b.answer(ctx, test, e.Support, target)
				if err != nil {
					return fmt.Errorf("turn %d of dialogue %.40q: %w", target.Turn, target.Dialogue, err)
				}
				*into = eval.Prediction{Dialogue: target.Dialogue, Turn: target.Turn, Response: withoutLabel(said.Text, target.Speaker)}
				mu.Lock()
				defer mu.Unlock()
				u.Replies, u.Cached, u.PromptTokens, u.ReplyTokens = u.Replies+1, u.Cached+count[cached], u.PromptTokens+said.PromptTokens, u.ReplyTokens+said.CompletionTokens
				u.truncated, u.empty = u.truncated+count[said.Truncated], u.empty+count[said.Text == ""]
				progress(u.Replies, len(test.Targets))
				return nil
			})
		}
	}
	return group.Wait()
}

func (b Baseline) answer(ctx context.Context, test eval.Test, support []episodes.Dialogue, target eval.Query) (reply chat.Completion, cached bool, err error) {
	shown := support
	if test.Play != nil {
		shown = nil
		for _, d := range support {
			shown = append(shown, episodes.Dialogue{Turns: tasks.WithCalls(d)})
		}
	}
	all := messages(b.Settings.Prompt.Instruction, shown, target)
	prompt := all[0].Content
	if b.Settings.Prompt.Omit {
		all, prompt = all[1:], ""
	}
	if test.Play == nil {
		return b.ask(ctx, all)
	}
	rng := rand.New(rand.NewPCG(uint64(b.Settings.Seed), 0))
	reply.Text, err = test.Play(ctx, func() tasks.Bot { return tasks.Remote(b.Server, prompt, rng) }, support, target.Dialogue)
	return reply, false, err
}

// ask returns a reply from the cache, or else from the server. The cache knows it by all that was sent but the key.
func (b Baseline) ask(ctx context.Context, messages []chat.Message) (reply chat.Completion, cached bool, err error) {
	s := b.Settings
	r := chat.Request{Messages: messages, Optional: map[string]any{"temperature": s.Reply.Temperature, "seed": s.Seed, "max_tokens": s.Reply.MaxTokens}}
	if s.Prompt.Cache == "" {
		reply, err = b.Server.Complete(ctx, r)
		return reply, false, err
	}
	sent, _ := json.Marshal([]any{b.Server.Base, b.Server.Model, r.Messages, r.Optional}) // cannot fail for text and valid settings
	path := filepath.Join(s.Prompt.Cache, fmt.Sprintf("%.16x.json", sha256.Sum256(sent)))
	if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &reply) == nil {
		return reply, true, nil
	}
	if reply, err = b.Server.Complete(ctx, r); err == nil {
		err = output.WriteJSON(path, reply)
	}
	return reply, false, err
}
