package track

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v4"

	"metatrain/configs"
	"metatrain/internal/output"
	"metatrain/internal/version"
)

// Spec describes a run that is to be recorded.
type Spec struct {
	Kind       string // "train", "adapt" or "eval"
	Dir        string // the output folder; the record goes inside it
	Config     any    // the resolved configuration: a struct with yaml tags, or a map
	Tracking   configs.Tracking
	Seed       uint64
	Data       []string // files and folders to checksum
	Model      string   // the folder of the model that the run starts from, to link to its run
	ResumeStep int      // above 0, the run recorded in Dir continues from this step
}

// Run is a run in progress. Its methods are safe for concurrent use, and none but Finish waits
// for the network. After Start, trouble with the record is a warning and never stops the work.
type Run struct {
	Dir string // the output folder

	notify   func(string)
	unlock   func()
	sendRest func()

	mu      sync.Mutex
	record  *Record
	metrics *os.File
	size    int64          // of the whole lines in metrics
	last    map[string]int // each metric's latest step
	events  *os.File
	warned  bool
}

// Start opens the record in spec.Dir and starts sending it in the background. Unless the run is
// resumed, a record that is there already moves to record/earlier/, where sync still finds it.
// It gives notify each link and warning for the user, from any goroutine.
func Start(spec Spec, notify func(message string)) (*Run, error) {
	if err := spec.Tracking.Validate(); err != nil {
		return nil, err
	}
	dir := filepath.Join(output.Absolute(spec.Dir), Folder)
	unlock, err := output.LockBy(spec.Dir, filepath.Join(dir, lockFile), 500*time.Millisecond) // which tells readers that the run is alive
	if err != nil {
		return nil, err
	}
	run := &Run{Dir: spec.Dir, notify: notify, unlock: unlock, last: map[string]int{}}
	if err := run.open(dir, spec); err != nil {
		_, _ = run.metrics.Close(), run.events.Close() // if they are open
		unlock()
		return nil, fmt.Errorf("cannot start the run's record: %w", err)
	}
	run.sendRest = run.startSending(spec.Tracking)
	return run, nil
}

func (run *Run) open(dir string, spec Spec) error {
	r, err := readRecord(dir)
	switch {
	case err == nil && spec.ResumeStep > 0:
		r.ResumedAt = append(r.ResumedAt, spec.ResumeStep)
		_ = os.Remove(filepath.Join(dir, ReportFile)) // out of date, if there is one
	case spec.ResumeStep > 0 && !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%w; move %s away to resume with a new record", err, dir)
	default:
		if err := setAside(dir, r); err != nil {
			return err
		}
		r = run.newRecord(dir, spec)
	}
	r.Status, r.Error, r.Ended, r.Settings = Running, "", time.Time{}, spec.Tracking
	r.Name = cmp.Or(spec.Tracking.Name, r.Name)
	run.record = r

	config, err := yaml.Marshal(spec.Config)
	if err != nil {
		return err
	}
	if run.metrics, err = os.OpenFile(filepath.Join(dir, metricsFile), os.O_RDWR|os.O_CREATE, 0o666); err != nil {
		return err
	}
	if run.events, err = createEvents(filepath.Join(dir, eventsDir), r.Started); err != nil {
		return err
	}
	if err := cmp.Or(r.scan(0, run.recorded), os.WriteFile(filepath.Join(dir, configFile), config, 0o666)); err != nil {
		return err
	}
	return cmp.Or(run.metrics.Truncate(run.size), r.save()) // a crash may have left half a line
}

func (run *Run) newRecord(dir string, spec Spec) *Record {
	r := &Record{
		Dir: dir, Format: format, ID: newID(), Kind: spec.Kind, Name: filepath.Base(filepath.Dir(dir)),
		Started: now(), Seed: spec.Seed, Version: version.String(), Hardware: thisMachine(),
		Data: []Checksum{}, Model: originOf(spec.Model),
	}
	for _, path := range spec.Data {
		sum, err := checksum(path)
		if err != nil {
			run.notify(fmt.Sprintf("warning: the record has no checksum of %s: %v", path, err))
		}
		r.Data = append(r.Data, sum)
	}
	return r
}

// newID does not derive from the seed: two runs with one seed are still two runs.
func newID() string { return strings.ToLower(rand.Text()[:16]) }

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// setAside empties a record's folder into earlier/ID. old is nil if run.json is absent or damaged.
func setAside(dir string, old *Record) error {
	id := newID()
	if old != nil {
		id, old.Artifacts = old.ID, nil // the new run is about to overwrite them
		if err := old.save(); err != nil {
			return err
		}
	}
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		if name := e.Name(); name != lockFile && name != earlierDir && err == nil {
			aside := filepath.Join(dir, earlierDir, id)
			err = cmp.Or(os.MkdirAll(aside, 0o777), os.Rename(filepath.Join(dir, name), filepath.Join(aside, name)))
		}
	}
	return err
}

func (run *Run) recorded(row Row) error {
	for key := range row.Values {
		run.last[key] = row.Step
	}
	run.size = row.end
	_, err := run.events.Write(row.event())
	return err
}

// Log records values at a step. A metric's steps only go forward: when a resumed run repeats the
// steps since its checkpoint, the first values stand, since dashboards cannot take a point back.
func (run *Run) Log(step int, values map[string]float64) {
	run.mu.Lock()
	defer run.mu.Unlock()
	row := Row{Step: step, Time: time.Now().UnixMilli(), Values: map[string]Value{}}
	for key, v := range values {
		if last, ok := run.last[key]; !ok || step > last {
			row.Values[key] = Value(v)
		}
	}
	if len(row.Values) == 0 {
		return
	}
	// It goes straight to the file, so a point logged before a checkpoint survives a kill. Half a line,
	// left by a full disk, is overwritten by the next one.
	line, _ := json.Marshal(row) // every Value encodes
	n, err := run.metrics.WriteAt(append(line, '\n'), run.size)
	if row.end = run.size + int64(n); err == nil {
		err = run.recorded(row)
	}
	run.warnOnce(err)
}

// Artifact adds a file or folder inside the output folder to the record, to be sent when the run
// ends, unless it holds something that must be asked for.
func (run *Run) Artifact(name, path string, holds ...Content) {
	run.mu.Lock()
	defer run.mu.Unlock()
	r := run.record
	rel, err := filepath.Rel(r.Dir, output.Absolute(path))
	if err != nil || !filepath.IsLocal(filepath.Join(Folder, rel)) {
		run.notify(fmt.Sprintf("warning: %s is outside the run's folder, and is left out of its record", path))
		return
	}
	others := slices.DeleteFunc(slices.Clone(r.Artifacts), func(a Artifact) bool { return a.Name == name })
	r.Artifacts = append(others, Artifact{name, filepath.ToSlash(rel), holds})
	run.warnOnce(r.save())
}

// Finish ends the run: as finished, as killed if err is a cancellation, or else as failed. Then
// it calls ended, which may write the ReportFile, and gives the trackers a bounded time to catch up.
func (run *Run) Finish(err error, ended func(*Record)) {
	run.mu.Lock()
	r := run.record
	r.Status, r.Ended = Finished, now()
	if errors.Is(err, context.Canceled) {
		r.Status = Killed
	} else if err != nil {
		r.Status, r.Error = Failed, err.Error()
	}
	run.warnOnce(errors.Join(run.metrics.Sync(), run.metrics.Close(), run.events.Close(), r.save()))
	run.mu.Unlock()

	if ended != nil {
		ended(run.snapshot())
	}
	run.sendRest()
	run.unlock()
}

// snapshot returns the record as it stands, with its metrics safely on disk: a point that reached
// a tracker and was then lost to a power cut would be logged again, and doubled there.
func (run *Run) snapshot() *Record {
	_ = run.metrics.Sync() // fails once the file is closed, when it has been synced already
	run.mu.Lock()
	defer run.mu.Unlock()
	r := *run.record
	return &r
}

func (run *Run) warnOnce(err error) {
	if err != nil && !run.warned {
		run.warned = true
		run.notify(fmt.Sprintf("warning: the run goes on, but its record is incomplete: %v", err))
	}
}
