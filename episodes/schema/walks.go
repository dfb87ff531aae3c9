package schema

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/text"
)

// A schema does not say what the user says, so its dialogues take that from these lists. The answers
// fit no question in particular, which teaches a model to go on whatever the answer is.
var (
	greetings = []string{"Hello", "Hi", "Hi there!", "Hello, can you help me?", "Hey"}
	requests  = []string{"I need help with %s.", "Hi, I'd like to do a %s, please.", "Can you help me with a %s?"}
	answers   = []string{
		"Alex", "It's 4821.", "On Monday, please.", "At 3 pm", "The one in the north", "My name is Sam Porter.",
		"Two of them", "I think it is the blue one.", "That would be the 12th.", "Just the usual, nothing special",
	}
	thanks     = []string{"Great, thank you!", "OK, thanks.", "Perfect.", "I see, thank you."}
	partings   = []string{"No, that's all. Thanks!", "No thank you, goodbye.", "That is all I needed.", "Nope, bye!"}
	pauses     = []string{"Hang on.", "One moment, please."}
	digression = "By the way, what do you think of the news today?"
)

const (
	minWalks = 8
	maxWalks = 256
)

// Dialogues writes a support set from the schema: walks along its graph, enough to take every action
// and every branch. A reply's blanks stay in it, as {name}, and a query's outcome follows the user's
// turn, as in [WithResults].
func (s *Schema) Dialogues(rng *rand.Rand) []episodes.Dialogue {
	walks := s.Walks(rng)
	// A chat may have no knowledge base behind it, so every other walk takes the usual outcome for granted.
	for i := 0; i < len(walks); i += 2 {
		turns := walks[i].Turns
		walks[i].Lookups = slices.DeleteFunc(walks[i].Lookups, func(l episodes.Lookup) bool {
			return l.Before < len(turns) && Event{Turn: &turns[l.Before]}.Action() == s.Next(Event{Lookup: &l}.Action())
		})
	}
	asked := map[string]int{}
	for i, d := range walks {
		d = WithResults(d)
		walks[i], walks[i].Turns = d, nil
		for k, turn := range d.Turns { // The first users who get a question hesitate, and get it again.
			if n := asked[turn.Text]; turn.Speaker == episodes.System && text.IsQuestion(turn.Text) && n < len(pauses) && k+1 < len(d.Turns) {
				walks[i].Turns = append(walks[i].Turns, turn, episodes.Turn{Speaker: episodes.User, Text: pauses[n]})
				asked[turn.Text]++
			}
			walks[i].Turns = append(walks[i].Turns, turn)
		}
	}
	return walks
}

// Wrote reports whether a dialogue was written from a schema.
func Wrote(d episodes.Dialogue) bool { return strings.HasPrefix(d.ID, "schema:") }

// Walks returns such dialogues in the form of STAR's own.
func (s *Schema) Walks(rng *rand.Rand) (all []episodes.Dialogue) {
	taken := map[string]int{}
	for n := 0; n < minWalks || n < maxWalks && s.untaken(taken) != ""; n++ {
		w := walk{Schema: s, rng: rng, taken: taken, visits: map[string]int{}}
		w.dialogue = episodes.Dialogue{ID: fmt.Sprintf("schema:%s:%d", s.Task, n+1), Domain: s.Task, Task: s.Task}
		if n%2 == 1 && s.Start == hello && s.Edges[hello] != "" { // a user who comes to the point needs no greeting
			w.hear(fmt.Sprintf(w.pick(requests), words(s.Task)))
			w.follow(s.Edges[hello])
		} else {
			w.hear(w.pick(greetings))
			w.follow(s.Start)
		}
		if n >= minWalks/2 { // by now the branches have had their turn
			w.detour()
		}
		w.end()
		all = append(all, w.dialogue)
	}
	return all
}

// untaken returns a node that no walk has taken yet, or "". One that follows another comes last.
func (s *Schema) untaken(taken map[string]int) string {
	left := slices.DeleteFunc(slices.Concat(s.Conditions, s.Actions), func(node string) bool { return taken[node] > 0 })
	if len(left) == 0 {
		return ""
	}
	return left[max(0, slices.IndexFunc(left, func(node string) bool { return s.LeadsTo(node) == "" }))]
}

// walk is one dialogue under way.
type walk struct {
	*Schema
	rng           *rand.Rand
	taken, visits map[string]int // how often each node was met: in all walks, and in this one
	dialogue      episodes.Dialogue
	last          string // action
}

// follow takes an action and those after it, until the graph ends or has gone round twice.
func (w *walk) follow(action string) {
	for action != "" && w.visits[action] < 2 {
		w.take(action)
		next := w.Edges[action]
		switch {
		case len(w.Branches[action]) > 0:
			next = w.meet(slices.MinFunc(w.Branches[action], func(a, b string) int { return w.taken[a] - w.taken[b] }))
		case IsQuery(action):
			w.find("Done")
		case next != "":
			w.respond()
		}
		action = next
	}
}

// detour takes something that the walks have missed, such as a reply that is not in the graph.
func (w *walk) detour() {
	node, lookUp := w.untaken(w.taken), first(w.Actions, IsQuery)
	switch asker := w.listedBy[node]; {
	case asker != "": // it answers that question, and none that the walk happened to end on
		if node = asker; w.visits[node] >= 2 {
			return
		}
		w.hear(fmt.Sprintf("What about %s?", words(node)))
	case node == "" || node == anythingElse || isFarewell(node):
		w.taken[node]++
		return
	case slices.Contains(w.Conditions, node):
		node = w.meet(node)
	case node == outOfScope:
		w.hear(digression)
	case isNothingFound(node) && lookUp != "":
		w.hear(w.pick(answers))
		w.take(lookUp)
	default:
		w.hear(fmt.Sprintf("What about %s?", words(node)))
	}
	w.follow(node)
}

// end offers more help and says goodbye, as far as the schema has the words.
func (w *walk) end() {
	if isFarewell(w.last) {
		return
	}
	if w.Has(anythingElse) && w.last != anythingElse {
		w.respond()
		w.take(anythingElse)
	}
	if farewell := first(w.Actions, isFarewell); farewell != "" {
		w.hear(w.pick(partings))
		w.take(farewell)
	}
}

func (w *walk) take(action string) {
	w.last, w.taken[action], w.visits[action] = action, w.taken[action]+1, w.visits[action]+1
	d := &w.dialogue
	if IsQuery(action) {
		constraints := fmt.Appendf(nil, `[{"RequestType":%q}]`, requestTypes[action])
		d.Lookups = append(d.Lookups, episodes.Lookup{Before: len(d.Turns), API: w.Task, Constraints: constraints})
		return
	}
	said := Blank.ReplaceAllString(w.Texts[action], "{$1}")
	d.Turns = append(d.Turns, episodes.Turn{Speaker: episodes.System, Text: said, Notes: &episodes.Notes{Action: action}})
}

// meet has a condition come true, and returns the action that follows it.
func (w *walk) meet(condition string) string {
	if w.taken[condition]++; IsQuery(w.last) {
		w.find(w.Texts[condition])
	} else {
		w.hear(w.Texts[condition])
	}
	return w.Edges[condition]
}

// find answers the last query.
func (w *walk) find(message string) {
	result, _ := json.Marshal(map[string]string{"Message": message}) // strings cannot fail
	w.dialogue.Lookups[len(w.dialogue.Lookups)-1].Result = result
}

// respond has the user answer the system's last turn, if it still waits for that.
func (w *walk) respond() {
	last := w.dialogue.Turns[len(w.dialogue.Turns)-1]
	switch {
	case last.Speaker == episodes.User:
	case w.last == hello:
		w.hear(fmt.Sprintf(w.pick(requests), words(w.Task)))
	case w.Edges[w.last] == "" || w.Edges[w.last] == anythingElse:
		w.hear(w.pick(thanks))
	default:
		w.hear(w.pick(answers))
	}
}

func (w *walk) hear(said string) {
	w.dialogue.Turns = append(w.dialogue.Turns, episodes.Turn{Speaker: episodes.User, Text: said})
}

func (w *walk) pick(from []string) string { return from[w.rng.IntN(len(from))] }

func words(label string) string { return strings.ReplaceAll(label, "_", " ") }
