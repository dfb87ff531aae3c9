package corpus

import (
	"bytes"
	"fmt"
	"io"
	"sync/atomic"
)

// DefaultMaxSize is the limit on one file, unpacked, in MiB. The largest file of the built-in
// corpora, CrossWOZ's train.json, is about 400.
const DefaultMaxSize = 512

// The other limits, all far above real use. docs/data.md states them.
const (
	totalSizeFactor = 4          // all files together may be this many times the limit on one
	maxLineBytes    = 16 << 20   // a line; in JSON that is all on one line, a stretch without "}"
	maxTurnBytes    = 256 << 10  // the longest turn of the built-in corpora has 2,067 characters
	maxTurns        = 100_000    // in one dialogue
	maxNesting      = 64         // JSON lists and objects inside each other
	maxArchiveDepth = 4          // archives inside each other; the DSTC8 bundle has 2
	maxFiles        = 500_000    // in one folder or archive; STAR has 6,726
	maxItems        = 2_000_000  // dialogues, rows or a transcript's turns in one file, and items in one JSON list or object
	maxCells        = 10_000_000 // in one table, and lines in one transcript
	maxSupportTurns = 100_000    // Banking77, the largest table that we adapt to, has 20,006
	maxSupportBytes = 16 << 20
)

// SupportSize counts a support set against its limits while it is read, from any number of paths.
type SupportSize struct{ turns, bytes atomic.Int64 }

// charge counts a file of this size against the limits on size.
func (r *reader) charge(name string, size int64) error {
	if size < 0 || size > r.maxBytes {
		return errorAt(name, 0, "larger than %d MiB unpacked; split it, or raise the limit with --max-size", r.maxBytes>>20)
	}
	return r.checkTotal(name, r.unpacked.Add(size))
}

func (r *reader) checkTotal(name string, size int64) error {
	if limit := totalSizeFactor * r.maxBytes; size > limit {
		return errorAt(name, 0, "the files come to more than %d MiB unpacked; read fewer at once, or raise the limit with --max-size", limit>>20)
	}
	return nil
}

func (p *parser) checkLength(turns, line int) error {
	if turns > maxTurns {
		return p.errorf(line, "the dialogue has more than %d turns, the limit; is a break between dialogues missing?", maxTurns)
	}
	return nil
}

// checkDraft is called for each message that a row or a line adds to d, so that a refusal need not
// wait for the end of the file. It allows for as many again that turn out to be no turns.
func (p *parser) checkDraft(d *draft) error {
	if p.drafted++; p.options.Support != nil && p.options.DataSplit == "" && p.drafted > 2*maxSupportTurns {
		return p.supportError(d.line)
	} else if p.drafted > maxItems { // They are all held until the file ends.
		return p.errorf(d.line, "more than %d turns in one transcript, the limit; split the file", maxItems)
	}
	return p.checkLength(len(d.messages)/2, d.line)
}

func (p *parser) supportError(line int) error {
	return p.errorf(line, "the support set has more than %d turns or %d MiB of text, the limits; adapt to a sample of it", maxSupportTurns, maxSupportBytes>>20)
}

// lineGuard fails a stream at its first overlong line, before the rest is unpacked. Compressed
// data passes, as it has every byte value all through.
type lineGuard struct {
	io.Reader
	lines, run int
}

func (g *lineGuard) Read(b []byte) (int, error) {
	n, err := g.Reader.Read(b[:min(len(b), 64<<10)])
	chunk := b[:n]
	g.lines += bytes.Count(chunk, []byte("\n"))
	if last := bytes.LastIndexAny(chunk, "\n\r}>"); last >= 0 {
		g.run = n - last - 1
	} else if g.run += n; g.run > maxLineBytes {
		return n, fmt.Errorf("line %d is longer than %d MiB, the limit; is this a file of dialogues?", g.lines+1, maxLineBytes>>20)
	}
	return n, err
}
