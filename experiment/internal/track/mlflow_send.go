package track

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"metatrain/internal/rest"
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
		if err := m.post(ctx, "log-batch", map[string]any{field: batch}); err != nil {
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
		update := map[string]any{"status": status}
		if r.Status != Running {
			update["end_time"] = r.Ended.UnixMilli()
		}
		if err := m.post(ctx, "update", update); err != nil {
			return err
		}
		m.status = status
	}
	if r.Status == Running {
		return nil
	}
	return m.sendArtifacts(ctx, r)
}

// sendMetrics first asks how far the server is, since a receipt lags when an answer is lost or
// another process sends too, and MLflow's file store keeps a point as often as it gets it.
func (m *mlflow) sendMetrics(ctx context.Context, r *Record) error {
	var latest map[string]int // each metric's last step there
	var batch []mlflowMetric
	end := m.sent.Offset
	flush := func() error {
		if err := logBatches(ctx, m, "metrics", batch, mlflowMetricsPerBatch); err != nil {
			return err
		}
		batch, m.sent.Offset = nil, end
		m.sent.save()
		return nil
	}
	err := r.scan(end, func(row Row) error {
		if latest == nil {
			run, err := m.get(ctx)
			if err != nil {
				return err
			}
			latest = map[string]int{}
			for _, point := range run.Get("data.metrics").Array() {
				latest[point.Get("key").Str] = int(point.Get("step").Int())
			}
		}
		for key, v := range row.Values {
			if step, known := latest[mlflowKey(key)]; !known || row.Step > step { // a metric's steps only go forward
				batch = append(batch, mlflowMetric{mlflowKey(key), v, row.Time, row.Step})
			}
		}
		if end = row.end; len(batch)+len(row.Values) > mlflowMetricsPerBatch { // so another such row would not fit
			return flush()
		}
		return nil
	})
	if err != nil || end == m.sent.Offset {
		return err
	}
	return flush()
}

const mlflowArtifactAPI = "/api/2.0/mlflow-artifacts/artifacts"

func (m *mlflow) sendArtifacts(ctx context.Context, r *Record) error {
	files, err := r.uploads(m.settings)
	if err != nil {
		return err
	}
	store := m.artifactServer()
	if store == nil {
		place, _, _ := strings.Cut(m.artifacts, "://") // the rest may hold a password
		return filesOmitted(fmt.Sprintf("this experiment keeps them outside the server (%s)", m.Quote(place)))
	}
	var tooLarge []string
	for _, file := range files {
		stamp := fmt.Sprint(file.Size(), file.ModTime().UnixMilli())
		if m.sent.Files[file.name] == stamp {
			continue
		}
		switch err := store.put(ctx, file); {
		case rest.RefusalOf(err).Status == http.StatusRequestEntityTooLarge:
			tooLarge = append(tooLarge, file.name)
		case strings.Contains(rest.RefusalOf(err).Message, "--no-serve-artifacts"):
			return filesOmitted("the server takes none")
		case err != nil:
			return fmt.Errorf("uploading %s: %w", file.name, err)
		default:
			m.sent.Files[file.name] = stamp
			m.sent.save()
		}
	}
	if tooLarge != nil {
		return omission{fmt.Errorf("it has all but %s, too large for the server or its proxy", strings.Join(tooLarge, ", "))}
	}
	return nil
}

func filesOmitted(cause string) error {
	return omission{fmt.Errorf("it has the params, metrics and status, but no files, since %s: "+
		"for those, use an experiment created while the server runs with --serve-artifacts", cause)}
}

// artifactServer returns a server whose base is the run's folder, or nil if that is in a bucket or
// on a disk. As with MLflow's own client, a host in the address is an artifacts server of its own,
// and gets the same credentials.
func (m *mlflow) artifactServer() *server {
	u, err := url.Parse(m.artifacts)
	if err != nil {
		return nil
	}
	store := *m.Server
	target, _ := url.Parse(m.Base) // newServer has parsed it
	switch u.Scheme {
	case "mlflow-artifacts":
		target.Host, target.Path = cmp.Or(u.Host, target.Host), path.Join(target.Path, mlflowArtifactAPI, u.Path)
	case "http", "https":
		if target.Scheme == "https" && u.Scheme == "http" { // but never in the clear
			store.Header = m.Header.Clone()
			store.Header.Del("Authorization")
		}
		target = &url.URL{Scheme: u.Scheme, Host: u.Host, Path: path.Join("/", u.Path)}
	default:
		return nil
	}
	store.Base = target.String()
	return &server{&store}
}

func (s server) put(ctx context.Context, upload file) error {
	f, err := os.Open(upload.path)
	if err != nil {
		return err
	}
	defer f.Close()
	ctx, cancel := context.WithTimeout(ctx, 6*checkpointWait)
	defer cancel()
	target := (&url.URL{Path: "/" + upload.name}).EscapedPath()
	_, err = patiently(ctx, func() ([]byte, error) {
		return s.Send(ctx, http.MethodPut, target, io.NewSectionReader(f, 0, upload.Size()), http.Header{"Content-Type": {"application/octet-stream"}})
	})
	return err
}
