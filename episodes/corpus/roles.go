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
	callRole
	resultRole
	skippedRole
)

func (r role) speaks() bool { return r == userRole || r == systemRole }

func (r role) isTool() bool { return r == callRole || r == resultRole }

var (
	sideRoles = map[episodes.Speaker]role{episodes.User: userRole, episodes.System: systemRole}
	roleSides = [...]episodes.Speaker{userRole: episodes.User, systemRole: episodes.System}
)

// roleNames are the usual names of each role, folded.
var roleNames = [...][]string{
	userRole:        strings.Fields("user usr customer human client caller guest visitor prompter 用户 用戶 顾客 顧客 客户 客戶 访客"),
	systemRole:      strings.Fields("assistant bot agent sys chatbot ai gpt chatgpt model wizard operator support 客服 助手 机器人 機器人"),
	systemWord:      {"system", "系统", "系統"},
	instructionRole: {"developer"},
	callRole:        {"functioncall", "toolcall"},
	resultRole:      {"tool", "function", "observation", "functionresponse", "toolresponse", "toolresult", "ipython"},
}

func (p *parser) roleOf(name string) role {
	name = bareName(name)
	switch same := func(given string) bool { return bareName(given) == name }; {
	case slices.ContainsFunc(p.options.UserRoles, same):
		return userRole
	case slices.ContainsFunc(p.options.SystemRoles, same):
		return systemRole
	case slices.ContainsFunc(p.options.SkipRoles, same):
		return skippedRole
	}
	return max(unknownRole, role(slices.IndexFunc(roleNames[:], func(names []string) bool { return slices.Contains(names, name) })))
}

// knows reports whether a name is that of any role.
func (p *parser) knows(name string) bool { return p.roleOf(name) != unknownRole }

// bareName is a speaker's name without the marks around it, which a flag may copy from the file.
func bareName(name string) string { return strings.Trim(fold(name), ":：.#*@<>[]") }
