package matcher

import (
	"slices"
	"strings"
	"testing"

	"metatrain/episodes"
	"metatrain/internal/text"
)

func fieldOf(key, value string) *Mention {
	return &Mention{Key: key, Text: value, folded: text.Key(value)}
}

func TestAGeneratorsReplyGetsItsValuesFromThePromptAlone(t *testing.T) {
	p := Prompt{fields: []*Mention{fieldOf("street_address", "4 Quay Lane [rear]"), fieldOf("hasWifi", "False")}, values: []string{"Ann Lee", "5 pm"}}
	for written, want := range map[string]string{
		"They are at [street address].":                    "They are at 4 Quay Lane [rear].",
		"[has wifi: false] No wifi, sorry.":                "No wifi, sorry.",
		"A kite for Ann Lee at 5 pm. Is that right?":       "A kite for Ann Lee at 5 pm. Is that right?",
		"[has wifi: true] Yes, there is wifi.":             "",
		"[has wifi: false] It is booked.":                  "",
		"It is [street address], at [street address].":     "",
		"Call them on [phone number].":                     "",
		"They are at [street address], and it costs $5.":   "",
		"They are at [street address], next to the Odeon.": "",
		"A kite for Ann Lee at _?":                         "",
		"They are at [street address":                      "",
		abstain:                                            "",
	} {
		if got, _ := p.Fill(written); got != want {
			t.Errorf("%q is filled as %q, want %q", written, got, want)
		}
	}
}

func TestMeritCountsWhatIsDueAndWhatIsNeedless(t *testing.T) {
	address, phone, city := fieldOf("address", "4 Quay Lane"), fieldOf("phone", "555-0101"), fieldOf("city", "Hull")
	p := Prompt{due: []due{{address, 3}, {phone, 2}, {city, -1}}}
	got := []float64{p.Merit("It is at 4 Quay Lane, Hull.", nil), p.Merit("", []*Mention{address, phone}), p.MostMerit()}
	if !slices.Equal(got, []float64{2, 5, 5}) {
		t.Errorf("the merits are %v", got)
	}
}

func TestAPromptHoldsNoValueOfAResultOrOfAnotherCustomer(t *testing.T) {
	m, d := randomMatcher(t, tinyEncoder(t)), orders()[0]
	s := must(m.Read(t.Context(), orders()[1:6], nil))
	for _, e := range s.examples {
		e.Before.Last().Acts[Failure] = 0 // No label says so of a result, and this matcher is random.
	}
	after := func(result string) (Prompt, State) {
		start := episodes.Dialogue{Turns: d.Turns[:5], Lookups: slices.Clone(d.Lookups)}
		start.Lookups[0].Result = []byte(result)
		state := must(s.Track(t.Context(), start))
		state.Last().Acts = Acts{}
		return must(s.Prompt(state, func(*Example) bool { return true })), state
	}
	p, state := after(`{"code": "K07", "trace": "db-7"}`)
	var read []string
	for _, turn := range p.Turns {
		read = append(read, turn.Text)
	}
	if got := strings.Join(read, "\n"); !strings.Contains(got, "[code]") || !strings.HasSuffix(got, "order kite: done | code") || strings.ContainsAny(got, "0123456789") {
		t.Errorf("the prompt is %q", got)
	}
	truths := movesOf(-1, must(m.turnsOf(d)))
	if target := p.target(d, state, truths[len(truths)-1]); target != "Your code is [code]." || !s.Plain(state.Last()) {
		t.Errorf("the target is %q", target)
	}
	if p, state = after(`{"error": "db-7 is down"}`); !p.Failed || len(p.fields) > 0 || s.Plain(state.Last()) {
		t.Errorf("after an error the prompt is %+v", p)
	}
}
