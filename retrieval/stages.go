package retrieval

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"metatrain/internal/registry"
)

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

// stages holds each Source, Guard and Feature. They share one set of names, so that reply.without can name any.
var stages = registry.Registry[any]{Kind: "stage"}

func init() {
	for name, stage := range map[string]any{
		"by_meaning": Source(fromMatcher), "answers": Source(fromTable), "samples": Source(fromModel), "precedents": Source(precedents),
		"values": Guard(ownValues), "repeats": Guard(movesOn), "consent": Guard(hasConsent), "lookups": Guard(grounded),
		"likelihood": Feature(likelihood),
		"greedy":     true, "exact": true, "facts": true, "agreement": true, "refine": true, // parts of those, which can only be switched off
	} {
		register(name, stage)
	}
}

func register(name string, stage any) {
	if strings.ContainsAny(name, " \t\n,=") {
		panic(fmt.Sprintf("retrieval: %q is no name for a stage", name))
	} else if err := stages.Add(name, stage); err != nil {
		panic(err)
	}
}

// enabled yields, once each, those of the named stages that are a T and that reply.without leaves on.
func enabled[T any](s Settings, named []string) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for i, name := range named {
			stage, _ := stages.Get(name) // What is not there is no T.
			if value, ok := stage.(T); ok && s.on(name) && !slices.Contains(named[:i], name) && !yield(name, value) {
				return
			}
		}
	}
}

// checkNames returns an error unless each name is that of a T.
func checkNames[T any](key string, named []string) error {
	known := slices.Sorted(maps.Keys(maps.Collect(enabled[T](Settings{}, stages.Names()))))
	if i := slices.IndexFunc(named, func(name string) bool { return !slices.Contains(known, name) }); i >= 0 {
		return fmt.Errorf("%s names %q, but this program has only %s", key, named[i], strings.Join(known, ", "))
	}
	return nil
}
