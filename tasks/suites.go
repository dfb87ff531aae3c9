package tasks

import (
	"cmp"
	"slices"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/train"
)

// Suite is a public corpus as the general tasks are set on it.
type Suite struct {
	Corpus string
	Task   string // that is set, unless another is asked for

	support int          // its own support size, if it has one
	tuning  train.Tuning // likewise its adapt.labels
	prepare func(Request) Request
}

// Suites are those that are built in.
var Suites = []Suite{
	{Corpus: "sgd", Task: "state", prepare: sgdServices},
	{Corpus: "multiwoz", Task: "state", prepare: multiWOZDomains},
	{Corpus: "restaurant8k", Task: "spans", support: 64, tuning: train.Tuning{Steps: 150, Rate: 2e-3}, prepare: restaurantsSubset},
	{Corpus: "banking77", Task: "intents", prepare: withValidation},
}

// Set returns a general task as it is set on the suite.
func (s Suite) Set(task Task) Task {
	set := task
	set.Corpus, set.Support = s.Corpus, cmp.Or(s.support, task.Support)
	set.Draw = func(r Request) (Exam, error) { return task.Draw(s.prepare(r)) }
	set.Tune = func(settings *agent.Settings, support int) {
		if task.Tune != nil {
			task.Tune(settings, support)
		}
		settings.Adapt.Labels = cmp.Or(s.tuning, settings.Adapt.Labels)
	}
	return set
}

// sgdServices tests on the banks and the restaurants, and validates on the services.
func sgdServices(r Request) Request {
	if len(r.Domains) == 0 {
		r.Domains = map[episodes.Split][]string{episodes.Test: {"Banks_*", "Restaurants_*"}, episodes.Validation: {"Services_*"}}[r.Split]
	}
	return r
}

// multiWOZDomains takes each of the five main domains as a new one: every dialogue that touches it, with its
// part of the state alone (Wu et al., 2019). The support comes from the validation file.
func multiWOZDomains(r Request) Request {
	all := r.Dialogues
	r.Dialogues = nil
	for _, domain := range []string{"attraction", "hotel", "restaurant", "taxi", "train"} {
		for _, d := range list.Where(all, func(d episodes.Dialogue) bool { return d.Domain == domain || slices.Contains(d.Domains, domain) }) {
			// A second domain has the slots' names qualified in every dialogue alike.
			d.ID, d.Domain, d.Domains = d.ID+"#"+domain, domain, []string{domain, "other"}
			r.Dialogues = append(r.Dialogues, relabelled(d, func(_ episodes.Turn, n *episodes.Notes) {
				n.Belief = list.Where(n.Belief, func(b episodes.SlotValue) bool { return b.Domain == domain })
			}))
		}
	}
	if len(r.Domains) == 0 {
		r.Domains = []string{"*"}
	}
	return r
}

// restaurantsSubset takes the support from the makers' own subset of that size, such as train_7, if there is one.
func restaurantsSubset(r Request) Request {
	parts := list.Group(r.Dialogues, func(d episodes.Dialogue) string { return d.Part })
	for name, subset := range parts {
		if name != "train" && name != "test" && len(subset) == r.Support {
			given := list.Group(subset, episodes.Dialogue.Digest)
			r.Dialogues, r.Episodes = list.Where(parts["train"], func(d episodes.Dialogue) bool { return given[d.Digest()] == nil }), cmp.Or(r.Episodes, 1)
			r.Dialogues = slices.Concat(subset, parts["test"], list.Where(withValidation(r).Dialogues, r.inSplit))
			return r
		}
	}
	r.Dialogues = slices.Concat(parts["train"], parts["test"])
	return withValidation(r)
}

// withValidation sets aside an eighth of the training set of a corpus that has no validation set, if that is asked for.
func withValidation(r Request) Request {
	r.Dialogues = slices.Clone(r.Dialogues)
	for i, d := range r.Dialogues {
		if r.Split == episodes.Validation && d.Part == "train" && i%8 == 0 {
			r.Dialogues[i].Part = "validation"
		}
	}
	return r
}
