package corpus

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/text"
)

// Plain text may hold exchanges: one a line, or each question with its answer below it.

var (
	// numberedPair is a line of Dialog bAbI: a number, a text, a tab, and its reply.
	numberedPair = regexp.MustCompile(`^(\d+) ([^\t]+)(?:\t+([^\t]*))?`)
	// namedField is a part of ParlAI's lines. Bars part the labels, and the first is the reply.
	namedField    = regexp.MustCompile(`(?:^|\t)(?:text:([^\t]*)|(?:eval_)?labels:([^\t|]*)|episode_done:([Tt1]))`)
	parlAIEscapes = strings.NewReplacer(`\n`, "\n", `\t`, "\t", "__PIPE__", "|")
	pairsTop      = regexp.MustCompile(`^\s*(?:1 (?:[^\t\n]+\n\d+ )*[^\t\n]+\t|(?:\w+:[^\t\n]*\t)*text:[^\n]*\t(?:eval_)?labels:)`)
)

// readPairs reads an exchange a line. A dialogue starts at the number 1, or after episode_done.
func (p *parser) readPairs(content string) {
	var drafts []*draft
	done := true
	for line, words := range text.Lines(content) {
		if words = strings.TrimSpace(words); words == "" {
			continue
		}
		var fields [3]string // the text, its reply, and whether that is the last
		if m := numberedPair.FindStringSubmatch(words); m != nil {
			fields[0], fields[1], done = m[2], m[3], done || m[1] == "1"
		} else {
			for _, m := range namedField.FindAllStringSubmatch(words, -1) {
				fields = [3]string{fields[0] + parlAIEscapes.Replace(m[1]), cmp.Or(fields[1], parlAIEscapes.Replace(m[2])), fields[2] + m[3]}
			}
		}
		if done {
			drafts = append(drafts, &draft{line: line})
		}
		if done = fields[2] != ""; fields[0]+fields[1] == "" {
			p.fail(line, "%.40q is not a text, a tab and its reply, like the lines above; repair it", words)
			return
		} else if fields[1] == "" {
			p.warn(line, "left out a line that has no reply, as a fact that nobody said")
			continue
		}
		d, side := drafts[len(drafts)-1], cmp.Or(p.options.FirstSpeaker, episodes.User)
		for _, said := range fields[:2] {
			if said = strings.TrimSpace(said); !slices.Contains([]string{"", "<SILENCE>", "__SILENCE__"}, said) {
				d.messages = append(d.messages, message{role: sideRoles[side], text: said, line: line})
			}
			side = side.Other()
		}
	}
	p.addDrafts(drafts...)
}

var (
	// questionHeading is "## Do you deliver?", or "# ? delivery" as the Bot Framework writes it.
	questionHeading = regexp.MustCompile(`^` + space + `#+` + space + `(?:\?(.+)|([^#\s].*[?？])` + space + `$)`)
	// fencedAnswer is further ways to ask as a list, settings, the answer in a fence, and more settings.
	fencedAnswer = regexp.MustCompile("(?s)^((?:\\s*[-*+] [^\n]*\n)*)\\s*(?:\\*\\*[^`]*)?```[^\n]*\n(.*?)\n\\s*```[ \t]*(?:\n|$)")
	listItem     = regexp.MustCompile(`(?m)^\s*[-*+] `)
)

// cutSide returns the side that a line opens, as in "Q: ...", "A: ..." or a heading, and its text.
func cutSide(line string) (side role, words string) {
	if m := questionHeading.FindStringSubmatch(line); m != nil {
		return userRole, m[1] + m[2]
	}
	name, rest := splitLabel(line)
	if name = strings.TrimRight(fold(name), "0123456789."); questionField.leads(name) {
		return userRole, rest
	} else if answerField.has(name) {
		return systemRole, rest
	}
	return unknownRole, line
}

// listsQuestions reports whether the top of a file has a marked heading or two that ask, or else
// labels of which the first two are such as "Q:" and "A:".
func listsQuestions(content string) bool {
	var sides []role
	headings := 0
	for _, line := range text.Lines(head(content, 64<<10)) {
		if m := questionHeading.FindStringSubmatch(line); m != nil {
			headings += 1 + len(m[1])
		} else if side, _ := cutSide(line); labelOf(line) != "" && len(sides) < 2 {
			sides = append(sides, side)
		}
	}
	return headings > 1 || slices.Equal(sides, []role{userRole, systemRole})
}

// readQuestions reads each question with the answer below it as a dialogue.
func (p *parser) readQuestions(content string) {
	type exchange struct {
		line           int
		headed, marked bool // The question is a heading, and one with a mark before it.
		sides          [][]string
	}
	var all []*exchange
	last := &exchange{}
	for number, line := range text.Lines(content) {
		switch side, words := cutSide(line); {
		case side == userRole:
			m := questionHeading.FindStringSubmatch(line)
			last = &exchange{number, m != nil, m != nil && m[1] != "", [][]string{{words}}}
			if all = append(all, last); last.headed {
				last.sides = append(last.sides, nil)
			}
		case side == systemRole && len(last.sides) == 1:
			last.sides = append(last.sides, []string{words})
		case last.sides != nil && (!last.headed || last.marked || !strings.HasPrefix(line, "#")):
			last.sides[len(last.sides)-1] = append(last.sides[len(last.sides)-1], line)
		case !blank(line):
			last = &exchange{}
			p.warn(number, titleLeftOut)
		}
	}
	for _, e := range all {
		questions, answer := []string{strings.Join(e.sides[0], "\n")}, strings.Join(append(e.sides, nil)[1], "\n")
		if m := fencedAnswer.FindStringSubmatch(answer); m != nil && e.marked {
			answer, questions = m[2], slices.Concat(questions, listItem.Split(m[1], -1)[1:])
		}
		for i := 0; i < len(questions) && p.err == nil; i++ {
			p.addExchange(&draft{line: e.line}, record{question: textValue("q", questions[i]), answer: textValue("a", answer)})
		}
	}
}
