package retrieval

import (
	"slices"
	"testing"

	"metatrain/episodes"
)

// alternating makes turns of the texts, the system first.
func alternating(texts ...string) []episodes.Turn {
	turns, speaker := make([]episodes.Turn, len(texts)), episodes.System
	for i, text := range texts {
		turns[i], speaker = episodes.Turn{Speaker: speaker, Text: text}, speaker.Other()
	}
	return turns
}

func TestLexicalNearest(t *testing.T) {
	support := []episodes.Dialogue{
		{Turns: alternating("Welcome", "a bike", "What is the size?", "large", "What is the colour?", "green")},
		{Turns: alternating("Hello", "a lock", "What is the address?", "Elm Street")},
		{Turns: alternating("您好", "订餐", "请问几位用餐？", "三位", "请问几点到店？", "七点")},
	}
	for _, c := range []struct {
		name    string
		speaker episodes.Speaker
		history []string
		want    []string
	}{
		{"case and punctuation are ignored", episodes.User, []string{"COLOUR!"}, []string{"green"}},
		{"a rare word beats common ones", episodes.User, []string{"what is the welcome"}, []string{"a bike"}},
		{"only two turns count", episodes.User, []string{"size size size", "hm", "address"}, []string{"Elm Street"}},
		{"Chinese by characters", episodes.User, []string{"您几点到？"}, []string{"七点"}},
		{"ties go by place", episodes.User, []string{"x", "y", "z"}, []string{"large", "Elm Street", "三位"}},
		{"an opening", episodes.System, nil, []string{"Welcome", "Hello", "您好"}},
	} {
		got := NewLexical(support, c.speaker).Nearest(alternating(c.history...), len(c.want))
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
	if got := NewLexical(support, episodes.Both).Nearest(nil, 100); len(got) != 16 {
		t.Errorf("got %d replies of both speakers, want all 16", len(got))
	}
	if got := NewLexical(nil, episodes.User).Nearest(alternating("hi"), 3); len(got) != 0 {
		t.Errorf("an empty index returned %q", got)
	}
}
