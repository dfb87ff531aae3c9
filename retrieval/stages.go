// Package retrieval indexes a support set, and chooses a reply in three stages. Sources propose
// candidates, guards remove what must not be said, and a ranker scores what is left. A confidence
// then decides between the winner and the fallback.
//
// [Settings] choose the stages by name, and a program can add its own with [RegisterSource],
// [RegisterGuard] and [RegisterFeature].
package retrieval

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"metatrain/internal/registry"
	"metatrain/model/matcher"
)

// Where a reply can come from. A registered source's candidates bear its name.
const (
	Generated = "generated"
	Retrieved = "retrieved" // word for word from the support set
	Edited    = "edited"    // a support reply with this dialogue's values
	Called    = "call"      // no words, but a call to a tool
	Stated    = "facts"     // a sentence of the request's facts
	Fallback  = "fallback"  // one of the settings' own sentences
)

// Candidate is a reply that was considered.
type Candidate struct {
	Text   string    `json:"text"`
	Source string    `json:"source"`
	Score  float64   `json:"score"`          // its agreement with the others, or the next-utterance head's logit
	From   *Citation `json:"from,omitempty"` // the support turn that it was made from
	Call   *Call     `json:"call,omitempty"` // in place of a text
}

// Citation names a turn of the support set.
type Citation struct {
	Dialogue string `json:"dialogue"`
	Turn     int    `json:"turn"` // counted from 0; of a call, the turn that came after it
}

// Call asks the application to run a tool.
type Call struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"` // an object
}

// Proposal is a candidate as its source offers it.
type Proposal struct {
	Candidate
	// Votes is its weight in the agreement that the others are scored by. A sample has 1.
	Votes float64

	number      int               // among a request's proposals
	backsItself bool              // in a consensus
	match       *matcher.Proposal // nil unless the matcher made it
	refined     *refined          // nil unless a generator has worded it from the matcher's drafts
	standsIn    bool              // it is a stock sentence in place of that
}

// A Source proposes replies.
type Source func(ctx context.Context, q *Query) ([]Proposal, error)

// A Guard reports whether a proposal may be said.
type Guard func(q *Query, p Proposal) bool

// A Feature returns one number for each proposal, which the ranker adds in with the weight that
// reply.features gives it.
type Feature func(ctx context.Context, q *Query, proposals []Proposal) ([]float64, error)

// RegisterSource makes a source available to reply.sources. Like the other two, it is meant for an
// init function, and panics if the name is taken or is not a single word.
func RegisterSource(name string, s Source) { register(name, s) }

// RegisterGuard makes a guard available to reply.guards.
func RegisterGuard(name string, g Guard) { register(name, g) }

// RegisterFeature makes a feature available to reply.features.
func RegisterFeature(name string, f Feature) { register(name, f) }

// part stands for a part of a built-in stage, which reply.without can switch off.
type part struct{}

// stage is a Source, a Guard, a Feature or a part. All share one set of names, so that reply.without can name any.
type stage struct {
	name  string
	value any
}

var stages = registry.Registry[stage]{Kind: "stage"}

func register(name string, value any) {
	if strings.ContainsAny(name, " \t\n,=") {
		panic(fmt.Sprintf("retrieval: %q is no name for a stage", name))
	} else if err := stages.Add(name, stage{name, value}); err != nil {
		panic(err)
	}
}

// enabled yields, once each, those of the named stages that are a T and that reply.without leaves on.
func enabled[T any](s Settings, list []string) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for i, name := range list {
			named, _ := stages.Get(name) // What is not there is no T.
			if value, ok := named.value.(T); ok && s.on(name) && !slices.Contains(list[:i], name) && !yield(name, value) {
				return
			}
		}
	}
}

// checkNames returns an error unless each name is that of a T.
func checkNames[T any](key string, list []string) error {
	var known []string
	for _, s := range stages.All() {
		if _, ok := s.value.(T); ok {
			known = append(known, s.name)
		}
	}
	for _, name := range list {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%s names %q, but this program has only %s", key, name, strings.Join(distinct(known), ", "))
		}
	}
	return nil
}

// names splits a setting's list at commas and spaces.
func names(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }
