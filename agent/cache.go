package agent

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"metatrain/episodes"
	"metatrain/internal/checkpoint"
	"metatrain/internal/output"
	"metatrain/internal/version"
	"metatrain/model/matcher"
	"metatrain/train"
)

// cacheFile lies beside a bot's checkpoint, and is no part of it. It holds the support set as the matcher
// has read it. One that is damaged, or was made by another release or matcher, is ignored.
const cacheFile = "index.cache"

// reading is the support set, or a table's rows, as a matcher has read them.
type reading struct {
	*matcher.Support
	by    *matcher.Matcher // before its inner loop
	inner train.MatcherAdaptation
}

func (r reading) cacheKey() []byte {
	hash := sha256.New()
	fmt.Fprintln(hash, version.String(), r.by.Encoder().Source().Digest, r.inner)
	checkpoint.Contents{Tensors: map[string][]checkpoint.Tensor{matcherFile: r.by.Weights()}}.HashTensors(hash)
	return hash.Sum(nil)
}

// read returns dialogues as a matcher reads them, with its inner loop unless they are a table's. What the
// bot's folder, or the bot that it corrects, has read already is not encoded again. The caller holds the support's lock.
func (a *Agent) read(ctx context.Context, m *matcher.Matcher, dialogues []episodes.Dialogue, table bool, observe func(train.Report)) (_ *matcher.Support, err error) {
	s, recipe := a.support, a.settings.Recipe()
	if table {
		recipe.Adapt.Matcher = train.MatcherAdaptation{}
	}
	r := reading{by: m, inner: recipe.Adapt.Matcher}
	if s.reading.by == r.by && s.reading.inner == r.inner {
		r = s.reading
	} else if data, err := os.ReadFile(s.cachePath); err == nil {
		r.Support, _ = m.Load(r.cacheKey(), data) // Without it, all is read again.
	}
	if r.Support != nil {
		r.Support, err = r.Update(ctx, dialogues)
	}
	if r.Support == nil && err == nil {
		r.Support, err = train.AdaptMatcher(ctx, m, dialogues, recipe, observe)
	}
	if err == nil {
		s.reading, s.hasRead = r, true
	}
	return r.Support, err
}

// inherit lets a bot go on with the open conversations of the one that it replaces.
func (s *support) inherit(old *support) {
	old.mu.Lock()
	defer old.mu.Unlock()
	if s.hasRead && old.hasRead {
		s.reading.Inherit(old.reading.Support)
	}
}

// write saves a checkpoint with the agent's cache. The cache comes first where it can, so that a server
// which takes up the change finds it, and so that no removed dialogue is left in it.
func (a *Agent) write(dir string, c checkpoint.Contents) error {
	if !checkpoint.Exists(dir) {
		if err := checkpoint.Write(dir, c); err != nil {
			return err
		}
		return a.writeCache(dir)
	} else if err := a.writeCache(dir); err != nil {
		return err
	}
	return checkpoint.Write(dir, c)
}

func (a *Agent) writeCache(dir string) error {
	s, path := a.support, filepath.Join(dir, cacheFile)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.hasRead {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	if file, err := os.OpenFile(path, os.O_CREATE, 0o600); err == nil { // whose mode the new one keeps
		file.Close()
	}
	return output.WriteFile(path, s.reading.Store(s.reading.cacheKey())...)
}
