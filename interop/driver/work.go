package main

import (
	"context"
	"math"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/kernel"
	"metatrain/internal/kernel/cpu"
	"metatrain/model"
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

// tokenise encodes the gathered texts with the tokenizer.json at Path, from a cold cache.
func (d *driver) tokenise(r request, a answer) error {
	if err := d.openTokenizer(r, a); err != nil {
		return err
	}
	var checksum atomic.Int64
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	started := time.Now()
	for texts := range slices.Chunk(d.texts, 1024) {
		group.Go(func() error {
			var sum int64
			for _, text := range texts {
				for i, id := range d.files.Tokenizer.Encode(text) {
					sum += int64(i+1) * int64(id)
				}
			}
			checksum.Add(sum)
			return nil
		})
	}
	err := group.Wait()
	a["seconds"], a["checksum"] = time.Since(started).Seconds(), checksum.Load()
	return err
}

// multiply times a product of two square matrices with Count rows.
func multiply(r request, a answer) error {
	n := r.Count
	return bestOfThree(a, 3*n*n, func(device kernel.Device, x kernel.Buf) {
		device.MatMul(kernel.NewMat(x, n, n), kernel.NewMat(x[n*n:], n, n), kernel.NewMat(x[2*n*n:], n, n), nil, nil)
	})
}

// stream times a pass of all threads over Count floats, which they only read.
func stream(r request, a answer) error {
	a["bytes"] = 4 * r.Count
	return bestOfThree(a, r.Count, func(device kernel.Device, x kernel.Buf) { device.Dot(x, x) })
}

// bestOfThree times work on that many floats.
func bestOfThree(a answer, floats int, work func(kernel.Device, kernel.Buf)) error {
	device, err := cpu.New(0)
	if err != nil {
		return err
	}
	x, best := device.Alloc(floats), math.Inf(1)
	for i := range x {
		x[i] = float32(i%97)/97 - 0.5
	}
	for range 3 {
		started := time.Now()
		work(device, x)
		best = min(best, time.Since(started).Seconds())
	}
	a["seconds"] = best
	return nil
}

// openEncoder loads the sentence encoder at Path.
func (d *driver) openEncoder(r request, _ answer) (err error) {
	d.encoder, err = model.OpenEncoder(context.Background(), r.Path, device())
	return err
}

// embed encodes the Texts, Count at a time, and reports the first one's vector.
func (d *driver) embed(r request, a answer) error {
	for batch := range slices.Chunk(r.Texts, r.Count) {
		vectors, err := d.encoder.Embed(context.Background(), batch)
		if err != nil {
			return err
		}
		if a["vector"] == nil {
			a["vector"] = vectors[0]
		}
	}
	a["texts"] = len(r.Texts)
	return nil
}
