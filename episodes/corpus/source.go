package corpus

import (
	"bytes"
	"cmp"
	"context"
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

func (r *reader) readPath(name string) *parsed {
	f, err := os.Open(name)
	checkRead(name, err)
	defer f.Close()
	info, err := f.Stat()
	switch checkRead(name, err); {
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

func (r *reader) readStream(name string, in io.Reader) *parsed {
	data, err := io.ReadAll(io.LimitReader(&lineGuard{Reader: in, name: name}, r.maxBytes+1))
	checkRead(name, err)
	r.charge(name, int64(len(data)))
	return r.readBytes(name, data, 0)
}

func (r *reader) readFolder(root string) *parsed {
	var files []file
	var odd []string // pipes, devices and links to folders
	checkRead(root, fs.WalkDir(os.DirFS(root), ".", func(rel string, entry fs.DirEntry, err error) error {
		name := filepath.Join(root, rel)
		switch checkRead(name, err); {
		case junkFile.MatchString(rel) && entry.IsDir():
			return fs.SkipDir
		case junkFile.MatchString(rel) || entry.IsDir():
			return nil
		}
		info, err := os.Stat(name) // follows a link, as Hugging Face's cache needs
		if checkRead(name, err); info.Mode().IsRegular() {
			files = withFile(files, root, diskFile(name, info))
		} else {
			odd = append(odd, name)
		}
		return nil
	}))
	h := r.readFiles(root, files)
	h.skipped = append(h.skipped, odd...)
	return h
}

// withFile adds to the files of a folder or an archive.
func withFile(files []file, name string, f file) []file {
	if len(files) == maxFiles {
		failAt(name, 0, "more than %d files, the limit; join them into a few", maxFiles)
	}
	return append(files, f)
}

// junkFile matches a slash-separated path that is hidden, or that Finder, Explorer or Excel leaves behind.
var junkFile = regexp.MustCompile(`(?i)(?:^|/)(?:\.\.?[^./]|~\$|(?:__macosx|thumbs\.db|desktop\.ini)(?:/|$))`)

// auxiliaryFile matches the notes, scripts and settings that come with a corpus, whose examples and
// "model:" lines must not be taken for dialogues.
var auxiliaryFile = regexp.MustCompile(`(?i)^(readme|licen[cs]e|attribution|changelog)(\.\w+)?$|\.(py|sh|ipynb|ya?ml|toml|ini|cfg)$`)

func isAuxiliary(f file) bool { return auxiliaryFile.MatchString(path.Base(filepath.ToSlash(f.name))) }

// readFiles reads the files of a folder or an archive, a few at a time. A file in no known format
// is passed over and listed; a faulty one in a known format is an error.
func (r *reader) readFiles(name string, files []file) *parsed {
	if r.wanted != nil {
		files = slices.DeleteFunc(files, func(f file) bool { return !r.wanted("/" + filepath.ToSlash(f.name)) })
	}
	keys, size := map[string]string{}, r.unpacked.Load()
	for _, f := range files {
		if keys[f.name] = naturalKey(f.name); !isAuxiliary(f) && f.size <= r.maxBytes { // A larger one has its own error.
			size += f.size
		}
	}
	r.checkTotal(name, size) // before any is read
	slices.SortStableFunc(files, func(a, b file) int { return strings.Compare(keys[a.name], keys[b.name]) })

	results, faults := make([]*parsed, len(files)), make([]*fileError, len(files))
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4)) // Each holds a whole file in memory.
	for i := 0; i < len(files) && failed.Err() == nil; i++ {
		if results[i] = (&parsed{skipped: []string{files[i].name}}); isAuxiliary(files[i]) {
			continue
		}
		group.Go(func() error {
			if fault := try(func() { results[i] = r.readFile(files[i]) }); fault != nil && !fault.foreign {
				faults[i] = fault
				return fault
			}
			return nil
		})
	}
	if group.Wait() != nil {
		cmp.Or(faults...).raise() // the first by name, whichever failed first
	}
	all := &parsed{}
	for _, h := range results {
		all.merge(h)
	}
	return all
}

func (r *reader) readFile(f file) *parsed {
	r.charge(f.name, f.size)
	in, err := f.open()
	checkRead(f.name, err)
	defer in.Close()
	// An archive's word on a size is trusted only so far before the bytes have come.
	data := bytes.NewBuffer(make([]byte, 0, min(f.size, 4*maxLineBytes)+bytes.MinRead))
	size, err := data.ReadFrom(io.LimitReader(&lineGuard{Reader: in, name: f.name}, f.size+1))
	if checkRead(f.name, err); size != f.size {
		failAt(f.name, 0, "the file changed while it was read; try again when it is complete")
	}
	return r.readBytes(f.name, data.Bytes(), f.depth)
}

func (r *reader) readBytes(name string, data []byte, depth int) *parsed {
	p := &parser{name: name, options: r.options}
	switch unpack := r.unpacker(data); {
	case unpack != nil && depth == maxArchiveDepth:
		p.fail(0, "archives are nested more than %d deep, the limit; unpack the outer ones", maxArchiveDepth)
	case unpack != nil:
		return unpack(name, data, depth+1)
	case bytes.HasPrefix(data, []byte("PAR1")):
		p.readParquet(data, r)
	default:
		p.readText(data)
	}
	return &p.parsed
}

var digits = regexp.MustCompile(`\d+`)

// naturalKey orders names as people number them: chat2 comes before chat10.
func naturalKey(name string) string {
	return digits.ReplaceAllStringFunc(name, func(n string) string { return fmt.Sprintf("0%04d%s", len(n), n) })
}
