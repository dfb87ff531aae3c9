package eval

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"metatrain/internal/mpi"
)

// manyAdaptations is where fine-tuning the preset small on 128 dialogues passes an hour on two cores.
const manyAdaptations = 300

// Ranks is a group of processes that run one evaluation together, as under MPI.
type Ranks interface {
	Rank() int // of this process, from 0
	Size() int
	// Gather waits for every process to call it, and returns the data of each, by rank. It fails
	// if one of them has given up.
	Gather(data []byte) ([][]byte, error)
}

// askAll adapts the base model afresh to each support set, and asks for the targets that share it.
// In each round every rank takes one episode, and then learns what the others found.
func (e *evaluation) askAll(ctx context.Context, base model, ready protocol) error {
	e.Ranks = cmp.Or[Ranks](e.Ranks, mpi.Alone())
	if err := e.resume(base); err != nil {
		return err
	}
	defer e.journal.close()
	var pending [][]int
	for _, members := range byEpisode(e.records) {
		if members = slices.DeleteFunc(members, func(i int) bool { return len(e.records[i].Replies) > 0 }); len(members) > 0 {
			pending = append(pending, members)
		}
	}
	if base.Settings().Adapt.Steps > 0 && len(pending) >= manyAdaptations*e.Ranks.Size() {
		e.note(fmt.Sprintf("fine-tuning on each of %d support sets takes hours on a CPU: --set adapt.steps=0 uses the memory alone, and --limit N asks for a subsample", len(pending)))
	}
	e.report()
	for round := range slices.Chunk(pending, e.Ranks.Size()) {
		var own []answer
		var err error
		if rank := e.Ranks.Rank(); rank < len(round) {
			if own, err = e.askEpisode(ctx, ready, round[rank]); err != nil {
				return err
			}
		}
		others, err := e.exchange(nil, own)
		if err := cmp.Or(err, e.keep(others...)); err != nil {
			return err
		}
	}
	return nil
}

// resume takes over the answers in the journal, which rank 0 reads and passes on.
func (e *evaluation) resume(base model) error {
	if e.Journal == "" && e.Ranks.Size() == 1 {
		return nil
	}
	id, err := base.identity()
	if err != nil {
		return err
	}
	id["test set"] = fmt.Sprintf("%.16s", e.set.Fingerprint)
	id["distractors"] = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", e.pool.texts)))
	id["bits only"], id["unadapted baseline"] = fmt.Sprint(e.BitsOnly), fmt.Sprint(slices.Contains(e.Baselines, Unadapted))
	if e.test.Task != nil {
		id["task"] = fmt.Sprint(e.test.Name, append([]string{Adapted}, e.Baselines...))
	}
	var kept []answer
	if e.Journal != "" && e.Ranks.Rank() == 0 {
		if e.journal, kept, err = openJournal(e.Journal, id, len(e.records), e.ReplaceJournal); err != nil {
			return err
		}
	}
	others, err := e.exchange(id, kept)
	for _, a := range slices.Concat(kept, others) {
		e.enter(a)
	}
	if e.done > 0 && err == nil {
		e.note(fmt.Sprintf("resuming with %d of the %d targets answered", e.done, len(e.records)))
	}
	return err
}

// exchange tells the other ranks of this one's answers, and returns theirs. All must give the same identity.
func (e *evaluation) exchange(id identity, own []answer) (others []answer, _ error) {
	type message struct {
		Identity identity
		Answers  []answer
	}
	if e.Ranks.Size() == 1 {
		return nil, nil
	}
	data, err := json.Marshal(message{id, own})
	if err != nil {
		return nil, err
	}
	all, err := e.Ranks.Gather(data)
	for rank, data := range all {
		var theirs message
		if err := json.Unmarshal(data, &theirs); err != nil {
			return nil, fmt.Errorf("the answers of rank %d: %w", rank, err)
		} else if changes := id.Changes(theirs.Identity, nil); changes != "" {
			return nil, fmt.Errorf("ranks %d and %d run different evaluations (%s): give all the same model, data and flags", e.Ranks.Rank(), rank, changes)
		} else if rank != e.Ranks.Rank() {
			others = append(others, theirs.Answers...)
		}
	}
	return others, err
}

func (e *evaluation) enter(a answer) {
	if len(e.records[a.Target].Replies) == 0 {
		e.done++
	}
	maps.Copy(e.records[a.Target].Replies, a.Replies)
}

// keep enters new answers, and adds them to the journal.
func (e *evaluation) keep(answers ...answer) error {
	for _, a := range answers {
		e.enter(a)
		e.report()
		if err := e.journal.add(a); err != nil {
			return err
		}
	}
	return nil
}

func (e *evaluation) report() {
	if e.Progress != nil {
		e.Progress(e.done, len(e.records))
	}
}

func (e *evaluation) askEpisode(ctx context.Context, ready protocol, members []int) (answers []answer, _ error) {
	first := e.records[members[0]]
	ask, err := ready(ctx, e.support(first))
	if err != nil {
		return nil, fmt.Errorf("adapting to the support set of dialogue %.40q: %w", first.Dialogue, err)
	}
	for _, i := range members {
		replies, err := ask(i)
		if err != nil {
			return nil, fmt.Errorf("turn %d of dialogue %.40q: %w", e.records[i].Turn, e.records[i].Dialogue, err)
		}
		answers = append(answers, answer{i, replies})
		if err := e.keep(answer{i, replies}); err != nil {
			return nil, err
		}
	}
	return answers, nil
}
