package crosswoz

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"metatrain/episodes"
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
	supports [][]*labelled // no two share a dialogue
	tests    []*labelled   // shuffled, so that the first few are a fair sample
	byID     map[string]*labelled
}

// newDraw takes a support size of 0, or of more than there are, for all.
func newDraw(r tasks.Request) (*draw, error) {
	split, from := cmp.Or(r.Split, episodes.Test), cmp.Or(r.SupportPart, "val")
	d := &draw{byID: map[string]*labelled{}}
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
func (d *draw) read(corpus []episodes.Dialogue, part string) (all []*labelled, _ error) {
	for _, dialogue := range where(corpus, func(x episodes.Dialogue) bool { return x.Part == part }) {
		l, err := readLabels(dialogue)
		if err != nil {
			return nil, err
		}
		if d.byID[l.ID] != nil {
			return nil, fmt.Errorf("CrossWOZ's dialogue %.40q is there twice, so it could be its own support: keep one copy of each of the makers' files", l.ID)
		}
		all, d.byID[l.ID] = append(all, l), l
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("CrossWOZ's %s.json.zip is missing: 'metatrain data fetch crosswoz' downloads it", part)
	}
	slices.SortFunc(all, func(a, b *labelled) int { return cmp.Compare(a.ID, b.ID) })
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all, nil
}

// originals returns the dialogues that some viewed ones were made from.
func (d *draw) originals(viewed []episodes.Dialogue) (all []*labelled) {
	for _, v := range viewed {
		all = append(all, d.byID[v.ID])
	}
	return all
}
