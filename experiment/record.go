package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"metatrain/experiment/internal/report"
	"metatrain/experiment/internal/study"
	"metatrain/experiment/internal/track"
	"metatrain/internal/kernel"
)

// record does some work under a local record, which goes to the trackers in the background. A run
// with no folder gets a new one in the user's cache.
func (r Runner) record(s track.Spec, work func(*track.Run) error) (err error) {
	if err = asInvalid(s.Tracking.Validate()); err == nil && s.Dir == "" {
		s.Dir, err = ScratchDir(s.Kind)
	}
	if err != nil {
		return err
	}
	s.Data = slices.DeleteFunc(slices.Clone(s.Data), func(path string) bool { return path == "" || path == "-" }) // which name no file
	run, err := track.Start(s, r.Note)
	if err != nil {
		return err
	}
	defer func() {
		run.Finish(err, func(record *track.Record) {
			if err := writeRecordReport(record); err != nil {
				r.notef("warning: the record has no report: %v", err)
			}
		})
	}()
	defer kernel.Recover(&err) // first, so that the record knows
	return work(run)
}

// ScratchDir makes a folder for a run that was given none, without littering the current one.
func ScratchDir(kind string) (string, error) {
	cache, err := os.UserCacheDir()
	runs := filepath.Join(cache, "metatrain", "runs")
	if err != nil || os.MkdirAll(runs, 0o700) != nil {
		runs = os.TempDir()
	}
	return os.MkdirTemp(runs, kind+time.Now().Format("-20060102-150405-"))
}

// writeRecordReport writes the page that goes to the trackers with a run. It quotes a user's own
// dialogues, in examples or in an error, only if those may be sent.
func writeRecordReport(r *track.Record) error {
	run, err := study.FromRecord(r)
	if err != nil {
		return err
	}
	if !r.Settings.SendDialogues {
		run.Record = new(*r)
		run.Record.Error = ""
	}
	page, err := report.New([]study.Run{run}, !r.Sends("targets.jsonl")) // which the examples are taken from
	if err != nil {
		return err
	}
	return page.Save(filepath.Join(r.Dir, track.ReportFile))
}

// Sync sends what the trackers have missed of the runs under some folders, and tells sent of each
// run's link. The overrides change a run's tracking settings, as "send_checkpoint=true" does.
func (r Runner) Sync(ctx context.Context, dirs []string, sent func(line string), overrides ...string) error {
	r = r.complete()
	records, unreadable := track.Find(dirs...)
	if len(records) == 0 {
		return cmp.Or(unreadable, fmt.Errorf("no run is recorded under %s: give the --out folder of a train, adapt or eval", strings.Join(dirs, ", ")))
	}
	missed, untracked := 0, 0
	for _, record := range records {
		s := record.Settings
		if os.Getenv("MLFLOW_TRACKING_URI") != "" { // from here, the run's server may have another address
			s.MLflow.URI = ""
		}
		for _, assignment := range overrides {
			if err := s.Set(assignment); err != nil {
				return invalidf("--track: %w", err)
			}
		}
		if err := s.Validate(); err != nil {
			return invalid{err}
		}
		if !isFile(filepath.Join(record.Dir, track.ReportFile)) && record.Status == track.Killed {
			_ = writeRecordReport(record) // the run had no time to; a folder that is read-only goes without
		}
		links, err := track.Sync(ctx, record, s, func(message string) { r.warn(filepath.Dir(record.Dir) + ": " + message) })
		for _, link := range links {
			orIgnore(sent)(fmt.Sprintf("%s (%s, %s): %s", record.Name, record.Kind, record.Status, link))
		}
		if errors.Is(err, track.ErrNoTracker) {
			untracked++
		} else if err != nil && (len(records) == 1 || ctx.Err() != nil) {
			return errors.Join(unreadable, err)
		} else if err != nil {
			missed++
			r.notef("%s: %v", filepath.Dir(record.Dir), err)
		}
	}
	if untracked == len(records) {
		return errors.Join(unreadable, track.ErrNoTracker)
	} else if untracked > 0 {
		r.notef("for %d runs, %v", untracked, track.ErrNoTracker)
	}
	if missed += untracked; missed > 0 {
		return errors.Join(unreadable, fmt.Errorf("%d of %d runs were not sent in full", missed, len(records)))
	}
	return unreadable
}
