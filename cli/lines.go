package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxLineBytes = 16 << 20

// readLines yields lines as they arrive, following a byte order mark if there is one. It ends with
// ctx even while the input is silent, and goes on after a line that is too long.
func readLines(ctx context.Context, in io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		decoded, pipe := io.Pipe()
		defer decoded.Close()
		defer context.AfterFunc(ctx, func() { pipe.CloseWithError(ctx.Err()) })()
		go func() {
			raw := bufio.NewReader(in)
			start, err := raw.Peek(1) // waiting for a whole mark would hold up a short first line
			if err == nil && start[0] >= 0xef {
				_, err = io.Copy(pipe, transform.NewReader(raw, unicode.BOMOverride(transform.Nop)))
			} else if err == nil {
				_, err = io.Copy(pipe, raw)
			}
			pipe.CloseWithError(err)
		}()
		for reader := bufio.NewReader(decoded); ; {
			line, err := readLine(reader)
			if errors.Is(err, io.EOF) || !yield(line, cmp.Or(ctx.Err(), err)) {
				return
			}
		}
	}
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
		return nil, badLine{fmt.Errorf("longer than %d MiB", maxLineBytes>>20)}
	}
	return line, nil
}
