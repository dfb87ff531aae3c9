package retrieval_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"metatrain/episodes"
	"metatrain/retrieval"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func indexOf(speaker episodes.Speaker, s retrieval.Settings) *retrieval.Index {
	return must(retrieval.Build(context.Background(), retrieval.Parts{Speaker: speaker, Support: shop}, s))
}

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

// chat is a dialogue with a bot of the shop.
type chat struct {
	*testing.T
	retrieval.Request
	retrieval.Settings
	last retrieval.Reply
}

func newChat(t *testing.T, history ...string) *chat {
	return &chat{T: t, Settings: retrieval.Settings{Choice: "consensus", Precedents: 99}, Request: retrieval.Request{Speaker: episodes.System, History: turns(history...)}}
}

func (c *chat) next() (string, error) {
	var err error
	if c.last, err = indexOf(c.Speaker, c.Settings).Answer(c.Context(), c.Request, c.Settings, rand.New(rand.NewPCG(1, 1))); err != nil {
		return "", err
	}
	best := c.last.Candidates[0]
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

// offers reports whether any candidate holds text.
func (c *chat) offers(text string) bool {
	return slices.ContainsFunc(c.last.Candidates, func(o retrieval.Candidate) bool { return strings.Contains(o.Text, text) })
}

// shop's statements that two customers were told are general by structure alone.
var shop = dialogues(
	[]string{"When do you open?", "We open at nine.", "Where are you?", "Next to the library."},
	[]string{"What are your hours?", "We open at nine.", "How do I find you?", "Next to the library."},
	[]string{"I am Priya. What did I pay?", "Priya paid 77 for hers.", "Is my cake ready?", "It is waiting for you."},
	[]string{"A lemon cake, please.", "One lemon cake, is that right?", "Yes.", "Your order is placed."},
	[]string{"A carrot cake, please.", "One carrot cake, is that right?", "Correct.", "Your order is placed."},
)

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
	for _, test := range []struct {
		change            func(*retrieval.Settings)
		offers, withholds string
	}{
		{func(s *retrieval.Settings) { s.Sources = "specials" }, "plum tart", "Priya"},
		{func(s *retrieval.Settings) { s.Sources, s.Without = "specials", "values" }, "Priya paid", "never said"},
		{func(s *retrieval.Settings) { s.Sources, s.Guards = "specials", "no_plums" }, "We open", "plum"},
	} {
		c := newChat(t, "When do you open?")
		if test.change(&c.Settings); must(c.next()) == "" || !c.offers(test.offers) || c.offers(test.withholds) {
			t.Errorf("under %+v it might say %+v", c.Settings, c.last.Candidates)
		}
	}
	c := newChat(t)
	c.Features = "library=50"
	c.says("When do you open?", "library")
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
		c := newChat(t, "Hello.", "Who is it?")
		c.Speaker, c.Guards = episodes.User, guards
		if must(c.next()); c.offers("Priya") != want {
			t.Errorf("with the guards %q it might say %+v", guards, c.last.Candidates)
		}
	}
}

func TestStructureAloneWithholdsWhatOneCustomerWasTold(t *testing.T) {
	c := newChat(t, "Is my cake ready?")
	if must(c.next()); c.offers("waiting") || c.offers("77") || c.offers("lemon") || !c.offers("We open at nine.") {
		t.Errorf("it might say %+v", c.last.Candidates)
	}
	if withheld := indexOf(episodes.System, c.Settings).Withheld(); len(withheld) != 4 || withheld[1].Text != "It is waiting for you." {
		t.Errorf("it lists %+v", withheld)
	}
}

func TestStructureAloneGoesAheadOnAKnownYesAlone(t *testing.T) {
	for answer, want := range map[string]bool{"yes": true, "No.": false, "Yes, but tomorrow.": false, "hmm": false} {
		c := newChat(t, "A lemon cake for me.", "One lemon cake, is that right?", answer)
		if must(c.next()); c.offers("is placed") != want {
			t.Errorf("after %q it might say %+v", answer, c.last.Candidates)
		}
	}
}
