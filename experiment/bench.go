package experiment

import (
	"cmp"
	"context"
	"time"

	"metatrain/internal/kernel"
)

// Timing is the speed of some training steps.
type Timing struct {
	TokensPerSecond float64 `json:"train_tokens_per_second"`
	SecondsPerStep  float64 `json:"seconds_per_step"`
	Steps           int     `json:"steps"`
	Tokens          int     `json:"tokens"`
	Parameters      int     `json:"parameters"`
	Device          string  `json:"device"`
}

// Bench times whole steps on a run's first batches, after one that is not timed. It saves nothing.
func (r Runner) Bench(ctx context.Context, t Training, steps int) (_ Timing, err error) {
	defer kernel.Recover(&err)
	if steps < 1 {
		return Timing{}, invalidf("--steps is %d, but must be 1 or more", steps)
	}
	r, t.Resume, t.Config.Train.Steps = r.complete(), false, max(t.Config.Train.Steps, steps+1)
	data, err := loadTrainingData(ctx, t.Config.Data, r.Data, t.Reading)
	if err != nil {
		return Timing{}, err
	}
	s, err := r.newSession(ctx, t, data)
	if err != nil {
		return Timing{}, err
	}
	s.runner.Announce(s.agent)
	params := s.agent.Network().Params()
	timing := Timing{Steps: steps, Parameters: params.Count(), Device: params.Device.Name()}
	if _, err := s.trainer.Step(); err != nil {
		return Timing{}, err
	}
	kernel.Wait(params.Device, params.Values)
	started := time.Now()
	for range steps {
		report, err := s.trainer.Step()
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return Timing{}, err
		}
		timing.Tokens += report.Tokens
	}
	kernel.Wait(params.Device, params.Values)
	seconds := time.Since(started).Seconds()
	timing.TokensPerSecond, timing.SecondsPerStep = float64(timing.Tokens)/seconds, seconds/float64(steps)
	return timing, nil
}
