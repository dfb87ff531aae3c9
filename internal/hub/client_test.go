package hub

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestADownloadIsCachedAndTheTokenStaysWithTheHub(t *testing.T) {
	s := newStandIn(t)
	var reported int64
	s.client.token, s.client.progress = "sesame", func(_ string, done, _ int64) { reported = done }
	m := must(s.client.open(t.Context(), repo, request{}))
	requests := s.heard()
	for _, request := range requests {
		if strings.HasPrefix(request, "hub") != strings.HasSuffix(request, "Bearer sesame") {
			t.Errorf("the token is wrong in %q", request)
		}
	}
	if !slices.Contains(requests, "store GET "+weightsFile) || reported != int64(len(s.files[weightsFile])) {
		t.Errorf("%d bytes were reported, after %q", reported, requests)
	}
	cached := filepath.Join(os.Getenv("HF_HOME"), "hub", "models--harbour--ferry")
	if ref := must(os.ReadFile(filepath.Join(cached, "refs", "main"))); string(ref) != commit || m.Name != repo+"@"+commit {
		t.Errorf("main is %q, and the name %q", ref, m.Name)
	}
	for _, name := range []string{repo, m.Name, filepath.Join(cached, "snapshots", commit), sampleFolder(t)} {
		if again := must(Open(t.Context(), name, nil)); again.Digest != m.Digest || len(s.heard()) > 0 {
			t.Errorf("%s has another digest, or asked the hub", name)
		}
	}
}

func TestADownloadGoesOnWhereItStopped(t *testing.T) {
	s := newStandIn(t)
	s.client.fetch.Attempts = 1
	s.change(func() {
		s.meddle = func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path != "/"+weightsFile {
				return false
			}
			w.Header().Set("Content-Length", strconv.Itoa(len(s.files[weightsFile])))
			_, _ = w.Write(s.files[weightsFile][:1000])
			return true
		}
	})
	_, err := s.client.open(t.Context(), repo, request{})
	wantError(t, err, "run the command again")
	s.change(func() { s.meddle, s.requests = nil, nil })
	must(s.client.open(t.Context(), repo, request{}))
	if requests := s.heard(); !slices.Contains(requests, "store GET "+weightsFile+" bytes=1000-") || slices.Contains(requests, "hub GET "+tokenizerFile) {
		t.Errorf("the second call asked for %q", requests)
	}
}

func TestADownloadNeedsNoLock(t *testing.T) {
	s := newStandIn(t)
	s.client.repo = repo
	locks, etag := filepath.Join(s.client.cache, ".locks", s.client.folder()), fmt.Sprintf("%x", sha256.Sum256(s.files[weightsFile]))
	// Folders, so that the lock fails, and so would any use of the partial file that it guards.
	if err := errors.Join(os.MkdirAll(filepath.Join(locks, etag+".lock"), 0o755), os.MkdirAll(s.client.path("blobs", etag)+".incomplete", 0o755)); err != nil {
		t.Fatal(err)
	}
	if _, err := s.client.open(t.Context(), repo, request{}); err != nil {
		t.Error(err)
	}
}

func TestADamagedCacheIsMendedOrRefused(t *testing.T) {
	s := newStandIn(t)
	m := must(s.client.open(t.Context(), repo, request{}))
	for _, name := range []string{weightsFile, configFile} {
		write(t, filepath.Join(filepath.Dir(m.shards[0]), name), append(bytes.Clone(s.files[name]), ' '))
		s.client.offline = true
		_, err := s.client.open(t.Context(), repo, request{})
		wantError(t, err, name+" is damaged")
		if s.client.offline = false; must(s.client.open(t.Context(), repo, request{})).Digest != m.Digest {
			t.Errorf("%s was not mended", name)
		}
	}
}

func TestRefusalsSayWhatToDo(t *testing.T) {
	answer := func(status int, header, value string) func(*standIn) {
		return func(s *standIn) {
			s.meddle = func(w http.ResponseWriter, _ *http.Request) bool {
				w.Header().Set(header, value)
				w.WriteHeader(status)
				return true
			}
		}
	}
	for want, arrange := range map[string]func(*standIn){
		"gated: ask for access":            answer(http.StatusUnauthorized, "X-Error-Code", "GatedRepo"),
		"no such model (401)":              answer(http.StatusUnauthorized, "X-Error-Code", "RepoNotFound"),
		"no revision main":                 answer(http.StatusNotFound, "X-Error-Code", "RevisionNotFound"),
		"503":                              answer(http.StatusServiceUnavailable, "Retry-After", "0"),
		"limit ends in 3m20s":              answer(http.StatusTooManyRequests, "RateLimit", `"resolvers";r=0;t=200`),
		"copy config.json, tokenizer.json": func(s *standIn) { s.client.offline = true },
		"does not answer as":               answer(http.StatusOK, "Etag", `"../../elsewhere"`),
		"HF_HUB_OFFLINE":                   func(s *standIn) { s.client.offline = true },
		"HF_ENDPOINT must be":              func(s *standIn) { s.client.endpoint = "mirror" },
		`architecture is "mamba"`:          func(s *standIn) { s.files[configFile] = []byte(`{"model_type": "mamba", "n_head": []}`) },
		"activation_function": func(s *standIn) {
			s.files[configFile] = []byte(`{"model_type": "gpt2", "activation_function": "relu"}`)
		},
		"PEFT adapter":               func(s *standIn) { s.files = map[string][]byte{adapterFile: []byte("{}")} },
		"save the tokenizer":         func(s *standIn) { delete(s.files, tokenizerFile) },
		"pytorch_model.bin is a pic": func(s *standIn) { s.files["pytorch_model.bin"] = nil; delete(s.files, weightsFile) },
		"cannot be reached": func(s *standIn) {
			s.meddle = func(http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) }
		},
		"SHA-256": func(s *standIn) {
			s.meddle = func(w http.ResponseWriter, r *http.Request) bool {
				return r.URL.Path == "/"+weightsFile && must(w.Write(make([]byte, len(s.files[weightsFile])))) > 0
			}
		},
	} {
		s := newStandIn(t)
		s.change(func() { arrange(s) })
		_, err := s.client.open(t.Context(), repo, request{})
		wantError(t, err, want)
		if want != "SHA-256" && slices.Contains(s.heard(), "store GET "+weightsFile) {
			t.Errorf("%s: the weights were downloaded", want)
		}
	}
}

func TestTheEnvironmentIsReadAsInPython(t *testing.T) {
	clearEnvironment(t)
	base := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", base)
	if c := fromEnvironment(nil); c.cache != filepath.Join(base, "huggingface", "hub") || c.token != "" || c.offline {
		t.Errorf("by default: %+v", c)
	}
	write(t, filepath.Join(base, "token"), []byte("saved\n"))
	t.Setenv("HF_HOME", base)
	t.Setenv("HF_HUB_OFFLINE", "yes")
	if c := fromEnvironment(nil); c.cache != filepath.Join(base, "hub") || c.token != "saved" || !c.offline {
		t.Errorf("with HF_HOME: %+v", c)
	}
	t.Setenv("SCRATCH", base)
	t.Setenv("HF_HOME", "$SCRATCH/${SCRATCH}/$NOT_SET_ANYWHERE")
	if c := fromEnvironment(nil); c.cache != filepath.Join(base, base, "$NOT_SET_ANYWHERE", "hub") {
		t.Errorf("with variables in HF_HOME: %+v", c)
	}
	t.Setenv("HF_HUB_CACHE", "elsewhere")
	t.Setenv("HF_TOKEN", "given")
	t.Setenv("HF_HUB_OFFLINE", "0")
	if c := fromEnvironment(nil); c.cache != "elsewhere" || c.token != "given" || c.offline {
		t.Errorf("with HF_HUB_CACHE and HF_TOKEN: %+v", c)
	}
}

func TestTheTimeoutsAreReadAsInPython(t *testing.T) {
	clearEnvironment(t)
	t.Setenv("HF_HUB_ETAG_TIMEOUT", "1500000000000")
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", " 300")
	if r := fromEnvironment(nil); r.connect("main") != nil || r.etagTimeout < 1000*time.Hour || r.fetch.Stall != 5*time.Minute {
		t.Errorf("it waits %v for a description, and %v for data", r.etagTimeout, r.fetch.Stall)
	}
	t.Setenv("HF_HUB_ETAG_TIMEOUT", "1m")
	wantError(t, fromEnvironment(nil).connect("main"), `HF_HUB_ETAG_TIMEOUT is "1m"`)
}

func TestWhatIsNoWholeModelIsNamed(t *testing.T) {
	alone, beside := t.TempDir(), sampleFolder(t)
	if err := os.Rename(filepath.Join(beside, weightsFile), filepath.Join(beside, "adapter_model.safetensors")); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(alone, adapterFile), []byte(`{"peft_type": "LORA"}`))
	write(t, filepath.Join(beside, adapterFile), []byte(`{"peft_type": "LORA"}`))
	for name, want := range map[string]string{alone: "PEFT adapter", beside: "PEFT adapter", filepath.Join(beside, configFile): "it is a file"} {
		_, err := Open(t.Context(), name, nil)
		if wantError(t, err, want); !Claims(name) {
			t.Errorf("%s is taken for a checkpoint", name)
		}
	}
}

func TestAPathIsNotTakenForAName(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("runs", 0o755); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{
		repo: true, repo + "@refs/pr/3": true, "distilgpt2": true, "runs/smal@main": true,
		"runs": false, "runs/smal": false, "checkpoints/smal": false, "smal": false,
		"./a/b": false, "/a/b": false, "a/b/c": false, "../b": false, repo + "@../up": false,
	} {
		if isName(name) != want {
			t.Errorf("isName(%q) is not %v", name, want)
		}
	}
}

func TestAStaleTokenDoesNotHideAPublicModel(t *testing.T) {
	s := newStandIn(t)
	s.client.token = "stale"
	s.change(func() {
		s.meddle = func(w http.ResponseWriter, r *http.Request) bool {
			refused := r.Header.Get("Authorization") != ""
			if refused {
				w.WriteHeader(http.StatusUnauthorized)
			}
			return refused
		}
	})
	must(s.client.open(t.Context(), repo, request{}))
	_, err := s.client.open(t.Context(), "harbour/private", request{})
	wantError(t, err, "check that your token")
}
