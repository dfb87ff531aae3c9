package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Custom is the label of a reply that the system worded itself. No schema has it.
const Custom = "custom"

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

// IsQuery reports whether an action is a look-up, which says nothing.
func IsQuery(label string) bool { return label == query || label == queryCheck || label == queryBook }

// isOutcome reports whether a condition is the knowledge base's to say.
func isOutcome(label string) bool {
	return label == available || label == unavailable || label == success || label == failure
}

// isFarewell reports whether an action ends the dialogue.
func isFarewell(label string) bool {
	return label == "bye" || strings.HasSuffix(label, "_bye") || strings.HasPrefix(label, "goodbye")
}

func isNothingFound(label string) bool { return strings.HasSuffix(label, "nothing_found") }

// sortNodes tells the actions from the conditions, which have an edge out and none in. The graph
// starts at hello, or else at its first source.
func (s *Schema) sortNodes(nodes, sources []string) {
	if s.Start = sources[0]; slices.Contains(sources, hello) {
		s.Start = hello
	}
	reached := slices.Collect(maps.Values(s.Edges))
	for _, node := range nodes {
		if s.Edges[node] != "" && node != s.Start && !IsQuery(node) && !slices.Contains(reached, node) {
			s.Conditions = append(s.Conditions, node)
		} else {
			s.Actions = append(s.Actions, node)
		}
	}
}

// guessBranches attaches the conditions that no list has placed. STAR's files have no lists: only
// its flow charts, which are pictures, show where a condition comes.
func (s *Schema) guessBranches() {
	placed := slices.Concat(slices.Collect(maps.Values(s.Branches))...)
	loose := slices.DeleteFunc(slices.Clone(s.Conditions), func(c string) bool { return slices.Contains(placed, c) })
	among := func(labels ...string) []string {
		return slices.DeleteFunc(labels, func(label string) bool { return !slices.Contains(loose, label) })
	}
	others := slices.DeleteFunc(slices.Clone(loose), func(c string) bool { return isOutcome(c) || c == "yes" || c == "no" })
	for _, action := range s.Actions {
		switch {
		case s.Edges[action] != "" || s.Branches[action] != nil || action == anythingElse || isFarewell(action):
		case action == queryCheck && len(among(available, unavailable)) > 0:
			s.Branches[action] = among(available, unavailable)
		case IsQuery(action):
			s.Branches[action] = among(success, failure)
		case s.LeadsTo(action) == "":
		case strings.ContainsAny(s.Texts[action], "?？") && len(among("yes", "no")) > 0:
			s.Branches[action] = among("yes", "no")
		default:
			s.Branches[action] = others
		}
	}
}

// LeadsTo returns the first node with an edge to an action, or "".
func (s *Schema) LeadsTo(action string) string {
	return first(slices.Concat(s.Conditions, s.Actions), func(node string) bool { return s.Edges[node] == action })
}

// Ways returns the actions that may come straight after one, or after "" at the start.
func (s *Schema) Ways(last string) (next []string) {
	if last == "" || s.Edges[last] != "" {
		return []string{cmp.Or(s.Edges[last], s.Start)}
	}
	for _, condition := range s.Branches[last] {
		next = append(next, s.Edges[condition])
	}
	return next
}

// Next follows the graph without heeding what was said. At a branch it takes the first way, which is yes, available or success.
func (s *Schema) Next(last string) string {
	switch ways := s.Ways(last); {
	case len(ways) > 0:
		return ways[0]
	case last != anythingElse && !isFarewell(last) && s.Has(anythingElse):
		return anythingElse
	}
	return cmp.Or(first(s.Actions, isFarewell), last)
}

// Has reports whether a label is one of the actions.
func (s *Schema) Has(action string) bool { return slices.Contains(s.Actions, action) }

// Places are what Place returns, but for the number after "ask".
var Places = []string{
	hello, anythingElse, outOfScope, query, queryCheck, queryBook, Custom, "bye", "nothing found",
	"ask", "report", "if available", "if unavailable", "if failed", "follow up", "aside",
}

// Place says where an action stands in the graph, in terms that all schemas share: "ask 2" is the second
// last question before a query, and "if unavailable" is what follows that outcome.
func (s *Schema) Place(action string) string {
	switch before := s.LeadsTo(action); {
	case action == hello, action == anythingElse, action == outOfScope, action == Custom, IsQuery(action):
		return action
	case isFarewell(action):
		return "bye"
	case isNothingFound(action):
		return "nothing found"
	case before == success && !slices.Contains(s.Branches[queryCheck], success) || IsQuery(before):
		return "report"
	case before == success:
		return "if " + available
	case before == failure:
		return "if failed"
	case isOutcome(before):
		return "if " + before
	case slices.ContainsFunc(s.Path(action), IsQuery):
		return fmt.Sprintf("ask %d", slices.IndexFunc(s.Path(action), IsQuery))
	case before != "":
		return "follow up"
	}
	return "aside"
}

// Path returns the actions that the edges lead through, from one on.
func (s *Schema) Path(action string) (path []string) {
	for ; action != "" && !slices.Contains(path, action); action = s.Edges[action] {
		path = append(path, action)
	}
	return path
}

func first(labels []string, fits func(string) bool) string {
	if i := slices.IndexFunc(labels, fits); i >= 0 {
		return labels[i]
	}
	return ""
}
