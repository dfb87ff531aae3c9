package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"metatrain/internal/fetch"
	"metatrain/internal/output"
	"metatrain/internal/retry"
)

// client gets one model's files from a hub, by way of the Python client's cache:
//
//	models--OWNER--MODEL/refs/REVISION           the commit that a branch or a tag was last seen at
//	models--OWNER--MODEL/blobs/ETAG              a file's content
//	models--OWNER--MODEL/snapshots/COMMIT/FILE   a link to that, or the file where there are no links
//	.locks/models--OWNER--MODEL/ETAG.lock        held during a download
type client struct {
	endpoint, cache, token string
	offline                bool
	fetch                  *fetch.Client
	progress               Progress

	repo        string
	revision    string // a commit once the hub has answered, so that all files are of one
	address     *url.URL
	etagTimeout time.Duration // for the description of a file
	anonymous   bool          // the token is not sent
}

// fromEnvironment reads the variables that the Python client reads.
func fromEnvironment(progress Progress) *client {
	home := cmp.Or(pathIn("HF_HOME"), filepath.Join(cmp.Or(pathIn("XDG_CACHE_HOME"), expand("~/.cache")), "huggingface"))
	c := &client{
		endpoint: strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		cache:    cmp.Or(pathIn("HF_HUB_CACHE"), pathIn("HUGGINGFACE_HUB_CACHE"), filepath.Join(home, "hub")),
		offline:  isTrue(cmp.Or(os.Getenv("HF_HUB_OFFLINE"), os.Getenv("TRANSFORMERS_OFFLINE"))),
		fetch:    fetch.New(),
		progress: progress,
	}
	if !isTrue(os.Getenv("HF_HUB_DISABLE_IMPLICIT_TOKEN")) {
		saved, _ := os.ReadFile(cmp.Or(pathIn("HF_TOKEN_PATH"), filepath.Join(home, "token"))) // most people have none
		c.token = strings.TrimSpace(cmp.Or(os.Getenv("HF_TOKEN"), os.Getenv("HUGGING_FACE_HUB_TOKEN"), string(saved)))
	}
	return c
}

func isTrue(value string) bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(value))
}

var (
	variablePattern = regexp.MustCompile(`\$(\w+|\{[^}]*\})`)
	sha1Pattern     = regexp.MustCompile(`^[0-9a-f]{40}$`)
	sha256Pattern   = regexp.MustCompile(`^[0-9a-f]{64}$`)
	etagPattern     = regexp.MustCompile(`^\w[\w-]{0,127}$`) // only what can safely name a file
)

// pathIn expands ~ and the variables in a variable's value. As in Python, one that is not set stays
// as it is written, so that a mistyped $SCRATCH/cache does not become /cache.
func pathIn(variable string) string {
	return variablePattern.ReplaceAllStringFunc(expand(os.Getenv(variable)), func(written string) string {
		if value, set := os.LookupEnv(strings.Trim(written, "${}")); set {
			return value
		}
		return written
	})
}

func expand(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return filepath.Join(home, path[1:])
	}
	return path
}

// readTimeout reads a variable that holds whole seconds. 0 stands for a minute.
func readTimeout(variable string, into *time.Duration) error {
	seconds, err := strconv.ParseInt(cmp.Or(strings.TrimSpace(os.Getenv(variable)), "0"), 10, 64)
	if err != nil || seconds < 0 {
		return fmt.Errorf("%s is %.40q, and must be a whole number of seconds", variable, os.Getenv(variable))
	}
	*into = cmp.Or(time.Duration(min(seconds, math.MaxInt32))*time.Second, time.Minute)
	return nil
}

// open returns a model from the cache if it is whole there, and else downloads what is lacking. Not
// asking the hub for news keeps a name's meaning the same from one run to the next.
func (c *client) open(ctx context.Context, name string, r request) (*Model, error) {
	repo, revision, _ := strings.Cut(name, "@")
	revision = cmp.Or(revision, "main")
	notCached := errors.New("there is no such folder, and no such model in the cache " + c.cache)
	for _, c.repo = range slices.Compact([]string{repo, cmp.Or(formerNames[repo], repo)}) {
		if c.revision = c.commitOf(revision); c.revision != "" {
			m, err := r.read(c.cached)
			if err == nil || errors.As(err, new(unsupported)) {
				return c.named(m), err
			}
			notCached = fmt.Errorf("in the cache, %w", err)
		}
	}
	if c.offline {
		return nil, fmt.Errorf("%w; HF_HUB_OFFLINE forbids a download, so unset it, or %s", notCached, c.byHand())
	} else if err := c.connect(revision); err != nil {
		return nil, err
	}
	m, err := r.read(func(name string) (file, error) { return c.download(ctx, name) })
	if err == nil && c.commitOf(revision) != c.revision {
		err = output.WriteFile(c.path("refs", revision), []byte(c.revision))
	}
	return c.named(m), err
}

func (c *client) named(m *Model) *Model {
	m.Name = c.repo + "@" + c.revision
	m.Licences = []string{"Pretrained weights of " + m.Name + " from the Hugging Face hub, on the terms of its model card."}
	return m
}

func (c *client) folder() string { return "models--" + strings.ReplaceAll(c.repo, "/", "--") }

func (c *client) path(kind, name string) string {
	return filepath.Join(c.cache, c.folder(), kind, name)
}

func (c *client) snapshot(name string) string {
	return filepath.Join(c.path("snapshots", c.revision), name)
}

// commitOf returns the commit that a revision was last seen at, or "".
func (c *client) commitOf(revision string) string {
	ref, _ := os.ReadFile(c.path("refs", revision)) // no file is no commit
	return cmp.Or(sha1Pattern.FindString(revision), sha1Pattern.FindString(strings.TrimSpace(string(ref))))
}

// cached returns a file of the commit, checked against the name of the blob that it links to.
func (c *client) cached(name string) (file, error) {
	blob, _ := os.Readlink(c.snapshot(name)) // a plain file has no known checksum
	return localFile(c.snapshot(name), withETag(filepath.Base(blob)))
}

// withETag describes a file by its ETag, which is the SHA-256 of a large file, and else the git id.
func withETag(etag string) fetch.File {
	return fetch.File{SHA256: sha256Pattern.FindString(etag), GitBlob: sha1Pattern.FindString(etag)}
}

// connect reads the settings that only a download needs.
func (c *client) connect(revision string) (err error) {
	c.revision, c.anonymous, c.fetch.HTTP = revision, c.token == "", &http.Client{Transport: c}
	if c.address, err = url.Parse(c.endpoint); err != nil || c.address.Host == "" || c.address.Scheme != "https" && c.address.Scheme != "http" {
		return errors.New("HF_ENDPOINT must be an address such as https://huggingface.co")
	}
	return cmp.Or(readTimeout("HF_HUB_ETAG_TIMEOUT", &c.etagTimeout), readTimeout("HF_HUB_DOWNLOAD_TIMEOUT", &c.fetch.Stall))
}

// RoundTrip gives the token to the hub alone. As a request's header, net/http would let it follow
// a redirect to a subdomain or another port.
func (c *client) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("User-Agent", "metatrain")
	r.Header.Set("Accept-Encoding", "identity") // so that sizes and ranges are the file's own
	if !c.anonymous && r.URL.Scheme == c.address.Scheme && strings.EqualFold(r.URL.Host, c.address.Host) {
		r.Header.Set("Authorization", "Bearer "+c.token)
	}
	return http.DefaultTransport.RoundTrip(r)
}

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
