package corpus

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"errors"
	"io"
	"slices"
	"strings"
)

// unpacker returns the function that reads data, if it is an archive.
func (r *reader) unpacker(data []byte) func(name string, data []byte, depth int) (*parsed, error) {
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

func damaged(name, kind string, err error) error {
	return errorAt(name, 0, "this %s is damaged or cut short (%v); download or save it again", kind, err)
}

func (r *reader) readZip(name string, data []byte, depth int) (*parsed, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // Names are only ever shown.
		return nil, damaged(name, "zip file", err)
	}
	has := func(entry string) bool {
		return slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == entry })
	}
	if has("xl/workbook.xml") {
		p := &parser{name: name, options: r.options}
		return &p.parsed, p.readWorkbook(data, archive, r)
	}
	if has("[Content_Types].xml") || has("mimetype") {
		return nil, foreignAt(name, 0, "an office document other than an xlsx workbook; save it as xlsx, CSV or plain text")
	}

	var files []file
	for _, f := range archive.File {
		entry := strings.ReplaceAll(f.Name, `\`, "/")
		if junkFile.MatchString(entry) || strings.HasSuffix(entry, "/") {
			continue
		}
		if encrypted := f.Flags&1 != 0; encrypted {
			return nil, errorAt(name, 0, "the zip file has a password; unpack it first")
		}
		if files = append(files, file{name + "/" + entry, int64(f.UncompressedSize64), depth, f.Open}); len(files) > maxFiles {
			break
		}
	}
	h, err := r.readFiles(name, files)
	if errors.Is(err, zip.ErrChecksum) || errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF) || errors.As(err, new(flate.CorruptInputError)) {
		return nil, damaged(name, "zip file", errors.Unwrap(err))
	}
	return h, err
}

// readGzip unpacks twice, first only to measure, so that refusing a bomb takes no memory.
func (r *reader) readGzip(name string, data []byte, depth int) (*parsed, error) {
	open := func() (io.ReadCloser, error) { return gzip.NewReader(bytes.NewReader(data)) }
	in, err := open()
	if err != nil {
		return nil, damaged(name, "gzip file", err)
	}
	guard := &lineGuard{Reader: in}
	size, err := io.Copy(io.Discard, io.LimitReader(guard, r.maxBytes+1))
	switch {
	case guard.run > maxLineBytes:
		return nil, readError(name, err)
	case err != nil:
		return nil, damaged(name, "gzip file", err)
	}
	return r.readFile(file{name, size, depth, open})
}

func (r *reader) readTar(name string, data []byte, depth int) (*parsed, error) {
	in := bytes.NewReader(data)
	archive := tar.NewReader(in)
	var files []file
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return r.readFiles(name, files)
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return nil, damaged(name, "tar file", err)
		}
		if header.Typeflag != tar.TypeReg || junkFile.MatchString(header.Name) {
			continue
		}
		// A plain entry's bytes follow its header, so they need no copy until they are read.
		content := io.NewSectionReader(in, int64(len(data)-in.Len()), header.Size)
		open := func() (io.ReadCloser, error) { return io.NopCloser(content), nil }
		files = append(files, file{name + "/" + header.Name, header.Size, depth, open})
	}
}
