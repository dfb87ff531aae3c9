package serve

import (
	"errors"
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
