package episodes

import (
	"flag"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// Properties run from a fixed seed, unless -rapid.seed gives another.
func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

// makeDomain returns a domain with tasks of the given sizes. The system opens each dialogue.
func makeDomain(corpus, name string, sizes ...int) []Dialogue {
	var ds []Dialogue
	for task, size := range sizes {
		for i := range size {
			d := Dialogue{ID: fmt.Sprint(corpus, name, task, "-", i), Corpus: corpus, Domain: name, Task: fmt.Sprint("task", task)}
			for turn := range 4 + i%3 {
				d.Turns = append(d.Turns, Turn{Speaker: []Speaker{System, User}[turn%2], Text: "words"})
			}
			ds = append(ds, d)
		}
	}
	return ds
}

func newSampler(t interface{ Fatal(...any) }, ds []Dialogue, c SamplerConfig) *Sampler {
	s, err := NewSampler(ds, c)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func dealt(s *Sampler, pass int) map[string]int {
	times := map[string]int{}
	for n := range s.PerPass() {
		e := s.Episode(pass*s.PerPass() + n)
		for _, d := range slices.Concat(e.Support, e.Query) {
			times[d.ID]++
		}
	}
	return times
}

func TestAPassDealsNearlyEveryDialogueOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := SamplerConfig{
			Support: rapid.IntRange(0, 7).Draw(t, "support"), Query: rapid.IntRange(1, 3).Draw(t, "query"),
			PureShare: rapid.Float64Range(0, 0.99).Draw(t, "pure"), Seed: rapid.Uint64().Draw(t, "seed"),
		}
		var ds []Dialogue
		want := 0
		for i, sizes := range rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(1, 25), 0, 4), 1, 4).Draw(t, "tasks") {
			domain := makeDomain("", fmt.Sprint("domain", i), append(sizes, c.size())...)
			ds, want = append(ds, domain...), want+len(domain)/c.size()
		}
		s, pass := newSampler(t, append(ds, Dialogue{ID: "no turns", Domain: "domain0"}), c), rapid.IntRange(0, 5).Draw(t, "pass")
		if times := dealt(s, pass); s.PerPass() != want || len(times) != want*c.size() || times["no turns"] > 0 {
			t.Fatalf("%d episodes of %d different dialogues, want %d of %d", s.PerPass(), len(times), want, want*c.size())
		}
		for n := range want {
			e := s.Episode(pass*want + n)
			if len(e.Support) != c.Support || len(e.Query) != c.Query {
				t.Fatalf("sizes %d and %d", len(e.Support), len(e.Query))
			}
			for _, d := range slices.Concat(e.Support, e.Query) {
				if d.Domain != e.Query[0].Domain || e.Pure && d.Task != e.Query[0].Task {
					t.Fatalf("%s does not belong with %s", d.ID, e.Query[0].ID)
				}
			}
		}
	})
}

func TestPureShareAndShuffling(t *testing.T) {
	ds := slices.Concat(makeDomain("", "a", 100, 100, 100, 100), makeDomain("", "b", 100, 100, 100, 100))
	for share, want := range map[float64][2]int{0: {0, 100}, 0.6: {60, 100}, 1: {96, 96}} {
		s := newSampler(t, ds, SamplerConfig{Support: 7, Query: 1, PureShare: share})
		oneTask, changes := 0, 0
		for n := range s.PerPass() {
			e := s.Episode(n)
			if !slices.ContainsFunc(e.Support, func(d Dialogue) bool { return d.Task != e.Query[0].Task }) {
				oneTask++
			}
			if n > 0 && e.Query[0].Domain != s.Episode(n - 1).Query[0].Domain {
				changes++
			}
		}
		if got := [2]int{oneTask, s.PerPass()}; got != want || changes < 25 {
			t.Errorf("share %v: %v of one task and in all, want %v; the domain changes %d times", share, got, want, changes)
		}
	}
}

func TestWeights(t *testing.T) {
	ds := slices.Concat(makeDomain("twice", "a", 40), makeDomain("half", "a", 40), makeDomain("never", "a", 1), makeDomain("once", "a", 40))
	s := newSampler(t, ds, SamplerConfig{Support: 3, Query: 1, Weights: map[string]float64{"twice": 2, "half": 0.5, "never": 0}})
	got := map[string]int{}
	for id, times := range dealt(s, 0) {
		got[fmt.Sprint(id[:4], times)]++
	}
	if want := map[string]int{"twic2": 40, "half1": 20, "once1": 40}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if reflect.DeepEqual(dealt(s, 0), dealt(s, 1)) {
		t.Error("two passes dealt the same half")
	}
}

func TestAnEpisodeDependsOnlyOnDataConfigAndNumber(t *testing.T) {
	ds, c := makeDomain("", "a", 20, 20), SamplerConfig{Support: 3, Query: 2, PureShare: 0.5, Seed: 9}
	inOrder := newSampler(t, ds, c)
	other := newSampler(t, shuffled(stream(1), ds), c)
	var wg sync.WaitGroup
	for n := range 40 {
		want := inOrder.Episode(n)
		wg.Go(func() {
			if !reflect.DeepEqual(other.Episode(n), want) {
				t.Errorf("episode %d differs", n)
			}
		})
	}
	wg.Wait()
	c.Seed++
	if reflect.DeepEqual(newSampler(t, ds, c).Episode(0), inOrder.Episode(0)) {
		t.Error("the seed changes nothing")
	}
}

func TestRareCombinationsOfDomainsArePooled(t *testing.T) {
	ds := makeDomain("", "", 4)
	for i := range ds {
		ds[i].Domain, ds[i].Domains = fmt.Sprint("a+", i), []string{"a", fmt.Sprint(i)}
	}
	if got := newSampler(t, ds, SamplerConfig{Support: 3, Query: 1}).PerPass(); got != 1 {
		t.Errorf("%d episodes", got)
	}
}

func TestSamplerErrors(t *testing.T) {
	ds := makeDomain("mine", "bakery", 3, 2)
	for want, c := range map[string]SamplerConfig{
		`domain "bakery" of "mine" is too small: it has 5 dialogues and an episode needs 8`: {Support: 7, Query: 1},
		"3 dialogues in its largest task": {Support: 3, Query: 1, PureShare: 1},
		"a query of 1 or more":            {Support: 1},
		"from 0 to 1, not NaN":            {Query: 1, PureShare: math.NaN()},
		`weight of corpus "mine"`:         {Query: 1, Weights: map[string]float64{"mine": -1}},
		"no episode can be drawn":         {Query: 1, Weights: map[string]float64{"mine": 0}},
	} {
		_, err := NewSampler(ds, c)
		expectError(t, err, want)
	}
	_, err := NewSampler(append(ds, ds[0]), SamplerConfig{Query: 1})
	expectError(t, err, "two dialogues have the id")
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestSplitOf(t *testing.T) {
	for _, c := range []struct {
		Dialogue
		want Split
	}{
		{Dialogue{}, Train},
		{Dialogue{Domain: "hotel"}, Train},
		{Dialogue{Corpus: "metalwoz", Domain: "ALARM_SET"}, Train},
		{Dialogue{Corpus: "metalwoz", Domain: "TIME_ZONE"}, Validation},
		{Dialogue{Corpus: "metalwoz", Domain: "SKI_BOT"}, Test},
		{Dialogue{Corpus: "metalwoz-test", Domain: "taxi"}, Test},
		{Dialogue{Corpus: "star", Domain: "plane"}, Test},
		{Dialogue{Corpus: "star", Domain: "bank+ride", Domains: []string{"bank", "ride"}}, Train},
		{Dialogue{Corpus: "star", Domain: "bank+weather", Domains: []string{"bank", "weather"}}, ""},
		{Dialogue{Corpus: "crosswoz", Part: "train"}, ""},
		{Dialogue{Corpus: "crosswoz", Part: "test"}, Test},
		{Dialogue{Corpus: "demo", Domain: "bike_repair"}, Validation},
		{Dialogue{Corpus: "demo", Domain: "plant_care"}, Test},
	} {
		if got := SplitOf(c.Dialogue); got != c.want {
			t.Errorf("%s %s is %q, want %q", c.Corpus, c.Domain, got, c.want)
		}
	}
}
