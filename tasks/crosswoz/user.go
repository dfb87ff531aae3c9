package crosswoz

import (
	"slices"

	"metatrain/episodes"
)

// wanting asks for the user's next acts. The prompt is the system's latest acts and what is left of
// the current errand or else of the next. The answer stays with the one, turns to the other or ends
// the dialogue, and says which wants to voice. The values are the goal's, or venues that were offered.
func wanting(s *scene, a *agenda) question {
	polite := courtesyFields(episodes.User)
	q := question{forms: []form{append(form{head("终")}, polite...)}}
	due := "终"
	add := func(word string, e *errand) {
		if e == nil {
			return
		}
		f := append(form{head(word)}, e.fields()...)
		if q.forms = append(q.forms, slices.Concat(f, polite)); e.open() {
			due = sentence(word, f.cues())
		}
	}
	add("转", a.next())
	add("续", a.current)
	q.prompt = sentence("want", when(a.current == nil, "初"), gists(s.system), due)
	return q
}

// fields are the things that the user might say next about an errand.
func (e *errand) fields() (fields []field) {
	if len(e.offered) > 0 {
		var picks [][]act
		for _, venue := range e.offered[:min(len(e.offered), maxListed)] {
			picks = append(picks, []act{informing(e.domain, name, venue)})
		}
		fields = append(fields, choice("提"+when(len(picks) > 1, "多"), numbered(picks...)...))
	}
	for _, w := range e.wants {
		// Until there is a venue, a user may repeat a constraint in order to search again.
		searching := isVenue(e.domain) && e.venue() == "" && !w.isQuestion()
		if ways := w.ways(e.domain); len(ways) > 0 && (w.open() || searching) {
			fields = append(fields, choice(w.cue()+when(w.said, "再"), numbered(ways...)...))
		}
	}
	return fields
}

// cue tells only the kind of a want, so that what is learned of one slot holds for the others.
func (w *want) cue() string {
	switch {
	case w.slot == name && w.source != nil:
		return "邻"
	case w.source != nil:
		return "地"
	}
	return when(w.isQuestion(), "问") + when(w.slot == name, name) + when(w.slot != name, "项")
}

// ways returns the sets of acts that voice the want.
func (w *want) ways(domain string) [][]act {
	switch {
	case w.source == nil && w.value == "":
		return [][]act{{requesting(domain, w.slot)}}
	case w.source == nil:
		return [][]act{{informing(domain, w.slot, w.value)}}
	case w.source.venue() == "":
		return nil
	case w.slot == name:
		near := selecting(domain, w.source.domain)
		return [][]act{{near}, {near, informing(w.source.domain, name, w.source.venue())}}
	}
	return [][]act{{informing(domain, w.slot, w.source.venue())}}
}
