package matcher

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"metatrain/episodes"
)

// tracked is a dialogue that has been read, with what its next turn needs.
type tracked struct {
	State
	key       digest // of its turns
	past      past
	inherited bool // from another support set: the State has only turns, whose slots are that one's
}

// tracker keeps the dialogues of recent requests, and brings together the turns of concurrent ones.
type tracker struct {
	mu     sync.Mutex
	recent []tracked // the latest last

	reader  chan struct{} // held by the request that runs a batch
	waiting chan pending  // offered by the others
}

// pending is a dialogue whose new turns wait for a batch.
type pending struct {
	reading
	done chan error
}

func newTracker() *tracker {
	return &tracker{reader: make(chan struct{}, 1), waiting: make(chan pending)}
}

// longest returns the longest start of a dialogue that has been kept, if any has.
func (t *tracker) longest(keys []digest) (best tracked) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, known := range t.recent {
		if n := len(known.Turns); n > len(best.Turns) && n <= len(keys) && known.key == keys[n-1] {
			best = known
		}
	}
	return best
}

func (t *tracker) keep(read tracked) {
	const most = 128
	t.mu.Lock()
	defer t.mu.Unlock()
	t.recent = append(slices.DeleteFunc(t.recent, func(known tracked) bool { return known.key == read.key }), read)
	t.recent = slices.Delete(t.recent, 0, max(0, len(t.recent)-most))
}

// Inherit takes over the recent dialogues of the support set that this one corrects, if the two have the same
// weights. Their turns keep the values and acts that were found, so that no open conversation is encoded again.
func (s *Support) Inherit(old *Support) {
	if s == old || s.matcher.encoder != old.matcher.encoder || !reflect.DeepEqual(s.matcher.Weights(), old.matcher.Weights()) {
		return
	}
	old.tracker.mu.Lock()
	defer old.tracker.mu.Unlock()
	for _, known := range old.tracker.recent {
		s.tracker.keep(tracked{State{Turns: known.Turns}, known.key, known.past, true})
	}
}

// prefixDigests returns one for each turn, of it and all before it.
func prefixDigests(turns []*Turn) []digest {
	all, hash := make([]digest, len(turns)), sha256.New()
	for i, t := range turns {
		fmt.Fprintf(hash, "%d %q %q %v %v\n", t.Role, t.Tool, t.Text, t.labels.given, t.labels.acts)
		for _, m := range t.labelled() {
			fmt.Fprintf(hash, "%d %q %q\n", m.Start, m.Key, m.Text)
		}
		hash.Sum(all[i][:0])
	}
	return all
}

// Track returns the state after a dialogue. If it goes on from a recent one, only its new turns are read.
func (s *Support) Track(ctx context.Context, d episodes.Dialogue) (State, error) {
	turns, err := s.matcher.turnsOf(d)
	if err != nil {
		return State{}, err
	}
	keys := prefixDigests(turns)
	read := s.tracker.longest(keys)
	if read.inherited {
		read.State, read.inherited = s.follow(State{}, unslotted(read.Turns, false))[len(read.Turns)-1], false
	}
	for from := len(read.Turns); from < len(turns); from = len(read.Turns) {
		to := from
		for tokens := 0; to < len(turns) && tokens < batchTokens; to++ {
			tokens += tokensOf(turns[to])
		}
		fresh := turns[from:to]
		if err := ctx.Err(); err != nil {
			return State{}, err
		} else if err := s.readWithOthers(reading{turns: slices.Concat(read.Turns, fresh), from: from, past: &read.past}); err != nil {
			return State{}, err
		}
		read.State = s.follow(read.State, fresh)[len(fresh)-1]
		for _, t := range fresh {
			t.settle()
		}
	}
	read.key = keys[len(keys)-1]
	s.tracker.keep(read)
	return read.State, nil
}

// readWithOthers has a dialogue read in one batch with all that are waiting, by this request or by another.
func (s *Support) readWithOthers(own reading) (err error) {
	done := make(chan error, 1)
	select {
	case s.tracker.waiting <- pending{own, done}:
		return <-done
	case s.tracker.reader <- struct{}{}:
		defer func() { <-s.tracker.reader }()
	}
	err = errors.New("the request that was reading this one has failed") // if it panics
	batch := []reading{own}
	for more := true; more && tokensOf(newTurns(batch)...) < batchTokens; {
		select {
		case p := <-s.tracker.waiting:
			batch = append(batch, p.reading)
			defer func() { p.done <- err }()
		default:
			more = false
		}
	}
	return s.matcher.encodeAndRead(batch, s.lexicon)
}

// settle drops what a turn that has been read no longer needs.
func (t *Turn) settle() {
	t.states = nil
	for i := range t.words {
		if w := &t.words[i]; t.Role == User && len(t.words)-i <= 2*comparedWords {
			w.sense = slices.Clone(w.sense)
		} else {
			w.sense = nil
		}
	}
}

// Track reads a dialogue with no support set, which gives its acts but no slots.
func (m *Matcher) Track(ctx context.Context, d episodes.Dialogue) (State, error) {
	return m.supportOf(nil).Track(ctx, d)
}
