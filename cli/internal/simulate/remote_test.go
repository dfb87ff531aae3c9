package simulate

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"metatrain/episodes"
)

type answer struct {
	status int
	body   string
}

var hello = answer{200, `{"choices": [{"message": {"content": " Hello "}}]}`}

// scripted returns a Remote whose server gives the answers in order, and what the server heard.
func scripted(t *testing.T, path string, answers ...answer) (*Remote, chan string) {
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
	r, err := NewRemote(server.URL+path, RemoteOptions{Model: "m", Key: "s3cret", Instruction: "Be brief."})
	if err != nil {
		t.Fatal(err)
	}
	r.pause = 0
	return r, heard
}

func ask(t *testing.T, r *Remote) (string, error) {
	turn, err := r.Side(rand.New(rand.NewPCG(1, 1))).Next(t.Context(), []episodes.Turn{{Speaker: episodes.User, Text: "Hi"}})
	return turn.Text, err
}

func TestRemoteRequest(t *testing.T) {
	for path, want := range map[string]string{
		"": "/v1/chat/completions", "/api/v2/": "/api/v2/chat/completions", "/chat/completions?v=1": "/chat/completions?v=1",
	} {
		r, heard := scripted(t, path, hello)
		want += ` Bearer s3cret {"messages":[{"content":"Be brief.","role":"system"},{"content":"Hi","role":"user"}],"model":"m","seed":`
		text, err := ask(t, r)
		if got := <-heard; err != nil || text != "Hello" || !strings.HasPrefix(got, want) {
			t.Errorf("%q: sent %s and got %q, %v", path, got, text, err)
		}
	}
}

func TestRemoteFailures(t *testing.T) {
	for _, c := range []struct {
		answers []answer
		calls   int
		want    string // in the reply or the error
	}{
		{[]answer{{429, ""}, {503, "<html>"}, hello}, 3, "Hello"},
		{[]answer{{400, `{"error": {"message": "unknown field seed"}}`}, hello}, 2, "Hello"},
		{[]answer{{200, `{"choices": [{"message": {"content": [{"type": "text", "text": "In parts"}]}}]}`}}, 1, "In parts"},
		{[]answer{{500, ""}}, attempts, "500 Internal Server Error"},
		{[]answer{{400, `{"error": {"message": "seed"}}`}}, 2, "400 Bad Request"},
		{[]answer{{401, `{"error": {"message": "s3cret is wrong"}}`}}, 1, "(*** is wrong): check the key"},
		{[]answer{{307, ""}}, 1, "redirects"},
		{[]answer{{200, "<html>"}}, 1, "check the address"},
		{[]answer{{200, `{"choices": [{"message": {"content": null}}]}`}}, 1, "holds no text"},
	} {
		r, heard := scripted(t, "", c.answers...)
		if text, err := ask(t, r); !strings.Contains(fmt.Sprint(text, err), c.want) || len(heard) != c.calls {
			t.Errorf("%v: %q, %v after %d calls; want %q after %d", c.answers, text, err, len(heard), c.want, c.calls)
		}
	}
}

func TestRemoteNeedsANameAmongSeveralModels(t *testing.T) {
	r, _ := scripted(t, "", answer{200, `{"data": [{"id": "a"}, {"id": "b"}]}`}, answer{200, `{"data": [{"id": "only"}]}`})
	r.Model = ""
	if err := r.FindModel(t.Context()); err == nil || !strings.Contains(err.Error(), "[a b]") {
		t.Errorf("got %v", err)
	}
	if err := r.FindModel(t.Context()); err != nil || r.Model != "only" {
		t.Errorf("got %q, %v", r.Model, err)
	}
}
