package experiment

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/checkpoint"
	"metatrain/internal/hub/hubtest"
	"metatrain/internal/text"
	"metatrain/model"
	"metatrain/model/matcher"
	"metatrain/train"
)

func labelled(t *testing.T) []episodes.Dialogue {
	t.Helper()
	dialogues, err := corpus.Read("../model/matcher/testdata/orders.jsonl", corpus.Options{})
	must(t, err)
	return dialogues
}

// matcherRuns returns a maker of short runs, which share a tiny encoder and a file of the dialogues.
func matcherRuns(t *testing.T, dialogues []episodes.Dialogue) func(assignments ...string) Training {
	t.Helper()
	var lines strings.Builder
	must(t, corpus.Write(&lines, dialogues))
	path := filepath.Join(t.TempDir(), strings.Repeat("long-", 16)+"name.jsonl")
	must(t, os.WriteFile(path, []byte(lines.String()), 0o666))
	encoder := hubtest.DeepEncoder(t, text.Key(lines.String()), 2, 32)
	return func(assignments ...string) Training {
		c, err := configs.Load("matcher")
		must(t, err)
		must(t, Set(&c, append([]string{
			"data.corpora={}", "data.dialogues=" + path, "model.init=" + encoder, "model.lora.rank=2",
			"train.steps=2", "train.episode_size=3", "train.warmup=0", "train.inner.steps=1",
		}, assignments...)...))
		return Training{Config: c, Out: t.TempDir()}
	}
}

// trainedWeights returns those that a run has saved last.
func trainedWeights(t *testing.T, run Training) []checkpoint.Tensor {
	t.Helper()
	run.Resume = true
	return startingSession(t, run).agent.Network().(*matcher.Matcher).Weights()
}

// startingSession returns a run before its next step.
func startingSession(t *testing.T, run Training) *session {
	t.Helper()
	data, err := loadTrainingData(t.Context(), run.Config.Data, "", corpus.Options{})
	must(t, err)
	s, err := quiet.complete().newSession(t.Context(), run, data)
	must(t, err)
	return s
}

// moved returns the largest change in each tensor. NaN wins.
func moved(before, after []checkpoint.Tensor) map[string]float64 {
	changes := map[string]float64{}
	for i, w := range before {
		for j, x := range w.Data {
			changes[w.Name] = max(changes[w.Name], math.Abs(float64(after[i].Data[j]-x)))
		}
	}
	return changes
}

func TestAMatchersLossFalls(t *testing.T) {
	run := matcherRuns(t, labelled(t))("train.steps=20", "train.rate=3e-3")
	s := startingSession(t, run)
	batch := slices.Concat(s.trainer.Batch(100), s.trainer.Batch(101), s.trainer.Batch(102))
	untrained := s.agent.Network().(*matcher.Matcher)
	must(t, quiet.Train(t.Context(), run))
	trained, err := matcher.Restore(untrained.Encoder(), trainedWeights(t, run))
	must(t, err)
	before, err := untrained.Gradient(batch, model.Objective{}, 0)
	must(t, err)
	after, err := trained.Gradient(batch, model.Objective{}, 0)
	must(t, err)
	if t.Logf("from %+v to %+v", before, after); !(after.LM < 0.6*before.LM && after.Choice < before.Choice) {
		t.Error("the reading loss has not fallen by 40%, or the scorer's not at all")
	}
}

func TestAMatchersRunResumesByteForByte(t *testing.T) {
	newRun := matcherRuns(t, labelled(t))
	for _, learner := range []string{"memory", "joint", "metasgd"} {
		unbroken, broken := newRun("train.steps=3", "train.learner="+learner), newRun("train.steps=3", "train.learner="+learner)
		must(t, quiet.Train(t.Context(), unbroken))
		ctx, cancel := context.WithCancel(t.Context())
		stopping := quiet
		stopping.Progress = func(Progress) { cancel() }
		if err := stopping.Train(ctx, broken); !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "after step 1") {
			t.Fatalf("%s: the run ended with %v", learner, err)
		}
		broken.Resume = true
		must(t, quiet.Train(t.Context(), broken))
		for _, dir := range []string{"best", "last"} {
			files, err := filepath.Glob(filepath.Join(unbroken.path(dir), "*.safetensors"))
			if must(t, err); len(files) == 0 {
				t.Fatalf("%s/ has no weights", dir)
			}
			for _, file := range files {
				if name := filepath.Base(file); readFile(t, file) != readFile(t, broken.path(dir), name) {
					t.Errorf("%s: %s/%s differs from the unbroken run's", learner, dir, name)
				}
			}
		}
	}
}

func TestEveryLearnerTrainsAMatcher(t *testing.T) {
	newRun := matcherRuns(t, labelled(t))
	start := startingSession(t, newRun("train.weight_decay=0")).agent.Network().(*matcher.Matcher).Weights()
	for learner, options := range map[string][]string{
		"memory": nil, "joint": nil, "reptile": nil, "fomaml": nil, "metasgd": nil, "maml": nil, "anil": nil,
	} {
		t.Run(learner, func(t *testing.T) {
			run := newRun(append(options, "train.learner="+learner, "train.weight_decay=0", "train.steps=1")...)
			must(t, quiet.Train(t.Context(), run))
			changes := moved(start, trainedWeights(t, run))
			for _, name := range []string{"h.1.mlp.c_fc.lora_b", "earlier.0", "tagger.word.weight", "acts.logits.weight", "scorer.direct.weight"} {
				if !(changes[name] > 1e-5 && changes[name] < 1e-2) {
					t.Errorf("%s has moved by %g", name, changes[name])
				}
			}
		})
	}
	wantError(t, quiet.Train(t.Context(), newRun("train.learner=anil", "train.options.head=choice")), "train.options.head")
}

// readsStates is a learner of a program's own, with a term on a language model's states.
type readsStates struct{}

func (*readsStates) Learn(s *train.Step) error {
	return s.AddLoss("mean", s.States(s.Batch()[0]).Mean())
}

func init() { train.Register("reads-states", func() train.Learner { return new(readsStates) }) }

func TestALearnerThatNeedsALanguageModelIsRefused(t *testing.T) {
	newRun := matcherRuns(t, labelled(t))
	for _, learner := range []string{"reads-states", "incontext"} {
		t.Run(learner, func(t *testing.T) {
			wantError(t, quiet.Train(t.Context(), newRun("train.learner="+learner)), "needs a language model")
		})
	}
}

// twoRanks is one of two ranks in one process.
type twoRanks struct {
	rank     int
	to, from chan any
}

func (r twoRanks) Rank() int { return r.rank }
func (r twoRanks) Size() int { return 2 }

func (r twoRanks) Sum(x []float32) error {
	r.to <- slices.Clone(x)
	for i, other := range (<-r.from).([]float32) {
		x[i] += other
	}
	return nil
}

func (r twoRanks) Gather(mine []byte) ([][]byte, error) {
	r.to <- mine
	return slices.Insert([][]byte{(<-r.from).([]byte)}, r.rank, mine), nil
}

func TestTwoRanksTrainTheMatcherThatOneDoes(t *testing.T) {
	newRun := matcherRuns(t, labelled(t))
	for _, learner := range []string{"memory", "fomaml"} {
		// Adam would make steps of rounding errors.
		settings := []string{"train.learner=" + learner, "train.episodes=2", "train.optimizer=sgd", "train.inner.optimizer=sgd", "train.rate=0.05"}
		alone, shared := newRun(settings...), newRun(settings...)
		start := startingSession(t, alone).agent.Network().(*matcher.Matcher).Weights()
		must(t, quiet.Train(t.Context(), alone))
		first, second, there, back := quiet, quiet, make(chan any, 1), make(chan any, 1)
		first.Ranks, second.Ranks = twoRanks{0, there, back}, twoRanks{1, back, there}
		done := make(chan error, 1)
		go func() { done <- second.Train(t.Context(), shared) }()
		must(t, first.Train(t.Context(), shared))
		must(t, <-done)
		want, farthest, worst := trainedWeights(t, alone), 0.0, 0.0
		steps := moved(start, want)
		for name, off := range moved(want, trainedWeights(t, shared)) {
			farthest, worst = max(farthest, steps[name]), max(worst, off)
		}
		if t.Logf("%s: %.1e apart, having moved by %.1e", learner, worst, farthest); !(worst < 1e-6 && farthest > 1e-3) {
			t.Errorf("%s: two ranks are not one", learner)
		}
	}
}

func TestAMatcherRefusesAFileWithoutLabels(t *testing.T) {
	dialogues := labelled(t)
	dialogues[5] = matcher.Unlabelled(dialogues[5])
	dialogues[5].ID = "plain-one"
	run := matcherRuns(t, dialogues)()
	err := quiet.Train(t.Context(), run)
	for _, part := range []string{run.Config.Data.Dialogues[0], "plain-one", "no acts or spans"} {
		wantError(t, err, part)
	}
}

func TestRankZeroTrainsOnlyTheHeadsOfATrainedMatcher(t *testing.T) {
	newRun := matcherRuns(t, labelled(t))
	first := newRun()
	must(t, quiet.Train(t.Context(), first))
	second := newRun("model.init="+first.Out, "model.lora.rank=0")
	must(t, quiet.Train(t.Context(), second))
	changes := moved(trainedWeights(t, first), trainedWeights(t, second))
	if _, kept := changes["h.0.attn.c_attn.lora_b"]; !kept {
		t.Fatal("the matcher has no LoRA")
	}
	for name, change := range changes {
		part, _, _ := strings.Cut(name, ".")
		if head := slices.Contains([]string{"tagger", "slots", "acts", "views", "scorer"}, part); head && !(change > 0) || !head && change != 0 {
			t.Errorf("%s has moved by %g", name, change)
		}
	}
}
