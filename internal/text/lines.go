package text

import (
	"fmt"
	"iter"
	"strings"
)

// Lines yields the lines of s, numbered from 1 and without their ends: LF, CRLF or CR.
func Lines(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for number, rest := 1, s; rest != ""; number++ {
			end := strings.IndexAny(rest, "\r\n")
			if end < 0 {
				end = len(rest)
			}
			if !yield(number, rest[:end]) {
				return
			}
			rest = strings.TrimPrefix(strings.TrimPrefix(rest[end:], "\r"), "\n")
		}
	}
}

// Some lists the first n names, and says how many more there are.
func Some(names []string, n int) string {
	if len(names) <= n {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:n], ", "), len(names)-n)
}
