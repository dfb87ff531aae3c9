package eval

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
)

// Suite is a built-in test set: the same targets for every model, drawn from a corpus's held-out domains.
type Suite struct {
	Corpus  string           // "metalwoz", "star", "crosswoz" or "demo"
	Split   episodes.Split   // Test if empty, or Validation
	Support int              // dialogues in each support set; the standard is 10
	Cross   bool             // take the support from a domain's other tasks
	Speaker episodes.Speaker // whose turns are predicted; User if empty
	// Domains, if set, are the held-out ones, of any dialogues. Corpus then only names the suite, and Split has no effect.
	Domains []string
	// SupportPart is the file of CrossWOZ that the support comes from: "val" if empty, or "train".
	SupportPart string
	// Mixed pays no heed to tasks: an episode's support and targets come from all over its domain.
	Mixed bool
	// Episodes and Targets, if not 0, replace the suite's episodes a domain and targets an episode.
	// Episodes alone keeps about as many targets in all.
	Episodes, Targets int
}

// suiteSizes gives the episodes of a domain and the targets of an episode. A corpus with few domains
// gets more episodes, since their number is what narrows an interval.
var suiteSizes = map[string]episodes.SpecConfig{
	"metalwoz": {Episodes: 5, Targets: 50},
	"star":     {Episodes: 8, Targets: 25},
	"crosswoz": {Episodes: 15, Targets: 40},
	"demo":     {Episodes: 5, Targets: 20},
}

// SuiteNames lists the corpora that have a suite.
func SuiteNames() []string {
	return append(slices.Sorted(maps.Keys(suiteSizes)), corpus.Registered()...)
}

// String names the suite by everything that decides its targets.
func (s Suite) String() string {
	mode := "pure"
	switch {
	case s.Mixed:
		mode = "mixed"
	case s.Cross:
		mode = "cross"
	}
	name := fmt.Sprintf("%s-%s-%s-k%d", s.Corpus, cmp.Or(strings.Join(s.Domains, "+"), string(s.Split), string(episodes.Test)), mode, s.Support)
	if c := s.config(); s.Episodes != 0 || s.Targets != 0 {
		name += fmt.Sprintf("-%dx%d", c.Episodes, c.Targets)
	}
	if speaker := cmp.Or(s.Speaker, episodes.User); speaker != episodes.User {
		name += "-" + string(speaker)
	}
	if s.Corpus == "crosswoz" {
		name += "-from-" + cmp.Or(s.SupportPart, "val")
	}
	return name
}

func (s Suite) config() episodes.SpecConfig {
	c, builtIn := suiteSizes[s.Corpus]
	if !builtIn { // but registered
		c = suiteSizes["demo"]
	}
	if s.Episodes != 0 {
		c.Episodes, c.Targets = s.Episodes, max(1, c.Episodes*c.Targets/s.Episodes)
	}
	c.Targets = cmp.Or(s.Targets, c.Targets)
	c.Support, c.Cross, c.Speaker = s.Support, s.Cross && !s.Mixed, s.Speaker
	return c
}

// drawSpec is [episodes.DrawSpec], to which a mixed suite's domains have one task each.
func (s Suite) drawSpec(ds []episodes.Dialogue, c episodes.SpecConfig) ([]episodes.Target, error) {
	ds = slices.Clone(ds)
	for i := range ds {
		ds[i].Task = s.taskOf(ds[i])
	}
	return episodes.DrawSpec(ds, c)
}

func (s Suite) taskOf(d episodes.Dialogue) string {
	if s.Mixed {
		return ""
	}
	return d.Task
}

// Draw takes the whole corpus, and returns the dialogues and targets to pass to [Test.Run].
func (s Suite) Draw(all []episodes.Dialogue) ([]episodes.Dialogue, []episodes.Target, error) {
	if len(s.Domains) > 0 {
		held := where(all, func(d episodes.Dialogue) bool { return episodes.HasDomain(s.Domains, d.Domain) })
		targets, err := s.drawSpec(held, s.config())
		return held, targets, cmp.Or(episodes.CheckDomains(all, s.Domains), err)
	}
	if !slices.Contains(SuiteNames(), s.Corpus) {
		return nil, nil, fmt.Errorf("there is no suite %q: choose from %s", s.Corpus, strings.Join(SuiteNames(), ", "))
	}
	c, split := s.config(), cmp.Or(s.Split, episodes.Test)
	held := where(all, func(d episodes.Dialogue) bool { return episodes.SplitOf(d) == split })
	if len(held) == 0 {
		return nil, nil, fmt.Errorf("the %s split of %s is missing: 'metatrain data fetch %[2]s' downloads it", split, s.Corpus)
	}
	if s.Corpus == "crosswoz" {
		return s.drawCrossWOZ(c, all, held)
	}
	targets, err := s.drawSpec(held, c)
	return held, targets, err
}

// drawCrossWOZ takes the whole corpus as one new domain, since nine dialogues in ten span several of
// its own, and the five goal types as its tasks. The support comes from another of the makers' files.
func (s Suite) drawCrossWOZ(c episodes.SpecConfig, all, held []episodes.Dialogue) ([]episodes.Dialogue, []episodes.Target, error) {
	part := cmp.Or(s.SupportPart, "val")
	donors := where(all, func(d episodes.Dialogue) bool { return d.Part == part })
	if len(donors) == 0 {
		return nil, nil, fmt.Errorf("CrossWOZ's %s.json.zip, which the support comes from, is missing: 'metatrain data fetch crosswoz' downloads it", part)
	}
	for _, ds := range [][]episodes.Dialogue{held, donors} {
		for i, d := range ds {
			ds[i].Domain, ds[i].Domains, ds[i].Task, ds[i].Tasks = d.Corpus, nil, d.Kind, nil
		}
		slices.SortFunc(ds, func(a, b episodes.Dialogue) int { return cmp.Compare(a.ID, b.ID) })
	}
	if held[0].Part == part { // validating on the very file that gives the support
		targets, err := s.drawSpec(held, c)
		return held, targets, err
	}
	c.Support, c.Cross = 0, false
	targets, err := s.drawSpec(held, c)
	if err != nil {
		return nil, nil, err
	}
	return slices.Concat(held, donors), targets, s.lendSupport(targets, c.Targets, held, donors)
}

// lendSupport gives each episode, which is a run of at most size targets of one task, a support set
// from the donors.
func (s Suite) lendSupport(targets []episodes.Target, size int, held, donors []episodes.Dialogue) error {
	tasks := map[string]string{}
	for _, d := range held {
		tasks[d.ID] = s.taskOf(d)
	}
	for first, i := 0, 0; i < len(targets); i++ {
		task := tasks[targets[i].Dialogue]
		if i > first && i < first+size && task == tasks[targets[first].Dialogue] {
			targets[i].Support = targets[first].Support
			continue
		}
		first = i
		fitting := s.donorsFor(task, donors, seeded("support", strconv.Itoa(i)))
		if len(fitting) < s.Support {
			return fmt.Errorf("CrossWOZ's targets can be given %d support dialogues at most, not %d: lower the support size", len(fitting), s.Support)
		}
		targets[i].Support = ids(fitting[:s.Support])
	}
	return nil
}

// donorsFor returns the donors that an episode of a task may have, in the order to take them. Three of
// the five goal types have too few for 128, so a pure episode is filled up from the others.
func (s Suite) donorsFor(task string, donors []episodes.Dialogue, rng *rand.Rand) []episodes.Dialogue {
	dealt := func(sameTask bool) []episodes.Dialogue {
		some := where(donors, func(d episodes.Dialogue) bool { return (s.taskOf(d) == task) == sameTask })
		shuffle(some, rng)
		return some
	}
	if s.config().Cross {
		return dealt(false)
	}
	return slices.Concat(dealt(true), dealt(false))
}

// where returns a copy of the dialogues that pass a test.
func where(ds []episodes.Dialogue, keep func(episodes.Dialogue) bool) []episodes.Dialogue {
	return slices.DeleteFunc(slices.Clone(ds), func(d episodes.Dialogue) bool { return !keep(d) })
}

func ids(ds []episodes.Dialogue) []string {
	all := make([]string, len(ds))
	for i, d := range ds {
		all[i] = d.ID
	}
	return all
}
