package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"metatrain/internal/rest"
)

// trial is a server whose right answers are known.
type trial struct {
	server *rest.Server
	probes []probe
	// distinct has the probes' replies by text and confidence alone: the more, the surer a mix-up inside a model is to show.
	distinct map[answer]bool
}

// probe is a request, and the answer that it got from the idle server. A reply depends only on
// its request, so under load it must get the same.
type probe struct {
	model, text string
	seed        int
	want        answer
}

// answer is all of a completion that depends on its request.
type answer struct {
	model, text, source string
	confidence          float64
	tokens              int64
}

// prepare puts so many different requests, one at a time, to the server at a base address, taking its models in turn.
func prepare(ctx context.Context, base string, probes int) (*trial, error) {
	server, err := rest.New(base, "http://127.0.0.1:8080/v1", &http.Transport{MaxIdleConnsPerHost: 1024, ExpectContinueTimeout: time.Minute})
	if err != nil {
		return nil, fmt.Errorf("what the server printed %w", err)
	}
	list, err := server.Send(ctx, http.MethodGet, "/models", nil, nil)
	models := gjson.GetBytes(list, "data.#.id").Array()
	if len(models) == 0 {
		return nil, cmp.Or(err, errors.New("the server lists no model"))
	}
	t := &trial{server: server, distinct: map[answer]bool{}}
	for i := 0; i < probes && err == nil; i++ {
		p := probe{model: models[i%len(models)].Str, text: sentence(i), seed: i}
		p.want, err = t.ask(ctx, p, false)
		t.probes, t.distinct[answer{text: p.want.text, confidence: p.want.confidence}] = append(t.probes, p), true
	}
	return t, err
}

func sentence(n int) string {
	wishes := []string{"book a room", "cancel my order", "know the price", "change the date", "speak to someone"}
	names := []string{"Ada", "Bram", "Chiyo", "Dara", "Emil", "Farah", "Goran"}
	return fmt.Sprintf("Hello, this is %s. I would like to %s, for %d people.", names[n%len(names)], wishes[n%len(wishes)], n+2)
}

// Each client goes round these ways to send a request, from a place of its own.
var behaviours = []string{"plain", "streamed", "disconnected", "plain", "streamed", "oversized", "plain", "streamed", "malformed"}

// run has each client send requests, one after another, for as long as more allows; more is told how many that client
// has sent. It returns the number of requests by behaviour and the wait for each reply, or the first wrong answer.
func (t *trial) run(ctx context.Context, clients int, more func(sent int) bool) (counts map[string]int, waits []time.Duration, _ error) {
	counts, mu := map[string]int{}, new(sync.Mutex)
	group, ctx := errgroup.WithContext(ctx)
	for client := range clients {
		rng := rand.New(rand.NewPCG(1, uint64(client)))
		group.Go(func() error {
			for sent := 0; more(sent); sent++ {
				behaviour, start := behaviours[(client+sent)%len(behaviours)], time.Now()
				if err := t.send(ctx, behaviour, rng); wantStatus(err, http.StatusTooManyRequests) == nil || wantStatus(err, http.StatusGatewayTimeout) == nil {
					behaviour = "turned away"
				} else if err != nil {
					return fmt.Errorf("client %d, %s: %w", client, behaviour, err)
				}
				mu.Lock()
				if counts[behaviour]++; behaviour == "plain" || behaviour == "streamed" {
					waits = append(waits, time.Since(start))
				}
				mu.Unlock()
			}
			return nil
		})
	}
	err := group.Wait()
	return counts, waits, err
}

// oversized is just over the server's default limit, so that it is all sent before the refusal
// can cut the connection.
var oversized = probe{text: strings.Repeat("a", 1<<20)}.body(false)

// send sends one request, and fails if the server answers wrongly.
func (t *trial) send(ctx context.Context, behaviour string, rng *rand.Rand) error {
	p := t.probes[rng.IntN(len(t.probes))]
	switch behaviour {
	case "disconnected":
		return t.disconnect(p, rng)
	case "oversized":
		body, header := io.Reader(strings.NewReader(oversized)), http.Header{"Expect": {"100-continue"}}
		if rng.IntN(2) == 0 {
			body, header = io.MultiReader(body), nil // hides the length, so that the server has to count
		}
		_, err := t.server.Send(ctx, http.MethodPost, route, body, header)
		return wantStatus(err, http.StatusRequestEntityTooLarge)
	case "malformed":
		sound := p.body(false)
		bodies := []string{
			sound[:rng.IntN(len(sound))], "[" + sound + "]", strings.Repeat("[", 20000),
			strings.Replace(sound, `"user"`, `7`, 1), strings.Replace(sound, "Hello", "\xff\xfe", 1),
		}
		_, err := t.server.Send(ctx, http.MethodPost, route, strings.NewReader(bodies[rng.IntN(len(bodies))]), nil)
		return wantStatus(err, http.StatusBadRequest)
	}
	got, err := t.ask(ctx, p, behaviour == "streamed")
	if err == nil && got != p.want {
		return fmt.Errorf("%q got %+v, but on the idle server %+v", p.text, got, p.want)
	}
	return err
}

const route = "/chat/completions"

func (p probe) body(stream bool) string {
	body, _ := json.Marshal(map[string]any{ // strings and integers always encode
		"model": p.model, "seed": p.seed, "messages": []map[string]string{{"role": "user", "content": p.text}},
		"stream": stream, "stream_options": map[string]bool{"include_usage": stream},
	})
	return string(body)
}

func (t *trial) ask(ctx context.Context, p probe, stream bool) (a answer, _ error) {
	body, err := t.server.Send(ctx, http.MethodPost, route, strings.NewReader(p.body(stream)), nil)
	events, ended := strings.CutSuffix(string(body), "\n\ndata: [DONE]\n\n")
	if err != nil || ended != stream {
		return a, cmp.Or(err, fmt.Errorf("the stream broke off: %q", body))
	}
	for event := range strings.SplitSeq(events, "\n\n") {
		e := gjson.Parse(strings.TrimPrefix(event, "data: "))
		a.model, a.tokens = e.Get("model").Str, e.Get("usage.total_tokens").Int()
		if choice := e.Get("choices.0"); choice.Exists() {
			a.text += choice.Get("message.content").Str + choice.Get("delta.content").Str
			a.source, a.confidence = choice.Get("source").Str, choice.Get("confidence").Num
		}
	}
	return a, nil
}

// disconnect hangs up in the middle of the body, or soon after it. Its text is new each time, so
// that whatever the server might keep of each request would pile up.
func (t *trial) disconnect(p probe, rng *rand.Rand) error {
	u, _ := url.Parse(t.server.Base) // rest.New has parsed it
	conn, err := net.Dial("tcp", u.Host)
	if err != nil {
		return err
	}
	defer conn.Close()
	p.text = sentence(int(rng.Int32N(1 << 30)))
	body := p.body(rng.IntN(2) == 0)
	_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s",
		u.Path+route, u.Host, len(body), body[:len(body)/(1+rng.IntN(2))])
	time.Sleep(time.Duration(rng.Int64N(int64(50 * time.Millisecond))))
	return err
}

func wantStatus(err error, status int) error {
	if r := rest.RefusalOf(err); r.Status == status && r.Code != "" {
		return nil
	}
	return errors.Join(fmt.Errorf("want a JSON error with the status %d", status), err)
}
