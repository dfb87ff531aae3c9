package retrieval

import (
	"strings"
	"testing"

	"metatrain/model/matcher"
)

func TestAGeneratorMayClaimOnlyWhatHasHappened(t *testing.T) {
	turn := func(role matcher.Role, act matcher.Act) *matcher.Turn {
		turn := &matcher.Turn{Role: role}
		turn.Acts[act] = 1
		return turn
	}
	yes, question, result := turn(matcher.User, matcher.Yes), turn(matcher.User, matcher.Request), &matcher.Turn{Role: matcher.Result}
	for name, c := range map[string]struct {
		turns   []*matcher.Turn
		says    matcher.Act
		failed  bool
		fields  int
		allowed bool
	}{
		"success after a yes and a result": {[]*matcher.Turn{yes, result}, matcher.Success, false, 0, true},
		"success with no result":           {[]*matcher.Turn{yes}, matcher.Success, false, 1, false},
		"success with no yes":              {[]*matcher.Turn{question, result}, matcher.Success, false, 1, false},
		"success after a failure":          {[]*matcher.Turn{yes, result}, matcher.Success, true, 0, false},
		"failure after a failure":          {[]*matcher.Turn{yes, result}, matcher.Failure, true, 0, true},
		"failure after a success":          {[]*matcher.Turn{yes, result}, matcher.Failure, false, 0, false},
		"an answer from a field":           {[]*matcher.Turn{question}, matcher.Inform, false, 1, true},
		"an answer from nowhere":           {[]*matcher.Turn{question}, matcher.Inform, false, 0, false},
	} {
		q := &Query{index: new(Index), state: &dialogueState{State: matcher.State{Turns: c.turns, User: c.turns[0]}}}
		read := turn(matcher.System, c.says)
		alone := read.Acts
		if c.failed {
			read = turn(matcher.System, matcher.Failure) // as it seems in its context
		}
		p := Proposal{refined: &refined{read, alone, matcher.Prompt{Failed: c.failed}, c.fields}}
		if allowed := grounded(q, p) && hasConsent(q, p); allowed != c.allowed {
			t.Errorf("%s: allowed is %v", name, allowed)
		}
	}
}

func TestAGeneratorMayNeitherInventAValueNorRepeatWhatIsWithheld(t *testing.T) {
	p := &privacy{statements: map[Citation]statement{{"1", 1}: {text: "Your biopsy was benign.", withheld: "personal"}}}
	p.secret = func() map[string]bool { return p.secrets(nil) }
	q := &Query{index: &Index{privacy: p}, told: " send it today "}
	for reply, want := range map[string]bool{"Your order was sent today": true, "Your order was sent yesterday": false, "The biopsy was benign today": false} {
		read := &matcher.Turn{Mentions: []*matcher.Mention{{Text: reply[strings.LastIndex(reply, " ")+1:]}}}
		if got := ownValues(q, Proposal{Candidate: Candidate{Text: reply}, refined: &refined{Turn: read}}); got != want {
			t.Errorf("%q: allowed is %v", reply, got)
		}
	}
}
