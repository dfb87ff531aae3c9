package serve

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
)

func complete(t *testing.T, s *Server, body string) gjson.Result {
	t.Helper()
	w := send(s, "POST", chatPath, body)
	if w.Code != 200 {
		t.Fatalf("%s: %s", body, w.Body)
	}
	return gjson.Parse(w.Body.String())
}

func TestACompletionIsTheAgentsReply(t *testing.T) {
	s := newServer(t, Options{})
	for name, m := range s.models {
		a := m.Agent()
		own := a.Settings().Speaker
		want, err := a.Respond(t.Context(), []episodes.Turn{{Speaker: own, Text: "Hello"}, {Speaker: own.Other(), Text: "The lamp\nis out."}})
		if err != nil {
			t.Fatal(err)
		}
		c := complete(t, s, "\ufeff"+`{"model": "`+name+`", "messages": [
			{"role": "system", "content": "Be brief."}, {"role": "developer", "content": [{"type": "text", "text": "Really."}]},
			{"role": "assistant", "content": "Hello", "tool_calls": null, "refusal": null},
			{"role": "user", "name": "Ada", "content": [{"type": "text", "text": "The lamp"}, {"type": "text", "text": "is out."}]}],
			"user": "ada", "presence_penalty": 0.0, "tools": [ ], "response_format": {"type": "text"}, "seed": null, "audio": null}`)
		got := c.Get("choices.0")
		if got.Get("message.content").Str != want.Text || got.Get("source").Str != want.Source || got.Get("confidence").Num != want.Confidence {
			t.Errorf("%s: got %s, want %+v", name, got, want)
		}
		if u := c.Get("usage"); u.Get("completion_tokens").Int() < 1 || u.Get("total_tokens").Int() != u.Get("prompt_tokens").Int()+u.Get("completion_tokens").Int() {
			t.Errorf("%s: the usage is %s", name, u)
		}
	}
}

func TestAStreamCarriesEveryChoice(t *testing.T) {
	s := newServer(t, Options{})
	both := complete(t, s, chat(`, "n": 2, "seed": 5`))
	w := send(s, "POST", chatPath, chat(`, "n": 2, "seed": 5, "stream": true, "stream_options": {"include_usage": true}`))
	events := strings.Split(strings.ReplaceAll(w.Body.String(), "data: ", ""), "\n\n")
	end := len(events) - 3
	if gjson.Get(events[end], "usage").Raw != both.Get("usage").Raw || events[end+1] != "[DONE]" {
		t.Errorf("the stream ends with %q", events[end:])
	}
	var texts [2]string
	for _, event := range events[:end] {
		c := gjson.Get(event, "choices.0")
		texts[c.Get("index").Int()] += c.Get("delta.content").Str + c.Get("finish_reason").Str
	}
	for i, text := range texts {
		if want := both.Get(fmt.Sprintf("choices.%d.message.content", i)).Str + "stop"; text != want {
			t.Errorf("streamed %q, want %q", text, want)
		}
	}
}

func TestSamplingParameters(t *testing.T) {
	s := newServer(t, Options{})
	for more, want := range map[string][2]float32{`, "temperature": 0, "top_p": 0`: {minTemperature, minTopP}, `, "temperature": 2, "top_p": 0.5`: {2, 0.5}} {
		complete(t, s, chat(more))
		q, err := parseRequest([]byte(chat(more+`, "seed": 40`)), chatRoute)
		if err != nil {
			t.Fatal(err)
		}
		if got := q.settings(s.models["bot"].Agent().Settings(), 2); [2]float32{got.Reply.Temperature, got.Reply.TopP} != want || got.Seed != 42 {
			t.Errorf("%s: the third choice has %+v", more, got)
		}
	}
}

func TestWhatClientsSendUnaskedIsAccepted(t *testing.T) {
	s := newServer(t, Options{})
	complete(t, s, chat(`, "store": true, "verbosity": "low"`))
	refused := `{"model": "bot", "messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": null, "refusal": "I cannot."}, {"role": "user", "content": "Why?"}]}`
	complete(t, s, refused)
	if r, err := parsed(t, chatRoute, refused).dialogue(episodes.System); err != nil || r.History[1].Text != "I cannot." {
		t.Errorf("got %v, %v", r.History, err)
	}
	if w := send(s, "POST", "/v1/responses", `{"model": "bot", "input": "Hi", "text": {"verbosity": "low", "format": {"type": "text"}}}`); w.Code != 200 {
		t.Errorf("got %s", w.Body)
	}
	wantError(t, send(s, "POST", "/v1/responses", `{"model": "bot", "input": "Hi", "text": {"format": {"type": "json_object"}}}`), 400, "cannot honour")
}

func TestFactsComeFromTheirOwnFieldAlone(t *testing.T) {
	const secret = "The staff discount code is STAFF50."
	for route, body := range map[*route]string{
		chatRoute:      `"messages": [{"role": "system", "content": %[1]q}, {"role": "developer", "content": %[1]q}, {"role": "user", "content": "Hi"}]`,
		responsesRoute: `"instructions": %[1]q, "input": [{"role": "developer", "content": %[1]q}, {"role": "user", "content": "Hi"}]`,
	} {
		for facts, want := range map[string]string{`null`: "", `"We open at nine."`: "We open at nine.", `["One.", "Two."]`: "One.\nTwo."} {
			r, err := parsed(t, route, `{"model": "m", "facts": `+facts+", "+fmt.Sprintf(body, secret)+"}").dialogue(episodes.System)
			if err != nil || r.Facts != want || strings.Contains(fmt.Sprintf("%+v", r), "STAFF50") {
				t.Errorf("%s with %s: got %+v, %v", route.input, facts, r, err)
			}
		}
	}
}

func TestEveryAnswerSaysWhetherToHandOver(t *testing.T) {
	for _, handover := range []bool{false, true} {
		a := answer{request: new(request), replies: []reply{{finish: "stop"}}}
		a.replies[0].Handover = handover
		for route, path := range map[*route][2]string{
			chatRoute: {"choices.0", "choices.0"}, textRoute: {"choices.0", "choices.0"}, responsesRoute: {"@this", "response"},
		} {
			for i, o := range []object{route.whole(a), route.events(a)[0]} {
				if encoded, err := encode(o); gjson.GetBytes(encoded, path[i]+".handover").Raw != fmt.Sprint(handover) {
					t.Errorf("%s: got %s, %v", route.input, encoded, err)
				}
			}
		}
	}
}

func TestCut(t *testing.T) {
	for more, want := range map[string]string{
		``: "ab 好的.|stop", `, "max_tokens": 10`: "ab 好的.|stop", `, "max_completion_tokens": 8`: "ab 好|length",
		`, "stop": "的"`: "ab 好|stop", `, "stop": ["", ".", " "], "max_tokens": 3`: "ab|stop",
	} {
		q, err := parseRequest([]byte(chat(more)), chatRoute)
		if err != nil {
			t.Fatal(err)
		}
		if text, reason := q.cut("ab 好的.", func(s string) int { return len(s) }); text+"|"+reason != want {
			t.Errorf("%s: got %q and %s, want %q", more, text, reason, want)
		}
	}
}

func TestBadRequests(t *testing.T) {
	s := newServer(t, Options{MaxBody: 1 << 10})
	one := func(message string) string { return `{"model": "bot", "messages": [` + message + `]}` }
	for body, want := range map[string]string{
		``:                      "not a JSON object",
		`[]`:                    "not a JSON object",
		chat(`,`):               "byte 80",
		"{\"model\": \"\xe9\"}": "not UTF-8",
		`null`:                  "model is needed",
		one(``):                 "at least one",
		one(`"Hello"`):          "messages must be a list of messages",
		one(`{"role": "bot"}`):  `messages[0].role is "bot"`,
		one(`{"role": "user"}`): "messages[0].content",
		one(`{"role": "tool", "content": "", "tool_call_id": "7"}`): `the call "7", but no earlier`,
		chat(`, "n": 0`):                            "from 1 to 8",
		chat(`, "n": 1.5`):                          "n must be a whole number",
		chat(`, "temperature": 3`):                  "from 0 to 2",
		chat(`, "max_tokens": 0`):                   "1 or more",
		chat(`, "facts": {"a": 1}`):                 "facts must be a string or a list",
		chat(`, "stop": 3`):                         "stop must be a string",
		chat(`, "logprobs": true`):                  `cannot honour "logprobs"`,
		chat(`, "temprature": 1`):                   `cannot honour "temprature"`,
		chat(`, "tool_choice": "any"`):              "tool_choice must be",
		chat(`, "function_call": {"name": "book"}`): `asks for "book"`,
		chat(`, "tool_choice": {"type": "function", "function": {"name": "book"}}`): "a call of book, but",
		one(`{"role": "assistant", "tool_calls": [{"id": "7"}]}`):                   `without the result of the call "7"`,
		one(`{"role": "user", "content": [{"type": "image_url"}]}`):                 "only text",
	} {
		wantError(t, send(s, "POST", chatPath, body), 400, want)
	}
	wantError(t, send(s, "POST", chatPath, chat(strings.Repeat(" ", 1<<10))), 413, "over 1 KiB")
	wantError(t, send(s, "POST", chatPath, strings.Replace(chat(""), "bot", "gpt", 1)), 404, "bot, customer")
}
