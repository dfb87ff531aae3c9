package retrieval

import (
	"fmt"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/text"
	"metatrain/model/matcher"
)

// statement is one of the system's turns in the support set, with the evidence of whose it is.
type statement struct {
	Citation
	text     string
	kept     string   // the words that it has in any dialogue
	customer string   // the same for two dialogues only if their users say the same
	echoes   []string // words that it repeats from its own customer, and that no other dialogue has
	own      []string // values that came from the system itself
	verdict
	words bool // a result, which another dialogue's own result must then fill

	public   bool   // by the owner's mark
	withheld string // the reason, if it is
}

// verdict is a learned head's, and may be neither. With no head, only a question in common words is general.
type verdict struct{ general, personal bool }

// The chance of being personal up to which a statement is general: at first; once the customer has given a value, or where it
// holds one; and if it then has a name or a number too. From surelyPersonal on, even one that two customers were told is personal.
const (
	mostlyGeneral  = 0.5
	surelyGeneral  = 0.2
	plainlyGeneral = 0.05
	surelyPersonal = 0.9
)

func general(e *matcher.Example) bool {
	chance := e.Acts[matcher.Personal]
	identified := len(e.Before.Values) > 0 || slices.ContainsFunc(e.Before.Turns, func(t *matcher.Turn) bool {
		return t.Role == matcher.System && t.Acts[matcher.Personal] > surelyPersonal
	})
	switch {
	case identified && slices.ContainsFunc(text.Words(e.Text), func(w text.Word) bool { return isUnfilledName(e, w) }):
		return chance < plainlyGeneral
	case identified || len(e.Own()) > 0:
		return chance < surelyGeneral
	}
	return chance < mostlyGeneral
}

// isUnfilledName reports whether a word is a name or a number that an example would keep in any dialogue.
func isUnfilledName(e *matcher.Example, w text.Word) bool {
	return text.LooksNamed(e.Text, w) && !slices.ContainsFunc(e.Places, func(p matcher.Place) bool { return p.Grounded() && p.Start <= w.Start && w.End <= p.End })
}

// statements returns the system's. verdicts, if not nil, are a head's on a table's answers.
func (x *Index) statements(verdicts map[string]verdict) (all []statement) {
	if x.dialogues == nil {
		return plainStatements(x.parts.Support, verdicts)
	}
	customers := list.Map(list.Map(x.parts.Support, usersPart), episodes.Dialogue.Digest)
	var readBacks []*matcher.Example // the first 16 wordings
	for _, e := range x.dialogues.Examples() {
		if e.Role != matcher.System {
			continue
		}
		worded := e // The tagger may find a value in one use of a wording and not in another.
		if leadsWith(e.Turn, matcher.Confirm, matcher.Offer) && len(e.Own()) == 0 {
			if i := slices.IndexFunc(readBacks, func(r *matcher.Example) bool { return holdsWording(e, r) && holdsWording(r, e) }); i >= 0 {
				worded = readBacks[i]
			} else if len(readBacks) < 16 {
				readBacks = append(readBacks, e)
			}
		}
		s := statement{Citation: *x.citation(e), text: e.Text, customer: customers[e.Dialogue], echoes: x.dialogues.Echoes(e), words: e.WordsResult()}
		s.kept = worded.Template() + "\n" + text.Key(strings.Join(e.Own(), " "))
		// A question or a confirmation states nothing, and its values are this dialogue's.
		s.general = general(e) || leadsWith(e.Turn, matcher.Request, matcher.Confirm) && len(text.Sentences(e.Text)) == 1 && len(e.Own()) == 0
		s.personal = e.Acts[matcher.Personal] > surelyPersonal && !s.words && e.Acts.Lead() != matcher.Success && e.Before.Last().Role != matcher.Result
		if !e.Pinned() && e.Acts.Lead() != matcher.Request || !s.general { // a price or a list of choices is the business's own
			s.own = e.Own()
		}
		all = append(all, s)
	}
	return all
}

// holdsWording reports whether a turn has all the words of another's template.
func holdsWording(e, other *matcher.Example) bool {
	return !slices.ContainsFunc(strings.Split(other.Template(), "_"), func(part string) bool { return text.Key(part) != "" && !text.Holds(e.Text, part) })
}

// plainStatements go by structure alone, or by that and a verdict on each of a table's answers.
func plainStatements(support []episodes.Dialogue, verdicts map[string]verdict) (all []statement) {
	holders := holdersOf(support)
	for _, d := range support {
		customer, given := usersPart(d).Digest(), map[string]bool{}
		for i, turn := range d.Turns {
			if turn.Speaker == episodes.User {
				for _, word := range text.Folded(turn.Text) {
					given[word] = true
				}
				continue
			}
			s := statement{Citation: Citation{d.ID, i}, text: turn.Text, kept: text.Key(turn.Text), customer: customer}
			common := true
			for _, w := range text.Words(turn.Text) {
				word := turn.Text[w.Start:w.End]
				folded := strings.ToLower(word)
				if common = common && holders[folded] != 1; given[folded] && holders[folded] == 1 && (verdicts == nil || text.LooksNamed(turn.Text, w)) {
					s.echoes = append(s.echoes, word)
				}
			}
			if s.verdict = verdicts[turn.Text]; verdicts == nil {
				s.general = common && !slices.ContainsFunc(text.Sentences(turn.Text), func(sentence string) bool { return !text.IsQuestion(sentence) })
			}
			all = append(all, s)
		}
	}
	return all
}

// holdersOf counts the dialogues that have each word.
func holdersOf(support []episodes.Dialogue) map[string]int {
	holders := map[string]int{}
	for _, d := range support {
		for _, word := range list.Set(text.Folded(contentOf(d))) {
			holders[word]++
		}
	}
	return holders
}

// usersPart returns a dialogue of the user's turns alone.
func usersPart(d episodes.Dialogue) episodes.Dialogue {
	return episodes.Dialogue{Turns: list.Where(d.Turns, func(t episodes.Turn) bool { return t.Speaker == episodes.User })}
}

func contentOf(d episodes.Dialogue) string {
	var all strings.Builder
	for _, turn := range d.Turns {
		all.WriteString(turn.Text + "\n")
	}
	for _, l := range d.Lookups {
		fmt.Fprintf(&all, "%s\n%s\n", l.Constraints, l.Result)
	}
	return all.String()
}
