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
type distractorPool struct {
	texts    map[poolKey][]string
	distinct map[poolKey]int // texts that are not blank, as far as that matters: up to one more than a draw takes
}

type poolKey struct {
	domain  string
	speaker episodes.Speaker
}

func newDistractorPool(dialogues []episodes.Dialogue) distractorPool {
	pool := distractorPool{map[poolKey][]string{}, map[poolKey]int{}}
	for _, d := range dialogues {
		for _, turn := range d.Turns {
			key := poolKey{domainOf(&d), turn.Speaker}
			pool.texts[key] = append(pool.texts[key], turn.Text)
		}
	}
	for key, texts := range pool.texts {
		slices.Sort(texts)
		seen := map[string]bool{"": true}
		for i := 0; i < len(texts) && len(seen) <= 1+distractorCount; i++ {
			seen[foldText(texts[i])] = true
		}
		pool.distinct[key] = len(seen) - 1
	}
	return pool
}

func foldText(text string) string { return strings.Join(splitWords(strings.ToLower(text)), " ") }

// draw returns the target's distractors, or nil if its domain has too few. They differ from the true
// reply and from each other by more than case and spacing.
func (p distractorPool) draw(r Record) (drawn []string) {
	key := poolKey{r.Domain, r.Speaker}
	taken := map[string]bool{foldText(r.Reference): true, "": true}
	if p.distinct[key]-(len(taken)-1) < distractorCount {
		return nil
	}
	rng, texts := seeded("distractors", r.Dialogue, strconv.Itoa(r.Turn)), p.texts[key]
	moved := map[int]string{} // a draw puts the last text in its place; a copy of the pool for each target would be quadratic
	at := func(i int) string {
		if text, ok := moved[i]; ok {
			return text
		}
		return texts[i]
	}
	for left := len(texts); len(drawn) < distractorCount; left-- {
		i := rng.IntN(left)
		if folded := foldText(at(i)); !taken[folded] {
			taken[folded], drawn = true, append(drawn, at(i))
		}
		moved[i] = at(left - 1)
	}
	return drawn
}
