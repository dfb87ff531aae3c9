package corpora

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"metatrain/cli/internal/progress"
	"metatrain/episodes/corpus"
	"metatrain/internal/fetch"
	"metatrain/model"
)

// Download is one file of a public corpus.
type Download struct {
	Corpus string
	Path   string // in the data folder, with slashes
	fetch.File
}

// Official lists the makers' files.
func Official() []Download {
	const microsoft = "https://download.microsoft.com/download/"
	const crossWOZ = "https://raw.githubusercontent.com/thu-coai/CrossWOZ/master/data/crosswoz/"
	const convLab = "https://raw.githubusercontent.com/ConvLab/ConvLab-3/master/data/multiwoz/"
	archive := func(name, repository string, dialogues int) Download {
		return Download{name, name + ".zip", fetch.File{URL: "https://github.com/" + repository + "/archive/HEAD.zip", Check: holdsAtLeast(name, dialogues)}}
	}
	pinned := func(name, folder, site, file string, size int64, sha256 string) Download {
		return Download{name, folder + file, fetch.File{URL: site + file, Size: size, SHA256: sha256}}
	}
	table := func(name string, size int64, sha256 string) Download {
		return pinned("crosswoz", "crosswoz/", crossWOZ, "database/"+name+"_db.json", size, sha256)
	}
	return []Download{
		pinned("metalwoz", "", microsoft+"E/B/8/EB84CB1A-D57D-455F-B905-3ABDE80404E5/", "metalwoz-v1.zip",
			5_639_228, "2a2ae3b25760aa2725e70bc6480562fa5d720c9689a508d28417631496d6764f"),
		pinned("metalwoz-test", "", microsoft+"0/c/4/0c4a8893-cbf9-4a43-a44a-09bab9539234/", "metalwoz-test-v1.zip",
			2_990_635, "6722d1d9ec05334dd801972767ae3bdefcd15f71bf73fea1d098f214a96a7c6c"),
		{"star", "star.zip", fetch.File{
			URL: "https://github.com/RasaHQ/STAR/archive/3058975092cdd09798e4a3a9e4ae135755824545.zip", Check: checkSTAR,
		}},
		pinned("crosswoz", "crosswoz/", crossWOZ, "val.json.zip", 1_368_203, "b2b717990f6f0a1c98daaf5dc465e61d42f7de69c0d31e88e674275b1f34c94c"),
		pinned("crosswoz", "crosswoz/", crossWOZ, "test.json.zip", 1_367_462, "e57703894995211bba8638f130dc7df81e8992b71f3c05c10022ad23d6ca5310"),
		{"crosswoz", "crosswoz/train.json.zip", fetch.File{
			URL: crossWOZ + "train.json.zip", GitBlob: "57eb9cbd004a2e59f301f9e1bdc5500ddf2a98ef",
		}},
		table("attraction", 504_823, "89b0db1a11ce63233e822ead70c30522d5b7715542307b9235d8c4d69d18929d"),
		table("restaurant", 1_335_662, "df3827ac9bd0536d4c7c92aa41c7071b240a8c85d8a24fbd6b8b25753382d296"),
		table("hotel", 1_237_003, "5746b3846f285c82dd7640b50d3ac21f2ae929f52fdca2b603e452585a4a694e"),
		table("metro", 512_712, "d609df3795b6aed7abac06e5a9f7e5ef885858ea2847bc8f92fd7a91aa6ed528"),
		table("taxi", 119, "d03ccc6497d8dd23880299551e707cc0ad2f46ac830245fb1dba97190676fbb2"),
		archive("sgd", "google-research-datasets/dstc8-schema-guided-dialogue", 6301),
		archive("multidogo", "awslabs/multi-domain-goal-oriented-dialogues-dataset", 11_313),
		pinned("multiwoz", "multiwoz/", convLab, "val.json.zip", 1_537_014, "25ddfd4d0b01304012b54e2d98caa038c91d95295c4b519cc721b9b616f506dc"),
		pinned("multiwoz", "multiwoz/", convLab, "test.json.zip", 1_533_565, "438deb6ff5402cef5ff29cc0d5a10db818c1e9142727c1d631e71b563c66a5b4"),
		archive("restaurant8k", "PolyAI-LDN/task-specific-datasets", 11_993),
		archive("banking77", "PolyAI-LDN/task-specific-datasets", 13_083),
	}
}

// checkSTAR stands in for a checksum: GitHub does not promise the bytes of an archive.
func checkSTAR(path string) error {
	const dialogues, turns = 5820, 106_064
	ds, err := corpus.LoadFrom(path, "star")
	if err != nil {
		return err
	}
	if c := countDialogues(ds); c.Dialogues != dialogues || c.Turns != turns {
		return fmt.Errorf("it has %d complete dialogues and %d turns, not %d and %d", c.Dialogues, c.Turns, dialogues, turns)
	}
	return nil
}

// holdsAtLeast checks a repository's archive, whose bytes change with every commit: it must read
// without a fault, and have no fewer dialogues than the presets and the tests use.
func holdsAtLeast(name string, dialogues int) func(path string) error {
	return func(path string) error {
		ds, err := corpus.LoadFrom(path, name)
		if err == nil && len(ds) < dialogues {
			return fmt.Errorf("it has %d dialogues, not %d or more", len(ds), dialogues)
		}
		return err
	}
}

// Fetcher downloads into a data folder.
type Fetcher struct {
	Dir, Mirror string
	Force       bool
	Out, Log    io.Writer
}

// Fetch gets the files of the corpora named, or of all.
func (f *Fetcher) Fetch(ctx context.Context, downloads []Download, names []string) error {
	// One host that is down should not keep the other corpora away.
	var failures []string
	announced := ""
	for _, d := range downloads {
		if len(names) > 0 && !slices.Contains(names, d.Corpus) {
			continue
		}
		if d.Corpus != announced {
			announced = d.Corpus
			fmt.Fprintln(f.Out, corpus.Licence(d.Corpus))
		}
		if err := f.get(ctx, d); ctx.Err() != nil {
			return errors.New("interrupted; no partial file was kept")
		} else if err != nil {
			failures = append(failures, err.Error())
		}
	}
	if len(failures) > 0 {
		return errors.New(strings.Join(failures, "; also "))
	}
	return nil
}

func (f *Fetcher) get(ctx context.Context, d Download) error {
	path := filepath.Join(f.Dir, filepath.FromSlash(d.Path))
	switch err := d.Verify(path); {
	case err == nil:
		fmt.Fprintf(f.Out, "  %s: already there, verified\n", path)
		return nil
	case !errors.Is(err, fs.ErrNotExist) && !f.Force:
		return fmt.Errorf("%s is there but is not the official file (%w): keep it, or replace it with --force", path, err)
	}
	source := d.URL
	if f.Mirror != "" {
		d.URL, source = strings.TrimSuffix(f.Mirror, "/")+"/"+d.Path, "the mirror" // whose address may hold a password
	}

	client, bar := fetch.New(), progress.New(f.Log)
	client.Progress = func(done, total int64) { bar.Download(model.Download{File: d.Path, Done: done, Total: total}) }
	client.Retrying = func(cause error, pause time.Duration) {
		fmt.Fprintf(f.Log, "%s%s: %v; trying again in %v\n", progress.Erase(f.Log), d.Path, cause, pause)
	}
	err := client.Download(ctx, d.File, path)
	fmt.Fprint(f.Log, progress.Erase(f.Log))
	if err != nil {
		return fmt.Errorf("%s could not be fetched from %s (%w): try again, or save it there by hand", path, source, err)
	}
	fmt.Fprintf(f.Out, "  %s: downloaded, verified\n", path)
	return nil
}
