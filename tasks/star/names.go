package star

import (
	"fmt"
	"slices"
	"strings"
)

// custom is the label of a suggestion that the wizard rewrote. No schema has it.
const custom = "custom"

// naming is how the model writes the actions that it may take in a dialogue. No two share a name.
type naming struct {
	labels, names []string
	ownDomain     string // its name is left out of the labels' words
}

// nameByWords calls each action by the words of its label, which is all that is known of it without
// the schema. A task's own domain is left out, so that hotel_ask_day is a word learned in other tasks.
func nameByWords(schemas []*Schema) naming {
	n := naming{labels: []string{custom}}
	for _, s := range schemas {
		n.labels = append(n.labels, s.actions...)
	}
	n.labels = slices.Compact(slices.Sorted(slices.Values(n.labels)))
	if len(schemas) == 1 {
		n.ownDomain = domainOf(schemas[0].task)
	}
	for _, label := range n.labels {
		n.names = append(n.names, words(label))
	}
	for _, label := range n.labels {
		if isFarewell(label) && len(schemas) == 1 {
			n.rename(label, "bye")
		} else {
			n.rename(label, n.wordsOf(label))
		}
	}
	return n
}

// nameByPlace calls an action by its place in the graph where it has one: "ask 2" is the second last
// question before the query, and "if unavailable" is what follows that outcome. Places recur from
// task to task, as labels do not, so what a model has learned of them holds in a new task.
// Among several tasks a place would be ambiguous.
func nameByPlace(schemas []*Schema) naming {
	n := nameByWords(schemas)
	if len(schemas) > 1 {
		return n
	}
	s := schemas[0]
	for _, action := range s.actions {
		if place := s.placeOf(action); place != "" {
			n.rename(action, place)
		}
	}
	return n
}

func (s *Schema) placeOf(action string) string {
	if slices.Contains([]string{hello, "ask_name", anythingElse}, action) || isQuery(action) || isFarewell(action) || isNothingFound(action) {
		return "" // every task calls these the same
	}
	before := s.leadsTo(action)
	switch {
	case before == success && !slices.Contains(s.branches[queryCheck], success) || isQuery(before):
		return "report"
	case before == success:
		return "if " + available
	case before == failure:
		return "if failed"
	case isOutcome(before):
		return "if " + before
	}
	node := action
	for steps := 1; steps <= len(s.actions); steps++ { // the graph may have a loop
		if node = s.edges[node]; isQuery(node) {
			return fmt.Sprintf("ask %d", steps)
		}
	}
	if before != "" {
		return "follow up"
	}
	return ""
}

// rename gives an action a name, unless another has it already.
func (n naming) rename(label, name string) {
	if !slices.Contains(n.names, name) {
		n.names[slices.Index(n.labels, label)] = name
	}
}

// of returns an action's name. The corpus has a few actions that their task's schema lacks.
func (n naming) of(label string) string {
	if i := slices.Index(n.labels, label); i >= 0 {
		return n.names[i]
	}
	return n.wordsOf(label)
}

func (n naming) wordsOf(label string) string {
	return words(strings.TrimPrefix(label, n.ownDomain+"_"))
}

func domainOf(task string) string {
	domain, _, _ := strings.Cut(task, "_")
	return domain
}
