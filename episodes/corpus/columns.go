package corpus

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// column is one thing that a table says of a turn.
type column struct {
	what string
	// The usual headers, folded. A later group counts only where no header is in an earlier one.
	names [][]string
}

var (
	dialogueColumn = column{"dialogue", [][]string{
		{"dialogueid", "dialogid", "conversationid", "convid", "dlgid", "对话id", "会话id", "对话编号", "会话编号"},
		{"dialogue", "dialog", "conversation", "conv", "对话", "会话"},
		{"chatid", "sessionid", "threadid", "ticketid", "callid", "chat", "session", "thread", "ticket"},
		{"id", "编号"},
	}}
	speakerColumn = column{"speaker", [][]string{
		{"speaker", "role", "speakerrole", "角色", "说话人", "发言人"},
		{"from", "sender", "author", "who", "participant", "actor", "party", "发送者"},
	}}
	textColumn = column{"text", [][]string{
		{"text", "utterance", "content", "message", "内容", "文本", "消息", "话语"},
		{"messagetext", "body", "value", "sentence", "line", "said"},
	}}
	turnColumn   = column{"turn", [][]string{{"turn", "turnid", "turnindex", "turnidx", "turnnumber", "turnno", "uttidx", "utteranceidx", "轮次"}}}
	domainColumn = column{"domain", [][]string{{"domain", "领域"}}}
	taskColumn   = column{"task", [][]string{{"task", "任务"}, {"taskid"}}}
)

// matches returns the indices of the header's cells that may be this column. chosen is a flag's
// value: a name, or a number from 1.
func (c column) matches(header row, chosen string) []int {
	groups := c.names
	if chosen != "" {
		groups = [][]string{{fold(chosen)}}
	}
	for _, names := range groups {
		var found []int
		for i, cell := range header.cells {
			if len(cell) < 200 && slices.Contains(names, fold(cell)) {
				found = append(found, i)
			}
		}
		if found != nil {
			return found
		}
	}
	if n, err := strconv.Atoi(chosen); err == nil && n >= 1 && n <= len(header.cells) {
		return []int{n - 1}
	}
	return nil
}

// layout is where a table has each column, or -1.
type layout struct {
	header                                      row // no cells if the table has none
	width                                       int
	dialogue, speaker, text, turn, domain, task int
}

// headerRows is how far down a header is looked for, below titles and empty rows.
const headerRows = 50

// findHeader returns the index of the row that is most like a header, and how many of the
// dialogue, speaker and text columns it names.
func (p *parser) findHeader(rows []row) (at, named int) {
	for i, r := range rows[:min(len(rows), headerRows)] {
		if r.width() < 2 {
			continue
		}
		n := min(1, len(dialogueColumn.matches(r, p.options.DialogueColumn))) +
			min(1, len(speakerColumn.matches(r, p.options.SpeakerColumn))) +
			min(1, len(textColumn.matches(r, p.options.TextColumn)))
		if n > named {
			at, named = i, n
		}
	}
	return at, named
}

// findLayout returns a table's columns and the rows below its header.
func (p *parser) findLayout(rows []row) (l layout, body []row, err error) {
	at, named := p.findHeader(rows)
	if named == 0 {
		at = max(0, slices.IndexFunc(rows, func(r row) bool { return r.width() > 1 }))
	}
	l.header, l.width, body = rows[at], len(rows[at].cells), rows[at+1:]
	if l.speaker, err = p.require(speakerColumn, l.header, p.options.SpeakerColumn); err != nil {
		return l, nil, err
	}
	if l.text, err = p.require(textColumn, l.header, p.options.TextColumn); err != nil {
		return l, nil, err
	}
	if l.dialogue = -1; p.options.DialogueColumn != "none" {
		if l.dialogue, err = p.require(dialogueColumn, l.header, p.options.DialogueColumn); err != nil {
			return l, nil, err
		}
	}
	optional := func(c column) int { return append(c.matches(l.header, ""), -1)[0] }
	l.turn, l.domain, l.task = optional(turnColumn), optional(domainColumn), optional(taskColumn)

	// Where flags gave the columns by number, the supposed header may be the first turn.
	if p.roleOf(l.header.cell(l.speaker)) != unknownRole {
		l.header, l.turn, l.domain, l.task, body = row{}, -1, -1, -1, rows[at:]
	}
	for _, r := range rows[:at] {
		if p.roleOf(r.cell(l.speaker)) != unknownRole && r.cell(l.text) != "" {
			return l, nil, p.errorf(r.line, "a turn stands above the header on line %d; move the header to the top", rows[at].line)
		}
	}
	return l, body, nil
}

func (p *parser) require(c column, header row, chosen string) (int, error) {
	found := c.matches(header, chosen)
	if len(found) == 1 {
		return found[0], nil
	}
	flag := "--" + c.what + "-column"
	if len(found) > 1 {
		return 0, p.errorf(header.line, "columns %d (%q) and %d (%q) could both be the %s; choose one with %s",
			found[0]+1, header.cell(found[0]), found[1]+1, header.cell(found[1]), c.what, flag)
	}
	var headers []string
	for i := range header.width() {
		headers = append(headers, fmt.Sprintf("%.30q", header.cell(i)))
	}
	fix := "give its name or number with " + flag
	if c.what == dialogueColumn.what {
		fix += ", or pass " + flag + " none to part dialogues at empty rows"
	}
	return 0, p.errorf(header.line, "no %s column among %s; %s", cmp.Or(strings.TrimSpace(chosen), c.what), some(headers, 10), fix)
}
