package experiment

import (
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
	"metatrain/tasks"
	"metatrain/train"
)

// trainingData is what a run may see. Test dialogues never get in.
type trainingData struct {
	train, validation []episodes.Dialogue
	weights           map[string]float64 // by Dialogue.Corpus
	paths             []string
	fingerprints      map[string]string // by corpus or file

	config configs.Data
	read   []episodes.Dialogue // of all splits, while they are being loaded
}

func loadTrainingData(ctx context.Context, c configs.Data, dataDir string, reading corpus.Options) (trainingData, error) {
	data := trainingData{weights: map[string]float64{}, fingerprints: map[string]string{}, config: c}
	for _, name := range slices.Sorted(maps.Keys(c.Corpora)) {
		if c.Corpora[name] == 0 {
			continue
		}
		path, _ := corpus.Find(dataDir, name) // a generated corpus has none
		dialogues, err := corpus.Load(dataDir, name)
		if err == nil {
			dialogues, err = viewed(c, name, path, dialogues)
		}
		if err != nil {
			return data, err
		}
		data.add(name, path, dialogues, c.Corpora[name])
	}
	for _, path := range c.Dialogues {
		if c.DialoguesWeight == 0 {
			break
		}
		dialogues, err := ReadDialogues(ctx, reading, path)
		if err == nil {
			dialogues, err = viewed(c, "", path, dialogues)
		}
		if err != nil {
			return data, err
		}
		warnOfHeldOut(reading, path, dialogues)
		data.add(path, path, dialogues, c.DialoguesWeight)
	}
	chosen := slices.Concat(c.ValidationDomains, c.TestDomains)
	if i := slices.IndexFunc(data.read, func(d episodes.Dialogue) bool {
		return episodes.SplitOf(d) == episodes.Test && episodes.HasDomain(c.ValidationDomains, d.Domain)
	}); i >= 0 {
		return data, fmt.Errorf("data.validation_domains has %.60q, which is a test domain of %s: choose another", data.read[i].Domain, data.read[i].Corpus)
	}
	switch err := episodes.CheckDomains(data.read, chosen); {
	case err != nil:
		return data, fmt.Errorf("data.validation_domains and data.test_domains: %w", err)
	case len(data.train) == 0 && len(chosen) > 0:
		return data, fmt.Errorf("there is nothing left to train on without the domains %.60q", chosen)
	case len(data.train) == 0:
		return data, errors.New("there is nothing to train on: set data.corpora or data.dialogues")
	}
	data.read = nil
	return data, nil
}

// leaveOutSmallDomains keeps one domain with a few dialogues from stopping a run. A program's own
// sampler may have a use for them.
func (t *trainingData) leaveOutSmallDomains(s train.Schedule, warn func(string)) {
	if s.Sampler != "" {
		return
	}
	var reasons []error
	t.train, reasons = episodes.SamplerConfig{Support: s.EpisodeSize - 1, Query: 1, PureShare: s.PureShare}.WithoutSmallDomains(t.train)
	for _, reason := range reasons {
		orIgnore(warn)(fmt.Sprintf("left out of training, with train.episode_size %d: %v", s.EpisodeSize, reason))
	}
}

// warnOfHeldOut counts the dialogues of a user's file that their makers hold out: those that we heed, and those that we do not.
func warnOfHeldOut(reading corpus.Options, path string, dialogues []episodes.Dialogue) {
	var heeded, unheeded int
	for _, d := range dialogues {
		if episodes.SplitOf(d) != episodes.Train {
			heeded++
		} else if heldOutPart.MatchString(d.Part) && reading.DataSplit == "" {
			unheeded++
		}
	}
	if unheeded > 0 {
		orIgnore(reading.Warn)(fmt.Sprintf("%s: %d dialogues have a data_split that holds them out, and are trained on all the same; --data-split train leaves them out", path, unheeded))
	}
	if heeded > 0 {
		orIgnore(reading.Warn)(fmt.Sprintf("%s: %d dialogues are of a public corpus's held-out domains, and are not trained on", path, heeded))
	}
}

var heldOutPart = regexp.MustCompile(`(?i)test|^(val|dev|eval|h[eo]ld)`)

// viewed returns dialogues as data.view has them trained on. A user's own file is of the corpus "".
func viewed(c configs.Data, corpusName, path string, dialogues []episodes.Dialogue) ([]episodes.Dialogue, error) {
	if task := (TestSet{Suite: c.View}).Benchmark(); task != nil && task.Corpus == corpusName {
		return task.Training(tasks.Request{Path: path, Dialogues: dialogues, Standard: c.Kinds, HoldOut: c.HoldOut})
	}
	return dialogues, nil
}

// splitOf is episodes.SplitOf under the chosen domains, which can hold more out but nothing less.
func (t *trainingData) splitOf(d episodes.Dialogue) episodes.Split {
	touches := func(chosen []string) bool {
		return episodes.HasDomain(chosen, d.Domain) || slices.ContainsFunc(d.Domains, func(domain string) bool { return episodes.HasDomain(chosen, domain) })
	}
	switch split := episodes.SplitOf(d); {
	case split == episodes.Test || touches(t.config.TestDomains):
		return episodes.Test
	case episodes.HasDomain(t.config.ValidationDomains, d.Domain):
		return episodes.Validation
	case touches(t.config.ValidationDomains) || split == episodes.Validation && len(t.config.ValidationDomains) > 0:
		return ""
	default:
		return split
	}
}

// add sorts dialogues into their splits.
func (t *trainingData) add(source, path string, dialogues []episodes.Dialogue, weight float64) {
	hash, before := sha256.New(), len(t.train)
	for _, d := range dialogues {
		switch t.splitOf(d) {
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
	t.read, t.paths = append(t.read, dialogues...), append(t.paths, path)
}
