package train

import (
	"context"
	"errors"
	"fmt"

	"metatrain/internal/ops"
	"metatrain/model"
)

// Ranks are the processes that share a run.
type Ranks interface {
	Rank() int
	Size() int
	// Sum replaces x, on every rank, with its sum over the ranks.
	Sum(x []float32) error
}

// Share has the trainer compute only its rank's part of each step's episodes. All ranks must have
// the same model, data and settings; their weights then stay equal. Only rank 0 validates.
func (t *Trainer) Share(r Ranks) { t.team = team{Ranks: r} }

// team is what the ranks do together.
type team struct {
	Ranks
	message []float32
}

// sumGradients adds up the ranks' gradients and losses, in one message.
func (t *team) sumGradients(params *ops.Params, l *model.Loss) error {
	if t.Size() == 1 {
		return nil
	}
	sums := []float32{float32(l.Mixed), float32(l.LM), float32(l.Weight), float32(l.Choice), float32(l.Choices), float32(l.Tokens)}
	if t.message == nil {
		t.message = make([]float32, len(sums)+len(params.Grads))
	}
	size := copy(t.message, sums)
	for p := range params.Trainable() {
		params.Device.Download(t.message[size:][:len(p.Grad.Buf)], p.Grad.Buf)
		size += len(p.Grad.Buf)
	}
	if err := t.Sum(t.message[:size]); err != nil {
		return fmt.Errorf("summing the ranks' gradients: %w", err)
	}
	m, rest := t.message, t.message[len(sums):]
	for p := range params.Trainable() {
		params.Device.Upload(p.Grad.Buf, rest[:len(p.Grad.Buf)])
		rest = rest[len(p.Grad.Buf):]
	}
	*l = model.Loss{Mixed: float64(m[0]), LM: float64(m[1]), Weight: float64(m[2]), Choice: float64(m[3]), Choices: int(m[4]), Tokens: int(m[5])}
	return nil
}

// agree returns the sum of the ranks' values, or an error on all of them if any has one. So a
// signal that reaches the ranks at different times stops them at the same step.
func (t *team) agree(value float64, err error) (float64, error) {
	if t.Size() == 1 {
		return value, err
	}
	message := []float32{float32(value), 0, 0}
	if stopped(err) {
		message[1] = 1
	} else if err != nil {
		message[2] = 1
	}
	switch failure := t.Sum(message); {
	case failure != nil:
		return 0, errors.Join(err, failure)
	case err == nil && message[2] > 0:
		err = errors.New("another rank has failed")
	case err == nil && message[1] > 0:
		err = context.Canceled
	}
	return float64(message[0]), err
}

func stopped(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}
