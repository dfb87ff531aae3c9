package episodes

import (
	"cmp"
	"fmt"
	"slices"
)

// domain is the dialogues that an episode may be drawn from.
type domain struct {
	corpus, name string
	tasks        [][]*Dialogue
	size         int
}

// mixedDomain gathers a corpus's dialogues that span several domains, since most combinations are
// too rare to fill an episode.
const mixedDomain = "(several domains)"

// groupByDomain sorts the dialogues that have turns into domains and tasks. The order is by name
// and id, so a draw does not depend on how the files were laid out.
func groupByDomain(ds []Dialogue) ([]*domain, error) {
	var sorted []*Dialogue
	seen := make(map[[2]string]bool, len(ds))
	for i := range ds {
		d := &ds[i]
		key := [2]string{d.Corpus, d.ID}
		if d.ID != "" && seen[key] {
			return nil, fmt.Errorf("two dialogues have the id %q, so one could be its own support: give each its own id", d.ID)
		}
		seen[key] = true
		if len(d.Turns) > 0 {
			sorted = append(sorted, d)
		}
	}
	slices.SortStableFunc(sorted, func(a, b *Dialogue) int {
		return cmp.Or(cmp.Compare(a.Corpus, b.Corpus), cmp.Compare(domainName(a), domainName(b)),
			cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Task, b.Task), cmp.Compare(a.ID, b.ID))
	})

	var domains []*domain
	for i, d := range sorted {
		newDomain := i == 0 || d.Corpus != sorted[i-1].Corpus || domainName(d) != domainName(sorted[i-1])
		if newDomain {
			domains = append(domains, &domain{corpus: d.Corpus, name: domainName(d)})
		}
		g := domains[len(domains)-1]
		if newDomain || d.Domain != sorted[i-1].Domain || d.Task != sorted[i-1].Task {
			g.tasks = append(g.tasks, nil)
		}
		g.tasks[len(g.tasks)-1] = append(g.tasks[len(g.tasks)-1], d)
		g.size++
	}
	return domains, nil
}

func domainName(d *Dialogue) string {
	if len(d.Domains) > 1 {
		return mixedDomain
	}
	return d.Domain
}

func (g *domain) String() string {
	s := fmt.Sprintf("domain %q", g.name)
	if g.name == "" {
		s = "the unnamed domain"
	}
	if g.corpus != "" {
		s += fmt.Sprintf(" of %q", g.corpus)
	}
	return s
}
