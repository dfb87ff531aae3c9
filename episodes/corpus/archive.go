package corpus

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"slices"
	"strings"
)

// unpacker returns the function that reads data, if it is an archive.
func (r *reader) unpacker(data []byte) func(name string, data []byte, depth int) *parsed {
	const tarMagicAt = 257
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")), bytes.HasPrefix(data, []byte("PK\x05\x06")):
		return r.readZip
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		return r.readGzip
	case len(data) > tarMagicAt && bytes.HasPrefix(data[tarMagicAt:], []byte("ustar")) && data[tarMagicAt-1] == 0:
		return r.readTar
	}
	return nil
}

func (r *reader) readZip(name string, data []byte, depth int) *parsed {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if !errors.Is(err, zip.ErrInsecurePath) { // Names are only ever shown.
		checkWhole(name, "zip file", err)
	}
	has := func(entry string) bool {
		return slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == entry })
	}
	if p := (&parser{name: name, options: r.options}); has("xl/workbook.xml") {
		p.readWorkbook(data, archive, r)
		return &p.parsed
	} else if has("[Content_Types].xml") || has("mimetype") {
		p.failAsForeign(0, "an office document other than an xlsx workbook; save it as xlsx, CSV or plain text")
	}

	var files []file
	for _, f := range archive.File {
		entry := strings.ReplaceAll(f.Name, `\`, "/")
		if junkFile.MatchString(entry) || strings.HasSuffix(entry, "/") {
			continue
		}
		if encrypted := f.Flags&1 != 0; encrypted {
			failAt(name, 0, "the zip file has a password; unpack it first")
		}
		files = withFile(files, name, file{name + "/" + entry, int64(f.UncompressedSize64), depth, f.Open})
	}
	return r.readFiles(name, files)
}

// readGzip unpacks twice, first only to measure, so that refusing a bomb takes no memory.
func (r *reader) readGzip(name string, data []byte, depth int) *parsed {
	open := func() (io.ReadCloser, error) { return gzip.NewReader(bytes.NewReader(data)) }
	in, err := open()
	checkWhole(name, "gzip file", err)
	size, err := io.Copy(io.Discard, io.LimitReader(&lineGuard{Reader: in, name: name}, r.maxBytes+1))
	checkWhole(name, "gzip file", err)
	return r.readFile(file{name, size, depth, open})
}

func (r *reader) readTar(name string, data []byte, depth int) *parsed {
	in := bytes.NewReader(data)
	archive := tar.NewReader(in)
	var files []file
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return r.readFiles(name, files)
		} else if !errors.Is(err, tar.ErrInsecurePath) {
			checkWhole(name, "tar file", err)
		}
		if header.Typeflag != tar.TypeReg || junkFile.MatchString(header.Name) {
			continue
		}
		// A plain entry's bytes follow its header, so they need no copy until they are read.
		content := io.NewSectionReader(in, int64(len(data)-in.Len()), header.Size)
		open := func() (io.ReadCloser, error) { return io.NopCloser(content), nil }
		files = withFile(files, name, file{name + "/" + header.Name, header.Size, depth, open})
	}
}
