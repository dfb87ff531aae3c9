// Package progress shows how far a job is.
package progress

import (
	"fmt"
	"io"
	"os"
	"time"

	"metatrain/model"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Bar shows how far a job is: a bar on a terminal, an occasional line in a log.
type Bar struct {
	w       io.Writer
	label   string
	total   int
	bar     *progressbar.ProgressBar // nil in a log
	first   int                      // the count at the first update, which a resumed job starts from
	started time.Time
	logged  time.Time
}

const logInterval = 20 * time.Second

// New returns the bar of a job that counts some unit.
func New(w io.Writer, label string, total int) *Bar {
	p := &Bar{w: w, label: label, total: total}
	if IsTerminal(w) {
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(w), progressbar.OptionSetWidth(16),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(),
			progressbar.OptionShowDescriptionAtLineEnd())
	}
	return p
}

// Resize changes the total, for a job that learns its length as it goes.
func (p *Bar) Resize(total int) {
	if p.bar != nil && total != p.total {
		p.bar.ChangeMax(total)
	}
	p.total = total
}

// Update reports that done of the total are finished, with a note such as the current loss.
func (p *Bar) Update(done int, note string) {
	if p.started.IsZero() {
		p.first, p.started, p.logged = done, time.Now(), time.Now()
	}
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

// Clear takes the bar off the screen, so that a message can be printed.
func (p *Bar) Clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// IsTerminal reports whether a reader or a writer is one.
func IsTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// Erase returns what takes a progress bar off the screen, so that a message can be printed.
func Erase(w io.Writer) string {
	if IsTerminal(w) {
		return "\r\x1b[K"
	}
	return ""
}

// Downloads returns an observer that shows the progress of each large file.
func Downloads(w io.Writer) func(model.Download) {
	const megabyte = 1e6
	var (
		file  string
		bar   *Bar
		shown int
	)
	return func(d model.Download) {
		done, total := int(d.Done/megabyte), int(d.Total/megabyte)
		if total < 5 {
			return
		}
		if d.File != file {
			file, bar, shown = d.File, New(w, "downloading "+d.File+", MB", total), -1
		}
		if done != shown {
			bar.Update(done, "")
			shown = done
		}
	}
}
