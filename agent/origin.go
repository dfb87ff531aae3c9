package agent

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
)

// origin is what a model has learned from.
type origin struct {
	domains  map[string][]string // meta-trained on, by corpus, sorted
	own      []string            // hashes of the dialogues among them that are from no public corpus, sorted
	ids      map[string][]string // of the dialogues, sorted, for a corpus that was split by its own benchmark
	earlier  []string            // digests of the support sets before the present one, sorted
	licences []string            // of those and of every support set, sorted
}

const (
	ownCorpus  = "own"
	ownLicence = "Dialogues supplied by whoever trained or adapted this model, on their own terms."
)

func originOf(trainedOn []episodes.Dialogue) origin {
	o := origin{domains: map[string][]string{}}
	for _, d := range trainedOn {
		name := cmp.Or(d.Corpus, ownCorpus)
		if d.Corpus == "" {
			o.own = append(o.own, hashOf(d))
		}
		for _, domain := range domainsOf(d) {
			if at, found := slices.BinarySearch(o.domains[name], domain); !found {
				o.domains[name] = slices.Insert(o.domains[name], at, domain)
			}
		}
	}
	slices.Sort(o.own)
	o.ids = benchmarkIDs(trainedOn)
	return o.with(trainedOn)
}

// benchmarkIDs lists the dialogues of each public corpus that is split within its domains. What
// follows a # in an id numbers the examples that a task makes of one dialogue.
func benchmarkIDs(trainedOn []episodes.Dialogue) map[string][]string {
	ids := map[string][]string{}
	for _, d := range trainedOn {
		if d.Corpus != "" && d.Corpus != "sgd" && d.Part == string(episodes.Train) {
			ids[d.Corpus] = []string{}
		}
	}
	for _, d := range trainedOn {
		if id, _, _ := strings.Cut(d.ID, "#"); ids[d.Corpus] != nil {
			ids[d.Corpus] = append(ids[d.Corpus], id)
		}
	}
	for name, list := range ids {
		ids[name] = slices.Compact(slices.Sorted(slices.Values(list)))
	}
	return ids
}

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

// with adds the licences of the dialogues.
func (o origin) with(dialogues []episodes.Dialogue) origin {
	corpora := map[string]bool{}
	for _, d := range dialogues {
		corpora[d.Corpus] = true
	}
	o.licences = slices.Clone(o.licences)
	for name := range corpora {
		o.licences = append(o.licences, cmp.Or(corpus.Licence(name), ownLicence))
	}
	slices.Sort(o.licences)
	o.licences = slices.Compact(o.licences)
	return o
}

func (o origin) licenceText() []byte { return []byte(strings.Join(o.licences, "\n") + "\n") }

func domainsOf(d episodes.Dialogue) []string {
	if len(d.Domains) > 0 {
		return d.Domains
	}
	return []string{d.Domain}
}

// Saw reports whether the model was meta-trained on d, or on a named domain that d belongs to.
// DSTC8's MultiWOZ is drawn from all of that corpus.
func (a *Agent) Saw(d episodes.Dialogue) bool {
	_, found := slices.BinarySearch(a.origin.own, hashOf(d))
	return found || d.Part == "multiwoz" && a.origin.domains[d.Part] != nil || slices.ContainsFunc(domainsOf(d), func(domain string) bool {
		return domain != "" && slices.Contains(a.origin.domains[cmp.Or(d.Corpus, ownCorpus)], domain)
	})
}

// TrainedOn is Saw, but by id where the model was trained on one of a corpus's own benchmark splits.
func (a *Agent) TrainedOn(d episodes.Dialogue) bool {
	ids, split := a.origin.ids[d.Corpus]
	if !split {
		return a.Saw(d)
	}
	_, found := slices.BinarySearch(ids, d.ID)
	return found
}

// retiring returns the agent as it goes into an adaptation. Its weights keep what they learned from
// the support set that is replaced, so it keeps their digests.
func (a *Agent) retiring(next []episodes.Dialogue) *Agent {
	if len(a.Support()) == 0 {
		return a
	}
	retired, kept := *a, digestsOf(next)
	retired.origin.earlier = union(a.origin.earlier, slices.DeleteFunc(digestsOf(a.Support()), func(digest string) bool {
		_, found := slices.BinarySearch(kept, digest)
		return found
	}))
	return &retired
}

func digestsOf(dialogues []episodes.Dialogue) (sorted []string) {
	for _, d := range dialogues {
		sorted = append(sorted, d.Digest())
	}
	slices.Sort(sorted)
	return sorted
}

// AdaptedTo returns the sorted digests of all dialogues that the agent was ever adapted to: see
// episodes.Dialogue.Digest.
func (a *Agent) AdaptedTo() []string { return union(a.origin.earlier, digestsOf(a.Support())) }
