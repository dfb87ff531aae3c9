package star

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/meaning"
)

// course is a dialogue so far, as one schema explains it. It gives the ranker its inputs, none of which
// names a task, so that what is fitted in some tasks holds in others.
type course struct {
	*Schema
	space  *meaning.Space
	guided bool // by the graph; otherwise an action is known by its label's words alone

	taken  []string         // the wizard's actions, the latest last
	said   []string         // the user's turns
	heard  string           // those since the wizard's last action
	found  *episodes.Lookup // the latest
	latest string           // the kind of the latest event
}

// sameReply is the likeness from which the wizard's words count as one of the schema's replies.
const sameReply = 0.45

// follow adds an event. Unless the wizard's action is told, it is the schema's nearest to what was said.
func (c *course) follow(e event, told bool) {
	switch {
	case e.lookup != nil:
		c.taken, c.heard, c.found, c.latest = append(c.taken, e.action()), "", e.lookup, "found"
		if len(fields(*e.lookup)) == 0 {
			c.latest = noResult
		}
	case e.turn.Speaker == episodes.User:
		c.said, c.heard, c.latest = append(c.said, e.turn.Text), strings.TrimSpace(c.heard+" "+e.turn.Text), "user"
	case told && e.action() != "" && e.action() != custom:
		c.taken, c.heard, c.latest = append(c.taken, e.action()), "", "wizard"
	default:
		action, likeness := c.nearest(c.space, e.turn.Text)
		if likeness < sameReply {
			action = custom
		}
		// A reply that is nothing but a blank is like no words, and is known by its place.
		if next := c.next(c.last(1)); action == custom && spoken(c.texts[next]) == "" {
			action = next
		}
		c.taken, c.heard, c.latest = append(c.taken, action), "", "wizard"
	}
}

// nearest returns the reply that means most nearly the same as a text.
func (s *Schema) nearest(space *meaning.Space, text string) (action string, likeness float64) {
	for _, other := range s.actions {
		if l := space.Likeness(text, s.gloss(other)); l > likeness && !isQuery(other) {
			action, likeness = other, l
		}
	}
	return action, likeness
}

var blank = regexp.MustCompile(`\{([^:{}]*)[^{}]*\}`)

func spoken(text string) string { return strings.TrimSpace(blank.ReplaceAllString(text, "")) }

func (s *Schema) gloss(node string) string { return s.glosses[s.texts[node]] }

// last returns the action that was taken n ago, or "".
func (c *course) last(n int) string {
	if n > len(c.taken) {
		return ""
	}
	return c.taken[len(c.taken)-n]
}

// subject returns a label's words without its domain's.
func (c *course) subject(action string) string {
	if isFarewell(action) {
		return "bye"
	}
	return words(strings.TrimPrefix(action, domainOf(c.task)+"_"))
}

// role returns what an action does, in terms that all schemas share.
func (c *course) role(action string) string {
	subject, place := c.subject(action), c.placeOf(action)
	switch {
	case !c.guided:
		return subject
	case isNothingFound(action):
		return noResult
	case action == "", action == custom, action == hello, action == anythingElse, action == outOfScope, isQuery(action), isFarewell(action):
		return subject
	case strings.HasPrefix(place, "ask ") || action == "ask_name":
		return "step " + strconv.FormatBool(strings.HasPrefix(subject, "ask"))
	}
	return cmp.Or(place, "aside") + " " + strconv.FormatBool(strings.Contains(c.texts[action], "?"))
}

// ahead returns the actions that the graph's edges lead through from one on.
func (c *course) ahead(action string) (path []string) {
	for ; action != "" && !slices.Contains(path, action); action = c.edges[action] {
		path = append(path, action)
	}
	return path
}

// way says how the graph gets from one action to another, and which it passes that have not been taken.
func (c *course) way(from, to string) (kind string, passed []string) {
	starts := []string{""}
	if starts = append(starts, c.branches[from]...); from == to {
		return "again", nil
	}
	for _, condition := range starts {
		first := c.edges[cmp.Or(condition, from)]
		if from == "" {
			first = c.start
		}
		path := c.ahead(first)
		if i := slices.Index(path, to); i >= 0 && (kind == "" || i < len(passed)) {
			kind, passed = "by "+conditionKind(condition), path[:i]
		}
	}
	passed = slices.DeleteFunc(passed, func(action string) bool { return slices.Contains(c.taken, action) && !isQuery(action) })
	switch {
	case slices.ContainsFunc(passed, isQuery):
		return "past a query", nil
	case kind == "" && slices.Contains(c.ahead(to), from):
		return "back", nil
	}
	return kind, passed
}

func conditionKind(condition string) string {
	if condition == "" || condition == "yes" || condition == "no" || isOutcome(condition) {
		return condition
	}
	return "condition"
}

// onGraph returns the latest action that the graph goes on from, or "".
func (c *course) onGraph() string {
	for _, action := range slices.Backward(c.taken) {
		if c.edges[action] != "" || len(c.branches[action]) > 0 {
			return action
		}
	}
	return ""
}
