package track

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"metatrain/configs"
)

// wandb sends a run to Weights & Biases with the two requests that its own client logs with.
// Its Go SDK is experimental and needs a second binary.
type wandb struct {
	server
	settings        configs.Tracking
	entity, project string
	sent            *receipt
	lastPost        time.Time

	summary    map[string]Value // each metric's latest value
	summarised int64            // the offset into metrics.jsonl that summary covers
}

const (
	wandbHosted        = "https://api.wandb.ai"
	wandbLinesPerBatch = 500
	wandbHeartbeat     = 30 * time.Second // a run that stays silent is shown as crashed
)

func openWandB(settings configs.Tracking, live bool) (tracker, error) {
	key := strings.TrimSpace(os.Getenv("WANDB_API_KEY"))
	if key == "" && settings.WandB.Project == "" && os.Getenv("WANDB_PROJECT") == "" {
		return nil, nil
	}
	saved, err := wandbSettings()
	if err != nil {
		return nil, err
	}
	if sends, err := wandbSends(saved["mode"], live); !sends {
		return nil, err
	}
	project := cmp.Or(settings.WandB.Project, saved["project"], "metatrain")
	if key == "" {
		return nil, fmt.Errorf("the Weights & Biases project %q needs a key: set WANDB_API_KEY", project)
	}
	s, err := newServer(cmp.Or(saved["base_url"], wandbHosted), nil)
	if err != nil {
		return nil, fmt.Errorf("WANDB_BASE_URL, or the host given to `wandb login`, %w", err)
	}
	s.UseBasic("api", key)
	s.AuthHelp = "check WANDB_API_KEY, and that it may write to WANDB_ENTITY"
	return &wandb{
		server: s, settings: settings, summary: map[string]Value{},
		entity: cmp.Or(settings.WandB.Entity, saved["entity"]), project: project,
	}, nil
}

func (w *wandb) String() string { return "Weights & Biases at " + w.Base }

const upsertBucket = `mutation UpsertBucket($name: String, $project: String, $entity: String, $groupName: String,
		$displayName: String, $config: JSONString, $jobType: String, $tags: [String!]) {
	upsertBucket(input: {name: $name, modelName: $project, entityName: $entity, groupName: $groupName,
			displayName: $displayName, config: $config, jobType: $jobType, tags: $tags}) {
		bucket { project { name entity { name } } historyLineCount }
		inserted
	}
}`

// connect creates or updates the run, which has the record's id there too.
func (w *wandb) connect(ctx context.Context, r *Record) (string, error) {
	variables, err := w.describe(r)
	if err != nil {
		return "", err
	}
	answer, err := w.call(ctx, "/graphql", map[string]any{"operationName": "UpsertBucket", "query": upsertBucket, "variables": variables})
	if err != nil {
		return "", err
	}
	if failure := answer.Get("errors.0"); failure.Exists() {
		return "", fmt.Errorf("%s: %s", w.Quote(failure.Get("message").Str), w.AuthHelp)
	}
	upserted := answer.Get("data.upsertBucket")
	entity, project := upserted.Get("bucket.project.entity.name").Str, upserted.Get("bucket.project.name").Str
	if entity == "" || project == "" {
		return "", errors.New("the answer names no project: check WANDB_BASE_URL and WANDB_ENTITY")
	}
	place := url.PathEscape(entity) + "/" + url.PathEscape(project)
	w.sent = loadReceipt(r.Dir, "wandb", w.Base+"/"+place)
	if run := place + "/" + r.ID; w.sent.Run != run || upserted.Get("inserted").Bool() {
		w.sent.reset(run)
	}
	site := strings.Replace(w.Base, wandbHosted, "https://wandb.ai", 1)
	return site + "/" + place + "/runs/" + r.ID, nil
}

// describe returns the variables of upsertBucket.
func (w *wandb) describe(r *Record) (map[string]any, error) {
	config, err := r.Config()
	if err != nil {
		return nil, err
	}
	about := map[string]any{"run": r.facts(), "data": r.Data}
	wrapped := map[string]any{"seed": map[string]any{"value": r.Seed}, "metatrain": map[string]any{"value": about}}
	for key, v := range config {
		wrapped[key] = map[string]any{"value": forJSON(v)}
	}
	encoded, err := json.Marshal(wrapped)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(r.Dir, configFile), err)
	}
	tags := []string{}
	for _, key := range slices.Sorted(maps.Keys(w.settings.Tags)) {
		tags = append(tags, clip(key+":"+w.settings.Tags[key], 64))
	}
	// A group gathers a model's training with its adaptations and evaluations.
	group := r.Name + "-" + r.ID
	if r.Model != nil && r.Model.ID != "" {
		group = r.Model.Name + "-" + r.Model.ID
	}
	variables := map[string]any{
		"name": r.ID, "project": w.project, "displayName": r.Name, "jobType": r.Kind,
		"groupName": cmp.Or(os.Getenv("WANDB_RUN_GROUP"), clip(group, 128)), "config": string(encoded), "tags": tags,
	}
	if w.entity != "" { // otherwise the server takes the key's default
		variables["entity"] = w.entity
	}
	return variables, nil
}

// forJSON lets the infinities of YAML through, and drops empty sections as the official client does.
func forJSON(v any) any {
	switch v := v.(type) {
	case float64:
		return Value(v)
	case map[string]any:
		for key := range v {
			v[key] = forJSON(v[key])
			if section, ok := v[key].(map[string]any); ok && len(section) == 0 {
				delete(v, key)
			}
		}
	}
	return v
}

// wandbChunk is some lines of one of a run's files. The server puts them at their offset, so
// sending them twice doubles nothing.
type wandbChunk struct {
	Offset  int      `json:"offset"`
	Content []string `json:"content"`
}

// The exit codes of W&B's own client; 255 is what it reports for Ctrl-C.
var wandbExitCodes = map[Status]int{Finished: 0, Failed: 1, Killed: 255}

func (w *wandb) catchUp(ctx context.Context, r *Record) error {
	if err := w.sendHistory(ctx, r); err != nil {
		return err
	}
	if r.Status != Running {
		return w.stream(ctx, map[string]any{"complete": true, "exitcode": wandbExitCodes[r.Status]})
	}
	if time.Since(w.lastPost) >= wandbHeartbeat {
		return w.stream(ctx, map[string]any{})
	}
	return nil
}

// sendHistory sends the rows that are unsent. W&B has one line a step, so the rows of a step are
// merged, and a live run's latest step waits in case it gets more.
func (w *wandb) sendHistory(ctx context.Context, r *Record) error {
	var steps []Row
	err := r.scan(min(w.summarised, w.sent.Offset), func(row Row) error {
		maps.Copy(w.summary, row.Values)
		if w.summarised = row.end; row.end <= w.sent.Offset {
			return nil
		}
		if len(steps) == 0 || steps[len(steps)-1].Step != row.Step {
			steps = append(steps, Row{Step: row.Step, Time: row.Time, Values: map[string]Value{}})
		}
		maps.Copy(steps[len(steps)-1].Values, row.Values)
		if steps[len(steps)-1].end = row.end; len(steps) <= wandbLinesPerBatch {
			return nil
		}
		full := steps[:wandbLinesPerBatch]
		steps = steps[wandbLinesPerBatch:]
		return w.sendSteps(ctx, r, full)
	})
	if r.Status == Running {
		steps = steps[:max(0, len(steps)-1)]
	}
	if err != nil || len(steps) == 0 {
		return err
	}
	return w.sendSteps(ctx, r, steps)
}

func (w *wandb) sendSteps(ctx context.Context, r *Record, steps []Row) error {
	history := wandbChunk{Offset: w.sent.Lines}
	for _, row := range steps {
		history.Content = append(history.Content, wandbLine(row, r.Started))
	}
	latest := steps[len(steps)-1]
	latest.Values = w.summary
	summary := wandbChunk{Content: []string{wandbLine(latest, r.Started)}}
	files := map[string]wandbChunk{"wandb-history.jsonl": history, "wandb-summary.json": summary}
	if err := w.stream(ctx, map[string]any{"files": files}); err != nil {
		return err
	}
	w.sent.Offset, w.sent.Lines = latest.end, w.sent.Lines+len(steps)
	w.sent.save()
	return nil
}

func (w *wandb) stream(ctx context.Context, request map[string]any) error {
	_, err := w.call(ctx, "/files/"+w.sent.Run+"/file_stream", request)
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
