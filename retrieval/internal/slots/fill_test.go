package slots

import "testing"

func TestTheWordsBeforeADateSuitIt(t *testing.T) {
	for _, c := range []struct{ before, was, is, want string }{
		{"See you on ", "Friday", "tomorrow", "See you tomorrow"},
		{"See you ", "tomorrow", "Friday", "See you on Friday"},
		{"See you later ", "today", "next Monday", "See you next Monday"},
		{"See you later ", "today", "May 9th", "See you on May 9th"},
		{"See you later ", "today", "today", "See you later today"},
	} {
		if got, _ := agree(c.before, &Mention{Text: c.was, Kind: Date, key: Key(c.was)}, c.is, "."); got != c.want {
			t.Errorf("%q with %q is %q, want %q", c.before+c.was, c.is, got, c.want)
		}
	}
}
