package crosswoz

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"metatrain/episodes"
)

// question is a prompt, and the forms in which it may be answered. Their first words differ.
type question struct {
	prompt string
	forms  []form
	// key, if set, is what must agree between an option's act and a true one for the option to be right.
	key func(act) act

	// The rest is for the ranker, which reads the prompt only if there is no text.
	speaker string
	text    string   // the turn, with one character for each span
	clauses []string // those to compare in meaning with the fields' subjects
	clues   []string // facts that bear on any field
}

// form is a list of decisions. An answer gives the words of one option for each field, in order.
type form []field

type field struct {
	options  []option // the first is the one that changes or says nothing
	optional bool     // an answer may leave it out

	// For the ranker: facts that bear on this field, in terms that others share, and what it is about.
	clues   []string
	subject string
	usual   int // the option that it takes until the support set says otherwise, counted from 1; 0 for none
}

type option struct {
	words string
	acts  []act
}

// head is the field that opens a form, and so chooses it.
func head(word string, acts ...act) field { return field{options: []option{{word, acts}}} }

// choice is a field that every answer must decide. Each option repeats the cue, so that the model
// decides with the subject as its last token and needs to count nothing.
func choice(cue string, options ...option) field {
	f := field{options: []option{{words: cue + " 略"}}}
	for _, o := range options {
		f.options = append(f.options, option{cue + " " + o.words, o.acts})
	}
	return f
}

// numbered returns an option for each set of acts, named by its place.
func numbered(sets ...[]act) (options []option) {
	for i, acts := range sets {
		options = append(options, option{strconv.Itoa(i + 1), acts})
	}
	return options
}

// extra is a field that an answer mentions only to make the act.
func extra(a act) field { return field{options: []option{{gist(a), []act{a}}}, optional: true} }

// given returns the field with more clues, leaving out empty ones.
func (f field) given(clues ...string) field {
	f.clues = slices.Concat(f.clues, where(clues, func(clue string) bool { return clue != "" }))
	return f
}

func (f field) about(subject string) field {
	f.subject = subject
	return f
}

func courtesyFields(speaker episodes.Speaker) (fields []field) {
	for _, kind := range courtesies[speaker] {
		fields = append(fields, extra(bare(general, kind)))
	}
	return fields
}

// cues lists the subjects of the choices, for a prompt: a decision may depend on those still to come.
func (f form) cues() string {
	var cues []string
	for _, field := range f {
		if cue, _, found := strings.Cut(field.options[0].words, " "); found {
			cues = append(cues, cue)
		}
	}
	return strings.Join(cues, " ")
}

// parse reads as much of an answer as there is. It reports whether the text may begin an answer, and
// whether it is one.
func (f form) parse(text string) (acts []act, prefix, whole bool) {
	open := true // whether a word may start here
	for _, field := range f {
		taken := -1
		for i, o := range field.options {
			prefix = prefix || open && strings.HasPrefix(o.words, text)
			if rest, found := strings.CutPrefix(text, o.words); found && (rest == "" || rest[0] == ' ') {
				taken = i
			}
		}
		switch {
		case taken >= 0:
			acts = append(acts, field.options[taken].acts...)
			text, open = strings.CutPrefix(text[len(field.options[taken].words):], " ")
		case !field.optional:
			return nil, prefix, false
		}
	}
	whole = text == "" && !open
	return acts, prefix || whole, whole
}

// allows is the question's grammar.
func (q question) allows(text string) (prefix, whole bool) {
	for _, f := range q.forms {
		if _, prefix, whole = f.parse(text); prefix {
			break
		}
	}
	return prefix, whole
}

// read returns the acts that an answer stands for. An answer to another question, which is what
// the baseline gives, is copied as far as it fits.
func (q question) read(answer string) []act {
	first, _, _ := strings.Cut(answer, " ")
	f := q.forms[max(0, slices.IndexFunc(q.forms, func(f form) bool { return f[0].options[0].words == first }))]
	acts, _, whole := f.parse(answer)
	if !whole {
		acts = f.copy(answer)
	}
	return distinct(acts)
}

func distinct(acts []act) (different []act) {
	for _, a := range acts {
		if !slices.Contains(different, a) {
			different = append(different, a)
		}
	}
	return different
}

// copy decides each field as the other answer first decides one with the same cue.
func (f form) copy(other string) (acts []act) {
	other = " " + other + " "
	for _, field := range f {
		taken, earliest := field.options[0], math.MaxInt
		for _, o := range field.options {
			if at := strings.Index(other, " "+o.words+" "); 0 <= at && at < earliest {
				taken, earliest = o, at
			}
		}
		if earliest < math.MaxInt || !field.optional {
			acts, other = append(acts, taken.acts...), strings.Replace(other, " "+taken.words+" ", " ", 1)
		}
	}
	return acts
}

// label returns the answer that comes closest to the true acts.
func (q question) label(truth []act) string {
	var words []string
	form, picks := q.best(truth)
	for i, pick := range picks {
		if pick >= 0 {
			words = append(words, q.forms[form][i].options[pick].words)
		}
	}
	return strings.Join(words, " ")
}

// best returns that answer as a form and an option of each field, which is −1 where it is left out.
func (q question) best(truth []act) (form int, best []int) {
	most := math.MinInt
	for n, f := range q.forms {
		picks, unsaid, total := slices.Repeat([]int{-1}, len(f)), q.keys(truth), 0
		for i, field := range f {
			if pick, merit, left := q.bestOption(field, unsaid); merit > 0 || !field.optional {
				picks[i], total, unsaid = pick, total+merit, left
			}
		}
		if total > most {
			form, best, most = n, picks, total
		}
	}
	return form, best
}

// bestOption returns the first option with the most right acts less wrong ones, that number, and
// the true acts that it leaves unsaid.
func (q question) bestOption(f field, unsaid []act) (best, most int, left []act) {
	most = math.MinInt
	for n, o := range f.options {
		rest, merit := slices.Clone(unsaid), 0
		for _, a := range q.keys(o.acts) {
			if i := slices.Index(rest, a); i >= 0 {
				rest, merit = slices.Delete(rest, i, i+1), merit+1
			} else {
				merit--
			}
		}
		if merit > most {
			best, most, left = n, merit, rest
		}
	}
	return best, most, left
}

func (q question) keys(acts []act) []act {
	if q.key == nil {
		return acts
	}
	keys := make([]act, len(acts))
	for i, a := range acts {
		keys[i] = q.key(a)
	}
	return keys
}
