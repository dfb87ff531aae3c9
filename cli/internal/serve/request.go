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

	"metatrain/agent"
)

const (
	maxChoices = 8
	maxStops   = 16
)

// request is a request for a reply, as far as we honour it. Nil stands for a parameter left out.
type request struct {
	route                   *route
	model, instructions     string
	tools, toolChoice       anyJSON
	functions, functionCall anyJSON
	text                    struct{ Format struct{ Type string } }
	messages                []message
	n                       int
	seed                    *int64
	temperature, topP       *float32
	maxTokens               *int
	stop, facts             stringList
	stream                  bool
	streamOptions           struct {
		IncludeUsage bool `json:"include_usage"`
	}
}

// parameter says where a parameter goes, in words what it takes, and which routes have it.
type parameter struct {
	into     any
	takes    string
	honoured bool
}

func (q *request) parameters() map[string]parameter {
	all, ignored := true, new(anyJSON)
	chat, text, responses := q.route == chatRoute, q.route == textRoute, q.route == responsesRoute
	return map[string]parameter{
		"model":                 {&q.model, "a model's name", all},
		"messages":              {&q.messages, `a list of messages such as {"role": "user", "content": "Hello"}`, chat},
		"prompt":                {(*prompt)(&q.messages), "one string", text},
		"input":                 {(*items)(&q.messages), "a string, or a list of messages, function calls and their outputs", responses},
		"instructions":          {&q.instructions, "a string", responses},
		"facts":                 {&q.facts, "a string or a list of strings", all},
		"n":                     {&q.n, "a whole number", !responses},
		"seed":                  {&q.seed, "a whole number of at most 63 bits", all},
		"temperature":           {&q.temperature, "a number", all},
		"top_p":                 {&q.topP, "a number", all},
		"max_tokens":            {&q.maxTokens, "a whole number", all},
		"max_completion_tokens": {&q.maxTokens, "a whole number", chat},
		"max_output_tokens":     {&q.maxTokens, "a whole number", responses},
		"stop":                  {&q.stop, "a string or a list of strings", all},
		"stream":                {&q.stream, "true or false", all},
		"stream_options":        {&q.streamOptions, `an object such as {"include_usage": true}`, all},
		"text":                  {&q.text, `an object such as {"format": {"type": "text"}}`, responses},
		"tools":                 {&q.tools, "any value", !text},
		"tool_choice":           {&q.toolChoice, "any value", !text},
		"functions":             {&q.functions, "any value", chat},
		"function_call":         {&q.functionCall, "any value", chat},
		"include":               {ignored, "any value", responses},
		"max_tool_calls":        {ignored, "any value", responses},
		"truncation":            {ignored, "any value", responses},
	}
}

// hints are parameters that cannot change a reply.
var hints = []string{
	"metadata", "parallel_tool_calls", "prediction", "prompt_cache_key", "prompt_cache_options", "prompt_cache_retention",
	"safety_identifier", "service_tier", "store", "user", "verbosity",
}

// idleValues are what unsupported parameters may be set to, since they then ask for nothing.
// Many clients send them unasked.
var idleValues = map[string][]string{
	"frequency_penalty": {`0`}, "presence_penalty": {`0`}, "logit_bias": {`{}`}, "logprobs": {`false`}, "top_logprobs": {`0`},
	"echo": {`false`}, "best_of": {`1`}, "suffix": {`""`}, "background": {`false`}, "reasoning": {`{}`, `{"effort":"none"}`},
	"tools": {`[]`}, "n": {`1`},
	"modalities": {`["text"]`}, "response_format": {`{"type":"text"}`}, "reasoning_effort": {`"none"`},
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

func parseRequest(body []byte, route *route) (*request, error) {
	if !utf8.Valid(body) {
		return nil, refuse(http.StatusBadRequest, "invalid_json", "the body is not UTF-8; send JSON in that encoding, uncompressed")
	}
	var given map[string]json.RawMessage
	if err := json.Unmarshal(body, &given); err != nil {
		cause := "the body is not a JSON object"
		if syntax := (*json.SyntaxError)(nil); errors.As(err, &syntax) {
			cause += fmt.Sprintf(" (byte %d: %v)", syntax.Offset, syntax)
		}
		return nil, refuse(http.StatusBadRequest, "invalid_json", `%s; send one like {"model": "...", %q: ...}`, cause, route.input)
	}
	q := &request{route: route, n: 1}
	return q, cmp.Or(q.set(given), q.check())
}

func (q *request) set(given map[string]json.RawMessage) error {
	known := q.parameters()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		switch p := known[name]; {
		case string(given[name]) == "null" || slices.Contains(hints, name):
		case !p.honoured && !isIdle(name, given[name]):
			name = fmt.Sprintf("%.60s", name)
			return refuse(http.StatusBadRequest, "unsupported_parameter", "this server cannot honour %q; leave it out", name).about(name)
		case p.honoured && json.Unmarshal(given[name], p.into) != nil:
			return invalid(name, "must be %s", p.takes)
		}
	}
	return nil
}

// ReadFactsAndTools gives r the facts in a line of JSON, and the schemas that the line has for r.Tools.
// They are read and refused as a request's are.
func ReadFactsAndTools(line []byte, r *agent.Request) error {
	q, given := &request{route: chatRoute}, map[string]json.RawMessage{}
	for _, name := range []string{"facts", "tools"} {
		given[name] = []byte(cmp.Or(gjson.GetBytes(line, name).Raw, "null"))
	}
	if err := q.set(given); err != nil {
		return err
	}
	r.Facts = q.facts.lines()
	return q.schemas(r)
}

func isIdle(name string, raw json.RawMessage) bool {
	var value any
	_ = json.Unmarshal(raw, &value)     // what fails is nil, and so not idle
	canonical, _ := json.Marshal(value) // so that 0.0 is 0, and spaces do not count
	return slices.Contains(idleValues[name], string(canonical))
}

func (q *request) check() error {
	switch {
	case q.model == "":
		return invalid("model", "is needed; /v1/models lists the names")
	case len(q.messages) == 0:
		return invalid(q.route.input, "must hold at least one message")
	case q.maxTokens != nil && *q.maxTokens < 1:
		return invalid("max_tokens", "must be 1 or more")
	case q.text.Format.Type != "" && q.text.Format.Type != "text":
		return refuse(http.StatusBadRequest, "unsupported_parameter", "this server cannot honour a format in %q; leave it out", "text").about("text")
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

// stringList is one string or several.
type stringList []string

func (s stringList) lines() string { return strings.TrimSpace(strings.Join(s, "\n")) }

func (s *stringList) UnmarshalJSON(raw []byte) error {
	if raw[0] == '"' {
		raw = slices.Concat([]byte("["), raw, []byte("]"))
	}
	return json.Unmarshal(raw, (*[]string)(s))
}

// anyJSON is a value that clients send in many shapes.
type anyJSON struct{ gjson.Result }

func (v *anyJSON) UnmarshalJSON(raw []byte) error {
	v.Result = gjson.ParseBytes(raw)
	return nil
}
