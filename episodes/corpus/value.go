package corpus

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"metatrain/internal/text"
)

// value is a JSON value or a table's cell, with the key or the header that it stands under, if any.
//
// JSON is walked with gjson rather than decoded into structs, because a file's shape is not known
// beforehand, a value must remember its line, and most of STAR and CrossWOZ can be stepped over.
type value struct {
	gjson.Result
	key, folded string
}

// object is a JSON object's members or a row's cells, in order.
type object []value

func parse(raw []byte) value { return value{Result: gjson.ParseBytes(raw)} }

// textValue returns a text as the value of a key that is folded already.
func textValue(key, s string) value {
	return value{gjson.Result{Type: gjson.String, Str: s}, key, key}
}

func (v value) isText() bool   { return v.Type == gjson.String }
func (v value) isScalar() bool { return v.Type == gjson.String || v.Type == gjson.Number }
func (v value) isNested() bool { return v.Type == gjson.JSON }

func (v value) members() (o object) {
	if v.IsObject() {
		o = make(object, 0, 8)
		v.ForEach(func(key, member gjson.Result) bool { o = append(o, value{member, key.Str, fold(key.Str)}); return true })
	}
	return o
}

// each yields the items of a list, each knowing its offset in the file.
func (v value) each(yield func(value) bool) {
	if v.IsArray() {
		v.ForEach(func(_, item gjson.Result) bool { return yield(value{Result: item}) })
	}
}

func (v value) items() []value { return slices.Collect(v.each) }

// objects yields the members of each item of a list.
func (v value) objects(yield func(object) bool) {
	v.each(func(item value) bool { return yield(item.members()) })
}

// oneOrAll returns the items of a list, or an object alone.
func (v value) oneOrAll() []value {
	if v.IsObject() {
		return []value{v}
	}
	return v.items()
}

// first returns a list's first item, or a value that does not exist.
func (v value) first() (item value) {
	if v.IsArray() {
		item = v.at("0")
	}
	return item
}

// at follows one of gjson's paths, whose keys are not folded.
func (v value) at(path string) value { return value{Result: v.Get(path)} }

// text returns a string, a number or a truth value as text that does not keep the file in memory.
func (v value) text() string {
	switch v.Type {
	case gjson.String:
		return strings.Clone(v.Str)
	case gjson.Null, gjson.JSON:
		return ""
	}
	return strings.Clone(v.Raw)
}

// texts returns the text of each item of a list, or nil if there is none.
func (v value) texts() (texts []string) {
	for item := range v.each {
		texts = append(texts, item.text())
	}
	return texts
}

// filled reports whether v is more than null, false, or an empty text or list.
func (v value) filled() bool {
	if v.IsArray() {
		return v.first().Exists()
	}
	return v.Type != gjson.Null && v.Type != gjson.False && (!v.isText() || !blank(v.Str))
}

// compact returns a copy of v without white space, or nil if it is absent.
func (v value) compact() json.RawMessage {
	if v.Type == gjson.Null {
		return nil
	}
	return slices.Clone(pretty.UglyInPlace([]byte(v.Raw)))
}

// structured returns the list or object that a string spells, in JSON or as Python prints it. Any
// other value comes back as it is. What it returns does not know its place in the file.
func (v value) structured() value {
	s := strings.TrimSpace(v.Str)
	if !opensJSON(s) {
		return v
	}
	if !shallow(s) || !gjson.Valid(s) {
		if s = text.PythonToJSON(s); !opensJSON(s) || !shallow(s) || !gjson.Valid(s) {
			return v
		}
	}
	return value{gjson.Result{Type: gjson.JSON, Raw: s}, v.key, v.folded}
}

func opensJSON(s string) bool { return strings.HasPrefix(s, "[") || strings.HasPrefix(s, "{") }

// shallow reports whether a list or an object stays within the limits inside a dialogue.
func shallow(s string) bool {
	_, err := endOfValue(s, maxNesting-4)
	return err == nil
}

// get returns the member with the first of these folded keys that is there and is not null.
func (o object) get(keys ...string) value {
	for _, key := range keys {
		for i := range o {
			if o[i].folded == key && o[i].Type != gjson.Null {
				return o[i]
			}
		}
	}
	return value{}
}

func (o object) has(keys ...string) bool { return o.get(keys...).Exists() }

// name is get for an id or a label, which may be written as a number.
func (o object) name(keys ...string) string { return strings.TrimSpace(o.get(keys...).text()) }

func (o object) filter(keep func(value) bool) (kept object) {
	for _, m := range o {
		if keep(m) {
			kept = append(kept, m)
		}
	}
	return kept
}

// first returns o's first member, or one that does not exist.
func (o object) first() value {
	if len(o) == 0 {
		return value{}
	}
	return o[0]
}
