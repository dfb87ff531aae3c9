package track

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// standIn plays MLflow and W&B on loopback, with the rules that a client can trip over. The
// tests in interop/ hold the same client against the real MLflow and W&B's own client.
type standIn struct {
	*httptest.Server
	mu          sync.Mutex
	down        bool
	loseAnswers bool // every other write is done, and then answered with an error
	requests    int
	// refuse, if set, may answer in the server's place.
	refuse       func(http.ResponseWriter, *http.Request) bool
	artifactRoot string
	auth         string
	experiments  map[string]bool
	runs         []*remoteRun
	files        map[string]string

	history  []string // W&B's
	summary  string
	exitCode *int
}

type remoteRun struct {
	status       string
	params, tags map[string]string
	points       []mlflowMetric // as often as they came, as in MLflow's file store
	stage        string
}

// request has the fields of every request.
type request struct {
	Name, Status, Filter string
	Run                  string `json:"run_id"`
	View                 string `json:"run_view_type"`
	Params, Tags         []mlflowPair
	Metrics              []mlflowMetric
	Files                map[string]wandbChunk
	ExitCode             *int
}

func newStandIn(t *testing.T) *standIn {
	s := &standIn{experiments: map[string]bool{}, files: map[string]string{}, artifactRoot: "mlflow-artifacts:"}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *standIn) with(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.down || err != nil {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	if s.refuse != nil && s.refuse(w, r) {
		return
	}
	s.auth = r.Header.Get("Authorization")
	status, answer := s.answer(r, body)
	isWrite := strings.HasSuffix(r.URL.Path, "runs/create") || strings.Contains(string(body), "loss")
	if s.loseAnswers && isWrite {
		if s.requests++; s.requests%2 == 1 {
			status = http.StatusBadGateway
		}
	}
	w.WriteHeader(status)
	fmt.Fprint(w, answer)
}

func (s *standIn) answer(r *http.Request, body []byte) (int, string) {
	const notFound = `{"error_code": "RESOURCE_DOES_NOT_EXIST"}`
	if r.Method == http.MethodPut {
		s.files[strings.TrimPrefix(r.URL.Path, "/api/2.0/mlflow-artifacts/artifacts/")] = string(body)
		return 200, "{}"
	}
	in := request{Run: r.URL.Query().Get("run_id")}
	if len(body) > 0 {
		must(json.Unmarshal(body, &in))
	}
	index := -1
	if _, err := fmt.Sscanf(in.Run, "run%d", &index); err == nil && index >= len(s.runs) {
		return 404, notFound
	}
	switch strings.TrimPrefix(r.URL.Path, mlflowAPI) {
	case "experiments/get-by-name":
		if !s.experiments[r.URL.Query().Get("experiment_name")] {
			return 404, notFound
		}
		return 200, `{"experiment": {"experiment_id": "1"}}`
	case "experiments/create":
		s.experiments[in.Name] = true
		return 200, `{"experiment_id": "1"}`
	case "runs/create":
		s.runs = append(s.runs, &remoteRun{"RUNNING", map[string]string{}, map[string]string{}, nil, "active"})
		s.runs[len(s.runs)-1].log(in)
		return 200, `{"run": ` + s.describe(len(s.runs)-1) + `}`
	case "runs/get":
		return 200, `{"run": ` + s.describe(index) + `}`
	case "runs/search":
		for i, run := range s.runs {
			if strings.HasSuffix(in.Filter, "'"+run.tags["metatrain.id"]+"'") && (run.stage == "active" || in.View == "ALL") {
				return 200, `{"runs": [` + s.describe(i) + `]}`
			}
		}
	case "runs/update":
		s.runs[index].status = in.Status
	case "runs/log-batch":
		return s.runs[index].log(in), "{}"
	case "/graphql":
		return 200, fmt.Sprintf(`{"data": {"upsertBucket": {"inserted": %t, "bucket": {"project": {"name": "p", "entity": {"name": "e"}}}}}}`,
			s.history == nil)
	case "runs/log-inputs":
	default:
		s.stream(in)
	}
	return 200, "{}"
}

func (s *standIn) describe(index int) string {
	var params []mlflowPair
	for key, v := range s.runs[index].params {
		params = append(params, mlflowPair{key, v})
	}
	run, latest := s.runs[index], map[string]mlflowMetric{}
	for _, p := range run.points {
		if p.Step >= latest[p.Key].Step {
			latest[p.Key] = p
		}
	}
	data, _ := json.Marshal(map[string]any{"params": params, "metrics": slices.Collect(maps.Values(latest))})
	return fmt.Sprintf(`{"info": {"run_id": "run%d", "experiment_id": "1", "status": %q, "lifecycle_stage": %q, "artifact_uri": "%s/run%[1]d"},
		"data": %[5]s}`, index, run.status, run.stage, s.artifactRoot, data)
}

func (run *remoteRun) log(in request) (status int) {
	if len(in.Metrics) > 1000 || len(in.Params) > 100 || len(in.Tags) > 100 {
		return 400
	}
	for _, p := range in.Params {
		if old, ok := run.params[p.Key]; ok && old != p.Value {
			return 400
		}
		run.params[p.Key] = p.Value
	}
	for _, p := range in.Tags {
		run.tags[p.Key] = p.Value
	}
	run.points = append(run.points, in.Metrics...)
	return 200
}

func (s *standIn) stream(in request) {
	if chunk, ok := in.Files["wandb-history.jsonl"]; ok {
		s.history = append(s.history[:chunk.Offset], chunk.Content...)
		s.summary = in.Files["wandb-summary.json"].Content[0]
	}
	s.exitCode = in.ExitCode
}

func (s *standIn) points(run int) (n int) {
	s.with(func() {
		if run < len(s.runs) {
			n = len(s.runs[run].points)
		}
	})
	return n
}
