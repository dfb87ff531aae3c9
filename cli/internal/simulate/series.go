// Package simulate plays whole conversations between a simulated user and a system.
package simulate

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"

	"metatrain/agent"
	"metatrain/cli/internal/progress"
	"metatrain/internal/checkpoint"
	"metatrain/internal/list"
	"metatrain/internal/output"
	"metatrain/internal/text"
)

// SetUp returns the scene of the conversation with a number, from 1. All its randomness must come from
// rng, so that it is the same however many were played before it.
type SetUp func(number int, rng *rand.Rand) Scene

// Series plays numbered conversations and writes them down, whoever takes part.
type Series struct {
	Count, MaxTurns   int
	Seed              uint64
	Instruction       string // that the system was given, for each line to hold
	Out               string // a file; if empty, they go to Stdout
	Resume, Overwrite bool

	Stdout, Stderr io.Writer

	setup string // see DependOn
}

// CheckOut returns an error if Out holds something that is neither to be resumed nor replaced.
func (s *Series) CheckOut() error {
	if output.HoldsData(s.Out) && !s.Resume && !s.Overwrite {
		return fmt.Errorf("%s already exists: choose another --out, or pass --resume or --overwrite", s.Out)
	}
	return nil
}

// report returns where a summary goes: standard output, unless the conversations have taken it.
func (s *Series) report() io.Writer {
	if s.Out == "" {
		return s.Stderr
	}
	return s.Stdout
}

// DependOn adds agents and flags' values to the checksum that each conversation carries, so that
// --resume can tell those of another series. The seed is left to their ids.
func (s *Series) DependOn(facts ...any) {
	sum := sha256.New()
	for i, fact := range facts {
		if a, isAgent := fact.(*agent.Agent); isAgent {
			settings, contents := a.Settings(), checkpoint.Contents{}
			if m := a.Model(); m != nil { // else the settings name its encoder
				contents = m.Contents()
			}
			contents.HashTensors(sum)
			settings.Seed = 0
			facts[i] = []any{settings, a.Support(), contents.Files}
		}
	}
	_ = json.NewEncoder(sum).Encode([]any{s.setup, s.MaxTurns, facts}) // all were read from JSON, YAML or flags
	s.setup = fmt.Sprintf("%.6x", sum.Sum(nil))
}

func (s *Series) id(number int) string { return fmt.Sprintf("sim-%d-%d", s.Seed, number) }

// Play returns the finished conversations, those of a run that it resumes included. What is to replace
// a file is written beside it until it is whole.
func (s *Series) Play(ctx context.Context, setUp SetUp) (played []Conversation, err error) {
	if s.Out == "" {
		return s.playRest(ctx, s.Stdout, nil, setUp)
	}
	unlock, err := output.LockFile(s.Out)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := s.CheckOut(); err != nil { // again, now that no other process can be writing
		return nil, err
	}
	path, flags, aside := s.Out, os.O_TRUNC, output.Resolve(s.Out)+".partial"
	if s.Overwrite && output.HoldsData(s.Out) || s.Resume && output.HoldsData(aside) {
		path = aside
	}
	if s.Resume {
		flags = os.O_APPEND
		if played, err = s.keepFinished(path); err != nil {
			return nil, err
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flags, 0o644)
	if err != nil {
		return nil, err
	}
	if played, err = s.playRest(ctx, file, played, setUp); err != nil {
		fmt.Fprintf(s.Stderr, "%s%s holds %d finished conversations; continue with --resume\n", progress.Erase(s.Stderr), text.OneLine(path), len(played))
	} else if path == aside {
		err = file.Sync()
	}
	if err = cmp.Or(err, file.Close()); err != nil || path != aside {
		return played, err
	}
	return played, os.Rename(aside, output.Resolve(s.Out))
}

func (s *Series) playRest(ctx context.Context, w io.Writer, played []Conversation, setUp SetUp) ([]Conversation, error) {
	bar := progress.New(s.Stderr)
	for number := len(played) + 1; number <= s.Count; number++ {
		scene := setUp(number, rand.New(rand.NewPCG(s.Seed, uint64(number))))
		scene.About.ID, scene.About.Instruction = s.id(number), s.Instruction
		c, err := scene.Play(ctx, s.MaxTurns)
		if c.Setup = s.setup; len(c.Turns) > 0 || c.Finished() {
			fmt.Fprint(s.Stderr, progress.Erase(s.Stderr))
			err = cmp.Or(text.WriteJSON(w, c), err)
		}
		if err != nil {
			return played, fmt.Errorf("conversation %d: %w", number, err)
		}
		played = append(played, c)
		bar.Update("conversation", number, s.Count, "")
	}
	turns, done := 0, list.Count(played, func(c Conversation) bool { return c.Ending == Done })
	for _, c := range played {
		turns += len(c.Turns)
	}
	fmt.Fprintf(s.Stderr, "conversations: %d, of %.1f turns on average; the user was done in %d, and %d reached the turn limit\n",
		len(played), float64(turns)/float64(len(played)), done, len(played)-done)
	return played, nil
}

// keepFinished cuts an unfinished or half-written last conversation off a file, to be played
// again, and returns the others. It changes no file that holds anything else.
func (s *Series) keepFinished(path string) (kept []Conversation, _ error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	size := 0
	for line := range bytes.Lines(content) {
		id, last := s.id(len(kept)+1), size+len(line) == len(content)
		start := []byte(`{"id":"` + id + `"`)
		var c Conversation
		whole := bytes.HasSuffix(line, []byte("\n")) && json.Unmarshal(line, &c) == nil && c.Finished()
		switch ours := bytes.HasPrefix(line, start) || bytes.HasPrefix(start, line); {
		case ours && whole && c.Setup != s.setup:
			return nil, fmt.Errorf("%s:%d: this conversation was played with another model, other settings or other flags: repeat that call, or choose another --out", path, len(kept)+1)
		case ours && whole:
			kept, size = append(kept, c), size+len(line)
		case !ours || !last:
			return nil, fmt.Errorf("%s:%d: this is not the conversation %s: resume with the same --seed, or choose another --out", path, len(kept)+1, id)
		}
	}
	return kept, os.Truncate(path, int64(size))
}
