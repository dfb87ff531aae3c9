// Package load tries a server with many clients at once, some of them ill-behaved, and checks
// every answer. interop/load is its command.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"metatrain/internal/rest"
)

// Trial is a server whose right answers are known.
type Trial struct {
	server    *rest.Server
	transport *http.Transport
	probes    []probe
}

// probe is a request, and the answer that it got from the idle server. A reply depends only on
// its request, so under load it must get the same.
type probe struct {
	model, text string
	seed        int
	want        answer
}

// Prepare puts so many different requests, one at a time, to the server at a base address, taking
// its models in turn.
func Prepare(ctx context.Context, base string, probes int) (_ *Trial, err error) {
	t := &Trial{transport: &http.Transport{MaxIdleConnsPerHost: 1024, ExpectContinueTimeout: time.Minute}}
	if t.server, err = rest.New(base, "http://127.0.0.1:8080/v1", t.transport); err != nil {
		return nil, fmt.Errorf("what the server printed %w", err)
	}
	list, err := t.server.Send(ctx, http.MethodGet, "/models", nil, nil)
	models := gjson.GetBytes(list, "data.#.id").Array()
	if len(models) == 0 {
		return nil, cmp.Or(err, errors.New("the server lists no model"))
	}
	for i := range probes {
		p := probe{model: models[i%len(models)].Str, text: sentence(i), seed: i}
		if p.want, err = t.ask(ctx, p, false); err != nil {
			return nil, err
		}
		t.probes = append(t.probes, p)
	}
	return t, nil
}

func sentence(n int) string {
	wishes := []string{"book a room", "cancel my order", "know the price", "change the date", "speak to someone"}
	names := []string{"Ada", "Bram", "Chiyo", "Dara", "Emil", "Farah", "Goran"}
	return fmt.Sprintf("Hello, this is %s. I would like to %s, for %d people.", names[n%len(names)], wishes[n%len(wishes)], n+2)
}

// Distinct returns how many replies the probes have between them, by text and confidence alone:
// the more, the surer a mix-up inside a model is to show.
func (t *Trial) Distinct() int {
	seen := map[answer]bool{}
	for _, p := range t.probes {
		seen[answer{text: p.want.text, confidence: p.want.confidence}] = true
	}
	return len(seen)
}

// Result is what the clients saw.
type Result struct {
	Counts    map[string]int  // of requests, by behaviour; Busy ones are counted apart
	Latencies []time.Duration // of the replies, sorted
}

// Busy counts the sound requests that the server turned away for a full queue or a timeout.
const Busy = "turned away"

// Percentile returns the latency that this share of the replies kept within, or 0 without replies.
func (r Result) Percentile(share float64) time.Duration {
	if len(r.Latencies) == 0 {
		return 0
	}
	return r.Latencies[min(int(share*float64(len(r.Latencies))), len(r.Latencies)-1)]
}

// Run has each client send requests, one after another, for as long as more allows; more is told
// how many that client has sent. It stops at the first wrong answer.
func (t *Trial) Run(ctx context.Context, clients int, more func(sent int) bool) (Result, error) {
	defer t.transport.CloseIdleConnections()
	result, mu := Result{Counts: map[string]int{}}, new(sync.Mutex)
	group, ctx := errgroup.WithContext(ctx)
	for client := range clients {
		rng := rand.New(rand.NewPCG(1, uint64(client)))
		group.Go(func() error {
			for sent := 0; more(sent); sent++ {
				b, start := behaviours[(client+sent)%len(behaviours)], time.Now()
				err := b.act(t, ctx, rng)
				took := time.Since(start)
				if isBusy(err) {
					b = behaviour{name: Busy}
				} else if err != nil {
					return fmt.Errorf("client %d, %s: %w", client, b.name, err)
				}
				mu.Lock()
				if result.Counts[b.name]++; b.replied {
					result.Latencies = append(result.Latencies, took)
				}
				mu.Unlock()
			}
			return nil
		})
	}
	err := group.Wait()
	slices.Sort(result.Latencies)
	return result, err
}
