package corpus

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/output"
	"metatrain/internal/text"
)

// result is what reading some files gave: dialogues, and what the user should be told.
type result struct {
	found   []*found // Growing a list of millions would copy them all.
	warned  []warning
	skipped []string // files in no known format
}

type found struct {
	episodes.Dialogue
	file string
	line int
}

// warning is given once with its first place however often it applies.
type warning struct {
	file    string
	line    int
	message string
	count   int
}

func (r *result) addWarning(w warning) {
	if i := slices.IndexFunc(r.warned, func(old warning) bool { return old.message == w.message }); i >= 0 {
		r.warned[i].count += w.count
	} else {
		r.warned = append(r.warned, w)
	}
}

func (r *result) merge(others ...result) {
	for _, other := range others {
		r.found, r.skipped = append(r.found, other.found...), append(r.skipped, other.skipped...)
		for _, w := range other.warned {
			r.addWarning(w)
		}
	}
}

func (r *result) warnings() (lines []string) {
	for _, w := range r.warned {
		if w.count > 1 {
			w.message += fmt.Sprintf(" (%d times)", w.count)
		}
		lines = append(lines, located(w.file, w.line, w.message))
	}
	if len(r.skipped) > 0 {
		lines = append(lines, text.OneLine("no dialogues were read from "+text.Some(r.skipped, 3)))
	}
	return lines
}

// keepSplit leaves out the dialogues that their makers put in another split than the chosen one, if any.
func (p *parser) keepSplit() {
	chosen, splits := p.options.DataSplit, map[string]bool{}
	p.found = slices.DeleteFunc(p.found, func(f *found) bool {
		splits[f.Part] = true
		return !inSplit(f.Dialogue, chosen)
	})
	if len(p.found) == 0 && len(splits) > 0 {
		p.fail(0, "no dialogue has the data_split %.40q; choose %s with --data-split", chosen, text.Some(slices.Sorted(maps.Keys(splits)), 5))
	} else if chosen != "" && splits[""] {
		p.warn(0, "some dialogues have no data_split, and were read whatever --data-split says")
	}
}

func inSplit(d episodes.Dialogue, chosen string) bool {
	return chosen == "" || d.Part == "" || fold(d.Part) == fold(chosen) || d.Part == makersPart(chosen)
}

// identify gives every dialogue an id of its own, which is what keeps a dialogue out of its own
// support set. An id that several files use gains the file's name; an exact repeat is read once.
func (r *result) identify(needIDs bool) ([]episodes.Dialogue, error) {
	var kept []*found
	owners := make(map[string][]*found, len(r.found)) // of each id: one in each file
	root := r.found[0].file                           // what the names of all files begin with
	for _, f := range r.found {
		if others := owners[f.ID]; others != nil && f.ID != "" {
			earlier := others[len(others)-1]
			if earlier.file != f.file {
				earlier = others[0]
			}
			if slices.EqualFunc(earlier.Turns, f.Turns, func(a, b episodes.Turn) bool { return a.Speaker == b.Speaker && a.Text == b.Text }) {
				r.addWarning(warning{f.file, f.line, "left out a repeat of an earlier dialogue, with the same id and turns", 1})
				continue
			} else if earlier.file == f.file {
				return nil, errorAt(f.file, f.line, "the id %.40q already belongs to a different dialogue, on line %d; give each its own id, or, if they are exchanges, join them with --dialogue-column id or part them with --dialogue-column none", f.ID, earlier.line)
			}
		}
		owners[f.ID], kept = append(owners[f.ID], f), append(kept, f)
		for !strings.HasPrefix(f.file, root) {
			root = root[:len(root)-1]
		}
	}
	ds, given := make([]episodes.Dialogue, len(kept)), map[string]bool{}
	for i, f := range kept {
		id := strconv.Itoa(i + 1)
		switch ds[i] = f.Dialogue; {
		case f.ID == "" && needIDs:
			return nil, errorAt(f.file, f.line, "this dialogue has no id, so it cannot say which one it stands for: give it one, or remove the old dialogue and add the new")
		case f.ID == "":
		case len(owners[f.ID]) == 1:
			continue
		default:
			id = strings.ToValidUTF8(filepath.ToSlash(f.file[strings.LastIndexAny(root, `/\`)+1:]), "_") + ":" + f.ID
			r.addWarning(warning{f.file, f.line, "another file uses the same id, so the file's name is put before it", 1})
		}
		for given[id] || len(owners[id]) == 1 {
			id += "'"
		}
		ds[i].ID, given[id] = id, true
	}
	return ds, nil
}

// fileError is a fault at a place in a file.
type fileError struct {
	name    string
	line    int // 0 for the file as a whole
	cause   string
	foreign bool // The file is in no known format, which is no fault inside a folder.
	wrapped error
}

func errorAt(name string, line int, format string, args ...any) error {
	return &fileError{name: name, line: line, cause: fmt.Sprintf(format, args...)}
}

func foreignAt(name string, line int, cause string) error {
	return &fileError{name: name, line: line, cause: cause, foreign: true}
}

func readError(name string, err error) error {
	return &fileError{name: name, cause: output.Cause(err).Error(), wrapped: output.Cause(err)}
}

func (e *fileError) Error() string { return located(e.name, e.line, e.cause) }
func (e *fileError) Unwrap() error { return e.wrapped }

func located(name string, line int, message string) string {
	if line != 0 {
		name += ":" + strconv.Itoa(line)
	}
	return text.OneLine(name + ": " + message)
}
