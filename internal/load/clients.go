package load

import (
	"bytes"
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
	"time"

	"github.com/tidwall/gjson"

	"metatrain/internal/rest"
)

// behaviour is one way to send a request. It fails if the server answers wrongly.
type behaviour struct {
	name    string
	replied bool
	act     func(*Trial, context.Context, *rand.Rand) error
}

var (
	plain    = behaviour{"plain", true, func(t *Trial, ctx context.Context, rng *rand.Rand) error { return t.check(ctx, rng, false) }}
	streamed = behaviour{"streamed", true, func(t *Trial, ctx context.Context, rng *rand.Rand) error { return t.check(ctx, rng, true) }}

	// Each client goes round this list, from a place of its own.
	behaviours = []behaviour{
		plain, streamed, {"disconnected", false, (*Trial).disconnect},
		plain, streamed, {"oversized", false, (*Trial).oversize},
		plain, streamed, {"malformed", false, (*Trial).malform},
	}
)

// answer is all of a completion that depends on its request.
type answer struct {
	model, text, source string
	confidence          float64
	tokens              int64
}

func isBusy(err error) bool {
	return wantStatus(err, http.StatusTooManyRequests) == nil || wantStatus(err, http.StatusGatewayTimeout) == nil
}

func (p probe) body(stream bool) []byte {
	request := map[string]any{"model": p.model, "seed": p.seed, "messages": []map[string]string{{"role": "user", "content": p.text}}}
	if stream {
		request["stream"], request["stream_options"] = true, map[string]bool{"include_usage": true}
	}
	body, _ := json.Marshal(request) // strings and integers always encode
	return body
}

func (t *Trial) draw(rng *rand.Rand) probe { return t.probes[rng.IntN(len(t.probes))] }

func (t *Trial) check(ctx context.Context, rng *rand.Rand, stream bool) error {
	p := t.draw(rng)
	got, err := t.ask(ctx, p, stream)
	if err == nil && got != p.want {
		return fmt.Errorf("%q got %+v, but on the idle server %+v", p.text, got, p.want)
	}
	return err
}

func (t *Trial) ask(ctx context.Context, p probe, stream bool) (a answer, _ error) {
	body, err := t.post(ctx, bytes.NewReader(p.body(stream)), nil)
	if err != nil {
		return a, err
	}
	events, field := []string{body}, "message"
	if stream {
		rest, whole := strings.CutSuffix(body, "\n\ndata: [DONE]\n\n")
		if !whole {
			return a, fmt.Errorf("the stream broke off: %q", body)
		}
		events, field = strings.Split(rest, "\n\n"), "delta"
	}
	for _, event := range events {
		e := gjson.Parse(strings.TrimPrefix(event, "data: "))
		a.model, a.tokens = e.Get("model").Str, e.Get("usage.total_tokens").Int()
		if choice := e.Get("choices.0"); choice.Exists() {
			a.text += choice.Get(field + ".content").Str
			a.source, a.confidence = choice.Get("source").Str, choice.Get("confidence").Num
		}
	}
	return a, nil
}

// disconnect hangs up in the middle of the body, or soon after it. Its text is new each time, so
// that whatever the server might keep of each request would pile up.
func (t *Trial) disconnect(ctx context.Context, rng *rand.Rand) error {
	u, err := url.Parse(t.server.Base)
	if err != nil {
		return err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", u.Host)
	if err != nil {
		return err
	}
	defer conn.Close()
	p := t.draw(rng)
	p.text = sentence(int(rng.Int32N(1 << 30)))
	body := p.body(rng.IntN(2) == 0)
	_, err = fmt.Fprintf(conn, "POST %s/chat/completions HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s",
		u.Path, u.Host, len(body), body[:len(body)/(1+rng.IntN(2))])
	time.Sleep(time.Duration(rng.Int64N(int64(50 * time.Millisecond))))
	return err
}

// oversized is just over the server's default limit, so that it is all sent before the refusal
// can cut the connection.
var oversized = probe{text: strings.Repeat("a", 1<<20)}.body(false)

func (t *Trial) oversize(ctx context.Context, rng *rand.Rand) error {
	body, header := io.Reader(bytes.NewReader(oversized)), http.Header{"Expect": {"100-continue"}}
	if rng.IntN(2) == 0 {
		body, header = io.MultiReader(body), nil // hides the length, so that the server has to count
	}
	_, err := t.post(ctx, body, header)
	return wantStatus(err, http.StatusRequestEntityTooLarge)
}

func (t *Trial) malform(ctx context.Context, rng *rand.Rand) error {
	sound := string(t.draw(rng).body(false))
	bodies := []string{
		sound[:rng.IntN(len(sound))], "[" + sound + "]", strings.Repeat("[", 20000),
		strings.Replace(sound, `"user"`, `7`, 1), strings.Replace(sound, "Hello", "\xff\xfe", 1),
	}
	_, err := t.post(ctx, strings.NewReader(bodies[rng.IntN(len(bodies))]), nil)
	return wantStatus(err, http.StatusBadRequest)
}

func wantStatus(err error, status int) error {
	if r := rest.RefusalOf(err); r.Status == status && r.Code != "" {
		return nil
	}
	return errors.Join(fmt.Errorf("want a JSON error with the status %d", status), err)
}

func (t *Trial) post(ctx context.Context, body io.Reader, header http.Header) (string, error) {
	answer, err := t.server.Send(ctx, http.MethodPost, "/chat/completions", body, header)
	return string(answer), err
}
