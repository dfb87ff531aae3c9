package simulate

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
)

const (
	attempts       = 4
	longestPause   = time.Minute
	maxAnswerBytes = 4 << 20
)

// RemoteOptions say how to talk to a chat-completions server.
type RemoteOptions struct {
	Model       string // may be empty if the server lists only one
	Key         string
	Instruction string        // the system message, if any
	Timeout     time.Duration // of one attempt
}

// Remote is a system behind a chat-completions address. It needs two fields of two routes, which
// is too little to take on OpenAI's Go library for.
type Remote struct {
	RemoteOptions
	base     url.URL
	client   *http.Client
	pause    time.Duration // before the second attempt; it doubles after that
	seedless bool          // the server has refused the parameter seed
}

// NewRemote takes a base address such as http://localhost:8080/v1, or the whole route's. Its
// errors never quote the address, which may hold a password.
func NewRemote(address string, o RemoteOptions) (*Remote, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, errors.New("that is not a server's address, such as http://localhost:8080/v1")
	}
	if u.Path = strings.TrimRight(u.Path, "/"); u.Path == "" {
		u.Path = "/v1"
	}
	u.Path = strings.TrimSuffix(u.Path, "/chat/completions")
	return &Remote{RemoteOptions: o, base: *u, pause: time.Second, client: &http.Client{
		Timeout: o.Timeout,
		// Following a redirect would turn a POST into a GET, and could hand the key to another server.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// FindModel asks the server for its only model, unless one was named.
func (r *Remote) FindModel(ctx context.Context) error {
	if r.Model != "" {
		return nil
	}
	answer, err := r.call(ctx, http.MethodGet, "models", nil)
	if err != nil {
		return fmt.Errorf("listing the server's models, since --against-model names none: %w", err)
	}
	names := answer.Get("data.#.id").Array()
	if len(names) != 1 {
		return fmt.Errorf("the server lists %d models (%s): name one with --against-model", len(names), r.quote(fmt.Sprint(names)))
	}
	r.Model = names[0].String()
	return nil
}

// Side returns the server as a party to one conversation.
func (r *Remote) Side(rng *rand.Rand) Side {
	return SideFunc(func(ctx context.Context, history []episodes.Turn) (episodes.Turn, error) {
		text, err := r.complete(ctx, history, rng.Int32())
		return episodes.Turn{Text: text}, err
	})
}

func (r *Remote) complete(ctx context.Context, history []episodes.Turn, seed int32) (string, error) {
	request := map[string]any{"model": r.Model, "messages": r.messages(history)}
	if !r.seedless {
		request["seed"] = seed
	}
	body, err := json.Marshal(request)
	if err != nil {
		return "", err
	}
	answer, err := r.call(ctx, http.MethodPost, "chat/completions", body)
	if refused := (refusal{}); errors.As(err, &refused) && refused.ofSeed && !r.seedless {
		r.seedless = true
		return r.complete(ctx, history, seed)
	} else if err != nil {
		return "", err
	}
	message := answer.Get("choices.0.message")
	text := strings.TrimSpace(cmp.Or(message.Get("content").Str, joinParts(message), message.Get("refusal").Str))
	if text == "" {
		return "", fmt.Errorf("the server's answer holds no text (%s)", r.quote(answer.Raw))
	}
	return text, nil
}

func joinParts(message gjson.Result) (text string) {
	for _, part := range message.Get("content.#.text").Array() {
		text += part.Str
	}
	return text
}

func (r *Remote) messages(history []episodes.Turn) (messages []map[string]string) {
	if r.Instruction != "" {
		messages = append(messages, map[string]string{"role": "system", "content": r.Instruction})
	}
	roles := map[episodes.Speaker]string{episodes.User: "user", episodes.System: "assistant"}
	for _, turn := range history {
		messages = append(messages, map[string]string{"role": roles[turn.Speaker], "content": turn.Text})
	}
	return messages
}

// refusal is an attempt that brought no usable answer.
type refusal struct {
	message   string
	temporary bool
	wait      time.Duration // that the server asked for
	ofSeed    bool          // some servers know no seed, and say so
}

func (r refusal) Error() string { return r.message }

// call tries again after failures that may pass by themselves.
func (r *Remote) call(ctx context.Context, method, route string, body []byte) (gjson.Result, error) {
	for attempt := 1; ; attempt++ {
		answer, err := r.try(ctx, method, route, body)
		var refused refusal
		if !errors.As(err, &refused) || !refused.temporary || attempt == attempts {
			return answer, err
		}
		select {
		case <-time.After(min(max(refused.wait, r.pause<<(attempt-1)), longestPause)):
		case <-ctx.Done():
			return answer, ctx.Err()
		}
	}
}

func (r *Remote) try(ctx context.Context, method, route string, body []byte) (none gjson.Result, _ error) {
	req, err := http.NewRequestWithContext(ctx, method, r.base.JoinPath(route).String(), bytes.NewReader(body))
	if err != nil {
		return none, err
	}
	req.Header.Set("Content-Type", "application/json")
	if r.Key != "" {
		req.Header.Set("Authorization", "Bearer "+r.Key)
	}
	resp, err := r.client.Do(req)
	if err != nil { // without the url.Error around it, which quotes the address
		return none, refusal{message: "no answer (" + r.quote(errors.Unwrap(err).Error()) + ")", temporary: true}
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswerBytes))
	switch {
	case err != nil:
		return none, refusal{message: "the answer broke off (" + r.quote(err.Error()) + ")", temporary: true}
	case resp.StatusCode/100 != 2:
		return none, r.explain(resp, answer)
	case !json.Valid(answer):
		return none, errors.New("the answer is not that of a chat-completions server: check the address")
	}
	return gjson.ParseBytes(answer), nil
}

func (r *Remote) explain(resp *http.Response, answer []byte) refusal {
	status := resp.StatusCode
	message := fmt.Sprintf("%d %s", status, http.StatusText(status))
	if json.Valid(answer) {
		body := gjson.ParseBytes(answer)
		message += " (" + r.quote(cmp.Or(body.Get("error.message").Str, body.Raw)) + ")"
	}
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		message += ": check the key, in METATRAIN_AGAINST_KEY or --key-file"
	case status == http.StatusNotFound:
		message += ": check the address and --against-model"
	case status/100 == 3:
		message += ": give the address that it redirects to"
	}
	seconds, _ := strconv.Atoi(resp.Header.Get("Retry-After")) // 0 if it is absent, or a date
	return refusal{
		message:   message,
		temporary: status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout,
		wait:      time.Duration(seconds) * time.Second,
		ofSeed:    (status == http.StatusBadRequest || status == http.StatusUnprocessableEntity) && bytes.Contains(answer, []byte("seed")),
	}
}

// quote makes a server's words short, and hides the key in them.
func (r *Remote) quote(said string) string {
	if r.Key != "" {
		said = strings.ReplaceAll(said, r.Key, "***")
	}
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(said), " "))
}
