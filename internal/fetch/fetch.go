// Package fetch downloads files whole or not at all.
package fetch

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"metatrain/internal/retry"
)

// File is something to download, and what it must turn out to be.
type File struct {
	URL     string
	Size    int64                   // in bytes; 0 if unknown
	SHA256  string                  // in hex; "" if unknown
	GitBlob string                  // the file's git object id, for one with no published checksum
	Check   func(path string) error // a test of the content, for one with neither

	// Partial, if set, is where the bytes wait until they are whole. It outlasts a failure, and the
	// next attempt or call goes on from its end. The caller keeps other processes away from it.
	Partial string
}

// Client downloads files. Start from New.
type Client struct {
	HTTP     *http.Client
	Attempts int
	Pause    time.Duration // before the first retry; it doubles each time
	Stall    time.Duration // how long a server may send nothing
	MaxSize  int64         // of a file whose size is unknown

	Progress func(done, total int64) // total is -1 if unknown
	Retrying func(cause error, pause time.Duration)
}

// New returns a client that honours the environment's proxy settings and reports to nobody.
func New() *Client {
	return &Client{
		HTTP: http.DefaultClient, Attempts: 5, Pause: time.Second, Stall: time.Minute, MaxSize: 1 << 30,
		Progress: func(_, _ int64) {}, Retrying: func(error, time.Duration) {},
	}
}

// Download saves f at path, which it creates or replaces only once the whole file has been verified.
func (c *Client) Download(ctx context.Context, f File, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	attempts := 0
	err := retry.Policy{Attempts: c.Attempts, Pause: c.Pause, Notify: c.Retrying}.Do(ctx, func() error {
		attempts++
		return c.try(ctx, f, path)
	})
	if err != nil && attempts > 1 {
		return fmt.Errorf("gave up after %d attempts: %w", attempts, err)
	}
	return err
}

func (c *Client) try(ctx context.Context, f File, path string) error {
	if f.Partial == "" { // hidden, so that nothing reads what a kill leaves behind
		f.Partial = filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text()[:8]+".part")
		defer os.Remove(f.Partial)
	}
	part, err := os.OpenFile(f.Partial, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	defer part.Close()
	kept, err := part.Seek(0, io.SeekEnd)
	if err == nil && (f.Size == 0 || kept < f.Size) {
		err = c.receive(ctx, f, part, kept)
	}
	if err != nil {
		return err
	} else if err := cmp.Or(part.Chmod(0o644), part.Sync(), part.Close()); err != nil {
		return err
	}
	if err = f.Verify(f.Partial); err == nil {
		return os.Rename(f.Partial, path)
	}
	err = errors.Join(fmt.Errorf("the download was discarded: %w", err), os.Remove(f.Partial))
	if kept > 0 { // the fault may lie in the bytes that were kept
		return retry.Temporary(err, 0)
	}
	return err
}

// receive writes the file to out, which holds done bytes of it already.
func (c *Client) receive(ctx context.Context, f File, out *os.File, done int64) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.Stall, func() { cancel(fmt.Errorf("the server sent nothing for %v", c.Stall)) })
	defer watchdog.Stop()

	response, done, err := c.get(ctx, f.URL, done)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if err := out.Truncate(done); err != nil {
		return err
	}
	limit, total := cmp.Or(f.Size, c.MaxSize), cmp.Or(f.Size, response.ContentLength)
	if f.Size == 0 && total >= 0 {
		total += done
	}
	buffer := make([]byte, 64<<10)
	for {
		n, err := response.Body.Read(buffer)
		watchdog.Reset(c.Stall)
		if done+int64(n) > limit {
			return fmt.Errorf("the server sent more than the %d bytes expected", limit)
		} else if _, err := out.WriteAt(buffer[:n], done); err != nil {
			return err
		}
		if done += int64(n); n > 0 {
			c.Progress(done, total)
		}
		switch {
		case errors.Is(err, io.EOF) && done < total:
			return retry.Temporary(fmt.Errorf("got %d of %d bytes", done, total), 0)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return retry.Temporary(fmt.Errorf("the download broke off after %d bytes: %w", done, err), 0)
		}
	}
}

// get asks for a file from an offset on, and returns the offset at which the answer starts.
func (c *Client) get(ctx context.Context, address string, from int64) (*http.Response, int64, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, 0, err
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	response, err := c.HTTP.Do(request)
	switch {
	case err != nil:
		return nil, 0, retry.Temporary(errors.Unwrap(err), 0) // without the address, which the caller names
	case response.StatusCode == http.StatusOK:
		return response, 0, nil
	case response.StatusCode == http.StatusPartialContent && from > 0:
		return response, from, nil
	}
	if response.Body.Close(); response.StatusCode == http.StatusRequestedRangeNotSatisfiable && from > 0 {
		return c.get(ctx, address, 0)
	}
	return nil, 0, Refusal(response)
}

// resetPattern finds the seconds in a RateLimit header, such as Hugging Face's "api";r=0;t=55.
var resetPattern = regexp.MustCompile(`;\s*t\s*=\s*(\d{1,9})`)

// Refusal returns the error for an unwanted answer, which tells package retry whether and when to
// try again. If a rate limit lasts for more than a minute, the user is told how long instead.
func Refusal(response *http.Response) error {
	code := response.StatusCode
	err := fmt.Errorf("the server answered %d %s", code, http.StatusText(code))
	reset := resetPattern.FindStringSubmatch(response.Header.Get("RateLimit"))
	if reset == nil || code != http.StatusTooManyRequests {
		return retry.ByStatus(response, err)
	}
	seconds, _ := strconv.Atoi(reset[1]) // the pattern saw to that
	wait := time.Duration(seconds) * time.Second
	if err = fmt.Errorf("%w, and its rate limit ends in %v", err, wait); wait > time.Minute {
		return err
	}
	return retry.Temporary(err, wait)
}
