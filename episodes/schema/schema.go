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
	maxSchemaBytes = 1 << 20
	maxNodes       = 500
	schemaShape    = `a schema is {"task": NAME, "replies": {LABEL: TEXT, ...}, "graph": {LABEL: NEXT LABEL, ...}}`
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
	data, err := io.ReadAll(io.LimitReader(file, maxSchemaBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxSchemaBytes {
		return nil, fmt.Errorf("%s: larger than 1 MiB, the limit for a schema; %s", name, schemaShape)
	}
	content, err := text.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return schemaFile{name, edits.Replace(content)}.parse()
}

type schemaFile struct{ name, content string }

func (f schemaFile) errorAt(offset int, format string, args ...any) error {
	line := 1 + strings.Count(f.content[:min(offset, len(f.content))], "\n")
	return fmt.Errorf("%s:%d: %s", f.name, line, fmt.Sprintf(format, args...))
}

func (f schemaFile) parse() (*Schema, error) {
	if syntax := new(json.SyntaxError); errors.As(json.Unmarshal([]byte(f.content), new(json.RawMessage)), &syntax) {
		return nil, f.errorAt(max(0, int(syntax.Offset)-1), "%v; %s", syntax, schemaShape)
	}
	replies, err := f.members("replies")
	if err != nil {
		return nil, err
	}
	graph, err := f.members("graph")
	if err != nil {
		return nil, err
	}
	s := &Schema{Task: gjson.Get(f.content, "task").Str, Texts: map[string]string{}, listedBy: map[string]string{}, Edges: map[string]string{}, Branches: map[string][]string{}}
	if s.Task == "" {
		s.Task = strings.TrimSuffix(filepath.Base(f.name), filepath.Ext(f.name))
	}
	var nodes, sources []string
	for _, m := range replies {
		if strings.TrimSpace(m.value.Str) == "" {
			return nil, f.errorAt(m.value.Index, "the reply %.40q has no text: give it one, as a string", m.label)
		}
		nodes, s.Texts[m.label] = append(nodes, m.label), m.value.Str
	}
	for _, m := range graph {
		if err := f.addEdge(s, m); err != nil {
			return nil, err
		}
		sources = append(sources, m.label)
	}
	if s.sortNodes(nodes, sources); !slices.ContainsFunc(s.Actions, func(a string) bool { return !IsQuery(a) }) {
		return nil, f.errorAt(replies[0].value.Index, "the system has nothing to say: add a reply that is no query")
	}
	for _, m := range graph {
		for _, condition := range s.Branches[m.label] {
			s.listedBy[condition] = cmp.Or(s.listedBy[condition], m.label)
			if !slices.Contains(s.Conditions, condition) {
				return nil, f.errorAt(m.value.Index, "%.40q is in a list, so it is something that the user says: give it one next label in the graph, and let only lists lead to it", condition)
			}
		}
	}
	s.guessBranches()
	return s, nil
}

type member struct {
	label string
	value gjson.Result
}

// members returns the entries of one of the file's objects, in their order.
func (f schemaFile) members(key string) (all []member, err error) {
	object := gjson.Get(f.content, key)
	if object.IsObject() {
		object.ForEach(func(label, value gjson.Result) bool {
			switch {
			case slices.ContainsFunc(all, func(m member) bool { return m.label == label.Str }):
				err = f.errorAt(value.Index, "%q has %.40q twice: keep one, and branch with a list of what the user may say", key, label.Str)
			case len(all) == maxNodes:
				err = f.errorAt(value.Index, "%q has more than %d entries, the limit: divide the task", key, maxNodes)
			case label.Str == "":
				err = f.errorAt(value.Index, "%q has an empty label: name it", key)
			}
			all = append(all, member{label.Str, value})
			return err == nil
		})
	}
	if len(all) == 0 {
		return nil, f.errorAt(object.Index, "%q is missing, empty or no object; %s", key, schemaShape)
	}
	return all, err
}

func (f schemaFile) addEdge(s *Schema, m member) error {
	labels := []string{m.label}
	for _, next := range m.value.Array() {
		labels = append(labels, next.Str)
	}
	if len(labels) == 1 || slices.Contains(labels, "") {
		return f.errorAt(m.value.Index, "%.40q must lead to a label, or to a list of labels of what the user may say", m.label)
	}
	for _, label := range labels {
		if s.Texts[label] == "" {
			return f.errorAt(m.value.Index, `the graph has %.40q, and "replies" has not: add its text there`, label)
		}
	}
	if m.value.IsArray() {
		s.Branches[m.label] = labels[1:]
	} else {
		s.Edges[m.label] = labels[1]
	}
	return nil
}
