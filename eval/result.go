// Package eval measures how well a model predicts replies in domains it has only just been shown.
//
// [Test.Run] follows the protocol of DSTC8's fast-adaptation track: for each support set a fresh copy of
// the model is adapted, then asked for the target turns. Its scores come by domain and overall,
// with 95% intervals, beside two baselines. docs/evaluation.md defines every metric and file.
package eval

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"metatrain/episodes"
	"metatrain/tasks"
)

// formatVersion is the version of metrics.json and targets.jsonl that this package writes.
const formatVersion = 1

// The systems that a result can hold.
const (
	Adapted   = "adapted"     // the model, adapted to each support set
	Unadapted = "unadapted"   // the model as it was given
	TFIDF     = "tfidf"       // the support reply whose context has the most similar words
	submitted = "predictions" // another system's submission
	Prompted  = "prompted"    // a server's model, shown each support set in its prompt
	// tfidfLastTurn is TFIDF with one turn of context rather than two. CrossWOZ has it as well, since
	// there it is the stronger for the system's turns.
	tfidfLastTurn = "tfidf_last_turn"
)

// Result is one evaluation: its scores, and the replies that they were computed from.
type Result struct {
	Metrics Metrics
	Records []Record // in the order of the test set
}

// Metrics is the content of metrics.json.
type Metrics struct {
	FormatVersion int `json:"format_version"`
	// System is the system that Overall and Domains describe: Adapted, Prompted or "predictions".
	System    string              `json:"system"`
	Overall   Scores              `json:"overall"`
	Domains   map[string]Scores   `json:"domains"`
	Baselines map[string]Baseline `json:"baselines"` // by system
	TestSet   TestSet             `json:"test_set"`
	// Model names what was evaluated, and Settings holds its settings under their dotted keys.
	Model    string         `json:"model"`
	Settings map[string]any `json:"settings"`
	Warnings []string       `json:"warnings,omitempty"`
	// Breakdown, for CrossWOZ, holds the scores by "speaker", by the "domain" of a turn's acts and by
	// "goal_type", and within each by the group's name. For spans it holds them by "slot".
	Breakdown map[string]map[string]Group `json:"breakdown,omitempty"`
	// Usage is what a prompted model's replies cost.
	Usage *Usage `json:"usage,omitempty"`
	// BitsOnly says that no replies were asked for.
	BitsOnly bool `json:"bits_only,omitempty"`
}

// Group holds the scores on some of the targets.
type Group struct {
	Targets   int                 `json:"targets"`
	Overall   Scores              `json:"overall"`
	Baselines map[string]Baseline `json:"baselines"` // by system
}

// Usage counts tokens as the server does, those of cached replies too.
type Usage struct {
	Replies      int `json:"replies"`
	Cached       int `json:"cached"`
	PromptTokens int `json:"prompt_tokens"`
	ReplyTokens  int `json:"reply_tokens"`
}

// Scores maps a metric's name, such as "bleu4", to its estimate. A metric that does not apply to a
// system is absent.
type Scores map[string]Estimate

func (s Scores) has(m Metric) bool { _, has := s[m.Name]; return has }

// Estimate is a score with its 95% interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Baseline holds the scores of a system that was run on the same targets for comparison.
type Baseline struct {
	Overall Scores            `json:"overall"`
	Domains map[string]Scores `json:"domains,omitempty"` // a group of a breakdown has none
	// Gain is the evaluated system's overall score minus this one's, with a paired interval.
	Gain Scores `json:"gain"`
}

// TestSet describes what was asked. Scores compare only where the fingerprints are equal.
type TestSet struct {
	Name string `json:"name"`
	// Fingerprint is a SHA-256 over the targets, their support sets and the text of both.
	Fingerprint string `json:"fingerprint"`
	Targets     int    `json:"targets"`
	Episodes    int    `json:"episodes"`
	// SupportSize is the number of dialogues in the largest support set.
	SupportSize int                   `json:"support_size"`
	Domains     map[string]TestDomain `json:"domains"`
	// Task names the benchmark task, if it is one. Where that is Pooled, an overall score is of all targets
	// together, not the mean over domains. ByDialogue says that dialogues are resampled, never episodes.
	Task       string `json:"task,omitempty"`
	Pooled     bool   `json:"pooled,omitempty"`
	ByDialogue bool   `json:"by_dialogue,omitempty"`
}

// String tells one test set from another.
func (t TestSet) String() string {
	return fmt.Sprintf("%s (%s, fingerprint %.8s)", t.Name, plural(t.Targets, "target"), t.Fingerprint)
}

// TestDomain describes one domain's part of a test set.
type TestDomain struct {
	Targets  int `json:"targets"`
	Episodes int `json:"episodes"`
	// Tokens is what the overlap scores count: "words" or, for Chinese, "characters".
	Tokens string `json:"tokens"`
	// Resampled is the bootstrap's unit: "episodes", "dialogues" or "targets".
	Resampled string `json:"resampled"`
}

// Record is one line of targets.jsonl: a target and what each system made of it.
type Record struct {
	Dialogue string `json:"dlg_id"`
	Turn     int    `json:"predict_turn"`
	Domain   string `json:"domain"`
	Task     string `json:"task"`
	// Episode numbers the support set, from 0. Targets with the same number shared an adaptation.
	Episode   int              `json:"episode"`
	Support   []string         `json:"support_dlgs"`
	Context   []episodes.Turn  `json:"context"`
	Speaker   episodes.Speaker `json:"speaker"`
	Reference string           `json:"reference"` // the true reply
	Bytes     int              `json:"bytes"`     // its length in UTF-8
	Replies   map[string]Reply `json:"replies"`   // by system
}

// Reply is one system's answer to a target. A system without a model has no Bits, Tokens or Rank.
type Reply struct {
	Text       string      `json:"response"`
	Source     string      `json:"source,omitempty"` // "generated" or "retrieved"
	Candidates []Candidate `json:"candidates,omitempty"`
	Confidence float64     `json:"confidence,omitempty"` // as in agent.Reply
	// Bits is −log2 of the true reply's probability, over its Tokens, end mark included.
	Bits   float64 `json:"bits,omitempty"`
	Tokens int     `json:"tokens,omitempty"`
	// Rank is the true reply's place, from 1, among itself and 19 distractors.
	Rank int `json:"rank,omitempty"`
	// Cosines holds its likeness in meaning to the true reply, by metric, for those that were asked for.
	Cosines map[string]float64 `json:"cosines,omitempty"`
	// Counts are what a task's judge made of it.
	Counts tasks.Counts `json:"counts,omitempty"`
}

// Candidate is a reply that a system considered.
type Candidate struct {
	Text   string  `json:"text"`
	Source string  `json:"source"`
	Score  float64 `json:"score"`
}

// Of returns the metrics as if one of the baselines, or the system itself, were all that was evaluated.
func (m Metrics) Of(system string) Metrics {
	if b, isBaseline := m.Baselines[system]; isBaseline {
		m.System, m.Overall, m.Domains = system, b.Overall, b.Domains
	}
	return m
}

func baselinesOf(m Metrics) []string { return slices.Sorted(maps.Keys(m.Baselines)) }

// Curve is the results of one model on the same turns, at rising support sizes.
type Curve []Result

// MarshalJSON encodes the curve as curve.json holds it.
func (c Curve) MarshalJSON() ([]byte, error) {
	type point struct {
		SupportSize int `json:"support_size"`
		Metrics
	}
	points := make([]point, len(c))
	for i, r := range c {
		points[i] = point{r.Metrics.TestSet.SupportSize, r.Metrics}
	}
	return json.Marshal(map[string]any{"format_version": formatVersion, "curve": points})
}
