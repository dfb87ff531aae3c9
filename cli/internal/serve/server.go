// Package serve answers OpenAI's routes for replies and models with agents.
package serve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"net"
	"net/http"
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
