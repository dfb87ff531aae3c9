package corpus

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/internal/text"
)

// readPlain reads text that is not JSON: a table if it has a header, or else lines of dialogue.
func (p *parser) readPlain(content string) error {
	content = lineFeeds.Replace(content)
	if strings.Count(content, "\n") > maxCells {
		return p.errorf(0, "more than %d lines, the limit; split the file", maxCells)
	}
	if script := p.takeAliases(content); script != "" {
		return p.readTranscript(script, true)
	}
	delimiter, named := p.findDelimiter(content)
	turns, _, fewNames := p.countLabels(content)
	top := firstLine(strings.TrimSpace(content))
	extension := strings.ToLower(filepath.Ext(strings.TrimSuffix(p.name, ".gz")))
	switch name, _ := splitLabel(top); {
	case name == "" && p.opensString(top) && !tableLike.MatchString(top):
		return p.readStrings(content)
	case named == 3, named == 2 && turns < 2:
	case turns < 2 && pairsTop.MatchString(content[:min(len(content), 4096)]):
		return p.readPairs(content)
	case turns == 0 && listsQuestions(content):
		return p.readQuestions(content)
	case turns > 0 && (turns > 1 || extension != ".csv"), fewNames && named == 0:
		if err := p.readTranscript(content, false); err == nil || !nestedYAML.MatchString(content) {
			return err
		}
		fallthrough
	case named == 0 && nestedYAML.MatchString(content):
		return foreignAt(p.name, 0, "YAML is not read, and Rasa's stories name intents and actions, not what was said; export the conversations as JSON")
	case named == 0 && extension != ".csv" && extension != ".tsv" && !p.hasRoleCell(content, delimiter):
		return foreignAt(p.name, 0, `not JSON, a table with a header, or a transcript of "User: ..." lines; %s`, formatsHint)
	}
	rows, err := p.splitRows(content, delimiter, -1)
	if err != nil {
		return err
	}
	return p.readTable(&table{rows: rows, delimiter: delimiter})
}

var (
	tableLike  = regexp.MustCompile(`^"|^\w*[,;]"|\t`)
	hashes     = regexp.MustCompile(`(?m)^ *### ?`)
	nestedYAML = regexp.MustCompile(`(?m)^[a-z_]+: *\n+ *- +(?:\w+:|- )`)
)

// opensString reports whether a line starts a dialogue in a chat template, or between separators.
func (p *parser) opensString(line string) bool {
	line = trimBounds(line)
	for _, template := range templates {
		if m := template.FindStringSubmatch(line); m != nil && strings.HasPrefix(line, m[0]) && (p.roleOf(m[1]) != unknownRole || templateNames[fold(m[1])] != "") {
			return true
		}
	}
	return p.holdsDialogue(member{folded: "text", value: stringValue(line)})
}

// readStrings reads a dialogue a line. One in a template may take several, up to an empty line that
// is followed by the way that the file opens.
func (p *parser) readStrings(content string) error {
	top := firstLine(strings.TrimSpace(content))
	whole := len(p.splitTemplate(top, 0, templates)) > 1 || p.splitTemplate(top, 0, templates) == nil && separator.MatchString(trimBounds(top))
	if name, _ := splitLabel(strings.TrimLeft(top, "# ")); !whole && p.roleOf(name) != unknownRole {
		return p.readTranscript(hashes.ReplaceAllString(content, ""), false)
	}
	opening := top[:min(len(top), 12)]
	if end := strings.IndexAny(opening, ":]"); end > 0 {
		opening = opening[:end]
	}
	var blocks []block
	afterGap := true
	for number, line := range text.Lines(content) {
		empty := strings.TrimSpace(line) == ""
		if starts := whole || afterGap && strings.HasPrefix(strings.TrimSpace(line), opening); starts && !empty {
			blocks = append(blocks, block{line: number})
		}
		if afterGap = empty; blocks != nil {
			blocks[len(blocks)-1].lines = append(blocks[len(blocks)-1].lines, line)
		}
	}
	doc := &document{parser: p}
	for _, b := range blocks {
		doc.fixedLine = b.line
		turns := member{key: "turns", folded: "turns", value: stringValue(strings.Join(b.lines, "\n"))}
		if err := doc.readRecord(record{turns: turns}, gjson.Result{}, "", b.line); err != nil {
			return err
		}
	}
	return nil
}
