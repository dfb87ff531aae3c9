package train

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/checkpoint"
	"metatrain/model"
)

var (
	quickRecipe = Recipe{
		Seed: 1, Speaker: episodes.User,
		Loss:  Loss{LMShare: 0.3, OtherSpeaker: 0.5, Choice: 1, Distractors: 1, TokenBudget: 4096},
		Adapt: Adaptation{Steps: 2, Rate: 3e-3, Dialogues: 4},
	}
	quickSchedule = Schedule{
		Passes: 1, Steps: 8, Episodes: 2, EpisodeSize: 2, PureShare: 0.6,
		Rate: 1e-2, Warmup: 2, Beta1: 0.9, Beta2: 0.98, WeightDecay: 0.1, Clip: 1, ValidateEvery: 2, SaveEvery: 3,
	}
)

var demo = sync.OnceValue(corpus.Demo)

func demoSplit(split episodes.Split) []episodes.Dialogue {
	return slices.DeleteFunc(slices.Clone(demo()), func(d episodes.Dialogue) bool { return episodes.SplitOf(d) != split })
}

func newQuickTrainer(t *testing.T, s Schedule, threads int) *Trainer {
	t.Helper()
	m, err := model.New(model.Config{Layers: 1, Width: 16, Heads: 2, Context: 256, Vocabulary: 400, Dropout: 0.1}, demoSplit(episodes.Train), model.Device{Threads: threads}, 1)
	if err != nil {
		t.Fatal(err)
	}
	return trainerOf(t, m, s)
}

func trainerOf(t *testing.T, m *model.Model, s Schedule) *Trainer {
	t.Helper()
	trainer, err := New(m, demoSplit(episodes.Train), nil, quickRecipe, s)
	if err != nil {
		t.Fatal(err)
	}
	return trainer
}

// script is a Validator with given scores, and an Observer that remembers what it was asked to save.
type script struct {
	trainer   *Trainer
	scores    map[int]float64
	onStep    func(Report)
	bestSteps []int
	last      checkpoint.Contents
}

func (s *script) validate(ctx context.Context, step int) (float64, error) {
	return s.scores[step], ctx.Err()
}

func (s *script) Stepped(r Report) {
	if s.onStep != nil {
		s.onStep(r)
	}
}

func (s *script) SaveBest() error {
	s.bestSteps = append(s.bestSteps, s.trainer.Done())
	return nil
}

func (s *script) SaveLast() error {
	s.last = generatorOf(s.trainer.model).Contents()
	return s.trainer.State(s.last)
}

func TestAResumedRunEqualsAnUnbrokenOne(t *testing.T) {
	scores := map[int]float64{2: 5, 4: 3, 6: 4, 8: 3.5}
	whole := &script{trainer: newQuickTrainer(t, quickSchedule, 1), scores: scores}
	if err := whole.trainer.Run(t.Context(), whole.validate, whole); err != nil || !slices.Equal(whole.bestSteps, []int{2, 4}) {
		t.Fatalf("got %v, and best models at the steps %v", err, whole.bestSteps)
	}
	for _, stopAt := range []int{4, 5, 8} { // before a validation that is a best, between two, and at the end
		ctx, cancel := context.WithCancel(t.Context())
		s := &script{trainer: newQuickTrainer(t, quickSchedule, 3), scores: scores, onStep: func(r Report) {
			if r.Step == stopAt {
				cancel()
			}
		}}
		if err := s.trainer.Run(ctx, s.validate, s); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v, want a cancellation", err)
		}
		m, err := model.Restore(generatorOf(s.trainer.model).Config(), s.last, model.Device{})
		if err == nil {
			s.trainer, err = New(m, demoSplit(episodes.Train), nil, quickRecipe, quickSchedule)
		}
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(s.trainer.Resume(s.last), s.trainer.Run(t.Context(), s.validate, s)); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(m.Params().Values, whole.trainer.model.Params().Values) || !slices.Equal(s.bestSteps, whole.bestSteps) {
			t.Errorf("stopping after step %d changed the weights, or the best steps (%v)", stopAt, s.bestSteps)
		}
		cancel()
	}
}

func TestDivergenceSavesNothing(t *testing.T) {
	schedule := quickSchedule
	schedule.Rate, schedule.SaveEvery = 1e30, 1
	s := &script{trainer: newQuickTrainer(t, schedule, 0)}
	if err := s.trainer.Run(t.Context(), nil, s); !errors.Is(err, ErrDiverged) || s.last.Files != nil || s.bestSteps != nil {
		t.Errorf("got %v, with something saved: %v", err, s.last.Files != nil || s.bestSteps != nil)
	}
}

func TestHeldOutDialoguesAreRefused(t *testing.T) {
	m := generatorOf(newQuickTrainer(t, quickSchedule, 0).model)
	if _, err := New(m, corpus.Demo(), nil, quickRecipe, quickSchedule); err == nil || !strings.Contains(err.Error(), "held out") {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestADistractorIsNeverTheTrueReply(t *testing.T) {
	user := func(text string) episodes.Turn { return episodes.Turn{Speaker: episodes.User, Text: text} }
	pool := []episodes.Dialogue{{}, {Turns: []episodes.Turn{user("Yes"), user(" yes "), {Speaker: episodes.System, Text: "Hi"}}}}
	rng := rand.New(rand.NewPCG(1, 1))
	if turn, ok := distractor(user("Yes"), pool, rng); ok {
		t.Errorf("got %v from a pool with no other reply", turn)
	}
	pool = append(pool, episodes.Dialogue{Turns: []episodes.Turn{user("No")}})
	for range 100 {
		if turn, _ := distractor(user("Yes"), pool, rng); turn != user("No") {
			t.Fatalf("got %v, want the only other reply", turn)
		}
	}
}

func TestTheSpeakerDecidesWeightsAndRivals(t *testing.T) {
	m, episode := generatorOf(newQuickTrainer(t, quickSchedule, 0).model), demoSplit(episodes.Train)[:8]
	for _, speaker := range []episodes.Speaker{episodes.User, episodes.System, episodes.Both} {
		r := quickRecipe
		r.Speaker = speaker
		for _, s := range r.trees(m, episode, episode, r.rand(distractorStream, 0))[0] {
			if predicted := speaker.Includes(s.Speaker); (s.Weight == 1) != predicted || (len(s.Rivals) == 1) != predicted {
				t.Errorf("for %s, a turn of the %s has the weight %g and %d rivals", speaker, s.Speaker, s.Weight, len(s.Rivals))
			}
		}
	}
}

func TestAdaptingHelpsAndLeavesTheBaseAlone(t *testing.T) {
	trainer := newQuickTrainer(t, quickSchedule, 0)
	base := trainer.model.(*model.Model)
	before := slices.Clone(base.Params().Values)
	var gain Gain
	v, err := NewFewShot(base, demoSplit(episodes.Validation), quickRecipe, func(_ int, _ Gain, domains map[string]Gain) { gain = domains["demo.bike_repair"] })
	if err != nil {
		t.Fatal(err)
	}
	if score, err := v(t.Context(), 0); err != nil || score != gain.After || !(gain.After < 0.9*gain.Before) {
		t.Errorf("got %v, %v and the gain %+v", score, err, gain)
	}
	r := quickRecipe
	r.Adapt.Frozen = []string{"wte", "h.0.mlp"}
	adapted, err := Adapt(t.Context(), base, demoSplit(episodes.Test)[:5], r, nil)
	if err != nil {
		t.Fatal(err)
	}
	for i, p := range adapted.Params().List {
		frozen := strings.HasPrefix(p.Name, "wte") || strings.HasPrefix(p.Name, "h.0.mlp")
		if slices.Equal(p.Value.Buf, base.Params().List[i].In(before)) != frozen {
			t.Errorf("%s: frozen is %v, but so is whether it changed", p.Name, frozen)
		}
	}
	if !slices.Equal(base.Params().Values, before) {
		t.Error("adapting changed the base model")
	}
}
