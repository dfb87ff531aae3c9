package corpus

import (
	"bytes"
	"cmp"
	"context"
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

	"golang.org/x/sync/errgroup"
)

// file is a file on disk or in an archive. Archives are read in memory: nothing is ever unpacked to disk.
type file struct {
	name string
	size int64
	open func() (io.ReadCloser, error)
}

func diskFile(name string, info fs.FileInfo) file {
	return file{name, info.Size(), func() (io.ReadCloser, error) { return os.Open(name) }}
}

var (
	// junkFile matches a slash-separated path that is hidden, or that Finder, Explorer or Excel leaves behind.
	junkFile = regexp.MustCompile(`(?i)(?:^|/)(?:\.\.?[^./]|~\$|(?:__macosx|thumbs\.db|desktop\.ini)(?:/|$))`)
	// auxiliaryFile matches the notes, scripts and settings that come with a corpus, whose examples and
	// "model:" lines must not be taken for dialogues.
	auxiliaryFile = regexp.MustCompile(`(?i)^(readme|licen[cs]e|attribution|changelog)(\.\w+)?$|\.(py|sh|ipynb|ya?ml|toml|ini|cfg)$`)
	digits        = regexp.MustCompile(`\d+`)
)

func (f file) auxiliary() bool { return auxiliaryFile.MatchString(path.Base(filepath.ToSlash(f.name))) }

func (p *parser) readPath() error {
	if p.name == "-" {
		p.name = "standard input"
		return p.readStream(cmp.Or[io.Reader](p.options.Stdin, os.Stdin))
	}
	f, err := os.Open(p.name)
	if err != nil {
		return readError(p.name, err)
	}
	defer f.Close()
	switch info, err := f.Stat(); {
	case err != nil:
		return readError(p.name, err)
	case info.IsDir():
		return p.readFolder()
	case info.Mode().IsRegular():
		return p.readFile(diskFile(p.name, info))
	}
	return p.readStream(f) // a pipe
}

func (p *parser) readStream(in io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(&lineGuard{Reader: in}, p.maxBytes()+1))
	if err != nil {
		return readError(p.name, err)
	} else if err := p.charge(int64(len(data))); err != nil {
		return err
	}
	return p.readBytes(data)
}

func (p *parser) readFile(f file) error {
	if err := p.charge(f.size); err != nil {
		return err
	}
	in, err := f.open()
	if err != nil {
		return readError(p.name, err)
	}
	defer in.Close()
	// An archive's word on a size is trusted only so far before the bytes have come.
	data := bytes.NewBuffer(make([]byte, 0, min(f.size, 4*maxLineBytes)+bytes.MinRead))
	if size, err := data.ReadFrom(io.LimitReader(&lineGuard{Reader: in}, f.size+1)); err != nil {
		return readError(p.name, err)
	} else if size != f.size {
		return errorAt(p.name, 0, "the file changed while it was read; try again when it is complete")
	}
	return p.readBytes(data.Bytes())
}

// readBytes reads a file in the format that its first bytes announce.
func (p *parser) readBytes(data []byte) error {
	const tarMagicAt = 256
	var unpack func([]byte) error
	switch start := string(data[:min(len(data), 2*tarMagicAt)]); {
	case strings.HasPrefix(start, "PK\x03\x04"), strings.HasPrefix(start, "PK\x05\x06"):
		unpack = p.readZip
	case strings.HasPrefix(start, "\x1f\x8b"):
		unpack = p.readGzip
	case len(start) > tarMagicAt && strings.HasPrefix(start[tarMagicAt:], "\x00ustar"):
		unpack = p.readTar
	case strings.HasPrefix(start, "PAR1"):
		return p.readParquet(data)
	default:
		p.readText(data)
		return p.err
	}
	if p.depth++; p.depth > maxArchiveDepth {
		return errorAt(p.name, 0, "archives are nested more than %d deep, the limit; unpack the outer ones", maxArchiveDepth)
	}
	return unpack(data)
}

func (p *parser) readFolder() error {
	var files []file
	err := fs.WalkDir(os.DirFS(p.name), ".", func(rel string, entry fs.DirEntry, err error) error {
		name := filepath.Join(p.name, rel)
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
		} else if info.Mode().IsRegular() {
			files = append(files, diskFile(name, info))
		} else { // a pipe, a device or a link to a folder
			p.skipped = append(p.skipped, name)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return p.readFiles(files)
}

// readFiles reads the files of a folder or an archive, a few at a time. A file in no known format
// is passed over and listed; a faulty one in a known format is an error.
func (p *parser) readFiles(files []file) error {
	if len(files) > maxFiles {
		return errorAt(p.name, 0, "more than %d files, the limit; join them into a few", maxFiles)
	}
	if only := p.options.only; only != nil {
		files = slices.DeleteFunc(files, func(f file) bool { return !only.MatchString("/" + filepath.ToSlash(f.name)) })
	}
	keys, size := map[string]string{}, p.options.unpacked.Load()
	for _, f := range files {
		// The keys order names as people number them: chat2 comes before chat10.
		keys[f.name] = digits.ReplaceAllStringFunc(f.name, func(n string) string { return fmt.Sprintf("0%04d%s", len(n), n) })
		if !f.auxiliary() && f.size <= p.maxBytes() { // A larger one has its own error.
			size += f.size
		}
	}
	if err := p.checkTotal(size); err != nil { // before any is read
		return err
	}
	slices.SortStableFunc(files, func(a, b file) int { return strings.Compare(keys[a.name], keys[b.name]) })

	results, errs := make([]result, len(files)), make([]error, len(files))
	group, running := errgroup.WithContext(context.Background())
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4)) // Each holds a whole file in memory.
	for i := 0; i < len(files) && running.Err() == nil; i++ {
		group.Go(func() error {
			results[i], errs[i] = p.readMember(files[i])
			return errs[i]
		})
	}
	if group.Wait() != nil {
		return cmp.Or(errs...) // the first by name, whichever failed first
	}
	p.merge(results...)
	return nil
}

func (p *parser) readMember(f file) (result, error) {
	if member := p.inner(f.name); !f.auxiliary() {
		err := member.readFile(f)
		if fault, ok := errors.AsType[*fileError](err); !ok || !fault.foreign {
			return member.result, err
		}
	}
	return result{skipped: []string{f.name}}, nil
}

func (p *parser) maxBytes() int64 { return int64(cmp.Or(p.options.MaxSize, DefaultMaxSize)) << 20 }

// charge counts a file of this size against the limits on size.
func (p *parser) charge(size int64) error {
	if size < 0 || size > p.maxBytes() {
		return errorAt(p.name, 0, "larger than %d MiB unpacked; split it, or raise the limit with --max-size", p.maxBytes()>>20)
	}
	return p.checkTotal(p.options.unpacked.Add(size))
}

func (p *parser) checkTotal(size int64) error {
	if limit := totalSizeFactor * p.maxBytes(); size > limit {
		return errorAt(p.name, 0, "the files come to more than %d MiB unpacked; read fewer at once, or raise the limit with --max-size", limit>>20)
	}
	return nil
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
