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

	microsoftTerms = "Microsoft Research; for non-commercial research and testing only, no redistribution"
	writtenTerms   = "metatrain's written dialogues, model-written for this project; MIT licence"
)

// public says whom to credit for each public corpus, and how to find it.
var public = map[string]struct {
	licence string
	places  string // where it may be in a data folder, as patterns, the likeliest first
	files   string // a regular expression for the files there that hold its dialogues
}{
	metalwoz: {
		"MetaLWOz, by " + microsoftTerms,
		"metalwoz-v1.zip metalwoz-v1 metalwoz.zip metalwoz dialogues", `\.(txt|jsonl|parquet|zip|gz)$`,
	},
	metalwozTest: {
		"MetaLWOz's DSTC8 evaluation bundle, by " + microsoftTerms + "; its MultiWOZ 2.0 part by Paweł Budzianowski and Milica Gašić, CC BY 4.0",
		"metalwoz-test-v1.zip metalwoz-test-v1 metalwoz-test.zip metalwoz-test", `\.(txt|parquet|zip|gz)$`,
	},
	star: {
		"STAR, by Johannes Mosig, Shikib Mehri and Thomas Kober (Rasa); MIT licence",
		"star.zip STAR.zip STAR-*.zip star STAR STAR-*", `/\d+\.json$|\.zip$`,
	},
	crosswoz: {
		"CrossWOZ, by Qi Zhu and others (Tsinghua University); Apache License 2.0",
		"crosswoz CrossWOZ CrossWOZ-* crosswoz.zip", `/(train|val|test)\.json(\.zip|\.gz)?$`,
	},
	sgd: {
		"The Schema-Guided Dialogue dataset, by Abhinav Rastogi and others (Google); CC BY-SA 4.0",
		"sgd.zip sgd dstc8-schema-guided-dialogue*", `/(train|dev|test)/dialogues_\d+\.json$`,
	},
	multidogo: {
		"MultiDoGO, by Denis Peskov and others (Amazon); Community Data License Agreement, Permissive 1.0",
		"multidogo.zip multidogo multi-domain-goal-oriented-dialogues-dataset*", `/splits_annotated_at_turn_level/\w+/(train|dev|test)\.tsv$`,
	},
	multiwoz: {
		"MultiWOZ, by Paweł Budzianowski and others (University of Cambridge), with ConvLab's annotations; MIT licence",
		"multiwoz multiwoz.zip", `/(val|test)\.json(\.zip|\.gz)?$`,
	},
	restaurant8k: {
		"Restaurants-8k, by Sam Coope and others (PolyAI); CC BY 4.0",
		"restaurant8k.zip restaurant8k task-specific-datasets*", `/restaurant8k/(train_\d|test)\.json$`,
	},
	banking77: {
		"Banking77, by Iñigo Casanueva and others (PolyAI); CC BY 4.0",
		"banking77.zip banking77 task-specific-datasets*", `/banking(77|_data)/`,
	},
}

// Names returns the names of the public corpora.
func Names() []string {
	return []string{metalwoz, metalwozTest, star, crosswoz, sgd, multidogo, multiwoz, restaurant8k, banking77}
}

// Licence returns a corpus's makers and terms in one line, or "" if it is not built in.
func Licence(name string) string {
	s, _ := added.Get(name) // or the zero Source
	return cmp.Or(s.Licence, generated[name].Licence, public[name].licence)
}

// Find returns the path of a public corpus in a data folder: its zip file or its unpacked folder.
// If it is not there, the error is an fs.ErrNotExist.
func Find(dataDir, name string) (string, error) {
	dataDir, places := cmp.Or(dataDir, "."), strings.Fields(public[name].places)
	if len(places) == 0 {
		return "", unknownCorpus(name)
	} else if match := firstMatch(os.DirFS(dataDir), places...); match != "" {
		return filepath.Join(dataDir, match), nil
	}
	cause := fmt.Sprintf("no %s here; run 'metatrain data fetch %s --data %s', or point --data at the folder that has it", places[0], name, dataDir)
	return "", &fileError{name: dataDir, cause: cause, wrapped: fs.ErrNotExist}
}

func firstMatch(files fs.FS, patterns ...string) string {
	for _, pattern := range patterns {
		if matches, _ := fs.Glob(files, pattern); len(matches) > 0 { // The patterns are well formed.
			return matches[0]
		}
	}
	return ""
}

func unknownCorpus(name string) error {
	return fmt.Errorf("unknown corpus %q; the public ones are %s", name, strings.Join(Names(), ", "))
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
	if public[name].files == "" {
		return nil, unknownCorpus(name)
	} else if name == banking77 {
		return loadBanking77(path)
	}
	ds, err := Read(path, Options{only: regexp.MustCompile(public[name].files)})
	for i := range ds {
		ds[i].Corpus = cmp.Or(ds[i].Corpus, name)
	}
	return ds, err
}

// loadBanking77 reads two tables of questions and their intents. Only a file's name tells its part.
func loadBanking77(path string) (all []episodes.Dialogue, _ error) {
	for _, part := range []string{"train", "test"} {
		rows, err := Read(path, Options{only: regexp.MustCompile(public[banking77].files + part + `\.csv$`)})
		if err != nil {
			return nil, err
		}
		for i, d := range rows {
			d.ID, d.Domain, d.Corpus, d.Part = fmt.Sprintf("%s-%d", part, i+1), "banking", banking77, part
			all = append(all, d)
		}
	}
	return all, nil
}

// LoadUnguidedSTAR returns those of STAR's dialogues, complete or not, whose user was given no
// instruction along the way. SAM (Mehri and Eskenazi, 2021) is tested on the happy ones among them.
func LoadUnguidedSTAR(path string) ([]episodes.Dialogue, error) {
	return Read(path, Options{unguided: true, only: regexp.MustCompile(public[star].files)})
}
