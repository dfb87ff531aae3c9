package track

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"metatrain/internal/rest"
	"metatrain/internal/retry"
)

const (
	connectTimeout = 5 * time.Second
	answerTimeout  = 15 * time.Second // from the end of a request to the start of its answer
	rateLimitTries = 8
)

// server is a tracker's.
type server struct{ *rest.Server }

func newServer(address string, tlsConfig *tls.Config) (server, error) {
	s, err := rest.New(address, "http://localhost:5000", &http.Transport{
		Proxy:                 http.ProxyFromEnvironment,
		DialContext:           (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSClientConfig:       tlsConfig,
		TLSHandshakeTimeout:   connectTimeout,
		ResponseHeaderTimeout: answerTimeout,
		IdleConnTimeout:       4 * time.Second, // uvicorn hangs up after 5
	})
	return server{s}, err
}

// call sends in as JSON, or makes a GET if in is nil.
func (s server) call(ctx context.Context, path string, in any) (gjson.Result, error) {
	return patiently(ctx, func() (gjson.Result, error) { return s.Call(ctx, 4*answerTimeout, "tracking", path, in) })
}

// patiently waits out a rate limit, under which the server has done nothing. After any other failure it
// may have acted, so the caller must look before it repeats a request.
func patiently[T any](ctx context.Context, send func() (T, error)) (answer T, err error) {
	limited := retry.Policy{Attempts: rateLimitTries, Pause: retryPause}.Do(ctx, func() error {
		if answer, err = send(); rest.RefusalOf(err).Status == http.StatusTooManyRequests {
			return err
		}
		return nil
	})
	if limited != nil {
		err = errors.New(limited.Error()) // which is no longer temporary
	}
	return answer, err
}

// clip cuts text to at most n bytes, between characters.
func clip(text string, n int) string { return strings.ToValidUTF8(text[:min(n, len(text))], "") }
