package corpus

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"metatrain/internal/text"
)

// What may stand around a speaker's name.
const (
	emphasis = `(?:\*\*|\x1b\[[\d;]*m)*` // Markdown's bold, or a terminal's colours
	stamp    = `[\[(]?\d[\d :./,TZ+-]*(?i:[ap]m)?[\])]?[\s-]+`
	bullet   = `[-*>]\s+`
	aside    = `[\[(（][^\])）]{0,40}[\])）]|->\w+` // as in "Agent (Maria):" or "bot->Ann:"
	space    = `[\s\p{Zs}\x{feff}]*`
)

var (
	// labelledLine is "Name: text", perhaps after a time, a number or a bullet.
	labelledLine = regexp.MustCompile(`^` + space + emphasis + `(?:` + stamp + `|` + bullet + `)?` + emphasis +
		`(#\w+#|[\pL\pN][\pL\pM\pN_.' -]{0,29}?)` + emphasis + space + `(?:` + aside + `)?` + space + `[:：](?:\*\*\s|\x1b\[0?m)?(.*)$`)
	// scriptHeader is lines such as "bot=Alfred".
	scriptHeader = regexp.MustCompile(`^(?:\s*\w+ *=.+\n)+`)
	// stageDirection is a command to the player of a script, such as Chatdown's "[Delay=500]".
	stageDirection = regexp.MustCompile(`(?i)\[(?:typing|(?:delay|attachment\w*|suggestions|conversationupdate) *=[^\]]*|\w+card\s+\w+=[^\]]*)\]`)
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
	if _, after := cutDate(line); after != "" && (m == nil || m[2] < len(line)-len(after) || !strings.ContainsFunc(line[m[2]:m[3]], unicode.IsLetter)) {
		// After a date, a name may be anything: a telephone number, or an emoji.
		if name, rest, ok := strings.Cut(strings.ReplaceAll(after, ":\u00a0", ": "), ": "); ok && len(name) <= 60 && !strings.ContainsAny(name, `"“`) {
			return strings.Trim(name, " ~\u202a\u202c\u202f\u200e"), rest
		}
		return "", line
	}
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
// and with any name, and whether they are mostly those of a few names or have a date before them.
func (p *parser) countLabels(content string) (known, labelled int, fewNames bool) {
	lines, dated, names := 0, 0, map[string]bool{}
	for _, line := range text.Lines(content) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if name, _ := splitLabel(line); name != "" {
			labelled, names[fold(name)] = labelled+1, true
			if p.roleOf(name) != unknownRole {
				known++
			}
			if stamp, _ := cutDate(line); stamp != "" {
				dated++
			}
		}
		if lines++; lines == 200 {
			break
		}
	}
	return known, labelled, len(names) > 1 && (len(names) < labelled && 4*labelled >= 3*lines || dated == labelled || 2*dated > lines)
}

// readTranscript reads "User: ..." lines, with an empty line between dialogues. A script, which
// opens by naming its sides, is one dialogue whatever its empty lines.
func (p *parser) readTranscript(content string, script bool) error {
	blocks := p.splitBlocks(content)
	if script {
		blocks = []block{{1, strings.Split(content, "\n")}}
	}
	var drafts []*draft
	for _, block := range blocks {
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

// takeAliases gives the sides the names that a script's header declares. It returns the script with
// empty lines for that header, or "" if there is none.
func (p *parser) takeAliases(content string) string {
	header, declared := scriptHeader.FindString(content[:min(len(content), 4096)]), false
	for line := range strings.Lines(header) {
		key, names, _ := strings.Cut(line, "=")
		side := map[role]*[]string{userRole: &p.options.UserRoles, systemRole: &p.options.SystemRoles}[p.roleOf(strings.TrimSuffix(key, "s"))]
		if side != nil {
			*side, declared = slices.Concat(*side, strings.Split(names, ",")), true
		}
	}
	if !declared {
		return ""
	}
	return strings.Repeat("\n", strings.Count(header, "\n")) + content[len(header):]
}

// block is a run of lines with no empty one among them.
type block struct {
	line  int
	lines []string
}

// splitBlocks cuts a transcript at its empty lines. Where messages are dated, as a messenger's are, an
// empty line before undated text is inside a message.
func (p *parser) splitBlocks(content string) []block {
	var blocks []block
	var gap []string
	dated := false
	for number, line := range text.Lines(content) {
		if strings.TrimSpace(line) == "" || len(line) < 200 && rule.MatchString(line) {
			gap = append(gap, line)
			continue
		}
		date, _ := cutDate(line)
		inside := gap == nil
		if !inside && dated && date == "" {
			name, _ := splitLabel(line)
			inside = p.roleOf(name) == unknownRole && !heading.MatchString(line)
		}
		if blocks != nil && inside {
			last := &blocks[len(blocks)-1]
			last.lines = append(append(last.lines, gap...), line)
		} else {
			blocks, dated = append(blocks, block{number, []string{line}}), false
		}
		gap, dated = nil, dated || date != ""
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
		date, after := cutDate(line)
		m := message{speaker: name, line: b.line + i, position: position{time: date}}
		indented := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
		inDated := len(texts) > 0 && d.messages[len(texts)-1].time != ""
		if date != "" && (name != "" && placeholder.MatchString(rest) || name == "" && after != "" && (inDated || len(texts) == 0)) {
			m.leftOut = noticeLeftOut
		}
		switch {
		case known, m.leftOut != "":
			d.messages, texts = append(d.messages, m), append(texts, []string{strings.TrimSpace(rest)})
			if err := p.checkDraft(d); err != nil {
				return nil, err
			}
		case date != "" && name != "" && !indented && (inDated || len(texts) == 0 && !titleField.MatchString(name)):
			return nil, p.unknownSpeaker(b.line+i, name)
		case inDated && date == "":
			texts[len(texts)-1] = append(texts[len(texts)-1], strings.TrimSpace(line))
			if name != "" && !indented {
				p.warn(b.line+i, "a line has no date and no known speaker, so it continues the turn above")
			}
		case len(texts) > 0 && (name == "" || indented || strings.TrimSpace(rest) == "" || strings.Count(name, " ") > 1):
			texts[len(texts)-1] = append(texts[len(texts)-1], strings.TrimSpace(line))
			if !indented && line != "" {
				p.warn(b.line+i, "a line names no speaker, so it continues the turn above")
			}
		case strings.TrimSpace(line) == "":
		case len(texts) == 0 && (heading.MatchString(line) || top && (name == "" || titleField.MatchString(name))):
			p.warn(b.line+i, "left out a line above a dialogue, as a title")
		case name != "":
			return nil, p.errorf(b.line+i, "who is %.40q? Say so with --user-role, --system-role or --skip-role, or indent the line if it continues the turn above", name)
		default:
			return nil, p.errorf(b.line+i, "%.40q follows an empty line but names no speaker; remove the empty line if it continues the turn above, or start it with \"# \" if it is a title", line)
		}
	}
	for i, lines := range texts {
		p.finishTurn(&d.messages[i], lines)
	}
	return d, nil
}

// finishTurn joins a turn's lines, without what a messenger or a script adds to them.
func (p *parser) finishTurn(m *message, lines []string) {
	if m.leftOut != "" && len(lines) > 1 && p.roleOf(m.speaker) != unknownRole {
		p.warn(m.line, "left out an attachment, and kept its caption")
		m.leftOut, lines = "", lines[1:]
	}
	if m.text = strings.TrimSpace(strings.Join(lines, "\n")); m.time != "" {
		m.text = strings.TrimRight(strings.TrimSuffix(m.text, "<This message was edited>"), " \u200e")
	}
	if strings.Contains(m.text, "[") && stageDirection.MatchString(m.text) {
		p.warn(m.line, "left out a stage direction, such as [Typing]")
		if m.text = strings.TrimSpace(stageDirection.ReplaceAllString(m.text, "")); m.text == "" {
			m.role = skippedRole
		}
	}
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
