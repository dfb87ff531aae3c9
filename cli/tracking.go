package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"metatrain/internal/settings"
	"metatrain/internal/text"
	"metatrain/internal/track"
)

// runSpec is what a verb says about the run it is starting.
type runSpec struct {
	kind       string // "train", "adapt" or "eval"
	dir        string // the output folder; if empty, a new one in the user's cache
	config     any    // the resolved configuration: a struct with yaml tags, or a map
	tracking   track.Settings
	seed       uint64
	data       []string // files and folders to checksum
	model      string   // the folder of the model that the run starts from, to link to its run
	resumeStep int      // the step that the run in dir continues from; 0 starts a new run
}

// trackedRun is a run in progress. A verb calls Log and Artifact as it works, and Finish once.
type trackedRun struct {
	*track.Run
	kind   string
	dir    string // the output folder
	notify func(string)
}

// startRun starts the local record of a run, and sends it to the trackers in the background.
func startRun(cmd *cobra.Command, s runSpec) (*trackedRun, error) {
	if err := s.tracking.Validate(); err != nil {
		return nil, usageError{err}
	}
	if s.dir == "" {
		var err error
		if s.dir, err = scratchRunDir(s.kind); err != nil {
			return nil, err
		}
	}
	notify := notifier(cmd)
	run, err := track.Start(track.Spec{
		Kind: s.kind, Dir: s.dir, Config: s.config, Settings: s.tracking, Seed: s.seed, Version: version(),
		Data: s.data, Model: s.model, ResumeStep: s.resumeStep, Notify: notify,
	})
	if err != nil {
		return nil, err
	}
	if s.kind == "train" { // from the start, so that sync can send the model of a run that was killed
		run.Artifact("model", filepath.Join(s.dir, "best"), track.Checkpoint)
	}
	return &trackedRun{run, s.kind, s.dir, notify}, nil
}

// Finish ends the run as finished, failed or, if err is a cancellation, killed.
func (r *trackedRun) Finish(err error) {
	if r.kind == "adapt" && err == nil { // an adapted model carries its support set
		r.Artifact("model", r.dir, track.Checkpoint, track.Dialogues)
	}
	r.Run.Finish(err, func(record *track.Record) {
		if err := writeRecordReport(record); err != nil {
			r.notify(fmt.Sprintf("warning: the record has no report: %v", err))
		}
	})
}

// scratchRunDir makes a folder for a run that was given none, without littering the current one.
func scratchRunDir(kind string) (string, error) {
	cache, err := os.UserCacheDir()
	runs := filepath.Join(cache, "metatrain", "runs")
	if err != nil || os.MkdirAll(runs, 0o700) != nil {
		runs = os.TempDir()
	}
	return os.MkdirTemp(runs, kind+time.Now().Format("-20060102-150405-"))
}

// notifier prints messages that come from the background while the verb shows its progress.
func notifier(cmd *cobra.Command) func(string) {
	if _, safe := cmd.ErrOrStderr().(*os.File); !safe {
		cmd.SetErr(&sharedWriter{w: cmd.ErrOrStderr()})
	}
	w, eraseBar := cmd.ErrOrStderr(), ""
	if isTerminal(w) {
		eraseBar = "\r\x1b[K"
	}
	return func(message string) { fmt.Fprintln(w, eraseBar+text.OneLine(message)) }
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

// addTrackFlag gives a verb without a configuration file the keys of its track section.
func addTrackFlag(cmd *cobra.Command, s *track.Settings) {
	cmd.Flags().Func("track", "set a tracking `key=value`, such as name=first-try or send_dialogues=true (repeatable)",
		func(assignment string) error { return setTracking(s, assignment) })
}

func setTracking(s *track.Settings, assignment string) error {
	if err := settings.Set(s, assignment); err != nil {
		return errors.New(strings.Replace(err.Error(), "--set", "--track", 1))
	}
	return nil
}
