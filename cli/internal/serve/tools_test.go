package serve

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/tools"
)

func parsed(t *testing.T, route *route, body string) *request {
	t.Helper()
	q, err := parseRequest([]byte(body), route)
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func TestAChatThatCarriesToolsIsAnswered(t *testing.T) {
	s := newServer(t, Options{})
	want := complete(t, s, chat("")).Get("choices").Raw
	for _, more := range []string{
		`, "tools": [{"type": "function", "function": {"name": "search", "parameters": {}}}, {"type": "web_search"}], "tool_choice": "auto"`,
		`, "functions": [{"name": "search"}], "function_call": "auto"`,
	} {
		if got := complete(t, s, chat(more)).Get("choices").Raw; got != want {
			t.Errorf("%s: got %s, want %s", more, got, want)
		}
	}
}

func TestCallsAndResultsBecomeLookups(t *testing.T) {
	const want = `{"History":[{"speaker":"user","text":"Two?"}],"Lookups":[` +
		`{"before":1,"api":"find","constraints":{"seats":2},"result":[1,2],"total":-1},{"before":1,"api":"note","result":"[ok] done","total":-1}]}`
	for route, body := range map[*route]string{
		chatRoute: `"messages": [{"role": "system", "content": "We open at nine."}, {"role": "user", "content": "Two?"},
			{"role": "assistant", "content": null, "tool_calls": [{"id": "a", "function": {"name": "find", "arguments": "{\"seats\": 2}"}}, {"id": "b", "function": {"name": "note"}}]},
			{"role": "tool", "tool_call_id": "b", "content": "[ok] done"}, {"role": "tool", "tool_call_id": "a", "content": [{"type": "text", "text": "[1, 2]"}]}]`,
		responsesRoute: `"instructions": "We open at nine.", "input": [{"role": "user", "content": [{"type": "input_text", "text": "Two?"}]}, {"type": "reasoning"},
			{"type": "function_call", "call_id": "a", "name": "find", "arguments": "{\"seats\": 2}"}, {"type": "function_call", "call_id": "b", "name": "note"},
			{"type": "function_call_output", "call_id": "a", "output": "[1, 2]"}, {"type": "function_call_output", "call_id": "b", "output": "[ok] done"}]`,
	} {
		r, err := parsed(t, route, `{"model": "m", `+body+`}`).dialogue(episodes.System)
		encoded, _ := json.Marshal(r)
		if got := gjson.GetBytes(encoded, "{History,Lookups}").Raw; err != nil || got != want {
			t.Errorf("%s: got %s, %v", route.input, got, err)
		}
	}
}

func TestWhatIsLeftOutIsLoggedOnce(t *testing.T) {
	var logged strings.Builder
	s := newServer(t, Options{Log: log.New(&logged, "", 0)})
	body := `{"model": "bot", "messages": [{"role": "system", "content": "Secret."}], "functions": [{"name": "find"}],
		"tools": [{"function": {"name": "SERVER_find"}}, {"function": {"name": "book"}}]}`
	for range 2 {
		s.noteLeftOut(parsed(t, chatRoute, body), s.models["bot"].Agent(), []string{"book", "find"})
		complete(t, s, chat(`, "tools": [{"type": "web_search"}]`))
	}
	for want, times := range map[string]int{`"SERVER_find"`: 1, `"functions"`: 1, "teaches book, find": 2, `"web_search"`: 1, "system and developer": 1, `"book"`: 0, "Secret": 0} {
		if strings.Count(logged.String(), want) != times {
			t.Errorf("want %s %d times in:\n%s", want, times, &logged)
		}
	}
	for i := range 2 * maxNotes {
		s.noteOnce("%d", i)
	}
	if notes := strings.Count(logged.String(), "note: "); notes != maxNotes+1 {
		t.Errorf("logged %d notes", notes)
	}
}

// withResult returns a request that ends with a tool's message of some content.
func withResult(content string) string {
	return `{"model": "bot", "messages": [{"role": "user", "content": "Two?"},
		{"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "find"}}]}, {"role": "tool", "tool_call_id": "a", "content": ` + content + `}]}`
}

func TestEveryResultIsPassedOn(t *testing.T) {
	s := newServer(t, Options{})
	for content, want := range map[string]string{
		`"{'available': False}"`:  `{"available":false}`,
		`"{\"available\": tr"`:    `"{\"available\": tr"`,
		`"Internal Server Error"`: `"Internal Server Error"`,
		`null`:                    ``,
		`""`:                      ``,
		`{"free":2}`:              `{"free":2}`,
		`[{"free":2}]`:            `[{"free":2}]`,
		`[{"type": "image_url"}]`: `"Error: the result is not text."`,
		`[{"type": "text", "text": "{\"n\":1}"}, {"type": "text", "text": "{\"n\":2}"}]`: `[{"n":1},{"n":2}]`,
	} {
		complete(t, s, withResult(content))
		if r, err := parsed(t, chatRoute, withResult(content)).dialogue(episodes.System); err != nil || string(r.Lookups[0].Result) != want {
			t.Errorf("%s: got %+v, %v", content, r.Lookups, err)
		}
	}
}

func TestAResultOverItsLimitIsRefusedWithoutAWait(t *testing.T) {
	s := newServer(t, Options{})
	defer occupy(s)()
	wantError(t, send(s, "POST", chatPath, withResult(`"`+strings.Repeat("a", tools.MaxResultBytes)+`"`)), 413, fmt.Sprint("the limit is ", tools.MaxResultBytes))
	wantError(t, send(s, "POST", chatPath, withResult(`"{`+strings.Repeat("'k':1,", 25_000)+`}"`)), 413, fmt.Sprintf("the limit is %d fields", tools.MaxFields))
}

func TestCallsThatShareAnIDKeepTheirOwnResults(t *testing.T) {
	call := func(seats int) string {
		return fmt.Sprintf(`{"id": "0", "function": {"name": "find", "arguments": "{\"seats\":%d}"}}`, seats)
	}
	r, err := parsed(t, chatRoute, `{"model": "m", "messages": [{"role": "assistant", "tool_calls": [`+call(1)+`]}, {"role": "user", "content": "No, two or three."},
		{"role": "assistant", "tool_calls": [`+call(2)+`, `+call(3)+`]},
		{"role": "tool", "tool_call_id": "0", "content": "2"}, {"role": "tool", "tool_call_id": "0", "content": "3"}]}`).dialogue(episodes.System)
	encoded, _ := json.Marshal(r.Lookups)
	if got := gjson.GetBytes(encoded, "#.[constraints.seats,result]").Raw; err != nil || got != "[[1],[2,2],[3,3]]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestSchemasArePassedOnOrRefused(t *testing.T) {
	const schema = `{"properties": {"seats": {"type": "integer"}}}`
	large := `{"title": "` + strings.Repeat("a", tools.MaxSchemaBytes) + `"}`
	for offered, want := range map[string]string{
		`{"function": {"name": "find", "parameters": ` + schema + `}}`:                       "map[find:" + schema + "]",
		`{"name": "find", "parameters": ` + schema + `}, {"name": "other", "parameters": 3}`: "map[find:" + schema + "]",
		`{"name": "find"}`:                                       "map[]",
		`{"name": "find"}, {"name": "find"}`:                     `400 tools[1] is a second tool called "find"`,
		`{"name": "find", "parameters": {"type": "int"}}`:        `400 tools[0] is the tool "find"`,
		`{"name": "find", "parameters": {"$ref": "#/$defs/No"}}`: `400 tools[0] is the tool "find"`,
		`{"name": "other", "parameters": ` + large + `}`:         `400 tools[0] is the tool "other", whose parameters cannot be used: the schema is too large`,
	} {
		var r agent.Request
		err := parsed(t, chatRoute, chat(`, "tools": [`+offered+`]`)).offer(&r, []string{"find"})
		got := fmt.Sprintf("%s", r.Schemas)
		if refused, ok := errors.AsType[refusal](err); ok {
			got = fmt.Sprint(refused.status, " ", refused)
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%.80s: got %s, want %s", offered, got, want)
		}
	}
}

func TestOnlyToolsThatAreOfferedAndTaughtMayBeCalled(t *testing.T) {
	const offered = `, "tools": [{"function": {"name": "find"}}, {"name": "book"}, {"function": {"name": "search"}}], "tool_choice": `
	for choice, want := range map[string]string{
		`null`: "[book find] false", `"none"`: "[] false", `"required"`: "[book find] true",
		`{"type": "function", "function": {"name": "find"}}`:                                                      "[find] true",
		`{"type": "function", "name": "search"}`:                                                                  "a call of search, but this model's support set teaches book, cancel, find",
		`{"type": "allowed_tools", "allowed_tools": {"mode": "auto", "tools": [{"function": {"name": "book"}}]}}`: "[book] false",
		`{"type": "allowed_tools", "mode": "required", "tools": [{"name": "book"}]}`:                              "[book] true",
	} {
		var r agent.Request
		err := parsed(t, chatRoute, chat(offered+choice)).offer(&r, []string{"book", "cancel", "find"})
		if got := fmt.Sprint(r.Tools, r.MustCall, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", choice, got, want)
		}
	}
}

func TestEveryRouteCarriesACall(t *testing.T) {
	a := answer{request: new(request), replies: []reply{{call: &toolCall{"7", "function", function{"find", `{"seats":2}`}}, finish: "tool_calls"}}}
	for route, path := range map[*route]string{chatRoute: "choices.0.message.tool_calls.0.[id,function.name,function.arguments]", responsesRoute: "output.0.[call_id,name,arguments]"} {
		whole, err := encode(route.whole(a))
		if got := gjson.GetBytes(whole, path).Raw; err != nil || got != `["7","find","{\"seats\":2}"]` {
			t.Errorf("%s: got %s, %v", route.input, whole, err)
		}
		w := httptest.NewRecorder()
		if err := writeEvents(w, route.events(a)); err != nil || !strings.Contains(w.Body.String(), `"arguments":"{\"seats\":2}"`) {
			t.Errorf("%s: streamed %s, %v", route.input, w.Body, err)
		}
	}
}

func TestTheOtherRoutesGiveTheSameReply(t *testing.T) {
	s := newServer(t, Options{})
	want := complete(t, s, chat("")).Get("choices.0.message.content").Str
	for _, c := range []struct{ path, body, whole, streamed string }{
		{"/v1/completions", `"prompt": ["The lamp is out."], "echo": false, "best_of": 1`, "choices.0.text", "choices.0.text"},
		{"/v1/responses", `"input": "The lamp is out.", "store": true, "tools": [{"type": "web_search"}]`, "output.0.content.0.text", "delta"},
	} {
		body := `{"model": "bot", ` + c.body
		if w := send(s, "POST", c.path, body+"}"); gjson.Get(w.Body.String(), c.whole).Str != want {
			t.Errorf("%s: got %s, want %q", c.path, w.Body, want)
		}
		text := ""
		for line := range strings.Lines(send(s, "POST", c.path, body+`, "stream": true}`).Body.String()) {
			text += gjson.Get(strings.TrimPrefix(line, "data: "), c.streamed).Str
		}
		if text != want {
			t.Errorf("%s: streamed %q, want %q", c.path, text, want)
		}
	}
	wantError(t, send(s, "POST", "/v1/completions", `{"model": "bot", "prompt": ["a", "b"]}`), 400, "one string")
	wantError(t, send(s, "POST", "/v1/responses", `{"model": "bot", "input": "a", "previous_response_id": "r"}`), 400, "previous_response_id")
	wantError(t, send(s, "POST", "/v1/responses", `{"model": "bot", "input": [{"type": "item_reference"}]}`), 400, `input[0].role is "item_reference"`)
}
