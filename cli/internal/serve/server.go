// Package serve answers OpenAI's routes for replies and models with agents.
package serve

import (
	"context"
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
	queue   *queue
	notes   notes
}

// New returns a server for the models, by the names that clients call them.
func New(ctx context.Context, models map[string]*Model, o Options) (*Server, error) {
	s := &Server{options: o, models: models, started: time.Now(), queue: newQueue(o.Parallel, o.Queue, o.Timeout)}
	s.notes.log, s.notes.said = o.Log, map[string]bool{}
	for _, name := range s.names() {
		a := models[name].Agent()
		o.Log.Printf("the model %s speaks as the %s, from %d support dialogues", text.OneLine(name), speakerOf(a), len(a.Support()))
		if err := warmUp(ctx, a); err != nil {
			return nil, fmt.Errorf("the model %s: %w", name, err)
		}
	}
	return s, nil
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
	if err := recovering(func() error { return s.route(w, r) }); err != nil {
		s.fail(w, err)
	}
}

// route stands in for http.ServeMux, whose refusals and redirects are not JSON.
func (s *Server) route(w http.ResponseWriter, r *http.Request) error {
	path := strings.TrimSuffix(r.URL.Path, "/")
	if path == "/health" {
		if err := allow(w, r, http.MethodGet, http.MethodHead); err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, map[string]any{"status": "ok", "requests": s.queue.length()})
	}
	if err := s.admit(w, r); err != nil {
		return err
	}
	switch name, one := strings.CutPrefix(path, "/v1/models/"); {
	case path == "/v1/chat/completions":
		return s.complete(w, r, chatRoute)
	case path == "/v1/responses":
		return s.complete(w, r, responsesRoute)
	case path == "/v1/completions":
		return s.complete(w, r, textRoute)
	case path == "/v1/models":
		return s.describeModels(w, r, "")
	case one:
		return s.describeModels(w, r, name)
	}
	return refuse(http.StatusNotFound, "unknown_url", "there is no route %.100q; there are /v1/chat/completions, /v1/responses, /v1/completions, /v1/models and /health", r.URL.Path)
}

func allow(w http.ResponseWriter, r *http.Request, methods ...string) error {
	if slices.Contains(methods, r.Method) {
		return nil
	}
	w.Header().Set("Allow", strings.Join(methods, ", "))
	return refuse(http.StatusMethodNotAllowed, "method_not_allowed", "this route takes %s, not %.20s", methods[0], r.Method)
}

func (s *Server) names() []string { return slices.Sorted(maps.Keys(s.models)) }

func (s *Server) find(name string) (*Model, error) {
	if m := s.models[name]; m != nil {
		return m, nil
	}
	return nil, refuse(http.StatusNotFound, "model_not_found", "there is no model %.100q; use one of %s", name, strings.Join(s.names(), ", ")).about("model")
}

// describeModels answers with the card of the model that is named, or else with the list of all.
func (s *Server) describeModels(w http.ResponseWriter, r *http.Request, name string) error {
	card := func(name string) object {
		return object{"id": name, "object": "model", "created": s.started.Unix(), "owned_by": "metatrain", "speaker": speakerOf(s.models[name].Agent())}
	}
	if err := allow(w, r, http.MethodGet, http.MethodHead); err != nil {
		return err
	} else if name != "" {
		if _, err := s.find(name); err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, card(name))
	}
	var cards []object
	for _, name := range s.names() {
		cards = append(cards, card(name))
	}
	return writeJSON(w, http.StatusOK, object{"object": "list", "data": cards})
}
