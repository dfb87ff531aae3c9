package star

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
	"metatrain/internal/loglinear"
)

// profile is how like a text each task is, in the order of their names: by its nearest reply, by the mean
// of its replies, and by its name. Each falls short of the best task's by so much.
type profile [3][]float64

func (c catalogue) taskNames() []string { return slices.Sorted(maps.Keys(c)) }

func (r *actionRanker) profileOf(text string) profile {
	p, known := r.profiles[text]
	if known {
		return p
	}
	for _, task := range r.taskNames() {
		s, mean := r.catalogue[task], 0.0
		_, nearest := s.nearest(r.space, text)
		for _, action := range s.actions {
			mean += r.space.Likeness(text, s.gloss(action)) / float64(len(s.actions))
		}
		p = profile{append(p[0], nearest), append(p[1], mean), append(p[2], r.space.Likeness(text, words(task)))}
	}
	for _, likenesses := range p {
		best := slices.Max(likenesses)
		for i := range likenesses {
			likenesses[i] -= best
		}
	}
	r.profiles[text] = p
	return p
}

// taskOptions returns the signs that a dialogue is of each task. A query is known by its fields, and not by its API's name.
func (r *actionRanker) taskOptions(past []event) []loglinear.Option {
	type sign struct {
		source string
		kind   int
	}
	sums, options := map[sign][]float64{}, make([]loglinear.Option, len(r.catalogue))
	var order []sign
	for i, e := range past {
		var source, text string
		switch {
		case e.lookup != nil:
			source, text = "query", fieldsNamed(*e.lookup)
		case e.turn.Speaker == episodes.User && len(strings.Fields(e.turn.Text)) < 4:
			continue
		case e.turn.Speaker == episodes.User && i < 3:
			source, text = "request", e.turn.Text
		default:
			source, text = string(e.turn.Speaker), e.turn.Text
		}
		for kind, likenesses := range r.profileOf(text) {
			key := sign{source, kind}
			if sums[key] == nil {
				sums[key], order = make([]float64, len(options)), append(order, key)
			}
			for task, likeness := range likenesses {
				sums[key][task] += 10 * likeness
			}
		}
	}
	for task := range options {
		for _, key := range order {
			options[task].Add(sums[key][task], key.source, []string{"nearest", "mean", "name"}[key.kind])
		}
	}
	return options
}

// fieldsNamed lists the fields of a query and of its result.
func fieldsNamed(l episodes.Lookup) string {
	var names []string
	for _, constraint := range gjson.ParseBytes(l.Constraints).Array() {
		names = append(names, slices.Sorted(maps.Keys(constraint.Map()))...)
	}
	for _, f := range fields(l) {
		names = append(names, f.label)
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
}
