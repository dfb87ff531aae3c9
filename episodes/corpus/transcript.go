package corpus

import (
	"regexp"
	"slices"
	"strings"

	"metatrain/internal/text"
)

// What may stand around a speaker's name.
const (
	emphasis = `(?:\*\*|\x1b\[[\d;]*m)*` // Markdown's bold, or a terminal's colours
	stamp    = `[\[(]?\d[\d :./,TZ+-]*(?i:[ap]m)?[\])]?[\s-]+`
	bullet   = `[-*>]\s+`
	aside    = `[\[(（][^\])）]{0,40}[\])）]` // as in "Agent (Maria):"
	space    = `[\s\p{Zs}\x{feff}]*`
)

var (
	// labelledLine is "Name: text", perhaps after a time, a number or a bullet.
	labelledLine = regexp.MustCompile(`^` + space + emphasis + `(?:` + stamp + `|` + bullet + `)?` + emphasis +
		`([\pL\pN][\pL\pM\pN_.' -]{0,29}?)` + emphasis + space + `(?:` + aside + space + `)?[:：](?:\*\*\s|\x1b\[0?m)?(.*)$`)
	// rule is a line such as "-----", which parts dialogues as an empty line does.
	rule = regexp.MustCompile(`^\s*([-=*_#~]\s*){3,}$`)
)

// splitLabel returns the name that a line starts with, or "", and the rest of the line.
func splitLabel(line string) (name, rest string) {
	head := line[:min(len(line), 200)]
	if !strings.ContainsAny(head, ":：") {
		return "", line
	}
	m := labelledLine.FindStringSubmatchIndex(head)
	if m == nil {
		return "", line
	}
	name, rest = line[m[2]:m[3]], line[m[4]:]
	if strings.HasPrefix(rest, "//") || strings.Trim(name[len(name)-1:], "0123456789") == "" && strings.TrimLeft(rest, "0123456789") != rest {
		return "", line // an address or a time of day
	}
	return name, rest
}

// countLabels looks at the top of a file. It returns how many lines start with a known speaker,
// and whether they are mostly those of a few unknown ones.
func (p *parser) countLabels(content string) (known int, fewNames bool) {
	lines, labelled, names := 0, 0, map[string]bool{}
	for _, line := range text.Lines(content) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if name, _ := splitLabel(line); name != "" {
			labelled, names[fold(name)] = labelled+1, true
			if p.roleOf(name) != unknownRole {
				known++
			}
		}
		if lines++; lines == 200 {
			break
		}
	}
	return known, len(names) > 1 && len(names) < labelled && 4*labelled >= 3*lines
}

// readTranscript reads "User: ..." lines, with an empty line between dialogues.
func (p *parser) readTranscript(content string) error {
	if strings.Count(content, "\n") > maxCells {
		return p.errorf(0, "more than %d lines, the limit; split the file", maxCells)
	}
	var drafts []*draft
	for _, block := range splitBlocks(content) {
		d, err := p.readBlock(block, len(drafts) == 0)
		if err != nil {
			return err
		}
		if len(d.messages) > 0 {
			drafts = append(drafts, d)
		}
	}
	return p.addDrafts(p.joinSpaced(drafts)...)
}

// block is a run of lines with no empty one among them.
type block struct {
	line  int
	lines []string
}

func splitBlocks(content string) []block {
	var blocks []block
	open := false
	for number, line := range text.Lines(content) {
		switch {
		case strings.TrimSpace(line) == "" || len(line) < 200 && rule.MatchString(line):
			open = false
		case open:
			last := &blocks[len(blocks)-1]
			last.lines = append(last.lines, line)
		default:
			blocks, open = append(blocks, block{number, []string{line}}), true
		}
	}
	return blocks
}

// heading is a line such as "Dialogue 3" or "# Returns", above a dialogue.
var heading = regexp.MustCompile(`(?i)^\W*(dialog(ue)?|conversation|chat|call|session|transcript|对话|会话)\W*\d+|^#+ `)

// readBlock reads one dialogue. A line with no name continues the turn above, and so does an
// indented one whose name is no speaker's. Only the top of the file may have a free title.
func (p *parser) readBlock(b block, top bool) (*draft, error) {
	d := &draft{line: b.line}
	var texts [][]string
	for i, line := range b.lines {
		name, rest := splitLabel(line)
		known := p.roleOf(name) != unknownRole
		switch indented := line[0] == ' ' || line[0] == '\t'; {
		case known:
			d.messages, texts = append(d.messages, message{speaker: name, line: b.line + i}), append(texts, []string{strings.TrimSpace(rest)})
		case len(texts) > 0 && (name == "" || indented || strings.TrimSpace(rest) == "" || strings.Count(name, " ") > 1):
			texts[len(texts)-1] = append(texts[len(texts)-1], strings.TrimSpace(line))
			if !indented {
				p.warn(b.line+i, "a line names no speaker, so it continues the turn above")
			}
		case len(texts) == 0 && (heading.MatchString(line) || top && (name == "" || titleField.MatchString(name))):
			p.warn(b.line+i, "left out a line above a dialogue, as a title")
		case name != "":
			return nil, p.errorf(b.line+i, "who is %.40q? Say so with --user-role, --system-role or --skip-role, or indent the line if it continues the turn above", name)
		default:
			return nil, p.errorf(b.line+i, "%.40q follows an empty line but names no speaker; remove the empty line if it continues the turn above, or start it with \"# \" if it is a title", line)
		}
	}
	for i, lines := range texts {
		d.messages[i].text = strings.TrimSpace(strings.Join(lines, "\n"))
	}
	return d, nil
}

// titleField matches the labels that exports put above the first turn.
var titleField = regexp.MustCompile(`(?i)^(title|date|time|subject|topic|source|created|generated|export|transcript|chat|report|标题|日期|时间)`)

// joinSpaced handles a file with an empty line after every turn, where empty lines cannot be what
// parts the dialogues: longer gaps do, or nothing does.
func (p *parser) joinSpaced(drafts []*draft) []*draft {
	if len(drafts) < 2 || slices.ContainsFunc(drafts, func(d *draft) bool { return len(d.messages) > 1 }) {
		return drafts
	}
	gaps := make([]int, len(drafts)-1)
	for i, d := range drafts[1:] {
		above := drafts[i].messages[0]
		gaps[i] = d.messages[0].line - above.line - strings.Count(above.text, "\n")
	}
	joined, least := drafts[:1:1], slices.Min(gaps)
	for i, d := range drafts[1:] {
		if last := joined[len(joined)-1]; gaps[i] == least {
			last.messages = append(last.messages, d.messages...)
		} else {
			joined = append(joined, d)
		}
	}
	p.warn(drafts[0].line, "every turn is followed by an empty line, so only longer gaps part the dialogues")
	return joined
}
