package corpus

import (
	"cmp"
	"slices"
	"strings"

	"metatrain/episodes"
)

// role is what a speaker's name means.
type role int

const (
	unknownRole role = iota
	userRole
	systemRole
	systemWord      // "system": the speaker in corpora, an instruction in chat logs
	instructionRole // a message to the model, which nobody said
	callRole
	resultRole
	skippedRole
)

var roleNames = map[role][]string{
	userRole: {
		"user", "usr", "customer", "human", "client", "caller", "guest", "visitor", "prompter",
		"用户", "用戶", "顾客", "顧客", "客户", "客戶", "访客",
	},
	systemRole: {
		"assistant", "bot", "agent", "sys", "chatbot", "ai", "gpt", "chatgpt", "model", "wizard", "operator", "support",
		"客服", "助手", "机器人", "機器人",
	},
	systemWord:      {"system", "系统", "系統"},
	instructionRole: {"developer"},
	callRole:        {"functioncall", "toolcall"},
	resultRole:      {"tool", "function", "observation", "functionresponse", "toolresponse", "toolresult", "ipython"},
}

var sideRoles = map[episodes.Speaker]role{episodes.User: userRole, episodes.System: systemRole}

var usualRoles = func() map[string]role {
	roles := map[string]role{}
	for r, names := range roleNames {
		for _, name := range names {
			roles[name] = r
		}
	}
	return roles
}()

func (p *parser) roleOf(name string) role {
	name = bareName(name)
	among := func(names []string) bool {
		return slices.ContainsFunc(names, func(s string) bool { return bareName(s) == name })
	}
	switch {
	case among(p.options.UserRoles):
		return userRole
	case among(p.options.SystemRoles):
		return systemRole
	case among(p.options.SkipRoles):
		return skippedRole
	}
	return usualRoles[name]
}

// bareName is a speaker's name without the marks around it, which a flag may copy from the file.
func bareName(name string) string { return strings.Trim(fold(name), ":：.#*@<>[]") }

func (p *parser) roleIn(m message) role { return cmp.Or(m.role, p.roleOf(m.speaker)) }

func (p *parser) unknownSpeaker(line int, name string) error {
	return p.errorf(line, "who is %.40q? Say so with --user-role, --system-role or --skip-role", name)
}

// draft is a dialogue whose messages are still to be made into turns.
type draft struct {
	episodes.Dialogue
	line         int
	messages     []message
	instructions []string
	open         openCalls
	next         episodes.Speaker // whose turn it is, in a table that names no speakers
	current      string           // the id of the message that ends the branch in use
	chat         bool             // The format defines "system" as an instruction.
	rows         bool             // The messages were rows, which may come in any order.
	tree         bool             // Only their links say what followed what.
	verbatim     bool             // Write wrote it.
}

// addDrafts makes turns of the drafts' messages. Outside chat formats, "system" is the speaker
// unless the drafts call that side something else: then it may only open a dialogue, to instruct.
func (p *parser) addDrafts(drafts ...*draft) error {
	drafts, err := p.arrange(drafts)
	if err != nil {
		return err
	}
	otherName := ""
	for _, d := range drafts {
		if i := slices.IndexFunc(d.messages, func(m message) bool { return p.roleOf(m.speaker) == systemRole }); i >= 0 {
			otherName = d.messages[i].speaker
			break
		}
	}
	for _, d := range drafts {
		if err := p.checkLength(len(d.messages), d.line); err != nil {
			return err
		}
		d.Turns = make([]episodes.Turn, 0, len(d.messages))
		for _, m := range d.messages {
			if d.next != "" && m.leftOut == "" {
				m.role, d.next = sideRoles[d.next], d.next.Other()
			}
			if err := p.addMessage(d, m, otherName); err != nil {
				return err
			}
		}
		if d.instructions != nil {
			d.Instruction = strings.TrimPrefix(d.Instruction+"\n"+strings.Join(d.instructions, "\n"), "\n")
		}
		if err := p.add(d.Dialogue, d.line); err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) addMessage(d *draft, m message, otherName string) error {
	r := p.roleIn(m)
	if m.leftOut != "" && m.tools == nil {
		p.warn(m.line, m.leftOut)
		return nil
	}
	if r == systemWord {
		opening := len(d.Turns) == 0
		switch {
		case !d.chat && otherName == "":
			r = systemRole
		case d.chat || opening:
			r = instructionRole
			if !d.chat || !opening && otherName == "" {
				p.warn(m.line, "took a system message for an instruction, not a turn; --system-role system makes it one")
			}
		default:
			return p.errorf(m.line, "both %.40q and %.40q speak here; pass --system-role %[1]s if that is a turn, or --skip-role %[1]s to leave it out", m.speaker, otherName)
		}
	}
	if (r == userRole || r == systemRole) && m.tools == nil && m.notes == nil && !d.verbatim {
		m.text, m.tools = cutToolTags(m.text)
	}
	for _, l := range m.lookups {
		l.Before = len(d.Turns)
		d.Lookups = append(d.Lookups, l)
	}
	switch {
	case r == skippedRole:
		return nil
	case m.tools != nil && m.text == "", r == callRole, r == resultRole:
	case r == userRole, r == systemRole:
		if m.text == "" && d.Corpus == "" {
			p.warn(m.line, "a turn has no text")
		}
		side := episodes.User
		if r == systemRole {
			side = episodes.System
		}
		d.Turns = append(d.Turns, episodes.Turn{Speaker: side, Text: m.text, Notes: m.notes})
	case r == instructionRole:
		d.instructions = append(d.instructions, m.text)
	case strings.TrimSpace(m.speaker) == "":
		return p.errorf(m.line, "a turn has no speaker (%.40q); fill it in", m.text)
	default:
		return p.unknownSpeaker(m.line, m.speaker)
	}
	if m.tools == nil && (r == callRole || r == resultRole) {
		p.readToolMessage(&m, nil, stringValue(m.text))
	}
	for _, use := range m.tools {
		p.addToolUse(d, use, m.line)
	}
	return nil
}
