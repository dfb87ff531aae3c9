package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/list"
)

// A suite is a built-in test set: the same targets for every model, drawn from a corpus's held-out domains.

// suiteSizes gives the episodes of a domain and the targets of an episode. A corpus with few domains
// gets more episodes, since their number is what narrows an interval.
var suiteSizes = map[string]episodes.SpecConfig{
	"metalwoz": {Episodes: 5, Targets: 50},
	"star":     {Episodes: 8, Targets: 25},
	"crosswoz": {Episodes: 15, Targets: 40},
	"demo":     {Episodes: 5, Targets: 20},
}

func (s Selection) suiteCorpus() string { return cmp.Or(s.ownName(), s.suiteName()) }

// suiteTitle names a suite by everything that decides its targets.
func (s Selection) suiteTitle(speaker episodes.Speaker) string {
	c, mode := s.suiteConfig(speaker), "pure"
	if s.Mixed {
		mode = "mixed"
	} else if s.Cross {
		mode = "cross"
	}
	name := fmt.Sprintf("%s-%s-%s-k%d", s.suiteCorpus(), cmp.Or(strings.Join(s.Domains, "+"), string(s.Split), string(episodes.Test)), mode, c.Support)
	if s.Episodes != 0 || s.Targets != 0 {
		name += fmt.Sprintf("-%dx%d", c.Episodes, c.Targets)
	}
	if speaker != episodes.User {
		name += "-" + string(speaker)
	}
	if s.suiteCorpus() == "crosswoz" {
		name += "-from-" + cmp.Or(s.SupportSplit, "val")
	}
	return name
}

func (s Selection) suiteConfig(speaker episodes.Speaker) episodes.SpecConfig {
	c := cmp.Or(suiteSizes[s.suiteCorpus()], suiteSizes["demo"])
	if s.Episodes != 0 { // which alone keeps about as many targets in all
		c.Episodes, c.Targets = s.Episodes, max(1, c.Episodes*c.Targets/s.Episodes)
	}
	c.Targets, c.Support, c.Cross, c.Speaker = cmp.Or(s.Targets, c.Targets), s.SupportSize(), s.Cross, speaker
	return c
}

// taskOf gives the domains of a mixed suite one task each.
func (s Selection) taskOf(d episodes.Dialogue) string {
	if s.Mixed {
		return ""
	}
	return d.Task
}

// drawSuite takes a whole corpus, and returns the suite's dialogues and targets.
func (s Selection) drawSuite(all []episodes.Dialogue, speaker episodes.Speaker) ([]episodes.Dialogue, []episodes.Target, error) {
	c, split, part := s.suiteConfig(speaker), cmp.Or(s.Split, episodes.Test), cmp.Or(s.SupportSplit, "val")
	held := list.Where(all, func(d episodes.Dialogue) bool {
		return len(s.Domains) == 0 && episodes.SplitOf(d) == split || s.inDomains(d)
	})
	var donors []episodes.Dialogue // of the support sets, if those do not come from the held-out dialogues
	switch err := episodes.CheckDomains(all, s.Domains); {
	case err != nil:
		return nil, nil, err
	case len(held) == 0:
		return nil, nil, fmt.Errorf("the %s split of %s is missing: 'metatrain data fetch %[2]s' downloads it", split, s.suiteCorpus())
	case s.suiteCorpus() == "crosswoz" && len(s.Domains) == 0:
		if donors = asOneDomain(list.Where(all, func(d episodes.Dialogue) bool { return d.Part == part })); len(donors) == 0 {
			return nil, nil, fmt.Errorf("CrossWOZ's %s.json.zip, which the support comes from, is missing: 'metatrain data fetch crosswoz' downloads it", part)
		}
		if held = asOneDomain(held); held[0].Part == part { // validating on the very file that gives the support
			donors = nil
		} else {
			c.Support, c.Cross = 0, false
		}
	}
	drawn := slices.Clone(held)
	for i, d := range drawn {
		drawn[i].Task = s.taskOf(d)
	}
	targets, err := episodes.DrawSpec(drawn, c)
	if err == nil && donors != nil {
		err = s.lendSupport(targets, c.Targets, drawn, donors)
	}
	return append(held, donors...), targets, err
}

// asOneDomain takes CrossWOZ as one new domain, since nine dialogues in ten span several of its own, and
// the five goal types as its tasks.
func asOneDomain(ds []episodes.Dialogue) []episodes.Dialogue {
	for i, d := range ds {
		ds[i].Domain, ds[i].Domains, ds[i].Task, ds[i].Tasks = d.Corpus, nil, d.Kind, nil
	}
	return byID(ds)
}

// lendSupport gives each episode, which is a run of at most size targets of one task, a support set from the
// donors. Three of the five goal types have too few for 128, so a pure episode is filled up from the others.
func (s Selection) lendSupport(targets []episodes.Target, size int, held, donors []episodes.Dialogue) error {
	tasks, wanted := map[string]string{}, s.SupportSize()
	for _, d := range held {
		tasks[d.ID] = d.Task
	}
	for first, i := 0, 0; i < len(targets); i++ {
		task := tasks[targets[i].Dialogue]
		if i > first && i < first+size && task == tasks[targets[first].Dialogue] {
			targets[i].Support = targets[first].Support
			continue
		}
		rng := seeded("support", strconv.Itoa(i))
		same := list.Where(donors, func(d episodes.Dialogue) bool { return s.taskOf(d) == task && !s.Cross })
		others := list.Where(donors, func(d episodes.Dialogue) bool { return s.taskOf(d) != task })
		fitting := append(shuffle(ids(same), rng), shuffle(ids(others), rng)...)
		if len(fitting) < wanted {
			return fmt.Errorf("CrossWOZ's targets can be given %d support dialogues at most, not %d: lower the support size", len(fitting), wanted)
		}
		first, targets[i].Support = i, fitting[:wanted]
	}
	return nil
}

func ids(ds []episodes.Dialogue) (all []string) {
	for _, d := range ds {
		all = append(all, d.ID)
	}
	return all
}
