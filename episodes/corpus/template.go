package corpus

import (
	"regexp"
	"slices"
	"strings"

	"metatrain/internal/list"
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
	hashes      = regexp.MustCompile(`(?m)^ *### ?`)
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

// speakerOfMark returns who speaks after a template's mark, or "" if it is none.
func (p *parser) speakerOfMark(name string) string {
	if p.knows(name) {
		return name
	}
	return templateNames[fold(name)]
}

// splitTemplate returns the messages of s if it is in a chat template. What stands before the first
// turn is an instruction, as long as both sides then speak.
func (p *parser) splitTemplate(s string, line int, among ...*regexp.Regexp) []message {
	if !strings.ContainsAny(s, "<[:：") {
		return nil
	}
	for _, template := range among {
		messages, from, sides := []message{{speaker: "developer", line: line}}, 0, map[role]bool{}
		for _, at := range template.FindAllStringSubmatchIndex(s, maxTurns+1) {
			if name := p.speakerOfMark(s[at[2]:at[3]]); name != "" {
				input := fold(s[at[2]:at[3]]) == "input" && len(messages) > 1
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
func (p *parser) holdsDialogue(m value) bool {
	if !strings.ContainsAny(m.Str, ":<[_|") && !strings.Contains(m.Str, "：") {
		return false
	}
	s, promised := trimBounds(m.Str), turnsField.promises(m.folded)
	name := labelOf(firstLine(s))
	if name != "" {
		if known, labelled, _ := p.countLabels(s); known > 1 && p.knows(name) || promised && labelled > 1 {
			return true
		}
	}
	return (p.knows(name) || strings.Contains(s, "USER: ")) && p.splitTemplate(s, 0, inlineLabel) != nil ||
		p.splitTemplate(s, 0, templates...) != nil || strings.Contains(s, "__eou__") ||
		(promised || turnsField.has(m.folded) && p.options.FirstSpeaker != "") && separator.MatchString(s)
}

// readString adds the messages of a dialogue that is written in one string.
func (p *parser) readString(d *draft, s string) {
	s = lineFeeds.Replace(s)
	messages := p.splitTemplate(s, d.line, templates...)
	d.chat = messages != nil
	if _, labelled, _ := p.countLabels(s); messages == nil && labelled < 2 {
		messages = p.splitTemplate(s, d.line, inlineLabel)
	}
	switch {
	case messages != nil:
	case separator.MatchString(s) && !p.knows(labelOf(firstLine(trimBounds(s)))):
		for _, words := range separator.Split(s, maxTurns+2) {
			if words = trimBounds(words); words != "" {
				messages = append(messages, message{text: words, line: d.line})
			}
		}
	default:
		messages = p.splitLabelled(trimBounds(s), d.line)
	}
	d.messages = append(d.messages, messages...)
}

// splitLabelled is a transcript's rule for a string, which is one dialogue whatever its empty
// lines. Long replies have lines such as "Note: ...", so an unknown name is an error only if a side
// is missing without it.
func (p *parser) splitLabelled(s string, at int) []message {
	unknown := ""
	blocks := splitBefore(s, func(line string) bool {
		name, rest := splitLabel(line)
		if unknown == "" && !p.knows(name) && !blank(rest) && line[0] != ' ' {
			unknown = name
		}
		return p.knows(name)
	})
	messages := list.Map(blocks[1:], func(b block) message {
		name, rest := splitLabel(b.lines[0])
		b.lines[0] = rest
		return message{speaker: name, text: trimBounds(b.text()), line: at}
	})
	switch top := firstLine(s); {
	case blocks[0].lines != nil && labelOf(top) == "":
		p.fail(at, `%.40q names no speaker; write each turn as "User: ...", or name another field with --turns-column`, top)
	case blocks[0].lines != nil:
		p.fail(at, whoIs, labelOf(top))
	case unknown == "":
	case !slices.ContainsFunc(messages, func(m message) bool { return p.roleIn(m) != p.roleIn(messages[0]) }):
		p.fail(at, whoIs, unknown)
	default:
		p.warn(at, "a line starts with an unknown name, so it continues the turn above; --user-role or --system-role makes it a turn")
	}
	return messages
}

// opensString reports whether a line starts a dialogue in a chat template, or between separators.
func (p *parser) opensString(line string) bool {
	line = trimBounds(line)
	return p.holdsDialogue(textValue("text", line)) || slices.ContainsFunc(templates, func(template *regexp.Regexp) bool {
		m := template.FindStringSubmatch(line)
		return m != nil && strings.HasPrefix(line, m[0]) && p.speakerOfMark(m[1]) != ""
	})
}

// readStrings reads a file of a dialogue a line. One in a template may take several, up to an empty line that
// is followed by the way that the file opens.
func (p *parser) readStrings(content string) {
	top := firstLine(strings.TrimSpace(content))
	first := p.splitTemplate(top, 0, templates...)
	whole := len(first) > 1 || first == nil && separator.MatchString(trimBounds(top))
	if !whole && p.knows(labelOf(strings.TrimLeft(top, "# "))) {
		p.readTranscript(p.splitAtGaps(hashes.ReplaceAllString(content, "")))
		return
	}
	opening, afterGap := head(top, 12), true
	if end := strings.IndexAny(opening, ":]"); end > 0 {
		opening = opening[:end]
	}
	blocks := splitBefore(content, func(line string) bool {
		opens := !blank(line) && (whole || afterGap && strings.HasPrefix(strings.TrimSpace(line), opening))
		afterGap = blank(line)
		return opens
	})
	for i := 1; i < len(blocks) && p.err == nil; i++ {
		p.readRecord(record{turns: textValue("turns", blocks[i].text())}, "", "", blocks[i].line)
	}
}
