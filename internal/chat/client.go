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
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"metatrain/internal/retry"
	"metatrain/internal/text"
)

const (
	attempts       = 6
	maxAnswerBytes = 4 << 20
)

// Options say how to talk to a server.
type Options struct {
	Model   string // may be empty if the server lists only one
	Key     string
	Timeout time.Duration // of one attempt

	// ModelHint and KeyHint tell an error's reader where the model and the key are set.
	ModelHint, KeyHint string
}

// Client talks to one server. Neither the key nor the address, which may hold a password, is ever
// in what it returns. Once it has its model, it is safe for concurrent use.
type Client struct {
	Options
	base    url.URL
	http    *http.Client
	retries retry.Policy
	refused sync.Map // the names of the optional parameters that the server does not take
}

// New takes a base address such as http://localhost:8080/v1, or the whole route's.
func New(address string, o Options) (*Client, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	// An @ after the host is the end of a password with an unescaped / or # in it.
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || strings.Contains(u.Path+u.Fragment, "@") {
		return nil, errors.New("that is not a server's address, such as http://localhost:8080/v1")
	}
	if u.Path = strings.TrimRight(u.Path, "/"); u.Path == "" {
		u.Path = "/v1"
	}
	u.Path = strings.TrimSuffix(u.Path, "/chat/completions")
	return &Client{Options: o, base: *u, retries: retry.Policy{Attempts: attempts, Pause: time.Second}, http: &http.Client{
		Timeout: o.Timeout,
		// Following a redirect would turn a POST into a GET, and could hand the key to another server.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Address returns the base address without a password or a query, fit for a record.
func (c *Client) Address() string {
	return (&url.URL{Scheme: c.base.Scheme, Host: c.base.Host, Path: c.base.Path}).String()
}

// FindModel asks the server for its only model, unless one was named.
func (c *Client) FindModel(ctx context.Context) error {
	if c.Model != "" {
		return nil
	}
	answer, err := c.call(ctx, http.MethodGet, "models", nil)
	if err != nil {
		return fmt.Errorf("listing the server's models, since %s names none: %w", c.ModelHint, err)
	}
	names := answer.Get("data.#.id").Array()
	if len(names) != 1 {
		return fmt.Errorf("the server lists %d models (%s): name one with %s", len(names), c.quote(fmt.Sprint(names)), c.ModelHint)
	}
	c.Model = names[0].String()
	return nil
}

// refusal is a server's answer that is an error.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

func (c *Client) call(ctx context.Context, method, route string, body []byte) (answer gjson.Result, err error) {
	err = c.retries.Do(ctx, func() (err error) {
		answer, err = c.try(ctx, method, route, body)
		return err
	})
	return answer, err
}

func (c *Client) try(ctx context.Context, method, route string, body []byte) (none gjson.Result, _ error) {
	req, err := http.NewRequestWithContext(ctx, method, c.base.JoinPath(route).String(), bytes.NewReader(body))
	if err != nil {
		return none, err
	}
	req.Header.Set("Content-Type", "application/json")
	if c.Key != "" {
		req.Header.Set("Authorization", "Bearer "+c.Key)
	}
	resp, err := c.http.Do(req)
	if err != nil { // without the url.Error around it, which quotes the address
		return none, retry.Temporary(fmt.Errorf("no answer (%s)", c.quote(errors.Unwrap(err).Error())), 0)
	}
	defer resp.Body.Close()
	raw, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswerBytes))
	if err != nil {
		return none, retry.Temporary(fmt.Errorf("the answer broke off (%s)", c.quote(err.Error())), 0)
	}
	var answer gjson.Result
	if json.Valid(raw) {
		answer = gjson.ParseBytes(raw)
	}
	switch failure := failureIn(answer); {
	case resp.StatusCode/100 != 2:
		return none, retry.ByStatus(resp, c.explain(resp.StatusCode, cmp.Or(messageOf(failure), answer.Raw)))
	case failure.Exists(): // a gateway has sent its 200 before the model failed, and puts the true status here
		if resp.StatusCode = int(failure.Get("code").Int()); resp.StatusCode < 400 || resp.StatusCode > 599 {
			resp.StatusCode = http.StatusBadGateway
		}
		return none, retry.ByStatus(resp, c.explain(resp.StatusCode, cmp.Or(messageOf(failure), answer.Raw)))
	case !answer.IsObject():
		return none, errors.New("the answer is not that of a chat-completions server: check the address")
	}
	return answer, nil
}

// failureIn returns the error in an answer. It may stand beside the part of a reply that was made.
func failureIn(answer gjson.Result) (none gjson.Result) {
	for _, path := range []string{"error", "choices.0.error"} {
		if failure := answer.Get(path); failure.Str != "" || len(failure.Map()) > 0 {
			return failure
		}
	}
	if answer.Get("object").Str == "error" || answer.Get("choices.0.finish_reason").Str == "error" {
		return answer
	}
	return none
}

func messageOf(failure gjson.Result) string { return cmp.Or(failure.Get("message").Str, failure.Str) }

func (c *Client) explain(status int, said string) refusal {
	message := fmt.Sprintf("%d %s", status, http.StatusText(status))
	if said != "" {
		message += " (" + c.quote(said) + ")"
	}
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		message += ": check the key, in " + c.KeyHint
	case status == http.StatusNotFound:
		message += ": check the address and " + c.ModelHint
	case status/100 == 3:
		message += ": give the address that it redirects to"
	}
	return refusal{status, message}
}

// quote makes a server's words fit for a log.
func (c *Client) quote(said string) string {
	return fmt.Sprintf("%.300s", text.OneLine(strings.Join(strings.Fields(c.hide(said, 1)), " ")))
}

// hide takes out the secrets that a server has echoed.
func (c *Client) hide(said string, shortest int) string {
	password, _ := c.base.User.Password()
	for _, secret := range []string{c.Key, password} {
		if len(secret) >= shortest {
			said = strings.ReplaceAll(said, secret, "***")
		}
	}
	return said
}
