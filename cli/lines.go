package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxLineBytes = 16 << 20

var errLongLine = fmt.Errorf("longer than %d MiB", maxLineBytes>>20)

// readLines yields lines as they arrive, following a byte order mark if there is one. It ends with
// ctx even while the input is silent. After errLongLine it goes on with the next line.
func readLines(ctx context.Context, in io.Reader) iter.Seq2[[]byte, error] {
	type result struct {
		line []byte
		err  error
	}
	reader := bufio.NewReader(in)
	return func(yield func([]byte, error) bool) {
		for first := true; ; first = false {
			done := make(chan result, 1)
			go func() {
				if first {
					reader = followMark(reader)
				}
				line, err := readLine(reader)
				done <- result{line, err}
			}()
			var r result
			select {
			case r = <-done:
			case <-ctx.Done():
				r.err = ctx.Err()
			}
			if errors.Is(r.err, io.EOF) || !yield(r.line, r.err) || r.err != nil && !errors.Is(r.err, errLongLine) {
				return
			}
		}
	}
}

// followMark looks at one byte only: waiting for a whole mark would hold up a short first line.
func followMark(r *bufio.Reader) *bufio.Reader {
	if start, err := r.Peek(1); err != nil || start[0] < 0xef {
		return r
	}
	return bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
}

func readLine(r *bufio.Reader) (line []byte, err error) {
	for more := true; more; {
		var part []byte
		if part, more, err = r.ReadLine(); err != nil && len(line) == 0 {
			return nil, err
		}
		if len(line) <= maxLineBytes {
			line = append(line, part...)
		}
	}
	if len(line) > maxLineBytes {
		return nil, errLongLine
	}
	return line, nil
}
