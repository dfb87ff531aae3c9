package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Retry calls try until it succeeds, returns a backoff.Permanent error, or has failed c.Attempts times.
func (c *Client) Retry(ctx context.Context, try func() error) error {
	var last error
	_, err := backoff.Retry(ctx, func() (struct{}, error) { last = try(); return struct{}{}, last },
		backoff.WithBackOff(&backoff.ExponentialBackOff{InitialInterval: c.Pause, Multiplier: 2, MaxInterval: longestPause}),
		backoff.WithMaxTries(uint(max(c.Attempts, 1))), backoff.WithMaxElapsedTime(0), backoff.WithNotify(c.Retrying))
	switch {
	case err == nil || errors.As(last, new(*backoff.PermanentError)):
		return err
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return fmt.Errorf("gave up after %d attempts: %w", c.Attempts, err)
}

// longestPause is how long a server may ask us to wait. Beyond that the user is told, and decides.
const longestPause = time.Minute

// Passing reports whether an HTTP status is a failure that may pass.
func Passing(status int) bool {
	return status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
}

// resetPattern finds the seconds in a RateLimit header, such as Hugging Face's "api";r=0;t=55.
var resetPattern = regexp.MustCompile(`;\s*t\s*=\s*(\d+)`)

// Refusal returns the error for an unwanted answer, which tells Retry whether to try again and when.
func Refusal(response *http.Response) error {
	code := response.StatusCode
	err := fmt.Errorf("the server answered %d %s", code, http.StatusText(code))
	if !Passing(code) {
		return backoff.Permanent(err)
	}
	asked := response.Header.Get("Retry-After")
	if reset := resetPattern.FindStringSubmatch(response.Header.Get("RateLimit")); reset != nil && code == http.StatusTooManyRequests {
		asked = reset[1]
	}
	seconds, _ := strconv.ParseInt(asked, 10, 32) // Without a number, our own pause applies.
	switch wait := time.Duration(seconds) * time.Second; {
	case wait > longestPause:
		return backoff.Permanent(fmt.Errorf("%w, and asks for a wait of %v", err, wait))
	case wait > 0:
		return busy{err, &backoff.RetryAfterError{Duration: wait}}
	}
	return err
}

// busy is a refusal with the time that the server asked us to wait.
type busy struct {
	error
	wait error
}

func (b busy) Unwrap() error { return b.wait }
