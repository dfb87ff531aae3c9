package eval

import (
	"slices"
	"strconv"
	"strings"

	"metatrain/episodes"
)

const distractorCount = 19

// distractorPool holds what each speaker said in each domain, sorted so that a draw does not depend
// on the order of the dialogues. Repeats stay, so a distractor is as likely to be a stock phrase as
// a true reply is.
type distractorPool map[poolKey][]string

type poolKey struct {
	domain  string
	speaker episodes.Speaker
}

func newDistractorPool(dialogues []episodes.Dialogue) distractorPool {
	pool := distractorPool{}
	for _, d := range dialogues {
		for _, turn := range d.Turns {
			key := poolKey{domainOf(&d), turn.Speaker}
			pool[key] = append(pool[key], turn.Text)
		}
	}
	for _, texts := range pool {
		slices.Sort(texts)
	}
	return pool
}

// draw returns the target's distractors, or nil if its domain has too few. They differ from the true
// reply and from each other by more than case and spacing.
func (p distractorPool) draw(r Record) []string {
	fold := func(text string) string { return strings.Join(splitWords(strings.ToLower(text)), " ") }
	rng := seeded("distractors", r.Dialogue, strconv.Itoa(r.Turn))
	left := slices.Clone(p[poolKey{r.Domain, r.Speaker}])
	taken := map[string]bool{fold(r.Reference): true, "": true}
	var drawn []string
	for len(drawn) < distractorCount {
		if len(left) == 0 {
			return nil
		}
		i, last := rng.IntN(len(left)), len(left)-1
		if key := fold(left[i]); !taken[key] {
			taken[key], drawn = true, append(drawn, left[i])
		}
		left[i], left = left[last], left[:last]
	}
	return drawn
}
