package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"metatrain/episodes"
)

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func TestResultReadsBackAndScoresAsASubmission(t *testing.T) {
	ds, dir := madeUp(12, "../up", "A b", "a/b"), filepath.Join(t.TempDir(), "out")
	result := mustRun(t, newWitness(), ds, drawn(t, ds), Options{})
	if err := result.Write(dir); err != nil {
		t.Fatal(err)
	}
	written, _ := json.Marshal(result) // in which a setting's type does not count
	read, err := Read(dir)
	if again, _ := json.Marshal(read); err != nil || !reflect.DeepEqual(read.Records, result.Records) || !bytes.Equal(again, written) {
		t.Errorf("the result changed on the disk (error %v)", err)
	}
	predictions, err := ReadPredictions(dir)
	if err != nil {
		t.Fatal(err)
	}
	scored, err := Replies(ds, drawn(t, ds)).ScorePredictions(t.Context(), predictions, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"chrf", "distinct1", "reply_length"} {
		if got, want := scored.Metrics.Overall[name], result.Metrics.Overall[name]; got != want || got.Value == 0 {
			t.Errorf("%s is %v as a submission, and was %v", name, got, want)
		}
	}
	if m := scored.Metrics; m.TestSet.Fingerprint != result.Metrics.TestSet.Fingerprint || m.System != submitted || len(m.Warnings) > 0 {
		t.Errorf("the submission has the test set %+v and the warnings %q", m.TestSet, m.Warnings)
	}
}

func TestWriteReplacesOnlyTheOldResult(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "notes.txt"), "mine")
	for i, domain := range []string{"old", "new"} {
		if Exists(dir) != (i > 0) {
			t.Errorf("Exists is %v after %d results", Exists(dir), i)
		}
		ds := madeUp(12, domain)
		if err := mustRun(t, newWitness(), ds, drawn(t, ds), Options{}).Write(dir); err != nil {
			t.Fatal(err)
		}
	}
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if !slices.Equal(names, []string{"metrics.json", "new", "notes.txt", "targets.jsonl"}) {
		t.Errorf("the folder holds %q", names)
	}
}

func TestFolderNames(t *testing.T) {
	got := folderNames([]string{"SKI_BOT", "ski bot", "..", `C:\x`, "NUL", "record", "metrics.json", "酒店+餐馆", strings.Repeat("x", 300)})
	want := []string{"SKI_BOT", "ski_bot_2", "__", "C__x", "NUL_2", "record_2", "metrics_json", "酒店+餐馆", strings.Repeat("x", 60)}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReadRefusesWhatIsNoResult(t *testing.T) {
	dir := t.TempDir()
	if _, err := Read(dir); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("an empty folder gave %v", err)
	}
	writeFile(t, filepath.Join(dir, recordsFile), "{}\n")
	for content, want := range map[string]string{
		`{"format_version": 2, "overall": []}`:              "upgrade metatrain",
		`{"format_version": 1, "over`:                       "damaged",
		`{"accuracy": 1}`:                                   "no format_version",
		`{"format_version": 1, "test_set": {"targets": 2}}`: "holds 1 of the 2 targets",
	} {
		writeFile(t, filepath.Join(dir, metricsFile), content)
		_, err := Read(dir)
		wantError(t, err, want)
	}
}

func TestReadPredictions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "results.jsonl")
	writeFile(t, path, "\ufeff"+`{"dlg_id": "a", "predict_turn": "3", "response": "hi", "x": 1}`+"\r\n\r\n"+`{"dlg_id": 17, "predict_turn": 1, "response": ""}`)
	if got, err := ReadPredictions(path); err != nil || !slices.Equal(got, []Prediction{{"a", 3, "hi"}, {"17", 1, ""}}) {
		t.Errorf("got %v, error %v", got, err)
	}
	for _, line := range []string{
		`{"dlg_id": "a", "predict_turn": 1}`, `{"dlg_id": "a", "predict_turn": 1.5, "response": "x"}`,
		`{"dlg_id": null, "predict_turn": 1, "response": "x"}`, `{"dlg_id": [], "predict_turn": 1, "response": "x"}`, `[]`, `{"dlg_id"`,
	} {
		writeFile(t, path, "\n"+line)
		_, err := ReadPredictions(filepath.Dir(path))
		wantError(t, err, "results.jsonl:2: ")
	}
	_, err := ReadPredictions(t.TempDir())
	wantError(t, err, "holds no prediction")
}

func FuzzParsePrediction(f *testing.F) {
	f.Add([]byte(`{"dlg_id": 7, "predict_turn": "3", "response": "hi"}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		p, err := parsePrediction(line)
		if err != nil {
			return
		}
		written, _ := json.Marshal(p)
		if again, err := parsePrediction(written); err != nil || again != p {
			t.Errorf("%v reads back as %v, error %v", p, again, err)
		}
	})
}

func TestPredictionsMustFitTheTargets(t *testing.T) {
	ds := madeUp(3, "a")
	targets := []episodes.Target{target("a0", 1, "a1"), target("a0", 1, "a2")}
	predictions := []Prediction{{"a0", 1, "first"}, {"a0", 3, "unasked"}, {"a0", 1, "second"}}
	_, err := Replies(ds, targets).ScorePredictions(t.Context(), predictions[:2], Options{})
	wantError(t, err, `1 of the 2 targets have no prediction, first turn 1 of dialogue "a0"`)
	result, err := Replies(ds, targets).ScorePredictions(t.Context(), predictions, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := result.Records[1].Replies[submitted].Text; got != "second" || !strings.Contains(strings.Join(result.Metrics.Warnings, ""), "1 of the 3 predictions") {
		t.Errorf("the repeated target got %q, with the warnings %q", got, result.Metrics.Warnings)
	}
}

func TestTable(t *testing.T) {
	scores := func(bleu, bits float64) Scores {
		return Scores{"bleu1": {bleu, bleu - 1, bleu + 1}, "bits_per_byte": {bits, bits - 0.1, bits + 0.1}}
	}
	m := Metrics{
		System: Adapted, Overall: scores(20, 1.3), Domains: map[string]Scores{"酒店": scores(30, 1.2), "a\x1b[2J": scores(10, 1.4)},
		TestSet: TestSet{Name: "mine", Targets: 9, Episodes: 1, SupportSize: 10, Domains: map[string]TestDomain{"a": {}, "b": {}}},
		Baselines: map[string]Baseline{
			Unadapted: {Overall: scores(8, 1.7), Gain: scores(12, -0.4)},
			TFIDF:     {Overall: Scores{"bleu1": {13, 12, 14}}, Gain: Scores{"bleu1": {7, -1, 15}}},
		},
	}
	const want = `mine: 9 targets, 2 domains, 1 support set of up to 10 dialogues

             adapted                unadapted              TF-IDF
BLEU-1         20.0 (19.0, 21.0)       8.0 (7.0, 9.0)        13.0 (12.0, 14.0)
bits a byte   1.300 (1.200, 1.400)   1.700 (1.600, 1.800)

gain         over unadapted           over TF-IDF
BLEU-1        +12.0 (+11.0, +13.0)      +7.0 (-1.0, +15.0)
bits a byte  -0.400 (-0.500, -0.300)

adapted   BLEU-1  bits a byte
a\x1b[2J    10.0   1.400
酒店        30.0   1.200
`
	var got strings.Builder
	if err := m.WriteTable(&got); err != nil || !strings.HasPrefix(got.String(), want) {
		t.Errorf("error %v, and the table\n%s", err, &got)
	}
}
