package hub

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"metatrain/internal/checkpoint"
	"metatrain/internal/tokenizer"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
}

func sample() Export {
	return Export{
		Config:    Config{Layers: 1, Width: 2, Heads: 1, Context: 16, Vocabulary: 261, Speakers: []int{259, 260}},
		Tokenizer: must(tokenizer.Train(slices.Values([]string{}), 259)),
		Tensors:   []checkpoint.Tensor{{Name: "transformer.wte.weight", Shape: []int{261, 2}, Data: slices.Repeat([]float32{1, -2}, 261)}},
	}
}

func sampleFolder(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "model")
	if err := sample().Write(dir, false); err != nil {
		t.Fatal(err)
	}
	return dir
}

const (
	repo   = "harbour/ferry"
	commit = "0123456789abcdef0123456789abcdef01234567"
)

// standIn answers as the hub does: small files itself, and weights by a redirect to a store.
type standIn struct {
	files map[string][]byte
	// meddle may answer a request in place of the hub or the store.
	meddle func(w http.ResponseWriter, r *http.Request) (answered bool)

	mu       sync.Mutex
	requests []string // server, method, file, Range and Authorization
	client   *client
}

func newStandIn(t *testing.T) *standIn {
	t.Helper()
	s, dir := &standIn{files: map[string][]byte{}}, sampleFolder(t)
	for _, name := range []string{configFile, tokenizerFile, weightsFile} {
		s.files[name] = must(os.ReadFile(filepath.Join(dir, name)))
	}
	store := s.serve(t, "store", s.send)
	hub := s.serve(t, "hub", func(w http.ResponseWriter, r *http.Request) {
		name := filepath.Base(r.URL.Path)
		data, ok := s.files[name]
		w.Header().Set("X-Repo-Commit", commit)
		switch {
		case !strings.HasPrefix(r.URL.Path, "/"+repo+"/resolve/"):
			w.WriteHeader(http.StatusUnauthorized)
		case !ok:
			w.Header().Set("X-Error-Code", "EntryNotFound")
			w.WriteHeader(http.StatusNotFound)
		case strings.HasSuffix(name, ".safetensors"):
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(data)))
			w.Header().Set("X-Linked-Size", strconv.Itoa(len(data)))
			http.Redirect(w, r, store+"/"+name, http.StatusFound)
		default:
			w.Header().Set("Etag", fmt.Sprintf(`W/"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(data), data))))
			s.send(w, r)
		}
	})
	clearEnvironment(t)
	t.Setenv("HF_ENDPOINT", hub+"/")
	t.Setenv("HF_HOME", t.TempDir())
	s.client = fromEnvironment(func(string, int64, int64) {})
	s.client.fetch.Pause = time.Millisecond
	return s
}

func clearEnvironment(t *testing.T) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "HF_") || strings.HasPrefix(name, "HUGGING") || name == "TRANSFORMERS_OFFLINE" {
			t.Setenv(name, "")
		}
	}
}

func (s *standIn) serve(t *testing.T, server string, answer http.HandlerFunc) string {
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		fields := []string{server, r.Method, filepath.Base(r.URL.Path), r.Header.Get("Range"), r.Header.Get("Authorization")}
		s.requests = append(s.requests, strings.Join(strings.Fields(strings.Join(fields, " ")), " "))
		if s.meddle == nil || !s.meddle(w, r) {
			answer(w, r)
		}
	}))
	t.Cleanup(listening.Close)
	return listening.URL
}

func (s *standIn) send(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(s.files[filepath.Base(r.URL.Path)]))
}

// change alters the stand-in between requests.
func (s *standIn) change(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// heard returns the requests since the last call.
func (s *standIn) heard() (requests []string) {
	s.change(func() { requests, s.requests = s.requests, nil })
	return requests
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}
