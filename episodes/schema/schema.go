// Package schema reads a task's schema, which is its replies and a graph of their order, in the format of
// STAR (Mosig, Mehri and Kober, 2020). A schema lets a model act in a task of which it has seen no dialogue.
package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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
