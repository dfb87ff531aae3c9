package star

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"metatrain/internal/loglinear"
)

// shapes are the kinds of value that a user's turn may hold.
var shapes = map[string]*regexp.Regexp{
	"time":    regexp.MustCompile(`(?i)\d\s?[ap]\.?m\b|\d:\d\d|\bnoon\b|o'?clock`),
	"day":     regexp.MustCompile(`(?i)\b(mon|tues|wednes|thurs|fri|satur|sun|to)day|tomorrow|tonight`),
	"date":    regexp.MustCompile(`(?i)\d(st|nd|rd|th)\b|\d/\d`),
	"count":   regexp.MustCompile(`(?i)\b(\d\d?|two|three|four|five|six|seven|eight|nine|ten)\b($|[.,]| [^ap])`),
	"code":    regexp.MustCompile(`\d{3}`),
	"self":    regexp.MustCompile(`(?i:name is|name's|\bunder\b)|(?i:\bi'?m|\bi am|this is|it's) [A-Z]`),
	"proper":  regexp.MustCompile(`[a-z] [A-Z][a-z]`),
	"from":    regexp.MustCompile(`(?i)\bfrom\b`),
	"to":      regexp.MustCompile(`\bto (the )?[A-Z]`),
	"place":   regexp.MustCompile(`\b(in|at) (the )?[A-Z]`),
	"between": regexp.MustCompile(`(?i)\d\s?([ap]m)?\s?(-|to|until|till|and)\s?(the )?\d`),
}

func shapesOf(text string) (o loglinear.Option) {
	found := map[string]float64{"any": 1}
	for name, pattern := range shapes {
		found[name] = one(pattern.MatchString(text))
	}
	return loglinear.Named(found)
}

func wordsOf(text string) (o loglinear.Option) {
	const most = 24
	all := foldedWords(text)
	all = slices.Compact(slices.Sorted(slices.Values(all[:min(most, len(all))])))
	for _, word := range all {
		o.Add(min(1, 3/float64(len(all))), word)
	}
	return o
}

// answered returns signs that the user has said what a question is after, without being asked.
func (c *course) answered(action string, all reading) (o loglinear.Option) {
	subject := strings.TrimPrefix(c.subject(action), "ask ")
	keywords := strings.Fields(subject)
	var byText, bySubject, byWord, literally float64
	for _, turn := range c.said {
		byText, bySubject = max(byText, c.space.Likeness(turn, c.gloss(action))), max(bySubject, c.space.Likeness(turn, subject))
	}
	for _, word := range all.words {
		byWord = max(byWord, c.space.Likeness(word, subject))
	}
	for _, keyword := range keywords {
		literally += one(slices.ContainsFunc(all.words, func(w string) bool { return strings.HasPrefix(w, keyword[:min(5, len(keyword))]) })) / float64(len(keywords))
		o.Cross(all.shapes, keyword)
	}
	o.Cross(all.shapes, "whole", subject)
	return append(o, loglinear.Named(map[string]float64{
		"any": 1, "text": 3 * byText, "subject": 3 * bySubject, "word": 3 * byWord, "literal": literally, "words": min(2, float64(len(all.words))/15),
	})...)
}

// reading is the user's words, read once for all options.
type reading struct {
	words  []string
	shapes loglinear.Option
}

// cues are things that users say in any task.
var cues = []string{"Hello", "Yes, please.", "No, thank you.", "No, that's all. Goodbye.", "Great, thanks!", "I don't know.", "Can we try something else instead?"}

// options returns the schema's actions, and custom, with their inputs. If own is set, some inputs name the task.
func (c *course) options(own bool) (labels []string, options []loglinear.Option) {
	everything := strings.Join(c.said, "\n")
	all, heard := reading{foldedWords(everything), shapesOf(everything)}, c.heardInputs()
	last, anchor, answers := c.last(1), c.onGraph(), map[string]loglinear.Option{}
	lastRole, queried := c.role(last), strconv.FormatBool(c.found != nil)
	signs := func(action string) loglinear.Option {
		if answers[action] == nil {
			answers[action] = c.answered(action, all)
		}
		return answers[action]
	}
	labels = slices.Compact(slices.Sorted(slices.Values(append([]string{custom}, c.actions...))))
	for _, action := range labels {
		var o loglinear.Option
		role, subject := c.role(action), c.subject(action)
		times := strconv.Itoa(min(2, count(c.taken, action)))
		o.Add(1, "after", role, c.latest, lastRole)
		o.Add(1, "after two", role, c.latest, lastRole, c.role(c.last(2)))
		o.Add(1, "taken", role, c.latest, times, queried)
		o.Add(1, "subject", subject, c.latest, times)
		o.Add(1, "subjects", subject, c.latest, c.subject(last))
		o.Add(one(action == c.last(2)), "cycle", c.latest, role)
		o.Add(one(c.followed(last, action)), "as before", c.latest)
		for _, word := range strings.Fields(subject) {
			o.Add(0.5, "word", word, c.latest, lastRole)
		}
		o.Cross(heard, "heard", role)
		o.Cross(heard, "heard after", role, lastRole)
		o.Add(3*c.space.Likeness(c.heard, c.gloss(action))*one(c.heard != ""), "echoes", role)
		if c.latest == "found" {
			o = append(o, c.reports(action, role)...)
		}
		if strings.HasPrefix(subject, "ask") && times == "0" {
			o.Cross(signs(action), "asks")
		}
		if c.guided {
			way, passed := c.way(anchor, action)
			way += strconv.FormatBool(anchor == last)
			o.Add(1, "way", way, c.latest, strconv.Itoa(min(3, len(passed))), times)
			o.Add(1, "way to", way, c.latest, role, strconv.FormatBool(len(passed) > 0))
			o.Add(one(action == c.next(last)), "suggested", c.latest, role, times)
			for _, skipped := range passed {
				o.Cross(signs(skipped), "skips", c.latest)
			}
			if strings.HasPrefix(way, "by") && len(passed) == 0 {
				o.Cross(heard, "heard on", way)
			}
			if condition := c.leadsTo(action); slices.Contains(c.conditions, condition) && c.heard != "" {
				o.Add(3*c.space.Likeness(c.heard, c.gloss(condition)), "condition met", conditionKind(condition))
			}
		}
		if own {
			o = append(o, c.ownInputs(action, heard, all)...)
		}
		options = append(options, o)
	}
	return labels, options
}

// followed reports whether one action has come straight after another in this dialogue.
func (c *course) followed(first, second string) bool {
	for i := 1; i < len(c.taken); i++ {
		if c.taken[i-1] == first && c.taken[i] == second {
			return true
		}
	}
	return false
}

// heardInputs describe what the user has just said.
func (c *course) heardInputs() (o loglinear.Option) {
	if c.heard == "" {
		return nil
	}
	o = append(wordsOf(c.heard), shapesOf(c.heard)...)
	for _, cue := range cues {
		o.Add(2*c.space.Likeness(c.heard, cue), cue)
	}
	o.Add(one(strings.Contains(c.heard, "?")), "?")
	o.Add(1, "length", strconv.Itoa(min(4, len(strings.Fields(c.heard))/3)))
	return o
}

// reports returns signs that an action tells the result that has just come.
func (c *course) reports(action, role string) (o loglinear.Option) {
	gist, blanks := gist(*c.found), blank.FindAllStringSubmatch(c.texts[action], -1)
	o.Cross(wordsOf(gist), "result", role)
	o.Add(3*c.space.Likeness(gist, c.gloss(action)), "words the result")
	o.Add(3*c.space.Likeness(gist, c.subject(action)), "names the result")
	o.Add(1, "blanks", role, strconv.Itoa(min(2, len(blanks))), strconv.FormatBool(strings.HasPrefix(gist, "found")))
	for _, b := range blanks {
		name := strings.ReplaceAll(b[1], "_", "")
		o.Add(one(slices.ContainsFunc(fields(*c.found), func(f member) bool { return strings.Contains(strings.ToLower(f.label), name) }))/float64(len(blanks)), "has the fields")
	}
	return o
}

// ownInputs are those that only the task's own dialogues can give a weight.
func (c *course) ownInputs(action string, heard loglinear.Option, all reading) (o loglinear.Option) {
	o.Add(1, c.task, action, c.latest, c.last(1))
	o.Add(1, c.task, action, c.latest, c.last(1), c.last(2))
	o.Cross(heard, c.task, action, "heard")
	o.Cross(all.shapes, c.task, action, "said")
	for _, word := range slices.Compact(slices.Sorted(slices.Values(all.words))) {
		o.Add(0.3*one(c.found == nil), c.task, action, "said", word)
	}
	for _, earlier := range slices.Compact(slices.Sorted(slices.Values(c.taken))) {
		o.Add(0.5, c.task, action, "taken", earlier)
	}
	if c.found != nil {
		o.Cross(wordsOf(gist(*c.found)), c.task, action, c.latest)
		o.Add(one(slices.ContainsFunc(fields(*c.found), func(f member) bool {
			return f.value.Str != "" && strings.Contains(strings.ToLower(c.heard), strings.ToLower(f.value.Str))
		})), c.task, action, "quotes the result")
	}
	return o
}

func count(labels []string, label string) (n int) {
	for _, other := range labels {
		n += int(one(other == label))
	}
	return n
}

func one(truth bool) float64 {
	if truth {
		return 1
	}
	return 0
}
