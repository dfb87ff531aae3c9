package serve

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"strings"

	"github.com/tidwall/gjson"
)

// route is one of the protocol's ways to ask for a reply.
type route struct {
	input  string // the parameter that holds the dialogue
	whole  func(answer) object
	events func(answer) []object // of a stream
}

var (
	chatRoute = &route{"messages", chatCompletion, chatChunks}
	// A prompt is taken for the other side's turn.
	textRoute = &route{"prompt", func(a answer) object { return textCompletion(a, true) }, textChunks}
	// No response is stored, so a client sends the whole dialogue each time.
	responsesRoute = &route{"input", response, responseEvents}

	routes = map[string]*route{"/v1/chat/completions": chatRoute, "/v1/completions": textRoute, "/v1/responses": responsesRoute}
)

type object = map[string]any

// envelope returns a completion, or one chunk of it.
func (a answer) envelope(prefix, kind string, choices []object, withUsage bool) object {
	e := object{"id": prefix + a.id, "object": kind, "created": a.created, "model": a.model, "choices": choices, "usage": nil}
	if withUsage {
		e["usage"] = object{"prompt_tokens": a.promptTokens, "completion_tokens": a.replyTokens, "total_tokens": a.promptTokens + a.replyTokens}
	}
	return e
}

// choice returns the reply as one of a completion's choices, with its content under a field. finish is nil until its last chunk.
func (r reply) choice(index int, field string, content, finish any) object {
	return r.annotate(object{"index": index, field: content, "logprobs": nil, "finish_reason": finish})
}

// annotate adds our own fields to the protocol's.
func (r reply) annotate(o object) object {
	if o["confidence"], o["source"], o["handover"] = r.Confidence, r.Source, r.Handover; r.From != nil {
		o["from"] = r.From
	}
	return o
}

func chatCompletion(a answer) object {
	var choices []object
	for i, r := range a.replies {
		m := object{"role": "assistant", "content": r.Text}
		if r.call != nil {
			m["content"], m["tool_calls"] = nil, []*toolCall{r.call}
		}
		choices = append(choices, r.choice(i, "message", m, r.finish))
	}
	return a.envelope("chatcmpl-", "chat.completion", choices, true)
}

// chatChunks cuts a completion into words. There is nothing to send before it is whole, since a reply
// is chosen among whole candidates. In return an error keeps its status, and the first chunk can
// already tell the confidence.
func chatChunks(a answer) (events []object) {
	chunk := func(choices ...object) {
		events = append(events, a.envelope("chatcmpl-", "chat.completion.chunk", append([]object{}, choices...), len(choices) == 0))
	}
	for i, r := range a.replies {
		if c := r.call; c != nil {
			call := object{"index": 0, "id": c.ID, "type": c.Type, "function": c.Function}
			chunk(r.choice(i, "delta", object{"role": "assistant", "content": nil, "tool_calls": []object{call}}, nil))
		} else {
			chunk(r.choice(i, "delta", object{"role": "assistant", "content": ""}, nil))
			for word := range strings.SplitAfterSeq(r.Text, " ") {
				chunk(r.choice(i, "delta", object{"content": word}, nil))
			}
		}
		chunk(r.choice(i, "delta", object{}, r.finish))
	}
	if a.streamOptions.IncludeUsage {
		chunk()
	}
	return events
}

func textChunks(a answer) []object {
	if a.streamOptions.IncludeUsage {
		return []object{textCompletion(a, false), a.envelope("cmpl-", "text_completion", []object{}, true)}
	}
	return []object{textCompletion(a, false)}
}

func textCompletion(a answer, withUsage bool) object {
	var choices []object
	for i, r := range a.replies {
		choices = append(choices, r.choice(i, "text", r.Text, r.finish))
	}
	return a.envelope("cmpl-", "text_completion", choices, withUsage)
}

// prompt is one string, alone or in a list.
type prompt []message

func (p *prompt) UnmarshalJSON(raw []byte) error {
	texts := gjson.ParseBytes(raw).Array()
	if len(texts) != 1 || texts[0].Type != gjson.String {
		return errors.New("not one string")
	}
	*p = prompt{{Role: "user", Content: anyJSON{texts[0]}}}
	return nil
}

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
