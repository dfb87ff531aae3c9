package retrieval

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/text"
	"metatrain/internal/tools"
	"metatrain/model/matcher"
)

// complete adds to a bot's best reply what the user has still to be told.
func (q *Query) complete() {
	best := &q.ranked[0]
	if best.match != nil && best.Call == nil && !best.standsIn && !q.Settings.OnlySupport && best.match.WordsResult() && !best.match.Acts.Has(matcher.Offer) {
		q.tellUntold(best)
	}
	if q.refine(); q.ranked[0].Call != nil {
		return
	} else if told := q.tellAll(); len(told) > 0 {
		q.ranked[0].Text, q.ranked[0].Source, q.ranked = join(told), Edited, q.ranked[:1]
	}
}

// tellUntold adds to a turn that tells of a result a support turn for each further field that the user has asked for.
func (q *Query) tellUntold(best *Proposal) {
	support, sentences := q.index.dialogues, text.Sentences(best.Text)
	untold := support.Untold(q.state.State, best.match.Example)
	for _, m := range q.state.matches {
		if m.TellsOnly(untold) && ownValues(q, q.edited(&m)) {
			still := support.Untold(q.state.State, m.Example)
			sentences, untold = append(sentences, text.Sentences(m.Filled.Text)...), slices.DeleteFunc(untold, func(slot int) bool { return !slices.Contains(still, slot) })
			best.Text, best.Source = join(sentences), Edited
		}
	}
}

// join makes one turn of sentences, each once and the questions last.
func join(sentences []string) string {
	all := list.FirstOfEach(sentences, func(sentence string) string { return sentence })
	slices.SortStableFunc(all, func(a, b string) int { return cmp.Compare(one(text.IsQuestion(a)), one(text.IsQuestion(b))) })
	for i, sentence := range all[:len(all)-1] {
		if last, _ := utf8.DecodeLastRuneInString(sentence); !unicode.IsPunct(last) {
			all[i] += "."
		}
	}
	return strings.Join(all, " ")
}

// mostHits is how many of a list are worded. The rest are counted.
const mostHits = 5

// tellAll words each of several results that came at once, and each hit of a list, unless the support set's
// agent picks one of that tool's hits too. Of a single result it returns nothing.
func (q *Query) tellAll() (told []string) {
	var earlier, hits []episodes.Lookup
	for _, l := range q.Lookups {
		if l.Before < len(q.History) {
			earlier = append(earlier, l)
		} else {
			hits = append(hits, q.hitsOf(l)...)
		}
	}
	if len(hits) < 2 {
		return nil
	}
	for i, hit := range hits[:min(len(hits), mostHits)] {
		r := q.Request
		r.Lookups = append(slices.Clip(earlier), hit)
		switch alone := q.index.choose(q.ctx, r, q.Settings, q.Rand); {
		case q.note(alone.err) != nil, len(alone.ranked) == 0 || alone.ranked[0].Call != nil: // it only led to the next call
		case i < len(hits)-1 && hit.API != hits[len(hits)-1].API: // its question is no longer the one to answer
			told = append(told, slices.DeleteFunc(text.Sentences(alone.ranked[0].Text), text.IsQuestion)...)
		default:
			told = append(told, text.Sentences(alone.ranked[0].Text)...)
		}
	}
	if len(hits) > mostHits {
		told = append(told, fmt.Sprintf(q.stock.more, fmt.Sprint(len(hits)-mostHits)))
	}
	return told
}

// hitsOf returns a look-up for each hit of a list.
func (q *Query) hitsOf(l episodes.Lookup) (hits []episodes.Lookup) {
	items, _ := tools.Fields(l.Result)
	if len(items) < 2 || q.index.dialogues.Lists(l.API) {
		return []episodes.Lookup{l}
	}
	for _, item := range items {
		fields := map[string]string{}
		for _, f := range item {
			fields[f.Key[strings.LastIndex(f.Key, ".")+1:]] = f.Value
		}
		l.Result, _ = json.Marshal(fields) // Strings always encode.
		hits = append(hits, l)
	}
	return hits
}
