package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress shows how far a job is: a bar on a terminal, an occasional line in a log.
type progress struct {
	w           io.Writer
	label       string
	done, total int
	bar         *progressbar.ProgressBar // nil in a log
	first       int                      // the count at the first update, which a resumed job starts from
	started     time.Time
	logged      time.Time
}

const logInterval = 20 * time.Second

func newProgress(w io.Writer, label string, total int) *progress {
	p := &progress{w: w, label: label, total: total}
	if isTerminal(w) {
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(w), progressbar.OptionSetWidth(16),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(),
			progressbar.OptionShowDescriptionAtLineEnd())
	}
	return p
}

// resize changes the total, for a job that learns its length as it goes.
func (p *progress) resize(total int) {
	if p.bar != nil && total != p.total {
		p.bar.ChangeMax(total)
	}
	p.total = total
}

// update reports that done of the total are finished, with a note such as the current loss.
func (p *progress) update(done int, note string) {
	if p.started.IsZero() {
		p.first, p.started, p.logged = done, time.Now(), time.Now()
	}
	p.done = done
	line := fmt.Sprintf("%s %d/%d", p.label, done, p.total)
	if note != "" {
		line += ", " + note
	}
	if done > p.first && done < p.total {
		left := time.Since(p.started) / time.Duration(done-p.first) * time.Duration(p.total-done)
		line += fmt.Sprintf(", %v left", left.Round(time.Second))
	}
	switch {
	case p.bar != nil:
		p.bar.Describe(line)
		_ = p.bar.Set(done) // a bar that cannot be drawn is no reason to stop the job
	case done == p.total || time.Since(p.logged) >= logInterval:
		fmt.Fprintln(p.w, line)
		p.logged = time.Now()
	}
}

// clear takes the bar off the screen, so that a message can be printed.
func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
