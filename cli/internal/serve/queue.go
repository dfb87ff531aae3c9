package serve

import (
	"context"
	"net/http"
	"time"
)

// queue runs a few jobs at a time, in the order of their arrival. A model decodes those in one
// batch. More would finish no sooner, and each would take longer.
type queue struct {
	places  chan struct{} // held by the running jobs and the waiting ones
	turn    chan struct{} // held by the running jobs
	timeout time.Duration
}

func (q *queue) length() int { return len(q.places) }

// run gives up its place as soon as ctx ends. Waiting and working each get the whole timeout: with
// one between them, every job in a long queue would start just in time to be cut off. run returns
// on time even if the job does not, and the job then keeps its place until it ends.
func (q *queue) run(ctx context.Context, job func(context.Context) error) error {
	select {
	case q.places <- struct{}{}:
	default:
		return refuse(http.StatusTooManyRequests, "queue_full", "the queue of %d requests is full; try again, or raise --queue", cap(q.places)-cap(q.turn))
	}
	waiting, stop := context.WithTimeout(ctx, q.timeout)
	defer stop()
	select {
	case q.turn <- struct{}{}:
	case <-waiting.Done():
		<-q.places
		return waiting.Err()
	}
	working, cancel := context.WithTimeout(ctx, q.timeout)
	done := make(chan error, 1)
	go func() {
		err := recovering(func() error { return job(working) })
		cancel()
		<-q.turn
		<-q.places
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(q.timeout):
		return context.DeadlineExceeded
	}
}
