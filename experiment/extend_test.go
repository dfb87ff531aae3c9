package experiment

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"metatrain/episodes"
	"metatrain/eval"
	"metatrain/tasks"
)

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}

// firstOnly is a sampler that deals the first dialogues again and again.
type firstOnly struct{ episode episodes.Episode }

func (firstOnly) PerPass() int                   { return 1 }
func (s firstOnly) Episode(int) episodes.Episode { return s.episode }

var shortfall = tasks.Mean("shortfall", "", func(a tasks.Answered) float64 { return float64(len(a.Answer) - len(a.Truth)) })

// opening asks for the system's first turn.
var opening = tasks.Task{Name: "opening", Support: 1, Metrics: []tasks.Metric{{Name: "accuracy"}}, Draw: func(r tasks.Request) (tasks.Exam, error) {
	targets := tasks.TargetsOf(r.Dialogues[1:2], []string{r.Dialogues[0].ID})
	return tasks.Exam{Dialogues: r.Dialogues, Targets: targets[:2]}, nil
}}

var registered = errors.Join(eval.RegisterMetric(shortfall), eval.RegisterTask(opening),
	episodes.RegisterSampler("first", func(ds []episodes.Dialogue, _ episodes.SamplerConfig) (episodes.Source, error) {
		return firstOnly{episodes.Episode{Support: ds[:1], Query: ds[1:2]}}, nil
	}))

func TestAnUnknownOrDoubledNameIsNamed(t *testing.T) {
	must(t, registered)
	wantError(t, eval.RegisterMetric(shortfall), `already a metric named "shortfall"`)
	wantError(t, eval.RegisterTask(opening), `named "opening"`)
	wantError(t, eval.RegisterTask(tasks.Task{Name: "star"}), `named "star"`)
	wantError(t, eval.RegisterTask(tasks.Task{Name: "new", Draw: opening.Draw, Metrics: []tasks.Metric{tasks.Exact("bleu4", "")}}), `"bleu4"`)
	wantError(t, episodes.RegisterSampler("shuffled", func([]episodes.Dialogue, episodes.SamplerConfig) (episodes.Source, error) { return nil, nil }), `"shuffled"`)
	run := micro(t)
	wantError(t, Set(&run.Config, "train.sampler=frist"), `no sampler "frist": it must be one of first, shuffled`)
	_, err := quiet.Evaluate(t.Context(), Evaluation{Metrics: []string{"blue"}})
	wantError(t, err, `no metric "blue"`)
}

func TestARegisteredSamplerDealsTheEpisodes(t *testing.T) {
	var steps int
	r := quiet
	r.Progress = func(p Progress) { steps = p.Total }
	must(t, r.Train(t.Context(), micro(t, "train.sampler=first", "train.steps=0", "train.passes=2")))
	if steps != 2 {
		t.Errorf("two passes of one episode took %d steps", steps)
	}
	wantError(t, r.Train(t.Context(), micro(t, "train.sampler=first", "train.episode_size=3")), "episode 0 of the sampler first has 2 dialogues")
}

func TestOwnDomainsAreHeldOutAndMakeASuite(t *testing.T) {
	own, domains := saveDemo(t, 9)
	run := micro(t, "data.dialogues="+own, "data.validation_domains="+domains[0], "data.test_domains="+domains[1])
	must(t, quiet.Train(t.Context(), run))
	if saved := readFile(t, run.Out, "best", "config.json"); strings.Contains(saved, domains[0]) || strings.Contains(saved, domains[1]) || !strings.Contains(saved, domains[2]) {
		t.Errorf("of %v, the first two are held out, and it trained on %s", domains, saved)
	}
	if logged := readFile(t, run.Out, "record", "metrics.jsonl"); !strings.Contains(logged, domains[0]+"/after") || strings.Contains(logged, domains[1]) {
		t.Errorf("it did not validate on %s alone: %s", domains[0], logged)
	}
	set := TestSet{Dialogues: []string{own}, Domains: domains[1:2], Cross: true, SupportSizes: []int{2, 0}, Episodes: 2, Targets: 1}
	curve, err := quiet.Evaluate(t.Context(), Evaluation{Model: run.Out, TestSet: set, BitsOnly: true, Out: t.TempDir()})
	must(t, err)
	if m := curve[1].Metrics; len(curve) != 2 || m.TestSet.Name != "own.jsonl-"+domains[1]+"-cross-k2-2x1" || len(m.Domains) != 1 || m.Domains[domains[1]] == nil || m.Warnings != nil {
		t.Errorf("the curve ends in %+v, with the warnings %q", m.TestSet, m.Warnings)
	}

	set.Domains = []string{domains[0], "nowhere"}
	_, err = quiet.Evaluate(t.Context(), Evaluation{Model: run.Out, TestSet: set})
	wantError(t, err, `no dialogue is of the domain ["nowhere"]`)
	wantError(t, quiet.Train(t.Context(), micro(t, "data.test_domains=nowhere")), `["nowhere"]`)
	wantError(t, quiet.Train(t.Context(), micro(t, "data.test_domains="+strings.Join(domains, ","))), "nothing left to train on")
	wantError(t, Set(&run.Config, "data.test_domains="+domains[0]), "is in both")
}

func TestAnotherSystemAnswersTheEpisodesOfASuiteOrATask(t *testing.T) {
	own, domains := saveDemo(t, 9)
	for _, set := range []TestSet{
		{Dialogues: []string{own}, Domains: domains[:2], Mixed: true, SupportSizes: []int{3}, Limit: 6},
		{Dialogues: []string{own}, Suite: opening.Name},
	} {
		written, err := quiet.Episodes(t.Context(), set, episodes.System)
		must(t, err)
		var lines []string
		for _, e := range written {
			for _, q := range e.Targets {
				if len(e.Support) != set.SupportSize() || len(q.Context) != q.Turn || slices.ContainsFunc(e.Support, func(d episodes.Dialogue) bool { return d.ID == q.Dialogue }) {
					t.Errorf("%+v is asked with %d dialogues", q, len(e.Support))
				}
				line, _ := json.Marshal(eval.Prediction{Dialogue: q.Dialogue, Turn: q.Turn})
				lines = append(lines, string(line))
			}
		}
		e := Evaluation{Predictions: filepath.Join(t.TempDir(), "answers.jsonl"), Set: []string{"speaker=system"}, TestSet: set, Metrics: []string{"shortfall"}, Out: t.TempDir()}
		must(t, os.WriteFile(e.Predictions, []byte(strings.Join(lines[1:], "\n")), 0o666))
		_, err = quiet.Evaluate(t.Context(), e)
		wantError(t, err, `of dialogue "`+written[0].Targets[0].Dialogue)

		must(t, os.WriteFile(e.Predictions, []byte(strings.Join(lines, "\n")), 0o666))
		results, err := quiet.Evaluate(t.Context(), e)
		must(t, err)
		var bytes float64
		for _, r := range results[0].Records {
			bytes += float64(r.Bytes) / float64(len(lines)) // every domain has equally many targets
		}
		if got := results[0].Metrics.Overall["shortfall"]; !(math.Abs(got.Value+bytes) < 1e-9 && got.Low < got.Value) {
			t.Errorf("empty answers fall short by %+v, want %v with an interval", got, bytes)
		}
	}
}
