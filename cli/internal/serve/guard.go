package serve

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"strings"
)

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
