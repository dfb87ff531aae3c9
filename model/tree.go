package model

import (
	"slices"

	"metatrain/episodes"
	"metatrain/model/internal/backbone"
)

// Tree is a dialogue as the model reads it. Its segments are the trunk, and their rivals are
// branches, so that every turn and every rival is scored in one pass.
type Tree []Segment

// Segment is one turn of a Tree.
type Segment struct {
	Speaker episodes.Speaker
	Tokens  []int32 // the speaker's mark, the text, and the end mark
	Weight  float32 // of each token but the first in the loss; 0 for mere context
	// Rivals are other replies, in the form of Tokens, for the next-utterance head to tell from
	// this one. Each branches off after the speaker's mark.
	Rivals [][]int32
	// Support puts a segment that has no weight in the memory all the same, for other trees to draw on.
	Support bool
	// Annotated is what a matcher reads, whose trees are one segment with no tokens: the dialogue with
	// its labels, then any openings from other domains.
	Annotated []episodes.Dialogue

	label        []int32 // read before the mark; a layout sets it
	continues    bool    // the rest of a turn that was too long for one segment, with no mark of its own
	scoresRivals bool    // their tokens are predicted too; only a tree's last segment may ask for that
}

// Tree tokenises turns. Their weights are 0.
func (m *Model) Tree(turns []episodes.Turn) Tree {
	tree := make(Tree, len(turns))
	for i, turn := range turns {
		tree[i] = Segment{Speaker: turn.Speaker, Tokens: m.Tokens(turn)}
	}
	return tree
}

const speakerCount = backbone.Speakers

// speakerIndex returns a speaker's row of the speaker embeddings.
func speakerIndex(s episodes.Speaker) int32 {
	if s == episodes.System {
		return 1
	}
	return 0
}

// size returns the number of positions that a segment takes.
func (s Segment) size() int { return len(s.label) + len(s.Tokens) }

// trunk returns the number of positions that a tree takes.
func (t Tree) trunk() (n int) {
	for _, s := range t {
		n += s.size()
	}
	return n
}

// rows returns the number of tokens that the model computes for the tree.
func (t Tree) rows() int {
	n := t.trunk()
	for _, s := range t {
		for _, rival := range s.Rivals {
			n += len(rival) - 1
		}
	}
	return n
}

// excerpts returns, for each turn that is scored, a tree of it and that many turns before it. With
// no limit it returns the whole.
func (t Tree) excerpts(history int) (excerpts []Tree) {
	if history == 0 {
		return []Tree{t}
	}
	for i, s := range t {
		if s.scored() {
			excerpts = append(excerpts, append(t[:i].recent(history).asContext(), s))
		}
	}
	return excerpts
}

// recent returns that many of the last turns, or all if the number is 0.
func (t Tree) recent(turns int) Tree {
	if turns == 0 {
		return t
	}
	return t[max(0, len(t)-turns):]
}

func (s Segment) scored() bool { return s.Weight > 0 || len(s.Rivals) > 0 || s.Support }

// asContext returns a copy of the tree that is only read.
func (t Tree) asContext() (read Tree) {
	for _, s := range t {
		read = append(read, Segment{Speaker: s.Speaker, Tokens: s.Tokens, label: s.label, continues: s.continues})
	}
	return read
}

// windows cuts a tree into trees that fit the context, each dropping the oldest turns. Every token
// and rival is scored in exactly one of them, and windows that would score nothing are left out.
func (t Tree) windows(context int) (windows []Tree) {
	label := 0
	for _, s := range t {
		label = max(label, len(s.label))
	}
	pieces := t.split((context - label) / 2) // so that a piece has room for the one before it
	for end := len(pieces); end > 0; {
		start, room := end-1, context-pieces[end-1].longest(context/2)
		for ; start > 0 && pieces[start-1].size() <= room; start-- {
			room -= pieces[start-1].size()
		}
		// Where turns were dropped, the first quarter is only context, and is scored further back.
		scored := start
		for position := 0; start > 0 && position < context/4 && scored < end-1; scored++ {
			position += pieces[scored].size()
		}
		window := append(pieces[start:scored].asContext(), pieces[scored:end]...)
		if end = scored; slices.ContainsFunc(window, Segment.scored) {
			windows = append(windows, window)
		}
	}
	slices.Reverse(windows)
	return windows
}

// longest returns the length of the longest of the segment and its rivals, up to a limit.
func (s Segment) longest(limit int) int {
	n := len(s.Tokens)
	for _, rival := range s.Rivals {
		n = max(n, len(rival))
	}
	return len(s.label) + min(n, limit)
}

// split cuts segments that are longer than limit into pieces, which have no rivals.
func (t Tree) split(limit int) (pieces Tree) {
	for _, s := range t {
		if len(s.Tokens) <= limit {
			pieces = append(pieces, s)
			continue
		}
		for at := 0; at < len(s.Tokens); at += limit {
			tokens := s.Tokens[at:min(at+limit, len(s.Tokens))]
			pieces = append(pieces, Segment{Speaker: s.Speaker, Tokens: tokens, Weight: s.Weight, Support: s.Support, label: s.label, continues: at > 0})
			s.label = nil
		}
	}
	return pieces
}

// latest returns the newest turns that fit in room tokens, or the end of the last if none does.
func (t Tree) latest(room int) Tree {
	start := len(t)
	for ; start > 0 && t[start-1].size() <= room; start-- {
		room -= t[start-1].size()
	}
	if start > 0 && start == len(t) {
		last := t[start-1]
		return Tree{{Speaker: last.Speaker, Tokens: last.Tokens[max(len(last.Tokens)-room, 0):], continues: true}}
	}
	return t[start:]
}
