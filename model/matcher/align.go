package matcher

import (
	"slices"
	"strings"

	"metatrain/internal/text"
)

// mostAligned bounds the turns that are compared with each other.
const mostAligned = 200

// varying returns, for each dialogue, the words in lower case that must be values whatever the tagger says: where two
// of the system's turns are worded alike, they stand in the same place, and each repeats its own user.
func varying(dialogues [][]*Turn) (values [][]string) {
	type reply struct {
		*Turn
		dialogue int
		told     string // by the user so far
	}
	var replies []reply
	for d, turns := range dialogues {
		values = append(values, answersReadBack(turns))
		told := " "
		for _, t := range turns {
			if t.Role == User {
				told += text.Key(t.Text) + " "
			} else if t.Role == System && len(t.words) <= longestPiece && len(replies) < mostAligned {
				replies = append(replies, reply{t, d, told})
			}
		}
	}
	unprompted := map[string]bool{} // the system's own words, such as "your". A question may list the values to choose from
	for _, r := range replies {
		for _, w := range r.words {
			unprompted[w.folded] = unprompted[w.folded] || !text.IsQuestion(r.Text) && !strings.Contains(r.told, " "+w.folded+" ")
		}
	}
	echo := func(r reply, s span) (string, bool) {
		words := r.written(s)
		own := s.hi-s.lo == 1 && unprompted[r.words[s.lo].folded]
		return strings.ToLower(words), !own && text.Key(words) != "" && strings.Contains(r.told, " "+text.Key(words)+" ")
	}
	for i, a := range replies {
		for _, b := range replies[:i] {
			for _, gap := range gaps(a.words, b.words) {
				x, repeatsA := echo(a, gap[0])
				if y, repeatsB := echo(b, gap[1]); repeatsA && repeatsB {
					values[a.dialogue], values[b.dialogue] = append(values[a.dialogue], x), append(values[b.dialogue], y)
				}
			}
		}
	}
	return values
}

// answersReadBack returns the user's bare answers to a question that a later question repeats whole, as a name's confirmation does.
func answersReadBack(turns []*Turn) (values []string) {
	asks := func(t *Turn) bool { return t.Role == System && text.IsQuestion(t.Text) }
	for i, t := range turns {
		words := where(t.words, func(w word) bool { return !text.IsMark(w.folded) })
		if i > 0 && t.Role == User && asks(turns[i-1]) && len(words) > 0 && len(words) <= 2 && len(t.Text) > 4 && !text.IsQuestion(t.Text) {
			answer := t.Text[words[0].Start:words[len(words)-1].End]
			if slices.ContainsFunc(turns[i+1:], func(later *Turn) bool { return asks(later) && strings.Contains(later.Text, answer) }) {
				values = append(values, strings.ToLower(answer))
			}
		}
	}
	return values
}

// gaps aligns two turns by their edit distance, and returns the pairs of spans in which they differ. There are
// none unless most of their words agree.
func gaps(a, b []word) (pairs [][2]span) {
	cost := make([][]int, len(a)+1) // of the words from i and j on
	for i := len(a); i >= 0; i-- {
		cost[i] = make([]int, len(b)+1)
		for j := len(b); j >= 0; j-- {
			if cost[i][j] = len(a) - i + len(b) - j; i < len(a) && j < len(b) {
				cost[i][j] = min(cost[i+1][j+1]+int(one(a[i].folded != b[j].folded)), cost[i+1][j]+1, cost[i][j+1]+1)
			}
		}
	}
	if longer := max(len(a), len(b)); longer-cost[0][0] < 4 || 2*cost[0][0] > longer {
		return nil
	}
	var open [2]span
	for i, j := 0, 0; i < len(a) || j < len(b); open[0].hi, open[1].hi = i, j {
		switch {
		case i < len(a) && j < len(b) && a[i].folded == b[j].folded && cost[i][j] == cost[i+1][j+1]:
			i, j = i+1, j+1
			pairs, open = append(pairs, open), [2]span{{lo: i}, {lo: j}}
		case i < len(a) && j < len(b) && cost[i][j] == cost[i+1][j+1]+1:
			i, j = i+1, j+1
		case i < len(a) && cost[i][j] == cost[i+1][j]+1:
			i++
		default:
			j++
		}
	}
	return slices.DeleteFunc(append(pairs, open), func(p [2]span) bool { return p[0].hi == p[0].lo || p[1].hi == p[1].lo })
}
