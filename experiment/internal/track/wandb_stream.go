package track

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// wandbChunk is some lines of one of a run's files. The server puts them at their offset, so
// sending them twice doubles nothing.
type wandbChunk struct {
	Offset  int      `json:"offset"`
	Content []string `json:"content"`
}

// The exit codes of W&B's own client; 255 is what it reports for Ctrl-C.
var wandbExitCodes = map[Status]int{Finished: 0, Failed: 1, Killed: 255}

func (w *wandb) catchUp(ctx context.Context, r *Record) error {
	for {
		rows, end, err := w.nextRows(r)
		if err != nil {
			return err
		}
		if len(rows) == 0 {
			break
		}
		if err := w.sendRows(ctx, r, rows, end); err != nil {
			return err
		}
	}
	if r.Status != Running {
		return w.stream(ctx, map[string]any{"complete": true, "exitcode": wandbExitCodes[r.Status]})
	}
	if time.Since(w.lastPost) >= wandbHeartbeat {
		return w.stream(ctx, map[string]any{})
	}
	return nil
}

// nextRows returns a batch of unsent history, and the offset of its end. W&B has one line a step,
// so the rows of a step are merged, and a live run's latest step waits in case it gets more.
func (w *wandb) nextRows(r *Record) (rows []Row, end int64, err error) {
	var open *Row
	var openEnd int64
	err = r.scan(w.sent.Offset, func(row Row, rowEnd int64) bool {
		if open != nil && open.Step == row.Step && open.Values != nil {
			maps.Copy(open.Values, row.Values)
			openEnd = rowEnd
			return true
		}
		if open != nil {
			rows, end = append(rows, *open), openEnd
		}
		open, openEnd = &row, rowEnd
		return len(rows) < wandbLinesPerBatch
	})
	if open != nil && r.Status != Running && len(rows) < wandbLinesPerBatch {
		rows, end = append(rows, *open), openEnd
	}
	return rows, end, err
}

func (w *wandb) sendRows(ctx context.Context, r *Record, rows []Row, end int64) error {
	err := r.scan(w.summarised, func(row Row, rowEnd int64) bool {
		if rowEnd <= end {
			maps.Copy(w.summary, row.Values)
			w.summarised = rowEnd
		}
		return rowEnd < end
	})
	if err != nil {
		return err
	}
	history := wandbChunk{Offset: w.sent.Lines}
	for _, row := range rows {
		history.Content = append(history.Content, wandbLine(row, r.Started))
	}
	latest := rows[len(rows)-1]
	latest.Values = w.summary
	summary := wandbChunk{Content: []string{wandbLine(latest, r.Started)}}
	files := map[string]wandbChunk{"wandb-history.jsonl": history, "wandb-summary.json": summary}
	if err := w.stream(ctx, map[string]any{"files": files}); err != nil {
		return err
	}
	w.sent.Offset, w.sent.Lines = end, w.sent.Lines+len(rows)
	w.sent.save()
	return nil
}

func (w *wandb) stream(ctx context.Context, request map[string]any) error {
	err := w.call(ctx, "/files/"+w.sent.Run+"/file_stream", request, nil)
	if err == nil {
		w.lastPost = time.Now()
	}
	return err
}

// wandbLine writes a row in Python's dialect of JSON, where NaN and Infinity are bare words.
func wandbLine(row Row, started time.Time) string {
	var line strings.Builder
	fmt.Fprintf(&line, `{"_step":%d,"_timestamp":%.3f,"_runtime":%.3f`,
		row.Step, float64(row.Time)/1000, float64(row.Time-started.UnixMilli())/1000)
	for _, key := range slices.Sorted(maps.Keys(row.Values)) {
		name, _ := json.Marshal(key)              // cannot fail for a string
		value, _ := row.Values[key].MarshalJSON() // nor for a Value
		fmt.Fprintf(&line, ",%s:%s", name, bytes.Trim(value, `"`))
	}
	return line.String() + "}"
}
