package retrieval

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"sync"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/text"
	"metatrain/model/matcher"
)

// Verdicts are an owner's marks.
type Verdicts struct {
	Public  []string `json:"public,omitempty"`  // statements and values that anyone may be told
	Private []string `json:"private,omitempty"` // those that only a customer who has said them may
	// Kept are digests of what has been withheld, which stays so whatever edits follow.
	Kept []string `json:"kept,omitempty"`
}

// digest identifies in [Verdicts.Kept] a statement by its key, a word that it echoes, or with no key a secret run, without holding them.
func digest(key, part string) string {
	sum := sha256.Sum256([]byte(key + "\n" + text.Key(part)))
	return hex.EncodeToString(sum[:8])
}

// privacy decides what of the support set a stranger may be told.
type privacy struct {
	Verdicts
	texts      map[string]bool // of the withheld statements
	statements map[Citation]statement
	// secret has the words of one dialogue alone, and the words and runs of three of withheld statements, that no sayable statement has.
	secret func() map[string]bool
}

func (p *privacy) withholds(c Citation) bool { return p.statements[c].withheld != "" }

// keeps reports whether a digest is among those of [Verdicts.Kept].
func (p *privacy) keeps(key, part string) bool {
	_, found := slices.BinarySearch(p.Kept, digest(key, part))
	return found
}

// privacyOf judges the statements.
func privacyOf(parts Parts, statements []statement) *privacy {
	p := &privacy{Verdicts: Verdicts{parts.Public, parts.Private, list.Set(parts.Kept)}, texts: map[string]bool{}, statements: map[Citation]statement{}}
	p.secret = sync.OnceValue(func() map[string]bool { return p.secrets(parts.Support) })
	public, private := list.Group(p.Public, text.Key), list.Group(p.Private, text.Key)
	inPublic := func(words string) bool {
		return slices.ContainsFunc(p.Public, func(mark string) bool { return text.Holds(mark, words) })
	}
	first, repeated, doubted := map[string]string{}, map[string]bool{}, map[string]bool{}
	for _, s := range statements {
		for _, words := range []string{s.kept, s.text} {
			first[words] = cmp.Or(first[words], s.customer)
			repeated[words], doubted[words] = repeated[words] || first[words] != s.customer, doubted[words] || !s.personal
		}
	}
	for _, s := range statements {
		key := text.Key(s.text)
		for word := range strings.SplitSeq(key, " ") {
			if len(p.Kept) > 0 && word != "" && p.keeps(key, word) && !text.Holds(strings.Join(s.echoes, " "), word) {
				s.echoes = append(s.echoes, word)
			}
		}
		s.public = public[key] != nil
		s.echoes = slices.DeleteFunc(s.echoes, func(word string) bool { return s.public || inPublic(word) })
		// Two customers were told it, and a head was not sure each time that it is personal.
		shared := repeated[s.kept] && doubted[s.kept] || repeated[s.text] && doubted[s.text]
		switch holds := slices.ContainsFunc(s.own, func(value string) bool { return !inPublic(value) }); {
		case s.public:
		case private[key] != nil:
			s.withheld = "marked private"
		case !shared && holds:
			s.withheld = "holds a value that only its own customer was told"
		case !shared && !s.words && !s.general && s.personal:
			s.withheld = "judged to be personal"
		case !shared && !s.words && !s.general:
			s.withheld = "not shown to be general"
		case p.keeps(key, "") && (holds || len(s.own) == 0): // unless the owner has released its values
			s.withheld = "withheld before an edit"
		}
		p.statements[s.Citation], p.texts[s.text] = s, p.texts[s.text] || s.withheld != ""
	}
	return p
}

// runsOf returns a text's words, and its runs of three.
func runsOf(s string) []string {
	words := text.Folded(s)
	for i, n := 0, len(words); i+3 <= n; i++ {
		words = append(words, strings.Join(words[i:i+3], " "))
	}
	return words
}

func (p *privacy) secrets(support []episodes.Dialogue) map[string]bool {
	secret, askers := map[string]bool{}, holdersOf(list.Map(support, usersPart))
	for word, n := range holdersOf(support) {
		secret[word] = n == 1
	}
	for _, s := range p.statements {
		for _, run := range runsOf(s.text) {
			secret[run] = secret[run] || s.withheld != "" && askers[run] < 2
		}
	}
	for _, s := range p.statements {
		for _, run := range runsOf(s.text) {
			// A matched statement's values are replaced before it is said, so they are not public.
			if s.withheld == "" && (s.public || !slices.ContainsFunc(s.echoes, func(echo string) bool { return text.Holds(run, echo) }) && text.Holds(s.kept, run)) {
				secret[run] = false
			}
		}
	}
	return secret
}

// allows reports whether a proposal tells nothing of another customer's. A customer's own words may always be said back.
func (p *privacy) allows(q *Query, proposal Proposal) bool {
	said := proposal.key()
	untold := func(words string) bool { return !strings.Contains(q.told, " "+text.Key(words)+" ") }
	if slices.ContainsFunc(p.Private, func(mark string) bool { return text.Holds(said, mark) && untold(mark) }) {
		return false
	}
	if proposal.Call != nil {
		return true
	} else if proposal.match != nil || q.index.table != nil && proposal.Source == Retrieved && proposal.From != nil {
		return !p.withholds(*proposal.From) && !slices.ContainsFunc(p.statements[*proposal.From].echoes, untold)
	}
	return !p.texts[said] && !slices.ContainsFunc(runsOf(said), func(run string) bool {
		if proposal.refined != nil && !strings.Contains(run, " ") {
			return false // Its generator has read sayable statements alone, so a single word is its own.
		}
		secret, known := p.secret()[run]
		return (secret || !known && p.keeps("", run)) && untold(run)
	})
}

// Withheld is a statement of the support set that a bot tells to no one.
type Withheld struct {
	Text   string   `json:"text"`
	Reason string   `json:"reason"`
	From   Citation `json:"from"`
}

// Withheld lists them in the support set's order, each once.
func (x *Index) Withheld() (all []Withheld) {
	for _, d := range x.parts.Support {
		for i, turn := range d.Turns {
			if s := x.privacy.statements[Citation{d.ID, i}]; s.withheld != "" || len(s.echoes) > 0 {
				all = append(all, Withheld{turn.Text, cmp.Or(s.withheld, fmt.Sprintf("told only to a customer who has said %q", strings.Join(s.echoes, " "))), s.Citation})
			}
		}
	}
	return list.FirstOfEach(all, func(w Withheld) string { return w.Text })
}

// Keeping returns the verdicts under which all that is withheld now stays so. With secrets they also bar the words
// of it, for a model that was fine-tuned on a dialogue that is to go.
func (x *Index) Keeping(secrets bool) Verdicts {
	p, kept := x.privacy, slices.Clone(x.privacy.Kept)
	for _, s := range p.statements {
		if s.withheld != "" {
			kept = append(kept, digest(text.Key(s.text), ""))
		}
		for _, word := range s.echoes {
			kept = append(kept, digest(text.Key(s.text), word))
		}
	}
	if secrets {
		for run, secret := range p.secret() {
			if secret {
				kept = append(kept, digest("", run))
			}
		}
	}
	return Verdicts{p.Public, p.Private, list.Set(kept)}
}

// Value is a name, an amount, a date or the like that the support set mentions.
type Value struct {
	Text    string `json:"text"`
	Kind    string `json:"kind"`    // its slot
	Private bool   `json:"private"` // it is taken for a customer's, and is told to no other
}

// Values lists those that the owner has marked private, and then those that the matcher has found in the system's turns, by slot.
func (x *Index) Values() []Value {
	var found []Value
	if x.dialogues != nil {
		for _, e := range x.dialogues.Examples() {
			for _, place := range e.Places {
				if e.Role == matcher.System && place.Slot >= 0 {
					private := !slices.Contains(e.Own(), place.Text) || x.privacy.withholds(*x.citation(e))
					found = append(found, Value{place.Text, x.dialogues.SlotName(place.Slot), private})
				}
			}
		}
	}
	key := func(v Value) string { return text.Key(v.Text) }
	found = slices.SortedStableFunc(slices.Values(list.FirstOfEach(found, key)), func(a, b Value) int { return strings.Compare(a.Kind, b.Kind) })
	return list.FirstOfEach(append(list.Map(x.privacy.Private, func(mark string) Value { return Value{mark, "marked", true} }), found...), key)
}
