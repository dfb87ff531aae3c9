package experiment

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
)

func realDataDir(t *testing.T) string {
	t.Helper()
	dir := os.Getenv("METATRAIN_DATA")
	if dir == "" {
		t.Skip("METATRAIN_DATA does not name the folder of the real corpora")
	}
	return dir
}

// The model's vocabulary is learned from the same dialogues, so this covers it too.
func TestRealCorpusTrainingSeesNoTestDialogue(t *testing.T) {
	dir := realDataDir(t)
	c, _ := configs.Load("small")
	data, err := loadTrainingData(t.Context(), c.Data, dir, corpus.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var published struct{ Test struct{ Domains []string } }
	if err := json.Unmarshal([]byte(readFile(t, dir, "metalwoz_dataspec.json")), &published); err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, d := range append(data.train, data.validation...) {
		seen[d.Corpus+"/"+d.ID] = true
	}
	heldOut := 0
	for _, name := range corpus.Names() {
		dialogues, err := corpus.Load(dir, name)
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range dialogues {
			if isTestDialogue(d, append(published.Test.Domains, "hotel", "plane", "spaceship")) {
				if heldOut++; seen[d.Corpus+"/"+d.ID] {
					t.Fatalf("%s of %s %s reaches training", d.ID, d.Corpus, d.Domain)
				}
			}
		}
	}
	if heldOut < 10000 || len(data.train) < 25000 {
		t.Errorf("checked %d held-out dialogues against %d for training", heldOut, len(data.train))
	}
}

func isTestDialogue(d episodes.Dialogue, testDomains []string) bool {
	return d.Corpus == "crosswoz" || d.Corpus == "metalwoz-test" ||
		slices.ContainsFunc(strings.Split(d.Domain, "+"), func(domain string) bool { return slices.Contains(testDomains, domain) })
}
