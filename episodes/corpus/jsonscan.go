package corpus

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"metatrain/internal/text"
)

// JSON is walked with gjson rather than decoded into structs, because a file's shape is not known
// beforehand, a value must remember its line, and most of STAR and CrossWOZ can be stepped over.

// jsonStart does not match a transcript that opens with "[10:02] User:" or "[Chat 1]".
var jsonStart = regexp.MustCompile(`^(?:[\s\x{feff}]|(?://|#)[^\r\n]*[\r\n])*(\{|\[\s*([\[{\]"]|$))`)

func looksLikeJSON(content string) bool {
	return jsonStart.MatchString(content[:min(len(content), 4096)])
}

// document is a JSON file being parsed: one value, or several one after another.
type document struct {
	*parser
	content string
	offset  int // where lineAt was last asked about,
	line    int // and the line breaks before that

	fixedLine int // if not 0, the line of every value: they are from a cell or a string

	stray   int    // the line of the first value that was not a dialogue
	records int    // the dialogues and rows met, whether or not they were kept
	rows    *table // turns that stand alone, one a record

	exchanges, labelled int // the records with a question, and those with only a label for its answer

	grouped []*draft // dialogues whose exchanges stand alone, one a record
	groups  map[string]*draft
}

func (doc *document) lineAt(offset int) int {
	if offset >= doc.offset {
		doc.line += strings.Count(doc.content[doc.offset:offset], "\n")
	} else {
		doc.line -= strings.Count(doc.content[offset:doc.offset], "\n")
	}
	doc.offset = offset
	return doc.line + 1
}

func (doc *document) lineOf(v gjson.Result) int {
	if doc.fixedLine != 0 {
		return doc.fixedLine
	}
	return doc.lineAt(v.Index)
}

// eachValue calls visit with every top-level value, checked to be valid and within the limits.
func (doc *document) eachValue(visit func(gjson.Result) error) error {
	for start := 0; ; {
		// Files that were joined keep their byte order marks, and lines cut from a list their commas.
		start = len(doc.content) - len(strings.TrimLeft(doc.content[start:], " \t\r\n,\ufeff"))
		if start == len(doc.content) {
			return nil
		}
		switch rest := doc.content[start:]; {
		case rest[0] == '#' || strings.HasPrefix(rest, "//"):
			doc.warn(doc.lineAt(start), "left out a comment")
			if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
				start += end
				continue
			}
			return nil
		case rest[0] != '{' && rest[0] != '[':
			return doc.errorf(doc.lineAt(start), "expected a JSON object, not %.30q; remove it", rest)
		}
		end, err := endOfValue(doc.content, start, maxNesting)
		if err != nil {
			return doc.errorf(doc.lineAt(end), "%v", err)
		}
		raw := doc.content[start:end]
		if !gjson.Valid(raw) {
			return doc.syntaxError(start, raw)
		}
		if err := visit(gjson.Result{Type: gjson.JSON, Raw: raw, Index: start}); err != nil {
			return err
		}
		start = end
	}
}

// endOfValue returns the offset after the bracket that closes the one at start, or len(s).
func endOfValue(s string, start, limit int) (end int, err error) {
	depth, items := 0, [maxNesting + 1]int{}
	for i := start; i < len(s); i++ {
		switch s[i] {
		case '"':
			for i++; i < len(s) && s[i] != '"'; i++ {
				if s[i] == '\n' { // No string spans lines, so the fault is here.
					return i + 1, nil
				}
				if s[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			if depth++; depth > limit {
				return i, fmt.Errorf("JSON is nested more than %d deep, the limit; is a closing bracket missing?", limit)
			}
			items[depth] = 1
		case ',':
			if items[depth]++; items[depth] > maxItems {
				return i, fmt.Errorf("more than %d items in one list or object, the limit; split the file", maxItems)
			}
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1, nil
			}
		}
	}
	return len(s), nil
}

// structured returns the list or object that a string spells, in JSON or as Python prints it. Any
// other value comes back as it is. What it returns does not know its place in the file.
func structured(v gjson.Result) gjson.Result {
	s := strings.TrimSpace(v.Str)
	if v.Type != gjson.String || s == "" || s[0] != '[' && s[0] != '{' {
		return v
	}
	if !shallow(s) || !gjson.Valid(s) {
		if s = text.PythonToJSON(s); !shallow(s) || !gjson.Valid(s) {
			return v
		}
	}
	return gjson.Result{Type: gjson.JSON, Raw: s}
}

// shallow reports whether s is a list or an object that stays within the limits inside a dialogue.
func shallow(s string) bool {
	if s == "" || s[0] != '[' && s[0] != '{' {
		return false
	}
	_, err := endOfValue(s, 0, maxNesting-4)
	return err == nil
}

// syntaxError asks encoding/json what is wrong, since gjson does not say.
func (doc *document) syntaxError(start int, raw string) error {
	var syntax *json.SyntaxError
	if !errors.As(json.Unmarshal([]byte(raw), new(struct{})), &syntax) {
		return doc.errorf(doc.lineAt(start), "not valid JSON; repair or remove this record")
	}
	at := max(int(syntax.Offset)-1, 0)
	ranOn := at > 0 && raw[at-1] == '\n' && raw[at] == '{' && strings.Count(strings.TrimSpace(raw[:at]), "\n") == 0
	if ranOn || strings.Contains(syntax.Error(), "unexpected end") {
		return doc.errorf(doc.lineAt(start), "the JSON that starts here is cut short; complete or remove it")
	}
	if before := strings.TrimSpace(raw[:at]); strings.HasSuffix(before, ",") && (raw[at] == '}' || raw[at] == ']') {
		return doc.errorf(doc.lineAt(start+len(before)), "JSON allows no comma before %c; remove it", raw[at])
	}
	return doc.errorf(doc.lineAt(start+at), "not valid JSON: %v; repair or remove this record", syntax)
}

// object is a JSON object's members, in order.
type object []member

type member struct {
	key    string
	folded string
	value  gjson.Result
}

func members(v gjson.Result) object {
	if !v.IsObject() {
		return nil
	}
	o := make(object, 0, 8)
	v.ForEach(func(key, value gjson.Result) bool {
		o = append(o, member{key.Str, fold(key.Str), value})
		return true
	})
	return o
}

func (m member) exists() bool { return m.value.Exists() }

// find returns the first of these folded keys that is there and is not null.
func (o object) find(keys ...string) member {
	for _, key := range keys {
		for i := range o {
			if o[i].folded == key && o[i].value.Type != gjson.Null {
				return o[i]
			}
		}
	}
	return member{}
}

func (o object) get(keys ...string) gjson.Result { return o.find(keys...).value }

func (o object) filter(keep func(member) bool) (kept object) {
	for _, m := range o {
		if keep(m) {
			kept = append(kept, m)
		}
	}
	return kept
}

// first returns o's first member, or one that does not exist.
func (o object) first() member {
	if len(o) == 0 {
		return member{}
	}
	return o[0]
}

func (o object) has(keys ...string) bool { return o.get(keys...).Exists() }

// name is get for an id or a label, which may be written as a number.
func (o object) name(keys ...string) string { return strings.TrimSpace(scalar(o.get(keys...))) }

// scalar returns a string, a number or a truth value as text that does not keep the file in memory.
func scalar(v gjson.Result) string {
	switch v.Type {
	case gjson.String:
		return strings.Clone(v.Str)
	case gjson.Number, gjson.True, gjson.False:
		return strings.Clone(v.Raw)
	default:
		return ""
	}
}

// elements returns the items of a list, each knowing its offset in the file.
func elements(list gjson.Result) (items []gjson.Result) {
	if list.IsArray() {
		list.ForEach(func(_, item gjson.Result) bool { items = append(items, item); return true })
	}
	return items
}

// oneOrAll returns the items of a list, or an object alone.
func oneOrAll(v gjson.Result) []gjson.Result {
	if v.IsObject() {
		return []gjson.Result{v}
	}
	return elements(v)
}

func stringValue(s string) gjson.Result { return gjson.Result{Type: gjson.String, Str: s} }

// filled reports whether v is more than null, false, or an empty text or list.
func filled(v gjson.Result) bool {
	if v.IsArray() {
		return firstElement(v).Exists()
	}
	return v.Type != gjson.Null && v.Type != gjson.False && (v.Type != gjson.String || strings.TrimSpace(v.Str) != "")
}

func firstElement(list gjson.Result) gjson.Result {
	if !list.IsArray() {
		return gjson.Result{}
	}
	return list.Get("0")
}

// compact returns a copy of v without white space, or nil if it is absent.
func compact(v gjson.Result) json.RawMessage {
	if v.Type == gjson.Null {
		return nil
	}
	return append(json.RawMessage(nil), pretty.UglyInPlace([]byte(v.Raw))...)
}
