package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/internal/rest"
)

// Message is one message of a chat, whose role is system, user, assistant or tool.
type Message struct {
	Role       string           `json:"role"`
	Content    string           `json:"content"`
	ToolCalls  []map[string]any `json:"tool_calls,omitempty"`
	ToolCallID string           `json:"tool_call_id,omitempty"`
}

// Call is a model's call of a tool.
type Call struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"` // JSON, unless the model has erred

	given gjson.Result
}

// Exchange returns the messages of a call and of its result. The call goes back with every field that
// it came with, since some servers sign their calls. It gets the id if it came with none.
func (c Call) Exchange(id, result string) []Message {
	id = cmp.Or(c.given.Get("id").Str, id)
	call, function := fieldsOf(c.given), fieldsOf(c.given.Get("function"))
	function["name"], function["arguments"] = c.Name, cmp.Or(c.Arguments, "{}")
	call["id"], call["type"], call["function"] = id, "function", function
	return []Message{{Role: "assistant", ToolCalls: []map[string]any{call}}, {Role: "tool", ToolCallID: id, Content: result}}
}

func fieldsOf(object gjson.Result) map[string]any {
	fields := map[string]any{}
	for name, value := range object.Map() {
		fields[name] = json.RawMessage(value.Raw)
	}
	return fields
}

// Request asks for the assistant's next message.
type Request struct {
	Messages []Message
	Tools    []string // that may be called, with any arguments
	// Optional parameters, such as seed, are sent until the server refuses them by name.
	Optional map[string]any
}

// Completion is the assistant's message, without its reasoning, and what it cost.
type Completion struct {
	Text             string `json:"text"`
	Call             *Call  `json:"call,omitempty"`      // the first, if it makes any
	Truncated        bool   `json:"truncated,omitempty"` // by a limit on its tokens
	PromptTokens     int    `json:"prompt_tokens"`
	CompletionTokens int    `json:"completion_tokens"`
}

// Complete returns the server's reply. Its text is empty if the model said nothing.
func (c *Client) Complete(ctx context.Context, r Request) (Completion, error) {
	parameters := map[string]any{"model": c.Model, "messages": r.Messages}
	var tools []any
	for _, name := range r.Tools {
		tools = append(tools, map[string]any{"type": "function", "function": map[string]any{"name": name, "parameters": map[string]any{"type": "object", "properties": struct{}{}}}})
		parameters["tools"] = tools
	}
	for name, value := range r.Optional {
		if !c.Refuses(name) {
			parameters[name] = value
		}
	}
	body, err := json.Marshal(parameters)
	if err != nil {
		return Completion{}, err
	}
	answer, err := c.call(ctx, http.MethodPost, "chat/completions", body)
	if refused := rest.RefusalOf(err); refused.Status == http.StatusBadRequest || refused.Status == http.StatusUnprocessableEntity {
		for name := range r.Optional {
			if _, sent := parameters[name]; sent && strings.Contains(refused.Message, name) {
				c.refused.Store(name, true)
				return c.Complete(ctx, r)
			}
		}
	}
	if err != nil {
		return Completion{}, err
	}
	message := answer.Get("choices.0.message")
	if !message.IsObject() {
		return Completion{}, fmt.Errorf("the server's answer holds no message (%s)", c.Quote(answer.Raw))
	}
	var call *Call
	if f := message.Get("tool_calls.0.function"); f.IsObject() {
		call = &Call{f.Get("name").Str, f.Get("arguments").String(), message.Get("tool_calls.0")}
	}
	// A shorter key is a stand-in such as "none", which local servers are given, and may be a word of the reply.
	const shortestKey = 6
	return Completion{
		Text:         c.Hide(withoutReasoning(cmp.Or(message.Get("content").Str, textParts(message), message.Get("refusal").Str)), shortestKey),
		Call:         call,
		Truncated:    answer.Get("choices.0.finish_reason").Str == "length",
		PromptTokens: int(answer.Get("usage.prompt_tokens").Int()), CompletionTokens: int(answer.Get("usage.completion_tokens").Int()),
	}, nil
}

// Refuses reports whether the server has refused an optional parameter.
func (c *Client) Refuses(parameter string) bool {
	_, refused := c.refused.Load(parameter)
	return refused
}

func textParts(message gjson.Result) (text string) {
	for _, part := range message.Get("content").Array() {
		if kind := part.Get("type").Str; kind != "reasoning" && kind != "thinking" {
			text += part.Get("text").Str
		}
	}
	return text
}

// reasoning matches the block that comes before a reasoning model's reply. Its opening tag is missing
// where the chat template wrote it, and its closing one where the tokens ran out.
var reasoning = regexp.MustCompile(`(?is)^.*(</think(ing)?>|\[/think\])|^\s*(<think(ing)?>|\[think\]).*`)

func withoutReasoning(text string) string {
	return strings.TrimSpace(reasoning.ReplaceAllString(text, ""))
}
