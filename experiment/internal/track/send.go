package track

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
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

// omission is what a dashboard will never take, however often it is asked. The rest has been sent.
type omission struct{ error }

// Variables, so that tests need not wait.
var (
	sendInterval = 2 * time.Second
	retryPause   = 500 * time.Millisecond

	// How long the end of a run waits for its trackers.
	finishWait     = 20 * time.Second
	killedWait     = 5 * time.Second
	checkpointWait = 10 * time.Minute
)

// ErrNoTracker says that neither a run's settings nor the environment name a dashboard.
var ErrNoTracker = errors.New("no tracker is set up: set MLFLOW_TRACKING_URI or WANDB_API_KEY")

// Sync sends what the dashboards lack of a record, and returns the links of those that have all
// that they will take. What they will not is told to warn.
func Sync(ctx context.Context, r *Record, s configs.Tracking, warn func(string)) (links []string, err error) {
	found, errs := trackers(s, false)
	if len(found)+len(errs) == 0 {
		return nil, ErrNoTracker
	}
	for _, t := range found {
		d := delivery{tracker: t, announce: func(string) {}}
		if err := d.complete(ctx, r, warn); err != nil {
			errs = append(errs, err)
		} else if d.link != "" {
			links = append(links, d.link)
		}
	}
	return links, errors.Join(errs...)
}

// startSending gives each tracker a goroutine, and returns a function that waits a bounded time for them
// to send the rest. The end of a run must not cancel a request: the server might still act on it, after
// the requests that follow, and so create the run twice. Only giving up does.
func (run *Run) startSending(s configs.Tracking) (finish func()) {
	if s.Offline {
		return func() {}
	}
	found, errs := trackers(s, true)
	for _, err := range errs {
		run.notify(fmt.Sprintf("warning: %v; the run goes on, and `metatrain sync` can send it later", err))
	}
	ctx, giveUp := context.WithCancelCause(context.Background())
	senders, ended := new(sync.WaitGroup), make(chan struct{})
	for _, t := range found {
		senders.Go(func() {
			d := &delivery{tracker: t, announce: run.notify}
			run.follow(ctx, d, ended)
			if err := d.complete(ctx, run.snapshot(), func(omitted string) { run.notify("warning: " + omitted) }); err != nil {
				run.notify(fmt.Sprintf("warning: %v; send the rest with: metatrain sync %s", err, output.Absolute(run.Dir)))
			}
		})
	}
	return func() {
		wait := finishWait
		if run.snapshot().Status == Killed {
			wait = killedWait
		} else if s.SendCheckpoint {
			wait = checkpointWait
		}
		defer time.AfterFunc(wait, func() { giveUp(fmt.Errorf("not done after %v", wait)) }).Stop()
		close(ended)
		senders.Wait()
	}
}

// follow sends what is new every few seconds until the run has ended, and backs off while the tracker
// fails. It tries again whatever the cause, since in a long run even a refusal may be put right.
func (run *Run) follow(ctx context.Context, d *delivery, ended <-chan struct{}) {
	defer func() { <-ended }()
	for pause, r := sendInterval, run.snapshot(); r.Status == Running; r = run.snapshot() {
		err, failing := d.try(ctx, r), pause > sendInterval
		if err != nil && !failing {
			run.notify(fmt.Sprintf("warning: %v: %v; the run goes on, and its local record keeps everything", d, err))
		} else if err == nil && failing {
			run.notify(fmt.Sprintf("%v has caught up", d))
		}
		if pause = min(2*pause, time.Minute); err == nil {
			pause = sendInterval
		}
		select {
		case <-time.After(pause):
		case <-ended:
		}
	}
}

// delivery is the state of the sending to one tracker.
type delivery struct {
	tracker
	announce  func(string) // hears of the run's link
	link      string
	connected bool
}

func (d *delivery) try(ctx context.Context, r *Record) error {
	if !d.connected {
		link, err := d.connect(ctx, r)
		if err != nil {
			return err
		} else if link != d.link {
			d.link = link
			d.announce("tracking at " + link)
		}
	}
	err := d.catchUp(ctx, r)
	d.connected = err == nil // a server that comes back may have lost the run
	return err
}

// complete sends all that is left. It rides out a hiccup, but not an outage. An omission is told to warn.
func (d *delivery) complete(ctx context.Context, r *Record, warn func(string)) error {
	switch err := (retry.Policy{Attempts: 3, Pause: retryPause}).Do(ctx, func() error { return d.try(ctx, r) }); {
	case errors.As(err, new(omission)):
		warn(fmt.Sprintf("%v: %v", d, err))
	case err != nil:
		return fmt.Errorf("%v: %w", d, err)
	}
	return nil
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
	c := &receipt{path: filepath.Join(recordDir, sentDir, name), Files: map[string]string{}}
	if data, err := os.ReadFile(c.path); err != nil || json.Unmarshal(data, c) != nil || c.Offset < 0 || c.Files == nil {
		c.reset("")
	}
	return c
}

func (c *receipt) reset(run string) { *c = receipt{path: c.path, Run: run, Files: map[string]string{}} }

// save ignores errors, so that a record on a read-only disk can still be sent.
func (c *receipt) save() { _ = output.WriteJSON(c.path, c) }
