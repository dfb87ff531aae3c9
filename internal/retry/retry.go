// Package retry repeats a request whose failure may pass by itself.
package retry

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v7"
)

// longestPause also bounds what a server may ask for, so that a wrong header cannot stall a run.
const longestPause = time.Minute

// Policy says how long to keep trying.
type Policy struct {
	Attempts int           // in all; 0 tries until the context ends
	Pause    time.Duration // before the second attempt; it doubles after that
	// Notify, if set, hears of each failure that will be retried.
	Notify func(err error, pause time.Duration)
}

// Do calls attempt until it succeeds or fails with an error that is not [Temporary]. It returns the
// last attempt's error, or the context's cause if that has ended.
func (p Policy) Do(ctx context.Context, attempt func() error) (err error) {
	pauses := &backoff.ExponentialBackOff{InitialInterval: p.Pause, Multiplier: 2, MaxInterval: longestPause}
	_, _ = backoff.Retry(ctx, func() (none struct{}, _ error) { // its error only wraps err
		var t temporary
		switch err = attempt(); {
		case !errors.As(err, &t):
			return none, backoff.Permanent(err)
		case t.wait > 0:
			return none, backoff.RetryAfter(min(t.wait, longestPause), err)
		}
		return none, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(uint(p.Attempts)), backoff.WithMaxElapsedTime(0),
		backoff.WithNotify(func(_ error, pause time.Duration) {
			if p.Notify != nil {
				p.Notify(err, pause)
			}
		}))
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

type temporary struct {
	error
	wait time.Duration
}

func (t temporary) Unwrap() error { return t.error }

// Temporary marks a failure that may pass by itself. A wait above 0 replaces the policy's pause.
func Temporary(err error, wait time.Duration) error { return temporary{err, wait} }

// ByStatus returns err, which explains a response. It is temporary if the status is 408, 429 or a
// server's fault, and then waits as Retry-After says, in seconds or as a date.
func ByStatus(resp *http.Response, err error) error {
	if s := resp.StatusCode; s < 500 && s != http.StatusTooManyRequests && s != http.StatusRequestTimeout {
		return err
	}
	after := resp.Header.Get("Retry-After")
	if date, bad := http.ParseTime(after); bad == nil {
		return Temporary(err, time.Until(date))
	}
	seconds, _ := strconv.ParseFloat(after, 64) // 0 if it is absent
	return Temporary(err, time.Duration(min(seconds, longestPause.Seconds())*float64(time.Second)))
}
