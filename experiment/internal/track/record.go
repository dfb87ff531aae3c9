// Package track keeps the record of a run in a local folder, and copies it to dashboards.
//
// The folder is the only source: a run writes to it and to nothing else, and each tracker reads
// it back from where it left off. Live logging and a later sync are therefore the same code, and
// an outage costs no memory.
package track

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"go.yaml.in/yaml/v4"

	"metatrain/configs"
	"metatrain/internal/output"
	"metatrain/internal/settings"
)

// Folder is the name of the record inside a run's output folder.
const Folder = "record"

// ReportFile is the page in a record that is sent along with it, if someone has written one.
const ReportFile = "report.html"

// format is the version of a record. Every release must open every earlier one.
const format = 1

// The other contents of a record.
const (
	runFile     = "run.json"
	configFile  = "config.yaml"
	metricsFile = "metrics.jsonl"
	lockFile    = "lock"
	eventsDir   = "tensorboard"
	sentDir     = "sent"
	earlierDir  = "earlier"
)

// Status is how far a run got.
type Status string

// The states of a run.
const (
	Running  Status = "running"
	Finished Status = "finished"
	Failed   Status = "failed"
	Killed   Status = "killed"
)

// Record describes a run. It is the content of run.json.
type Record struct {
	Dir string `json:"-"` // the folder that holds run.json

	Format    int              `json:"format"`
	ID        string           `json:"id"`
	Kind      string           `json:"kind"`
	Name      string           `json:"name"`
	Status    Status           `json:"status"`
	Error     string           `json:"error,omitempty"`
	Started   time.Time        `json:"started"`
	Ended     time.Time        `json:"ended,omitzero"`
	ResumedAt []int            `json:"resumed_at,omitempty"` // the step that each resumption started from
	Seed      uint64           `json:"seed"`
	Version   string           `json:"version"`
	Hardware  Hardware         `json:"hardware"`
	Data      []Checksum       `json:"data"`
	Model     *Origin          `json:"model,omitempty"`
	Settings  configs.Tracking `json:"track"`
	Artifacts []Artifact       `json:"artifacts,omitempty"`
}

// Origin is the model that a run started from, and the run that made it if that is known.
type Origin struct {
	Path   string `json:"path"`
	ID     string `json:"run_id,omitempty"`
	Name   string `json:"run_name,omitempty"`
	Record string `json:"record,omitempty"`
}

// An id becomes part of paths, addresses and search filters.
var validID = regexp.MustCompile(`^[0-9a-z]+$`)

// Open reads the record in dir, which is a run's output folder or the record itself. A run whose
// process is gone without having ended it is reported as killed.
func Open(dir string) (*Record, error) {
	if _, err := os.Stat(filepath.Join(dir, runFile)); err != nil {
		dir = filepath.Join(dir, Folder)
	}
	// Look at the lock first: a run that ends in between has by then written how it ended.
	// Where the file system cannot tell, the run gets the benefit of the doubt.
	alive := output.Held(filepath.Join(dir, lockFile))
	r, err := readRecord(dir)
	if err == nil && r.Status == Running && !alive {
		r.Status, r.Ended = Killed, r.Started
		err = r.scan(0, func(row Row) error {
			r.Ended = time.UnixMilli(row.Time).UTC()
			return nil
		})
	}
	return r, err
}

func readRecord(dir string) (*Record, error) {
	path := filepath.Join(dir, runFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r := &Record{Dir: dir}
	err = json.Unmarshal(data, r)
	switch {
	case r.Format > format:
		return nil, fmt.Errorf("%s has format %d, and this release reads up to %d: upgrade metatrain", path, r.Format, format)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	case r.Format < 1 || !validID.MatchString(r.ID):
		return nil, fmt.Errorf("%s is not the record of a metatrain run: it lacks a format or an id", path)
	}
	return r, nil
}

// Find returns the records under the given folders, oldest first, which puts a model's run before
// the runs that use it. It returns those it could read even if there is an error.
func Find(dirs ...string) ([]*Record, error) {
	var records []*Record
	var errs []error
	for _, dir := range dirs {
		// The trailing separator makes the walk follow dir itself if it is a link.
		errs = append(errs, filepath.WalkDir(dir+string(filepath.Separator), func(path string, d fs.DirEntry, err error) error {
			if err == nil && d.Name() == runFile && isRecordFolder(filepath.Dir(path)) {
				var r *Record
				if r, err = Open(filepath.Dir(path)); err == nil && !slices.ContainsFunc(records, r.same) {
					records = append(records, r)
				}
			}
			errs = append(errs, err)
			return nil
		}))
	}
	slices.SortStableFunc(records, func(a, b *Record) int { return a.Started.Compare(b.Started) })
	return records, errors.Join(errs...)
}

// isRecordFolder keeps another program's run.json from being taken for ours.
func isRecordFolder(dir string) bool {
	dir = output.Absolute(dir)
	return filepath.Base(dir) == Folder || filepath.Base(filepath.Dir(dir)) == earlierDir
}

func (r *Record) same(other *Record) bool { return r.ID == other.ID }

// Replaced reports whether a later run has taken over this run's output folder.
func (r *Record) Replaced() bool { return filepath.Base(filepath.Dir(r.Dir)) == earlierDir }

// Config returns the run's resolved configuration.
func (r *Record) Config() (config map[string]any, _ error) {
	path := filepath.Join(r.Dir, configFile)
	data, err := os.ReadFile(path)
	if err := yaml.Unmarshal(data, &config); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return config, err
}

// Params returns the configuration with dotted keys, and the seed.
func (r *Record) Params() (map[string]string, error) {
	config, err := r.Config()
	params := settings.Flatten(config)
	params["seed"] = fmt.Sprint(r.Seed)
	return params, err
}

// facts is what a dashboard shows about a run besides its configuration.
func (r *Record) facts() map[string]string {
	facts := map[string]string{"id": r.ID, "kind": r.Kind, "version": r.Version, "hardware": r.Hardware.String()}
	if r.Model != nil && r.Model.ID != "" {
		facts["model_run"] = r.Model.ID
	}
	if len(r.ResumedAt) > 0 {
		facts["resumed_at"] = fmt.Sprint(r.ResumedAt)
	}
	return facts
}

func (r *Record) save() error { return output.WriteJSON(filepath.Join(r.Dir, runFile), r) }
