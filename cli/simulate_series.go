package cli

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"metatrain/agent"
	"metatrain/cli/internal/simulate"
	"metatrain/internal/limits"
	"metatrain/internal/text"
)

// casting sets up the conversation with a number, from 1. All its randomness must come from rng,
// so that it is the same however many were played before it.
type casting func(number int, rng *rand.Rand) (simulate.Scene, error)

// series plays numbered conversations and writes them down, whoever takes part.
type series struct {
	count, maxTurns   int
	out               string
	resume, overwrite bool
	setup             string // see dependOn
}

func (s *series) register(cmd *cobra.Command) {
	f := cmd.Flags()
	f.IntVarP(&s.count, "conversations", "n", 10, "the `number` of conversations")
	f.IntVar(&s.maxTurns, "max-turns", 40, "end a conversation after this `number` of turns, counting both sides")
	f.StringVar(&s.out, "out", "", "the `file` to write, one conversation a line (default: standard output)")
	f.BoolVar(&s.resume, "resume", false, "keep the finished conversations in --out, and play the rest")
	f.BoolVar(&s.overwrite, "overwrite", false, "replace what --out already holds")
	cmd.MarkFlagsMutuallyExclusive("resume", "overwrite")
}

func (s *series) check() error {
	if err := cmp.Or(limits.Within("--conversations", s.count, 1, 1<<24), limits.Within("--max-turns", s.maxTurns, 2, 1<<12)); err != nil {
		return usageError{err}
	}
	if s.resume && s.out == "" {
		return usagef("--resume needs --out")
	}
	if info, err := os.Stat(s.out); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !s.resume && !s.overwrite {
		return fmt.Errorf("%s already exists: choose another --out, or pass --resume or --overwrite", s.out)
	}
	return nil
}

// dependOn adds a model, if there is one, and some flags' values to the checksum that each conversation
// carries, so that --resume can tell those of another series. The seed is left to their ids.
func (s *series) dependOn(a *agent.Agent, flags ...any) error {
	sum, facts := sha256.New(), []any{s.setup, s.maxTurns, flags}
	if a != nil {
		settings, contents := a.Settings(), a.Model().Contents()
		settings.Seed = 0
		facts = append(facts, settings, a.Support(), contents.Files)
		for _, file := range slices.Sorted(maps.Keys(contents.Tensors)) {
			for _, tensor := range contents.Tensors[file] {
				if err := binary.Write(sum, binary.LittleEndian, tensor.Data); err != nil {
					return err
				}
			}
		}
	}
	err := json.NewEncoder(sum).Encode(facts)
	s.setup = fmt.Sprintf("%.6x", sum.Sum(nil))
	return err
}

func conversationID(seed uint64, number int) string { return fmt.Sprintf("sim-%d-%d", seed, number) }

// play returns the finished conversations, those of a run that it resumes included.
func (s *series) play(cmd *cobra.Command, seed uint64, cast casting) (played []simulate.Conversation, err error) {
	w := cmd.OutOrStdout()
	if s.out != "" {
		var file *os.File
		if file, played, err = s.open(seed); err != nil {
			return nil, err
		}
		defer func() { err = cmp.Or(err, file.Close()) }()
		w = file
	}
	bar := newProgress(cmd.ErrOrStderr(), "conversation", s.count)
	for number := len(played) + 1; number <= s.count; number++ {
		c, err := s.playOne(cmd, seed, number, cast)
		bar.clear()
		if len(c.Turns) > 0 || c.Finished() {
			err = cmp.Or(writeConversation(w, c), err)
		}
		if err != nil {
			if s.out != "" {
				notifier(cmd)(fmt.Sprintf("%s holds %d finished conversations; continue with --resume", s.out, len(played)))
			}
			return played, fmt.Errorf("conversation %d: %w", number, err)
		}
		played = append(played, c)
		bar.update(number, "")
	}
	bar.clear()
	fmt.Fprintln(cmd.ErrOrStderr(), describeEndings(played))
	return played, nil
}

func (s *series) playOne(cmd *cobra.Command, seed uint64, number int, cast casting) (simulate.Conversation, error) {
	scene, err := cast(number, rand.New(rand.NewPCG(seed, uint64(number))))
	if err != nil {
		return simulate.Conversation{}, err
	}
	scene.About.ID = conversationID(seed, number)
	c, err := scene.Play(cmd.Context(), s.maxTurns)
	c.Setup = s.setup
	return c, err
}

// open returns --out ready for the next conversation, and those that it keeps.
func (s *series) open(seed uint64) (_ *os.File, kept []simulate.Conversation, err error) {
	flags := os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	if s.resume {
		flags = os.O_WRONLY | os.O_CREATE | os.O_APPEND
		if kept, err = keepFinished(s.out, seed, s.setup); err != nil {
			return nil, nil, err
		}
	}
	if err := os.MkdirAll(filepath.Dir(s.out), 0o755); err != nil {
		return nil, nil, err
	}
	file, err := os.OpenFile(s.out, flags, 0o644)
	return file, kept, err
}

// keepFinished cuts an unfinished or half-written last conversation off a file, to be played
// again, and returns the others. It changes no file that holds anything else.
func keepFinished(path string, seed uint64, setup string) (kept []simulate.Conversation, _ error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	size := 0
	for line := range bytes.Lines(content) {
		id, last := conversationID(seed, len(kept)+1), size+len(line) == len(content)
		start := []byte(`{"id":"` + id + `"`)
		var c simulate.Conversation
		whole := bytes.HasSuffix(line, []byte("\n")) && json.Unmarshal(line, &c) == nil && c.Finished()
		switch ours := bytes.HasPrefix(line, start) || bytes.HasPrefix(start, line); {
		case ours && whole && c.Setup != setup:
			return nil, fmt.Errorf("%s:%d: this conversation was played with another model, other settings or other flags: repeat that call, or choose another --out", path, len(kept)+1)
		case ours && whole:
			kept, size = append(kept, c), size+len(line)
		case !ours || !last:
			return nil, fmt.Errorf("%s:%d: this is not the conversation %s: resume with the same --seed, or choose another --out", path, len(kept)+1, id)
		}
	}
	return kept, os.Truncate(path, int64(size))
}

func writeConversation(w io.Writer, c simulate.Conversation) error {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(c); err != nil {
		return err
	}
	_, err := w.Write(text.PrintableJSON(line.Bytes()))
	return err
}

func describeEndings(played []simulate.Conversation) string {
	turns, done := 0, 0
	for _, c := range played {
		if turns += len(c.Turns); c.Ending == simulate.Done {
			done++
		}
	}
	return fmt.Sprintf("conversations: %d, of %.1f turns on average; the user was done in %d, and %d reached the turn limit",
		len(played), float64(turns)/float64(len(played)), done, len(played)-done)
}
