// Package serve answers OpenAI's routes for replies and models with agents.
package serve

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"metatrain/internal/text"
)

// Options are a server's guards and limits. docs/server.md explains them as flags.
type Options struct {
	Key     string // that clients must send, if any
	AnyHost bool   // answer under any host name even without a key

	MaxBody  int64         // bytes
	Timeout  time.Duration // for each of receiving a request, its wait, and the work on it
	Parallel int           // requests that are worked on at once
	Queue    int           // requests that may wait for their turn

	Log *log.Logger
}

// Server is an http.Handler.
type Server struct {
	options Options
	models  map[string]*Model
	started time.Time
	queue   queue

	mu    sync.Mutex
	noted map[string]bool
}

// New returns a server for the models, by the names that clients call them.
func New(models map[string]*Model, o Options) *Server {
	s := &Server{options: o, models: models, started: time.Now(), noted: map[string]bool{}}
	s.queue = queue{make(chan struct{}, o.Parallel+o.Queue), make(chan struct{}, o.Parallel), o.Timeout}
	for _, name := range s.names() {
		a := models[name].Agent()
		o.Log.Printf("the model %s speaks as the %s, from %d support dialogues", text.OneLine(name), SpeakerOf(a), len(a.Support()))
	}
	return s
}

const (
	headerTimeout  = 10 * time.Second
	idleTimeout    = 2 * time.Minute
	sendTimeout    = 10 * time.Second
	maxHeaderBytes = 64 << 10
)

// Serve answers on the listener until ctx ends, and then finishes the requests that it has begun.
// Meanwhile each model follows its folder.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	longest := 3*s.options.Timeout + sendTimeout
	server := &http.Server{
		Handler: s, ErrorLog: s.options.Log, MaxHeaderBytes: maxHeaderBytes, IdleTimeout: idleTimeout,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: s.options.Timeout, WriteTimeout: longest,
	}
	following, stop := context.WithCancel(ctx)
	var followers sync.WaitGroup
	defer followers.Wait()
	defer stop()
	for _, m := range s.models {
		followers.Go(func() { m.follow(following, s.options.Log) })
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.options.Log.Printf("stopping; requests to finish: %d", s.queue.length())
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), longest)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return errors.Join(fmt.Errorf("gave up on connections that were still busy after %v", longest), server.Close())
	}
	return nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	err := recovering(func() error { return s.route(w, r) })
	var refused refusal
	switch {
	case err == nil:
		return
	case errors.As(err, &refused):
	case errors.Is(err, context.DeadlineExceeded):
		refused = refuse(http.StatusGatewayTimeout, "timeout", "there was no reply within %v; try again, or raise --timeout", s.options.Timeout)
	case errors.Is(err, context.Canceled): // read only by a client that closed just its sending half
		refused = refuse(http.StatusRequestTimeout, "client_gone", "the client closed the connection before the reply; keep it open")
	default: // The cause of an unforeseen error goes to the log, not to the client.
		s.options.Log.Print("error: ", text.OneLine(err.Error()))
		refused = refuse(http.StatusInternalServerError, "internal_error", "the model failed; the server's log has the cause")
	}
	if refused.status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "1")
	}
	_ = writeJSON(w, refused.status, object{"error": refused}) // strings always encode
}

// route stands in for http.ServeMux, whose refusals and redirects are not JSON.
func (s *Server) route(w http.ResponseWriter, r *http.Request) error {
	path, methods := strings.TrimSuffix(r.URL.Path, "/"), []string{http.MethodGet, http.MethodHead}
	if routes[path] != nil {
		methods = []string{http.MethodPost}
	}
	if path != "/health" {
		if err := s.admit(w, r); err != nil {
			return err
		}
	}
	switch name, isModel := strings.CutPrefix(path, "/v1/models/"); {
	case routes[path] == nil && !isModel && path != "/v1/models" && path != "/health":
		return refuse(http.StatusNotFound, "unknown_url", "there is no route %.100q; there are /v1/chat/completions, /v1/responses, /v1/completions, /v1/models and /health", r.URL.Path)
	case !slices.Contains(methods, r.Method):
		w.Header().Set("Allow", strings.Join(methods, ", "))
		return refuse(http.StatusMethodNotAllowed, "method_not_allowed", "this route takes %s, not %.20s", methods[0], r.Method)
	case path == "/health":
		return writeJSON(w, http.StatusOK, object{"status": "ok", "requests": s.queue.length()})
	case routes[path] != nil:
		return s.complete(w, r, routes[path])
	case isModel:
		if err := s.checkName(name); err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, s.card(name))
	}
	var cards []object
	for _, name := range s.names() {
		cards = append(cards, s.card(name))
	}
	return writeJSON(w, http.StatusOK, object{"object": "list", "data": cards})
}

func (s *Server) names() []string { return slices.Sorted(maps.Keys(s.models)) }

func (s *Server) checkName(name string) error {
	if s.models[name] != nil {
		return nil
	}
	return refuse(http.StatusNotFound, "model_not_found", "there is no model %.100q; use one of %s", name, strings.Join(s.names(), ", ")).about("model")
}

func (s *Server) card(name string) object {
	return object{"id": name, "object": "model", "created": s.started.Unix(), "owned_by": "metatrain", "speaker": SpeakerOf(s.models[name].Agent())}
}

// admit asks for the key. A server without one relies on being out of others' reach, but a web
// page can reach loopback through the user's browser, by pointing a name of its own at it. Such a
// request carries that name as its host. A page that uses our own name cannot read the answers, and
// cannot send JSON without a permission that we never give.
func (s *Server) admit(w http.ResponseWriter, r *http.Request) error {
	switch {
	case s.options.Key != "" && !hasKey(r, s.options.Key):
		w.Header().Set("WWW-Authenticate", "Bearer")
		return refuse(http.StatusUnauthorized, "invalid_api_key", `the key is missing or wrong; send it as "Authorization: Bearer KEY"`)
	case s.options.Key == "" && !s.options.AnyHost && !isLoopback(r.Host):
		return refuse(http.StatusForbidden, "host_not_allowed",
			"a server without a key answers as localhost only, not as %.100q; call it so, or start it with a key or --no-key", r.Host)
	}
	return nil
}

// hasKey compares hashes, so that the time it takes does not even tell the key's length.
func hasKey(r *http.Request, key string) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got, want := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(key))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

func isLoopback(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// queue runs a few jobs at a time, in the order of their arrival. A model decodes those in one
// batch. More would finish no sooner, and each would take longer.
type queue struct {
	places  chan struct{} // held by the running jobs and the waiting ones
	turn    chan struct{} // held by the running jobs
	timeout time.Duration
}

func (q *queue) length() int { return len(q.places) }

// run gives up its place as soon as ctx ends. Waiting and working each get the whole timeout: with
// one between them, every job in a long queue would start just in time to be cut off. run returns
// on time even if the job does not, and the job then keeps its place until it ends.
func (q *queue) run(ctx context.Context, job func(context.Context) error) error {
	select {
	case q.places <- struct{}{}:
	default:
		return refuse(http.StatusTooManyRequests, "queue_full", "the queue of %d requests is full; try again, or raise --queue", cap(q.places)-cap(q.turn))
	}
	waiting, stop := context.WithTimeout(ctx, q.timeout)
	defer stop()
	select {
	case q.turn <- struct{}{}:
	case <-waiting.Done():
		<-q.places
		return waiting.Err()
	}
	working, cancel := context.WithTimeout(ctx, q.timeout)
	done := make(chan error, 1)
	go func() {
		err := recovering(func() error { return job(working) })
		cancel()
		<-q.turn
		<-q.places
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(q.timeout):
		return context.DeadlineExceeded
	}
}

// refusal is an error as OpenAI's clients read it.
type refusal struct {
	status  int
	Message string  `json:"message"`
	Type    string  `json:"type"`
	Param   *string `json:"param"`
	Code    string  `json:"code"`
}

func (r refusal) Error() string { return r.Message }

func refuse(status int, code, format string, args ...any) refusal {
	r := refusal{status: status, Message: fmt.Sprintf(format, args...), Type: "invalid_request_error", Code: code}
	if status >= http.StatusInternalServerError || status == http.StatusTooManyRequests {
		r.Type = "server_error"
	}
	return r
}

// about names the parameter that is at fault.
func (r refusal) about(param string) refusal {
	r.Param = &param
	return r
}

// invalid refuses a parameter's value. The message goes on from the parameter's name.
func invalid(param, format string, args ...any) error {
	return refuse(http.StatusBadRequest, "invalid_value", "%s %s", param, fmt.Sprintf(format, args...)).about(param)
}

// recovering turns a panic into an error, so that it ends one piece of work and not the server.
func recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return work()
}

// writeJSON fails only before it has sent anything: a client that has left is no error of ours.
func writeJSON(w http.ResponseWriter, status int, value any) error {
	body, err := encode(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprintf(w, "%s\n", body)
	return nil
}

func encode(value any) ([]byte, error) {
	encoded, err := json.Marshal(value)
	return text.PrintableJSON(encoded), err
}
