package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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

	"metatrain/internal/fetch"
	"metatrain/internal/output"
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
