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
)

// client is the way to a hub.
type client struct {
	endpoint, cache, token string
	offline                bool
	fetch                  *fetch.Client
	progress               Progress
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

var variablePattern = regexp.MustCompile(`\$(\w+|\{[^}]*\})`)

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

// timeoutIn reads a variable that holds whole seconds. 0 stands for the default.
func timeoutIn(variable string, byDefault time.Duration) (time.Duration, error) {
	seconds, err := strconv.ParseInt(cmp.Or(strings.TrimSpace(os.Getenv(variable)), "0"), 10, 64)
	if err != nil || seconds < 0 {
		return 0, fmt.Errorf("%s is %.40q, and must be a whole number of seconds", variable, os.Getenv(variable))
	}
	return cmp.Or(time.Duration(min(seconds, math.MaxInt32))*time.Second, byDefault), nil
}

func expand(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return filepath.Join(home, path[1:])
	}
	return path
}

// open returns a model from the cache if it is whole there, and else downloads what is lacking. Not
// asking the hub for news keeps a name's meaning the same from one run to the next.
func (c *client) open(ctx context.Context, name string, p part) (*Model, error) {
	repo, revision, _ := strings.Cut(name, "@")
	revision = cmp.Or(revision, "main")
	owned := cmp.Or(formerNames[repo], repo)
	notCached := errors.New("there is no such folder, and no such model in the cache " + c.cache)
	for _, repo := range slices.Compact([]string{repo, owned}) {
		cache := cacheOf(c.cache, repo)
		if commit := cache.commit(revision); commit != "" {
			m, err := p.from(cache.snapshot(commit))
			if err == nil {
				return m.from(repo, commit), nil
			} else if errors.As(err, new(unsupported)) {
				return nil, err
			}
			notCached = fmt.Errorf("in the cache, %w", err)
		}
	}
	if c.offline {
		return nil, fmt.Errorf("%w; HF_HUB_OFFLINE forbids a download, so unset it, or %s", notCached, byHand(owned))
	}
	r, err := c.remote(owned, revision)
	if err != nil {
		return nil, err
	}
	m, err := p.from(func(name string) (file, error) { return r.get(ctx, name) })
	if err != nil {
		return nil, err
	}
	return m.from(owned, r.revision), r.cache.setCommit(revision, r.revision)
}

func (m *Model) from(repo, commit string) *Model {
	m.Name = repo + "@" + commit
	m.Licences = []string{"Pretrained weights of " + m.Name + " from the Hugging Face hub, on the terms of its model card."}
	return m
}

func (c *client) remote(repo, revision string) (*remote, error) {
	endpoint, err := url.Parse(c.endpoint)
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "https" && endpoint.Scheme != "http" {
		return nil, errors.New("HF_ENDPOINT must be an address such as https://huggingface.co")
	}
	r := &remote{client: c, address: endpoint, repo: repo, revision: revision, cache: cacheOf(c.cache, repo)}
	if r.etagTimeout, err = timeoutIn("HF_HUB_ETAG_TIMEOUT", time.Minute); err != nil {
		return nil, err
	}
	if c.fetch.Stall, err = timeoutIn("HF_HUB_DOWNLOAD_TIMEOUT", c.fetch.Stall); err != nil {
		return nil, err
	}
	c.fetch.HTTP = &http.Client{Transport: authorising{endpoint, c.token}}
	return r, nil
}

// authorising gives the token to the hub alone. As a request's header, net/http would let it follow
// a redirect to a subdomain or another port.
type authorising struct {
	hub   *url.URL
	token string
}

func (a authorising) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("User-Agent", "metatrain")
	r.Header.Set("Accept-Encoding", "identity") // so that sizes and ranges are the file's own
	if a.token != "" && r.URL.Scheme == a.hub.Scheme && strings.EqualFold(r.URL.Host, a.hub.Host) {
		r.Header.Set("Authorization", "Bearer "+a.token)
	}
	return http.DefaultTransport.RoundTrip(r)
}
