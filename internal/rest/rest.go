// Package rest sends requests to a server that a user has named, and keeps the credentials out of every error.
package rest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"metatrain/internal/retry"
)

// maxAnswerBytes is far above any answer of a tracker or a chat.
const maxAnswerBytes = 16 << 20

// Server is an address with its credentials. It is safe for concurrent use once its fields are set.
type Server struct {
	Base   string // without credentials, a query or a final slash
	Query  string // of the address that was given
	Header http.Header
	// What to do if the server refuses the credentials, and if it does not know a route.
	AuthHelp, RouteHelp string

	secrets []string
	client  *http.Client
}

// New parses an address such as the example. Its error never quotes the address, which may hold a
// password. The transport may be nil.
func New(address, example string, transport http.RoundTripper) (*Server, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	// An @ after the host is the end of a password with an unescaped /, ? or # in it.
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
		return nil, errors.New("is not a server's address, such as " + example)
	}
	s := &Server{
		Base: strings.TrimRight(u.Scheme+"://"+u.Host+u.EscapedPath(), "/"), Query: u.RawQuery,
		Header: http.Header{"User-Agent": {"metatrain"}, "Content-Type": {"application/json"}}, RouteHelp: "check the address",
		// Following a redirect would turn a POST into a GET and a login page into a success, and could give the key away.
		client: &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}
	if u.User != nil {
		password, _ := u.User.Password()
		s.UseBasic(u.User.Username(), password)
	}
	return s, nil
}

// UseBasic sends a user's name and password with every request.
func (s *Server) UseBasic(user, password string) {
	s.UseToken("Basic", base64.StdEncoding.EncodeToString([]byte(user+":"+password)))
	s.secrets = append(s.secrets, cmp.Or(password, user))
}

// UseToken sends a token with every request, under a scheme such as Bearer.
func (s *Server) UseToken(scheme, token string) {
	s.Header.Set("Authorization", scheme+" "+token)
	s.secrets = append(s.secrets, token)
}

// Send makes one attempt, with some headers beyond the server's own, and returns the answer's body. Its
// error tells package retry whether to try again.
func (s *Server) Send(ctx context.Context, method, path string, body io.Reader, header http.Header) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, method, s.Base+path, body)
	if err != nil {
		return nil, err
	}
	if file, ok := body.(*io.SectionReader); ok {
		req.ContentLength = file.Size()
	}
	maps.Copy(req.Header, s.Header)
	maps.Copy(req.Header, header)
	resp, err := s.client.Do(req)
	if err != nil { // without the url.Error around it, which quotes the address
		return nil, retry.Temporary(fmt.Errorf("no answer (%s)", s.Quote(errors.Unwrap(err).Error())), 0)
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswerBytes))
	switch {
	case err != nil:
		return nil, retry.Temporary(fmt.Errorf("the answer broke off (%s)", s.Quote(err.Error())), 0)
	case resp.StatusCode/100 != 2:
		return nil, s.Refused(resp, answer)
	}
	return answer, nil
}

// Call is Send for JSON: it posts in, or makes a GET if that is nil. kind says what server is expected.
func (s *Server) Call(ctx context.Context, timeout time.Duration, kind, path string, in any) (_ gjson.Result, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	method, body := http.MethodGet, []byte(nil)
	if in != nil {
		method = http.MethodPost
		body, err = json.Marshal(in)
	}
	if err == nil {
		body, err = s.Send(ctx, method, path, bytes.NewReader(body), nil)
	}
	if len(body) > 0 && !json.Valid(body) {
		err = fmt.Errorf("the answer is not that of a %s server: check the address", kind)
	}
	return gjson.ParseBytes(body), err
}

// Refusal is an answer other than a success.
type Refusal struct {
	Status        int
	Code, Message string // the server's own name for it, if it has one; and ours
}

func (r Refusal) Error() string { return r.Message }

// RefusalOf returns the zero Refusal for any other error.
func RefusalOf(err error) (r Refusal) {
	errors.As(err, &r)
	return r
}

// Refused returns the Refusal of a response, which is temporary if its status says so.
func (s *Server) Refused(resp *http.Response, answer []byte) error {
	status, body, said := resp.StatusCode, gjson.ParseBytes(answer), string(answer)
	r := Refusal{status, cmp.Or(body.Get("error_code").Str, body.Get("error.code").Str), fmt.Sprintf("%d %s", status, http.StatusText(status))}
	if json.Valid(answer) {
		said = cmp.Or(body.Get("errors.0.message").Str, body.Get("error.message").Str, body.Get("message").Str, body.Get("error").Str, body.Str, said)
	} else if strings.Contains(said, "</") { // plain text is worth showing, and a page of HTML is not
		said = ""
	}
	if said = s.Quote(said); said != "" {
		r.Message += " (" + said + ")"
	}
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		r.Message += ": " + s.AuthHelp
	case status/100 == 3:
		r.Message += ": give the address that it redirects to"
	case !body.Get("error_code").Exists() && (status == http.StatusNotFound || status == http.StatusMethodNotAllowed):
		r.Message += ": " + s.RouteHelp
	}
	return retry.ByStatus(resp, r)
}

// Quote makes a server's words fit for a log: one short printable line, with no credential echoed.
func (s *Server) Quote(said string) string {
	words := strings.FieldsFunc(s.Hide(said, 1), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return fmt.Sprintf("%.300s", strings.Join(words, " "))
}

// Hide takes out the credentials that a server has echoed, unless they are shorter than so many bytes.
func (s *Server) Hide(said string, shortest int) string {
	for _, secret := range s.secrets {
		if len(secret) >= shortest {
			said = strings.ReplaceAll(said, secret, "***")
		}
	}
	return said
}
