package corpus

import (
	"fmt"
	"regexp"
	"slices"

	"metatrain/episodes"
	"metatrain/episodes/corpus/written"
	"metatrain/internal/registry"
)

// Source is a corpus that a program adds to the built-in ones.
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
	written.English:      {writtenTerms, func(string) ([]episodes.Dialogue, error) { return written.Corpus(written.English), nil }},
	written.Multilingual: {writtenTerms, func(string) ([]episodes.Dialogue, error) { return written.Corpus(written.Multilingual), nil }},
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

func (s Source) load(dataDir, name string) ([]episodes.Dialogue, error) {
	ds, err := s.Load(dataDir)
	if err != nil {
		return nil, fmt.Errorf("the corpus %s: %w", name, err)
	}
	ds = slices.Clone(ds)
	for i, d := range ds {
		ds[i].Corpus = name
		if slices.ContainsFunc(d.Turns, func(t episodes.Turn) bool { return sideRoles[t.Speaker] == unknownRole }) {
			return nil, fmt.Errorf("the corpus %s: dialogue %.40q has a speaker other than user or system", name, d.ID)
		}
	}
	return ds, nil
}
