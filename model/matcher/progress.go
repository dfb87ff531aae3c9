package matcher

import (
	"cmp"
	"slices"

	"metatrain/episodes/schema"
	"metatrain/internal/text"
)

// progress is a dialogue so far, as one schema explains it.
type progress struct {
	*graph
	last, before *node // the system's last two actions
	from         *node // the last that the graph goes on from
	taken        map[*node]int
	steps        []step
	typed        bool // the last was not in the schema's words
	left         bool // for another of the dialogue's tasks
	latest       *event
	users        []*event
	fit          [fitCount]float32
}

// A schema fits a dialogue as far as the user's turns are near its name, its nearest reply and all its replies,
// the system's turns are its replies, and the look-ups are among its actions.
const (
	byTitle = iota
	byNearest
	byAll
	bySystem
	byLookups
	fitCount
)

func (g *graph) begin() *progress {
	start := g.nodes[""]
	return &progress{graph: g, last: start, before: start, from: start, taken: map[*node]int{}, latest: &event{Turn: start.Turn}}
}

func (p *progress) fitness() (sum float32) {
	for _, fit := range p.fit {
		sum += fit
	}
	return sum
}

// follow adds an event. Unless the system's action is told, it is the schema's nearest to what was said.
func (p *progress) follow(e *event, told bool) {
	if p.left && e.action != "" {
		return
	}
	action, led := p.nodes[e.action], p.latest.Turn
	switch p.latest = e; {
	case e.Lookup != nil:
		p.fit[byLookups], p.typed = p.fit[byLookups]+one(action != nil)/2, false
	case e.Role == User:
		const fewWords = 8 // say little of the task
		var nearest, mean float32
		for _, n := range p.actions {
			like := resemblance(e.Turn, n.Turn)
			nearest, mean = max(nearest, like), mean+like/float32(len(p.actions))
		}
		for by, fit := range []float32{byTitle: resemblance(e.Turn, p.title), byNearest: nearest, byAll: 2 * mean} {
			p.fit[by] += fit * min(1, float32(len(e.words))/fewWords)
		}
		p.users = append(p.users, e)
		return
	default:
		nearest, match := p.recognise(e.Turn)
		if p.fit[bySystem], p.typed = p.fit[bySystem]+match, match < 1; !told || e.action == "" || e.action == schema.Custom {
			action = nearest
		}
	}
	action = cmp.Or(action, p.nodes[schema.Custom])
	p.steps = append(p.steps, step{action.label, p.last.label, p.before.label, led})
	p.last, p.before, p.taken[action] = action, p.last, p.taken[action]+1
	if len(p.Ways(action.label)) > 0 {
		p.from = action
	}
}

// A turn is a reply of the schema's if it has so much of its wording, or else if it is so near in meaning.
const sameWording, sameMeaning = 0.8, 0.6

// recognise returns the action that the system's turn is, or nil. The match is 1 or more if it has its wording.
func (p *progress) recognise(t *Turn) (action *node, match float32) {
	words := text.Folded(t.Text)
	match = sameMeaning
	for _, n := range p.actions {
		var shared float32
		for _, word := range n.wording {
			shared += one(slices.Contains(words, word))
		}
		extra := max(0, float32(len(words))-shared) * one(!n.blank) // a blank may stand for any words
		like := resemblance(t, n.Turn) * sameWording
		if worded := shared / (float32(len(n.wording)) + extra); worded > sameWording {
			like = worded/sameWording + shared/100
		} else if len(n.wording) == 0 && slices.Contains(p.Ways(p.last.label), n.label) { // nothing but a blank, and known by its place
			like = sameMeaning + 0.01
		}
		if like > match && !schema.IsQuery(n.label) {
			action, match = n, like
		}
	}
	return action, match
}

// The ways in which the graph leads to an action.
const (
	onlyWay     = iota
	firstBranch // of two: yes, available or success
	secondBranch
	otherBranch
	pastQuery
	backwards
	noWay
)

// wayTo says how the graph goes on to an action, and which it passes that have not been taken.
func (p *progress) wayTo(n *node) (way int, skipped []string) {
	way, ways := noWay, p.Ways(p.from.label)
	for branch, first := range ways {
		path := p.Path(first)
		if i := slices.Index(path, n.label); i >= 0 && (way == noWay || i < len(skipped)) {
			way, skipped = []int{onlyWay, firstBranch + branch, otherBranch}[min(len(ways), 3)-1], path[:i]
		}
	}
	if slices.ContainsFunc(skipped, schema.IsQuery) {
		way = pastQuery
	} else if way == noWay && n != p.from && slices.Contains(p.Path(n.label), p.from.label) {
		way = backwards
	}
	return way, slices.DeleteFunc(skipped, func(label string) bool { return p.taken[p.nodes[label]] > 0 })
}
