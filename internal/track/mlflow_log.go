package track

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

// MLflow's limits.
const (
	mlflowMetricsPerBatch = 1000
	mlflowPairsPerBatch   = 100
	mlflowKeyLength       = 250
	mlflowValueLength     = 6000
)

type mlflowMetric struct {
	Key       string `json:"key"`
	Value     Value  `json:"value"`
	Timestamp int64  `json:"timestamp"`
	Step      int    `json:"step"`
}

func (m *mlflow) logPairs(ctx context.Context, field string, values map[string]string) error {
	var pairs []mlflowPair
	for _, key := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, mlflowPair{mlflowKey(key), clip(values[key], mlflowValueLength)})
	}
	return logBatches(ctx, m, field, pairs, mlflowPairsPerBatch)
}

func logBatches[T any](ctx context.Context, m *mlflow, field string, entries []T, size int) error {
	for batch := range slices.Chunk(entries, size) {
		if err := m.call(ctx, mlflowAPI+"runs/log-batch", map[string]any{"run_id": m.sent.Run, field: batch}, &struct{}{}); err != nil {
			return err
		}
	}
	return nil
}

var notInMLflowKey = regexp.MustCompile(`[^/\pL\pN_.\- ]`)

// mlflowKey spells a key so that MLflow takes it. Where that loses something, a checksum keeps
// two keys from becoming one.
func mlflowKey(key string) string {
	plain := strings.ReplaceAll(key, "@", "_at_")
	safe := notInMLflowKey.ReplaceAllString(plain, "_")
	if path.Clean(safe) != safe || strings.HasPrefix(safe, "/") || strings.HasPrefix(safe, ".") {
		safe = strings.NewReplacer("/", "_", ".", "_").Replace(safe)
	}
	if safe == plain && safe != "" && len(safe) <= mlflowKeyLength {
		return safe
	}
	return fmt.Sprintf("%s-%08x", clip(safe, mlflowKeyLength-9), crc32.ChecksumIEEE([]byte(key)))
}

// catchUp leaves the artifacts until last, so that a slow upload cannot cost the run its status.
func (m *mlflow) catchUp(ctx context.Context, r *Record) error {
	if err := m.sendMetrics(ctx, r); err != nil {
		return err
	}
	// A finished run can be resumed and finish again, so an end is always sent, for its time.
	if status := strings.ToUpper(string(r.Status)); status != m.status || r.Status != Running {
		update := map[string]any{"run_id": m.sent.Run, "status": status}
		if r.Status != Running {
			update["end_time"] = r.Ended.UnixMilli()
		}
		if err := m.call(ctx, mlflowAPI+"runs/update", update, &struct{}{}); err != nil {
			return err
		}
		m.status = status
	}
	if r.Status == Running {
		return nil
	}
	return m.sendArtifacts(ctx, r)
}

// sendMetrics may repeat a batch whose answer was lost. MLflow drops a point that it already has
// with the same value, step and time, and the record fixes all three.
func (m *mlflow) sendMetrics(ctx context.Context, r *Record) error {
	for more := true; more; {
		var batch []mlflowMetric
		end := m.sent.Offset
		more = false
		err := r.scan(end, func(row Row, rowEnd int64) bool {
			if more = len(batch) > 0 && len(batch)+len(row.Values) > mlflowMetricsPerBatch; more {
				return false
			}
			for key, v := range row.Values {
				batch = append(batch, mlflowMetric{mlflowKey(key), v, row.Time, row.Step})
			}
			end = rowEnd
			return true
		})
		if err != nil || len(batch) == 0 {
			return err
		}
		if err := logBatches(ctx, m, "metrics", batch, mlflowMetricsPerBatch); err != nil {
			return err
		}
		m.sent.Offset = end
		m.sent.save()
	}
	return nil
}

func (m *mlflow) sendArtifacts(ctx context.Context, r *Record) error {
	files, err := r.uploads(m.settings)
	if err != nil {
		return err
	}
	root, err := m.artifactPath()
	if err != nil {
		return err
	}
	if m.sent.Files == nil {
		m.sent.Files = map[string]string{}
	}
	for _, file := range files {
		if m.sent.Files[file.name] == file.stamp {
			continue
		}
		if err := m.put(ctx, (&url.URL{Path: path.Join(root, file.name)}).EscapedPath(), file.path); err != nil {
			return fmt.Errorf("uploading %s: %w", file.name, err)
		}
		m.sent.Files[file.name] = file.stamp
		m.sent.save()
	}
	return nil
}

// artifactPath returns where on the tracking server the run's files go.
func (m *mlflow) artifactPath() (string, error) {
	const proxy = "/api/2.0/mlflow-artifacts/artifacts"
	u, err := url.Parse(m.artifacts)
	if err == nil && u.Scheme == "mlflow-artifacts" {
		return path.Join(proxy, u.Path), nil
	}
	if _, rest, ok := strings.Cut(m.artifacts, proxy); ok {
		return proxy + rest, nil
	}
	return "", errors.New("it has the params, metrics and status, but takes no files for this experiment: " +
		"use an experiment created while the server runs with --serve-artifacts")
}

func (m *mlflow) put(ctx context.Context, target, file string) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 6*checkpointWait)
	defer cancel()
	_, err = m.do(ctx, http.MethodPut, target, "application/octet-stream", f, info.Size())
	return err
}
