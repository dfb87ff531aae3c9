package eval

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"metatrain/episodes"
)

func TestNestAsksTheSameTurnsAtEverySize(t *testing.T) {
	ds := madeUp(12, "a", "b")
	nested, err := Replies(ds, drawn(t, ds)).nest(10, 0, 1, 3)
	if err != nil {
		t.Fatal(err)
	}
	whole := mustRun(t, newWitness(), ds, limited(t, ds, drawn(t, ds), 10), Options{})
	if got := sit(t)(ds, nested[2].Targets, nil).describe(""); got.Fingerprint != whole.Metrics.TestSet.Fingerprint {
		t.Error("the full size is not the test set that the limit gives")
	}
	for i, full := range nested[2].Targets {
		for size, cut := range nested[:2] {
			if c := cut.Targets[i]; c.Dialogue != full.Dialogue || c.Turn != full.Turn || !slices.Equal(c.Support, full.Support[:size]) {
				t.Errorf("%v at size %d is %v", full, size, c)
			}
		}
	}
	_, err = Replies(ds, drawn(t, ds)).nest(0, 1, 4)
	wantError(t, err, "from 0 to 3")

	w := newWitness()
	w.bits = 100
	if r := mustRun(t, w, ds, nested[1].Targets, Options{Earlier: whole.Records}).Records[0]; r.Replies[Unadapted].Bits != 8 || r.Replies[Adapted].Bits != 50 {
		t.Errorf("only the unadapted reply is to be taken over, got %v", r.Replies)
	}
}

func TestCrossWOZBreakdown(t *testing.T) {
	ds := madeUp(40, "test", "val")
	for i, d := range ds {
		ds[i].Corpus, ds[i].Part, ds[i].Kind = "crosswoz", d.Domain, fmt.Sprint("goal", i%5)
		d.Turns[1].Notes = &episodes.Notes{Acts: []episodes.Act{{Intent: "General", Domain: "greet"}, {Intent: "Inform", Domain: "酒店"}}}
		d.Turns[3].Notes = &episodes.Notes{Acts: []episodes.Act{{Intent: "Inform", Domain: "酒店"}, {Intent: "Request", Domain: "地铁"}, {Intent: "Inform", Domain: "地铁"}}}
	}
	suite := Selection{Suite: "crosswoz", SupportSizes: []int{12}, Mixed: true, Episodes: 2, Targets: 40}
	ds, targets, err := suite.drawSuite(ds, episodes.User) // every turn of the user, once
	if err != nil {
		t.Fatal(err)
	}
	w := newWitness()
	m := mustRun(t, w, ds, targets, Options{}).Metrics
	m.TestSet.Name = suite.suiteTitle(episodes.User)
	sizes := map[string]int{}
	for facet, groups := range m.Breakdown {
		for name, g := range groups {
			sizes[facet+" "+name] = g.Targets
		}
	}
	if len(sizes) != 8 || sizes["speaker user"] != 80 || sizes["domain 酒店"] != 80 || sizes["domain 地铁"] != 40 || sizes["goal_type goal3"] != 16 || *w.adaptations != 2 {
		t.Errorf("the groups are %v, from %d adaptations", sizes, *w.adaptations)
	}
	bits := func(domain string) float64 { return m.Breakdown["domain"][domain].Overall["bits_per_byte"].Value }
	if bits("酒店") != m.Overall["bits_per_byte"].Value || bits("地铁") >= bits("酒店") { // its replies are the longer
		t.Errorf("the domains have %v and %v bits a byte", bits("酒店"), bits("地铁"))
	}
	var table strings.Builder
	if err := m.WriteTable(&table); err != nil || !strings.Contains(table.String(), "地铁, 40 targets") || !strings.HasPrefix(table.String(), "crosswoz-test-mixed-k12-2x40-from-val") {
		t.Errorf("error %v with the table\n%s", err, &table)
	}
}

func TestACurvesTableHasEveryBaseline(t *testing.T) {
	scores := Scores{"bleu1": {}}
	m := Metrics{System: Adapted, Overall: scores, Baselines: map[string]Baseline{TFIDF: {Overall: scores}, tfidfLastTurn: {Overall: scores}}}
	var table strings.Builder
	if err := (Curve{{Metrics: m}, {Metrics: m}}).WriteTable(&table); err != nil || strings.Count(table.String(), "TF-IDF") != 2 {
		t.Errorf("error %v with the table\n%s", err, &table)
	}
}
