package crosswoz

import (
	"maps"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/retrieval"
	"metatrain/tasks/internal/multidomain"
)

// template is a support turn with a blank for each value.
type template struct {
	acts   []act    // sorted, and without the values that are said
	blanks []act    // those of them that are, in the order of the text
	pieces []string // around the blanks
}

// generator says acts in the words of the support turns that make them.
type generator map[episodes.Speaker][]template

// blanked returns an act without the words that a speaker needs for it.
func blanked(a act) act {
	if spokenValue(a) != "" {
		a = plain(a)
		a.Value = "…"
	}
	return a
}

// newGenerator keeps the turns whose values are exactly those of their acts, since any other would be said of the wrong
// venue later. Of those that make the same acts, it keeps the one that agrees most with the others.
func newGenerator(o *multidomain.Ontology, support []episodes.Dialogue) generator {
	g := generator{}
	for _, speaker := range []episodes.Speaker{episodes.User, episodes.System} {
		var templates []template
		for _, d := range support {
			for _, i := range turnsOf(d, speaker) {
				if t, clean := templateOf(d.Turns[i], o.Mentions(d.Turns[i].Text)); clean {
					templates = append(templates, t)
				}
			}
		}
		alike := list.Group(templates, func(t template) string { return encode(quadsOf(t.acts)) })
		for _, key := range slices.Sorted(maps.Keys(alike)) {
			texts := list.Map(alike[key][:min(len(alike[key]), 200)], func(t template) string { return strings.Join(t.pieces, "_") })
			agreements := retrieval.Consensus(texts, texts)
			g[speaker] = append(g[speaker], alike[key][slices.Index(agreements, slices.Max(agreements))])
		}
	}
	return g
}

func templateOf(turn episodes.Turn, mentions []multidomain.Mention) (t template, clean bool) {
	acts, at := asSet(turn.Notes.Acts), 0
	unsaid := list.Where(acts, func(a act) bool { return spokenValue(a) != "" })
	for _, m := range mentions {
		i := slices.IndexFunc(unsaid, func(a act) bool { return spokenValue(a) == m.Value })
		if i < 0 {
			return t, false
		}
		t.blanks, t.pieces = append(t.blanks, blanked(unsaid[i])), append(t.pieces, turn.Text[at:m.Start])
		unsaid, at = slices.Delete(unsaid, i, i+1), m.End
	}
	t.acts, t.pieces = list.Map(acts, blanked), append(t.pieces, turn.Text[at:])
	return t, len(unsaid) == 0 && len(acts) > 0
}

// say takes the template that makes the most of the acts, and so on for the rest. It may add a courtesy, if no
// template is as good without. An act that none makes is said as its slot and its value.
func (g generator) say(speaker episodes.Speaker, acts []act) (text string) {
	for len(acts) > 0 {
		best, rest := acts[0].Slot+spokenValue(acts[0])+"。", acts[1:]
		fewest := 2 * len(acts)
		for _, t := range g[speaker] {
			filled, left, fits := t.fill(acts)
			added := len(t.acts) - (len(acts) - len(left))
			if faults := 2*len(left) + min(added, 1); fits && faults < fewest {
				best, rest, fewest = filled, left, faults
			}
		}
		text, acts = text+best, rest
	}
	return text
}

// fill returns the template with the values of some acts, and the acts that it leaves unsaid.
func (t template) fill(acts []act) (text string, left []act, fits bool) {
	left, text = slices.Clone(acts), t.pieces[0]
	for n, wanted := range slices.Concat(t.blanks, list.Where(t.acts, func(a act) bool { return !slices.Contains(t.blanks, a) })) {
		i := slices.IndexFunc(left, func(a act) bool { return blanked(a) == wanted })
		if i < 0 && wanted.Intent == general {
			continue
		} else if i < 0 {
			return "", nil, false
		} else if n < len(t.blanks) {
			text += spokenValue(left[i]) + t.pieces[n+1]
		}
		left = slices.Delete(left, i, i+1)
	}
	return text, left, true
}
