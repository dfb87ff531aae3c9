// Package schema reads a task's schema, which is its replies and a graph of their order, in the format of
// STAR (Mosig, Mehri and Kober, 2020). A schema lets a model act in a task of which it has seen no dialogue.
package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/internal/text"
)

// Schema says how a task is done: what the system can say, and in which order.
//
// A node of its graph is an action, which the system takes, or a condition, which is something that
// the user or the knowledge base says and on which the system's next action depends.
type Schema struct {
	Task       string
	Start      string              // the first action
	Actions    []string            // in the order of the file
	Conditions []string            // likewise
	Texts      map[string]string   // of every node
	Edges      map[string]string   // from a node to the action that follows it
	Branches   map[string][]string // from an action without an edge to the conditions that may follow it

	listedBy map[string]string // from a condition to the first action whose list has it
}

// Blank matches a place for a value in a reply, such as {day} or {balance:d}, and captures its name.
var Blank = regexp.MustCompile(`\{(\w+)(?::\w)?\}`)

const (
	maxNodes    = 500
	schemaShape = `a schema is {"task": NAME, "replies": {LABEL: TEXT, ...}, "graph": {LABEL: NEXT LABEL, ...}}`
)

// Read reads a schema in the format of STAR's tasks/NAME/NAME.json.
func Read(path string) (*Schema, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Decode(file, path, strings.NewReplacer())
}

// Decode is Read for a file that is open. Its errors have that name, and edits are made to its text first.
func Decode(file io.Reader, name string, edits *strings.Replacer) (*Schema, error) {
	content, err := text.Read(file, name, 1, "a schema; "+schemaShape)
	if err != nil {
		return nil, err
	}
	return parse(name, edits.Replace(content))
}

// parser keeps the first fault that it meets.
type parser struct {
	name, content string
	err           error
}

func (p *parser) fail(offset int, format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("%s:%d: %s", p.name, 1+strings.Count(p.content[:offset], "\n"), fmt.Sprintf(format, args...))
	}
}

func parse(name, content string) (*Schema, error) {
	p := &parser{name: name, content: content}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(content), new(json.RawMessage))); ok {
		p.fail(max(0, int(syntax.Offset)-1), "%v; %s", syntax, schemaShape)
		return nil, p.err
	}
	nodes, replies := p.members("replies")
	sources, graph := p.members("graph")
	if p.err != nil {
		return nil, p.err
	}
	s := &Schema{Texts: map[string]string{}, listedBy: map[string]string{}, Edges: map[string]string{}, Branches: map[string][]string{}}
	s.Task = cmp.Or(gjson.Get(content, "task").Str, strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)))
	for i, label := range nodes {
		if s.Texts[label] = replies[i].Str; strings.TrimSpace(replies[i].Str) == "" {
			p.fail(replies[i].Index, "the reply %.40q has no text: give it one, as a string", label)
		}
	}
	for i, label := range sources {
		p.addEdge(s, label, graph[i])
	}
	if s.sortNodes(nodes, sources); !slices.ContainsFunc(s.Actions, func(a string) bool { return !IsQuery(a) }) {
		p.fail(replies[0].Index, "the system has nothing to say: add a reply that is no query")
	}
	for i, label := range sources {
		for _, condition := range s.Branches[label] {
			if s.listedBy[condition] = cmp.Or(s.listedBy[condition], label); !slices.Contains(s.Conditions, condition) {
				p.fail(graph[i].Index, "%.40q is in a list, so it is something that the user says: give it one next label in the graph, and let only lists lead to it", condition)
			}
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	s.guessBranches()
	return s, nil
}

// members returns the entries of one of the file's objects, in their order.
func (p *parser) members(key string) (labels []string, values []gjson.Result) {
	object := gjson.Get(p.content, key)
	if !object.IsObject() || !object.Get("*").Exists() {
		p.fail(object.Index, "%q is missing, empty or no object; %s", key, schemaShape)
	}
	object.ForEach(func(label, value gjson.Result) bool {
		switch {
		case slices.Contains(labels, label.Str):
			p.fail(value.Index, "%q has %.40q twice: keep one, and branch with a list of what the user may say", key, label.Str)
		case len(labels) == maxNodes:
			p.fail(value.Index, "%q has more than %d entries, the limit: divide the task", key, maxNodes)
		case label.Str == "":
			p.fail(value.Index, "%q has an empty label: name it", key)
		}
		labels, values = append(labels, label.Str), append(values, value)
		return p.err == nil
	})
	return labels, values
}

func (p *parser) addEdge(s *Schema, label string, to gjson.Result) {
	labels := []string{label}
	for _, next := range to.Array() {
		labels = append(labels, next.Str)
	}
	switch unknown := first(labels, func(label string) bool { return s.Texts[label] == "" }); {
	case len(labels) == 1 || slices.Contains(labels, ""):
		p.fail(to.Index, "%.40q must lead to a label, or to a list of labels of what the user may say", label)
	case unknown != "":
		p.fail(to.Index, `the graph has %.40q, and "replies" has not: add its text there`, unknown)
	case to.IsArray():
		s.Branches[label] = labels[1:]
	default:
		s.Edges[label] = labels[1]
	}
}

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
