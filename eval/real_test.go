package eval

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
)

// The fingerprints pin the suites: published scores stop comparing if a change to a reader or to the
// drawing moves them. The TF-IDF scores pin the baseline and the metrics on real text.
func TestRealCorpusSuites(t *testing.T) {
	data := realData(t)
	for _, c := range []struct {
		corpus, fingerprint        string
		domains, episodes, targets int
		bleu1                      float64
	}{
		{"metalwoz", "fa4752d36470", 8, 40, 2000, 11.42},
		{"star", "73eead8d166e", 3, 24, 600, 12.54},
		{"crosswoz", "618f31902c61", 1, 15, 565, 23.30},
	} {
		all, err := corpus.Load(data, c.corpus)
		if err != nil {
			t.Fatal(err)
		}
		e := sit(t)(Selection{Suite: c.corpus}.drawSuite(all, episodes.User))
		for _, r := range e.records {
			for _, d := range append(e.support(r), *e.dialogues[r.Dialogue]) {
				if episodes.SplitOf(d) == episodes.Train {
					t.Fatalf("%s: dialogue %s is one to train on", c.corpus, d.ID)
				}
			}
		}
		result, err := (&evaluation{targetList: e, Options: Options{Baselines: []string{TFIDF}}, set: e.describe(""), metrics: replyMetrics}).result(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		m := result.Metrics
		if set := m.TestSet; set.Fingerprint[:12] != c.fingerprint || len(set.Domains) != c.domains || set.Episodes != c.episodes || set.Targets != c.targets {
			t.Errorf("%s is %+v", c.corpus, set)
		}
		if got := m.Overall["bleu1"].Value; !(c.bleu1-0.01 < got && got < c.bleu1+0.01) {
			t.Errorf("%s: TF-IDF has a BLEU-1 of %.2f, want %.2f", c.corpus, got, c.bleu1)
		}
	}
}

// The TF-IDF score pins the baseline that the track's figures are set beside.
func TestRealCorpusOfficialSpecs(t *testing.T) {
	bundle, err := corpus.Find(realData(t), "metalwoz-test")
	if err != nil {
		t.Fatal(err)
	}
	exams := map[string]*targetList{}
	for spec, want := range map[string][2]int{"pure": {4, 2319}, "cross": {4, 2319}, "multiwoz": {7, 2924}} {
		e := sit(t)(corpus.LoadDSTC8(bundle, spec))
		for _, d := range e.dialogues {
			if episodes.SplitOf(*d) != episodes.Test || d.Instruction != "" {
				t.Fatalf("%s: dialogue %s is not held out, or has a prompt", spec, d.ID)
			}
		}
		first := e.records[0]
		if domains, _ := byDomain(e.records); [2]int{len(domains), len(byEpisode(e.records))} != want || len(first.Support) != 128 ||
			(e.support(first)[0].Task != first.Task) != (spec == "cross") {
			t.Errorf("%s has %d support sets in the domains %q, and begins with %+v", spec, len(byEpisode(e.records)), domains, first)
		}
		exams[spec] = e
	}
	if err := exams["pure"].retrieveAll(t.Context(), TFIDF); err != nil {
		t.Fatal(err)
	}
	m := summarise(exams["pure"].records, TestSet{}, []string{TFIDF}, metricsNamed("bleu1"))
	if got := m.Overall["bleu1"].Value; !(math.Abs(got-12.85) < 0.01) {
		t.Errorf("TF-IDF has a BLEU-1 of %.2f, want 12.85", got)
	}
}

func realData(t *testing.T) string {
	data := os.Getenv("METATRAIN_DATA")
	if data == "" {
		t.Skip("set METATRAIN_DATA to the folder of the real corpora")
	}
	return data
}

// STAR and CrossWOZ both number their dialogues, so an id alone does not tell the corpus.
func TestRealCorpusOfASpec(t *testing.T) {
	data := realData(t)
	for _, name := range []string{"star", "crosswoz"} {
		tests, _, err := Selection{Suite: name}.Load(data, nil, "")
		if err != nil {
			t.Fatal(err)
		}
		if _, paths, err := findSpecCorpus(data, tests[0].Targets); err != nil || !strings.HasPrefix(strings.ToLower(filepath.Base(paths[0])), name) {
			t.Errorf("a spec drawn from %s was matched with %q (error %v)", name, paths, err)
		}
	}
}
