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
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"metatrain/internal/fetch"
	"metatrain/internal/retry"
)

// remote is the source of one model on the hub. It downloads into the cache.
type remote struct {
	*client
	address     *url.URL
	repo        string
	revision    string // a commit once the hub has answered, so that all files are of one
	cache       cache
	etagTimeout time.Duration // for the description of a file
}

func (r *remote) url(name string) string {
	return fmt.Sprintf("%s/%s/resolve/%s/%s", r.endpoint, r.repo, url.PathEscape(r.revision), (&url.URL{Path: name}).EscapedPath())
}

func (r *remote) get(ctx context.Context, name string) (file, error) {
	etag, size, err := r.describe(ctx, name)
	if err != nil {
		return file{}, err
	}
	lock, err := r.lock(ctx, etag)
	if err != nil {
		return file{}, fmt.Errorf("cannot write to the cache (set HF_HOME to move it): %w", err)
	}
	defer lock.Close()
	path, blob, want := r.cache.path(r.revision, name), r.cache.blob(etag), withETag(etag)
	if f, err := localFile(path, etag); err == nil {
		return f, nil
	}
	want.URL, want.Size = r.url(name), size
	if lock.Locked() { // else another process may be writing there
		want.Partial = blob + ".incomplete"
	}
	if want.Verify(blob) != nil { // else another commit has the same file
		if r.progress != nil {
			r.fetch.Progress = func(done, total int64) { r.progress(name, done, total) }
		}
		if err := r.fetch.Download(ctx, want, blob); err != nil {
			return file{}, fmt.Errorf("downloading %s: %w; run the command again to go on", name, err)
		}
	}
	if err := r.cache.link(r.revision, name, etag); err != nil {
		return file{}, err
	}
	return localFile(path, "")
}

// lock waits for any other process that is downloading the same file. On a file system without
// locks, as on some clusters, it returns one that is not held.
func (r *remote) lock(ctx context.Context, etag string) (*flock.Flock, error) {
	if err := os.MkdirAll(r.cache.locks, 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(r.cache.locks, etag+".lock"), flock.SetPermissions(0o664))
	if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil && ctx.Err() != nil {
		return nil, err
	}
	return lock, nil
}

// etagPattern allows only what can safely name a file.
var etagPattern = regexp.MustCompile(`^\w[\w-]{0,127}$`)

// describe asks the hub about a file. Its size is 0 if the hub does not say.
func (r *remote) describe(ctx context.Context, name string) (etag string, size int64, err error) {
	response, err := r.ask(ctx, name)
	if err != nil {
		return "", 0, err
	}
	if response.StatusCode >= 400 {
		return "", 0, r.refusal(response, name)
	}
	header := response.Header
	etag = strings.Trim(strings.TrimPrefix(cmp.Or(header.Get("X-Linked-Etag"), header.Get("Etag")), "W/"), `"`)
	commit := header.Get("X-Repo-Commit")
	if !sha1Pattern.MatchString(commit) || !etagPattern.MatchString(etag) {
		return "", 0, fmt.Errorf("%s does not answer as the Hugging Face hub does: check HF_ENDPOINT and any proxy", r.address.Redacted())
	}
	r.revision = commit
	if size, err = strconv.ParseInt(header.Get("X-Linked-Size"), 10, 64); err != nil && response.StatusCode == http.StatusOK {
		size = response.ContentLength
	}
	return etag, max(size, 0), nil
}

// ask is head, but does without a token that the hub no longer knows: with one, it refuses even a
// public model.
func (r *remote) ask(ctx context.Context, name string) (*http.Response, error) {
	response, err := r.head(ctx, name)
	if err != nil || response.StatusCode != http.StatusUnauthorized || r.token == "" {
		return response, err
	}
	authorised := r.fetch.HTTP
	r.fetch.HTTP = &http.Client{Transport: authorising{hub: r.address}}
	if public, err := r.head(ctx, name); err != nil || public.StatusCode != http.StatusUnauthorized {
		return public, err
	}
	r.fetch.HTTP = authorised
	return response, nil
}

// head makes a HEAD request, and tries again if the failure may pass.
func (r *remote) head(ctx context.Context, name string) (response *http.Response, err error) {
	// A redirect to where a file is stored describes it better than the store does.
	asker := &http.Client{Transport: r.fetch.HTTP.Transport, Timeout: r.etagTimeout}
	asker.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if next.Response.Header.Get("X-Linked-Etag") != "" || len(via) >= 10 {
			return http.ErrUseLastResponse
		}
		return nil
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, r.url(name), nil)
	if err != nil {
		return nil, err
	}
	err = retry.Policy{Attempts: 3, Pause: r.fetch.Pause}.Do(ctx, func() (err error) {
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
			r.address.Redacted(), failure.Err, byHand(r.repo))
	} else if err != nil && ctx.Err() == nil {
		return nil, fmt.Errorf("%s: %w; try again later, or set HF_TOKEN if you are over its rate limit", r.address.Redacted(), err)
	}
	return response, err
}

// byHand says how to do without a network.
func byHand(repo string) string {
	return fmt.Sprintf("copy %s, %s and %s (or its shards and their index; for an encoder also %s, %s, %s and, if it has them, %s and %s) from https://huggingface.co/%s/tree/main "+
		"into a folder, and name that folder in place of the model",
		configFile, tokenizerFile, weightsFile, modulesFile, sentenceFile, poolingFile, tokenizerConfigFile, promptsFile, repo)
}

// refusal says what to do about an answer of 400 or more.
func (r *remote) refusal(response *http.Response, name string) error {
	status, code := response.StatusCode, response.Header.Get("X-Error-Code")
	token := "set HF_TOKEN to an access token"
	if r.token != "" {
		token = "check that your token (HF_TOKEN, or that of 'hf auth login') is valid and may read it"
	}
	switch {
	case code == "GatedRepo":
		return fmt.Errorf("the model is gated: ask for access at %s/%s, and %s", r.address.Redacted(), r.repo, token)
	case code == "RevisionNotFound":
		return fmt.Errorf("the model has no revision %s: check what follows the @", r.revision)
	case code == "EntryNotFound" || status == http.StatusNotFound && name != configFile:
		return fs.ErrNotExist
	case status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusNotFound:
		// The hub does not tell a private model from none.
		return fmt.Errorf("there is no such folder, and %s shows no such model (%d): check the name or, if the model is private or gated, %s",
			r.address.Redacted(), status, token)
	}
	return fmt.Errorf("%s answered %d %s: try again later", r.address.Redacted(), status, http.StatusText(status))
}
