package multidomain

import (
	"fmt"
	"slices"
	"testing"

	"metatrain/episodes"
)

func TestAMentionIsSpelledAsTheDatabaseAndTheSupportSpellIt(t *testing.T) {
	db := Database{Key: "name", Rows: map[string][]Row{"cafe": {
		{"name": {"稻香小厨(北店)"}, "stay": {"1小时 - 2小时"}, "phone": {"010-1001 010-1002"}},
	}}}
	support := []episodes.Dialogue{{Turns: []episodes.Turn{
		{Text: "20-50元", Notes: &episodes.Notes{Spans: []episodes.Span{{End: 8, Domain: "cafe", Slot: "price"}}}},
	}}}
	o := NewOntology(db, support)
	for said, want := range map[string][]string{
		"去稻香小厨（北店）吧\xff":     {"稻香小厨(北店)"},
		"玩3小时-4小时，花50到100元":  {"3小时 - 4小时", "50-100元"},
		"打010-1001、010-1002": {"010-1001 010-1002"},
		"稻香":                 nil,
	} {
		var got []string
		for _, m := range o.Mentions(said) {
			got = append(got, m.Value)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q mentions %q, want %q", said, got, want)
		}
	}
}

func TestAProbeScoresASampleAsIfItWereLeftOut(t *testing.T) {
	samples := func() []*sample {
		return []*sample{
			{vector: []float64{1, 0, 1}, labels: []string{"a"}}, {vector: []float64{0.8, 0.6, 1}, labels: []string{"a"}},
			{vector: []float64{0, 1, 1}, labels: []string{"b"}}, {vector: []float64{0.6, 0.8, 1}, labels: []string{"b"}},
		}
	}
	all, rest := samples(), samples()
	with, without := fitProbe(all), fitProbe(rest[:3])
	without.apply(rest[3])
	if got, want := fmt.Sprintf("%.6f", with.score(all[3], "b")), fmt.Sprintf("%.6f", without.score(rest[3], "b")); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// trip has the user give a day for one domain and then for another, and has the system offer a time that may be taken.
func trip(hotelDay, trainDay, time string, taken bool) (d episodes.Dialogue) {
	var belief []episodes.SlotValue
	add := func(speaker episodes.Speaker, a episodes.Act, enters ...string) {
		if enters != nil {
			belief = append(slices.Clip(belief), episodes.SlotValue{Domain: a.Domain, Slot: enters[0], Values: enters[1:]})
		}
		n := &episodes.Notes{Acts: []episodes.Act{a}}
		if speaker == episodes.User {
			n.Belief = belief
		}
		d.Turns = append(d.Turns, episodes.Turn{Speaker: speaker, Notes: n})
	}
	add(episodes.User, episodes.Act{Intent: "inform", Domain: "hotel", Slot: "day", Value: hotelDay}, "day", hotelDay)
	add(episodes.User, episodes.Act{Intent: "inform", Domain: "train", Slot: "day", Value: trainDay}, "day", trainDay)
	add(episodes.System, episodes.Act{Intent: "offer", Domain: "train", Slot: "time", Value: time})
	if taken {
		add(episodes.User, episodes.Act{Intent: "accept", Domain: "train"}, "time", time)
	} else {
		add(episodes.User, episodes.Act{Intent: "decline", Domain: "train"})
	}
	return d
}

func TestATrackerKeepsDomainsApartAndLearnsWhenAnOfferCounts(t *testing.T) {
	support := []episodes.Dialogue{trip("monday", "friday", "9:15", true), trip("sunday", "monday", "8:00", false)}
	o := NewOntology(Database{}, support)
	read := func(d episodes.Dialogue) (turns []Turn) {
		for _, turn := range d.Turns {
			turns = append(turns, o.Wordless(turn.Speaker, turn.Notes.Acts))
		}
		return turns
	}
	k := o.NewTracker(support, [][]Turn{read(support[0]), read(support[1])})
	for _, taken := range []bool{true, false} {
		d := trip("tuesday", "saturday", "17:40", taken)
		if got, want := k.Follow(nil, 0, read(d)), stateOf(d.Turns[3].Notes.Belief); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
