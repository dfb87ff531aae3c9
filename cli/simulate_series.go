package cli

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"metatrain/cli/internal/progress"
	"metatrain/cli/internal/simulate"
	"metatrain/internal/limits"
)

// series is the flags that say how many conversations to play, and where to write them.
type series struct{ simulate.Series }

func (s *series) register(cmd *cobra.Command) {
	f := cmd.Flags()
	f.IntVarP(&s.Count, "conversations", "n", 10, "the `number` of conversations")
	f.IntVar(&s.MaxTurns, "max-turns", 40, "end a conversation after this `number` of turns, counting both sides")
	f.StringVar(&s.Out, "out", "", "the `file` to write, one conversation a line (default: standard output)")
	f.BoolVar(&s.Resume, "resume", false, "keep the finished conversations in --out, and play the rest")
	f.BoolVar(&s.Overwrite, "overwrite", false, "replace what --out already holds")
	cmd.MarkFlagsMutuallyExclusive("resume", "overwrite")
}

func (s *series) check() error {
	if err := cmp.Or(limits.Within("--conversations", s.Count, 1, 1<<24), limits.Within("--max-turns", s.MaxTurns, 2, 1<<12)); err != nil {
		return usageError{err}
	}
	if s.Resume && s.Out == "" {
		return usagef("--resume needs --out")
	}
	return s.CheckOut()
}

// play returns the finished conversations, those of a run that it resumes included.
func (s *series) play(cmd *cobra.Command, seed uint64, setUp simulate.SetUp) ([]simulate.Conversation, error) {
	bar := progress.New(cmd.ErrOrStderr(), "conversation", s.Count)
	s.Stdout, s.Note, s.Progress = erasing{cmd.OutOrStdout(), bar}, notifier(cmd), func(done int) { bar.Update(done, "") }
	return s.Play(cmd.Context(), seed, setUp)
}

// reportTo returns standard output, unless the conversations have taken it.
func (s *series) reportTo(cmd *cobra.Command) io.Writer {
	if s.Out == "" {
		return cmd.ErrOrStderr()
	}
	return cmd.OutOrStdout()
}

// erasing takes a bar off the screen before each write.
type erasing struct {
	io.Writer
	bar *progress.Bar
}

func (e erasing) Write(p []byte) (int, error) {
	e.bar.Clear()
	return e.Writer.Write(p)
}
