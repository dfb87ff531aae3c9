package settings

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"metatrain/internal/text"
)

// Flatten returns every value in v by its dotted key. A list of plain values is one entry,
// "[a, b]"; a nil pointer and an empty map have none.
func Flatten(v any) map[string]string {
	flat := map[string]string{}
	Walk(v, func(key string, value reflect.Value) {
		if value.Kind() == reflect.Slice {
			flat[key] = formatList(value)
		} else if value.Kind() != reflect.Map {
			flat[key] = fmt.Sprint(value)
		}
	})
	return flat
}

// Walk visits v's plain values, lists of them and empty maps, in the order of the fields.
func Walk(v any, visit func(key string, value reflect.Value)) { walk(reflect.ValueOf(v), "", visit) }

func walk(v reflect.Value, key string, visit func(string, reflect.Value)) {
	switch kind := v.Kind(); {
	case !v.IsValid():
	case kind == reflect.Pointer || kind == reflect.Interface:
		walk(v.Elem(), key, visit)
	case kind == reflect.Struct:
		for _, f := range fieldsOf(v.Type()) {
			walk(v.FieldByIndex(f.Index), join(key, f.Name), visit)
		}
	case kind == reflect.Map && v.Len() > 0:
		byName := func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) }
		for _, name := range slices.SortedFunc(v.Seq(), byName) {
			walk(v.MapIndex(name), join(key, fmt.Sprint(name)), visit)
		}
	case kind == reflect.Slice && !isScalar(v.Type().Elem()):
		for i := range v.Len() {
			walk(v.Index(i), join(key, strconv.Itoa(i)), visit)
		}
	default:
		visit(key, v)
	}
}

func formatList(v reflect.Value) string {
	items := make([]string, v.Len())
	for i := range items {
		if items[i] = fmt.Sprint(v.Index(i)); items[i] == "" || strings.ContainsAny(items[i], `,"[]{}`) {
			items[i] = strconv.Quote(items[i])
		}
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// Diff returns a line such as "train.rate: 0.002 -> 0.001" for each key that differs, by key.
func Diff(before, after any) []string {
	from, to := Flatten(before), Flatten(after)
	show := func(flat map[string]string, key string) string {
		if value, ok := flat[key]; ok {
			return cmp.Or(value, `""`)
		}
		return "(unset)"
	}
	all := maps.Clone(from)
	maps.Copy(all, to)
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if a, b := show(from, key), show(to, key); a != b {
			lines = append(lines, text.OneLine(key+": "+a+" -> "+b))
		}
	}
	return lines
}

func join(key, name string) string {
	if key == "" {
		return name
	}
	return key + "." + name
}

// fieldsOf lists a struct's keys by the YAML library's rules: the tag or else the name in
// lower case, without "-", and with the keys of ",inline" structs.
func fieldsOf(t reflect.Type) (fields []reflect.StructField) {
	for f := range t.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("yaml"), ",")
		if strings.Contains(options, "inline") && f.Type.Kind() == reflect.Struct {
			for _, inner := range fieldsOf(f.Type) {
				inner.Index = slices.Concat(f.Index, inner.Index)
				fields = append(fields, inner)
			}
		} else if f.Name = cmp.Or(name, strings.ToLower(f.Name)); f.IsExported() && name != "-" {
			fields = append(fields, f)
		}
	}
	return fields
}

// suggest ends the message about a name that the section t, found at key, does not have.
// A slip of the finger is likeliest, then a wrong indent.
func (w walker) suggest(t reflect.Type, key, name string) string {
	name = strings.ToLower(fmt.Sprintf("%.80s", name))
	fields := fieldsOf(t)
	if len(fields) == 0 {
		return ""
	}
	distance := func(f reflect.StructField) int { return levenshtein.ComputeDistance(name, f.Name) }
	nearest := slices.MinFunc(fields, func(a, b reflect.StructField) int { return distance(a) - distance(b) })
	elsewhere := keysNamed(name, w.root, "")
	if distance(nearest) <= max(1, len(name)/3) || len(elsewhere) == 0 {
		return ": the nearest known key is " + join(key, nearest.Name)
	} else if strings.Contains(name, ".") {
		return ": in a file, put each part on its own line, indented under the one before"
	}
	return ": did you mean " + strings.Join(elsewhere, " or ") + "?"
}

// keysNamed returns the dotted keys under t that end in name.
func keysNamed(name string, t reflect.Type, key string) (keys []string) {
	for _, f := range fieldsOf(t) {
		inner := join(key, f.Name)
		if strings.HasSuffix("."+inner, "."+name) {
			keys = append(keys, inner)
		}
		if f.Type.Kind() == reflect.Struct {
			keys = append(keys, keysNamed(name, f.Type, inner)...)
		}
	}
	return keys
}
