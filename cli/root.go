// Package cli is the metatrain command line: one file a verb, each a thin layer over the library.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"metatrain/cli/internal/progress"
	"metatrain/experiment"
	"metatrain/internal/text"
	"metatrain/internal/version"
)

// Main runs the command line and returns its exit status: 0 on success, 1 on a failure and 2 on
// a wrong call. The first Ctrl-C or SIGTERM asks the command to stop cleanly; a second kills it.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if os.Getenv("GOGC") == "" {
		// The heap is mostly large arrays of floats, which cost a collection nothing. Go's default
		// would let it grow to twice their size.
		debug.SetGCPercent(25)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	defer context.AfterFunc(ctx, func() {
		stop()
		fmt.Fprintln(stderr, progress.Erase(stderr)+"stopping; a second Ctrl-C ends it at once")
	})()
	return execute(ctx, args, stdin, stdout, stderr)
}

func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if _, isFile := stderr.(*os.File); !isFile { // notes come from the background while a verb shows its progress
		stderr = &sharedWriter{w: stderr}
	}
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	started := false // Cobra's own errors, all of them wrong calls, come before any verb starts.
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		warnOfRepeats(cmd, args)
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	switch fmt.Fprint(stderr, progress.Erase(stderr)); {
	case !started || errors.As(err, new(usageError)) || errors.Is(err, experiment.ErrInvalid):
		fmt.Fprintf(stderr, "metatrain: %s (see '%s --help')\n", text.OneLine(strings.Join(strings.Fields(err.Error()), " ")), cmd.CommandPath())
		return 2
	case errors.Is(err, context.Canceled) && strings.HasSuffix(err.Error(), context.Canceled.Error()): // it has nothing better to say
		fmt.Fprintln(stderr, "metatrain: interrupted")
		return 1
	default:
		fmt.Fprintln(stderr, "metatrain:", text.OneLine(err.Error()))
		return 1
	}
}

type sharedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (s *sharedWriter) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.w.Write(p)
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "metatrain",
		Short:         "Teach a dialogue model a new domain from about ten dialogues",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		newDemoCommand(), newDataCommand(), newConfigCommand(), newTrainCommand(), newAdaptCommand(),
		newReviewCommand(), newCorrectCommand(),
		newRespondCommand(), newServeCommand(), newSimulateCommand(), newEvalCommand(), newCompareCommand(),
		newSweepCommand(), newExportCommand(), newReportCommand(), newSyncCommand(), newBenchCommand(),
		newReferenceCommand(),
	)
	return root
}

// usageError marks a wrong call, as opposed to a failure.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// warnOfRepeats says which values a repeated flag drops. It is no error, since scripts add to a line of defaults.
func warnOfRepeats(cmd *cobra.Command, args []string) {
	flags, given := pflag.NewFlagSet("", pflag.ContinueOnError), map[string]string{}
	flags.AddFlagSet(cmd.Flags())
	_ = flags.ParseAll(args, func(flag *pflag.Flag, value string) error { // Cobra has parsed them without an error
		name := "--" + flag.Name
		if flag.Name == "set" || flag.Name == "track" {
			key, rest, _ := strings.Cut(value, "=")
			name, value = name+" "+key, rest
		} else if _, keepsAll := flag.Value.(pflag.SliceValue); keepsAll {
			return nil
		}
		if earlier, repeated := given[name]; repeated && earlier != value {
			cmd.PrintErrf("warning: %s takes one value, so %.80q gives way to %.80q\n", text.OneLine(name), earlier, value)
		}
		given[name] = value
		return nil
	})
}

func oneOf[T ~string](flag string, value T, choices ...T) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return usagef("--%s is %q; it must be one of %v", flag, value, choices)
}
