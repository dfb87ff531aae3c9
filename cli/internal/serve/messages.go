package serve

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/tools"
)

type message struct {
	Role         string     `json:"role"`
	Content      anyJSON    `json:"content"`
	Refusal      string     `json:"refusal"` // another model's, in place of content
	ToolCalls    []toolCall `json:"tool_calls"`
	ToolCallID   string     `json:"tool_call_id"`
	FunctionCall *function  `json:"function_call"` // the older form of a call, whose result has its name
	Name         string     `json:"name"`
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
// System messages are left out, so that no reply can hold their words.
func (q *request) dialogue(speaker episodes.Speaker) (r agent.Request, _ error) {
	speakers := map[string]episodes.Speaker{"assistant": speaker, "user": speaker.Other()}
	open := map[string][]int{} // the look-ups that have no result yet, by their calls' ids
	r.Speaker, r.Facts = speaker, q.facts.lines()
	for i, m := range q.messages {
		place := fmt.Sprintf("%s[%d]", q.route.input, i)
		parts, isText := m.parts()
		switch said, calls := parts.lines(), m.calls(); {
		case m.instructs():
		case m.Role == "tool" || m.Role == "function":
			id := cmp.Or(m.ToolCallID, m.Name)
			if len(open[id]) == 0 {
				return r, invalid(place, "is the result of the call %.60q, but no earlier message leaves such a call open", id)
			}
			l := &r.Lookups[open[id][0]]
			l.Result, open[id] = m.result(), open[id][1:]
			if _, err := tools.Fields(l.Result); errors.Is(err, tools.ErrTooLarge) {
				return r, refuse(http.StatusRequestEntityTooLarge, "result_too_large", "%s answers %.64q, but %v; have the tool return less", place, l.API, err).about(place)
			}
		case speakers[m.Role] == "":
			return r, invalid(place+".role", "is %.40q, but must be user, assistant, tool, system or developer", m.Role)
		case len(calls) > 0:
			if said != "" {
				r.History = append(r.History, episodes.Turn{Speaker: speaker, Text: said})
			}
			for _, call := range calls {
				// Some clients use an id again. Parallel calls then get their results in order, and one that was given up gets none.
				if earlier := open[call.ID]; len(earlier) > 0 && r.Lookups[earlier[0]].Before < len(r.History) {
					delete(open, call.ID)
				}
				open[call.ID] = append(open[call.ID], len(r.Lookups))
				r.Lookups = append(r.Lookups, episodes.Lookup{
					Before: len(r.History), API: cmp.Or(call.Function.Name, call.Type), Constraints: tools.AsJSON(call.Function.Arguments), Total: -1,
				})
			}
		case !isText:
			return r, invalid(place+".content", `must be a string, or a list of parts of the type "text": these models read only text`)
		default:
			r.History = append(r.History, episodes.Turn{Speaker: speakers[m.Role], Text: said})
		}
	}
	for id, lookups := range open {
		if len(lookups) > 0 && r.Lookups[lookups[0]].Before == len(r.History) { // an earlier one was given up, and the dialogue went on
			return r, invalid(q.route.input, "ends without the result of the call %.60q; add it", id)
		}
	}
	return r, nil
}

func (m message) instructs() bool { return m.Role == "system" || m.Role == "developer" }

func (m message) calls() []toolCall {
	if m.Role != "assistant" {
		return nil
	} else if m.FunctionCall != nil {
		return []toolCall{{m.FunctionCall.Name, "function", *m.FunctionCall}}
	}
	return m.ToolCalls
}

// parts returns a content that is a string or a list of text parts, or else a refusal.
func (m message) parts() (texts stringList, isText bool) {
	if !m.Content.IsArray() {
		return []string{cmp.Or(m.Content.Str, m.Refusal)}, m.Content.Type == gjson.String || m.Refusal != ""
	}
	fields := map[string]string{"text": "text", "input_text": "text", "output_text": "text", "refusal": "refusal"}
	for _, part := range m.Content.Array() {
		field, known := fields[part.Get("type").Str]
		if !known || part.Get(field).Type != gjson.String {
			return []string{m.Refusal}, m.Refusal != ""
		}
		texts = append(texts, part.Get(field).Str)
	}
	return texts, true
}

// result returns what a tool's message holds. It never fails, since the tool has run and the customer
// is owed a reply: what cannot be read is a plain text, which a bot takes for a failed look-up.
func (m message) result() json.RawMessage {
	parts, isText := m.parts()
	isItem := func(part string) bool { return gjson.ParseBytes(tools.AsJSON(part)).IsObject() }
	switch content := m.Content; {
	case len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool { return !isItem(part) }): // as MCP servers send a list
		return tools.AsJSON("[" + strings.Join(parts, ",") + "]")
	case isText:
		return tools.AsJSON(parts.lines())
	case content.Type == gjson.Null:
		return nil
	case content.IsArray() && content.Get("#(type)").Exists():
		return tools.AsJSON("Error: the result is not text.")
	}
	return json.RawMessage(m.Content.Raw)
}
