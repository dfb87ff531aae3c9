package agent

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
)

// origin is what a model has learned from.
type origin struct {
	domains  map[string][]string // meta-trained on, by corpus, sorted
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
		for _, domain := range domainsOf(d) {
			if at, found := slices.BinarySearch(o.domains[name], domain); !found {
				o.domains[name] = slices.Insert(o.domains[name], at, domain)
			}
		}
	}
	return o.with(trainedOn)
}

// with adds the licences of the dialogues.
func (o origin) with(dialogues []episodes.Dialogue) origin {
	corpora := map[string]bool{}
	for _, d := range dialogues {
		corpora[d.Corpus] = true
	}
	o.licences = slices.Clone(o.licences)
	for name := range maps.Keys(corpora) {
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

// Saw reports whether the model was meta-trained on a domain that d belongs to. A dialogue that
// names no domain belongs to none.
func (a *Agent) Saw(d episodes.Dialogue) bool {
	return slices.ContainsFunc(domainsOf(d), func(domain string) bool {
		return domain != "" && slices.Contains(a.origin.domains[cmp.Or(d.Corpus, ownCorpus)], domain)
	})
}
