package slots

import (
	"fmt"
	"strings"
	"testing"
)

func TestValuesAreFoundWhole(t *testing.T) {
	for text, want := range map[string]string{
		"That comes to $19.99.":                          "amount $19.99",
		"Send 1,250 dollars to Amir's savings account.":  "amount 1,250 dollars|name Amir",
		"two hundred and fifty bucks":                    "amount two hundred and fifty bucks",
		"Half past six in the evening, on March 3rd":     "time Half past six in the evening|date March 3rd",
		"at 7 on the 12th of June for four people":       "time 7|date the 12th of June|number four",
		"Is 9:15 a.m. next Friday free?":                 "time 9:15 a.m.|date next Friday",
		"Call (020) 555-0199 or write to jo@example.org": "phone (020) 555-0199|email jo@example.org",
		"Order AB-2041 goes to 14 Mill Lane.":            "code AB-2041|address 14 Mill Lane",
		"No.Try Rose & Crown or Dr. Ada Okoye":           "name Rose & Crown|name Dr. Ada Okoye",
		"I found 4 Thai places, and 3 Bells Inn is one":  "number 4|name Thai|name 3 Bells Inn",
		"Twelve.":                         "number Twelve",
		"That is a good one. PLEASE HELP": "",
		"A table for one at Studio 54":    "number one|name Studio 54",
		"我要订3个位子":                         "number 3",
	} {
		var got []string
		for _, m := range (lexicon{}).scanner(text, nil).scan(false) {
			got = append(got, fmt.Sprint(m.Kind, " ", m.Text))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestWordingsOfOneValue(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"quarter to 8 in the evening", "7:45 pm"}: true, {"19:00", "7pm"}: true, {"noon", "12 pm"}: true, {"7 am", "7 pm"}: false,
		{"sixteen hundred dollars", "$1,600"}: true, {"$19", "$19.99"}: false, {"2", "$2"}: false, {"2", "2 pm"}: false,
		{"San Fran", "San Francisco"}: true, {"Ann", "Anna"}: false, {"555 010 7788", "555-010-7788"}: true,
	} {
		if got := same(mentionOf(pair[0]), mentionOf(pair[1])); got != want {
			t.Errorf("%q are the same: %v", pair, got)
		}
	}
}

func TestOutcomesAndStances(t *testing.T) {
	for text, want := range map[string]Act{
		"Your table is booked.": Success, "Done! Anything else?": Success, "I've sent it.": Success, "Shall I get it booked?": None,
		"Please confirm that it is booked for two.": None, "Sorry, we are fully booked.": None, "I wasn't able to book it.": Failure,
	} {
		if got := outcomeOf(text); got != want {
			t.Errorf("%q has the outcome %d, want %d", text, got, want)
		}
	}
	for text, want := range map[string]Stance{
		"Yep": Assent, "That will do.": Assent, "No problem": Assent, "Nope": Refusal, "I'd rather not": Refusal, "Absolutely not": Refusal, "OK, never mind": Refusal,
		"That isn’t right": Refusal, "Is there parking?": Neutral,
	} {
		if got := stanceOf(text); got != want {
			t.Errorf("%q has the stance %d, want %d", text, got, want)
		}
	}
}
