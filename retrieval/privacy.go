package retrieval

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"sync"

	"metatrain/episodes"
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

// digest identifies in [Verdicts.Kept] a statement, a word that it echoes, or with no statement a secret run, without holding them.
func digest(statement, part string) string { return digestOfKeys(text.Key(statement), text.Key(part)) }

func digestOfKeys(statement, part string) string {
	sum := sha256.Sum256([]byte(statement + "\n" + part))
	return hex.EncodeToString(sum[:8])
}

// privacy decides what of the support set a stranger may be told.
type privacy struct {
	Verdicts
	kept            map[string]bool
	public, private map[string]bool // the marks' keys
	texts           map[string]bool // of the withheld statements
	statements      map[Citation]statement
	withheld        map[Citation]string // the reason
	// secret has the words of one dialogue alone, and the words and runs of three of withheld statements, that no sayable statement has.
	secret func() map[string]bool
}

func (p *privacy) withholds(c Citation) bool { return p.withheld[c] != "" }

// privacyOf judges the statements. verdicts, if not nil, are a head's on a table's answers.
func privacyOf(parts Parts, dialogues *matcher.Support, verdicts map[string]verdict) *privacy {
	var statements []statement
	if dialogues != nil {
		statements = matchedStatements(dialogues, parts.Support)
	} else {
		statements = plainStatements(parts.Support, verdicts)
	}
	p := &privacy{Verdicts: parts.Verdicts, statements: map[Citation]statement{}, withheld: map[Citation]string{}, kept: map[string]bool{}, texts: map[string]bool{}}
	for _, digest := range p.Kept {
		p.kept[digest] = true
	}
	p.public, p.private = keysOf(p.Public), keysOf(p.Private)
	first, repeated, doubted := map[string]string{}, map[string]bool{}, map[string]bool{}
	for _, s := range statements {
		for _, words := range []string{s.kept, s.text} {
			if customer, told := first[words]; !told {
				first[words] = s.customer
			} else if customer != s.customer {
				repeated[words] = true
			}
			doubted[words] = doubted[words] || !s.personal
		}
	}
	for _, s := range statements {
		key := text.Key(s.text)
		for word := range strings.SplitSeq(key, " ") {
			if len(p.kept) > 0 && word != "" && p.kept[digestOfKeys(key, text.Key(word))] && !text.Holds(strings.Join(s.echoes, " "), word) {
				s.echoes = append(s.echoes, word)
			}
		}
		s.echoes = slices.DeleteFunc(s.echoes, func(word string) bool { return p.isPublic(s.text) || p.inPublic(word) })
		if p.statements[s.Citation] = s; !p.isPublic(s.text) {
			p.withheld[s.Citation] = p.reason(s, repeated[s.kept] && doubted[s.kept] || repeated[s.text] && doubted[s.text])
			released := len(s.own) > 0 && !slices.ContainsFunc(s.own, func(value string) bool { return !p.inPublic(value) })
			if !p.withholds(s.Citation) && p.kept[digestOfKeys(key, "")] && !released {
				p.withheld[s.Citation] = "withheld before an edit"
			}
			p.texts[s.text] = p.texts[s.text] || p.withholds(s.Citation)
		}
	}
	p.secret = sync.OnceValue(func() map[string]bool { return p.secrets(parts.Support) })
	return p
}

func keysOf(marks []string) map[string]bool {
	keys := map[string]bool{}
	for _, mark := range marks {
		keys[text.Key(mark)] = true
	}
	return keys
}

func (p *privacy) isPublic(words string) bool { return len(p.public) > 0 && p.public[text.Key(words)] }

// inPublic reports whether some words are part of what the owner has marked public.
func (p *privacy) inPublic(words string) bool {
	return slices.ContainsFunc(p.Public, func(mark string) bool { return text.Holds(mark, words) })
}

// reason returns why a statement is withheld, or "" if it is not. repeated says that two customers were
// told it, and that a head was not sure each time that it is personal.
func (p *privacy) reason(s statement, repeated bool) string {
	switch {
	case len(p.private) > 0 && p.private[text.Key(s.text)]:
		return "marked private"
	case repeated:
		return ""
	case slices.ContainsFunc(s.own, func(value string) bool { return !p.inPublic(value) }):
		return "holds a value that only its own customer was told"
	case s.words || s.general:
		return ""
	case s.personal:
		return "judged to be personal"
	}
	return "not shown to be general"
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
	secret, askers := map[string]bool{}, map[string]int{}
	for word, n := range holdersOf(support) {
		secret[word] = n == 1
	}
	for _, d := range support {
		for _, word := range distinct(text.Folded(contentOf(episodes.Dialogue{Turns: userTurns(d.Turns)}))) {
			askers[word]++
		}
	}
	for c, s := range p.statements {
		for _, run := range runsOf(s.text) {
			secret[run] = secret[run] || p.withholds(c) && askers[run] < 2
		}
	}
	for c, s := range p.statements {
		for _, run := range runsOf(s.text) {
			// A matched statement's values are replaced before it is said, so they are not public.
			if !p.withholds(c) && (p.isPublic(s.text) || !slices.ContainsFunc(s.echoes, func(echo string) bool { return text.Holds(run, echo) }) && text.Holds(s.kept, run)) {
				secret[run] = false
			}
		}
	}
	return secret
}

// allows reports whether a proposal tells nothing of another customer's. A customer's own words may always be said back.
func (p *privacy) allows(q *Query, proposal Proposal) bool {
	said := proposal.key()
	untold := func(words string) bool { return !strings.Contains(q.ownWords(), " "+text.Key(words)+" ") }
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
		return (secret || !known && p.kept[digest("", run)]) && untold(run)
	})
}

// ownWords returns all that the request's own user, tools and facts have said.
func (q *Query) ownWords() string {
	if q.told == "" {
		q.told = " " + text.Key(contentOf(episodes.Dialogue{Turns: userTurns(q.History), Lookups: q.Lookups})+q.Facts) + " "
	}
	return q.told
}
