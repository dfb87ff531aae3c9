package retrieval

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/text"
	"metatrain/internal/tools"
	"metatrain/model/matcher"
)

// grounded allows a turn that followed a result only after a result with the same outcome, and nothing
// else there. Nor does a bot report a failure that nothing has told it of.
func grounded(q *Query, p Proposal) bool {
	if q.state == nil {
		return true
	}
	now := q.state.Last()
	switch {
	case p.refined != nil:
		return p.refined.grounded(q.state)
	case p.match == nil:
		return p.standsIn || now.Role != matcher.Result || p.Source != Generated && p.Source != Retrieved
	case now.Role != matcher.Result:
		return !p.match.Acts.Has(matcher.Failure) || !q.index.consent.follows(p.match.Example)
	}
	return q.state.support.SameOutcome(now, p.match.Example)
}

// mostHits is how many of a list are worded. The rest are counted.
const mostHits = 5

// tellAll words each of several results that came at once, and each hit of a list, unless the support set's
// agent picks one of that tool's hits too. Of a single result it returns nothing.
func (q *Query) tellAll(ctx context.Context) (told []string, _ error) {
	var earlier, hits []episodes.Lookup
	for _, l := range q.Lookups {
		if l.Before < len(q.History) {
			earlier = append(earlier, l)
		} else {
			hits = append(hits, q.hitsOf(l)...)
		}
	}
	if len(hits) < 2 {
		return nil, nil
	}
	for i, hit := range hits[:min(len(hits), mostHits)] {
		r := q.Request
		r.Lookups = append(slices.Clip(earlier), hit)
		alone, err := q.index.query(ctx, r, q.Settings, q.Rand)
		if err != nil {
			return nil, err
		}
		ranked, err := alone.choose(ctx)
		if err != nil {
			return nil, err
		}
		switch {
		case len(ranked.proposals) == 0 || ranked.proposals[0].Call != nil: // it only led to the next call
		case i < len(hits)-1 && hit.API != hits[len(hits)-1].API: // its question is no longer the one to answer
			told = append(told, slices.DeleteFunc(text.Sentences(ranked.proposals[0].Text), text.IsQuestion)...)
		default:
			told = append(told, text.Sentences(ranked.proposals[0].Text)...)
		}
	}
	if len(hits) > mostHits {
		told = append(told, fmt.Sprintf(q.sentences().more, strconv.Itoa(len(hits)-mostHits)))
	}
	return told, nil
}

// hitsOf returns a look-up for each hit of a list.
func (q *Query) hitsOf(l episodes.Lookup) (hits []episodes.Lookup) {
	items, _ := tools.Fields(l.Result)
	if len(items) < 2 || q.state.support.Lists(l.API) {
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
