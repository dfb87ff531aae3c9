package eval

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/tasks"
)

// Test is some targets, and what is asked at each: the reply, or else the answer of a task. The ids in
// the targets name some of the dialogues, and the others only give distractors.
type Test struct {
	Task *tasks.Task // nil for replies
	tasks.Exam
}

// Replies returns the test of saying the targets' turns.
func Replies(dialogues []episodes.Dialogue, targets []episodes.Target) Test {
	return Test{Exam: tasks.Exam{Dialogues: dialogues, Targets: targets}}
}

// BaselineNames lists the choices for [Options.Baselines].
func (t Test) BaselineNames() (names []string) {
	if t.Task == nil {
		return []string{Unadapted, TFIDF}
	}
	for _, b := range t.Baselines {
		names = append(names, b.Name)
	}
	return names
}

// targetList is a list of targets that has been checked against its dialogues.
type targetList struct {
	dialogues map[string]*episodes.Dialogue
	records   []Record
	twins     int // targets that had a twin taken out of their support set

	digests map[string]string          // of the dialogues that the targets name, by id
	said    map[string][]episodes.Turn // the turns of a target's dialogue without their notes, for its records to share
}

// maxContext is the limit on the turns before a target. Time and output grow with the square of a dialogue's length.
const maxContext = 1000

// newTargetList checks every target.
func newTargetList(dialogues []episodes.Dialogue, targets []episodes.Target, keepTwins bool) (*targetList, error) {
	if len(targets) == 0 {
		return nil, errors.New("there is no target to evaluate")
	}
	e := &targetList{dialogues: map[string]*episodes.Dialogue{}, digests: map[string]string{}, said: map[string][]episodes.Turn{}}
	for i, d := range dialogues {
		if e.dialogues[d.ID] != nil {
			return nil, fmt.Errorf("two dialogues have the id %.40q, so a target could mean either: give each its own id", d.ID)
		}
		e.dialogues[d.ID] = &dialogues[i]
	}
	for i, t := range targets {
		if err := e.add(t, keepTwins); err != nil {
			return nil, fmt.Errorf("target %d: %w", i+1, err)
		}
	}
	// The support sets are numbered in the order of their first use.
	for number, members := range groups(len(e.records), func(i int) string { return fmt.Sprintf("%q", e.records[i].Support) }) {
		for _, i := range members {
			e.records[i].Episode = number
		}
	}
	return e, nil
}

func (e *targetList) add(t episodes.Target, keepTwins bool) error {
	for _, id := range append([]string{t.Dialogue}, t.Support...) {
		if e.dialogues[id] == nil {
			return fmt.Errorf("no dialogue has the id %.40q: give the corpus that the spec was made for", id)
		} else if e.digests[id] == "" {
			e.digests[id] = e.dialogues[id].Digest()
		}
	}
	d := e.dialogues[t.Dialogue]
	switch {
	case t.Turn < 0 || t.Turn >= len(d.Turns):
		return fmt.Errorf("dialogue %.40q has %d turns, so no turn %d: predict_turn counts from 0", d.ID, len(d.Turns), t.Turn)
	case t.Turn > maxContext:
		return fmt.Errorf("turn %d of dialogue %.40q is past the limit of %d turns of context: split the dialogue", t.Turn, d.ID, maxContext)
	case slices.Contains(t.Support, d.ID):
		return fmt.Errorf("dialogue %.40q is in its own support set, which gives its turns away: remove it from there", d.ID)
	case e.said[d.ID] == nil:
		for _, turn := range d.Turns {
			e.said[d.ID] = append(e.said[d.ID], episodes.Turn{Speaker: turn.Speaker, Text: turn.Text})
		}
	}
	support := list.Where(t.Support, func(id string) bool { return keepTwins || e.digests[id] != e.digests[d.ID] })
	if len(support) < len(t.Support) {
		e.twins++
	}
	support = append([]string{}, list.Set(support)...) // neither order nor repeats make it another, and an empty one is saved as []
	turn := d.Turns[t.Turn]
	e.records = append(e.records, Record{
		Dialogue: d.ID, Turn: t.Turn, Domain: domainOf(d), Task: d.Task,
		Support: support, Context: e.said[d.ID][:t.Turn:t.Turn],
		Speaker: turn.Speaker, Reference: turn.Text, Bytes: len(turn.Text), Replies: map[string]Reply{},
	})
	return nil
}

func (e *targetList) support(r Record) (support []episodes.Dialogue) {
	for _, id := range r.Support {
		support = append(support, *e.dialogues[id])
	}
	return support
}

func (e *targetList) isCrossWOZ() bool {
	return !slices.ContainsFunc(e.records, func(r Record) bool { return e.dialogues[r.Dialogue].Corpus != "crosswoz" })
}

// describe returns what is known of the test set before it is scored.
func (e *targetList) describe(name string) TestSet {
	t := TestSet{Name: name, Targets: len(e.records)}
	hash := sha256.New()
	texts := map[string][]byte{} // a dialogue of an official spec is in a hundred support sets
	for _, members := range byEpisode(e.records) {
		support := e.support(e.records[members[0]])
		t.Episodes, t.SupportSize = t.Episodes+1, max(t.SupportSize, len(support))
		for _, d := range support {
			if texts[d.ID] == nil {
				texts[d.ID] = appendTurns(fmt.Appendf(nil, "support %s\n", d.ID), d.Turns)
			}
			hash.Write(texts[d.ID])
		}
		for _, i := range members {
			r := e.records[i]
			fmt.Fprintf(hash, "target %s %s\n", r.Domain, r.Dialogue)
			hash.Write(appendTurns(nil, e.dialogues[r.Dialogue].Turns[:r.Turn+1]))
		}
	}
	t.Fingerprint = fmt.Sprintf("%x", hash.Sum(nil))
	return t
}

func appendTurns(b []byte, turns []episodes.Turn) []byte {
	for _, turn := range turns {
		b = fmt.Appendf(b, "%s %d %s\n", turn.Speaker, len(turn.Text), turn.Text)
	}
	return b
}

// nest keeps limit of the targets, or all if that is 0: see subsample. It returns them once for each support
// size, with each support set cut to its first dialogues. So every size is asked the same turns, and a
// smaller support set is part of each larger one. With no size, the support sets stay whole.
func (t Test) nest(limit int, sizes ...int) (nested []Test, _ error) {
	e, err := newTargetList(t.Dialogues, t.Targets, t.KeepTwins)
	if err != nil {
		return nil, err
	}
	all, largest := t.Targets, 0
	t.Targets = nil
	for _, i := range subsample(e.records, limit) {
		t.Targets, largest = append(t.Targets, all[i]), max(largest, len(all[i].Support))
	}
	if len(sizes) == 0 {
		return []Test{t}, nil
	}
	for _, size := range sizes {
		if size < 0 || size > largest {
			return nil, fmt.Errorf("the support sets have up to %s, so none has %d: choose a support size from 0 to %d", plural(largest, "dialogue"), size, largest)
		}
		cut := t
		cut.Targets = slices.Clone(t.Targets)
		for i, target := range cut.Targets {
			cut.Targets[i].Support = target.Support[:min(size, len(target.Support))]
		}
		if slices.ContainsFunc(all, func(t episodes.Target) bool { return len(t.Support) > size }) {
			cut.Name += fmt.Sprintf(", k=%d", size)
		}
		nested = append(nested, cut)
	}
	return nested, nil
}

// subsample returns the indices of limit targets, at least one of each domain, or of all if limit is 0.
// The domains take turns, and each uses up one random episode before it starts another, because adapting
// costs more than replying. Where each target is its own episode, that is a simple random sample of
// each domain.
func subsample(records []Record, limit int) []int {
	if limit <= 0 || limit > len(records) {
		limit = len(records)
	}
	domains := groups(len(records), func(i int) string { return records[i].Domain })
	rounds := make([][]int, len(records))
	for _, domain := range domains {
		shuffle(domain, seeded("limit", records[domain[0]].Domain))
		for round, i := range slices.Concat(groups(len(domain), func(i int) int { return records[domain[i]].Episode })...) {
			rounds[round] = append(rounds[round], domain[i])
		}
	}
	return slices.Sorted(slices.Values(slices.Concat(rounds...)[:max(limit, len(domains))]))
}

func domainOf(d *episodes.Dialogue) string { return cmp.Or(d.Domain, "unnamed") }

// groups gathers the indices below n that have equal keys, in the order of their first members.
func groups[K comparable](n int, key func(int) K) [][]int {
	var all [][]int
	numbers := map[K]int{}
	for i := range n {
		k := key(i)
		if _, known := numbers[k]; !known {
			numbers[k], all = len(all), append(all, nil)
		}
		all[numbers[k]] = append(all[numbers[k]], i)
	}
	return all
}

func byDomain(records []Record) (names []string, members map[string][]Record) {
	members = list.Group(records, func(r Record) string { return r.Domain })
	return slices.Sorted(maps.Keys(members)), members
}

// byEpisode returns the indices of each episode's records.
func byEpisode(records []Record) [][]int {
	return groups(len(records), func(i int) int { return records[i].Episode })
}

// seeded returns a generator that depends on its labels alone. Folds, subsamples, distractors and
// resamples all come from it and none from the model's seed, so that every model sits the same test.
func seeded(labels ...string) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%q", labels))))
}

func shuffle[T any](items []T, rng *rand.Rand) []T {
	rng.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}
