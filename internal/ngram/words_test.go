package ngram

import (
	"slices"
	"testing"
)

func TestWords(t *testing.T) {
	for text, want := range map[string][]string{
		"":                     nil,
		" \t\n":                nil,
		" Two  Words,\tplease": {"Two", "Words,", "please"},
		"café naïve":           {"café", "naïve"},
		"人均50元，有WiFi吗？":        {"人", "均", "50", "元", "，", "有", "WiFi", "吗", "？"},
		"はい\u3000OK":           {"は", "い", "OK"},
		"bad\xffbyte here":     {"bad\xffbyte", "here"},
	} {
		if got := Words(text); !slices.Equal(got, want) {
			t.Errorf("Words(%q) = %q, want %q", text, got, want)
		}
	}
}
