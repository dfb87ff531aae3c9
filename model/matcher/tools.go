package matcher

import (
	"cmp"
	"slices"
)

// tool is what the support set's calls show of one.
type tool struct {
	calls     int
	arguments []*argument
	replies   []*Example     // that follow its results
	keys      map[string]int // how many of those have each
	status    string         // the field that chooses the reply without being worded in it
	hasStatus bool
	lists     bool
}

type argument struct {
	Place // its first
	uses  int
}

// findTools collects the calls of each tool, and the replies to its results.
func (s *Support) findTools() {
	worded := map[string]bool{}
	for _, e := range s.examples {
		for _, p := range e.Places {
			worded[p.field] = true
		}
		if result := e.Before.Last(); result.Role == Result {
			t := s.tools[result.Tool]
			t.replies, t.lists = append(t.replies, e), t.lists || result.hits > 1
		}
		if e.Role == Call {
			s.tools[e.Tool] = cmp.Or(s.tools[e.Tool], &tool{keys: map[string]int{}})
			s.tools[e.Tool].addCall(e)
		}
	}
	for _, t := range s.tools {
		t.findStatus(worded)
	}
}

func (t *tool) addCall(e *Example) {
	t.calls++
	for _, p := range e.Places {
		if a := find(t.arguments, func(a *argument) bool { return a.Key == p.Key }); a != nil {
			a.uses++
		} else {
			t.arguments = append(t.arguments, &argument{p, 1})
		}
	}
}

// findStatus takes, of the keys that are never worded and have few values, the one that most results have.
func (t *tool) findStatus(worded map[string]bool) {
	const few = 4
	var keys []string
	values := map[string]map[string]bool{}
	for _, e := range t.replies {
		for _, m := range e.Before.Last().Mentions {
			if t.keys[m.Key]++; values[m.Key] == nil {
				keys, values[m.Key] = append(keys, m.Key), map[string]bool{}
			}
			values[m.Key][m.folded] = true
		}
	}
	for _, key := range keys {
		if !worded[key] && len(values[key]) <= few && t.decides(key) && (!t.hasStatus || t.keys[key] > t.keys[t.status]) {
			t.status, t.hasStatus = key, true
		}
	}
}

// decides reports whether each of a key's values goes with one kind of reply: with failures alone, or with none.
func (t *tool) decides(key string) bool {
	failed := map[string]bool{}
	for _, e := range t.replies {
		value := e.Before.Last().field(key)
		if was, met := failed[value]; met && was != e.Acts.Has(Failure) {
			return false
		}
		failed[value] = e.Acts.Has(Failure)
	}
	// Where all went alike, a field that varies has decided nothing.
	return len(failed) == 1 || len(t.replies) < 2*len(failed) || slices.ContainsFunc(t.replies, func(e *Example) bool { return e.Acts.Has(Failure) != t.replies[0].Acts.Has(Failure) })
}

// byKey returns the first field with a key, or nil.
func byKey(fields []*Mention, key string) *Mention {
	return find(fields, func(f *Mention) bool { return f.Key == key })
}

func (t *Turn) field(key string) string {
	return cmp.Or(byKey(t.Mentions, key), new(Mention)).folded
}

// unlikelyFailure is the chance of a failure from which a status that the support set lacks counts as one.
const unlikelyFailure = 0.02

// SameOutcome reports whether a result had the outcome that an example followed. Where the support set has
// its status, only examples with that status do. Otherwise it goes by whether the result is a failure, as is
// one that is empty. None fits a result that has none of the tool's usual fields, which is an error.
func (s *Support) SameOutcome(result *Turn, e *Example) bool {
	t, then := s.tools[result.Tool], e.Before.Last()
	if t == nil || then.Role != Result {
		return false
	}
	failed := result.Acts.Has(Failure)
	if status := result.field(t.status); t.hasStatus {
		if slices.ContainsFunc(t.replies, func(other *Example) bool { return other.Before.Last().field(t.status) == status }) && status != "" {
			return then.field(t.status) == status
		}
		failed = result.Acts[Failure] > unlikelyFailure
	}
	switch {
	case len(result.Mentions) == 0 && len(t.keys) == 0:
		return true
	case len(result.Mentions) == 0:
		failed = true
	case !slices.ContainsFunc(result.Mentions, func(m *Mention) bool { return t.keys[m.Key] > 0 }):
		return false
	}
	return failed == (e.Acts.Has(Failure) || len(then.Mentions) == 0)
}

// Lists reports whether a tool's results in the support set have several hits, of which its agent words one.
func (s *Support) Lists(tool string) bool { return s.tools[tool] != nil && s.tools[tool].lists }

// returns reports whether some result of the support set has a field with this one's key.
func (s *Support) returns(field *Mention) bool {
	for _, t := range s.tools {
		if t.keys[field.Key] > 0 {
			return true
		}
	}
	return false
}

// failed goes by the examples that followed the same outcome. With none, any doubt makes a result a failure.
func (s *Support) failed(result *Turn) bool {
	if t := s.tools[result.Tool]; t != nil {
		if i := slices.IndexFunc(t.replies, func(e *Example) bool { return s.SameOutcome(result, e) }); i >= 0 && t.replies[i].Acts.Has(Failure) {
			return true
		}
	}
	return result.Acts[Failure] > unlikelyFailure || !slices.ContainsFunc(result.Mentions, s.returns)
}

// Plain reports whether "done" or "failed", which is all that a prompt says of a result's outcome, is enough. It is
// not for an error, which has none of the usual fields, nor for a new status that is no failure, such as "on hold".
func (s *Support) Plain(result *Turn) bool {
	if !slices.ContainsFunc(result.Mentions, s.returns) {
		return false
	}
	for name, t := range s.tools {
		sameStatus := func(e *Example) bool {
			return !t.hasStatus || e.Before.Last().field(t.status) == result.field(t.status)
		}
		if (name == result.Tool || s.tools[result.Tool] == nil) && slices.ContainsFunc(t.replies, sameStatus) {
			return true
		}
	}
	return s.failed(result)
}
