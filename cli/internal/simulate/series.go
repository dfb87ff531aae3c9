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
	"math"
	"math/rand/v2"
	"os"
	"text/tabwriter"

	"metatrain/agent"
	"metatrain/cli/internal/progress"
	"metatrain/internal/checkpoint"
	"metatrain/internal/output"
	"metatrain/internal/text"
	"metatrain/retrieval"
	"metatrain/tasks"
	"metatrain/tasks/crosswoz"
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
	turns, done := 0, count(played, func(c Conversation) bool { return c.Ending == Done })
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

// PlayCrossWOZ plays conversations in which the user pursues one of CrossWOZ's goals, and reports how many were finished.
func (s *Series) PlayCrossWOZ(ctx context.Context, world *crosswoz.World) error {
	played, err := s.Play(ctx, func(number int, _ *rand.Rand) Scene {
		about, user, system := world.Conversation(number)
		return Scene{About: about, User: user, System: system}
	})
	if err != nil {
		return err
	}
	byType := map[string][]crosswoz.Verdict{}
	for _, c := range played {
		v, err := world.Judge(c.Dialogue)
		if err != nil {
			return err
		}
		byType[v.GoalType], byType["overall"] = append(byType[v.GoalType], v), append(byType["overall"], v)
	}
	table := tabwriter.NewWriter(s.report(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "goal type\tgoals\tfinished, %\tat fitting venues, %")
	for _, row := range append(crosswoz.GoalTypes(), "overall") {
		if verdicts, n := byType[row], len(byType[row]); n > 0 {
			finished := count(verdicts, func(v crosswoz.Verdict) bool { return v.Finished })
			fulfilled := count(verdicts, func(v crosswoz.Verdict) bool { return v.Fulfilled })
			fmt.Fprintf(table, "%s\t%d\t%s\t%s\n", row, n, wilson(finished, n), wilson(fulfilled, n))
		}
	}
	return table.Flush()
}

// PlayGoals plays the goals in turn, says how many were reached, and why each of the others was not.
// The users, if there are any, say what a goal has no answer to.
func (s *Series) PlayGoals(ctx context.Context, goals []Goal, encoder retrieval.Encoder, system func(*rand.Rand) tasks.Bot, users *Users) error {
	played, err := s.Play(ctx, func(number int, rng *rand.Rand) Scene {
		var improvise Side
		if users != nil {
			improvise = users.Scene(nil, false, rng).User
		}
		return goals[(number-1)%len(goals)].Scene(encoder, system(rng), improvise)
	})
	if err != nil {
		return err
	}
	reached := len(played)
	for _, c := range played {
		if c.Reached == nil || !*c.Reached {
			reached--
			fmt.Fprintln(s.report(), text.OneLine(fmt.Sprintf("%s (%s): %s", c.ID, c.Task, c.Missed)))
		}
	}
	_, err = fmt.Fprintf(s.report(), "goals reached: %d of %d; in percent, %s\n", reached, len(played), wilson(reached, len(played)))
	return err
}

// wilson gives a percentage with its 95% interval by Wilson's method, which holds near 0 and 100 too.
func wilson(successes, trials int) string {
	const z = 1.959964
	hits, n := float64(successes), float64(trials)
	centre, margin := hits+z*z/2, z*math.Sqrt(hits*(n-hits)/n+z*z/4)
	return fmt.Sprintf("%.1f (%.1f to %.1f)", 100*hits/n, 100*max(0, centre-margin)/(n+z*z), 100*(centre+margin)/(n+z*z))
}
