package eval

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"metatrain/agent"
	"metatrain/episodes"
)

// madeUp returns n dialogues of each domain. Turn 1 and turn 3 are the user's, and name their dialogue.
func madeUp(n int, domains ...string) []episodes.Dialogue {
	var ds []episodes.Dialogue
	for _, domain := range domains {
		for i := range n {
			id := fmt.Sprint(domain, i)
			ds = append(ds, episodes.Dialogue{ID: id, Domain: domain, Task: "task", Turns: []episodes.Turn{
				{Speaker: episodes.System, Text: "hello"},
				{Speaker: episodes.User, Text: "I am " + id},
				{Speaker: episodes.System, Text: "which day"},
				{Speaker: episodes.User, Text: "any day suits " + id},
			}})
		}
	}
	return ds
}

// witness is a model that says which dialogues it has been adapted to, and how much history it got.
type witness struct {
	seen        []episodes.Dialogue
	adaptations *int
	trainedOn   string
	bits        float64
	fit         func(place int, replies []string) float64
}

func newWitness() witness {
	return witness{adaptations: new(int), bits: 8, fit: func(int, []string) float64 { return 0 }}
}

func (w witness) adapt(_ context.Context, support []episodes.Dialogue) (model, error) {
	*w.adaptations++
	w.seen, w.bits = slices.Concat(w.seen, support), w.bits/2
	return w, nil
}

func (w witness) RespondAs(_ context.Context, _ episodes.Speaker, history []episodes.Turn) (agent.Reply, error) {
	return agent.Reply{Text: fmt.Sprint(ids(w.seen), cap(history)), Source: "generated"}, nil
}

func (w witness) Score(context.Context, []episodes.Turn, episodes.Turn) (agent.Likelihood, error) {
	return agent.Likelihood{Bits: w.bits, Tokens: 2}, nil
}

func (w witness) Rank(_ context.Context, _ episodes.Speaker, _ []episodes.Turn, replies []string) ([]float64, error) {
	fits := make([]float64, len(replies))
	for i := range fits {
		fits[i] = w.fit(i, replies)
	}
	return fits, nil
}

func (w witness) Saw(d episodes.Dialogue) bool { return d.Domain == w.trainedOn }
func (w witness) identity() (identity, error)  { return identity{"bits": fmt.Sprint(w.bits)}, nil }

func (w witness) Settings() (s agent.Settings) {
	s.Speaker, s.Adapt.Steps = episodes.User, 1
	return s
}

func (w witness) AdaptedTo() (digests []string) {
	for _, d := range w.seen {
		digests = append(digests, d.Digest())
	}
	slices.Sort(digests)
	return digests
}

func run(ctx context.Context, m model, ds []episodes.Dialogue, targets []episodes.Target, o Options) (Result, error) {
	return Replies(ds, targets).run(ctx, m, o)
}

func target(id string, turn int, support ...string) episodes.Target {
	return episodes.Target{Dialogue: id, Turn: turn, Support: support}
}

func mustRun(t *testing.T, m model, ds []episodes.Dialogue, targets []episodes.Target, o Options) Result {
	t.Helper()
	result, err := run(t.Context(), m, ds, targets, o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func drawn(t *testing.T, ds []episodes.Dialogue) []episodes.Target {
	t.Helper()
	targets, err := episodes.DrawSpec(ds, episodes.SpecConfig{Support: 3, Episodes: 3, Targets: 4})
	if err != nil {
		t.Fatal(err)
	}
	return targets
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got the error %v, want one line with %q", err, part)
	}
}

func TestEachSupportSetGetsOneFreshAdaptation(t *testing.T) {
	w := newWitness()
	var progress []int
	result := mustRun(t, w, madeUp(12, "a"), []episodes.Target{
		target("a0", 1, "a1", "a2"), target("a1", 3, "a0"), target("a3", 3, "a2", "a1", "a2"), target("a4", 1),
	}, Options{Progress: func(done, _ int) { progress = append(progress, done) }})

	for i, want := range []string{"[a1 a2] 1", "[a0] 3", "[a1 a2] 3", "[] 1"} {
		r := result.Records[i]
		if adapted, plain := r.Replies[Adapted].Text, r.Replies[Unadapted].Text; adapted != want || plain != fmt.Sprint("[] ", r.Turn) {
			t.Errorf("target %d: the adapted model saw %s, want %s; the unadapted one saw %s", i, adapted, want, plain)
		}
	}
	if set := result.Metrics.TestSet; *w.adaptations != 2 || set.Episodes != 3 || set.SupportSize != 2 {
		t.Errorf("%d adaptations for %+v", *w.adaptations, set)
	}
	if got := result.Records[1].Replies[TFIDF].Text; got != "any day suits a0" {
		t.Errorf("TF-IDF replied %q", got)
	}
	if !slices.Equal(progress, []int{0, 1, 2, 3, 4}) {
		t.Errorf("progress went %v", progress)
	}
}

func TestBaselinesCanBeSkipped(t *testing.T) {
	ds := madeUp(12, "a")
	all := mustRun(t, newWitness(), ds, drawn(t, ds), Options{})
	alone := mustRun(t, newWitness(), ds, drawn(t, ds), Options{Baselines: []string{}})
	if len(all.Metrics.Baselines) != 2 || len(alone.Metrics.Baselines) != 0 || len(alone.Records[0].Replies) != 1 {
		t.Errorf("%d baselines, and %d when skipped", len(all.Metrics.Baselines), len(alone.Metrics.Baselines))
	}
	if !reflect.DeepEqual(all.Metrics.Overall, alone.Metrics.Overall) {
		t.Error("the baselines changed the adapted model's scores")
	}
	if _, has := all.Metrics.Baselines[TFIDF].Overall["bits_per_byte"]; has {
		t.Error("TF-IDF has a likelihood")
	}
}

func TestRecall(t *testing.T) {
	ds := madeUp(12, "a", "b")
	for _, c := range []struct {
		name string
		fit  func(int, []string) float64
		rank int
	}{
		{"the true reply first", func(i int, _ []string) float64 { return -float64(i) }, 1},
		{"one distractor ahead", func(i int, _ []string) float64 { return -math.Abs(float64(i) - 0.9) }, 2},
		{"a constant", func(int, []string) float64 { return 1 }, 20},
		{"NaN", func(int, []string) float64 { return math.NaN() }, 20},
	} {
		w := newWitness()
		w.fit = c.fit
		if got := mustRun(t, w, ds, drawn(t, ds)[:1], Options{}).Records[0].Replies[Adapted].Rank; got != c.rank {
			t.Errorf("%s: rank %d, want %d", c.name, got, c.rank)
		}
	}
}

func TestDistractors(t *testing.T) {
	ds := madeUp(12, "a", "b")
	ds[1].Turns[1].Text, ds[2].Turns[1].Text, ds[3].Turns[1].Text = "I am a0", "i  AM a0", " "
	r := Record{Dialogue: "a0", Turn: 1, Domain: "a", Speaker: episodes.User, Reference: "I am a0"}
	got := newDistractorPool(ds).draw(r)
	if different := slices.Compact(slices.Sorted(slices.Values(got))); len(got) != 19 || len(different) != 19 {
		t.Fatalf("want 19 different distractors, got %q", got)
	}
	for _, text := range got {
		if text == r.Reference || !strings.HasPrefix(text, "I am a") && !strings.HasPrefix(text, "any day suits a") {
			t.Errorf("%q is no distractor for a user in domain a", text)
		}
	}
	slices.Reverse(ds)
	if again := newDistractorPool(ds).draw(r); !slices.Equal(again, got) {
		t.Error("the distractors depend on the order of the dialogues")
	}
}

func TestWarnings(t *testing.T) {
	w := newWitness()
	w.trainedOn = "b"
	var heard []string
	m := mustRun(t, w, append(madeUp(12, "a", "b"), madeUp(3, "c")...), []episodes.Target{
		target("a0", 1, "a1"), target("b0", 1, "b1"), target("b2", 1, "b1"), target("c0", 1, "c1"), target("c2", 1, "c1"),
	}, Options{Note: func(message string) { heard = append(heard, strings.TrimPrefix(message, "warning: ")) }}).Metrics
	if !slices.Equal(heard, m.Warnings) || len(heard) != 4 {
		t.Fatalf("heard %q, and the result has %q", heard, m.Warnings)
	}
	for i, want := range []string{`single target: "a"`, `only one: "a"`, `not few-shot: "b"`, `20 different replies: "c"`} {
		if !strings.HasSuffix(heard[i], want) {
			t.Errorf("got the warning %q, want one that ends in %q", heard[i], want)
		}
	}
}

func TestBadTargetsAreRefusedBeforeAnyWork(t *testing.T) {
	ds := madeUp(3, "a")
	for want, bad := range map[string]episodes.Target{
		`target 2: no dialogue has the id "zz"`:             target("zz", 1, "a1"),
		`target 2: no dialogue has the id "yy"`:             target("a0", 1, "a1", "yy"),
		`target 2: dialogue "a0" has 4 turns, so no turn 4`: target("a0", 4, "a1"),
		`target 2: dialogue "a0" is in its own support set`: target("a0", 1, "a1", "a0"),
		"set the speaker to system or both":                 target("a0", 2, "a1"),
	} {
		w := newWitness()
		_, err := run(t.Context(), w, ds, []episodes.Target{target("a1", 1, "a2"), bad}, Options{})
		if wantError(t, err, want); *w.adaptations > 0 {
			t.Errorf("%s: it adapted first", want)
		}
	}
	_, err := run(t.Context(), newWitness(), append(ds, ds[1]), []episodes.Target{target("a0", 1)}, Options{})
	wantError(t, err, `two dialogues have the id "a1"`)
	_, err = run(t.Context(), newWitness(), ds, nil, Options{})
	wantError(t, err, "no target")
	adapted := newWitness()
	adapted.seen = []episodes.Dialogue{{ID: "renamed", Turns: ds[0].Turns}}
	_, err = run(t.Context(), adapted, ds, []episodes.Target{target("a0", 1, "a1")}, Options{})
	wantError(t, err, `already adapted to dialogue "a0"`)
}

func TestRunStops(t *testing.T) {
	ds := madeUp(12, "a")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := run(ctx, newWitness(), ds, drawn(t, ds), Options{Progress: func(done, _ int) {
		if done == 2 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run returned %v", err)
	}
	w := newWitness()
	w.bits = math.NaN()
	_, err = run(t.Context(), w, ds, drawn(t, ds), Options{})
	wantError(t, err, "NaN bits")
}

func TestLimitKeepsEveryDomainAndFewEpisodes(t *testing.T) {
	ds := madeUp(12, "a", "b", "c")
	for _, c := range []struct{ limit, targets, episodes int }{{1, 3, 3}, {12, 12, 3}, {13, 13, 4}, {35, 35, 9}, {99, 36, 9}} {
		e, err := newTargetList(ds, limited(t, ds, drawn(t, ds), c.limit), false)
		if err != nil {
			t.Fatal(err)
		}
		domains, _ := byDomain(e.records)
		if set := e.describe(""); set.Targets != c.targets || set.Episodes != c.episodes || len(domains) != 3 {
			t.Errorf("limit %d kept %+v in the domains %q", c.limit, set, domains)
		}
	}
}

func TestFingerprintFollowsWhatIsAsked(t *testing.T) {
	fingerprint := func(change func(ds []episodes.Dialogue, t *episodes.Target)) string {
		ds, one := madeUp(4, "a"), target("a0", 1, "a1", "a2")
		change(ds, &one)
		e, err := newTargetList(ds, []episodes.Target{one}, false)
		if err != nil {
			t.Fatal(err)
		}
		return e.describe("").Fingerprint
	}
	plain := fingerprint(func([]episodes.Dialogue, *episodes.Target) {})
	for i, c := range []struct {
		same   bool
		change func([]episodes.Dialogue, *episodes.Target)
	}{
		{true, func(ds []episodes.Dialogue, t *episodes.Target) { slices.Reverse(ds); slices.Reverse(t.Support) }},
		{true, func(ds []episodes.Dialogue, _ *episodes.Target) { ds[3].Turns[1].Text = "unused" }},
		{false, func(ds []episodes.Dialogue, _ *episodes.Target) { ds[0].Turns[1].Text = "another truth" }},
		{false, func(ds []episodes.Dialogue, _ *episodes.Target) { ds[2].Turns[3].Text = "another support" }},
		{false, func(_ []episodes.Dialogue, t *episodes.Target) { t.Turn = 3 }},
	} {
		if same := fingerprint(c.change) == plain; same != c.same {
			t.Errorf("change %d: the fingerprint stayed the same: %v, want %v", i, same, c.same)
		}
	}
}

func TestATwinIsLeftOutOfTheSupportSet(t *testing.T) {
	ds := madeUp(3, "a")
	twin := episodes.Dialogue{ID: "twin", Domain: "a", Turns: slices.Clone(ds[0].Turns)}
	twin.Turns[0].Text = " Hello"
	result := mustRun(t, newWitness(), append(ds, twin), []episodes.Target{target("a0", 1, "twin", "a2"), target("a1", 1, "twin", "a2")}, Options{})
	if got := result.Records[0].Replies[Adapted].Text + result.Records[1].Replies[Adapted].Text; got != "[a2] 1[a2 twin] 1" ||
		!strings.Contains(result.Metrics.Warnings[0], "support set of 1 target") {
		t.Errorf("the models saw %s, with the warnings %q", got, result.Metrics.Warnings)
	}
}

func TestALongContextIsReadWholeOrRefused(t *testing.T) {
	ds := madeUp(2, "a")
	ds[0].Turns = slices.Repeat(ds[0].Turns, 500)
	r := mustRun(t, newWitness(), ds, []episodes.Target{target("a0", 999, "a1")}, Options{}).Records[0]
	if got := r.Replies[Adapted].Text; got != "[a1] 999" || !slices.Equal(r.Context, ds[0].Turns[:999]) {
		t.Errorf("the model saw %s, and the record keeps %d turns", got, len(r.Context))
	}
	if _, err := Replies(ds, []episodes.Target{target("a0", 1999, "a1")}).nest(0); err == nil || !strings.Contains(err.Error(), "limit of 1000") {
		t.Errorf("a target past the limit gives %v", err)
	}
}

func TestCIDErOfOneTargetIsLeftOut(t *testing.T) {
	m := mustRun(t, newWitness(), madeUp(2, "a"), []episodes.Target{target("a0", 1, "a1")}, Options{}).Metrics
	if score, has := m.Overall["cider"]; has || !strings.Contains(strings.Join(m.Warnings, ""), "CIDEr is left out") {
		t.Errorf("CIDEr is %v, with the warnings %q", score, m.Warnings)
	}
}

// limited returns the targets that a limit keeps.
func limited(t *testing.T, ds []episodes.Dialogue, targets []episodes.Target, limit int) []episodes.Target {
	t.Helper()
	tests, err := Replies(ds, targets).nest(limit)
	if err != nil {
		t.Fatal(err)
	}
	return tests[0].Targets
}
