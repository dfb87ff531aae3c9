package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"metatrain/internal/fetch"
	"metatrain/internal/retry"
)

func (c *client) url(name string) string {
	return fmt.Sprintf("%s/%s/resolve/%s/%s", c.endpoint, c.repo, url.PathEscape(c.revision), (&url.URL{Path: name}).EscapedPath())
}

// download puts a file of the hub in the cache, unless it is there.
func (c *client) download(ctx context.Context, name string) (file, error) {
	etag, size, err := c.describe(ctx, name)
	if err != nil {
		return file{}, err
	}
	// Another process may be downloading the same file. Some clusters' file systems have no locks.
	locks := filepath.Join(c.cache, ".locks", c.folder())
	if err := os.MkdirAll(locks, 0o755); err != nil {
		return file{}, fmt.Errorf("cannot write to the cache (set HF_HOME to move it): %w", err)
	}
	lock := flock.New(filepath.Join(locks, etag+".lock"), flock.SetPermissions(0o664))
	defer lock.Close()
	locked, _ := lock.TryLockContext(ctx, 200*time.Millisecond)
	path, blob, want := c.snapshot(name), c.path("blobs", etag), withETag(etag)
	if f, err := localFile(path, want); err == nil || ctx.Err() != nil {
		return f, ctx.Err()
	}
	if want.URL, want.Size = c.url(name), size; locked { // else another process may be writing there
		want.Partial = blob + ".incomplete"
	}
	if c.progress != nil {
		c.fetch.Progress = func(done, total int64) { c.progress(name, done, total) }
	}
	if want.Verify(blob) != nil { // else another commit has the same file
		if err := c.fetch.Download(ctx, want, blob); err != nil {
			return file{}, fmt.Errorf("downloading %s: %w; run the command again to go on", name, err)
		}
	}
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.Remove(path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return file{}, err
	}
	if os.Symlink(filepath.Join(strings.Repeat("../", 2+strings.Count(name, "/")), "blobs", etag), path) != nil {
		if err := os.Rename(blob, path); err != nil { // as the Python client does on Windows
			return file{}, err
		}
	}
	return localFile(path, fetch.File{})
}

// describe asks the hub about a file. Its size is 0 if the hub does not say.
func (c *client) describe(ctx context.Context, name string) (etag string, size int64, err error) {
	response, err := c.head(ctx, name)
	if err == nil && response.StatusCode == http.StatusUnauthorized && !c.anonymous {
		c.anonymous = true // with a token that it no longer knows, the hub refuses even a public model
		if public, failure := c.head(ctx, name); failure != nil || public.StatusCode != http.StatusUnauthorized {
			response, err = public, failure
		}
	}
	if err != nil {
		return "", 0, err
	} else if response.StatusCode >= 400 {
		return "", 0, c.refusal(response, name)
	}
	header := response.Header
	etag = strings.Trim(strings.TrimPrefix(cmp.Or(header.Get("X-Linked-Etag"), header.Get("Etag")), "W/"), `"`)
	if c.revision = sha1Pattern.FindString(header.Get("X-Repo-Commit")); c.revision == "" || !etagPattern.MatchString(etag) {
		return "", 0, fmt.Errorf("%s does not answer as the Hugging Face hub does: check HF_ENDPOINT and any proxy", c.address.Redacted())
	}
	if size, err = strconv.ParseInt(header.Get("X-Linked-Size"), 10, 64); err != nil && response.StatusCode == http.StatusOK {
		size = response.ContentLength
	}
	return etag, max(size, 0), nil
}

// head makes a HEAD request, and tries again if the failure may pass.
func (c *client) head(ctx context.Context, name string) (response *http.Response, err error) {
	// A redirect to where a file is stored describes it better than the store does.
	asker := &http.Client{Transport: c, Timeout: c.etagTimeout, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if next.Response.Header.Get("X-Linked-Etag") != "" || len(via) >= 10 {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, c.url(name), nil)
	if err != nil {
		return nil, err
	}
	err = retry.Policy{Attempts: 3, Pause: c.fetch.Pause}.Do(ctx, func() (err error) {
		if response, err = asker.Do(request); os.IsTimeout(err) {
			return err
		} else if err != nil {
			return retry.Temporary(err, 0)
		}
		if response.Body.Close(); response.StatusCode >= 500 || response.StatusCode == http.StatusTooManyRequests {
			return fetch.Refusal(response)
		}
		return nil
	})
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("there is no such folder, and %s cannot be reached (%w): connect to the network, set HF_ENDPOINT to a mirror, or %s",
			c.address.Redacted(), failure.Err, c.byHand())
	} else if err != nil && ctx.Err() == nil {
		return nil, fmt.Errorf("%s: %w; try again later, or set HF_TOKEN if you are over its rate limit", c.address.Redacted(), err)
	}
	return response, err
}

// byHand says how to do without a network.
func (c *client) byHand() string {
	return fmt.Sprintf("copy %s, %s and %s (or its shards and their index; for an encoder also %s, %s, %s and, if it has them, %s and %s) from https://huggingface.co/%s/tree/main "+
		"into a folder, and name that folder in place of the model",
		configFile, tokenizerFile, weightsFile, modulesFile, sentenceFile, poolingFile, tokenizerConfigFile, promptsFile, c.repo)
}

// refusal says what to do about an answer of 400 or more.
func (c *client) refusal(response *http.Response, name string) error {
	status, code := response.StatusCode, response.Header.Get("X-Error-Code")
	token := "set HF_TOKEN to an access token"
	if c.token != "" {
		token = "check that your token (HF_TOKEN, or that of 'hf auth login') is valid and may read it"
	}
	switch {
	case code == "GatedRepo":
		return fmt.Errorf("the model is gated: ask for access at %s/%s, and %s", c.address.Redacted(), c.repo, token)
	case code == "RevisionNotFound":
		return fmt.Errorf("the model has no revision %s: check what follows the @", c.revision)
	case code == "EntryNotFound" || status == http.StatusNotFound && name != configFile:
		return fs.ErrNotExist
	case status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusNotFound:
		// The hub does not tell a private model from none.
		return fmt.Errorf("there is no such folder, and %s shows no such model (%d): check the name or, if the model is private or gated, %s",
			c.address.Redacted(), status, token)
	}
	return fmt.Errorf("%s answered %d %s: try again later", c.address.Redacted(), status, http.StatusText(status))
}
