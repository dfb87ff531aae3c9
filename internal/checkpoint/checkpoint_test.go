package checkpoint

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"metatrain/internal/output"
)

// sample returns contents that differ in every file, and in one file's name, for each n.
func sample(n int) Contents {
	weights := make([]float32, 3*100)
	for i := range weights {
		weights[i] = float32(n + i)
	}
	return Contents{
		Files: map[string][]byte{"config.json": fmt.Append(nil, n), fmt.Sprintf("only-%d.txt", n): {}},
		Tensors: map[string][]Tensor{"model.safetensors": {
			{"weight", []int{3, 100}, weights},
			{"empty", []int{0, 4}, []float32{}},
			{"scalar", []int{}, []float32{float32(math.Inf(-1))}},
		}},
	}
}

// large returns contents of a few chunks.
func large() Contents {
	weights := make([]float32, 600_000)
	for i := range weights {
		weights[i] = float32(i)
	}
	return Contents{Tensors: map[string][]Tensor{"model.safetensors": {{"weight", []int{len(weights)}, weights}}}}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(text), 0o666))
}

func wantSample(t *testing.T, dir string, n int) {
	t.Helper()
	got, err := Read(dir)
	must(t, err)
	got.Format, got.Digest, got.Sums = 0, "", nil
	if !Exists(dir) || !reflect.DeepEqual(got, sample(n)) {
		t.Fatalf("want sample %d, got config %s", n, got.Files["config.json"])
	}
}

// wantOnly checks that dir holds sample n, the extra names, and no leftovers.
func wantOnly(t *testing.T, dir string, n int, extra ...string) {
	t.Helper()
	wantSample(t, dir, n)
	want := slices.AppendSeq(append(extra, manifestName, "model.safetensors"), maps.Keys(sample(n).Files))
	slices.Sort(want)
	entries, err := os.ReadDir(dir)
	must(t, err)
	if !slices.EqualFunc(entries, want, func(e os.DirEntry, name string) bool { return e.Name() == name }) {
		t.Fatalf("the folder holds %v, want %v", entries, want)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v, want one line with %q", err, want)
	}
}

func TestALargeTensorComesBack(t *testing.T) {
	dir, want := t.TempDir(), large()
	must(t, Write(dir, want))
	got, err := Read(dir)
	must(t, err)
	if !slices.Equal(got.Tensors["model.safetensors"][0].Data, want.Tensors["model.safetensors"][0].Data) {
		t.Error("the values differ")
	}
}

func TestReplacingKeepsOtherFiles(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "folder")
	unlock, err := output.Lock(dir)
	must(t, err)
	defer unlock()
	put(t, dir, "record/log.txt", "step 1")
	if Exists(dir) {
		t.Error("an empty folder counts as a checkpoint")
	}
	must(t, Writable(dir))
	must(t, Write(dir, sample(1)))
	put(t, dir, "notes.txt", "mine")
	must(t, Write(dir, sample(2)))
	wantOnly(t, dir, 2, output.LockName, recordName, "notes.txt")

	put(t, dir, "only-3.txt", "mine too")
	wantError(t, Write(dir, sample(3)), "only-3.txt is not part of the checkpoint")
	wantOnly(t, dir, 2, output.LockName, recordName, "notes.txt", "only-3.txt")
}

func TestWriteRefusesAFolderThatIsNoCheckpoint(t *testing.T) {
	for name, want := range map[string]string{"config.json": `holds "config.json"`, manifestName: "not that of a metatrain checkpoint"} {
		dir := t.TempDir()
		put(t, dir, name, "{}")
		wantError(t, Writable(dir), want)
		wantError(t, Write(dir, sample(1)), want)
		wantError(t, Write(filepath.Join(dir, name), sample(1)), "cannot save")
		if data, _ := os.ReadFile(filepath.Join(dir, name)); string(data) != "{}" {
			t.Errorf("%s now holds %q", name, data)
		}
	}
}

func TestWriteRefusesWhatReadWould(t *testing.T) {
	tensors := func(ts ...Tensor) Contents { return Contents{Tensors: map[string][]Tensor{"m.safetensors": ts}} }
	one := Tensor{"a", []int{1}, []float32{1}}
	for want, c := range map[string]Contents{
		"1 to 256 files":      {},
		`"../x"`:              {Files: map[string][]byte{"../x": nil}},
		`"Manifest.json"`:     {Files: map[string][]byte{"Manifest.json": nil}},
		"given as tensors":    {Files: map[string][]byte{"m.safetensors": nil}},
		"must end in":         {Tensors: map[string][]Tensor{"m.bin": {one}}},
		`"a" is taken`:        tensors(one, one),
		"shape [2] but 1":     tensors(Tensor{"a", []int{2}, one.Data}),
		"a dimension outside": tensors(Tensor{"a", []int{-1, -1}, one.Data}),
	} {
		wantError(t, Write(t.TempDir(), c), want)
	}
}

func TestReadNamesTheDamage(t *testing.T) {
	const model = "model.safetensors"
	swap := func(old, replacement string) func(string) string {
		return func(s string) string { return strings.Replace(s, old, replacement, 1) }
	}
	for _, c := range []struct {
		file   string
		change func(string) string // nil removes the file
		want   string
	}{
		{model, nil, model + " is missing"},
		{model, func(s string) string { return s[:100] }, model + " is truncated"},
		{model, func(s string) string { return s + "x" }, model + " is altered"},
		{model, func(s string) string { return s[:len(s)-1] + "x" }, model + " is altered"},
		{"config.json", swap("1", "2"), "config.json is altered"},
		{manifestName, nil, "manifest.json is missing"},
		{manifestName, func(s string) string { return s[:50] }, "manifest.json is truncated"},
		{manifestName, swap(`"format": 1`, `"format": 99, "files": 7`), "format 99"},
		{manifestName, swap(`"format": 1`, `"format": "1"`), "manifest.json is altered"},
		{manifestName, swap(`"config.json"`, `"../config.json"`), "not a plain name"},
		{manifestName, swap(`"bytes": 1,`, `"bytes": 1000000000000,`), "the limit is"},
		{manifestName, swap(" ", strings.Repeat(" ", maxManifestBytes)), "over the limit"},
	} {
		dir := t.TempDir()
		must(t, Write(dir, sample(1)))
		data, err := os.ReadFile(filepath.Join(dir, c.file))
		must(t, err)
		must(t, os.Remove(filepath.Join(dir, c.file)))
		if c.change != nil {
			put(t, dir, c.file, c.change(string(data)))
		}
		_, err = Read(dir)
		wantError(t, err, c.want)
	}
}

func tensorFile(header string, data ...byte) []byte {
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), data)
}

func oneTensor(dtype, shape string, data ...byte) []byte {
	return tensorFile(fmt.Sprintf(`{"a":{"dtype":%q,"shape":%s,"data_offsets":[0,%d]}}`, dtype, shape, len(data)), data...)
}

func TestTensorHeadersAreBounded(t *testing.T) {
	for want, file := range map[string][]byte{
		"no header":           {1},
		"within the limit":    binary.LittleEndian.AppendUint64(nil, 1<<40),
		"only F32":            oneTensor("F16", "[1]", 0, 0),
		"leave a gap":         append(oneTensor("F32", "[1]", 0, 0, 0, 0), 0),
		"9 dimensions":        oneTensor("F32", "[1,1,1,1,1,1,1,1,1]", 0, 0, 0, 0),
		"a dimension outside": oneTensor("F32", "[0,9000000000000000000]"),
		"cut short":           oneTensor("F32", "[1000000,1000000]", 0, 0, 0, 0),
	} {
		_, err := DecodeTensors(file)
		wantError(t, err, want)
	}
}

func TestValuesNeedNotBeAligned(t *testing.T) {
	for padding := range 4 {
		got, err := DecodeTensors(oneTensor("F32", "[1]"+strings.Repeat(" ", padding), 0, 0, 0xc0, 0x3f))
		must(t, err)
		if !slices.Equal(got[0].Data, []float32{1.5}) {
			t.Errorf("with %d bytes of padding: %v", padding, got)
		}
	}
}

func FuzzManifest(f *testing.F) {
	f.Add([]byte(`{"kind":"metatrain checkpoint","format":1,"files":[{"name":"a.safetensors","bytes":3,"sha256":"00"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := parseManifest(data)
		if err != nil {
			wantError(t, err, "")
		}
		for _, e := range m.Files {
			if filepath.Dir(filepath.Join("dir", e.Name)) != "dir" || e.Bytes < 0 || e.Bytes > maxTensorFileBytes {
				t.Errorf("accepted %+v", e)
			}
		}
	})
}

func FuzzTensors(f *testing.F) {
	f.Add(oneTensor("F32", "[1,2]", 1, 2, 3, 4, 5, 6, 7, 8))
	f.Add(tensorFile(`{"__metadata__":{"k":"v"},"b":{"dtype":"F32","shape":[0],"data_offsets":[0,0]}}`))
	f.Fuzz(func(t *testing.T, file []byte) {
		tensors, err := DecodeTensors(file)
		if err != nil {
			wantError(t, err, "")
			return
		}
		pieces, err := EncodeTensors(tensors, nil)
		must(t, err)
		if got, want := slices.Concat(pieces[1:]...), file[8+binary.LittleEndian.Uint64(file):]; !slices.Equal(got, want) {
			t.Errorf("the values %v came back as %v", want, got)
		}
	})
}
