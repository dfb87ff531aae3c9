package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"metatrain/episodes"
)

// Another system is given the episodes of a test, and its predictions are scored.

// Episode is what a system is given to answer some targets. It holds no true answer, though a later
// target's context may hold an earlier one's.
type Episode struct {
	Number  int                 `json:"episode"`
	Support []episodes.Dialogue `json:"support"`
	Targets []Query             `json:"targets"`
}

// Query is a target as it is asked. Its Prediction has the same Dialogue and Turn.
type Query struct {
	Dialogue string           `json:"dlg_id"`
	Turn     int              `json:"predict_turn"`
	Domain   string           `json:"domain"`
	Speaker  episodes.Speaker `json:"speaker"`
	Context  []episodes.Turn  `json:"context"`
}

// Episodes returns the test for another system to answer, in the order in which [Test.ScorePredictions]
// takes the answers. A support set whose targets are not next to each other comes more than once.
func (t Test) Episodes(ctx context.Context, o Options) (all []Episode, _ error) {
	e, err := t.begin(ctx, o)
	if err != nil {
		return nil, err
	}
	for i, r := range e.records {
		if i == 0 || r.Episode != e.records[i-1].Episode {
			all = append(all, Episode{Number: r.Episode, Support: append([]episodes.Dialogue{}, t.lessons(e.support(r))...)})
		}
		last := &all[len(all)-1]
		last.Targets = append(last.Targets, Query{r.Dialogue, r.Turn, r.Domain, r.Speaker, r.Context})
	}
	return all, nil
}

// WriteEpisodes writes a file with one episode a line, whole or not at all.
func WriteEpisodes(path string, all []Episode) error { return writeLines(path, all) }

// ScorePredictions scores another system's answers as [Test.Run] scores a model's; replies, beside TF-IDF
// retrieval. Every target needs a prediction. A turn that is asked for several times takes its own in order.
func (t Test) ScorePredictions(ctx context.Context, predictions []Prediction, o Options) (Result, error) {
	o.BitsOnly = false // a submission has none
	e, err := t.begin(ctx, o)
	if err != nil {
		return Result{}, err
	}
	system := cmp.Or(o.System, submitted)
	responses := map[Prediction][]string{} // keyed without the response
	for _, p := range predictions {
		key := Prediction{Dialogue: p.Dialogue, Turn: p.Turn}
		responses[key] = append(responses[key], p.Response)
	}
	var missing []Record
	for _, r := range e.records {
		key := Prediction{Dialogue: r.Dialogue, Turn: r.Turn}
		if len(responses[key]) == 0 {
			missing = append(missing, r)
			continue
		}
		r.Replies[system], responses[key] = Reply{Text: responses[key][0]}, responses[key][1:]
	}
	if len(missing) > 0 {
		return Result{}, fmt.Errorf("%d of the %d targets have no prediction, first turn %d of dialogue %.40q: give the test set that the predictions were made for",
			len(missing), len(e.records), missing[0].Turn, missing[0].Dialogue)
	}
	if spare := len(predictions) - len(t.Targets); spare > 0 {
		e.warn(fmt.Sprintf("%d of the %d predictions repeat a target or answer none, and are not scored", spare, len(predictions)))
	}
	return e.result(ctx, system)
}

// Prediction is one line of a DSTC8 submission.
type Prediction struct {
	Dialogue string `json:"dlg_id"`
	Turn     int    `json:"predict_turn"`
	Response string `json:"response"`
}

// ReadPredictions reads a DSTC8 submission: a folder with a results.jsonl for each domain, or one such file.
func ReadPredictions(path string) (predictions []Prediction, _ error) {
	names := []string{""}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		names = filesIn(path, submissionFiles)
	}
	for _, name := range names {
		more, err := readLines(filepath.Join(path, name), parsePrediction)
		if err != nil {
			return nil, err
		}
		predictions = append(predictions, more...)
	}
	if len(predictions) == 0 {
		return nil, fmt.Errorf("%s holds no prediction: a submission has a DOMAIN/%s for each domain", path, submissionFile)
	}
	return predictions, nil
}

var errPredictionShape = errors.New(`a line of a submission is {"dlg_id": ID, "predict_turn": N, "response": TEXT}`)

func parsePrediction(line []byte) (Prediction, error) {
	var raw struct {
		Dialogue json.RawMessage `json:"dlg_id"`       // a string or a number
		Turn     json.Number     `json:"predict_turn"` // DSTC8's README quotes it
		Response *string         `json:"response"`
	}
	err := json.Unmarshal(line, &raw)
	if errors.As(err, new(*json.SyntaxError)) {
		return Prediction{}, fmt.Errorf("%w; %w", err, errPredictionShape)
	}
	var p Prediction
	if json.Unmarshal(raw.Dialogue, &p.Dialogue) != nil && json.Unmarshal(raw.Dialogue, new(json.Number)) == nil {
		p.Dialogue = string(raw.Dialogue)
	}
	turn, turnErr := strconv.Atoi(string(raw.Turn))
	if err != nil || turnErr != nil || p.Dialogue == "" || raw.Response == nil {
		return Prediction{}, fmt.Errorf("a field is missing or of the wrong type; %w", errPredictionShape)
	}
	p.Turn, p.Response = turn, *raw.Response
	return p, nil
}
