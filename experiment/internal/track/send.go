package track

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"metatrain/configs"
	"metatrain/internal/output"
	"metatrain/internal/retry"
)

// A tracker is one dashboard's view of one run.
type tracker interface {
	// String names the dashboard and its address, without any secret.
	String() string
	// connect finds or creates the run there, sends its description, and returns a link to it.
	connect(ctx context.Context, r *Record) (link string, err error)
	// catchUp sends whatever the dashboard lacks. Repeating any part of it doubles nothing.
	catchUp(ctx context.Context, r *Record) error
}

// trackers returns the dashboards that the settings and the environment switch on. One that is
// set up wrongly is an error, and does not hide the other.
func trackers(s configs.Tracking, live bool) (found []tracker, errs []error) {
	for _, open := range []func(configs.Tracking, bool) (tracker, error){openMLflow, openWandB} {
		if t, err := open(s, live); err != nil {
			errs = append(errs, err)
		} else if t != nil {
			found = append(found, t)
		}
	}
	return found, errs
}

// errNoTracker means that neither the settings nor the environment name a dashboard.
var errNoTracker = errors.New("no tracker is set up: set MLFLOW_TRACKING_URI or WANDB_API_KEY")

// omission is what a dashboard will never take, however often it is asked. The rest has been sent.
type omission struct{ error }

// Sync sends what the dashboards lack of a record, and returns the links of those that have all
// that they will take. What they will not is told to warn.
func Sync(ctx context.Context, r *Record, s configs.Tracking, warn func(string)) (links []string, err error) {
	found, errs := trackers(s, false)
	if len(found)+len(errs) == 0 {
		return nil, errNoTracker
	}
	for _, t := range found {
		d := delivery{tracker: t}
		switch err := d.insist(ctx, r); {
		case errors.As(err, new(omission)):
			warn(fmt.Sprintf("%v: %v", t, err))
		case err != nil:
			errs = append(errs, fmt.Errorf("%v: %w", t, err))
			continue
		}
		if d.link != "" {
			links = append(links, d.link)
		}
	}
	return links, errors.Join(errs...)
}

var retryPause = 500 * time.Millisecond // a variable, so that tests need not wait

// delivery is the state of the sending to one tracker.
type delivery struct {
	tracker
	link      string
	connected bool
}

func (d *delivery) try(ctx context.Context, r *Record) error {
	if !d.connected {
		link, err := d.connect(ctx, r)
		if err != nil {
			return err
		}
		d.link = link
	}
	err := d.catchUp(ctx, r)
	d.connected = err == nil // a server that comes back may have lost the run
	return err
}

// insist rides out a hiccup, but not an outage.
func (d *delivery) insist(ctx context.Context, r *Record) error {
	return retry.Policy{Attempts: 3, Pause: retryPause}.Do(ctx, func() error { return d.try(ctx, r) })
}

// receipt is what one destination is known to have of a record. It only saves work: without it
// everything is sent again, and nothing is doubled.
type receipt struct {
	path string

	Run        string            `json:"run"`                  // the destination's name for the run
	Experiment string            `json:"experiment,omitempty"` // MLflow
	Offset     int64             `json:"offset"`               // into metrics.jsonl
	Lines      int               `json:"lines,omitempty"`      // of W&B's history
	Files      map[string]string `json:"files,omitempty"`      // stamps by name
}

func loadReceipt(recordDir, kind, destination string) *receipt {
	name := fmt.Sprintf("%s-%.6x.json", kind, sha256.Sum256([]byte(destination)))
	c := &receipt{path: filepath.Join(recordDir, sentDir, name)}
	if data, err := os.ReadFile(c.path); err != nil || json.Unmarshal(data, c) != nil || c.Offset < 0 {
		c.reset("")
	}
	return c
}

func (c *receipt) reset(run string) { *c = receipt{path: c.path, Run: run} }

// save ignores errors, so that a record on a read-only disk can still be sent.
func (c *receipt) save() { _ = output.WriteJSON(c.path, c) }
