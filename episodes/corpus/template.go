package corpus

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/internal/text"
)

// A whole dialogue may stand in one string: in a chat template, as labelled lines, or between
// separators.

// templates match what opens a turn, with the speaker's name in a group. A string keeps to one.
var templates = []*regexp.Regexp{
	regexp.MustCompile(`<\|im_start\|>(\w+)`),
	regexp.MustCompile(`<\|start_header_id\|>(\w+)<\|end_header_id\|>`),
	regexp.MustCompile(`<start_of_turn>(\w+)`),
	regexp.MustCompile(`<[|｜](\w+)[|｜]>`),
	regexp.MustCompile(`(\[/?INST\]|<</?SYS>>)`),
	regexp.MustCompile(`<(\w+)>:`),
	regexp.MustCompile(`### ?(\pL[\pL\pN_ ]{0,29})[:：]`),
}

// templateNames are the speakers of the marks that name none.
var templateNames = map[string]string{
	"[inst]": "user", "[/inst]": "assistant", "<<sys>>": "developer", "<</sys>>": "user",
	"instruction": "user", "input": "user", "question": "user", "response": "assistant", "output": "assistant", "answer": "assistant",
}

var (
	// inlineLabel is the template of "USER: Hi ASSISTANT: Hello", all on one line.
	inlineLabel = regexp.MustCompile(`\b([A-Za-z]{2,12}): `)
	separator   = regexp.MustCompile(`__eo[ut]__(?:\s*__eot__)?|</s>|<eos>|<eou>|<sep>|\[SEP\]|\|\|\|`)
	bounds      = []string{"<s>", "</s>", "<bos>", "<eos>", "<|begin_of_text|>", "<|endoftext|>", "<|end_of_text|>", "<|im_end|>", "<|eot_id|>", "<|eom_id|>", "<|end|>", "<end_of_turn>"}
)

// trimBounds removes the tokens that open and close a turn.
func trimBounds(s string) string {
	for before := ""; s != before; {
		before = s
		for _, token := range bounds {
			s = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(s), token), token)
		}
	}
	return s
}

// splitTemplate returns the messages of s if it is in a chat template. What stands before the first
// turn is an instruction, as long as both sides then speak.
func (p *parser) splitTemplate(s string, line int, among []*regexp.Regexp) []message {
	if !strings.ContainsAny(s, "<[:：") {
		return nil
	}
	for _, template := range among {
		messages, from, sides := []message{{speaker: "developer", line: line}}, 0, map[role]bool{}
		for _, at := range template.FindAllStringSubmatchIndex(s, maxTurns+1) {
			name := s[at[2]:at[3]]
			input := fold(name) == "input" && len(messages) > 1
			if p.roleOf(name) == unknownRole {
				name = templateNames[fold(name)]
			}
			if name != "" {
				messages[len(messages)-1].text, from = trimBounds(s[from:at[0]]), at[1]
				messages, sides[p.roleOf(name)] = append(messages, message{speaker: name, line: line, position: position{follows: input}}), true
			}
		}
		messages[len(messages)-1].text = trimBounds(s[from:])
		bothSides := sides[userRole] && (sides[systemRole] || sides[systemWord])
		if bothSides || len(messages) > 1 && messages[0].text == "" && template != inlineLabel && sides[userRole] {
			return joinPieces(messages)
		}
	}
	return nil
}

// joinPieces drops the marks that hold nothing, but for the last, and joins an instruction to its input.
func joinPieces(messages []message) (joined []message) {
	for i, m := range messages {
		switch last := len(joined) - 1; {
		case m.text == "" && i < len(messages)-1:
		case m.follows && last >= 0 && joined[last].speaker == m.speaker && !messages[i-1].follows:
			joined[last].text += "\n" + m.text
		default:
			joined = append(joined, m)
		}
	}
	return joined
}

// holdsDialogue reports whether a field is a string of several turns. Unknown speakers and bare
// separators count only under a key that promises turns.
func (p *parser) holdsDialogue(m member) bool {
	if m.value.Type != gjson.String || !strings.ContainsAny(m.value.Str, ":<[_|") && !strings.Contains(m.value.Str, "：") {
		return false
	}
	s, promised := trimBounds(m.value.Str), turnsField.promises(m.folded)
	name, _ := splitLabel(firstLine(s))
	if name != "" {
		known, labelled, _ := p.countLabels(s)
		if known > 1 && p.roleOf(name) != unknownRole || promised && labelled > 1 {
			return true
		}
	}
	if (p.roleOf(name) != unknownRole || strings.Contains(s, "USER: ")) && p.splitTemplate(s, 0, []*regexp.Regexp{inlineLabel}) != nil {
		return true
	}
	return p.splitTemplate(s, 0, templates) != nil || strings.Contains(s, "__eou__") ||
		(promised || turnsField.has(m.folded) && p.options.FirstSpeaker != "") && separator.MatchString(s)
}

func firstLine(s string) string {
	if end := strings.IndexAny(s, "\r\n"); end >= 0 {
		return s[:end]
	}
	return s
}

// readString adds the messages of a dialogue that is written in one string.
func (p *parser) readString(d *draft, s string) error {
	s = lineFeeds.Replace(s)
	messages := p.splitTemplate(s, d.line, templates)
	d.chat = messages != nil
	_, labelled, _ := p.countLabels(s)
	if messages == nil && labelled < 2 {
		messages = p.splitTemplate(s, d.line, []*regexp.Regexp{inlineLabel})
	}
	name, _ := splitLabel(firstLine(trimBounds(s)))
	switch {
	case messages != nil:
	case separator.MatchString(s) && p.roleOf(name) == unknownRole:
		for _, words := range separator.Split(s, maxTurns+2) {
			if words = trimBounds(words); words != "" {
				messages = append(messages, message{text: words, line: d.line})
			}
		}
	default:
		return p.readLabelledLines(d, trimBounds(s))
	}
	d.messages = append(d.messages, messages...)
	return nil
}

// readLabelledLines is a transcript's rule for a string, which is one dialogue whatever its empty
// lines. Long replies have lines such as "Note: ...", so an unknown name is an error only if a side
// is missing without it.
func (p *parser) readLabelledLines(d *draft, s string) error {
	var texts [][]string
	var messages []message
	unknown := ""
	for _, line := range text.Lines(s) {
		name, rest := splitLabel(line)
		switch {
		case p.roleOf(name) != unknownRole:
			messages, texts = append(messages, message{speaker: name, line: d.line}), append(texts, []string{rest})
			continue
		case texts == nil && name == "":
			return p.errorf(d.line, "%.40q names no speaker; write each turn as \"User: ...\", or name another field with --turns-column", line)
		case texts == nil:
			return p.unknownSpeaker(d.line, name)
		case name != "" && unknown == "" && strings.TrimSpace(rest) != "" && line[0] != ' ':
			unknown = name
		}
		texts[len(texts)-1] = append(texts[len(texts)-1], line)
	}
	for i, lines := range texts {
		messages[i].text = trimBounds(strings.Join(lines, "\n"))
	}
	if unknown != "" {
		if !slices.ContainsFunc(messages, func(m message) bool { return p.roleIn(m) != p.roleIn(messages[0]) }) {
			return p.unknownSpeaker(d.line, unknown)
		}
		p.warn(d.line, "a line starts with an unknown name, so it continues the turn above; --user-role or --system-role makes it a turn")
	}
	d.messages = append(d.messages, messages...)
	return nil
}
