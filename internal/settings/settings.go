// Package settings fills a struct with yaml tags from files and from the command line.
//
// The YAML library parses, and this package assigns, because the library's own decoder
// names Go types in its errors rather than keys, and cannot set a single key.
package settings

import (
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"metatrain/internal/text"
)

const maxFileBytes = 1 << 20

// ReadFile reads enough of a file for Decode, which may find it too large.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFileBytes+1))
}

// Decode overlays a YAML file on the struct that into points to. Keys that the file leaves
// out keep their values; a list or a map that it gives replaces the old one whole.
// An error is one line that starts with name, and leaves into unchanged.
func Decode(name string, data []byte, into any) error {
	if len(data) > maxFileBytes {
		return fmt.Errorf("%s: a configuration has at most %d bytes; is this the right file?", name, maxFileBytes)
	}
	source, err := text.Decode(data)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	node, err := parse(source)
	if err == nil {
		err = update(into, func(w walker, v reflect.Value) error { return w.assign(v, node, "") })
	}
	if p, ok := errors.AsType[*problem](err); ok && p.line > 0 {
		name += ":" + strconv.Itoa(p.line)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// Set applies one "a.b=value" to the struct that into points to. A key may name an entry of
// a map, or of a list by its index from 0. A list is "x,y" or "[x, y]", a map "{k: v}", and
// text is taken as it stands. An error leaves into unchanged.
func Set(into any, assignment string) error {
	key, value, found := strings.Cut(assignment, "=")
	if key = strings.TrimSpace(key); !found || key == "" {
		return fmt.Errorf("--set %.80q: write it as key=value", assignment)
	}
	err := update(into, func(w walker, v reflect.Value) error { return w.set(v, strings.Split(key, "."), value, "") })
	if err != nil {
		return fmt.Errorf("--set: %w", err)
	}
	return nil
}

// update runs change on a copy of *into, and keeps the copy if all went well. A shallow one
// will do, as the walker never writes through a pointer, map or slice that was there before.
func update(into any, change func(walker, reflect.Value) error) error {
	target := reflect.ValueOf(into)
	if target.Kind() != reflect.Pointer || target.Elem().Kind() != reflect.Struct {
		return fmt.Errorf("settings need a pointer to a struct, not %T", into)
	}
	draft := copyOf(target.Elem())
	if err := change(walker{draft.Type()}, draft); err != nil {
		return err
	}
	target.Elem().Set(draft)
	return nil
}

func copyOf(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// problem is a mistake in the input, at a line if that is known.
type problem struct {
	line    int
	message string
}

func (p *problem) Error() string { return p.message }

func problemAt(line int, format string, args ...any) error {
	return &problem{line, text.OneLine(fmt.Sprintf(format, args...))}
}

// parse returns the only document in source, which is a null if there is none.
func parse(source string) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(source))
	var content *yaml.Node
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && content == nil:
			return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}, nil
		case errors.Is(err, io.EOF):
			return content, nil
		case err != nil:
			return nil, syntaxProblem(source, err)
		case len(document.Content) == 0 || isNull(document.Content[0]): // a stray "---"
		case content != nil:
			return nil, problemAt(document.Line, `a second document starts here: remove the "---"`)
		default:
			content = document.Content[0]
		}
	}
}

func syntaxProblem(source string, err error) error {
	e, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return problemAt(0, "not valid YAML: %.200v", err)
	}
	for n, line := range text.Lines(source) {
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		if n == e.Mark.Line && strings.Contains(indent, "\t") {
			return problemAt(n, "this line is indented with a tab: use spaces")
		}
	}
	if start := e.ContextMark.Line; start > 0 && start != e.Mark.Line {
		return problemAt(e.Mark.Line, "not valid YAML: %.200s (%s from line %d)", e.Message, e.ContextMsg, start)
	}
	return problemAt(e.Mark.Line, "not valid YAML: %.200s", e.Message)
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

// Apply is Set for each assignment, after which the settings must be valid.
func Apply(into interface{ Validate() error }, assignments ...string) error {
	for _, assignment := range assignments {
		if err := Set(into, assignment); err != nil {
			return err
		}
	}
	return into.Validate()
}
