package corpus

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"

	"metatrain/episodes"
)

func TestToolCallsAreKeptBesideTheTurns(t *testing.T) {
	const (
		ask   = `{"role": "user", "content": "Hi"}, `
		reply = `, {"role": "assistant", "content": "Hello"}`
	)
	want := []episodes.Lookup{{Before: 1, API: "stock", Constraints: json.RawMessage(`{"item":"rye"}`), Result: json.RawMessage(`{"left":3}`), Total: -1}}
	for name, middle := range map[string]string{
		"OpenAI": `{"role": "assistant", "content": null, "tool_calls": [{"id": "c1", "type": "function", "function": {"name": "stock", "arguments": "{\"item\": \"rye\"}"}}]},
			{"role": "tool", "tool_call_id": "c1", "content": "{\"left\": 3}"}`,
		"OpenAI's functions": `{"role": "assistant", "function_call": {"name": "stock", "arguments": "{\"item\": \"rye\"}"}},
			{"role": "function", "name": "stock", "content": {"left": 3}}`,
		"OpenAI's items": `{"type": "function_call", "id": "f", "call_id": "c1", "name": "stock", "arguments": "{\"item\": \"rye\"}"},
			{"type": "function_call_output", "call_id": "c1", "output": "{\"left\": 3}"}`,
		"Anthropic": `{"role": "assistant", "content": [{"type": "tool_use", "id": "c1", "name": "stock", "input": {"item": "rye"}}]},
			{"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c1", "content": [{"type": "text", "text": "{\"left\": 3}"}]}]}`,
		"Gemini": `{"role": "model", "parts": [{"functionCall": {"name": "stock", "args": {"item": "rye"}}}]},
			{"role": "user", "parts": [{"functionResponse": {"name": "stock", "response": {"left": 3}}}]}`,
		"Bedrock": `{"role": "assistant", "content": [{"toolUse": {"toolUseId": "c1", "name": "stock", "input": {"item": "rye"}}}]},
			{"role": "user", "content": [{"toolResult": {"toolUseId": "c1", "content": [{"json": {"left": 3}}]}}]}`,
		"ShareGPT": `{"from": "function_call", "value": "{\"name\": \"stock\", \"arguments\": {\"item\": \"rye\"}}"}, {"from": "observation", "value": "{\"left\": 3}"}`,
		"tags": `{"from": "gpt", "value": "<tool_call>\n{'name': 'stock', 'arguments': {'item': 'rye'}}\n</tool_call>"},
			{"from": "tool", "value": "<tool_response>\n{\"name\": \"stock\", \"content\": {\"left\": 3}}\n</tool_response>"}`,
		"parts with a value": `{"role": "assistant", "content": [{"type": "tool_call", "value": "{\"name\": \"stock\", \"arguments\": {\"item\": \"rye\"}}"}]},
			{"role": "tool", "content": [{"type": "text", "value": "{\"left\": 3}"}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			got, err := readBytes([]byte(`{"messages": [`+ask+middle+reply+`]}`), Options{Warn: func(s string) { t.Error(s) }})
			expectSaid(t, got, err, script(greeting))
			var shown bytes.Buffer
			var stored episodes.Dialogue
			check(Write(&shown, got))
			check(json.Unmarshal(must(json.Marshal(got[0])), &stored)) // as a checkpoint holds it
			for _, d := range []episodes.Dialogue{got[0], must(ParseLine(shown.Bytes())), stored} {
				if !reflect.DeepEqual(d.Lookups, want) {
					t.Errorf("got %s", must(json.Marshal(d.Lookups)))
				}
			}
		})
	}
}

func TestResultsFindTheirCalls(t *testing.T) {
	for line, want := range map[string]string{
		`[{"role": "assistant", "content": "One moment.", "tool_calls": [{"id": "a", "name": "f", "args": {}}, {"id": "b", "name": "f"}, {"id": "c", "name": "g"}]},
		  {"role": "tool", "tool_call_id": "b", "content": "second"}, {"role": "tool", "tool_call_id": "a", "content": "007"}]`: `[{"before":1,"api":"f","constraints":{},"result":"007","total":-1},{"before":1,"api":"f","result":"second","total":-1},{"before":1,"api":"g","total":-1}]`,
		`{"turns": [{"speaker": "USER", "utterance": "Hi"}, {"speaker": "SYSTEM", "utterance": "Two.",
		  "frames": [{"service_call": {"method": "Find", "parameters": {"a": "b"}}, "service_results": [{"n": 1}, {"n": 2}]}]}]}`: `[{"before":1,"api":"Find","constraints":{"a":"b"},"result":[{"n":1},{"n":2}],"total":2}]`,
		`{"turns": [{"speaker": "system", "utterance": "None.", "service_call": {"Inn_1": {"method": "Find", "parameters": {}}}, "db_results": {"Inn_1": []}}]}`: `[{"before":0,"api":"Find","constraints":{},"total":0}]`,
	} {
		if got := must(json.Marshal(must(ParseLine([]byte(line))).Lookups)); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
