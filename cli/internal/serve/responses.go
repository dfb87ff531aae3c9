package serve

import (
	"cmp"
	"encoding/json"
	"maps"
	"strings"
)

// items is a response's input, as the messages of a chat.
type items []message

func (all *items) UnmarshalJSON(raw []byte) error {
	if raw[0] == '"' {
		return (*prompt)(all).UnmarshalJSON(raw)
	}
	var given []struct {
		message
		Type, Arguments string
		CallID          string `json:"call_id"`
		Output          anyJSON
	}
	err := json.Unmarshal(raw, &given)
	for _, item := range given {
		m := item.message
		switch item.Type {
		case "function_call":
			m = message{Role: "assistant", ToolCalls: []toolCall{{item.CallID, "function", function{item.Name, item.Arguments}}}}
		case "function_call_output":
			m = message{Role: "tool", ToolCallID: item.CallID, Content: item.Output}
		case "reasoning": // another model's, which says nothing here but keeps its place in the list
			m = message{Role: "system"}
		default:
			m.Role = cmp.Or(m.Role, item.Type)
		}
		*all = append(*all, m)
	}
	return err
}

func outputText(text string) object {
	return object{"type": "output_text", "text": text, "annotations": []any{}, "logprobs": []any{}}
}

func (a answer) status() string {
	if a.replies[0].finish == "length" {
		return "incomplete"
	}
	return "completed"
}

func outputItem(a answer) object {
	if c := a.replies[0].call; c != nil {
		return object{"type": "function_call", "id": "fc_" + a.id, "status": a.status(), "call_id": c.ID, "name": c.Function.Name, "arguments": c.Function.Arguments}
	}
	return object{"type": "message", "id": "msg_" + a.id, "status": a.status(), "role": "assistant", "content": []object{outputText(a.replies[0].Text)}}
}

func response(a answer) object {
	r := object{
		"id": "resp_" + a.id, "object": "response", "created_at": a.created, "model": a.model, "status": a.status(),
		"output": []object{outputItem(a)}, "error": nil, "incomplete_details": nil, "store": false,
		"parallel_tool_calls": false, "tool_choice": json.RawMessage(cmp.Or(a.toolChoice.Raw, `"auto"`)), "tools": json.RawMessage(cmp.Or(a.tools.Raw, "[]")),
		"usage": object{
			"input_tokens": a.promptTokens, "output_tokens": a.replyTokens, "total_tokens": a.promptTokens + a.replyTokens,
			"input_tokens_details": object{"cached_tokens": 0, "cache_write_tokens": 0}, "output_tokens_details": object{"reasoning_tokens": 0},
		},
	}
	if a.status() == "incomplete" {
		r["incomplete_details"] = object{"reason": "max_output_tokens"}
	}
	return a.replies[0].annotate(r)
}

func with(o, changes object) object {
	o = maps.Clone(o)
	maps.Copy(o, changes)
	return o
}

// responseEvents tells a response as the clients expect to hear it: each part opened, filled and closed.
func responseEvents(a answer) (events []object) {
	add := func(kind string, fields object) {
		events = append(events, with(fields, object{"type": "response." + kind, "sequence_number": len(events)}))
	}
	whole, item, r := response(a), outputItem(a), a.replies[0]
	begun := object{"response": with(whole, object{"status": "in_progress", "output": []any{}, "usage": nil, "incomplete_details": nil})}
	add("created", begun)
	add("in_progress", begun)
	inItem := object{"item_id": item["id"], "output_index": 0}
	if r.call != nil {
		add("output_item.added", object{"output_index": 0, "item": with(item, object{"status": "in_progress", "arguments": ""})})
		add("function_call_arguments.delta", with(inItem, object{"delta": item["arguments"]}))
		add("function_call_arguments.done", with(inItem, object{"name": item["name"], "arguments": item["arguments"]}))
	} else {
		inPart := with(inItem, object{"content_index": 0})
		add("output_item.added", object{"output_index": 0, "item": with(item, object{"status": "in_progress", "content": []any{}})})
		add("content_part.added", with(inPart, object{"part": outputText("")}))
		for word := range strings.SplitAfterSeq(r.Text, " ") {
			add("output_text.delta", with(inPart, object{"delta": word, "logprobs": []any{}}))
		}
		add("output_text.done", with(inPart, object{"text": r.Text, "logprobs": []any{}}))
		add("content_part.done", with(inPart, object{"part": outputText(r.Text)}))
	}
	add("output_item.done", object{"output_index": 0, "item": item})
	add(a.status(), object{"response": whole})
	return events
}
