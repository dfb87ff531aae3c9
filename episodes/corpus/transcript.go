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
	// heading is a line such as "Dialogue 3" or "# Returns", above a dialogue.
	heading = regexp.MustCompile(`(?i)^\W*(dialog(ue)?|conversation|chat|call|session|transcript|对话|会话)\W*\d+|^#+ `)
	// titleField matches the labels that exports put above the first turn.
	titleField = regexp.MustCompile(`(?i)^(title|date|time|subject|topic|source|created|generated|export|transcript|chat|report|标题|日期|时间)`)
	// datedLine is how a messenger opens a message: "[04/05/2024, 10:01:02] " or "4/5/24, 9:01 PM - ".
	datedLine = regexp.MustCompile(`^\x{200e}?[\[(]?(\d{1,4}[-./]\d\d?[-./]\d{1,4},?[\p{Zs}T](?:\pL{1,3}\.? ?)?\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\p{Zs}?(?i:[ap]\.? ?m\.?))?)[\])]?(?:\p{Zs}-)?[\s\p{Zs}]+`)
	// placeholder is what WhatsApp on Android writes for a message that it left out. On iOS, those and
	// its notices start with a left-to-right mark, in any language.
	placeholder = regexp.MustCompile(`^\s*(?:\x{200e}|(?:<[\pL ]+ (?:omitted|omitido|omis|ausgeschlossen|weggelaten|omessi|oculta)>|<attached: .*>|\S+ \(file attached\)|` +
		`(?:image|video|audio|sticker|GIF|document) omitted|(?:This message was deleted|You deleted this message)\.?|Missed (?:voice|video) call)\s*$|Messages and calls are end-to-end encrypted)`)
)

// cutDate returns the date and time that a line starts with and what follows, or nothing.
func cutDate(line string) (date, after string) {
	if strings.ContainsAny(head(line, 1), "0123456789[(") || strings.HasPrefix(line, "\u200e") {
		if m := datedLine.FindStringSubmatch(head(line, 60)); m != nil {
			return m[1], line[len(m[0]):]
		}
	}
	return "", ""
}

func labelOf(line string) string {
	name, _ := splitLabel(line)
	return name
}

// splitLabel returns the name that a line starts with, or "", and the rest of the line.
func splitLabel(line string) (name, rest string) {
	if !strings.ContainsAny(head(line, 200), ":：") {
		return "", line
	}
	m := labelledLine.FindStringSubmatchIndex(head(line, 200))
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
		if blank(line) {
			continue
		} else if name := labelOf(line); name != "" {
			if labelled, names[fold(name)] = labelled+1, true; p.knows(name) {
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

// block is some lines of a text, from the one with this number.
type block struct {
	line  int
	lines []string
}

func (b block) text() string { return strings.Join(b.lines, "\n") }

// splitBefore cuts a text before each line that opens a block. The first block is the lines before any does.
func splitBefore(content string, opens func(line string) bool) []block {
	blocks := []block{{line: 1}}
	for number, line := range text.Lines(content) {
		if opens(line) {
			blocks = append(blocks, block{line: number})
		}
		blocks[len(blocks)-1].lines = append(blocks[len(blocks)-1].lines, line)
	}
	return blocks
}

func isGap(line string) bool { return blank(line) || len(line) < 200 && rule.MatchString(line) }

// splitAtGaps cuts a transcript at its empty lines. Where messages are dated, as a messenger's are, an
// empty line before undated text is inside a message.
func (p *parser) splitAtGaps(content string) []block {
	afterGap, dated := true, false
	blocks := splitBefore(content, func(line string) bool {
		gap := isGap(line)
		date, _ := cutDate(line)
		opens := afterGap && !gap && (!dated || date != "" || p.knows(labelOf(line)) || heading.MatchString(line))
		afterGap, dated = gap, dated && !opens || date != ""
		return opens
	})[1:]
	for i := range blocks {
		for b := &blocks[i]; isGap(b.lines[len(b.lines)-1]); {
			b.lines = b.lines[:len(b.lines)-1]
		}
	}
	return blocks
}

// readScript reads a transcript if its header declares the names of its sides, and reports whether it does.
// Such a script is one dialogue whatever its empty lines.
func (p *parser) readScript(content string) (declared bool) {
	header := scriptHeader.FindString(head(content, 4096))
	for line := range strings.Lines(header) {
		key, names, _ := strings.Cut(line, "=")
		if side := map[role]*[]string{userRole: &p.options.UserRoles, systemRole: &p.options.SystemRoles}[p.roleOf(strings.TrimSuffix(key, "s"))]; side != nil {
			*side, declared = slices.Concat(*side, strings.Split(names, ",")), true
		}
	}
	if declared {
		p.readTranscript([]block{{1, append(make([]string, strings.Count(header, "\n")), strings.Split(content[len(header):], "\n")...)}})
	}
	return declared
}

// readTranscript reads "User: ..." lines, with a dialogue in each block.
func (p *parser) readTranscript(blocks []block) {
	var drafts []*draft
	for _, b := range blocks {
		if d := p.readBlock(b, drafts == nil); d.messages != nil {
			drafts = append(drafts, d)
		}
	}
	p.addDrafts(p.joinSpaced(drafts)...)
}

// readBlock reads one dialogue. A line with no name continues the turn above, and so does an
// indented one whose name is no speaker's. Only the top of the file may have a free title.
func (p *parser) readBlock(b block, top bool) *draft {
	d := &draft{line: b.line}
	var texts [][]string
	for i := 0; i < len(b.lines) && p.err == nil; i++ {
		line, number, begun := b.lines[i], b.line+i, texts != nil
		name, rest := splitLabel(line)
		date, after := cutDate(line)
		indented, inDated := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t"), d.last().time != ""
		m := message{speaker: name, line: number, position: position{time: date}}
		if date != "" && (name != "" && placeholder.MatchString(rest) || name == "" && after != "" && (inDated || !begun)) {
			m.leftOut = noticeLeftOut
		}
		switch undated := inDated && date == ""; {
		case p.knows(name), m.leftOut != "":
			d.messages, texts = append(d.messages, m), append(texts, []string{strings.TrimSpace(rest)})
			p.checkDraft(d)
		case date != "" && name != "" && !indented && (inDated || !begun && !titleField.MatchString(name)):
			p.fail(number, whoIs, name)
		case undated, begun && (name == "" || indented || blank(rest) || strings.Count(name, " ") > 1):
			texts[len(texts)-1] = append(texts[len(texts)-1], strings.TrimSpace(line))
			if undated && !indented && name != "" {
				p.warn(number, "a line has no date and no known speaker, so it continues the turn above")
			} else if !undated && !indented && line != "" {
				p.warn(number, "a line names no speaker, so it continues the turn above")
			}
		case blank(line):
		case !begun && (heading.MatchString(line) || top && (name == "" || titleField.MatchString(name))):
			p.warn(number, titleLeftOut)
		case name != "":
			p.fail(number, whoIs+", or indent the line if it continues the turn above", name)
		default:
			p.fail(number, `%.40q follows an empty line but names no speaker; remove the empty line if it continues the turn above, or start it with "# " if it is a title`, line)
		}
	}
	for i, lines := range texts {
		p.finishTurn(&d.messages[i], lines)
	}
	return d
}

const titleLeftOut = "left out a line above a dialogue, as a title"

// finishTurn joins a turn's lines, without what a messenger or a script adds to them.
func (p *parser) finishTurn(m *message, lines []string) {
	if m.leftOut != "" && len(lines) > 1 && p.knows(m.speaker) {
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
