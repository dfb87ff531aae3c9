package retry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

func TestPauses(t *testing.T) {
	refused := errors.New("refused")
	for _, c := range []struct {
		status      int
		after, want string
	}{
		{503, "", "[1s 2s 4s]"},
		{408, "soon", "[1s 2s 4s]"},
		{429, "7", "[7s 7s 7s]"},
		{429, "0.5", "[500ms 500ms 500ms]"},
		{429, "1e30", "[1m0s 1m0s 1m0s]"},
		{429, "Sat, 01 Jan 2000 00:00:30 GMT", "[30s 1s 2s]"}, // a bubble's clock starts at that midnight
		{401, "7", "[]"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var pauses []time.Duration
			p := Policy{Attempts: 4, Pause: time.Second, Notify: func(_ error, pause time.Duration) { pauses = append(pauses, pause) }}
			resp := &http.Response{StatusCode: c.status, Header: http.Header{"Retry-After": {c.after}}}
			err := p.Do(t.Context(), func() error { return ByStatus(resp, refused) })
			if got := fmt.Sprint(pauses); got != c.want || !errors.Is(err, refused) || err.Error() != "refused" {
				t.Errorf("%+v: paused %s, and ended with %v", c, got, err)
			}
		})
	}
}

func TestTheContextEndsAPause(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	p := Policy{Pause: time.Hour, Notify: func(error, time.Duration) { cancel() }}
	if err := p.Do(ctx, func() error { return Temporary(errors.New("busy"), 0) }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
