package settings

import (
	"maps"
	"strings"
)

// Identity is everything that decides the outcome of a job, by key. A job may resume another's work
// only if their identities agree.
type Identity map[string]string

// Changes says in one line how now differs from the identity that a job stored, and is "" if it may
// resume. A stored identity lacks the keys that are newer than it, and implied gives their values then.
func (id Identity) Changes(now, implied Identity) string {
	whole := Identity{}
	for key, value := range implied {
		if _, current := now[key]; current {
			whole[key] = value
		}
	}
	maps.Copy(whole, id)
	return strings.Join(Diff(whole, now), "; ")
}

// Where returns the part of an identity whose keys pass a test.
func (id Identity) Where(keep func(key string) bool) Identity {
	part := maps.Clone(id)
	maps.DeleteFunc(part, func(key, _ string) bool { return !keep(key) })
	return part
}
