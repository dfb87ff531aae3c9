package corpus

import (
	"archive/zip"
	"compress/flate"
	"errors"
	"fmt"
	"io"

	"metatrain/internal/output"
	"metatrain/internal/text"
)

// A fault ends the reading of a file, however deep in a record it is met. As in go/parser, it gets out of
// the parser as a panic, which try turns into an error. None leaves the package as a panic.

// fileError is a fault at a place in a file.
type fileError struct {
	name    string
	line    int // 0 for the file as a whole
	cause   string
	foreign bool // The file is in no known format, which is no fault inside a folder.
	wrapped error
}

func (e *fileError) Error() string { return text.OneLine(place(e.name, e.line) + ": " + e.cause) }
func (e *fileError) Unwrap() error { return e.wrapped }

func place(name string, line int) string {
	if line == 0 {
		return name
	}
	return fmt.Sprintf("%s:%d", name, line)
}

// try returns the fault that ends read, or nil.
func try(read func()) (fault *fileError) {
	defer func() {
		cause := recover()
		if fault, _ = cause.(*fileError); cause != nil && fault == nil {
			panic(cause)
		}
	}()
	read()
	return nil
}

func faultAt(name string, line int, format string, args ...any) *fileError {
	return &fileError{name: name, line: line, cause: fmt.Sprintf(format, args...)}
}

// raise ends the reading with a fault, if there is one.
func (e *fileError) raise() {
	if e != nil {
		panic(e)
	}
}

func failAt(name string, line int, format string, args ...any) {
	faultAt(name, line, format, args...).raise()
}

func (p *parser) fail(line int, format string, args ...any) { failAt(p.name, line, format, args...) }

// failAsForeign is fail for a file in no known format.
func (p *parser) failAsForeign(line int, format string, args ...any) {
	(&fileError{name: p.name, line: line, cause: fmt.Sprintf(format, args...), foreign: true}).raise()
}

// checkRead fails if a file could not be opened or read.
func checkRead(name string, err error) {
	if errors.Is(err, zip.ErrChecksum) || errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF) || errors.As(err, new(flate.CorruptInputError)) {
		checkWhole(name, "zip file", err)
	} else if err != nil {
		(&fileError{name: name, cause: output.Cause(err).Error(), wrapped: output.Cause(err)}).raise()
	}
}

// checkWhole fails if a library could not make sense of a file of some kind.
func checkWhole(name, kind string, err error) {
	if err != nil {
		failAt(name, 0, "this %s is damaged or cut short (%v); download or save it again", kind, err)
	}
}

// recoverDamage makes a fault of a library's panic on a damaged file.
func (p *parser) recoverDamage(kind string) {
	cause := recover()
	if fault, ours := cause.(*fileError); ours {
		fault.raise()
	} else if cause != nil {
		checkWhole(p.name, kind, fmt.Errorf("%v", cause))
	}
}
