package fetch

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// The sums are those that sha256sum and git hash-object give.
const (
	content = "hello\n"
	sum     = "5891b5b522d5df086d0ff0b110fbd9d21bb4fc7163af34d08286a2e846f6be03"
	blob    = "ce013625030ba8dba906f756967f9e9ca394464a"
)

func body(s string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, s) }
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func cutOff(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", "6")
	_, _ = io.WriteString(w, "hel")
}

func stall(w http.ResponseWriter, r *http.Request) {
	cutOff(w, r)
	w.(http.Flusher).Flush()
	<-r.Context().Done()
}

// download runs c against a server that gives the answers in turn, over a file that holds "old".
// It returns what the file then holds, and checks that nothing else was left.
func download(ctx context.Context, t *testing.T, c *Client, f File, answers ...http.HandlerFunc) (string, error) {
	t.Helper()
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answers[min(int(requests.Add(1)), len(answers))-1](w, r)
	}))
	defer server.Close()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	f.URL, c.Pause = server.URL, time.Millisecond
	err := c.Download(ctx, f, path)
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 || int(requests.Load()) != len(answers) {
		t.Errorf("%d requests, want %d; the folder holds %v", requests.Load(), len(answers), entries)
	}
	got, _ := os.ReadFile(path)
	return string(got), err
}

func TestRetriesUntilTheFileIsWhole(t *testing.T) {
	c := New()
	var retries int
	var last [2]int64
	c.Retrying = func(error, time.Duration) { retries++ }
	c.Progress = func(done, total int64) { last = [2]int64{done, total} }
	got, err := download(t.Context(), t, c, File{Size: 6, SHA256: sum, GitBlob: blob}, status(503), status(429), cutOff, body("hel"), body(content))
	if err != nil || got != content || retries != 4 || last != [2]int64{6, 6} {
		t.Errorf("got %q, %v, after %d retries, at %v", got, err, retries, last)
	}
}

func TestAFailureLeavesTheOldFileAlone(t *testing.T) {
	for want, c := range map[string]struct {
		file    File
		answers []http.HandlerFunc
	}{
		"404 Not Found":             {File{}, []http.HandlerFunc{status(404)}},
		"gave up after 2 attempts":  {File{}, []http.HandlerFunc{status(500), cutOff}},
		"its SHA-256 is":            {File{SHA256: sum}, []http.HandlerFunc{body("jello\n")}},
		"its git blob id is":        {File{GitBlob: blob}, []http.HandlerFunc{body("jello\n")}},
		"too few dialogues":         {File{Check: func(string) error { return errors.New("too few dialogues") }}, []http.HandlerFunc{body(content)}},
		"more than the 3 bytes":     {File{Size: 3}, []http.HandlerFunc{body(content)}},
		"more than the 10 bytes ex": {File{}, []http.HandlerFunc{body(content + content)}},
	} {
		client := New()
		client.Attempts, client.MaxSize = 2, 10
		if got, err := download(t.Context(), t, client, c.file, c.answers...); got != "old" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %q, %v; want an error with %q", got, err, want)
		}
	}
}

func TestASilentServerIsGivenUp(t *testing.T) {
	c := New()
	c.Attempts, c.Stall = 1, 500*time.Millisecond
	if got, err := download(t.Context(), t, c, File{}, stall); got != "old" || err == nil || !strings.Contains(err.Error(), "sent nothing") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestCancelling(t *testing.T) {
	for name, answer := range map[string]http.HandlerFunc{
		"in mid-file": stall,
		"while a rate limit lasts": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("RateLimit", `"resolvers";r=0;t=30`)
			w.WriteHeader(http.StatusTooManyRequests)
		},
		"while waiting as the server asked": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "30")
			w.WriteHeader(http.StatusTooManyRequests)
		},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		c := New()
		c.Progress = func(_, _ int64) { cancel() }
		c.Retrying = func(_ error, pause time.Duration) {
			if cancel(); pause != 30*time.Second {
				t.Errorf("%s: paused for %v", name, pause)
			}
		}
		if got, err := download(ctx, t, c, File{}, answer); got != "old" || !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}
