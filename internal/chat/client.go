// Package chat asks a server that speaks OpenAI's chat completions. It needs a few fields of two
// routes, which is too little to take on OpenAI's Go library for.
package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"metatrain/internal/rest"
	"metatrain/internal/retry"
)

const attempts = 6

// KeyVariable is where the verbs find a server's key. Errors name it, and those verbs' flags.
const KeyVariable = "METATRAIN_AGAINST_KEY"

// Options say how to talk to a server.
type Options struct {
	Model   string // may be empty if the server lists only one
	Key     string
	Timeout time.Duration // of one attempt; an hour if 0
}

// Client talks to one server. Neither the key nor a password in the address is ever in what it
// returns. Once it has its model, it is safe for concurrent use.
type Client struct {
	Options
	*rest.Server
	retries retry.Policy
	refused sync.Map // the names of the optional parameters that the server does not take
}

// New takes a base address such as http://localhost:8080/v1, or the whole route's.
func New(address string, o Options) (*Client, error) {
	s, err := rest.New(address, "http://localhost:8080/v1", nil)
	if err != nil {
		return nil, fmt.Errorf("that %w", err)
	}
	if strings.Count(s.Base, "/") == 2 { // it has no path
		s.Base += "/v1"
	}
	if s.Base = strings.TrimSuffix(s.Base, "/chat/completions"); o.Key != "" {
		s.UseToken("Bearer", o.Key)
	}
	s.AuthHelp, s.RouteHelp = "check the key, in "+KeyVariable+" or --key-file", "check the address and --against-model"
	return &Client{Options: o, Server: s, retries: retry.Policy{Attempts: attempts, Pause: time.Second}}, nil
}

// FindModel asks the server for its only model, unless one was named.
func (c *Client) FindModel(ctx context.Context) error {
	if c.Model != "" {
		return nil
	}
	answer, err := c.call(ctx, "models", nil)
	if err != nil {
		return fmt.Errorf("listing the server's models, since --against-model names none: %w", err)
	}
	names := answer.Get("data.#.id").Array()
	if len(names) != 1 {
		return fmt.Errorf("the server lists %d models (%s): name one with --against-model", len(names), c.Quote(fmt.Sprint(names)))
	}
	c.Model = names[0].String()
	return nil
}

func (c *Client) call(ctx context.Context, route string, in any) (answer gjson.Result, err error) {
	err = c.retries.Do(ctx, func() error {
		answer, err = c.Call(ctx, cmp.Or(c.Timeout, time.Hour), "chat-completions", strings.TrimSuffix("/"+route+"?"+c.Query, "?"), in)
		if err == nil && !answer.IsObject() {
			return errors.New("the answer is not that of a chat-completions server: check the address")
		}
		return cmp.Or(err, c.failureIn(answer))
	})
	return answer, err
}

// failureIn returns the error in an answer whose status was a success: a gateway has sent its 200 before
// the model failed, and gives the true status here. It may stand beside the part of a reply that was made.
func (c *Client) failureIn(answer gjson.Result) error {
	failure := answer
	if i := slices.IndexFunc(errorPaths, func(path string) bool { return answer.Get(path).Str != "" || len(answer.Get(path).Map()) > 0 }); i >= 0 {
		failure = answer.Get(errorPaths[i])
	} else if answer.Get("object").Str != "error" && answer.Get("choices.0.finish_reason").Str != "error" {
		return nil
	}
	status := int(failure.Get("code").Int())
	if status < 400 || status > 599 {
		status = http.StatusBadGateway
	}
	return c.Refused(&http.Response{StatusCode: status}, []byte(failure.Raw))
}

var errorPaths = []string{"error", "choices.0.error"}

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
	answer, err := c.call(ctx, "chat/completions", parameters)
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
	var parts string
	for _, part := range message.Get("content").Array() {
		if kind := part.Get("type").Str; kind != "reasoning" && kind != "thinking" {
			parts += part.Get("text").Str
		}
	}
	said := reasoning.ReplaceAllString(cmp.Or(message.Get("content").Str, parts, message.Get("refusal").Str), "")
	// A shorter key is a stand-in such as "none", which local servers are given, and may be a word of the reply.
	const shortestKey = 6
	return Completion{
		Text:         c.Hide(strings.TrimSpace(said), shortestKey),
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

// reasoning matches the block that comes before a reasoning model's reply. Its opening tag is missing
// where the chat template wrote it, and its closing one where the tokens ran out.
var reasoning = regexp.MustCompile(`(?is)^.*(</think(ing)?>|\[/think\])|^\s*(<think(ing)?>|\[think\]).*`)
