package star

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/episodes/schema"
	"metatrain/internal/list"
	"metatrain/tasks"
)

// Kinds are STAR's kinds of dialogue. In a benchmark, each includes those before it.
var Kinds = []string{happy, "unhappy", multiTask}

const (
	happy, multiTask = "happy", "multi-task"
	standard         = "standard" // names the standard split, in place of the tasks or domains to hold out
)

func idOf(d episodes.Dialogue) string { return d.ID }

// byID orders dialogues by their ids, which are numbers.
func byID(a, b episodes.Dialogue) int { return cmp.Or(len(a.ID)-len(b.ID), cmp.Compare(a.ID, b.ID)) }

// ofKinds returns the dialogues up to a kind, in the order of their ids.
func ofKinds(corpus []episodes.Dialogue, kind string) []episodes.Dialogue {
	kinds := Kinds[:slices.Index(Kinds, kind)+1]
	return slices.SortedFunc(slices.Values(list.Where(corpus, func(d episodes.Dialogue) bool { return slices.Contains(kinds, d.Kind) })), byID)
}

func ofSplit(ds []episodes.Dialogue, split episodes.Split) []episodes.Dialogue {
	return list.Where(ds, func(d episodes.Dialogue) bool { return episodes.SplitOf(d) == split })
}

// standardSplit returns the first 80% and the last 20%, each rounded down as in the makers' code.
func standardSplit(corpus []episodes.Dialogue, kind string) (train, test []episodes.Dialogue) {
	all := ofKinds(corpus, kind)
	return all[:len(all)*4/5], all[len(all)-len(all)/5:]
}

// groupOf returns a dialogue's task. Most combinations of several are too rare to be groups of their own.
func groupOf(d episodes.Dialogue) string {
	if len(d.Tasks) > 1 {
		return multiTask
	}
	return d.Task
}

func domainOfDialogue(d episodes.Dialogue) string { return schema.DomainOf(d.Task) }

func distinct(ds []episodes.Dialogue, nameOf func(episodes.Dialogue) string) []string {
	return list.Set(list.Map(ds, nameOf))
}

// fold is the tasks and domains that are held out.
type fold []string

// check refuses a name that the corpus does not have, since nothing would be held out for it.
func (f fold) check(corpus []episodes.Dialogue) error {
	for _, name := range f {
		if all := ofKinds(corpus, happy); !slices.ContainsFunc(corpus, fold{name}.holds) {
			return fmt.Errorf("STAR has no task or domain %.40q to hold out: choose from %s", name, strings.Join(append(distinct(all, domainOfDialogue), distinct(all, groupOf)...), ", "))
		}
	}
	return nil
}

// nameOf returns the name under which the fold holds a dialogue out, or "" if it does not.
func (f fold) nameOf(d episodes.Dialogue) string {
	for _, name := range f {
		if slices.ContainsFunc(schema.TasksOf(d), func(task string) bool { return name == task || name == schema.DomainOf(task) }) {
			return name
		}
	}
	return ""
}

func (f fold) holds(d episodes.Dialogue) bool  { return f.nameOf(d) != "" }
func (f fold) leaves(d episodes.Dialogue) bool { return f.nameOf(d) == "" }

// unseen returns the dialogues that a model must not have been trained on. It may well have seen the other domains of a multi-task one.
func (f fold) unseen(corpus []episodes.Dialogue) []episodes.Dialogue {
	held := list.Where(corpus, f.holds)
	for i, d := range held {
		held[i].Domain, held[i].Domains = schema.DomainOf(f.nameOf(d)), nil
	}
	return held
}

// trainingSplit returns the dialogues that a language model is trained and validated on. Without
// names to hold out, it keeps to the built-in splits.
func trainingSplit(r tasks.Request) (train, validation []episodes.Dialogue, err error) {
	switch all := ofKinds(r.Dialogues, r.Standard); {
	case !slices.Contains(Kinds, r.Standard):
		err = fmt.Errorf("data.kinds is %q, but must be one of %s", r.Standard, strings.Join(Kinds, ", "))
	case len(r.HoldOut) == 0:
		train, validation = ofSplit(all, episodes.Train), ofSplit(all, episodes.Validation)
	case slices.Equal(r.HoldOut, []string{standard}):
		train, _ = standardSplit(all, r.Standard)
	default:
		train, err = list.Where(all, fold(r.HoldOut).leaves), fold(r.HoldOut).check(r.Dialogues)
	}
	for i := range train {
		train[i].Part = string(episodes.Train)
	}
	return train, validation, err
}

// regroup readies viewed dialogues for the sampler, which draws a pure episode from one Task. The
// suffix keeps two views of a dialogue apart.
func regroup(viewed []episodes.Dialogue, suffix string) []episodes.Dialogue {
	for i, d := range viewed {
		viewed[i].ID, viewed[i].Task = d.ID+suffix, groupOf(d)+suffix
	}
	return viewed
}
