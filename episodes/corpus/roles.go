package corpus

import (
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
	toolRole
	skippedRole
)

var roleNames = map[role][]string{
	userRole: {
		"user", "usr", "customer", "human", "client", "caller", "guest", "visitor",
		"用户", "用戶", "顾客", "顧客", "客户", "客戶", "访客",
	},
	systemRole: {
		"assistant", "bot", "agent", "sys", "chatbot", "ai", "gpt", "chatgpt", "model", "wizard", "operator", "support",
		"客服", "助手", "机器人", "機器人",
	},
	systemWord:      {"system", "系统", "系統"},
	instructionRole: {"developer"},
	toolRole:        {"tool", "function", "functioncall", "observation"},
}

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
	name = strings.TrimRight(fold(name), ":.")
	among := func(names []string) bool {
		return slices.ContainsFunc(names, func(s string) bool { return fold(s) == name })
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

// message is an entry of a dialogue as a file has it, before we know whether it is a turn.
type message struct {
	speaker, text string
	line          int
	notes         *episodes.Notes
	toolCall      bool // an assistant's call to a tool, with no words
}

// draft is a dialogue whose messages are still to be made into turns.
type draft struct {
	episodes.Dialogue
	line         int
	messages     []message
	instructions []string
	chat         bool // The format defines "system" as an instruction.
}

// addDrafts makes turns of the drafts' messages. Outside chat formats, "system" is the speaker
// unless the drafts call that side something else: then it may only open a dialogue, to instruct.
func (p *parser) addDrafts(drafts ...*draft) error {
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
	r := p.roleOf(m.speaker)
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
	switch {
	case r == toolRole || m.toolCall:
		p.warn(m.line, "left out a tool call or result, which is no turn")
	case r == userRole:
		d.Turns = append(d.Turns, episodes.Turn{Speaker: episodes.User, Text: m.text, Notes: m.notes})
	case r == systemRole:
		d.Turns = append(d.Turns, episodes.Turn{Speaker: episodes.System, Text: m.text, Notes: m.notes})
	case r == instructionRole:
		d.instructions = append(d.instructions, m.text)
	case r == unknownRole && strings.TrimSpace(m.speaker) == "":
		return p.errorf(m.line, "a turn has no speaker (%.40q); fill it in", m.text)
	case r == unknownRole:
		return p.errorf(m.line, "who is %.40q? Say so with --user-role, --system-role or --skip-role", m.speaker)
	}
	return nil
}
