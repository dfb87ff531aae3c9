package slots

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"metatrain/episodes"
)

// Call is a support set's call to a tool, as a template.
type Call struct {
	API    string
	Masked string // its tool and what is constant in its arguments

	before    int
	shape     any
	arguments map[string]*Turn // each plain value as a template, by its path
	borrowed  map[string]int   // the slots of arguments whose own value nobody said
	unbound   bool             // it has an argument that nothing can fill
	result    *Result
}

// argumentsOf returns a call's arguments as an object. STAR writes a list of them, each quoted once more.
func argumentsOf(lookup episodes.Lookup) map[string]any {
	arguments := map[string]any{}
	switch v := decode(lookup.Constraints).(type) {
	case map[string]any:
		return v
	case []any:
		for _, item := range v {
			if object, ok := item.(map[string]any); ok {
				maps.Copy(arguments, object)
			}
		}
		for key, value := range arguments {
			text, _ := value.(string)
			if inner, ok := strings.CutPrefix(text, "api.is_equal_to("); ok {
				text = strings.TrimSuffix(inner, ")")
			}
			if json.Valid([]byte(text)) {
				arguments[key] = decode(json.RawMessage(text))
			}
		}
	}
	return arguments
}

// readCall finds where each argument's value came from: the dialogue, or the fields of a result.
func (r *reader) readCall(lookup episodes.Lookup, fields []field) *Call {
	c := &Call{API: lookup.API, before: lookup.Before, shape: argumentsOf(lookup), arguments: map[string]*Turn{}, borrowed: map[string]int{}, result: resultOf(lookup)}
	for _, f := range fieldsOf(c.shape, "") {
		if f.derived {
			continue
		}
		t := &Turn{Turn: episodes.Turn{Speaker: episodes.System, Text: f.text}}
		c.arguments[f.path], t.mentions = t, r.scanner(f.text, r.earlier).scan(false)
		for _, m := range t.mentions {
			m.origin = said
			if m.chain = r.findArgument(m); m.chain != nil {
				m.chain.cues, m.chain.readBack = append(m.chain.cues, "="+f.path), true
				continue
			}
			m.origin, m.chain = unknown, &chain{slot: noSlot}
		}
		if at := slices.IndexFunc(fields, func(o field) bool { return o.text == f.text && !o.truth }); at >= 0 && len(t.mentions) <= 1 && !t.has(said) {
			t.mentions = []*Mention{{Text: f.text, end: len(f.text), Kind: Code, origin: quoted, field: fields[at].path, chain: &chain{slot: noSlot}}}
		}
	}
	return c
}

// findArgument prefers a value that no other argument has, and takes any date for the latest one.
func (r *reader) findArgument(m *Mention) *chain {
	var used, date *chain
	for _, c := range slices.Backward(r.chains[max(0, len(r.chains)-lookBack):]) {
		switch {
		case !c.held:
		case !slices.ContainsFunc(c.mentions, func(o *Mention) bool { return same(m, o) }):
			if date == nil && m.Kind == Date && c.mentions[0].Kind == Date {
				date = c
			}
		case m.Kind != Number || c.cues == nil || c.cues[len(c.cues)-1][0] != '=':
			return c
		case used == nil:
			used = c
		}
	}
	if used != nil {
		return used
	}
	return date
}

func (t *Turn) has(o origin) bool {
	return slices.ContainsFunc(t.mentions, func(m *Mention) bool { return m.origin == o })
}

// withArguments returns the dialogue's turns, and its calls' arguments as turns of no act.
func (d dialogue) withArguments() []*Turn {
	all := slices.Clone(d.turns)
	for _, c := range d.calls {
		all = slices.AppendSeq(all, maps.Values(c.arguments))
	}
	return all
}

// bindCalls settles the arguments whose values nobody said. One is a constant if it is a plain
// word or other dialogues pass it too, unless other calls fill it from a slot.
func bindCalls(dialogues []dialogue) {
	slots, passers := map[string]int{}, map[string]map[int]bool{}
	for i, d := range dialogues {
		for _, c := range d.calls {
			for path, t := range c.arguments {
				if own := t.Slots(); len(own) == 1 {
					slots[c.API+path] = own[0]
				} else if key := c.API + path + "=" + t.Text; passers[key] == nil {
					passers[key] = map[int]bool{i: true}
				} else {
					passers[key][i] = true
				}
			}
		}
	}
	for _, d := range dialogues {
		for _, c := range d.calls {
			c.Masked = strings.ReplaceAll(c.API, "_", " ")
			for _, path := range slices.Sorted(maps.Keys(c.arguments)) {
				t := c.arguments[path]
				slot, filled := slots[c.API+path]
				switch {
				case (t.has(said) || t.has(quoted)) && !t.has(unknown):
				case filled:
					c.borrowed[path] = slot
				case len(passers[c.API+path+"="+t.Text]) > 1 && !t.has(said), len(t.mentions) == 0 && strings.Count(t.Text, " ") < 2:
					t.mentions, c.Masked = nil, c.Masked+" "+t.Text
				default:
					c.unbound = true
				}
			}
		}
	}
}

// Slots returns the slots whose values a call passes.
func (c *Call) Slots() []int {
	slots := slices.Collect(maps.Values(c.borrowed))
	for _, t := range c.arguments {
		slots = append(slots, t.Slots()...)
	}
	return union(slots, nil)
}

// Matches reports whether another call to the same tool has this one's constant arguments.
func (c *Call) Matches(lookup episodes.Lookup) bool {
	return !slices.ContainsFunc(fieldsOf(argumentsOf(lookup), ""), func(f field) bool {
		t := c.arguments[f.path]
		_, borrowed := c.borrowed[f.path]
		return t != nil && len(t.mentions) == 0 && !borrowed && t.Text != f.text
	})
}

// Arguments returns a call's arguments for a dialogue.
func (s *Schema) Arguments(c *Call, d *Dialogue) (arguments json.RawMessage, lack Lack) {
	if c.unbound {
		return nil, Customer
	}
	filled := mapValues(c.shape, "", func(path string, old any) any {
		t := c.arguments[path]
		if t == nil {
			return old
		}
		text, missing := s.argument(c, path, d)
		if missing != Nothing {
			lack = Customer
		}
		if _, numeric := old.(json.Number); numeric && text != t.Text && !padded.MatchString(text) {
			n, ok := amount(text)
			if !ok {
				lack = Customer
			}
			return n
		} else if text != t.Text {
			return text
		}
		return old
	})
	arguments, _ = json.Marshal(filled) // It holds only what was decoded, texts and finite numbers.
	return arguments, lack
}

func (s *Schema) argument(c *Call, path string, d *Dialogue) (text string, lack Lack) {
	t := c.arguments[path]
	if slot, ok := c.borrowed[path]; ok {
		if text = d.Values[slot].Text; text == "" {
			text = s.slots[slot].usual
		}
		if text == "" {
			return "", Customer
		}
		return asArgument(mentionOf(t.Text), text, s.slots[slot].examples), Nothing
	}
	text = t.rewrite(func(m *Mention, before string) (string, int) {
		value, missing := s.valueFor(t, m, d)
		lack = max(lack, missing)
		if !t.fills(m) {
			return before + value, 0
		}
		return before + asArgument(m, value, s.slots[m.chain.slot].examples), 0
	})
	return text, lack
}

var (
	dayClock = pattern(`^\d\d:\d\d$`)
	padded   = pattern(`^0\d`) // as a PIN may be, and no JSON number
)

// asArgument writes a time or a number in the form that the tool was given before.
func asArgument(m *Mention, value string, examples []string) string {
	minutes, sure := clock(value)
	if n, ok := amount(value); m.Kind == Number && ok && !strings.HasPrefix(value, "0") {
		return strconv.FormatFloat(n, 'f', -1, 64)
	} else if m.Kind != Time || !dayClock.MatchString(m.Text) || minutes < 0 {
		return value
	}
	if !sure && !dayClock.MatchString(value) {
		later := 0 // how many more of the examples are nearer the later of the two times that it may be
		minutes %= halfDay
		for _, example := range slices.Concat(examples, []string{m.Text}) {
			if other, sure := clock(example); sure || example == m.Text {
				later += cmp.Compare(other-minutes, halfDay/2)
			}
		}
		if later >= 0 {
			minutes += halfDay
		}
	}
	return fmt.Sprintf("%02d:%02d", minutes/60, minutes%60)
}

// mapValues returns a copy of a decoded document with each plain value replaced.
func mapValues(v any, path string, replace func(path string, old any) any) any {
	switch v := v.(type) {
	case map[string]any:
		object := map[string]any{}
		for key, value := range v {
			object[key] = mapValues(value, path+"/"+key, replace)
		}
		return object
	case []any:
		list := []any{}
		for i, item := range v[:min(len(v), mostItems)] {
			list = append(list, mapValues(item, path+"/"+strconv.Itoa(i), replace))
		}
		return list
	}
	return replace(path, v)
}
