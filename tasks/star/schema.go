package star

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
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
	task       string
	start      string
	actions    []string            // in the order of the file
	conditions []string            // likewise
	texts      map[string]string   // of every node
	glosses    map[string]string   // by text: the same with its blanks' names in their places
	edges      map[string]string   // from a node to the action that follows it
	listedBy   map[string]string   // from a condition to the first action whose list has it
	branches   map[string][]string // from an action without an edge to the conditions that may follow it
}

const (
	maxSchemaBytes = 1 << 20
	maxNodes       = 500
	schemaShape    = `a schema is {"task": NAME, "replies": {LABEL: TEXT, ...}, "graph": {LABEL: NEXT LABEL, ...}}`
)

// ReadSchema reads a schema in the format of STAR's tasks/NAME/NAME.json.
func ReadSchema(path string) (*Schema, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return readSchema(file, path)
}

// readSchema closes the file.
func readSchema(file fs.File, name string) (*Schema, error) {
	defer file.Close()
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
	return schemaFile{name, content}.parse()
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
	s := &Schema{task: gjson.Get(f.content, "task").Str, texts: map[string]string{}, glosses: map[string]string{}, listedBy: map[string]string{}, edges: map[string]string{}, branches: map[string][]string{}}
	if s.task == "" {
		s.task = strings.TrimSuffix(filepath.Base(f.name), filepath.Ext(f.name))
	}
	var nodes, sources []string
	for _, m := range replies {
		if strings.TrimSpace(m.value.Str) == "" {
			return nil, f.errorAt(m.value.Index, "the reply %.40q has no text: give it one, as a string", m.label)
		}
		nodes, s.texts[m.label] = append(nodes, m.label), m.value.Str
		s.glosses[m.value.Str] = words(blank.ReplaceAllString(m.value.Str, "$1"))
	}
	for _, m := range graph {
		if err := f.addEdge(s, m); err != nil {
			return nil, err
		}
		sources = append(sources, m.label)
	}
	if s.sortNodes(nodes, sources); !slices.ContainsFunc(s.actions, func(a string) bool { return !isQuery(a) }) {
		return nil, f.errorAt(replies[0].value.Index, "the system has nothing to say: add a reply that is no query")
	}
	for _, m := range graph {
		for _, condition := range s.branches[m.label] {
			s.listedBy[condition] = cmp.Or(s.listedBy[condition], m.label)
			if !slices.Contains(s.conditions, condition) {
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
		if s.texts[label] == "" {
			return f.errorAt(m.value.Index, `the graph has %.40q, and "replies" has not: add its text there`, label)
		}
	}
	if m.value.IsArray() {
		s.branches[m.label] = labels[1:]
	} else {
		s.edges[m.label] = labels[1]
	}
	return nil
}
