package corpus

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/text"
)

// parsed is what reading some files gave: dialogues, and what the user should be told.
type parsed struct {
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
	place, message string
	count          int
}

func (h *parsed) warnAt(file string, line int, message string) {
	h.addWarning(warning{place(file, line), message, 1})
}

func (h *parsed) addWarning(n warning) {
	if i := slices.IndexFunc(h.warned, func(old warning) bool { return old.message == n.message }); i >= 0 {
		h.warned[i].count += n.count
	} else {
		h.warned = append(h.warned, n)
	}
}

func (h *parsed) merge(other *parsed) {
	h.found = append(h.found, other.found...)
	h.skipped = append(h.skipped, other.skipped...)
	for _, n := range other.warned {
		h.addWarning(n)
	}
}

func (h *parsed) warnings() []string {
	var lines []string
	for _, n := range h.warned {
		line := n.place + ": " + n.message
		if n.count > 1 {
			line += fmt.Sprintf(" (%d times)", n.count)
		}
		lines = append(lines, text.OneLine(line))
	}
	if len(h.skipped) > 0 {
		lines = append(lines, text.OneLine("no dialogues were read from "+text.Some(h.skipped, 3)))
	}
	return lines
}

// keepSplit leaves out the dialogues that their makers put in another split than the chosen one, if any.
func (h *parsed) keepSplit(name, chosen string) error {
	if chosen == "" {
		return nil
	}
	splits, all := map[string]bool{}, len(h.found)
	h.found = slices.DeleteFunc(h.found, func(f *found) bool {
		splits[f.Part] = true
		return !inSplit(f.Dialogue, chosen)
	})
	if len(h.found) == 0 && all > 0 {
		return errorAt(name, 0, "no dialogue has the data_split %.40q; choose %s with --data-split", chosen, text.Some(slices.Sorted(maps.Keys(splits)), 5))
	}
	if splits[""] {
		h.warnAt(name, 0, "some dialogues have no data_split, and were read whatever --data-split says")
	}
	return nil
}

func inSplit(d episodes.Dialogue, chosen string) bool {
	return chosen == "" || d.Part == "" || fold(d.Part) == fold(chosen) || d.Part == makersPart(chosen)
}

// identify gives every dialogue an id of its own, which is what keeps a dialogue out of its own
// support set. An id that several files use gains the file's name; an exact repeat is read once.
func (h *parsed) identify(needIDs bool) ([]episodes.Dialogue, error) {
	kept, shared, err := h.dropRepeats()
	if err != nil {
		return nil, err
	}
	taken := make(map[string]bool, len(kept))
	for _, f := range kept {
		taken[f.ID] = !shared[f.ID]
	}
	root := commonFolder(kept)
	ds := make([]episodes.Dialogue, len(kept))
	for i, f := range kept {
		if ds[i] = f.Dialogue; f.ID != "" && !shared[f.ID] {
			continue
		}
		if f.ID == "" && needIDs {
			return nil, errorAt(f.file, f.line, "this dialogue has no id, so it cannot say which one it stands for: give it one, or remove the old dialogue and add the new")
		}
		id := strconv.Itoa(i + 1)
		if f.ID != "" {
			id = strings.ToValidUTF8(filepath.ToSlash(f.file[len(root):]), "_") + ":" + f.ID
			h.warnAt(f.file, f.line, "another file uses the same id, so the file's name is put before it")
		}
		for taken[id] {
			id += "'"
		}
		ds[i].ID, taken[id] = id, true
	}
	return ds, nil
}

// dropRepeats also returns the ids that different dialogues in different files share.
func (h *parsed) dropRepeats() (kept []*found, shared map[string]bool, err error) {
	first, inFile := make(map[string]*found, len(h.found)), map[[2]string]*found{}
	shared = map[string]bool{}
	for _, f := range h.found {
		earlier := first[f.ID]
		if earlier == nil || f.ID == "" {
			first[f.ID], kept = f, append(kept, f)
			continue
		}
		if sibling := inFile[[2]string{f.file, f.ID}]; sibling != nil {
			earlier = sibling
		}
		switch {
		case slices.EqualFunc(earlier.Turns, f.Turns, sameTurn):
			h.warnAt(f.file, f.line, "left out a repeat of an earlier dialogue, with the same id and turns")
		case earlier.file == f.file:
			return nil, nil, errorAt(f.file, f.line, "the id %.40q already belongs to a different dialogue, on line %d; give each its own id, or, if they are exchanges, join them with --dialogue-column id or part them with --dialogue-column none", f.ID, earlier.line)
		default:
			shared[f.ID], inFile[[2]string{f.file, f.ID}], kept = true, f, append(kept, f)
		}
	}
	return kept, shared, nil
}

func sameTurn(a, b episodes.Turn) bool { return a.Speaker == b.Speaker && a.Text == b.Text }

// commonFolder returns the longest folder, with its final separator, that all the files are in.
func commonFolder(all []*found) string {
	prefix := all[0].file
	for _, f := range all {
		for !strings.HasPrefix(f.file, prefix) {
			prefix = prefix[:len(prefix)-1]
		}
	}
	return prefix[:strings.LastIndexAny(prefix, `/\`)+1]
}
