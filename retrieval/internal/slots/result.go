package slots

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"metatrain/episodes"
)

// Result is a tool's answer.
type Result struct {
	api, arguments string // of its call, as Schema.Arguments writes them
	fields         []field
	empty          bool
}

// field is one plain value of a JSON document.
type field struct {
	path, text string
	truth      bool // is true or false
	derived    bool // is a list's length, or a value inside a sentence
}

// decode returns a JSON document with its numbers as they are written, or nil.
func decode(raw json.RawMessage) (v any) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if decoder.Decode(&v) != nil {
		return nil
	}
	return v
}

// mostItems is how many of a list's entries a reply can quote.
const mostItems = 5

func fieldsOf(v any, path string) (fields []field) {
	switch v := v.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			fields = append(fields, fieldsOf(v[key], path+"/"+key)...)
		}
	case []any:
		for i, item := range v[:min(len(v), mostItems)] {
			fields = append(fields, fieldsOf(item, path+"/"+strconv.Itoa(i))...)
		}
		fields = append(fields, field{path: path + "#", text: strconv.Itoa(len(v)), derived: true})
	case bool:
		fields = append(fields, field{path: path, text: strconv.FormatBool(v), truth: true})
	case nil:
	default:
		if text := strings.TrimSpace(fmt.Sprint(v)); text != "" {
			fields = append(fields, field{path: path, text: text})
		}
	}
	return fields
}

func resultOf(lookup episodes.Lookup) *Result {
	arguments, _ := json.Marshal(argumentsOf(lookup)) // What was decoded encodes.
	r := &Result{api: lookup.API, arguments: string(arguments), fields: fieldsOf(decode(lookup.Result), lookup.API)}
	r.empty = !slices.ContainsFunc(r.fields, func(f field) bool { return !f.derived })
	for _, f := range r.fields {
		if strings.Count(f.text, " ") < 2 {
			continue
		}
		seen := map[Kind]int{}
		for _, m := range (lexicon{}).scanner(f.text, nil).scan(false) {
			seen[m.Kind]++
			r.fields = append(r.fields, field{path: fmt.Sprint(f.path, "#", m.Kind, seen[m.Kind]), text: m.Text, derived: true})
		}
	}
	if lookup.Total > 0 && !r.empty {
		r.fields = append(r.fields, field{path: lookup.API + "#", text: strconv.Itoa(lookup.Total), derived: true})
	}
	return r
}

// withResult puts a result's fields first, in place of the same tool's earlier ones.
func withResult(fields []field, r *Result) []field {
	return slices.Concat(r.fields, slices.DeleteFunc(slices.Clone(fields), func(f field) bool {
		rest, own := strings.CutPrefix(f.path, r.api)
		return own && (rest == "" || rest[0] == '/' || rest[0] == '#')
	}))
}

// quoting scans a reply, and marks what it has from the fields. The mentions are those of a plain scan.
func (s *scanner) quoting(fields []field, mentions []*Mention) []*Mention {
	fields = slices.Clone(fields)
	slices.SortStableFunc(fields, func(a, b field) int { return len(b.text) - len(a.text) })
	for _, f := range fields {
		key := Key(f.text)
		if n := len(tokenize(f.text)); !f.truth && key != "" && !common(key) && !status(f.path) || n > 3 {
			s.quote(f, key, mentions)
		}
	}
	all := s.scan(false)
	for _, m := range all {
		for _, f := range fields {
			if value := mentionOf(f.text); m.field == "" && m.Kind != Words && (same(m, value) || m.Kind == Money && value.Kind == Number && same(m, &Mention{Text: f.text, Kind: Money})) {
				m.field = f.path
			}
		}
	}
	return all
}

// quote takes each place where a field's words stand, unless they are only a part of a mention.
func (s *scanner) quote(f field, key string, mentions []*Mention) {
	words := strings.Count(key, " ") + 1
	for i, first := range s.tokens {
		if !first.word() || !strings.HasPrefix(key, first.lower) {
			continue
		}
		last := i
		for n := 1; n < words && last+1 < len(s.tokens); {
			if last++; s.tokens[last].word() {
				n++
			}
		}
		start, end := first.start, s.tokens[last].end
		if keyOf(s.tokens[i:last+1]) != key || slices.ContainsFunc(mentions, func(m *Mention) bool {
			return m.start < end && start < m.end && (m.start < start || m.end > end)
		}) {
			continue
		}
		if m := s.take(start, end, mentionOf(f.text).Kind); m != nil {
			m.field, m.proper = f.path, m.proper && words <= longestName && !strings.ContainsAny(f.text[len(f.text)-1:], ".!?")
		}
	}
}

// mentionOf returns a whole text as one value.
func mentionOf(text string) *Mention {
	if all := (lexicon{}).scanner(text, nil).scan(false); len(all) == 1 && all[0].key == Key(text) {
		return all[0]
	}
	return &Mention{Text: text, key: Key(text)}
}

// requote writes a field's value as a template wrote the one before it.
func requote(m *Mention, value string) string {
	if m.Kind == Money && mentionOf(value).Kind == Number {
		sign, size := "", strings.TrimPrefix(value, "-")
		if size != value {
			sign = "-"
		}
		if point := strings.IndexByte(size, '.'); point >= 0 && point == len(size)-2 {
			size += "0"
		}
		return sign + strings.Replace(m.Text, digits.FindString(m.Text), size, 1)
	} else if m.Kind == Words {
		return cmp.Or(strings.TrimRight(value, "."), value)
	}
	return value
}

var statusKey = pattern(`(?:^|/|_|\bis)(?:status|state|message|error|ok|success\w*|available|availability|free|found|confirmed|booked|result|outcome|in_?stock)$`)

func status(path string) bool { return statusKey.MatchString(path) }

// verdict returns what a result says beyond the values that a reply quotes from it.
func (r *Result) verdict(reply *Turn) (verdict []string) {
	plain := slices.DeleteFunc(slices.Clone(r.fields), func(f field) bool { return f.derived })
	for _, f := range plain {
		// A reply that passes a message on fits any, unless it goes on from what the message said.
		goesOn := reply != nil && status(f.path) && (reply.Act != Statement || len(reply.mentions) > 1)
		if reply != nil && !goesOn && slices.ContainsFunc(reply.mentions, func(m *Mention) bool { return m.field == f.path }) {
			continue
		}
		if status(f.path) || f.path == r.api || f.truth && len(plain) <= 3 {
			first := &Turn{Turn: episodes.Turn{Text: Sentences(f.text)[0]}}
			first.mentions = (lexicon{}).scanner(first.Text, nil).scan(false)
			verdict = append(verdict, f.path+"="+Key(first.rewrite(func(_ *Mention, before string) (string, int) { return before, 0 })))
		}
	}
	return verdict
}

// Like reports whether what followed the other result, a reply or else a call, may follow this one:
// it is the same tool's, and agrees on whether anything was found and how it went.
func (r *Result) Like(other *Result, reply *Turn) bool {
	return r.api == other.api && r.empty == other.empty && slices.Equal(r.verdict(reply), other.verdict(reply))
}

// Plain words a result that no support reply fits.
func (r *Result) Plain() string {
	if r.empty {
		return "I found nothing for that."
	}
	var parts []string
	for _, f := range r.fields {
		steps := strings.Split(strings.TrimPrefix(f.path, r.api), "/")
		key := steps[len(steps)-1]
		if f.derived || f.text == r.api || slices.ContainsFunc(steps[:len(steps)-1], func(step string) bool { n, _ := strconv.Atoi(step); return n > 0 }) {
			continue
		} else if (key == "" || status(f.path)) && strings.Count(f.text, " ") >= 2 {
			return f.text
		}
		if f.truth {
			f.text = map[string]string{"true": "yes", "false": "no"}[f.text]
		}
		if _, err := strconv.Atoi(key); key == "" || err == nil {
			parts = append(parts, f.text)
		} else {
			parts = append(parts, strings.ReplaceAll(key, "_", " ")+": "+f.text)
		}
	}
	return "Here is what I found: " + strings.Join(parts, ", ") + "."
}
