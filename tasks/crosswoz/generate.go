package crosswoz

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/retrieval"
)

// A template is a turn whose values are replaced by blanks, which are slots in square brackets.
var blankPattern = regexp.MustCompile(`\[[^\[\]]*\]`)

// blank returns the blank for an act's value and that value, or nothing if the act has none.
func blank(a act) (mark, value string) {
	slot, value := mention(a)
	return when(value != "", "["+when(a.Value == no, absent)+slot+"]"), value
}

// message is what a turn is to say, values aside.
type message struct {
	speaker episodes.Speaker
	topic   string
	prompt  string
	blanks  map[string]int // how often each occurs
	plain   []string       // the gists of the acts that have no blank
}

func messageOf(speaker episodes.Speaker, acts []act) message {
	m := message{speaker: speaker, topic: topicOf(acts), blanks: map[string]int{}}
	m.prompt = sentence("say", string(speaker), m.topic)
	for _, a := range asSet(acts) {
		m.prompt += " " + gist(a)
		if mark, _ := blank(a); mark != "" {
			m.blanks[mark]++
		} else {
			m.plain = append(m.plain, gist(a))
		}
	}
	return m
}

// template returns a turn's text with blanks. It fails unless the values in the text are exactly
// those of the acts, since any other would be said of the wrong venue later.
func (l lexicon) template(text string, acts []act) (string, bool) {
	unsaid := where(asSet(acts), func(a act) bool { mark, _ := blank(a); return mark != "" })
	clean := !strings.ContainsAny(text, "[]")
	template := replaceSpans(text, l.mark(text), func(s span) string {
		i := slices.IndexFunc(unsaid, func(a act) bool { _, value := blank(a); return value == s.value })
		if i < 0 {
			clean = false
			return ""
		}
		mark, _ := blank(unsaid[i])
		unsaid = slices.Delete(unsaid, i, i+1)
		return mark
	})
	template = sentence(template)
	return template, clean && len(unsaid) == 0 && template != "" && !strings.ContainsAny(template, "0123456789")
}

// fill puts the acts' values in a template's blanks, in order. A blank with no value is dropped.
func fill(template string, acts []act) string {
	values := map[string][]string{}
	for _, a := range acts {
		mark, value := blank(a)
		values[mark] = append(values[mark], value)
	}
	return blankPattern.ReplaceAllStringFunc(template, func(mark string) (value string) {
		if left := values[mark]; len(left) > 0 {
			value, values[mark] = left[0], left[1:]
		}
		return value
	})
}

// phrase is a support turn as a template.
type phrase struct {
	message
	text string
}

// wording is the grammar of the templates that may say a message: an opening and then links, each of
// which runs up to and through a blank, until every blank is used, and then an ending. All are sorted.
type wording struct {
	blanks          map[string]int
	openings, links map[string][]string // by blank
	endings         []string
}

// newWording allows the support's templates that have just this message. If there are none, it allows
// pieces of those that say nothing else, and for want of those, the bare names of the slots.
func newWording(m message, support []phrase) wording {
	w := wording{openings: map[string][]string{}, links: map[string][]string{}}
	for _, p := range support {
		if p.prompt == m.prompt {
			w.endings = append(w.endings, p.text)
		}
	}
	if w.endings == nil {
		w.blanks = m.blanks
		for _, p := range support {
			if p.speaker == m.speaker && p.topic == m.topic && len(where(p.plain, m.lacks)) == 0 {
				w.addPieces(p, m)
			}
		}
	}
	for mark := range w.blanks {
		slot := strings.Trim(mark, "[]")
		w.openings[mark], w.links[mark] = orElse(w.openings[mark], slot+mark), orElse(w.links[mark], "，"+slot+mark)
	}
	w.endings = orElse(w.endings, when(len(m.blanks) > 0 && len(m.plain) > 0, "，")+strings.Join(m.plain, "，")+"。")
	return w
}

func (m message) lacks(gist string) bool { return !slices.Contains(m.plain, gist) }

func (w *wording) addPieces(p phrase, m message) {
	pieces, at := w.openings, 0
	for _, found := range blankPattern.FindAllStringIndex(p.text, -1) {
		mark := p.text[found[0]:found[1]]
		pieces[mark] = append(pieces[mark], p.text[at:found[1]])
		pieces, at = w.links, found[1]
	}
	if (at > 0) == (len(m.blanks) > 0) {
		w.endings = append(w.endings, p.text[at:])
	}
}

// orElse sorts the pieces, or returns the fallback if there are none.
func orElse(pieces []string, fallback string) []string {
	if len(pieces) == 0 {
		return []string{fallback}
	}
	slices.Sort(pieces)
	return pieces
}

func (w wording) allows(text string) (prefix, whole bool) {
	left, pieces := maps.Clone(w.blanks), w.openings
	for len(left) > 0 {
		end := strings.IndexByte(text, ']') + 1
		if end == 0 {
			for mark := range left {
				if prefix, _ = search(pieces[mark], text); prefix {
					break
				}
			}
			return prefix, false
		}
		mark := text[max(0, strings.LastIndexByte(text[:end], '[')):end]
		if _, found := search(pieces[mark], text[:end]); !found || left[mark] == 0 {
			return false, false
		}
		if left[mark]--; left[mark] == 0 {
			delete(left, mark)
		}
		text, pieces = text[end:], w.links
	}
	return search(w.endings, text)
}

// typical returns the template whose every piece agrees most with the others that could stand there.
func (w wording) typical() string {
	var text string
	left, pieces := maps.Clone(w.blanks), w.openings
	for len(left) > 0 {
		mark := slices.MaxFunc(slices.Sorted(maps.Keys(left)), func(a, b string) int { return len(w.openings[a])*len(w.links[b]) - len(w.openings[b])*len(w.links[a]) })
		if left[mark]--; left[mark] == 0 {
			delete(left, mark)
		}
		text, pieces = text+mostAgreed(pieces[mark]), w.links
	}
	return text + mostAgreed(w.endings)
}

func mostAgreed(pieces []string) string {
	const most = 200
	var spread []string
	for i := 0; i < len(pieces); i += 1 + len(pieces)/most {
		spread = append(spread, pieces[i])
	}
	agreements := retrieval.Consensus(spread, spread)
	return spread[slices.Index(agreements, slices.Max(agreements))]
}

// search reports whether text begins one of the sorted pieces, and whether it is one.
func search(sorted []string, text string) (prefix, whole bool) {
	i, whole := slices.BinarySearch(sorted, text)
	return i < len(sorted) && strings.HasPrefix(sorted[i], text), whole
}
