package retrieval_test

import (
	"context"
	"encoding/json"
	"errors"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/retrieval"
)

// wordEncoder knows no meanings: texts are alike as far as they share the starts of words.
type wordEncoder struct{}

func (wordEncoder) Embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		v, squares := make([]float32, 128), 0.0
		v[0] = 0.5
		for _, word := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) }) {
			hash := fnv.New32a()
			hash.Write([]byte(word[:min(len(word), 5)]))
			v[1+hash.Sum32()%127]++
		}
		for _, x := range v {
			squares += float64(x * x)
		}
		for i := range v {
			v[i] /= float32(math.Sqrt(squares))
		}
		vectors = append(vectors, v)
	}
	return vectors, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func business(file string) []episodes.Dialogue {
	return must(corpus.Read("../examples/businesses/"+file, corpus.Options{}))
}

func indexOf(support []episodes.Dialogue) *retrieval.Index {
	return retrieval.Build(retrieval.Parts{Encoder: wordEncoder{}, Support: support})
}

var (
	bakery = sync.OnceValue(func() *retrieval.Index { return indexOf(business("bakery.txt")) })
	bistro = sync.OnceValue(func() *retrieval.Index { return indexOf(business("bistro.jsonl")) })
	bikes  = sync.OnceValue(func() *retrieval.Index { return indexOf(business("bikes.jsonl")) })
)

// turns alternate, from the user's.
func turns(texts ...string) (all []episodes.Turn) {
	for i, text := range texts {
		all = append(all, episodes.Turn{Speaker: []episodes.Speaker{episodes.User, episodes.System}[i%2], Text: text})
	}
	return all
}

func dialogues(all ...[]string) (support []episodes.Dialogue) {
	for i, texts := range all {
		support = append(support, episodes.Dialogue{ID: string(rune('a' + i)), Turns: turns(texts...)})
	}
	return support
}

// chat is a dialogue with a bot.
type chat struct {
	*testing.T
	retrieval.Request
	retrieval.Settings
	index *retrieval.Index
	last  retrieval.Choice
}

func newChat(t *testing.T, x *retrieval.Index, history ...string) *chat {
	return &chat{T: t, index: x, Settings: retrieval.Settings{}.ForBot(), Request: retrieval.Request{Speaker: episodes.System, History: turns(history...)}}
}

func (c *chat) next() (string, error) {
	var err error
	if c.last, err = c.index.Answer(c.Context(), c.Request, c.Settings, rand.New(rand.NewPCG(1, 1))); err != nil {
		return "", err
	}
	best := c.last.Candidates[0]
	if best.Call != nil {
		return best.Call.Name + string(best.Call.Arguments), nil
	}
	c.History = append(c.History, episodes.Turn{Speaker: episodes.System, Text: best.Text})
	return best.Text, nil
}

func (c *chat) expect(want string) {
	c.Helper()
	if got, err := c.next(); err != nil || !strings.Contains(got, want) {
		c.Fatalf("after %v it says %q, want %q (%v)", c.History, got, want, err)
	}
}

func (c *chat) says(text, want string) {
	c.Helper()
	c.History = append(c.History, episodes.Turn{Speaker: episodes.User, Text: text})
	c.expect(want)
}

// returns gives the last call its result.
func (c *chat) returns(result, want string) {
	c.Helper()
	call := c.last.Candidates[0].Call
	c.Lookups = append(c.Lookups, episodes.Lookup{Before: len(c.History), API: call.Name, Constraints: call.Arguments, Result: json.RawMessage(result)})
	c.expect(want)
}

// offers reports whether any candidate holds text.
func (c *chat) offers(text string) bool {
	return slices.ContainsFunc(c.last.Candidates, func(o retrieval.Candidate) bool { return strings.Contains(o.Text, text) })
}

const readBack = "So that's a lemon cake for 9 people on Tuesday, for Ada Byrne. Is that right?"

var ordered = []string{"A lemon cake for nine people on tuesday, please.", "What name is the order under?", "Ada Byrne"}

func TestAnOrderIsReadBackCorrectedAndPlaced(t *testing.T) {
	c := newChat(t, bakery())
	c.says("Hi, I'd like to order a birthday cake for ten people on thursday.", "Which flavour")
	c.says("Mango", "name")
	c.says("Are you open on Sunday?", "until noon on Sunday.")
	c.says("dana whitfield", "a mango cake for 10 people on Thursday, for Dana Whitfield.")
	if best := c.last.Candidates[0]; best.Source != retrieval.Edited || best.From == nil {
		t.Errorf("got %+v", best)
	}
	c.says("No, not Thursday but tomorrow, and just for one", "a mango cake for 1 person tomorrow, for Dana Whitfield.")
	c.says("No.", "What would you like to change?")
	c.says("It should be for 25", "for 25 people tomorrow")
	c.says("Yes, that's right.", "Your order is placed.")
}

func TestAnAnswerIsTakenWholeAndItsRequestGoesOn(t *testing.T) {
	c := newChat(t, bakery(), "A cake for ten people, please.", "Which flavour would you like: chocolate, lemon or carrot?", "Chocolatey and nutty",
		"Which day will you collect it?", "The 5th of June", "What name is the order under?")
	c.says("Ada Byrne", "a chocolatey and nutty cake for 10 people on the 5th of June, for")
	c.says("No, it is Ada Byrne Hall.", "for Ada Byrne Hall.")
	for _, without := range []string{"", "other_request"} {
		c = newChat(t, bikes(), "Something is wrong with it.", "What phone number can we reach you on?", "My number is 555-300-4000")
		c.Without = without
		must(c.next())
		place := func(text string) int {
			return slices.IndexFunc(c.last.Candidates, func(o retrieval.Candidate) bool { return strings.Contains(o.Text, text) })
		}
		if ticket, day := place("ticket number"), place("Which day"); (day < ticket) != (without == "") {
			t.Errorf("without %q, the ticket is asked for at place %d and the day at %d", without, ticket, day)
		}
	}
}

func TestAReplyNamesItsTurn(t *testing.T) {
	c := newChat(t, bakery())
	c.says("Is there any gluten-free bread?", "we bake it")
	best, support := c.last.Candidates[0], business("bakery.txt")
	d := support[slices.IndexFunc(support, func(d episodes.Dialogue) bool { return d.ID == best.From.Dialogue })]
	if d.Turns[best.From.Turn].Text != best.Text || best.Source != retrieval.Retrieved {
		t.Errorf("%+v is not from %+v", best, best.From)
	}
}

func TestEachGuardRemovesItsCandidates(t *testing.T) {
	for _, test := range []struct {
		guard, forbidden string
		history          []string
	}{
		{"values", "Nora Quinn", ordered[:1]},
		{"repeats", "how many people", ordered},
		{"consent", "order is placed", append(slices.Clone(ordered), readBack, "No, make it Friday.")},
		{"consent", "order is placed", append(slices.Clone(ordered), readBack, "Yes, but for 11 people.")},
		{"consent", "order is placed", ordered},
		{"consent", "Shall I cancel", []string{"I need a cake.", "What name is the order under?", "Ada Byrne"}},
		{"repeats", "see you soon", []string{"I need a cake.", "For how many people?", "Nine."}},
		{"consent", "order is cancelled", append(slices.Clone(ordered), readBack, "Yes, please.")},
	} {
		for _, without := range []string{"", test.guard} {
			c := newChat(t, bakery(), test.history...)
			c.Without = without
			if must(c.next()); c.offers(test.forbidden) != (without != "") {
				t.Errorf("without %q, after %q, %q is offered: %v", without, test.history, test.forbidden, without == "")
			}
		}
	}
}

func TestCustomersValuesAreToldFromTheBusiness(t *testing.T) {
	support := dialogues(
		[]string{"What is my balance?", "Your balance is $310.20.", "When do you open?", "We open at 9 am."},
		[]string{"Tell me my balance", "Your balance is $75.", "How much is a new card?", "A new card costs $5."},
		[]string{"How much is a cheque book?", "A cheque book costs $8.", "Pay Ida Lund $40", "Please confirm: $40 to Ida Lund."},
	)
	verdicts := func(v retrieval.Verdicts) (public string) {
		for _, value := range must(retrieval.Build(retrieval.Parts{Encoder: wordEncoder{}, Support: support, Verdicts: v}).Values(t.Context())) {
			if !value.Private {
				public += value.Text + "|"
			}
		}
		return public
	}
	if got := verdicts(retrieval.Verdicts{}); got != "$5|$8|9 am|" {
		t.Errorf("the business's are %s", got)
	}
	if got := verdicts(retrieval.Verdicts{Public: []string{"$75"}, Private: []string{"$8"}}); got != "$5|$75|9 am|" {
		t.Errorf("by the owner's word they are %s", got)
	}
	c := newChat(t, indexOf(support))
	if c.says("What is my balance?", "no way to look that up"); c.offers("$310") || c.offers("$75") || c.offers("Ida") {
		t.Errorf("it might say %+v", c.last.Candidates)
	}
	c.says("Pay Bo Strand $19.99", "Please confirm: $19.99 to Bo Strand.")
}

func TestTwoSlotsThatShareTheirWordsStayApart(t *testing.T) {
	swap := func(own, name string) []string {
		return []string{
			"Swap my " + own + " shift with Ms " + name, "Please confirm: I swap your " + own + " shift for Ms " + name + "'s weekday shift.",
			"Yes. And how long is the weekday shift?", "Done. It is as long as any.",
		}
	}
	c := newChat(t, indexOf(dialogues(swap("weekday", "Aro"), swap("holiday", "Birk"), swap("weekday", "Cole"))))
	c.says("Swap my holiday shift with Ms Dunn", "I swap your holiday shift for Ms Dunn's weekday shift.")
}

func TestAFactIsNotEditedIntoAnother(t *testing.T) {
	c := newChat(t, bakery(), "Are you open on Monday?")
	if must(c.next()); c.offers("noon on Monday") || !c.offers("noon on Sunday") {
		t.Errorf("it might say %+v", c.last.Candidates)
	}
}

func TestABookingWithTools(t *testing.T) {
	c := newChat(t, bistro())
	c.Tools = retrieval.ToolsOf(business("bistro.jsonl"))
	c.says("Do you have a table for two on Wednesday at 7pm?", `check_table{"day":"Wednesday","guests":2,"time":"19:00"}`)
	c.returns(`{"available": false}`, "we are full")
	c.says("How about half past eight?", `"time":"20:30"`)
	c.returns(`{"available": true}`, "What name")
	c.says("Ruth Abara", "a table for 2 on Wednesday at half past eight, for Ruth Abara.")
	c.says("No, we are three people", "a table for 3 on")
	if slices.ContainsFunc(c.last.Candidates, func(o retrieval.Candidate) bool { return o.Call != nil && o.Call.Name == "book_table" }) {
		t.Error("it might book after a no")
	}
	c.says("Yes.", `book_table{"day":"Wednesday","guests":3,"name":"Ruth Abara","time":"20:30"}`)
	failed := *c
	c.returns(`{"status": "booked", "reference": "BK9"}`, "Your table is booked. Your reference is BK9.")
	failed.returns(`{"status": "error", "message": "The diary is locked for today."}`, "The diary is locked for today.")
}

func TestResultsAndForcedCalls(t *testing.T) {
	asked := func() *chat {
		c := newChat(t, bikes())
		c.Tools = []string{"repair_status"}
		c.says("Is my bike ready yet? The ticket is 61200.", `repair_status{"ticket":"61200"}`)
		return c
	}
	asked().returns(`{"status": "ready", "price": 63.2}`, "It comes to $63.20.")
	asked().returns(`{"status": "lost"}`, "status: lost")
	asked().returns(`[]`, "nothing")

	c := asked()
	c.Tools = nil
	if c.expect("no way to look that up"); c.offers("ready") {
		t.Errorf("with no tool it might say %+v", c.last.Candidates)
	}
	c = asked()
	c.Lookups = []episodes.Lookup{{Before: 1, API: "repair_status", Result: json.RawMessage(`{"status": `)}}
	if _, err := c.next(); !errors.Is(err, retrieval.ErrBadResult) {
		t.Errorf("a cut result gives %v", err)
	}
	c = newChat(t, bikes(), "Is my bike ready yet?")
	c.Tools, c.MustCall = []string{"repair_status"}, true
	if _, err := c.next(); !errors.Is(err, retrieval.ErrNoCall) || !strings.Contains(err.Error(), "repair_status") {
		t.Errorf("a call without its ticket gives %v", err)
	}
}

func TestAKnownQuestionWinsOverTheHistory(t *testing.T) {
	c := newChat(t, bakery(), append(slices.Clone(ordered), readBack)...)
	if c.says("where is your SHOP", "14 Mill Lane"); c.last.Confidence < 0.99 {
		t.Errorf("the confidence is %g", c.last.Confidence)
	}
	c.says("Yes.", "Your order is placed.")
}

func TestFactsOverruleTheSupportSet(t *testing.T) {
	c := newChat(t, bakery())
	c.Facts = "You are a baker. Never say you sell coffee.\n- We deliver in town for $6.\n- We sell coffee and tea."
	c.says("Do you deliver in town?", "$6.")
	c.says("Do you sell coffee?", "We sell coffee and tea.")
	c.says("Where is your shop?", "14 Mill Lane")
}

func TestTheFallbackIsSaidBelowTheThreshold(t *testing.T) {
	const stray = "Who won the chess final in Oslo?"
	near, far := newChat(t, bakery(), "I would like to order a cake"), newChat(t, bakery(), stray)
	if must(near.next()); must(far.next()) == "" || far.last.Confidence > near.last.Confidence/2 {
		t.Fatalf("the confidences are %g in scope and %g out of it", near.last.Confidence, far.last.Confidence)
	}
	c := newChat(t, bakery())
	c.Threshold, c.Fallback = near.last.Confidence/2, "Ask at the counter."
	c.says(stray, c.Fallback)

	trials := must(indexOf(business("bakery.txt")[:4]).LeaveOut(t.Context(), c.Settings))
	threshold, right, stopped := retrieval.Threshold(trials), 0, 0
	for _, trial := range trials {
		if trial.Right {
			if right++; trial.Confidence < threshold {
				stopped++
			}
		}
	}
	if right < 5 || right == len(trials) || 20*stopped > right || threshold == 0 {
		t.Errorf("%d of %d are right, and the threshold %g stops %d of them", right, len(trials), threshold, stopped)
	}
}

func init() {
	retrieval.RegisterSource("specials", func(context.Context, *retrieval.Query) ([]retrieval.Proposal, error) {
		return []retrieval.Proposal{
			{Candidate: retrieval.Candidate{Text: "Try our plum tart."}, Votes: 100},
			{Candidate: retrieval.Candidate{Text: "Priya paid 77 for hers."}, Votes: 1000},
		}, nil
	})
	retrieval.RegisterGuard("no_plums", func(_ *retrieval.Query, p retrieval.Proposal) bool { return !strings.Contains(p.Text, "plum") })
	retrieval.RegisterFeature("library", func(_ context.Context, _ *retrieval.Query, all []retrieval.Proposal) (values []float64, _ error) {
		for _, p := range all {
			values = append(values, float64(strings.Count(p.Text, "library")))
		}
		return values, nil
	})
}

func TestRegisteredStagesAreChosenByName(t *testing.T) {
	for want, change := range map[string]func(*retrieval.Settings){
		"plum tart":  func(s *retrieval.Settings) { s.Sources = "specials" },
		"Priya paid": func(s *retrieval.Settings) { s.Sources, s.Without = "specials", "values" },
		"we bake it": func(s *retrieval.Settings) { s.Sources, s.Guards = "specials", "no_plums" },
		"library":    func(s *retrieval.Settings) { s.Features = "library=50" },
		"Mill Lane":  func(s *retrieval.Settings) { s.Choice, s.ByMeaning, s.Features = "consensus", 99, "library=50" },
	} {
		c := newChat(t, bakery())
		change(&c.Settings)
		c.says("Is there any gluten-free bread?", want)
	}
	for want, s := range map[string]retrieval.Settings{
		"specials": {Sources: "special"}, "no_plums": {Guards: "specials"}, "name=weight": {Features: "library"}, "reply.without": {Without: "value"},
	} {
		if err := s.ForBot().Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %q", s, err, want)
		}
	}
}

func TestTheUsersValuesAreGuardedOnlyIfAsked(t *testing.T) {
	for guards, want := range map[string]bool{"": true, "values": false} {
		c := newChat(t, bakery(), ordered[:2]...)
		c.Speaker, c.ByMeaning, c.Guards = episodes.User, 8, guards
		if must(c.next()); c.offers("Tom Reyes") != want {
			t.Errorf("with the guards %q it might say %+v", guards, c.last.Candidates)
		}
	}
}

func TestAFittedConfidenceKnowsWhatIsOutOfScope(t *testing.T) {
	support := business("bakery.txt")
	lesson := []retrieval.Lesson{{Support: support[:2], Queries: support[5:6], OffTopic: []string{"Who won the chess final?"}}}
	file, fitness, err := retrieval.FitRanker(t.Context(), wordEncoder{}, lesson, lesson)
	var fitted map[string]map[string]float64
	if err := errors.Join(err, json.Unmarshal(file, &fitted)); err != nil || fitted["scope"]["nearest_turn"] <= 0 || fitness.AUC < 0.9 || len(fitted["ranker"]) == 0 {
		t.Errorf("got %+v and %s (%v)", fitness, file, err)
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add("A table for 2 at 7", "Please confirm: 2 at 7 pm, for Ünal's.", `{"status": "…", "a": [1, {"b": null}]}`)
	f.Add("\xff İ 1e999 $", "", `"  ."`)
	f.Fuzz(func(t *testing.T, user, system, result string) {
		lookups := []episodes.Lookup{{Before: 1, API: "check_table", Constraints: json.RawMessage(result), Result: json.RawMessage(result)}}
		own := dialogues([]string{user, system, "yes", system}, []string{system, user, system, user})
		own[0].Lookups = lookups
		for _, x := range []*retrieval.Index{bistro(), indexOf(own)} {
			for _, history := range [][]string{{user}, {user, system, user}} {
				c := newChat(t, x, history...)
				c.Lookups, c.Tools, c.Facts = lookups, []string{"check_table"}, system
				if _, err := c.next(); err != nil && !errors.Is(err, retrieval.ErrBadResult) || !(c.last.Confidence >= 0 && c.last.Confidence <= 1) {
					t.Fatal(err, c.last.Confidence)
				}
			}
		}
	})
}
