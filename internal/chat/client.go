// Package chat asks a server that speaks OpenAI's chat completions. It needs a few fields of two
// routes, which is too little to take on OpenAI's Go library for.
package chat

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"metatrain/internal/rest"
	"metatrain/internal/retry"
)

const attempts = 6

// KeyVariable is where the verbs find a server's key. Errors name it, and those verbs' flags.
const KeyVariable = "METATRAIN_AGAINST_KEY"

// Options say how to talk to a server.
type Options struct {
	Model   string // may be empty if the server lists only one
	Key     string
	Timeout time.Duration // of one attempt; an hour if 0
}

// Client talks to one server. Neither the key nor a password in the address is ever in what it
// returns. Once it has its model, it is safe for concurrent use.
type Client struct {
	Options
	*rest.Server
	retries retry.Policy
	refused sync.Map // the names of the optional parameters that the server does not take
}

// New takes a base address such as http://localhost:8080/v1, or the whole route's.
func New(address string, o Options) (*Client, error) {
	s, err := rest.New(address, "http://localhost:8080/v1", nil)
	if err != nil {
		return nil, fmt.Errorf("that %w", err)
	}
	if strings.Count(s.Base, "/") == 2 { // it has no path
		s.Base += "/v1"
	}
	if s.Base = strings.TrimSuffix(s.Base, "/chat/completions"); o.Key != "" {
		s.UseToken("Bearer", o.Key)
	}
	s.AuthHelp, s.RouteHelp = "check the key, in "+KeyVariable+" or --key-file", "check the address and --against-model"
	return &Client{Options: o, Server: s, retries: retry.Policy{Attempts: attempts, Pause: time.Second}}, nil
}

// FindModel asks the server for its only model, unless one was named.
func (c *Client) FindModel(ctx context.Context) error {
	if c.Model != "" {
		return nil
	}
	answer, err := c.call(ctx, http.MethodGet, "models", nil)
	if err != nil {
		return fmt.Errorf("listing the server's models, since --against-model names none: %w", err)
	}
	names := answer.Get("data.#.id").Array()
	if len(names) != 1 {
		return fmt.Errorf("the server lists %d models (%s): name one with --against-model", len(names), c.Quote(fmt.Sprint(names)))
	}
	c.Model = names[0].String()
	return nil
}

func (c *Client) call(ctx context.Context, method, route string, body []byte) (answer gjson.Result, err error) {
	err = c.retries.Do(ctx, func() error {
		ctx, cancel := context.WithTimeout(ctx, cmp.Or(c.Timeout, time.Hour))
		defer cancel()
		raw, err := c.Send(ctx, method, strings.TrimSuffix("/"+route+"?"+c.Query, "?"), bytes.NewReader(body), nil)
		if err != nil {
			return err
		}
		if answer = gjson.ParseBytes(raw); !json.Valid(raw) || !answer.IsObject() {
			return errors.New("the answer is not that of a chat-completions server: check the address")
		}
		return c.failureIn(answer)
	})
	return answer, err
}

// failureIn returns the error in an answer whose status was a success: a gateway has sent its 200 before
// the model failed, and gives the true status here. It may stand beside the part of a reply that was made.
func (c *Client) failureIn(answer gjson.Result) error {
	failure := answer
	if i := slices.IndexFunc(errorPaths, func(path string) bool { return answer.Get(path).Str != "" || len(answer.Get(path).Map()) > 0 }); i >= 0 {
		failure = answer.Get(errorPaths[i])
	} else if answer.Get("object").Str != "error" && answer.Get("choices.0.finish_reason").Str != "error" {
		return nil
	}
	status := int(failure.Get("code").Int())
	if status < 400 || status > 599 {
		status = http.StatusBadGateway
	}
	return c.Refused(&http.Response{StatusCode: status}, []byte(failure.Raw))
}

var errorPaths = []string{"error", "choices.0.error"}
