package agent

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/list"
)

// origin is what a model has learned from. Each list is sorted.
type origin struct {
	Domains  map[string][]string `json:"trained_on"`                // meta-trained on, by corpus
	Own      []string            `json:"own_dialogues,omitempty"`   // hashes of the dialogues among them that are from no public corpus
	IDs      map[string][]string `json:"trained_on_ids,omitempty"`  // of the dialogues, for a corpus that was split by its own benchmark
	Earlier  []string            `json:"adapted_earlier,omitempty"` // digests of the support sets before the present one
	licences []string            // of those and of every support set
}

const (
	ownCorpus  = "own"
	ownLicence = "Dialogues supplied by whoever trained or adapted this model, on their own terms."
)

func originOf(trainedOn []episodes.Dialogue) origin {
	o, split := origin{Domains: map[string][]string{}, IDs: map[string][]string{}}, map[string]bool{}
	for _, d := range trainedOn {
		name := cmp.Or(d.Corpus, ownCorpus)
		id, _, _ := strings.Cut(d.ID, "#") // What follows numbers the examples that a task makes of one dialogue.
		if o.Domains[name], o.IDs[name] = append(o.Domains[name], domainsOf(d)...), append(o.IDs[name], id); d.Corpus == "" {
			o.Own = append(o.Own, hashOf(d))
		} else if d.Corpus != "sgd" && d.Part == string(episodes.Train) { // it is split within its domains
			split[name] = true
		}
	}
	maps.DeleteFunc(o.IDs, func(name string, _ []string) bool { return !split[name] })
	return origin{}.and(o).with(trainedOn)
}

// and returns the origin of a model that has learned from both.
func (o origin) and(other origin) origin {
	both := origin{map[string][]string{}, union(o.Own, other.Own), map[string][]string{}, union(o.Earlier, other.Earlier), union(o.licences, other.licences)}
	for _, part := range []origin{o, other} {
		for name := range part.Domains {
			both.Domains[name] = union(o.Domains[name], other.Domains[name])
			if (o.IDs[name] != nil || o.Domains[name] == nil) && (other.IDs[name] != nil || other.Domains[name] == nil) { // each lists all that it had of the corpus
				both.IDs[name] = union(o.IDs[name], other.IDs[name])
			}
		}
	}
	return both
}

// under adds licences.
func (o origin) under(licences ...string) origin {
	o.licences = union(o.licences, licences)
	return o
}

// with adds the licences of the dialogues.
func (o origin) with(dialogues []episodes.Dialogue) origin {
	for i, d := range dialogues {
		if i == 0 || d.Corpus != dialogues[i-1].Corpus {
			o = o.under(cmp.Or(corpus.Licence(d.Corpus), ownLicence))
		}
	}
	return o
}

// retiring keeps the digests of the dialogues that leave a support set, since the weights keep what they learned from them.
func (o origin) retiring(old, next []episodes.Dialogue) origin {
	if len(old) > 0 {
		kept := digestsOf(next)
		o.Earlier = union(o.Earlier, slices.DeleteFunc(digestsOf(old), func(digest string) bool { return has(kept, digest) }))
	}
	return o
}

func (o origin) licenceText() []byte { return []byte(strings.Join(o.licences, "\n") + "\n") }

func hashOf(d episodes.Dialogue) string {
	hash := sha256.New()
	writeTurns(hash, d.Turns)
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

func writeTurns(w io.Writer, turns []episodes.Turn) {
	for _, turn := range turns {
		fmt.Fprintln(w, turn.Speaker, turn.Text)
	}
}

func digestsOf(dialogues []episodes.Dialogue) (sorted []string) {
	for _, d := range dialogues {
		sorted = append(sorted, d.Digest())
	}
	slices.Sort(sorted)
	return sorted
}

func domainsOf(d episodes.Dialogue) []string {
	if len(d.Domains) > 0 {
		return d.Domains
	}
	return []string{d.Domain}
}

func union(lists ...[]string) []string {
	return list.Set(slices.Concat(lists...))
}

func has(sorted []string, member string) bool {
	_, found := slices.BinarySearch(sorted, member)
	return found
}

// Saw reports whether the model was meta-trained on d, or on a named domain that d belongs to.
// DSTC8's MultiWOZ is drawn from all of that corpus.
func (a *Agent) Saw(d episodes.Dialogue) bool {
	return has(a.origin.Own, hashOf(d)) || d.Part == "multiwoz" && a.origin.Domains[d.Part] != nil || slices.ContainsFunc(domainsOf(d), func(domain string) bool {
		return domain != "" && slices.Contains(a.origin.Domains[cmp.Or(d.Corpus, ownCorpus)], domain)
	})
}

// TrainedOn is Saw, but by id where the model was trained on one of a corpus's own benchmark splits.
func (a *Agent) TrainedOn(d episodes.Dialogue) bool {
	if ids, split := a.origin.IDs[d.Corpus]; split {
		return has(ids, d.ID)
	}
	return a.Saw(d)
}

// AdaptedTo returns the sorted digests of all dialogues that the agent was ever adapted to: see
// episodes.Dialogue.Digest.
func (a *Agent) AdaptedTo() []string { return union(a.origin.Earlier, digestsOf(a.Support())) }
