package schema

import (
	"math/rand/v2"
	"strings"
	"testing"

	"metatrain/episodes"
)

func repairs(t *testing.T) *Schema {
	t.Helper()
	s, err := Read("testdata/repairs.json")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestFollowingTheGraph(t *testing.T) {
	s, last := repairs(t), ""
	for _, want := range strings.Fields(`hello ask_name bike_ask_fault bike_ask_day query_check bike_ask_confirm
		query_book bike_inform_booked anything_else bike_bye`) {
		if last = s.Next(last); last != want {
			t.Fatalf("got %s, want %s", last, want)
		}
	}
}

func TestPlaces(t *testing.T) {
	for label, want := range map[string]string{
		"bike_ask_fault": "ask 2", "bike_inform_full": "if unavailable", "bike_inform_booked": "report", "bike_bye": "bye", "query_book": "query_book",
	} {
		if got := repairs(t).Place(label); got != want {
			t.Errorf("%s is at %q, want %q", label, got, want)
		}
	}
}

func fixedRand() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }

// checkWalks wants every action taken, and every edge between two actions.
func checkWalks(t *testing.T, s *Schema) {
	t.Helper()
	seen := map[string]bool{}
	for _, d := range s.Walks(fixedRand()) {
		last := ""
		for _, e := range Events(d) {
			if action := e.Action(); action != "" {
				seen[action], seen[last+">"+action], last = true, true, action
			}
		}
	}
	for _, action := range s.Actions {
		if next := s.Edges[action]; !seen[action] || next != "" && !seen[action+">"+next] {
			t.Errorf("%s: no walk takes %s and goes on to %q", s.Task, action, next)
		}
	}
}

func transcript(ds []episodes.Dialogue) (text string) {
	for _, d := range ds {
		for _, turn := range d.Turns {
			text += turn.Text + "|"
		}
	}
	return text
}

func TestDialoguesCoverTheSchema(t *testing.T) {
	checkWalks(t, repairs(t))
	text := transcript(repairs(t).Dialogues(fixedRand()))
	for _, want := range []string{"Message: Full|The workshop is full on {day}, I'm afraid.|", "down?|No, another day|Which day", "nothing|I can't find", "in?|Hang on.|Which day"} {
		if !strings.Contains(text, want) {
			t.Errorf("no dialogue has %q", want)
		}
	}
}

func TestAListPlacesABranchAndALoopEnds(t *testing.T) {
	s, err := parse("tea.json", `{"replies": {"ask": "Tea or coffee", "t": "tea", "c": "coffee", "pour": "Here.", "none": "None left."},
		"graph": {"ask": ["t", "c"], "t": "pour", "c": "none", "none": "ask"}}`)
	if err != nil {
		t.Fatal(err)
	}
	checkWalks(t, s)
	if text := transcript(s.Dialogues(fixedRand())); !strings.Contains(text, "Tea or coffee|tea|Here.") || !strings.Contains(text, "Tea or coffee|coffee|None left.") {
		t.Errorf("got %s", text)
	}
}

func TestBadSchemas(t *testing.T) {
	const replies = "{\"replies\": {\"a\": \"A\", \"b\": \"B\"},\n"
	for content, want := range map[string]string{
		"":                        "s.json:1: unexpected end",
		replies + `"graph": {},}`: "s.json:2: invalid character",
		"[]":                      `s.json:1: "replies" is missing`,
		replies + `"graph": []}`:  `s.json:2: "graph" is missing`,
		`{"replies": {"a": 1}, "graph": {"a": "a"}}`:               `s.json:1: the reply "a" has no text`,
		`{"replies": {"query": "Q"}, "graph": {"query": "query"}}`: "nothing to say",
		replies + `"graph": {"a": "c"}}`:                           `s.json:2: the graph has "c"`,
		replies + `"graph": {"a": null}}`:                          `s.json:2: "a" must lead to a label`,
		replies + `"graph": {"a": ["b"]}}`:                         `s.json:2: "b" is in a list`,
		replies + "\"graph\": {\"a\": \"b\",\n\"a\": \"a\"}}":      `s.json:3: "graph" has "a" twice`,
	} {
		if _, err := parse("s.json", content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}

func TestAListedBranchFollowsNoOtherQuestion(t *testing.T) {
	s, err := parse("shop.json", `{"replies": {"hello": "Hi!", "ask": "Is it damaged?", "offer": "A new one?", "yes": "Yes", "no": "No", "ship": "It ships.", "refund": "Refunded."},
		"graph": {"hello": "ask", "offer": ["yes", "no"], "yes": "ship", "no": "refund"}}`)
	if err != nil {
		t.Fatal(err)
	}
	text := transcript(s.Dialogues(fixedRand()))
	for _, branch := range []string{"|Yes|It ships.", "|No|Refunded."} {
		if placed := strings.Count(text, "A new one?"+branch); placed == 0 || placed != strings.Count(text, branch) {
			t.Errorf("%s follows another question, or none: %s", branch, text)
		}
	}
}
