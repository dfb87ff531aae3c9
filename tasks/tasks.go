// Package tasks has the general tasks, which any annotated corpus can be set, and the terms in which
// they and a corpus's own benchmarks are stated.
//
// A task views each dialogue as another one, whose turns by [Input] are what the model is told and
// whose turns by [Target] are what it must write. Training, adaptation and the memory take those as
// they take any dialogue. A task adds only a way to get a valid answer, and its metrics.
// docs/tasks.md gives the protocols.
package tasks

import (
	"cmp"
	"context"
	"strings"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/retrieval"
)

// The speakers of a viewed dialogue. An agent that is set a task speaks as Target.
const (
	Input  = episodes.User
	Target = episodes.System
)

// Task is one of eval's suites.
type Task struct {
	Name    string   // of the suite
	Corpus  string   // built in or registered; if empty, the task takes the user's own dialogues
	Metrics []Metric // the headline first
	Prose   bool     // the answers are sentences, so that BLEU and the other overlap scores apply too
	Support int      // the support size, unless another is asked for
	Flags   []string // those of eval's flags that Draw heeds, beside split and support-size
	Draw    func(Request) (Exam, error)
	// General marks a task like those of [General]. It needs no model but the built-in matcher, keeps a bot's
	// guards on, and heeds Request.Domains. Its targets are the same at every support size.
	General bool
	// Tune, if set, fits a model's settings to the task and the support size. --set comes after it.
	Tune func(s *agent.Settings, support int)
	// Training, if set, returns the corpus as a model is meta-trained on it under data.view.
	Training func(Request) ([]episodes.Dialogue, error)
}

// Request is what eval's flags ask of a task.
type Request struct {
	Path        string              // of the corpus, for what it holds beside dialogues
	Dialogues   []episodes.Dialogue // the whole corpus
	Split       episodes.Split
	Support     int      // dialogues in a support set
	Limit       int      // about how many targets to keep, of whole dialogues; 0 for all
	SupportPart string   // CrossWOZ: the file that gives the support
	Episodes    int      // the number of support sets; 0 for the task's own choice
	Domains     []string // to test on, by name or by pattern
	Ways        int      // the number of intents in an episode; 0 for all
	HoldOut     []string // STAR: the tasks or domains to test on, in place of Split's
	Standard    string   // STAR: the kinds of dialogue whose standard split to test on, or to train on
}

// Exam is a test set, and the ways to answer it.
type Exam struct {
	Name      string              // says everything that decides the targets
	Dialogues []episodes.Dialogue // as viewed; a score is given for each Domain
	Targets   []episodes.Target

	// Lessons, if set, turns a support set into what the model adapts to and the baselines are given.
	Lessons func(support []episodes.Dialogue) []episodes.Dialogue
	// Answer readies the model, once that is adapted to a support set.
	Answer func(*agent.Agent) Answerer
	// Rank, if set, takes Answer's place for an agent that is a sentence encoder alone, and for any
	// if there is no Answer. The agent is not adapted.
	Rank      func(a *agent.Agent, support []episodes.Dialogue) Answerer
	Baselines []Baseline
	// Truth gives what a target's answer is scored against. If nil, that is the turn's text.
	Truth func(d episodes.Dialogue, turn int) string

	// Judge, if set, scores an answer by more than its target's text, and its counts are saved with it.
	Judge func(dialogue string, turn int, support []episodes.Dialogue, answer string) Counts
	// Play, if set, answers a target by conversations with a bot, each with a new one. It lets a server's bot be scored.
	Play func(ctx context.Context, newBot func() Bot, support []episodes.Dialogue, dialogue string) (string, error)
	// Instruction tells a prompted model what to write.
	Instruction string

	// Blind leaves the earlier targets out of the context that another system is shown.
	Blind bool
	// KeepTwins lets a support set hold a copy of a target's dialogue, as a corpus's own split may.
	KeepTwins bool
	// Pooled makes the overall score that of all targets together, rather than the domains' mean.
	Pooled bool
	// ByDialogue has the intervals resample dialogues. It is for support sets that are no random draw.
	ByDialogue bool
	// Unseen are dialogues of the corpus that the model must not have been trained on.
	Unseen []episodes.Dialogue
}

// Answerer gives the next target of a viewed dialogue, which is cut off just before it. Targets come
// one at a time and in the exam's order, but a resumed evaluation may begin at any.
type Answerer func(ctx context.Context, asked episodes.Dialogue) (string, error)

// Learner makes a system from a support set.
type Learner func(ctx context.Context, a *agent.Agent, support []episodes.Dialogue) (Answerer, error)

// Ready is the learner as an exam takes it. The system learns when it is first asked.
func (learn Learner) Ready(a *agent.Agent, support []episodes.Dialogue) Answerer {
	var answer Answerer
	return func(ctx context.Context, asked episodes.Dialogue) (_ string, err error) {
		if answer == nil {
			if answer, err = learn(ctx, a, support); err != nil {
				answer = nil
				return "", err
			}
		}
		return answer(ctx, asked)
	}
}

// Baseline is a system to compare the model with.
type Baseline struct {
	Name string
	// Ready is called for each support set, with the model as it was before adaptation.
	Ready func(base *agent.Agent, support []episodes.Dialogue) Answerer
}

// Nearest is the baseline that copies the support target whose context has the most similar words.
func Nearest() Baseline {
	return Baseline{"tfidf", func(_ *agent.Agent, support []episodes.Dialogue) Answerer {
		index := retrieval.NewLexical(support, Target)
		return func(_ context.Context, asked episodes.Dialogue) (string, error) {
			return cmp.Or(index.Nearest(asked.Turns, 1)...), nil
		}
	}}
}

// Source returns the id of the dialogue that a viewed one was made from. A view that makes several
// from one calls them ID#1, ID#2 and so on, and they are resampled together.
func Source(id string) string {
	source, _, _ := strings.Cut(id, "#")
	return source
}

// TargetsOf returns every target of some viewed dialogues, all with the one support set.
func TargetsOf(viewed []episodes.Dialogue, support []string) (targets []episodes.Target) {
	for _, d := range viewed {
		for i, turn := range d.Turns {
			if turn.Speaker == Target {
				targets = append(targets, episodes.Target{Dialogue: d.ID, Support: support, Turn: i})
			}
		}
	}
	return targets
}
