package corpus

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"metatrain/episodes"
)

const (
	metalwoz     = "metalwoz"
	metalwozTest = "metalwoz-test"
	star         = "star"
	crosswoz     = "crosswoz"
	sgd          = "sgd"
	multidogo    = "multidogo"
	multiwoz     = "multiwoz"
	restaurant8k = "restaurant8k"
	banking77    = "banking77"
)

const microsoftTerms = "Microsoft Research; for non-commercial research and testing only, no redistribution"

// publicCorpus says how to find a public corpus, and whom to credit.
type publicCorpus struct {
	licence string
	places  []string       // where it may be in a data folder, as patterns, the likeliest first
	files   *regexp.Regexp // which files there hold its dialogues
}

var public = map[string]publicCorpus{
	metalwoz: {
		"MetaLWOz, by " + microsoftTerms,
		[]string{"metalwoz-v1.zip", "metalwoz-v1", "metalwoz.zip", "metalwoz", "dialogues"},
		regexp.MustCompile(`\.(txt|jsonl|parquet|zip|gz)$`),
	},
	metalwozTest: {
		"MetaLWOz's DSTC8 evaluation bundle, by " + microsoftTerms + "; its MultiWOZ 2.0 part by Paweł Budzianowski and Milica Gašić, CC BY 4.0",
		[]string{"metalwoz-test-v1.zip", "metalwoz-test-v1", "metalwoz-test.zip", "metalwoz-test"},
		regexp.MustCompile(`\.(txt|parquet|zip|gz)$`),
	},
	star: {
		"STAR, by Johannes Mosig, Shikib Mehri and Thomas Kober (Rasa); MIT licence",
		[]string{"star.zip", "STAR.zip", "STAR-*.zip", "star", "STAR", "STAR-*"},
		regexp.MustCompile(`/\d+\.json$|\.zip$`),
	},
	crosswoz: {
		"CrossWOZ, by Qi Zhu and others (Tsinghua University); Apache License 2.0",
		[]string{"crosswoz", "CrossWOZ", "CrossWOZ-*", "crosswoz.zip"},
		regexp.MustCompile(`/(train|val|test)\.json(\.zip|\.gz)?$`),
	},
	sgd: {
		"The Schema-Guided Dialogue dataset, by Abhinav Rastogi and others (Google); CC BY-SA 4.0",
		[]string{"sgd.zip", "sgd", "dstc8-schema-guided-dialogue*"},
		regexp.MustCompile(`/(train|dev|test)/dialogues_\d+\.json$`),
	},
	multidogo: {
		"MultiDoGO, by Denis Peskov and others (Amazon); Community Data License Agreement, Permissive 1.0",
		[]string{"multidogo.zip", "multidogo", "multi-domain-goal-oriented-dialogues-dataset*"},
		regexp.MustCompile(`/splits_annotated_at_turn_level/\w+/(train|dev|test)\.tsv$`),
	},
	multiwoz: {
		"MultiWOZ, by Paweł Budzianowski and others (University of Cambridge), with ConvLab's annotations; MIT licence",
		[]string{"multiwoz", "multiwoz.zip"},
		regexp.MustCompile(`/(val|test)\.json(\.zip|\.gz)?$`),
	},
	restaurant8k: {
		"Restaurants-8k, by Sam Coope and others (PolyAI); CC BY 4.0",
		[]string{"restaurant8k.zip", "restaurant8k", "task-specific-datasets*"},
		regexp.MustCompile(`/restaurant8k/(train_\d|test)\.json$`),
	},
	banking77: {
		"Banking77, by Iñigo Casanueva and others (PolyAI); CC BY 4.0",
		[]string{"banking77.zip", "banking77", "task-specific-datasets*"},
		regexp.MustCompile(`/banking(77|_data)/(train|test)\.csv$`),
	},
}

// Names returns the names of the public corpora.
func Names() []string {
	return []string{metalwoz, metalwozTest, star, crosswoz, sgd, multidogo, multiwoz, restaurant8k, banking77}
}

// Licence returns a corpus's makers and terms in one line, or "" if it is not built in.
func Licence(name string) string { return cmp.Or(sourceOf(name).Licence, public[name].licence) }

// Find returns the path of a public corpus in a data folder: its zip file or its unpacked folder.
// If it is not there, the error is an fs.ErrNotExist.
func Find(dataDir, name string) (string, error) {
	source, ok := public[name]
	if !ok {
		return "", unknownCorpus(name)
	}
	dataDir = cmp.Or(dataDir, ".")
	for _, pattern := range source.places {
		if matches, _ := fs.Glob(os.DirFS(dataDir), pattern); len(matches) > 0 { // The patterns are well formed.
			return filepath.Join(dataDir, matches[0]), nil
		}
	}
	cause := fmt.Sprintf("no %s here; run 'metatrain data fetch %s --data %s', or point --data at the folder that has it", source.places[0], name, dataDir)
	return "", &fileError{name: dataDir, cause: cause, wrapped: fs.ErrNotExist}
}

// Load returns all dialogues of a corpus: one of Names or of Registered from the data folder, or
// "demo", "written" or "written-multilingual", which are generated and need no folder.
// Their Part is the makers' split: "train", "validation" or "test". In "metalwoz-test" it is "heldout" or "multiwoz"; in "crosswoz" it is "val", "test" or,
// if that file is there, "train".
func Load(dataDir, name string) ([]episodes.Dialogue, error) {
	if s, ok := generated[name]; ok {
		return s.Load(dataDir)
	} else if s, err := added.Get(name); err == nil {
		return s.load(dataDir, name)
	}
	path, err := Find(dataDir, name)
	if err != nil {
		return nil, err
	}
	return LoadFrom(path, name)
}

// LoadFrom is Load for a public corpus whose zip file or folder is at path, under any name.
func LoadFrom(path, name string) ([]episodes.Dialogue, error) {
	source, ok := public[name]
	if !ok {
		return nil, unknownCorpus(name)
	} else if name == banking77 {
		return loadBanking77(path)
	}
	ds, err := read(path, Options{}, source.files.MatchString)
	for i := range ds {
		ds[i].Corpus = cmp.Or(ds[i].Corpus, name)
	}
	return ds, err
}

func unknownCorpus(name string) error {
	return fmt.Errorf("unknown corpus %q; the public ones are %s", name, strings.Join(Names(), ", "))
}
