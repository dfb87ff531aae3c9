package track

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/configs"
	"metatrain/internal/rest"
)

// mlflow sends a run over MLflow's REST API. There is no Go client: mlflow-go is a server.
type mlflow struct {
	server
	settings  configs.Tracking
	sent      *receipt
	artifacts string // the run's artifact_uri
	status    string // as the server has it
}

const (
	mlflowAPI      = "/api/2.0/mlflow/"
	mlflowNotFound = "RESOURCE_DOES_NOT_EXIST"
)

type mlflowPair struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

func deleted(info gjson.Result) bool { return info.Get("lifecycle_stage").Str == "deleted" }

func openMLflow(settings configs.Tracking, _ bool) (tracker, error) {
	address := cmp.Or(settings.MLflow.URI, os.Getenv("MLFLOW_TRACKING_URI"))
	if address == "" {
		return nil, nil
	}
	tlsConfig, err := mlflowTLS()
	if err != nil {
		return nil, err
	}
	s, err := newServer(address, tlsConfig)
	if err != nil {
		return nil, fmt.Errorf("the MLflow tracking URI %w (`mlflow server` starts one)", err)
	}
	user, password := os.Getenv("MLFLOW_TRACKING_USERNAME"), os.Getenv("MLFLOW_TRACKING_PASSWORD")
	if user != "" && password != "" {
		s.UseBasic(user, password)
	} else if token := strings.TrimSpace(os.Getenv("MLFLOW_TRACKING_TOKEN")); token != "" {
		s.UseToken("Bearer", token)
	}
	if workspace := os.Getenv("MLFLOW_WORKSPACE"); workspace != "" {
		s.Header.Set("X-MLFLOW-WORKSPACE", workspace)
	}
	s.AuthHelp = "check MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD, or MLFLOW_TRACKING_TOKEN"
	return &mlflow{server: s, settings: settings}, nil
}

func mlflowTLS() (*tls.Config, error) {
	insecure, _ := strconv.ParseBool(os.Getenv("MLFLOW_TRACKING_INSECURE_TLS")) // anything unclear is false
	config := &tls.Config{InsecureSkipVerify: insecure}
	if path := os.Getenv("MLFLOW_TRACKING_SERVER_CERT_PATH"); path != "" {
		config.RootCAs = x509.NewCertPool()
		if pem, err := os.ReadFile(path); err != nil || !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("MLFLOW_TRACKING_SERVER_CERT_PATH: %s is not a readable PEM certificate", path)
		}
	}
	if path := os.Getenv("MLFLOW_TRACKING_CLIENT_CERT_PATH"); path != "" {
		cert, err := tls.LoadX509KeyPair(path, path)
		if err != nil {
			return nil, fmt.Errorf("MLFLOW_TRACKING_CLIENT_CERT_PATH must name a PEM file with a certificate and its key: %w", err)
		}
		config.Certificates = []tls.Certificate{cert}
	}
	return config, nil
}

func (m *mlflow) String() string { return "MLflow at " + m.Base }

func (m *mlflow) receiptIn(recordDir string) *receipt {
	return loadReceipt(recordDir, "mlflow", m.Base+" "+m.Header.Get("X-MLFLOW-WORKSPACE"))
}

func (m *mlflow) connect(ctx context.Context, r *Record) (string, error) {
	m.sent = m.receiptIn(r.Dir)
	run, err := m.findOrCreate(ctx, r)
	if err != nil {
		return "", err
	}
	info := run.Get("info")
	if info.Get("run_id").Str == "" {
		return "", errors.New("the answer names no run: check the address")
	}
	if deleted(info) {
		return "", omission{errors.New("the run has been deleted there, so nothing is sent: restore it to send more")}
	}
	m.sent.Run, m.sent.Experiment = info.Get("run_id").Str, info.Get("experiment_id").Str
	m.artifacts, m.status = info.Get("artifact_uri").Str, info.Get("status").Str
	m.sent.save()
	link := m.Base + "/#/experiments/" + url.PathEscape(m.sent.Experiment) + "/runs/" + url.PathEscape(m.sent.Run)
	link += "?workflowType=machine_learning" // or the page opens among MLflow's tools for tracing agents
	return link, m.describe(ctx, r, run.Get("data.params").Array())
}

func (m *mlflow) findOrCreate(ctx context.Context, r *Record) (run gjson.Result, err error) {
	if m.sent.Run != "" {
		if run, err = m.get(ctx); rest.RefusalOf(err).Code != mlflowNotFound {
			return run, err
		}
	}
	m.sent.reset("")
	experiment, err := m.experiment(ctx)
	if err != nil {
		return run, err
	}
	// The run may be there without a receipt, if the answer to its creation was lost.
	if run, err = m.search(ctx, experiment, r.ID); run.Exists() || err != nil {
		return run, err
	}
	created, err := m.call(ctx, mlflowAPI+"runs/create", map[string]any{
		"experiment_id": experiment, "run_name": r.Name, "start_time": r.Started.UnixMilli(),
		"tags": []mlflowPair{{"metatrain.id", r.ID}, {"mlflow.note.content", mlflowNote(r)}}, // a note is the user's to edit later
	})
	return created.Get("run"), err
}

// get returns the run as the server has it.
func (m *mlflow) get(ctx context.Context) (gjson.Result, error) {
	answer, err := m.call(ctx, mlflowAPI+"runs/get?run_id="+url.QueryEscape(m.sent.Run), nil)
	return answer.Get("run"), err
}

// post sends some fields to one of the routes that change the run.
func (m *mlflow) post(ctx context.Context, route string, fields map[string]any) error {
	fields["run_id"] = m.sent.Run
	_, err := m.call(ctx, mlflowAPI+"runs/"+route, fields)
	return err
}

// search returns the run with a record's id, deleted or not, if there is one.
func (m *mlflow) search(ctx context.Context, experiment, id string) (gjson.Result, error) {
	answer, err := m.call(ctx, mlflowAPI+"runs/search", map[string]any{
		"experiment_ids": []string{experiment}, "filter": "tags.`metatrain.id` = '" + id + "'",
		"order_by": []string{"attributes.run_id"}, "max_results": 1, "run_view_type": "ALL",
	})
	return answer.Get("runs.0"), err
}

// experiment returns the id of the experiment, which it creates if need be.
func (m *mlflow) experiment(ctx context.Context) (string, error) {
	name := cmp.Or(m.settings.MLflow.Experiment, os.Getenv("MLFLOW_EXPERIMENT_NAME"))
	if id := os.Getenv("MLFLOW_EXPERIMENT_ID"); name == "" && id != "" {
		return id, nil
	}
	name = cmp.Or(name, "metatrain")
	lookUp := mlflowAPI + "experiments/get-by-name?experiment_name=" + url.QueryEscape(name)
	answer, err := m.call(ctx, lookUp, nil)
	if rest.RefusalOf(err).Code == mlflowNotFound {
		kind := []mlflowPair{{"mlflow.experimentKind", "custom_model_development"}}
		answer, err = m.call(ctx, mlflowAPI+"experiments/create", map[string]any{"name": name, "tags": kind})
	}
	if rest.RefusalOf(err).Code == "RESOURCE_ALREADY_EXISTS" { // another run of a sweep was quicker
		answer, err = m.call(ctx, lookUp, nil)
	}
	if deleted(answer.Get("experiment")) {
		return "", fmt.Errorf("the experiment %q has been deleted: restore it, or set MLFLOW_EXPERIMENT_NAME to another", name)
	}
	return cmp.Or(answer.Get("experiment_id").Str, answer.Get("experiment.experiment_id").Str), err
}

// modelRun returns the run that made r's model, if this server has it.
func (m *mlflow) modelRun(ctx context.Context, r *Record) (gjson.Result, error) {
	if r.Model == nil || !validID.MatchString(r.Model.ID) {
		return gjson.Result{}, nil
	}
	run, err := m.search(ctx, m.sent.Experiment, r.Model.ID)
	if other := m.receiptIn(r.Model.Record).Experiment; !run.Exists() && err == nil && other != "" && other != m.sent.Experiment {
		run, _ = m.search(ctx, other, r.Model.ID) // it may be closed to this user, and the link is a nicety
	}
	return run, err
}

// describe sends the params that the server lacks, the tags and the data.
func (m *mlflow) describe(ctx context.Context, r *Record, existing []gjson.Result) error {
	all, err := r.Params()
	if err != nil {
		return err
	}
	params, tags := map[string]string{}, map[string]string{}
	for key, v := range all {
		params[mlflowKey(key)] = clip(v, mlflowValueLength)
	}
	for _, p := range existing {
		// A param cannot change, so what a resumed run does differently becomes a tag.
		key := p.Get("key").Str
		if v, ok := params[key]; ok && v != p.Get("value").Str {
			tags["resumed."+key] = v
		}
		delete(params, key)
	}
	maps.Copy(tags, m.settings.Tags)
	for key, v := range r.facts() {
		tags["metatrain."+key] = v
	}
	if u, err := user.Current(); err == nil {
		tags["mlflow.user"] = u.Username
	}
	tags["mlflow.source.name"], tags["mlflow.source.type"] = "metatrain "+r.Kind, "LOCAL"
	parent, err := m.modelRun(ctx, r)
	if err != nil {
		return err
	}
	if info := parent.Get("info"); info.Exists() && !deleted(info) {
		tags["mlflow.parentRunId"] = info.Get("run_id").Str
	}
	if err := m.logPairs(ctx, "params", params); err != nil {
		return err
	}
	if err := m.logPairs(ctx, "tags", tags); err != nil {
		return err
	}
	return m.logData(ctx, r)
}

// logData lists the data as MLflow's datasets, by which it can filter and group runs.
func (m *mlflow) logData(ctx context.Context, r *Record) error {
	var inputs []any
	for _, d := range r.Data {
		if d.SHA256 == "" {
			continue
		}
		source, _ := json.Marshal(map[string]string{"uri": d.Path, "sha256": d.SHA256}) // cannot fail for strings
		inputs = append(inputs, map[string]any{"dataset": map[string]string{
			"name": filepath.Base(d.Path), "digest": clip(d.SHA256, 16), "source_type": "local", "source": string(source),
		}})
	}
	if len(inputs) == 0 {
		return nil
	}
	return m.post(ctx, "log-inputs", map[string]any{"datasets": inputs})
}

// mlflowNote tells a visitor to the run's page what its metrics mean.
func mlflowNote(r *Record) string {
	meaning := map[string]string{
		"train": "`validation/before` and `validation/after` are bits a byte on unseen domains, before and after " +
			"adapting to a few of their dialogues. Lower is better.",
		"adapt": "`adapt/loss` is the loss on the support dialogues themselves, so it does not measure generalisation.",
		"eval":  "Overall scores are means over domains. For bits a byte and perplexity, lower is better.",
	}
	return fmt.Sprintf("%s When the run has ended, **%s** under Artifacts sums it up.\n\n`metatrain %s` on %s.",
		meaning[r.Kind], ReportFile, r.Kind, r.Hardware)
}
