package chat

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

type answer struct {
	status int
	body   string
}

var hello = answer{200, `{"choices": [{"message": {"content": " Hello "}}]}`}

// scripted returns a client whose server gives the answers in order, and what the server heard.
func scripted(t *testing.T, path string, answers ...answer) (*Client, chan string) {
	heard := make(chan string, 100)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		a := answers[min(len(heard), len(answers)-1)]
		heard <- fmt.Sprintln(r.URL, r.Header.Get("Authorization"), string(body))
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(a.status)
		fmt.Fprint(w, a.body)
	}))
	t.Cleanup(server.Close)
	r, err := New(server.URL+path, Options{Model: "m", Key: "s3cret"})
	if err != nil {
		t.Fatal(err)
	}
	r.retries.Pause = 0
	return r, heard
}

func ask(t *testing.T, c *Client) (string, error) {
	reply, err := c.Complete(t.Context(), Request{Messages: []Message{{Role: "user", Content: "Hi"}}, Optional: map[string]any{"seed": 7}})
	return reply.Text, err
}

func says(content string) []answer {
	return []answer{{200, fmt.Sprintf(`{"error": null, "choices": [{"message": {"content": %q}}]}`, content)}}
}

func TestRequest(t *testing.T) {
	for path, want := range map[string]string{
		"": "/v1/chat/completions", "/api/v2/": "/api/v2/chat/completions", "/chat/completions?v=1": "/chat/completions?v=1",
	} {
		r, heard := scripted(t, path, hello)
		want += ` Bearer s3cret {"messages":[{"role":"user","content":"Hi"}],"model":"m","seed":7}`
		text, err := ask(t, r)
		if got := <-heard; err != nil || text != "Hello" || !strings.HasPrefix(got, want) {
			t.Errorf("%q: sent %s and got %q, %v", path, got, text, err)
		}
	}
}

func TestAnswers(t *testing.T) {
	for _, c := range []struct {
		answers []answer
		calls   int
		want    string // the reply, or a part of the error
	}{
		{[]answer{{429, ""}, {503, "<html>"}, hello}, 3, "Hello"},
		{[]answer{{400, `{"error": {"message": "unknown field seed"}}`}, hello}, 2, "Hello"},
		{[]answer{{200, `{"choices": [{"message": {"content": [{"type": "text", "text": "In parts"}]}}]}`}}, 1, "In parts"},
		{[]answer{{500, ""}}, attempts, "500 Internal Server Error"},
		{[]answer{{400, `{"error": {"message": "seed"}}`}}, 2, "400 Bad Request"},
		{[]answer{{401, `{"error": {"message": "s3cret is wrong"}}`}}, 1, "(*** is wrong): check the key"},
		{[]answer{{307, ""}}, 1, "redirects"},
		{[]answer{{200, "<html>"}}, 1, "check the address"},
		{[]answer{{200, ""}}, 1, "check the address"},
		{[]answer{{200, "[]"}}, 1, "check the address"},
		{[]answer{{200, `{"choices": []}`}}, 1, "holds no message"},
		{[]answer{{200, `{"error": {"code": 429, "message": "slow down"}}`}, hello}, 2, "Hello"},
		{[]answer{{200, `{"error": {"code": 402, "message": "no credit"}}`}}, 1, "402 Payment Required (no credit)"},
		{[]answer{{200, `{"error": "no model is loaded"}`}}, attempts, "(no model is loaded)"},
		{[]answer{{200, `{"choices": [{"finish_reason": "error", "message": {"content": "Hel"}}]}`}, hello}, 2, "Hello"},
		{[]answer{{200, `{"choices": [{"error": {"code": 400, "message": "too long"}, "message": {"content": "Hel"}}]}`}}, 1, "(too long)"},
		{says("<think>\nA greeting.\n</think>\n\nHello"), 1, "Hello"},
		{says("A greeting.</think>Hello"), 1, "Hello"},
		{says("[THINK]A greeting.[/THINK]Hello"), 1, "Hello"},
		{says(" <think>Out of tok"), 1, ""},
		{says("I think <b>so</b>"), 1, "I think <b>so</b>"},
		{says("You sent s3cret"), 1, "You sent ***"},
	} {
		r, heard := scripted(t, "", c.answers...)
		text, err := ask(t, r)
		if right := err == nil && text == c.want || err != nil && c.want != "" && strings.Contains(err.Error(), c.want); !right || len(heard) != c.calls {
			t.Errorf("%v: %q, %v after %d calls; want %q after %d", c.answers, text, err, len(heard), c.want, c.calls)
		}
	}
}

func TestAClientNeedsANameAmongSeveralModels(t *testing.T) {
	r, _ := scripted(t, "", answer{200, `{"data": [{"id": "a"}, {"id": "b"}]}`}, answer{200, `{"data": [{"id": "only"}]}`})
	r.Model = ""
	if err := r.FindModel(t.Context()); err == nil || !strings.Contains(err.Error(), "[a b]") {
		t.Errorf("got %v", err)
	}
	if err := r.FindModel(t.Context()); err != nil || r.Model != "only" {
		t.Errorf("got %q, %v", r.Model, err)
	}
}
