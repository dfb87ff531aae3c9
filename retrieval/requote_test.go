package retrieval

import (
	"strings"
	"testing"

	"metatrain/episodes"
)

func said(texts ...string) (turns []episodes.Turn) {
	for i, text := range texts {
		turns = append(turns, episodes.Turn{Speaker: []episodes.Speaker{episodes.System, episodes.User}[i%2], Text: text})
	}
	return turns
}

func TestRequoting(t *testing.T) {
	const before, reply = "You could try Red Lion.", "Where is Red Lion?"
	for _, c := range []struct {
		name, before, reply string
		history             []episodes.Turn
		want                string // "" for the reply as it is
	}{
		{"words", before, reply, said("We could try Golden Cup Inn. It is near."), "Where is Golden Cup Inn?"},
		{"characters", "建议你去青山茶楼。", "青山茶楼几点开门？", said("那建议你去海风面馆，很近。"), "海风面馆几点开门？"},
		{"no neighbours in common", before, reply, said("Nothing is open."), ""},
		{"a quote that still holds", before, reply, said("Is Red Lion good?", "Yes.", "You could try the soup."), ""},
		{"a short quote", "You could try it.", "Is it good?", said("You could try soup."), ""},
		{"no history", before, reply, nil, ""},
		{"bytes that are no text", before + "\xff", "\xff\xfe" + reply, said("\xff"), ""},
		{"a very long turn", before, reply, said(strings.Repeat("You could try tea. ", 100)), ""},
	} {
		if c.want == "" {
			c.want = c.reply
		}
		if got := requote(c.reply, c.before, c.history); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestOnlySupportIsNeverRequoted(t *testing.T) {
	support := []episodes.Dialogue{{Turns: said("You could try Red Lion.", "Where is Red Lion?")}}
	for onlySupport, want := range map[bool]string{false: "Where is Golden Cup?", true: "Where is Red Lion?"} {
		s := Settings{Precedents: 1, PrecedentWeight: 1, Requote: true, OnlySupport: onlySupport}
		got := newLexicons(support, episodes.User).precedents(said("You could try Golden Cup."), s)
		if len(got) != 1 || got[0].Text != want || (got[0].Source == Generated) == onlySupport {
			t.Errorf("only_support %v: got %+v, want %q", onlySupport, got, want)
		}
	}
}
