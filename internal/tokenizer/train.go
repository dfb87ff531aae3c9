package tokenizer

import (
	"fmt"
	"iter"
	"slices"
)

// minSize is a vocabulary with no merge: every byte and the marks.
const minSize = 256 + len(markNames)

// Train learns a vocabulary of size entries, marks included, or of fewer if the texts run
// out of pairs. Ids 0 to 255 are the bytes, then come the marks, then the merges, the most
// frequent pair first and the lowest ids among equals. The order of the texts has no effect.
func Train(texts iter.Seq[string], size int) (*Tokenizer, error) {
	if size < minSize {
		return nil, fmt.Errorf("a vocabulary of %d is too small: the bytes and marks alone take %d entries", size, minSize)
	}
	t := &Tokenizer{tokens: make([]string, minSize), specials: map[int32]string{}, merges: map[pair]merge{}}
	for b := range t.bytes {
		t.bytes[b], t.tokens[b] = int32(b), string([]byte{byte(b)})
	}
	for i, name := range markNames {
		t.marks[i] = int32(len(t.bytes) + i)
		t.specials[t.marks[i]] = name
	}
	t.grow(t.countWords(texts), size, 1, func(pair) bool { return true })
	return t, nil
}

// add makes a pair the last merge, and returns its new id.
func (t *Tokenizer) add(p pair) int32 {
	id := int32(len(t.tokens))
	t.merges[p] = merge{rank: int32(len(t.merges)), id: id}
	t.tokens = append(t.tokens, t.tokens[p.left()]+t.tokens[p.right()])
	if t.whole != nil {
		t.whole[t.tokens[id]] = id
	}
	return id
}

// trainer knows where every pair occurs, so a merge costs only its own occurrences.
type trainer struct {
	chain   chain   // each distinct word once
	weights []int64 // how often the word at each position was seen
	pairs   map[pair]*occurrences
	fresh   []pair // not yet in the queue
	queue   queue  // by negated count; counts only fall once a pair is here
}

type occurrences struct {
	count int64
	at    []int32 // ascending, and some may have been merged away
}

func (s scheme) countWords(texts iter.Seq[string]) map[string]int64 {
	counts := map[string]int64{}
	for text := range texts {
		for word := range s.words(text) {
			counts[word]++
		}
	}
	return counts
}

// grow merges the commonest pairs of the counted words, as far as admit allows and they occur at least
// that often, until the vocabulary has that size.
func (t *Tokenizer) grow(counts map[string]int64, size int, least int64, admit func(pair) bool) {
	tr := &trainer{pairs: map[pair]*occurrences{}}
	for word, count := range counts {
		ids := t.appendMerged(nil, word)
		tr.chain, tr.weights = tr.chain.appendWord(ids), append(tr.weights, slices.Repeat([]int64{count}, len(ids))...)
	}
	for at := range tr.chain {
		tr.count(int32(at))
	}
	for t.Size() < size {
		if p, count := tr.commonest(); count < least {
			return
		} else if admit(p) {
			tr.replace(p, t.add(p))
		}
	}
}

// count records the pair that starts at a position.
func (tr *trainer) count(at int32) {
	if p, ok := tr.chain.pairAt(at); ok {
		o := tr.pairs[p]
		if o == nil {
			o = new(occurrences)
			tr.pairs[p], tr.fresh = o, append(tr.fresh, p)
		}
		o.count, o.at = o.count+tr.weights[at], append(o.at, at)
	}
}

// discount undoes count, for a pair that is about to be broken up.
func (tr *trainer) discount(at int32) {
	if p, ok := tr.chain.pairAt(at); ok {
		tr.pairs[p].count -= tr.weights[at]
	}
}

// commonest returns the pair to merge next, and its count, which is 0 if none is left.
func (tr *trainer) commonest() (pair, int64) {
	for _, p := range tr.fresh {
		tr.enqueue(p)
	}
	tr.fresh = tr.fresh[:0]
	for len(tr.queue) > 0 {
		var e entry
		e, tr.queue = tr.queue.pop()
		p := pair(e.value)
		if tr.pairs[p].count == -e.priority {
			return p, -e.priority
		}
		tr.enqueue(p)
	}
	return 0, 0
}

func (tr *trainer) enqueue(p pair) {
	if count := tr.pairs[p].count; count > 0 {
		tr.queue = tr.queue.push(entry{-count, uint64(p)})
	}
}

// replace merges every occurrence of p into id, from left to right as Encode does.
func (tr *trainer) replace(p pair, id int32) {
	for _, at := range tr.pairs[p].at {
		if now, ok := tr.chain.pairAt(at); !ok || now != p {
			continue
		}
		s := tr.chain[at]
		tr.discount(s.prev)
		tr.discount(s.next)
		tr.chain.join(at, id)
		tr.count(s.prev)
		tr.count(at)
	}
	delete(tr.pairs, p)
}
