package matcher

import (
	"math"
	"slices"

	"metatrain/episodes/schema"
	"metatrain/internal/text"
)

func (r *row) oneOf(n, of int) {
	for i := range of {
		r.add(one(i == n))
	}
}

func logOf(n int) float32 { return float32(math.Log1p(float64(n))) / 2 }

// addNode describes an action. The places before "ask" are told by the label alone, and the others by the graph.
func (r *row) addNode(n *node, unguided bool) {
	place := n.place
	if unguided {
		place = min(place, slices.Index(schema.Places, "ask"))
	}
	r.oneOf(place, len(schema.Places))
	r.add(one(text.IsQuestion(n.Text)), one(n.blank), n.Acts[Request], n.Acts[Failure])
}

// features describe the dialogue, whichever action comes next. best is the schema that fits it best.
func (p *progress) features(best *progress, unguided bool) (r row) {
	e, values := p.latest, 0
	for _, said := range p.users {
		values += len(said.Mentions)
	}
	for i, fit := range p.fit {
		r.add(max(-2, min(2, 2*(fit-best.fit[i]))))
	}
	r.addNode(p.last, unguided)
	r.add(one(p.left), one(p.typed), logOf(len(p.taken)), one(schema.IsQuery(p.before.label)), logOf(values))
	r.add(one(e.Role == User), one(e.Lookup != nil), one(e.Lookup != nil && len(schema.Fields(*e.Lookup)) == 0), one(e.Text == ""))
	r.add(logOf(len(e.words)), one(text.IsQuestion(e.Text)), logOf(len(e.Mentions)))
	r.add(e.Acts[Success], e.Acts[Failure], e.Acts[Inform], e.Acts[Request], e.Acts[Goodbye], e.Acts[Greet])
	r.add(e.Acts[Intent:]...)
	return r
}

// actionFeatures compare an action with what has been done, said and found.
func (p *progress) actionFeatures(n *node, unguided bool) (r row) {
	e := p.latest
	reports := one(e.Lookup != nil && e.Text != "")
	var answered answerSigns
	for _, said := range p.users {
		for i, sign := range p.answerSigns(said, n) {
			answered[i] = max(answered[i], sign)
		}
	}
	r.addNode(n, unguided)
	r.add(one(p.taken[n] > 0), one(p.taken[n] > 1), one(n == p.last && !slices.Contains(p.Ways(n.label), n.label)), one(n == p.before))
	r.add(one(schema.DomainOf(n.label) == schema.DomainOf(p.Task)))
	for _, sign := range answered {
		r.add(4 * (sign - usualSign)) // about as large as the others
	}
	r.add(resemblance(e.Turn, n.Turn), dot(e.wants, n.reply))
	r.add(reports*dot(e.reply, n.reply), reports*(2*e.Acts[Failure]-1)*(2*n.Acts[Failure]-1))
	return r
}

// answerSigns say that the user has told what a question is after. A value fits what it asks for, or fits it
// better than the other questions. A word is near its topic, or nearer than to the others'. The whole turn is
// near its text or its topic.
type answerSigns [6]float32

func (g *graph) answerSigns(e *event, question *node) answerSigns {
	signs, known := e.answers[question]
	if known {
		return signs
	}
	others := slices.DeleteFunc(slices.Clone(g.actions), func(n *node) bool { return n == question || !n.Acts.Has(Request) })
	for _, m := range e.Mentions {
		fit, rivals := likeness(dot(question.asks, m.vector)), 1.0
		for _, other := range others {
			rivals += math.Exp(float64(likeness(dot(other.asks, m.vector))))
		}
		signs[0], signs[1] = max(signs[0], fit/sharpness+0.5), max(signs[1], sigmoid(fit+2-float32(math.Log(rivals))))
	}
	for _, w := range e.words {
		const unrelated = 0.25
		if near, rival := dot(w.sense, question.topic.Meaning()), float32(0); near > unrelated {
			for _, other := range others {
				rival = max(rival, dot(w.sense, other.topic.Meaning()))
			}
			signs[2], signs[3] = max(signs[2], near), max(signs[3], usualSign+2*(near-rival))
		}
	}
	signs[4], signs[5] = resemblance(e.Turn, question.Turn), resemblance(e.Turn, question.topic)
	e.answers[question] = signs
	return signs
}

const usualSign = 0.3

// graphFeatures say how the graph leads to an action, and how like the latest event is to its condition.
func (p *progress) graphFeatures(n *node, way, skipped int) (r row) {
	before := p.LeadsTo(n.label)
	r.oneOf(way, noWay)
	r.add(one(p.from == p.last), one(n.label == p.Next(p.last.label)), one(slices.Contains(p.Ways(p.from.label), n.label)))
	r.add(one(skipped > 0), logOf(skipped), logOf(len(p.Path(n.label))))
	r.add(one(slices.Contains(p.Conditions, before)) * resemblance(p.latest.Turn, p.nodes[before].Turn))
	return r
}

// step is an action, with the two before it and what was said or found last.
type step struct {
	action, last, before string
	latest               *Turn
}

// appendSteps appends those of a dialogue's labelled actions.
func appendSteps(steps []step, events []*event) []step {
	next := step{latest: new(Turn)}
	for _, e := range events {
		if next.action = e.action; e.action != "" {
			steps, next = append(steps, next), step{last: e.action, before: next.last}
		}
		next.latest = e.Turn
	}
	return steps
}

// votes are some steps' actions, by label and in all under "": anywhere, after the same action as now, after the
// same two, after the same action with each weighed by how alike the latest events are, and by that likeness alone.
type votes [5]map[string]float64

func (p *progress) votesOf(steps []step) votes {
	v := votes{{}, {}, {}, {}, {}}
	for _, s := range steps {
		alike := float64(one(s.latest.Role == p.latest.Role))
		follows := alike * float64(one(s.last == p.last.label))
		like := alike * 10 * math.Exp(nextSharpness*float64((resemblance(p.latest.Turn, s.latest)+dot(p.latest.wants, s.latest.wants))/2-1))
		for kind, weight := range []float64{1, follows, follows * float64(one(s.before == p.before.label)), follows * like, like} {
			v[kind][s.action] += weight
			v[kind][""] += weight
		}
	}
	return v
}

// features are an action's share of each kind of vote, and the logarithm of how far that is from even.
func (v votes) features(label string) (r row) {
	for _, counts := range v {
		r.add(float32(counts[label]/(counts[""]+1)), float32(math.Log((counts[label]+0.1)/(counts[""]/10+0.1))/3))
	}
	return r
}
