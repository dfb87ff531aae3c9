package experiment

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/tasks/star"
)

// trainingData is what a run may see. Test dialogues never get in.
type trainingData struct {
	train, validation []episodes.Dialogue
	weights           map[string]float64 // by Dialogue.Corpus
	paths             []string
	fingerprints      map[string]string // by corpus or file
}

func loadTrainingData(ctx context.Context, c configs.Data, dataDir string, reading corpus.Options) (trainingData, error) {
	data := trainingData{weights: map[string]float64{}, fingerprints: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(c.Corpora)) {
		if c.Corpora[name] == 0 {
			continue
		}
		dialogues, paths, err := loadCorpus(dataDir, name)
		if err != nil {
			return data, err
		}
		data.paths = append(data.paths, paths...)
		if name == "star" && c.View != "" {
			if dialogues, err = star.Training(c.View, cmp.Or(paths...), dialogues, c.Kinds, c.HoldOut); err != nil {
				return data, err
			}
		}
		data.add(name, dialogues, c.Corpora[name])
	}
	for _, path := range c.Dialogues {
		if c.DialoguesWeight == 0 {
			break
		}
		dialogues, err := ReadDialogues(ctx, reading, path)
		if err != nil {
			return data, err
		}
		if path != "-" {
			data.paths = append(data.paths, path)
		}
		if n := heldOutByMakers(dialogues); n > 0 && reading.DataSplit == "" && reading.Warn != nil {
			reading.Warn(fmt.Sprintf("%s: %d dialogues have a data_split that holds them out, and are trained on all the same; --data-split train leaves them out", path, n))
		}
		if heldOut := data.add(path, dialogues, c.DialoguesWeight); heldOut > 0 && reading.Warn != nil {
			reading.Warn(fmt.Sprintf("%s: %d dialogues are of a public corpus's held-out domains, and are not trained on", path, heldOut))
		}
	}
	if len(data.train) == 0 {
		return data, errors.New("there is nothing to train on: set data.corpora or data.dialogues")
	}
	return data, nil
}

// heldOutByMakers counts the dialogues that we would train on, although their file has them for testing.
func heldOutByMakers(dialogues []episodes.Dialogue) (n int) {
	for _, d := range dialogues {
		if heldOutPart.MatchString(d.Part) && episodes.SplitOf(d) == episodes.Train {
			n++
		}
	}
	return n
}

var heldOutPart = regexp.MustCompile(`(?i)test|^(val|dev|eval|h[eo]ld)`)

// add sorts dialogues into their splits, and returns how many are not for training.
func (t *trainingData) add(source string, dialogues []episodes.Dialogue, weight float64) (heldOut int) {
	hash, before := sha256.New(), len(t.train)
	for _, d := range dialogues {
		switch episodes.SplitOf(d) {
		case episodes.Train:
			if _, known := t.weights[d.Corpus]; !known { // a public corpus keeps its weight in any file
				t.weights[d.Corpus] = weight
			}
			if d.Corpus == "" { // two files may number their dialogues alike
				d.ID = source + ":" + d.ID
			}
			t.train = append(t.train, d)
		case episodes.Validation:
			t.validation = append(t.validation, d)
		default:
			continue
		}
		fmt.Fprintf(hash, "%s\x00%s\x00%s\x00", d.ID, d.Domain, d.Task)
		for _, turn := range d.Turns {
			hash.Write([]byte(string(turn.Speaker) + "\x00" + turn.Text + "\x00"))
		}
	}
	t.fingerprints[source] = fmt.Sprintf("%d dialogues (%x)", len(t.train)-before, hash.Sum(nil)[:8])
	return len(dialogues) - (len(t.train) - before)
}
