package crosswoz

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/tasks"
)

// A small support set is a matter of luck, so up to maxSupportSets of them share the test dialogues,
// with supportBudget dialogues between them.
const (
	maxSupportSets = 3
	supportBudget  = 128
	// heldForValidation dialogues of val are the targets of the validation split.
	heldForValidation = 100
)

// draw is the dialogues of an exam. It is the same for every model and every task.
type draw struct {
	name     string
	db       *database
	supports [][]episodes.Dialogue // no two share a dialogue
	tests    []episodes.Dialogue   // shuffled, so that the first few are a fair sample
	byID     map[string]episodes.Dialogue
}

// newDraw takes a support size of 0, or of more than there are, for all.
func newDraw(r tasks.Request) (*draw, error) {
	split, from := cmp.Or(r.Split, episodes.Test), cmp.Or(r.SupportPart, "val")
	db, err := loadDatabase(r.Path)
	if err != nil {
		return nil, err
	}
	d := &draw{db: db, byID: map[string]episodes.Dialogue{}}
	donors, err := d.read(r.Dialogues, from)
	switch {
	case err != nil:
	case split == episodes.Test:
		d.tests, err = d.read(r.Dialogues, "test")
	case from != "val":
		d.tests, err = d.read(r.Dialogues, "val")
	case len(donors) < 2:
		err = errors.New("CrossWOZ's val file has too few dialogues to give both support and targets")
	default:
		kept := len(donors) - min(heldForValidation, len(donors)/2)
		donors, d.tests = donors[:kept], donors[kept:]
	}
	if err != nil {
		return nil, err
	}
	size := min(cmp.Or(r.Support, len(donors)), len(donors))
	sets := max(1, min(maxSupportSets, supportBudget/size, len(donors)/size))
	d.name = fmt.Sprintf("%s-k%d-from-%s", split, size, from)
	if r.Episodes > len(donors)/size {
		return nil, fmt.Errorf("%d dialogues of %s make only %d support sets of %d: lower --episodes", len(donors), from, len(donors)/size, size)
	} else if r.Episodes > 0 && r.Episodes != sets {
		sets, d.name = r.Episodes, fmt.Sprintf("%s-%d-sets", d.name, r.Episodes)
	}
	d.supports = slices.Collect(slices.Chunk(donors[:sets*size], size))
	return d, nil
}

// read returns the dialogues of one of the makers' files, in a fixed random order.
func (d *draw) read(corpus []episodes.Dialogue, part string) (all []episodes.Dialogue, _ error) {
	for _, l := range list.Where(corpus, func(x episodes.Dialogue) bool { return x.Part == part }) {
		if err := checkLabels(l); err != nil {
			return nil, err
		}
		if _, twice := d.byID[l.ID]; twice {
			return nil, fmt.Errorf("CrossWOZ's dialogue %.40q is there twice, so it could be its own support: keep one copy of each of the makers' files", l.ID)
		}
		all, d.byID[l.ID] = append(all, l), l
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("CrossWOZ's %s.json.zip is missing: 'metatrain data fetch crosswoz' downloads it", part)
	}
	slices.SortFunc(all, func(a, b episodes.Dialogue) int { return cmp.Compare(a.ID, b.ID) })
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all, nil
}
