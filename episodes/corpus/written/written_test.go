package written

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"metatrain/episodes"
)

// checker validates the templates of one language.
type checker struct {
	*testing.T
	*script
}

// pool checks that there are templates, and that each is well formed, always has the placeholders
// needed, and has no others but those allowed. The name "" stands for {}.
func (c checker) pool(where string, templates, needed []string, allowed ...string) {
	c.Helper()
	if len(templates) == 0 {
		c.Errorf("%s is missing", where)
	}
	for _, template := range templates {
		always := optional.ReplaceAllString(template, "")
		rest := alternatives.ReplaceAllString(placeholder.ReplaceAllString(template, ""), "")
		rest = optional.ReplaceAllStringFunc(rest, func(part string) string { return part[1 : len(part)-1] })
		if strings.ContainsAny(rest, "[](){}|") || strings.TrimSpace(always) == "" {
			c.Errorf("%s: %q has unbalanced or nested brackets, or may be empty", where, template)
		}
		for _, name := range placeholder.FindAllString(template, -1) {
			if name := strings.Trim(name, "{}"); !slices.Contains(needed, name) && !slices.Contains(allowed, name) {
				c.Errorf("%s: %q cannot have {%s}", where, template, name)
			}
		}
		for _, name := range needed {
			if !strings.Contains(alternatives.ReplaceAllString(always, ""), "{"+name+"}") {
				c.Errorf("%s: %q needs {%s}", where, template, name)
			}
		}
	}
}

func (c checker) values(where string, values []string) {
	c.Helper()
	distinct := map[string]bool{}
	for _, v := range values {
		if distinct[strings.ToLower(v)] = true; v == "" || v != strings.TrimSpace(v) || strings.ContainsAny(v, "[]{}|") {
			c.Errorf("%s: %q is no plain value", where, v)
		}
	}
	if len(distinct) < 2 {
		c.Errorf("%s needs two values or more", where)
	}
}

func (c checker) shared() {
	for _, kind := range strings.Fields("first_name last_name day time count amount city address") {
		c.values("kinds."+kind, c.Kinds[kind])
	}
	plain := strings.Fields("yes no cancel_yes cancel_no unclear stall abandon person thanks bye greet aside off_topic accept decline")
	for _, name := range plain {
		c.pool("user."+name, c.User[name], nil)
	}
	c.pool("user.answer", c.User["answer"], []string{""})
	c.pool("user.introduce", c.User["introduce"], []string{""})
	c.pool("user.contrast", c.User["contrast"], []string{"", "x"})
	c.pool("user.change", c.User["change"], []string{""}, "x")
	if !slices.ContainsFunc(c.User["change"], func(t string) bool { return strings.Contains(optional.ReplaceAllString(t, ""), "{x}") }) {
		c.Error("user.change needs a template with {x}")
	}
	system := strings.Fields("change dropped more bye greet fallback handover error")
	for _, name := range system {
		c.pool("system."+name, c.System[name], nil)
	}
	if len(c.User) > len(plain)+4 || len(c.System) > len(system) {
		c.Errorf("a pool is unknown among %q and %q", slices.Sorted(maps.Keys(c.User)), slices.Sorted(maps.Keys(c.System)))
	}
	if len(c.Statements.General) == 0 || len(c.Statements.Personal) == 0 || len(c.Services) == 0 {
		c.Error("general statements, personal statements or services are missing")
	}
	for _, pair := range slices.Concat(c.Statements.General, c.Statements.Personal) {
		if pair[0] == "" || pair[1] == "" || strings.ContainsAny(pair[0]+pair[1], "[]{}|") {
			c.Errorf("the statement %q is not two plain texts", pair)
		}
	}
}

func (c checker) service(s service) {
	for name, slot := range s.Slots {
		where := s.Name + "." + name
		if len(slot.Values) > 0 {
			c.values(where, slot.Values)
		} else if slot.Kind != "person" && slot.Kind != "email" && shapes[slot.Kind] == nil && c.Kinds[slot.Kind] == nil {
			c.Errorf("%s needs values or a known kind", where)
		}
		if name == "x" || name == "change" || name == "intent" || name == "other" {
			c.Errorf("%s has a reserved name", where)
		}
		if len(slot.Ask)+len(slot.Say) > 0 {
			c.pool(where+".say", slot.Say, []string{""}, "x")
		}
		if len(slot.Ask) > 0 {
			c.pool(where+".ask", slot.Ask, nil)
		}
	}
	for _, in := range s.Intents {
		c.intent(s, in)
	}
	if len(s.Facts) == 0 || !slices.ContainsFunc(s.Intents, s.opens) {
		c.Errorf("%s needs facts, and an intent to begin with", s.Name)
	}
	for _, f := range s.Facts {
		c.pool(s.Name+".facts.ask", f.Ask, nil)
		c.pool(s.Name+".facts.near", f.Near, nil)
		c.pool(s.Name+".facts.answer", []string{f.Answer}, nil)
	}
}

func (c checker) intent(s service, in intent) {
	where, all := s.Name+"."+in.Name, slices.Concat(in.Slots, in.Returns)
	for _, name := range all {
		if _, ok := s.Slots[name]; !ok {
			c.Errorf("%s has the unknown slot %s", where, name)
		}
	}
	if !s.opens(in) && !slices.ContainsFunc(s.Intents, func(search intent) bool { return search.Then == in.Name }) {
		c.Errorf("%s is never played: it needs open and an ask for each slot, or a search that leads to it", where)
	}
	if len(in.Open) > 0 {
		c.pool(where+".open", in.Open, nil, in.Slots...)
	}
	if len(in.Confirm) > 0 {
		for _, template := range in.Confirm {
			var needed []string
			if placeholder.MatchString(template) {
				needed = in.Slots
			}
			c.pool(where+".confirm", []string{template}, needed)
		}
		c.pool(where+".agree", in.Agree, nil)
		c.pool(where+".refuse", in.Refuse, nil)
	}
	c.pool(where+".failed", in.Failed, nil, in.Slots...)
	if len(in.Offer) == 0 {
		c.pool(where+".done", in.Done, nil, all...)
		return
	}
	c.pool(where+".offer", in.Offer, nil, all...)
	next := slices.IndexFunc(s.Intents, func(next intent) bool { return next.Name == in.Then && len(next.Confirm) > 0 })
	if next < 0 || len(in.Confirm) > 0 {
		c.Errorf("%s is a search, so it has no confirm, and its then names a transaction", where)
		return
	}
	for _, name := range s.Intents[next].Slots {
		if !slices.Contains(all, name) && len(s.Slots[name].Ask) == 0 {
			c.Errorf("%s.%s needs an ask", s.Name, name)
		}
	}
}

func TestLanguages(t *testing.T) {
	var dialogues, statements int // of all languages, since a small one's rate is mostly chance
	for _, language := range languages() {
		t.Run(language, func(t *testing.T) {
			s := read(language)
			c := checker{t, s}
			c.shared()
			for _, service := range s.Services {
				c.service(service)
			}
			if !t.Failed() {
				played := slices.DeleteFunc(s.dialogues(Multilingual), isDrill)
				dialogues, statements = dialogues+len(played), statements+checkDialogues(t, played)
			}
		})
	}
	if rate := float64(statements) / float64(dialogues); rate < 0.95 || rate > 1.15 {
		t.Errorf("a dialogue has %.2f statements, want about one", rate)
	}
}

var english = sync.OnceValue(func() []episodes.Dialogue { return read("en").dialogues(English) })

func isDrill(d episodes.Dialogue) bool { return len(d.Turns) < 2 || d.Turns[1].Notes == nil }

func TestADrillLabelsItsAnswersAlone(t *testing.T) {
	acts := map[string]int{}
	for _, d := range english() {
		for i := 2; isDrill(d) && i < len(d.Turns); i += 2 {
			if d.Turns[i-1].Notes != nil || d.Turns[i].Speaker != episodes.User {
				t.Fatalf("%s: turn %d is no answer to an unlabelled read-back", d.ID, i)
			}
			acts[d.Turns[i].Notes.Acts[0].Intent]++
		}
	}
	if min(acts["AFFIRM"], acts["NEGATE"], acts["UNCLEAR"]) < 1000 {
		t.Errorf("the drills' answers are %v, want a thousand of each kind", acts)
	}
}

// checkDialogues returns how many statements they have.
func checkDialogues(t *testing.T, dialogues []episodes.Dialogue) (statements int) {
	ids := map[string]bool{}
	for _, d := range dialogues {
		if ids[d.ID] {
			t.Fatalf("%s occurs twice: two services share a name", d.ID)
		}
		ids[d.ID] = true
		agreed := false
		for i, turn := range d.Turns {
			if turn.Text == "" || len(turn.Notes.Acts) == 0 || strings.ContainsAny(turn.Text, "[]{}|") || (turn.Speaker == episodes.User) != (i%2 == 0) {
				t.Fatalf("%s: turn %d is malformed: %q", d.ID, i, turn.Text)
			}
			for _, span := range turn.Notes.Spans {
				if said := turn.Text[span.Start:span.End]; said != span.Normal && said != strings.ToLower(span.Normal) {
					t.Fatalf("%s: %q has %q where its span has %q", d.ID, turn.Text, said, span.Normal)
				}
			}
			for _, a := range turn.Notes.Acts {
				if a.Intent == "NOTIFY_SUCCESS" && !agreed {
					t.Fatalf("%s: turn %d reports a transaction that the customer did not agree to", d.ID, i)
				}
				if a.Intent == "INFORM" && strings.HasPrefix(a.Slot, "statement:") {
					statements++
				}
			}
			agreed = slices.Contains(turn.Notes.Acts, act("AFFIRM", ""))
		}
		for _, l := range d.Lookups {
			if d.Turns[l.Before].Speaker != episodes.System || !json.Valid(l.Constraints) || !json.Valid(l.Result) {
				t.Fatalf("%s: the look-up before turn %d is malformed", d.ID, l.Before)
			}
		}
	}
	return statements
}

func TestEnglishIsTheSameOnEveryCall(t *testing.T) {
	if first := Corpus(English); len(first) == 0 || !reflect.DeepEqual(first, english()) {
		t.Error("the dialogues differ, or there are none")
	}
}
