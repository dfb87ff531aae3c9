package serve

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/agent"
	"metatrain/episodes"
)

type message struct {
	Role         string          `json:"role"`
	Content      json.RawMessage `json:"content"`
	ToolCalls    []toolCall      `json:"tool_calls"`
	ToolCallID   string          `json:"tool_call_id"`
	FunctionCall *function       `json:"function_call"` // the older form of a call, whose result has its name
	Name         string          `json:"name"`
}

type toolCall struct {
	ID       string   `json:"id"`
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"` // JSON, inside a string
}

// dialogue returns the messages as an agent takes them, the assistant's being the speaker's turns.
func (q *request) dialogue(speaker episodes.Speaker) (r agent.Request, _ error) {
	speakers := map[string]episodes.Speaker{"assistant": speaker, "user": speaker.Other()}
	open := map[string]int{} // the look-ups that have no result yet, by their calls' ids
	r.Speaker, r.Facts = speaker, q.instructions
	for i, m := range q.messages {
		place := fmt.Sprintf("%s[%d]", q.route.input, i)
		said, isText := m.text()
		switch calls := m.calls(); {
		case m.Role == "system" || m.Role == "developer":
			r.Facts = strings.TrimSpace(r.Facts + "\n" + said)
		case m.Role != "tool" && m.Role != "function" && speakers[m.Role] == "":
			return r, invalid(place+".role", "is %.40q, but must be user, assistant, tool, system or developer", m.Role)
		case len(calls) > 0:
			if said != "" {
				r.History = append(r.History, episodes.Turn{Speaker: speaker, Text: said})
			}
			for _, call := range calls {
				open[call.ID] = len(r.Lookups)
				r.Lookups = append(r.Lookups, episodes.Lookup{
					Before: len(r.History), API: cmp.Or(call.Function.Name, call.Type), Constraints: asJSON(call.Function.Arguments), Total: -1,
				})
			}
		case !isText:
			return r, invalid(place+".content", `must be a string, or a list of parts of the type "text": these models read only text`)
		case speakers[m.Role] != "":
			r.History = append(r.History, episodes.Turn{Speaker: speakers[m.Role], Text: said})
		default:
			id := cmp.Or(m.ToolCallID, m.Name)
			at, called := open[id]
			if !called {
				return r, invalid(place, "is the result of the call %.60q, but no earlier message leaves such a call open", id)
			}
			if r.Lookups[at].Result = asJSON(said); opensJSON.MatchString(said) && !json.Valid([]byte(said)) {
				r.Lookups[at].Result = []byte(said) // it was cut short, and a bot that reads results must not say its pieces
			}
			delete(open, id)
		}
	}
	for id, at := range open {
		if r.Lookups[at].Before == len(r.History) { // an earlier one was given up, and the dialogue went on
			return r, invalid(q.route.input, "ends without the result of the call %.60q; add it", id)
		}
	}
	return r, nil
}

var opensJSON = regexp.MustCompile(`^(\[\s*)?\{\s*"`)

// asJSON returns JSON as it is, and any other text as a string.
func asJSON(text string) json.RawMessage {
	var compact bytes.Buffer
	if text == "" || json.Compact(&compact, []byte(text)) == nil {
		return compact.Bytes()
	}
	quoted, _ := json.Marshal(text) // a string always encodes
	return quoted
}

func (m message) calls() []toolCall {
	if m.Role != "assistant" {
		return nil
	} else if m.FunctionCall != nil {
		return []toolCall{{m.FunctionCall.Name, "function", *m.FunctionCall}}
	}
	return m.ToolCalls
}

// text returns a content that is a string or a list of text parts, trimmed as a support set's turns are.
func (m message) text() (_ string, ok bool) {
	content := gjson.ParseBytes(m.Content)
	if !content.IsArray() {
		return strings.TrimSpace(content.Str), content.Type == gjson.String
	}
	fields := map[string]string{"text": "text", "input_text": "text", "output_text": "text", "refusal": "refusal"}
	var texts []string
	for _, part := range content.Array() {
		field, known := fields[part.Get("type").Str]
		if !known || part.Get(field).Type != gjson.String {
			return "", false
		}
		texts = append(texts, part.Get(field).Str)
	}
	return strings.TrimSpace(strings.Join(texts, "\n")), true
}

// offer names the tools that the reply may call: those that the request allows and the support set
// has taught. Others are no fault, since chat front ends send theirs with every request.
func (q *request) offer(r *agent.Request, taught []string) error {
	names := toolNames(gjson.ParseBytes(q.tools).Array())
	choice := gjson.ParseBytes(q.toolChoice)
	mode := choice.Str
	switch allowed := choice.Get("allowed_tools"); {
	case choice.Get("type").Str == "allowed_tools":
		if allowed.Exists() { // which /v1/responses leaves out
			choice = allowed
		}
		mode, names = choice.Get("mode").Str, toolNames(choice.Get("tools").Array())
	case choice.IsObject():
		mode, names = "required", toolNames([]gjson.Result{choice})
	}
	if older := gjson.ParseBytes(q.functionCall); older.IsObject() {
		return invalid("function_call", "asks for %.60q, but calls are made only through tools and tool_choice", older.Get("name").Str)
	}
	switch mode {
	case "none":
		return nil
	case "", "auto", "required":
	default:
		return invalid("tool_choice", `must be "none", "auto", "required" or a function`)
	}
	r.Tools = slices.DeleteFunc(slices.Clone(taught), func(name string) bool { return !slices.Contains(names, name) })
	if r.MustCall = mode == "required"; r.MustCall && len(r.Tools) == 0 {
		return invalid("tool_choice", "asks for a call of %.200s, but this model's support set teaches %s",
			cmp.Or(strings.Join(names, " or "), "some tool, with none offered"), cmp.Or(strings.Join(taught, ", "), "it no tool"))
	}
	return nil
}

func toolNames(tools []gjson.Result) (names []string) {
	for _, tool := range tools {
		names = append(names, cmp.Or(tool.Get("function.name").Str, tool.Get("custom.name").Str, tool.Get("name").Str, tool.Get("type").Str))
	}
	return names
}
