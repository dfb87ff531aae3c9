package corpus

import (
	"encoding/json"
	"regexp"
	"strings"

	"metatrain/episodes"
)

// toolUse is a call to a tool, or a call's result.
type toolUse struct {
	isResult bool
	id, name string // either may be missing
	value    json.RawMessage
}

// parseTool reads a call or a result. Every vendor has a name, an id and a value, at most one
// object down.
func parseTool(o object, isResult bool) toolUse {
	if inner := o.get("function", "functioncall", "tooluse", "functionresponse", "toolresult").structured(); inner.IsObject() {
		o = append(inner.members(), o...)
	}
	t := toolUse{isResult: isResult, id: o.name("toolcallid", "tooluseid", "callid", "id"), name: o.name("name", "toolname", "method")}
	if isResult {
		t.value = toolValue(o.get("content", "output", "response", "result", "value", "text"))
	} else {
		t.value = toolValue(o.get("arguments", "args", "input", "parameters"))
	}
	return t
}

// parseCalls reads a call or a list of calls, which may be written inside a string.
func parseCalls(v value) (calls []toolUse) {
	for _, call := range v.structured().oneOrAll() {
		calls = append(calls, parseTool(call.members(), false))
	}
	return calls
}

// readToolMessage reads a message whose speaker is a tool, or a call to one.
func (p *parser) readToolMessage(m *message, o object, content value) {
	for part := range content.each {
		uses, _ := toolPart(part.members())
		m.tools = append(m.tools, uses...)
	}
	if m.tools == nil {
		_, m.tools = cutToolTags(m.text)
	}
	isResult := p.roleOf(m.speaker) == resultRole
	if m.text = ""; m.tools == nil && !isResult {
		m.tools = parseCalls(content)
	}
	if m.tools == nil {
		if m.tools = []toolUse{parseTool(o, isResult)}; isResult {
			m.tools[0].value = toolValue(content)
		}
	}
}

// toolPart reads a part of a message, or an item with no speaker, if it is a call or a result.
func toolPart(o object) (uses []toolUse, ok bool) {
	kind := fold(o.name("type"))
	switch {
	case o.has("functionresponse", "toolresult"), kind == "toolresult", kind == "toolresponse", kind == "functioncalloutput":
		return []toolUse{parseTool(o, true)}, true
	case !o.has("functioncall", "tooluse") && kind != "functioncall" && !strings.HasPrefix(kind, "tool"):
		return nil, false
	case o.has("value"):
		return parseCalls(o.get("value")), true
	}
	return []toolUse{parseTool(o, false)}, true
}

// toolTag is how open models write a call or a result in their text.
var toolTag = regexp.MustCompile(`(?s)<(tool_call|tool_response|functioncall)>(.*?)(?:</tool_call>|</tool_response>|</functioncall>|$)`)

// cutToolTags returns a text without its tagged calls and results, and those.
func cutToolTags(words string) (string, []toolUse) {
	if !strings.Contains(words, "<tool_") && !strings.Contains(words, "<functioncall>") {
		return words, nil
	}
	var uses []toolUse
	rest := toolTag.ReplaceAllStringFunc(words, func(tagged string) string {
		m := toolTag.FindStringSubmatch(tagged)
		inside := textValue("", strings.TrimSpace(m[2]))
		t := parseTool(inside.structured().members(), m[1] == "tool_response")
		if t.isResult && strings.HasSuffix(tagged, "</tool_response>") && (t.name == "" || t.value == nil) {
			t = toolUse{isResult: true, value: toolValue(inside)}
		} else if t.name == "" {
			return tagged // The text only speaks of the tags.
		}
		uses = append(uses, t)
		return ""
	})
	if uses == nil {
		return words, nil
	}
	return strings.TrimSpace(rest), uses
}

// toolValue returns arguments or a result as JSON, taken out of the string or the one part that
// holds it. Plain text becomes a JSON string.
func toolValue(v value) json.RawMessage {
	if parts := v.items(); len(parts) == 1 {
		if part := parts[0].members(); len(part) == 1 && part.has("json", "text") || part.name("type") == "text" {
			v = part.get("json", "text", "value")
		}
	}
	if v = v.structured(); v.isNested() && !shallow(v.Raw) {
		v = textValue("", v.Raw)
	}
	if !v.isText() {
		return v.compact()
	}
	quoted, _ := json.Marshal(v.Str) // A string always encodes.
	return quoted
}

// callKey is what a result knows of its call: its id, or else the tool's name, or nothing.
type callKey struct{ id, name string }

// addToolUse keeps a call as a look-up before the next turn, or gives a result to its call.
func (p *parser) addToolUse(d *draft, t toolUse, line int) {
	keys := []callKey{{id: t.id}, {name: t.name}, {}}
	if t.isResult {
		for _, key := range keys {
			for len(d.open[key]) > 0 && (key != callKey{} || t.name == "") {
				l := &d.Lookups[d.open[key][0]]
				if d.open[key] = d.open[key][1:]; l.Result == nil {
					l.Result = t.value
					return
				}
			}
		}
	}
	l := episodes.Lookup{Before: len(d.Turns), API: t.name, Total: -1}
	switch {
	case t.name == "":
		p.warn(line, "left out a tool call or result that names no tool")
		return
	case t.isResult:
		l.Result = t.value
	default:
		if l.Constraints = t.value; d.open == nil {
			d.open = map[callKey][]int{}
		}
		for _, key := range keys {
			d.open[key] = append(d.open[key], len(d.Lookups))
		}
	}
	d.Lookups = append(d.Lookups, l)
}
