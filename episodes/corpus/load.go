package corpus

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/episodes/corpus/written"
	"metatrain/internal/registry"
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

// Source is a corpus that a program adds to the public ones.
type Source struct {
	Licence string // its makers and terms in one line, which models trained on it carry
	// Load returns all dialogues, from the folder that --data names. Those whose Part is
	// "validation" or "test" are held out, and make up the corpus's suite.
	Load func(dataDir string) ([]episodes.Dialogue, error)
}

var added = registry.Registry[Source]{Kind: "corpus"}

// generated are the corpora that need no data folder.
var generated = map[string]Source{
	"demo":               {"metatrain's generated demo corpus; MIT licence", func(string) ([]episodes.Dialogue, error) { return Demo(), nil }},
	written.English:      writtenSource(written.English),
	written.Multilingual: writtenSource(written.Multilingual),
}

func writtenSource(name string) Source {
	return Source{"metatrain's written dialogues, model-written for this project; MIT licence", func(string) ([]episodes.Dialogue, error) { return written.Corpus(name), nil }}
}

// Register makes a corpus known to Load, and so to data.corpora and to eval's --suite. It panics if
// the name is taken, or is not made of lower-case letters, digits, - and _.
func Register(name string, s Source) {
	if Licence(name) != "" || name == "own" || s.Load == nil || !regexp.MustCompile(`^[a-z0-9_-]+$`).MatchString(name) || added.Add(name, s) != nil {
		panic(fmt.Sprintf("corpus: %q is taken, is not a plain name, or has no Load", name))
	}
}

// Registered returns the names of the corpora that Register has added.
func Registered() []string { return added.Names() }

// Licence returns a corpus's makers and terms in one line, or "" if it is unknown.
func Licence(name string) string {
	registered, _ := added.Get(name) // nothing, if it is none of those
	return cmp.Or(registered.Licence, generated[name].Licence, public[name].licence)
}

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

func (s Source) load(dataDir, name string) ([]episodes.Dialogue, error) {
	ds, err := s.Load(dataDir)
	if err != nil {
		return nil, fmt.Errorf("the corpus %s: %w", name, err)
	}
	ds = slices.Clone(ds)
	for i, d := range ds {
		ds[i].Corpus = name
		if slices.ContainsFunc(d.Turns, func(t episodes.Turn) bool { return t.Speaker != episodes.User && t.Speaker != episodes.System }) {
			return nil, fmt.Errorf("the corpus %s: dialogue %.40q has a speaker other than user or system", name, d.ID)
		}
	}
	return ds, nil
}

func unknownCorpus(name string) error {
	return fmt.Errorf("unknown corpus %q; the public ones are %s", name, strings.Join(Names(), ", "))
}
