package agent

import (
	"encoding/json"
	"os"
	"testing"

	"metatrain/retrieval"
)

func TestStoredReplySettingsAreMigrated(t *testing.T) {
	fixture := func(dir string) string {
		config, err := os.ReadFile(dir + "/config.json")
		if err != nil {
			t.Fatal(err)
		}
		return string(config)
	}
	reply := func(keys string) string { return `{"settings": {"reply": {` + keys + `}}}` }
	type kept struct {
		samples, byState, precedents int
		sources, features, without   string
	}
	for config, want := range map[string]kept{
		fixture("testdata/rules-bot"):                   {24, 8, 64, "", "", ""},
		fixture("testdata/encoder-bot"):                 {24, 8, 8, "", "", ""},
		reply(`"samples": 4, "by_words": 2`):            {4, 0, 2, "", "", ""},
		reply(`"improvise": true, "sources": "mine"`):   {0, 0, 0, "precedents,samples,mine", "", ""},
		reply(`"choice": "head", "by_distance": 1`):     {},
		reply(`"samples": 24, "precedent_weight": 400`): {0, 0, 24, "", "", ""},
		reply(`"without": "doubts, repeats by_words", "features": "own_turn=2,likelihood=0.5", "sources": "specials"`): {0, 0, 0, "specials", "likelihood=0.5", "repeats"},
	} {
		var saved struct {
			Settings struct{ Reply retrieval.Settings }
		}
		if err := json.Unmarshal([]byte(config), &saved); err != nil {
			t.Fatal(err)
		}
		s := migrated(saved.Settings.Reply, []byte(config), nil)
		if got := (kept{s.Samples, s.ByState, s.Precedents, s.Sources, s.Features, s.Without}); got != want {
			t.Errorf("got %+v, want %+v, from %s", got, want, config)
		}
	}
}
