package star

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Labels that mean the same in every schema.
const (
	hello        = "hello"
	anythingElse = "anything_else"
	outOfScope   = "out_of_scope"

	query      = "query"
	queryCheck = "query_check"
	queryBook  = "query_book"

	available   = "available"
	unavailable = "unavailable"
	success     = "query_success"
	failure     = "query_failure"
)

func isQuery(label string) bool { return label == query || label == queryCheck || label == queryBook }

// isOutcome reports whether a condition is the knowledge base's to say.
func isOutcome(label string) bool {
	return label == available || label == unavailable || label == success || label == failure
}

func isFarewell(label string) bool {
	return label == "bye" || strings.HasSuffix(label, "_bye") || strings.HasPrefix(label, "goodbye")
}

func isNothingFound(label string) bool { return strings.HasSuffix(label, "nothing_found") }

// sortNodes tells the actions from the conditions, which have an edge out and none in. The graph
// starts at hello, or else at its first source.
func (s *Schema) sortNodes(nodes, sources []string) {
	if s.start = sources[0]; slices.Contains(sources, hello) {
		s.start = hello
	}
	reached := slices.Collect(maps.Values(s.edges))
	for _, node := range nodes {
		if s.edges[node] != "" && node != s.start && !isQuery(node) && !slices.Contains(reached, node) {
			s.conditions = append(s.conditions, node)
		} else {
			s.actions = append(s.actions, node)
		}
	}
}

// guessBranches attaches the conditions that no list has placed. STAR's files have no lists: only
// its flow charts, which are pictures, show where a condition comes.
func (s *Schema) guessBranches() {
	placed := slices.Concat(slices.Collect(maps.Values(s.branches))...)
	loose := slices.DeleteFunc(slices.Clone(s.conditions), func(c string) bool { return slices.Contains(placed, c) })
	among := func(labels ...string) []string {
		return slices.DeleteFunc(labels, func(label string) bool { return !slices.Contains(loose, label) })
	}
	others := slices.DeleteFunc(slices.Clone(loose), func(c string) bool { return isOutcome(c) || c == "yes" || c == "no" })
	for _, action := range s.actions {
		switch {
		case s.edges[action] != "" || s.branches[action] != nil || action == anythingElse || isFarewell(action):
		case action == queryCheck && len(among(available, unavailable)) > 0:
			s.branches[action] = among(available, unavailable)
		case isQuery(action):
			s.branches[action] = among(success, failure)
		case s.leadsTo(action) == "":
		case strings.ContainsAny(s.texts[action], "?？") && len(among("yes", "no")) > 0:
			s.branches[action] = among("yes", "no")
		default:
			s.branches[action] = others
		}
	}
}

// leadsTo returns the first node with an edge to an action, or "".
func (s *Schema) leadsTo(action string) string {
	return first(slices.Concat(s.conditions, s.actions), func(node string) bool { return s.edges[node] == action })
}

// next follows the graph from the last action, or from "" at the start, without heeding what was
// said. At a branch it takes the first way, which is yes, available or success.
func (s *Schema) next(last string) string {
	switch {
	case last == "":
		return s.start
	case s.edges[last] != "":
		return s.edges[last]
	case len(s.branches[last]) > 0:
		return s.edges[s.branches[last][0]]
	case last != anythingElse && !isFarewell(last) && s.has(anythingElse):
		return anythingElse
	}
	return cmp.Or(first(s.actions, isFarewell), last)
}

func (s *Schema) has(action string) bool { return slices.Contains(s.actions, action) }

func first(labels []string, fits func(string) bool) string {
	if i := slices.IndexFunc(labels, fits); i >= 0 {
		return labels[i]
	}
	return ""
}
