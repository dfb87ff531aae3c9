package eval

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"metatrain/episodes"
)

// manyAdaptations is where fine-tuning the preset small on 128 dialogues passes an hour on two cores.
const manyAdaptations = 300

// runner has the models answer, whatever the task: it adapts, shares among ranks and keeps the journal.
type runner struct {
	*evaluation
	base             model
	journal          *journal // on rank 0 only
	rank, size, done int
}

// askAll adapts the base model afresh to each support set, and asks for the targets that share it.
// In each round every rank takes one episode, and then learns what the others found.
func (e *evaluation) askAll(ctx context.Context, base model) error {
	q := &runner{evaluation: e, base: base, size: 1}
	if e.Ranks != nil {
		q.rank, q.size = e.Ranks.Rank(), e.Ranks.Size()
	}
	if err := q.resume(); err != nil {
		return err
	}
	defer q.journal.close()
	pending := q.pending()
	if adaptations := len(pending); base.fineTunes() && adaptations >= manyAdaptations*q.size {
		e.note(fmt.Sprintf("fine-tuning on each of %d support sets takes hours on a CPU: --set adapt.steps=0 uses the memory alone, and --limit N asks for a subsample", adaptations))
	}
	e.report(q.done)
	for round := range slices.Chunk(pending, q.size) {
		if err := q.playRound(ctx, round); err != nil {
			return err
		}
	}
	return nil
}

func (q *runner) playRound(ctx context.Context, round [][]int) (err error) {
	var own rankMessage
	if q.rank < len(round) {
		if own.Answers, err = q.askEpisode(ctx, round[q.rank]); err != nil {
			return err
		}
	}
	others, err := exchange(q.Ranks, own)
	if err != nil {
		return err
	}
	for _, a := range others {
		if err := q.keep(a); err != nil {
			return err
		}
	}
	return nil
}

// resume takes over the answers in the journal, which rank 0 reads and passes on.
func (q *runner) resume() (err error) {
	var own rankMessage
	if q.Journal != "" || q.Ranks != nil {
		if own.Identity, err = q.identity(); err != nil {
			return err
		}
	}
	if q.Journal != "" && q.rank == 0 {
		if q.journal, own.Answers, err = openJournal(q.Journal, own.Identity, len(q.records), q.ReplaceJournal); err != nil {
			return err
		}
	}
	others, err := exchange(q.Ranks, own)
	if err != nil {
		return err
	}
	for _, a := range slices.Concat(own.Answers, others) {
		q.enter(a)
	}
	if q.done > 0 {
		q.note(fmt.Sprintf("resuming with %d of the %d targets answered", q.done, len(q.records)))
	}
	return nil
}

func (q *runner) identity() (identity, error) {
	id, err := q.base.identity()
	if err != nil {
		return nil, err
	}
	id["test set"] = fmt.Sprintf("%.16s", q.set.Fingerprint)
	id["distractors"] = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", q.pool.texts)))
	id["bits only"], id["unadapted baseline"] = fmt.Sprint(q.BitsOnly), fmt.Sprint(!q.SkipUnadapted)
	q.task.identify(id)
	return id, nil
}

// pending returns the targets without an answer, by episode.
func (q *runner) pending() (all [][]int) {
	for _, members := range q.byEpisode() {
		if members = slices.DeleteFunc(members, func(i int) bool { return len(q.records[i].Replies) > 0 }); len(members) > 0 {
			all = append(all, members)
		}
	}
	return all
}

func (q *runner) enter(a answer) {
	if len(q.records[a.Target].Replies) == 0 {
		q.done++
	}
	maps.Copy(q.records[a.Target].Replies, a.Replies)
}

func (q *runner) keep(a answer) error {
	q.enter(a)
	q.report(q.done)
	return q.journal.add(a)
}

func (q *runner) askEpisode(ctx context.Context, members []int) (answers []answer, err error) {
	first := q.records[members[0]]
	ask, err := q.task.asker(ctx, q.evaluation, q.base, q.support(first))
	if err != nil {
		return nil, fmt.Errorf("adapting to the support set of dialogue %.40q: %w", first.Dialogue, err)
	}
	for _, i := range members {
		replies, err := ask(ctx, i)
		if err != nil {
			return nil, fmt.Errorf("turn %d of dialogue %.40q: %w", q.records[i].Turn, q.records[i].Dialogue, err)
		}
		answers = append(answers, answer{i, replies})
		if err := q.keep(answer{i, replies}); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

// adaptTo leaves a model as it is for an empty support set.
func adaptTo(ctx context.Context, base model, support []episodes.Dialogue) (model, error) {
	if len(support) == 0 {
		return base, nil
	}
	return base.adapt(ctx, support)
}
