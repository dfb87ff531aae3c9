package eval

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"metatrain/episodes"
)

// Suite is a built-in test set: the same targets for every model, drawn from a corpus's held-out domains.
type Suite struct {
	Corpus  string           // "metalwoz", "star", "crosswoz" or "demo"
	Split   episodes.Split   // Test if empty, or Validation
	Support int              // dialogues in each support set; the standard is 10
	Cross   bool             // take the support from a domain's other tasks
	Speaker episodes.Speaker // whose turns are predicted; User if empty
	// SupportPart is the file of CrossWOZ that the support comes from: "val" if empty, or "train".
	SupportPart string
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
func SuiteNames() []string { return slices.Sorted(maps.Keys(suiteSizes)) }

// String names the suite by everything that decides its targets.
func (s Suite) String() string {
	mode := "pure"
	if s.Cross {
		mode = "cross"
	}
	name := fmt.Sprintf("%s-%s-%s-k%d", s.Corpus, cmp.Or(s.Split, episodes.Test), mode, s.Support)
	if speaker := cmp.Or(s.Speaker, episodes.User); speaker != episodes.User {
		name += "-" + string(speaker)
	}
	if s.Corpus == "crosswoz" {
		name += "-from-" + cmp.Or(s.SupportPart, "val")
	}
	return name
}

// Draw takes the whole corpus, and returns the dialogues and targets to pass to [Run].
func (s Suite) Draw(corpus []episodes.Dialogue) ([]episodes.Dialogue, []episodes.Target, error) {
	c, known := suiteSizes[s.Corpus]
	if !known {
		return nil, nil, fmt.Errorf("there is no suite %q: choose from %s", s.Corpus, strings.Join(SuiteNames(), ", "))
	}
	c.Support, c.Cross, c.Speaker = s.Support, s.Cross, s.Speaker
	split := cmp.Or(s.Split, episodes.Test)
	held := where(corpus, func(d episodes.Dialogue) bool { return episodes.SplitOf(d) == split })
	if len(held) == 0 {
		return nil, nil, fmt.Errorf("the %s split of %s is missing: 'metatrain data fetch %[2]s' downloads it", split, s.Corpus)
	}
	if s.Corpus == "crosswoz" {
		return s.drawCrossWOZ(c, corpus, held)
	}
	targets, err := episodes.DrawSpec(held, c)
	return held, targets, err
}

// drawCrossWOZ takes the whole corpus as one new domain, since nine dialogues in ten span several of
// its own, and the five goal types as its tasks. The support comes from another of the makers' files.
func (s Suite) drawCrossWOZ(c episodes.SpecConfig, corpus, held []episodes.Dialogue) ([]episodes.Dialogue, []episodes.Target, error) {
	part := cmp.Or(s.SupportPart, "val")
	donors := where(corpus, func(d episodes.Dialogue) bool { return d.Part == part })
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
		targets, err := episodes.DrawSpec(held, c)
		return held, targets, err
	}
	c.Support, c.Cross = 0, false
	targets, err := episodes.DrawSpec(held, c)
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
		tasks[d.ID] = d.Task
	}
	for first, i := 0, 0; i < len(targets); i++ {
		task := tasks[targets[i].Dialogue]
		if i > first && i < first+size && task == tasks[targets[first].Dialogue] {
			targets[i].Support = targets[first].Support
			continue
		}
		first = i
		fitting := where(donors, func(d episodes.Dialogue) bool { return (d.Task != task) == s.Cross })
		if len(fitting) < s.Support {
			return fmt.Errorf("CrossWOZ's goal type %q can be given %d support dialogues at most, not %d: lower the support size", task, len(fitting), s.Support)
		}
		shuffle(fitting, seeded("support", strconv.Itoa(i)))
		targets[i].Support = ids(fitting[:s.Support])
	}
	return nil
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
