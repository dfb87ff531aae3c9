package episodes

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// SpecConfig says what test spec to draw.
type SpecConfig struct {
	Support  int     // dialogues in each support set
	Episodes int     // support sets for each domain
	Targets  int     // turns to predict from each support set, as far as its task has them
	Cross    bool    // take the support from the domain's other tasks, not the targets' own
	Speaker  Speaker // whose turns are predicted; User if empty
	Seed     uint64
}

// DrawSpec draws a test spec over every domain of ds. An episode's targets are consecutive, come
// from one task and share one support set. A domain's episodes go round those of its tasks that
// can be given a full support set. No turn is asked for twice, and no opening or empty one at all.
func DrawSpec(ds []Dialogue, c SpecConfig) ([]Target, error) {
	c.Speaker = cmp.Or(c.Speaker, User)
	if c.Support < 0 || c.Episodes < 1 || c.Targets < 1 {
		return nil, fmt.Errorf("a test spec needs a support of 0 or more and at least one episode and target, not %d, %d and %d",
			c.Support, c.Episodes, c.Targets)
	}
	domains, err := groupByDomain(ds)
	if err != nil {
		return nil, err
	}
	if len(domains) == 0 {
		return nil, errors.New("no dialogue to draw a test spec from")
	}
	var spec []Target
	for _, g := range domains {
		targets, err := c.drawDomain(g)
		if err != nil {
			return nil, err
		}
		spec = append(spec, targets...)
	}
	return spec, nil
}

type turnRef struct {
	dialogue *Dialogue
	turn     int
}

func (c SpecConfig) drawDomain(g *domain) (spec []Target, _ error) {
	tasks, err := c.usableTasks(g)
	if err != nil {
		return nil, err
	}
	tasks = shuffled(stream(c.Seed, "tasks", g.corpus, g.name), tasks)
	asked := map[turnRef]bool{}
	for episode := range c.Episodes {
		rng := stream(c.Seed, "episode", g.corpus, g.name, episode)
		support, query := c.divide(rng, g, tasks[episode%len(tasks)])
		ids := make([]string, len(support))
		for i, d := range support {
			ids[i] = d.ID
		}
		spec = append(spec, c.pickTurns(rng, query, ids, asked)...)
	}
	if len(spec) == 0 {
		return nil, fmt.Errorf("%v has no turn to predict for the speaker %q", g, c.Speaker)
	}
	return spec, nil
}

// usableTasks returns the indices of the tasks whose dialogues can be given a full support set.
func (c SpecConfig) usableTasks(g *domain) (usable []int, _ error) {
	most := 0
	for i, task := range g.tasks {
		available := len(task) - 1
		if c.Cross {
			available = g.size - len(task)
		}
		if most = max(most, available); available >= c.Support {
			usable = append(usable, i)
		}
	}
	switch {
	case len(usable) > 0:
		return usable, nil
	case c.Cross && len(g.tasks) == 1:
		return nil, fmt.Errorf("%v has only one task, so it has no cross-task support; use pure-task episodes", g)
	}
	return nil, fmt.Errorf("%v is too small: it can give a support of %d dialogues at most, not %d; lower the support size", g, most, c.Support)
}

// divide returns a support set, and the dialogues of the task that are left to predict. Those are
// taken from the far end of the shuffle, so that support sizes are compared on much the same ones.
func (c SpecConfig) divide(rng *rand.Rand, g *domain, task int) (support, query []*Dialogue) {
	query = shuffled(rng, g.tasks[task])
	if c.Cross {
		others := slices.Concat(slices.Concat(g.tasks[:task]...), slices.Concat(g.tasks[task+1:]...))
		support = shuffled(rng, others)[:c.Support]
	} else {
		support, query = query[:c.Support], query[c.Support:]
	}
	slices.Reverse(query)
	return support, query
}

// pickTurns takes a random turn from each dialogue in order, and goes round again if that gives
// too few.
func (c SpecConfig) pickTurns(rng *rand.Rand, query []*Dialogue, support []string, asked map[turnRef]bool) (picked []Target) {
	for n, idle := 0, 0; len(picked) < c.Targets && idle < len(query); n++ {
		var open []int
		d := query[n%len(query)]
		for i, t := range d.Turns {
			if i > 0 && c.Speaker.Includes(t.Speaker) && strings.TrimSpace(t.Text) != "" && !asked[turnRef{d, i}] {
				open = append(open, i)
			}
		}
		if idle++; open != nil {
			turn := open[rng.IntN(len(open))]
			picked, asked[turnRef{d, turn}], idle = append(picked, Target{d.ID, support, turn}), true, 0
		}
	}
	return picked
}
