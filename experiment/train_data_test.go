package experiment

import (
	"strings"
	"testing"

	"metatrain/configs"
	"metatrain/episodes/corpus"
)

func TestTrainingOnAFilesOwnTestSplitIsWarnedOf(t *testing.T) {
	var file string
	for _, split := range []string{"train", "test", "validation"} {
		file += `{"data_split": "` + split + `", "turns": [{"speaker": "user", "utterance": "` + split + `"}]}`
	}
	for _, c := range []struct {
		flag, warning string
		trained       int
	}{
		{"", "-: 2 dialogues have a data_split that holds them out, and are trained on all the same; --data-split train leaves them out", 3},
		{"train", "", 1},
	} {
		var warned string
		reading := corpus.Options{DataSplit: c.flag, Stdin: strings.NewReader(file), Warn: func(s string) { warned += s }}
		data, err := loadTrainingData(t.Context(), configs.Data{Dialogues: []string{"-"}, DialoguesWeight: 1}, "", reading)
		if must(t, err); len(data.train) != c.trained || warned != c.warning {
			t.Errorf("--data-split %q: trained on %d, and warned %q", c.flag, len(data.train), warned)
		}
	}
}
