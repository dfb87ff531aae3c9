package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"metatrain/episodes"
)

// maxFolds makes cross-validation on ten dialogues leave one out.
const maxFolds = 10

// crossValidate judges a new domain from its own dialogues. Each domain is dealt into folds, and every turn of the
// speaker that answers something is a target, with the other folds as its support. If a domain has only one dialogue,
// the labels are not what divides the dialogues, and all are taken as the one domain "all".
func (s Selection) crossValidate(all []episodes.Dialogue, speaker episodes.Speaker) (_ []episodes.Dialogue, targets []episodes.Target, _ error) {
	all = byID(all)
	domains, files := dealDomains(all), strings.Join(s.Dialogues, ", ")
	if slices.ContainsFunc(domains, func(folds [][]episodes.Dialogue) bool { return len(folds) < 2 }) {
		for i := range all {
			all[i].Domain, all[i].Domains = "all", nil
		}
		domains = dealDomains(all)
	}
	if len(domains) == 0 || len(domains[0]) < 2 {
		return nil, nil, fmt.Errorf("%s: cross-validation needs two different dialogues or more, one to adapt on and one to predict, and found %d", files, len(domains))
	}
	for _, folds := range domains {
		for i, fold := range folds {
			support := ids(slices.Concat(slices.Concat(folds[i+1:], folds[:i])...))
			support = support[:min(cmp.Or(s.SupportSize(), len(support)), len(support))]
			for _, d := range fold {
				for n, turn := range d.Turns {
					if n > 0 && speaker.Includes(turn.Speaker) && strings.TrimSpace(turn.Text) != "" {
						targets = append(targets, episodes.Target{Dialogue: d.ID, Support: support, Turn: n})
					}
				}
			}
		}
	}
	if len(targets) == 0 {
		return nil, nil, fmt.Errorf("%s: no dialogue has a reply by the %s: set the speaker to the side that is to be learned", files, speaker)
	}
	return all, targets, nil
}

// dealDomains returns the folds of each domain. Copies of a dialogue go in one fold, since one would
// give the other away.
func dealDomains(dialogues []episodes.Dialogue) [][][]episodes.Dialogue {
	var domains [][][]episodes.Dialogue
	for _, members := range groups(len(dialogues), func(i int) string { return dialogues[i].Domain }) {
		originals := groups(len(members), func(i int) string { return dialogues[members[i]].Digest() })
		folds := make([][]episodes.Dialogue, min(maxFolds, len(originals)))
		for n, copies := range shuffle(originals, seeded("folds")) {
			for _, i := range copies {
				folds[n%len(folds)] = append(folds[n%len(folds)], dialogues[members[i]])
			}
		}
		domains = append(domains, folds)
	}
	return domains
}

func byID(ds []episodes.Dialogue) []episodes.Dialogue {
	return slices.SortedStableFunc(slices.Values(ds), func(a, b episodes.Dialogue) int { return cmp.Compare(a.ID, b.ID) })
}
