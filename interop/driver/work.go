package main

import (
	"context"
	"math"
	"slices"
	"time"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/kernel"
	"metatrain/internal/kernel/cpu"
)

// step takes a whole training step, from drawing the episodes to the optimiser's update.
func (d *driver) step(_ request, a answer) error {
	batch, started := d.trainer.Batch(d.trainer.Done()), time.Now()
	report, err := d.trainer.Step()
	params := d.agent.Network().Params()
	kernel.Wait(params.Device, params.Values)
	a["seconds"] = time.Since(started).Seconds()
	replies := 0
	for _, segment := range slices.Concat(slices.Concat(batch...)...) {
		if segment.Speaker == episodes.User {
			replies++
		}
	}
	a["losses"] = []float64{report.Loss, report.LMLoss, report.ChoiceLoss}
	a["norm"], a["tokens"], a["replies"] = report.GradNorm, report.Tokens, replies
	return err
}

// adapt takes Count steps on the dialogues in Path, and fills the memory with them.
func (d *driver) adapt(r request, _ answer) error {
	support, err := corpus.Read(r.Path, corpus.Options{})
	if err != nil {
		return err
	}
	settings := d.agent.Settings()
	settings.Adapt.Steps = r.Count
	base, err := d.agent.With(settings)
	if err != nil {
		return err
	}
	if d.agent, err = base.Adapt(context.Background(), support); err != nil {
		return err
	}
	// An agent fills its memory when it first needs it.
	_, err = d.agent.Score(context.Background(), nil, episodes.Turn{Speaker: episodes.User})
	return err
}

// episode is adapt, but keeps the model as it was.
func (d *driver) episode(r request, a answer) error {
	defer func(base *agent.Agent) { d.agent = base }(d.agent)
	return d.adapt(r, a)
}

// respond makes the user's hybrid reply to History.
func (d *driver) respond(r request, _ answer) error {
	_, err := d.agent.RespondAs(context.Background(), episodes.User, r.History)
	return err
}

// multiply times the best of three products of two square matrices with Count rows.
func multiply(r request, a answer) error {
	device, err := cpu.New(0)
	if err != nil {
		return err
	}
	n := r.Count
	var m [3]kernel.Mat
	for i := range m {
		m[i] = kernel.NewMat(device.Alloc(n*n), n, n)
		for j := range m[i].Buf {
			m[i].Buf[j] = float32(j%97)/97 - 0.5
		}
	}
	best := math.Inf(1)
	for range 3 {
		started := time.Now()
		device.MatMul(m[0], m[1], m[2], nil, nil)
		best = min(best, time.Since(started).Seconds())
	}
	a["seconds"] = best
	return nil
}

// stream times the best of three passes of all threads over Count floats, which they only read.
func stream(r request, a answer) error {
	device, err := cpu.New(0)
	if err != nil {
		return err
	}
	x, best := device.Alloc(r.Count), math.Inf(1)
	for i := range x {
		x[i] = 1
	}
	for range 3 {
		started := time.Now()
		device.Dot(x, x)
		best = min(best, time.Since(started).Seconds())
	}
	a["seconds"], a["bytes"] = best, 4*r.Count
	return nil
}
