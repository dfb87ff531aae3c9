package serve

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/model"
)

// newServer serves one small model twice: as the system under "bot", and as the user under "customer".
func newServer(t *testing.T, o Options) *Server {
	t.Helper()
	a, err := agent.LoadOn("../../testdata/format1/adapted", model.Device{Kind: "cpu", Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	models := map[string]*Model{}
	for name, speaker := range map[string]episodes.Speaker{"bot": episodes.System, "customer": episodes.User} {
		settings := a.Settings()
		// Without retrieval, even this model's replies differ from request to request.
		settings.Speaker, settings.Reply.ByState, settings.Reply.Precedents = speaker, 0, 0
		tuned, err := a.With(settings)
		if err != nil {
			t.Fatal(err)
		}
		models[name] = new(Model)
		models[name].agent.Store(tuned)
	}
	o.MaxBody, o.Timeout, o.Log = cmp.Or(o.MaxBody, 1<<20), cmp.Or(o.Timeout, time.Minute), cmp.Or(o.Log, log.New(io.Discard, "", 0))
	o.Parallel = cmp.Or(o.Parallel, 1)
	return New(models, o)
}

// start serves on loopback. stop returns what Serve did.
func start(t *testing.T, s *Server) (address string, stop func() error) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- s.Serve(ctx, listener) }()
	return listener.Addr().String(), func() error {
		cancel()
		return <-done
	}
}

const chatPath = "/v1/chat/completions"

// chat returns a sound request's body, with more members.
func chat(more string) string {
	return `{"model": "bot", "messages": [{"role": "user", "content": "The lamp is out."}]` + more + `}`
}

// send calls the handler. The headers are names and values in turn.
func send(s *Server, method, path, body string, headers ...string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
	r.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = cmp.Or(r.Header.Get("Host"), "localhost:8080")
	s.ServeHTTP(w, r)
	return w
}

func wantError(t *testing.T, w *httptest.ResponseRecorder, status int, want string) {
	t.Helper()
	message := gjson.Get(w.Body.String(), "error.message").Str
	if w.Code != status || w.Header().Get("Content-Type") != "application/json" || !strings.Contains(message, want) {
		t.Errorf("got %d %s, want %d and a JSON error with %q", w.Code, w.Body, status, want)
	}
}

func TestRoutes(t *testing.T) {
	s := newServer(t, Options{})
	if got := gjson.Get(send(s, "GET", "/v1/models", "").Body.String(), "data.#.[id,speaker]").Raw; got != `[["bot","system"],["customer","user"]]` {
		t.Errorf("the models are %s", got)
	}
	if w := send(s, "GET", "/v1/models/bot", ""); gjson.Get(w.Body.String(), "id").Str != "bot" {
		t.Errorf("got %s", w.Body)
	}
	wantError(t, send(s, "GET", "/v1/models/gpt", ""), 404, "bot, customer")
	wantError(t, send(s, "POST", "//chat/../completions", chat("")), 404, chatPath)
	wantError(t, send(s, "GET", chatPath, ""), 405, "takes POST")
	wantError(t, send(s, "DELETE", "/v1/models/bot", ""), 405, "takes GET")
}

func TestKey(t *testing.T) {
	s := newServer(t, Options{Key: "s3cret"})
	for _, header := range []string{"", "Bearer", "Bearer s3cre", "Bearer s3cret2", "s3cret", "Basic s3cret"} {
		wantError(t, send(s, "POST", chatPath, chat(""), "Authorization", header), 401, "key")
		wantError(t, send(s, "GET", "/v1/models", "", "Authorization", header), 401, "key")
	}
	if w := send(s, "POST", chatPath, chat(""), "Authorization", "bearer s3cret", "Host", "bots.example"); w.Code != 200 {
		t.Errorf("with the key: %s", w.Body)
	}
	if w := send(s, "GET", "/health", ""); gjson.Get(w.Body.String(), "status").Str != "ok" {
		t.Errorf("health needs no key, but got %s", w.Body)
	}
}

func TestWebPagesCannotUseAKeylessServer(t *testing.T) {
	s := newServer(t, Options{})
	for _, host := range []string{"page.example:8080", "localhost.page.example", "127.0.0.1.page.example:8080"} {
		wantError(t, send(s, "POST", chatPath, chat(""), "Host", host), 403, "localhost only")
	}
	for _, kind := range []string{"", "text/plain", "text/plain; application/json", "application/x-www-form-urlencoded"} {
		wantError(t, send(s, "POST", chatPath, chat(""), "Content-Type", kind), 415, "application/json")
	}
	if w := send(s, "OPTIONS", chatPath, "", "Origin", "http://page.example"); w.Code != 405 || w.Header().Get("Access-Control-Allow-Origin") != "" {
		t.Errorf("a preflight got %d %v", w.Code, w.Header())
	}
	for _, host := range []string{"LOCALHOST", "127.0.0.1:1", "[::1]:8080"} {
		if w := send(s, "POST", chatPath, chat(""), "Host", host, "Content-Type", "application/json; charset=utf-8"); w.Code != 200 {
			t.Errorf("%s: %s", host, w.Body)
		}
	}
	s.options.AnyHost = true
	if w := send(s, "POST", chatPath, chat(""), "Host", "bots.example"); w.Code != 200 {
		t.Errorf("with AnyHost: %s", w.Body)
	}
}

// occupy takes the model's turn, as a long request would, until release is called.
func occupy(s *Server) (release func()) {
	s.queue.places <- struct{}{}
	s.queue.turn <- struct{}{}
	return func() {
		<-s.queue.turn
		<-s.queue.places
	}
}

// await ends with the test binary's own timeout if the queue never gets that length.
func await(s *Server, length int) {
	for s.queue.length() != length {
		time.Sleep(time.Millisecond)
	}
}

// open sends a request that announces a sound body, and so many bytes less of it.
func open(t *testing.T, address string, missing int) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	body := chat("")
	fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", chatPath, len(body), body[:len(body)-missing])
	return conn
}

func statusOn(t *testing.T, conn net.Conn) int {
	t.Helper()
	resp, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	return resp.StatusCode
}

func TestAFullQueueRefusesAndALeavingClientFreesItsPlace(t *testing.T) {
	s := newServer(t, Options{Queue: 1})
	address, _ := start(t, s)
	defer occupy(s)()
	waiting := open(t, address, 0)
	await(s, 2)
	w := send(s, "POST", chatPath, chat(""))
	if wantError(t, w, 429, "queue"); w.Header().Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	waiting.Close()
	await(s, 1)
}

func TestTimeouts(t *testing.T) {
	s := newServer(t, Options{Queue: 1, Timeout: 20 * time.Millisecond})
	address, _ := start(t, s)
	endless := func(ctx context.Context) error {
		<-ctx.Done()
		return ctx.Err()
	}
	if err := s.queue.run(t.Context(), endless); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("endless work ended with %v", err)
	}
	defer occupy(s)()
	wantError(t, send(s, "POST", chatPath, chat(`, "stream": true`)), 504, "within 20ms")
	if status := statusOn(t, open(t, address, 1)); status != 408 {
		t.Errorf("a body that never ends got %d", status)
	}
}

func TestStoppingFinishesWaitingRequests(t *testing.T) {
	s := newServer(t, Options{Queue: 1})
	address, stop := start(t, s)
	release := occupy(s)
	waiting := open(t, address, 0)
	await(s, 2)
	stopped := make(chan error, 1)
	go func() { stopped <- stop() }()
	for conn, err := net.Dial("tcp", address); err == nil; conn, err = net.Dial("tcp", address) {
		conn.Close()
		time.Sleep(time.Millisecond)
	}
	if len(stopped) > 0 {
		t.Error("Serve returned with a request unanswered")
	}
	release()
	if status, err := statusOn(t, waiting), <-stopped; status != 200 || err != nil {
		t.Errorf("got %d, and Serve returned %v", status, err)
	}
}

func TestWorkThatOverrunsIsAnsweredOnTimeAndKeepsItsPlace(t *testing.T) {
	s := newServer(t, Options{Timeout: 20 * time.Millisecond})
	release := make(chan struct{})
	err := s.queue.run(t.Context(), func(context.Context) error {
		<-release
		return nil
	})
	if !errors.Is(err, context.DeadlineExceeded) || s.queue.length() != 1 {
		t.Errorf("got %v, with %d at work", err, s.queue.length())
	}
	close(release)
	await(s, 0)
}

func TestAPanicIsAJSONErrorAndFreesTheQueue(t *testing.T) {
	s := newServer(t, Options{})
	s.models["bot"].agent.Store(nil)
	wantError(t, send(s, "POST", chatPath, chat("")), 500, "log")
	if s.queue.length() != 0 {
		t.Error("the request kept its place")
	}
}
