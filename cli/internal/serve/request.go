package serve

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
)

const (
	maxChoices = 8
	maxStops   = 16
)

// request is a chat-completions request, as far as we honour it. Nil stands for a parameter left out.
type request struct {
	model             string
	messages          []message
	n                 int
	seed              *int64
	temperature, topP *float32
	maxTokens         *int
	stop              stops
	stream            bool
	streamOptions     struct {
		IncludeUsage bool `json:"include_usage"`
	}
}

// parameter says where a parameter goes, and in words what it takes.
type parameter struct {
	into  any
	takes string
}

func (q *request) parameters() map[string]parameter {
	return map[string]parameter{
		"model":                 {&q.model, "a model's name"},
		"messages":              {&q.messages, `a list of messages such as {"role": "user", "content": "Hello"}`},
		"n":                     {&q.n, "a whole number"},
		"seed":                  {&q.seed, "a whole number of at most 63 bits"},
		"temperature":           {&q.temperature, "a number"},
		"top_p":                 {&q.topP, "a number"},
		"max_tokens":            {&q.maxTokens, "a whole number"},
		"max_completion_tokens": {&q.maxTokens, "a whole number"},
		"stop":                  {&q.stop, "a string or a list of strings"},
		"stream":                {&q.stream, "true or false"},
		"stream_options":        {&q.streamOptions, `an object such as {"include_usage": true}`},
	}
}

// hints are parameters that cannot change a reply.
var hints = []string{
	"metadata", "parallel_tool_calls", "prediction", "prompt_cache_key", "prompt_cache_options", "prompt_cache_retention",
	"safety_identifier", "service_tier", "user",
}

// idleValues are what unsupported parameters may be set to, since they then ask for nothing.
// Many clients send them unasked.
var idleValues = map[string][]string{
	"frequency_penalty": {`0`}, "presence_penalty": {`0`}, "logit_bias": {`{}`}, "logprobs": {`false`}, "top_logprobs": {`0`},
	"tools": {`[]`}, "tool_choice": {`"none"`, `"auto"`}, "functions": {`[]`}, "function_call": {`"none"`, `"auto"`},
	"modalities": {`["text"]`}, "response_format": {`{"type":"text"}`}, "reasoning_effort": {`"none"`}, "store": {`false`},
}

func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		return nil, refuse(http.StatusUnsupportedMediaType, "unsupported_media_type", `send JSON, with the header "Content-Type: application/json"`)
	}
	tooLarge := refuse(http.StatusRequestEntityTooLarge, "request_too_large", "the body is over %d KiB; leave out the oldest messages, or raise --max-body", limit>>10)
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return nil, tooLarge
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refuse(http.StatusRequestTimeout, "request_timeout", "the body did not arrive in time; send it at once, or raise --timeout")
	case err != nil:
		return nil, refuse(http.StatusBadRequest, "invalid_body", "the body broke off; send it again")
	}
	return bytes.TrimPrefix(body, []byte("\ufeff")), nil
}

func parseRequest(body []byte) (*request, error) {
	if !utf8.Valid(body) {
		return nil, refuse(http.StatusBadRequest, "invalid_json", "the body is not UTF-8; send JSON in that encoding, uncompressed")
	}
	var given map[string]json.RawMessage
	if err := json.Unmarshal(body, &given); err != nil {
		cause := "the body is not a JSON object"
		if syntax := (*json.SyntaxError)(nil); errors.As(err, &syntax) {
			cause += fmt.Sprintf(" (byte %d: %v)", syntax.Offset, syntax)
		}
		return nil, refuse(http.StatusBadRequest, "invalid_json", `%s; send one like {"model": "...", "messages": [...]}`, cause)
	}
	q := &request{n: 1}
	known := q.parameters()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		switch p, ok := known[name]; {
		case string(given[name]) == "null" || slices.Contains(hints, name):
		case !ok && !isIdle(name, given[name]):
			name = fmt.Sprintf("%.60s", name)
			return nil, refuse(http.StatusBadRequest, "unsupported_parameter", "this server cannot honour %q; leave it out", name).about(name)
		case ok && json.Unmarshal(given[name], p.into) != nil:
			return nil, invalid(name, "must be %s", p.takes)
		}
	}
	return q, q.check()
}

func isIdle(name string, raw json.RawMessage) bool {
	var value any
	if json.Unmarshal(raw, &value) != nil {
		return false
	}
	canonical, err := json.Marshal(value) // so that 0.0 is 0, and spaces do not count
	return err == nil && slices.Contains(idleValues[name], string(canonical))
}

func (q *request) check() error {
	switch {
	case q.model == "":
		return invalid("model", "is needed; /v1/models lists the names")
	case len(q.messages) == 0:
		return invalid("messages", "must hold at least one message")
	case q.maxTokens != nil && *q.maxTokens < 1:
		return invalid("max_tokens", "must be 1 or more")
	case len(q.stop) > maxStops:
		return invalid("stop", "may hold at most %d strings", maxStops)
	}
	return cmp.Or(within("n", &q.n, 1, maxChoices), within("temperature", q.temperature, 0, 2), within("top_p", q.topP, 0, 1))
}

func within[T int | float32](param string, value *T, low, high T) error {
	if value == nil || low <= *value && *value <= high {
		return nil
	}
	return invalid(param, "is %v, but must be from %v to %v", *value, low, high)
}

// stops is one string or several.
type stops []string

func (s *stops) UnmarshalJSON(raw []byte) error {
	if raw[0] == '"' {
		raw = slices.Concat([]byte("["), raw, []byte("]"))
	}
	return json.Unmarshal(raw, (*[]string)(s))
}

type message struct {
	Role         string          `json:"role"`
	Content      json.RawMessage `json:"content"`
	ToolCalls    []struct{}      `json:"tool_calls"`
	FunctionCall *struct{}       `json:"function_call"`
}

// history returns the messages as turns, the assistant's being the speaker's. It leaves out system
// and developer messages: the models take no instructions, but nearly every client sends some.
func (q *request) history(speaker episodes.Speaker) ([]episodes.Turn, error) {
	speakers := map[string]episodes.Speaker{"assistant": speaker, "user": speaker.Other()}
	var turns []episodes.Turn
	for i, m := range q.messages {
		said, ok := m.text()
		switch {
		case m.Role == "system" || m.Role == "developer":
		case m.Role == "tool" || m.Role == "function" || len(m.ToolCalls) > 0 || m.FunctionCall != nil:
			return nil, invalid(fmt.Sprintf("messages[%d]", i), "belongs to a tool call, and these models use no tools; leave it out")
		case speakers[m.Role] == "":
			return nil, invalid(fmt.Sprintf("messages[%d].role", i), "is %.40q, but must be user, assistant, system or developer", m.Role)
		case !ok:
			return nil, invalid(fmt.Sprintf("messages[%d].content", i), `must be a string, or a list of parts of the type "text": these models read only text`)
		default:
			turns = append(turns, episodes.Turn{Speaker: speakers[m.Role], Text: said})
		}
	}
	return turns, nil
}

// text returns a content that is a string or a list of text parts, trimmed as a support set's turns are.
func (m message) text() (_ string, ok bool) {
	content := gjson.ParseBytes(m.Content)
	if !content.IsArray() {
		return strings.TrimSpace(content.Str), content.Type == gjson.String
	}
	var texts []string
	for _, part := range content.Array() {
		kind := part.Get("type").Str
		if kind != "text" && kind != "refusal" || part.Get(kind).Type != gjson.String {
			return "", false
		}
		texts = append(texts, part.Get(kind).Str)
	}
	return strings.TrimSpace(strings.Join(texts, "\n")), true
}
