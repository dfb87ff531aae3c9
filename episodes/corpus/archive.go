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

func (p *parser) readZip(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // Names are only ever shown.
		return p.damaged("zip file", err)
	}
	has := func(entries ...string) bool {
		return slices.ContainsFunc(archive.File, func(f *zip.File) bool { return slices.Contains(entries, f.Name) })
	}
	if has("xl/workbook.xml") {
		return p.readWorkbook(data, archive)
	} else if has("[Content_Types].xml", "mimetype") {
		return foreignAt(p.name, 0, "an office document other than an xlsx workbook; save it as xlsx, CSV or plain text")
	}
	var files []file
	for _, f := range archive.File {
		if entry := strings.ReplaceAll(f.Name, `\`, "/"); len(files) <= maxFiles && !junkFile.MatchString(entry) && !strings.HasSuffix(entry, "/") {
			if encrypted := f.Flags&1 != 0; encrypted {
				return errorAt(p.name, 0, "the zip file has a password; unpack it first")
			}
			files = append(files, file{p.name + "/" + entry, int64(f.UncompressedSize64), f.Open})
		}
	}
	err = p.readFiles(files)
	if errors.Is(err, zip.ErrChecksum) || errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF) || errors.As(err, new(flate.CorruptInputError)) {
		return p.damaged("zip file", errors.Unwrap(err))
	}
	return err
}

// readGzip unpacks twice, first only to measure, so that refusing a bomb takes no memory.
func (p *parser) readGzip(data []byte) error {
	open := func() (io.ReadCloser, error) { return gzip.NewReader(bytes.NewReader(data)) }
	in, err := open()
	if err != nil {
		return p.damaged("gzip file", err)
	}
	guard := &lineGuard{Reader: in}
	size, err := io.Copy(io.Discard, io.LimitReader(guard, p.maxBytes()+1))
	if guard.run > maxLineBytes {
		return readError(p.name, err)
	} else if err != nil {
		return p.damaged("gzip file", err)
	}
	return p.readFile(file{p.name, size, open})
}

func (p *parser) readTar(data []byte) error {
	var files []file
	in := bytes.NewReader(data)
	for archive := tar.NewReader(in); ; {
		switch header, err := archive.Next(); {
		case errors.Is(err, io.EOF):
			return p.readFiles(files)
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return p.damaged("tar file", err)
		case header.Typeflag == tar.TypeReg && !junkFile.MatchString(header.Name):
			// A plain entry's bytes follow its header, so they need no copy until they are read.
			content := io.NopCloser(io.NewSectionReader(in, int64(len(data)-in.Len()), header.Size))
			files = append(files, file{p.name + "/" + header.Name, header.Size, func() (io.ReadCloser, error) { return content, nil }})
		}
	}
}

func (p *parser) damaged(kind string, err error) error {
	return errorAt(p.name, 0, "this %s is damaged or cut short (%v); download or save it again", kind, err)
}
