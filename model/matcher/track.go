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
	past      past
	inherited bool // from another support set: the State has only turns, which have no slots
}

// tracker keeps the dialogues of recent requests, and brings together the turns of concurrent ones.
type tracker struct {
	mu            sync.Mutex
	recent, older map[digest]tracked

	reader  chan struct{} // held by the request that runs a batch
	waiting chan *pending // offered by the others
}

// pending is a dialogue whose new turns wait for a batch.
type pending struct {
	reading
	past past
	done chan error
}

func newTracker() *tracker {
	return &tracker{reader: make(chan struct{}, 1), waiting: make(chan *pending)}
}

const keptStates = 64 // in each of the two generations

// longest returns the longest of the dialogues that has been kept, if any has.
func (t *tracker) longest(keys []digest) tracked {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, key := range slices.Backward(keys) {
		if known, ok := t.recent[key]; ok {
			return known
		} else if known, ok := t.older[key]; ok {
			return known
		}
	}
	return tracked{}
}

func (t *tracker) keep(key digest, read tracked) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.recent == nil || len(t.recent) == keptStates {
		t.recent, t.older = map[digest]tracked{}, t.recent
	}
	t.recent[key] = read
}

// Inherit takes over the recent dialogues of the support set that this one corrects, if the two have the same
// weights. Their turns keep the values and acts that were found, so that no open conversation is encoded again.
func (s *Support) Inherit(old *Support) {
	if s == old || s.matcher.encoder != old.matcher.encoder || !reflect.DeepEqual(s.matcher.Weights(), old.matcher.Weights()) {
		return
	}
	old.tracker.mu.Lock()
	defer old.tracker.mu.Unlock()
	for _, generation := range []map[digest]tracked{old.tracker.older, old.tracker.recent} {
		for key, known := range generation {
			s.tracker.keep(key, tracked{State{Turns: unslotted(known.Turns, false)}, known.past, true})
		}
	}
}

// prefixDigests returns one for each turn, of it and all before it.
func prefixDigests(turns []*Turn) []digest {
	all, hash := make([]digest, len(turns)), sha256.New()
	for i, t := range turns {
		fmt.Fprintf(hash, "%d %q %q\n", t.Role, t.Tool, t.Text)
		if t.labels != nil {
			fmt.Fprintln(hash, t.labels.acts)
		}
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
		read = tracked{State: s.follow(State{}, unslotted(read.Turns, false))[len(read.Turns)-1], past: read.past}
	}
	for from := len(read.Turns); from < len(turns); from = len(read.Turns) {
		to := from
		for tokens := 0; to < len(turns) && tokens < batchTokens; to++ {
			tokens += tokensOf(turns[to : to+1])
		}
		fresh := turns[from:to]
		p := &pending{reading{turns: slices.Concat(read.Turns, fresh), from: from}, read.past, make(chan error, 1)}
		if err := ctx.Err(); err != nil {
			return State{}, err
		} else if err := s.readWithOthers(p); err != nil {
			return State{}, err
		}
		for _, t := range fresh {
			t.tagged = t.Mentions
		}
		read = tracked{State: s.follow(read.State, fresh)[len(fresh)-1], past: p.past}
		for _, t := range fresh {
			t.settle()
		}
	}
	s.tracker.keep(keys[len(keys)-1], read)
	return read.State, nil
}

// readWithOthers has a dialogue read in one batch with all that are waiting, by this request or by another.
func (s *Support) readWithOthers(own *pending) (err error) {
	select {
	case s.tracker.waiting <- own:
		return <-own.done
	case s.tracker.reader <- struct{}{}:
	}
	var batch []*pending
	err = errors.New("the request that was reading this one has failed") // if it panics
	defer func() {
		for _, p := range batch {
			p.done <- err
		}
		<-s.tracker.reader
	}()
	var fresh [][]*Turn
	var pasts []past
	var readings []reading
	for p, tokens := own, 0; p != nil; {
		batch, fresh, pasts, readings = append(batch, p), append(fresh, p.turns[p.from:]), append(pasts, p.past), append(readings, p.reading)
		if tokens, p = tokens+tokensOf(p.turns[p.from:]), nil; tokens < batchTokens {
			select {
			case p = <-s.tracker.waiting:
			default:
			}
		}
	}
	pasts, err = s.matcher.encodeAndRead(fresh, pasts, readings, s.lexicon)
	for i, after := range pasts {
		batch[i].past = after
	}
	return err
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
