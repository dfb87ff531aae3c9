package settings

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// walker descends a value and the input together. In its methods, key is v's dotted key.
type walker struct {
	root reflect.Type // for suggesting keys from other sections
}

// assign overlays n on v.
func (w walker) assign(v reflect.Value, n *yaml.Node, key string) error {
	switch kind := v.Kind(); {
	case n.Kind == yaml.AliasNode:
		return w.assign(v, n.Alias, key)
	case kind == reflect.Struct && isNull(n): // a section whose lines are all commented out
		return nil
	case isNull(n) && (kind == reflect.String || !isScalar(v.Type())):
		v.SetZero()
		return nil
	case kind == reflect.Pointer:
		return w.assign(detach(v), n, key)
	case (kind == reflect.Struct || kind == reflect.Map) && n.Kind == yaml.MappingNode:
		return w.assignMapping(v, n, key)
	case kind == reflect.Slice && n.Kind == yaml.SequenceNode:
		return w.assignList(v, n.Content, key)
	case kind == reflect.Slice && n.Kind == yaml.ScalarNode: // a list of one
		return w.assignList(v, []*yaml.Node{n}, key)
	}
	takes, fits := setScalar(v, n.Value)
	found := map[yaml.Kind]string{yaml.SequenceNode: "a list", yaml.MappingNode: `"key: value" entries`}[n.Kind]
	if found == "" && fits {
		return nil
	} else if n.Value != "" {
		found = fmt.Sprintf("%.40q", n.Value)
	}
	return problemAt(n.Line, "%s needs %s, not %s", cmp.Or(key, "a configuration"), takes, cmp.Or(found, "an empty value"))
}

func (w walker) assignMapping(v reflect.Value, n *yaml.Node, key string) error {
	if v.Kind() == reflect.Map {
		v.Set(reflect.MakeMap(v.Type()))
	}
	lines := map[string]int{}
	for entry := range slices.Chunk(n.Content, 2) {
		name, inner := entry[0], join(key, entry[0].Value)
		if name.Kind != yaml.ScalarNode {
			return problemAt(name.Line, "a key must be a plain name")
		} else if first, seen := lines[inner]; seen {
			return problemAt(name.Line, "%.80s is already set on line %d: keep one of the two", inner, first)
		}
		lines[inner] = name.Line
		if err := w.enter(v, name, key, func(v reflect.Value) error { return w.assign(v, entry[1], inner) }); err != nil {
			return err
		}
	}
	return nil
}

func (w walker) assignList(v reflect.Value, items []*yaml.Node, key string) error {
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		if err := w.assign(v.Index(i), item, join(key, strconv.Itoa(i))); err != nil {
			return err
		}
	}
	return nil
}

// enter calls change on the named field of a struct, or entry of a map or a list.
func (w walker) enter(v reflect.Value, name *yaml.Node, key string, change func(reflect.Value) error) error {
	switch v.Kind() {
	case reflect.Struct:
		for _, f := range fieldsOf(v.Type()) {
			if f.Name == name.Value {
				return change(v.FieldByIndex(f.Index))
			}
		}
		return problemAt(name.Line, "unknown key %.80q%s", join(key, name.Value), w.suggest(v.Type(), key, name.Value))
	case reflect.Map:
		index, entry := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		if takes, fits := setScalar(index, name.Value); !fits || name.Value == "" {
			return problemAt(name.Line, "a key of %s needs %s, not %.40q", key, takes, name.Value)
		} else if old := v.MapIndex(index); old.IsValid() {
			entry.Set(old)
		}
		defer v.SetMapIndex(index, entry)
		return change(entry)
	case reflect.Slice:
		if i, err := strconv.Atoi(name.Value); err == nil && i >= 0 && i < v.Len() {
			return change(v.Index(i))
		}
		return problemAt(0, "%s is a list of %d, counted from 0, and has no entry %.40q", key, v.Len(), name.Value)
	}
	takes, _ := setScalar(v, "")
	return problemAt(0, "%s takes %s, and has no key %.40q", key, takes, name.Value)
}

// set follows path down from v, and assigns value to what it finds.
func (w walker) set(v reflect.Value, path []string, value, key string) error {
	switch {
	case len(path) == 0:
		n, err := valueNode(v.Type(), value)
		if err != nil {
			return problemAt(0, "%s: %v", key, err)
		}
		return w.assign(v, n, key)
	case v.Kind() == reflect.Pointer:
		return w.set(detach(v), path, value, key)
	case v.Kind() == reflect.Map && isScalar(v.Type().Elem()): // then the dots are part of the entry's name
		path = []string{strings.Join(path, ".")}
	}
	return w.enter(detach(v), &yaml.Node{Value: path[0]}, key, func(v reflect.Value) error { return w.set(v, path[1:], value, join(key, path[0])) })
}

// valueNode reads a value from the command line, where only lists and maps are YAML.
func valueNode(t reflect.Type, value string) (*yaml.Node, error) {
	switch trimmed := strings.TrimSpace(value); {
	case t.Kind() == reflect.Pointer && trimmed != "null":
		return valueNode(t.Elem(), value)
	case isScalar(t):
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}, nil
	case t.Kind() == reflect.Slice && !strings.HasPrefix(trimmed, "["):
		return parse("[" + value + "]")
	}
	return parse(value)
}

// detach gives a pointer, map or slice contents of its own, so that a change does not reach
// a struct that was copied from the same defaults. It returns the value to change.
func detach(v reflect.Value) reflect.Value {
	old := copyOf(v)
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		if !old.IsNil() {
			v.Elem().Set(old.Elem())
		}
		return v.Elem()
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for key, value := range old.Seq2() {
			v.SetMapIndex(key, value)
		}
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), old))
	}
	return v
}

func isScalar(t reflect.Type) bool {
	kind := t.Kind()
	return kind != reflect.Struct && kind != reflect.Map && kind != reflect.Slice && kind != reflect.Pointer
}

var truths = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

// setScalar reads s as v's type says, not as YAML would guess: "no" and "007" can be text, and 010 is ten.
// It says in words what v takes, and whether s is that.
func setScalar(v reflect.Value, s string) (takes string, fits bool) {
	switch word := strings.ToLower(strings.TrimSpace(s)); {
	case v.Kind() == reflect.String:
		v.SetString(s)
		return "text", true
	case v.Kind() == reflect.Bool:
		truth, ok := truths[word]
		v.SetBool(truth)
		return "true or false", ok
	case v.CanInt():
		n, err := strconv.ParseInt(digits(word), 10, v.Type().Bits())
		v.SetInt(n)
		return "a whole number", err == nil
	case v.CanUint():
		n, err := strconv.ParseUint(digits(word), 10, v.Type().Bits())
		v.SetUint(n)
		return "a whole number from 0", err == nil
	case v.CanFloat():
		x, err := strconv.ParseFloat(word, v.Type().Bits())
		v.SetFloat(x)
		return "a number", err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
	case v.Kind() == reflect.Slice:
		return "a list", false
	case !isScalar(v.Type()):
		return `"key: value" entries`, false
	}
	return "a valid " + strings.ToLower(v.Type().Name()), false
}

// digits spells out a number such as 1e6, 2.0 or 10_000, where that is exact.
func digits(s string) string {
	if x, err := strconv.ParseFloat(s, 64); err == nil && math.Abs(x) < 1<<53 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return s
}
