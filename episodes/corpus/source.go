package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"metatrain/episodes"
	"metatrain/internal/output"
)

// reader finds the files under a path, through folders and archives, and hands each to a parser.
// Archives are read in memory: nothing is ever unpacked to disk.
type reader struct {
	options  Options
	wanted   func(name string) bool // Every part of the name follows a slash, the first too.
	maxBytes int64
	unpacked atomic.Int64
}

// file is a file on disk or in an archive.
type file struct {
	name  string
	size  int64
	depth int // the number of archives around it
	open  func() (io.ReadCloser, error)
}

func newReader(o Options, wanted func(string) bool) (*reader, error) {
	if o.MaxSize < 0 || o.MaxSize > 1<<20 {
		return nil, fmt.Errorf("--max-size is %d; give a number of MiB from 1 to %d", o.MaxSize, 1<<20)
	}
	if !slices.Contains([]episodes.Speaker{"", episodes.User, episodes.System}, o.FirstSpeaker) {
		return nil, fmt.Errorf("--first-speaker is %q; it must be user or system", o.FirstSpeaker)
	}
	o.columns = map[*field]string{
		dialogueField: o.DialogueColumn, speakerField: o.SpeakerColumn, textField: o.TextColumn, orderField: o.OrderColumn,
		turnsField: o.TurnsColumn, questionField: o.QuestionColumn, answerField: o.AnswerColumn,
	}
	return &reader{options: o, wanted: wanted, maxBytes: int64(cmp.Or(o.MaxSize, DefaultMaxSize)) << 20}, nil
}

func (r *reader) readPath(name string) (*parsed, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, readError(name, err)
	}
	defer f.Close()
	switch info, err := f.Stat(); {
	case err != nil:
		return nil, readError(name, err)
	case info.IsDir():
		return r.readFolder(name)
	case info.Mode().IsRegular():
		return r.readFile(diskFile(name, info))
	}
	return r.readStream(name, f) // a pipe
}

func diskFile(name string, info fs.FileInfo) file {
	return file{name: name, size: info.Size(), open: func() (io.ReadCloser, error) { return os.Open(name) }}
}

func (r *reader) readStream(name string, in io.Reader) (*parsed, error) {
	data, err := io.ReadAll(io.LimitReader(&lineGuard{Reader: in}, r.maxBytes+1))
	if err != nil {
		return nil, readError(name, err)
	}
	if err := r.charge(name, int64(len(data))); err != nil {
		return nil, err
	}
	return r.readBytes(name, data, 0)
}

func (r *reader) readFolder(root string) (*parsed, error) {
	var files []file
	var odd []string // pipes, devices and links to folders
	err := fs.WalkDir(os.DirFS(root), ".", func(rel string, entry fs.DirEntry, err error) error {
		name := filepath.Join(root, rel)
		switch {
		case err != nil:
			return readError(name, err)
		case junkFile.MatchString(rel) && entry.IsDir():
			return fs.SkipDir
		case junkFile.MatchString(rel) || entry.IsDir():
			return nil
		case len(files) > maxFiles:
			return fs.SkipAll
		}
		info, err := os.Stat(name) // follows a link, as Hugging Face's cache needs
		if err != nil {
			return readError(name, err)
		}
		if info.Mode().IsRegular() {
			files = append(files, diskFile(name, info))
		} else {
			odd = append(odd, name)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	h, err := r.readFiles(root, files)
	if err == nil {
		h.skipped = append(h.skipped, odd...)
	}
	return h, err
}

// junkFile matches a slash-separated path that is hidden, or that Finder, Explorer or Excel leaves behind.
var junkFile = regexp.MustCompile(`(?i)(?:^|/)(?:\.\.?[^./]|~\$|(?:__macosx|thumbs\.db|desktop\.ini)(?:/|$))`)

// auxiliaryFile matches the notes, scripts and settings that come with a corpus, whose examples and
// "model:" lines must not be taken for dialogues.
var auxiliaryFile = regexp.MustCompile(`(?i)^(readme|licen[cs]e|attribution|changelog)(\.\w+)?$|\.(py|sh|ipynb|ya?ml|toml|ini|cfg)$`)

func isAuxiliary(f file) bool { return auxiliaryFile.MatchString(path.Base(filepath.ToSlash(f.name))) }

// readFiles reads the files of a folder or an archive, a few at a time. A file in no known format
// is passed over and listed; a faulty one in a known format is an error.
func (r *reader) readFiles(name string, files []file) (*parsed, error) {
	if len(files) > maxFiles {
		return nil, errorAt(name, 0, "more than %d files, the limit; join them into a few", maxFiles)
	}
	if r.wanted != nil {
		files = slices.DeleteFunc(files, func(f file) bool { return !r.wanted("/" + filepath.ToSlash(f.name)) })
	}
	keys, size := map[string]string{}, r.unpacked.Load()
	for _, f := range files {
		if keys[f.name] = naturalKey(f.name); !isAuxiliary(f) && f.size <= r.maxBytes { // A larger one has its own error.
			size += f.size
		}
	}
	if err := r.checkTotal(name, size); err != nil { // before any is read
		return nil, err
	}
	slices.SortStableFunc(files, func(a, b file) int { return strings.Compare(keys[a.name], keys[b.name]) })

	results, errs := make([]*parsed, len(files)), make([]error, len(files))
	var group errgroup.Group
	var failed atomic.Bool
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4)) // Each holds a whole file in memory.
	for i := 0; i < len(files) && !failed.Load(); i++ {
		group.Go(func() error {
			if results[i], errs[i] = r.readMember(files[i]); errs[i] != nil {
				failed.Store(true)
			}
			return errs[i]
		})
	}
	if group.Wait() != nil {
		return nil, cmp.Or(errs...) // the first by name, whichever failed first
	}
	all := &parsed{}
	for _, h := range results {
		all.merge(h)
	}
	return all, nil
}

func (r *reader) readMember(f file) (*parsed, error) {
	if !isAuxiliary(f) {
		h, err := r.readFile(f)
		if located, ok := errors.AsType[*fileError](err); !ok || !located.foreign {
			return h, err
		}
	}
	return &parsed{skipped: []string{f.name}}, nil
}

func (r *reader) readFile(f file) (*parsed, error) {
	if err := r.charge(f.name, f.size); err != nil {
		return nil, err
	}
	in, err := f.open()
	if err != nil {
		return nil, readError(f.name, err)
	}
	defer in.Close()
	// An archive's word on a size is trusted only so far before the bytes have come.
	data := bytes.NewBuffer(make([]byte, 0, min(f.size, 4*maxLineBytes)+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(&lineGuard{Reader: in}, f.size+1)); err != nil {
		return nil, readError(f.name, err)
	}
	if int64(data.Len()) != f.size {
		return nil, errorAt(f.name, 0, "the file changed while it was read; try again when it is complete")
	}
	return r.readBytes(f.name, data.Bytes(), f.depth)
}

func (r *reader) readBytes(name string, data []byte, depth int) (*parsed, error) {
	if unpack := r.unpacker(data); unpack != nil {
		if depth == maxArchiveDepth {
			return nil, errorAt(name, 0, "archives are nested more than %d deep, the limit; unpack the outer ones", maxArchiveDepth)
		}
		return unpack(name, data, depth+1)
	}
	p := &parser{name: name, options: r.options}
	if bytes.HasPrefix(data, []byte("PAR1")) {
		return &p.parsed, p.readParquet(data, r)
	}
	return &p.parsed, p.readText(data)
}

func readError(name string, err error) error {
	return &fileError{name: name, cause: output.Cause(err).Error(), wrapped: output.Cause(err)}
}

var digits = regexp.MustCompile(`\d+`)

// naturalKey orders names as people number them: chat2 comes before chat10.
func naturalKey(name string) string {
	return digits.ReplaceAllStringFunc(name, func(n string) string { return fmt.Sprintf("0%04d%s", len(n), n) })
}
