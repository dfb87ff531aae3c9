// Package written generates annotated customer-service dialogues from templates that were
// model-written for this project. README.md describes the templates and the annotations.
package written

import (
	"bytes"
	"embed"
	"fmt"
	"hash/fnv"
	"io/fs"
	"math/rand/v2"

	"go.yaml.in/yaml/v4"

	"metatrain/episodes"
)

// The names of the two corpora.
const (
	English      = "written"
	Multilingual = "written-multilingual" // every language but English
)

const stylesPerService, dialoguesPerStyle = 8, 14

//go:embed */*.yaml
var files embed.FS

// script is all the files of one language.
type script struct {
	Kinds, User, System map[string][]string
	Statements          struct{ General, Personal [][2]string }
	Services            []service

	language string
	halves   map[*string][2][]string // what split has returned, by the pool's first entry
}

type service struct {
	Name    string
	Slots   map[string]slot
	Intents []intent
	Facts   []fact
}

type slot struct {
	Kind             string
	Values, Ask, Say []string
}

type intent struct {
	Name, Then                                        string
	Slots, Returns                                    []string
	Open, Confirm, Agree, Refuse, Done, Offer, Failed []string
}

type fact struct {
	Ask, Near []string
	Answer    string
}

// style is one business's habits, which hold in all its dialogues.
type style struct {
	name             string
	tools            bool
	oneWording       bool // the agent always words a thing in the same way
	ownOrder         bool // it asks in an order of its own, not the intent's
	asksTwo          bool // it sometimes asks two questions in a turn
	offersMore       bool
	success, failure int  // how its tools show these
	alike            bool // its times, days and amounts end or begin alike, so that a unit is in every dialogue
}

// languages returns the codes of those that have templates, sorted.
func languages() []string {
	codes, _ := fs.Glob(files, "*") // The pattern is well formed.
	return codes
}

// Corpus returns the dialogues of English or of Multilingual, the same on every call.
func Corpus(name string) (dialogues []episodes.Dialogue) {
	for _, language := range languages() {
		if (language == "en") == (name == English) {
			dialogues = append(dialogues, read(language).dialogues(name)...)
		}
	}
	return dialogues
}

func (s *script) dialogues(corpus string) (dialogues []episodes.Dialogue) {
	for _, service := range s.Services {
		domain := s.language + "/" + service.Name
		for i := range stylesPerService + drillsPerService {
			task := fmt.Sprintf("%s/%d", domain, i)
			r := seeded(task)
			habits := style{
				name: task, tools: r.chance(0.4), oneWording: r.chance(0.7), ownOrder: r.chance(0.6), asksTwo: r.chance(0.3),
				offersMore: r.chance(0.5), success: r.IntN(len(successes)), failure: r.IntN(len(failures)), alike: r.chance(0.6),
			}
			for j := range dialoguesPerStyle {
				p := player{
					script: s, service: service, style: habits, random: r,
					careless: r.chance(1.0 / 3), values: map[string]value{},
					Dialogue: episodes.Dialogue{ID: fmt.Sprintf("written/%s/%02d", task, j), Domain: domain, Task: task, Corpus: corpus},
				}
				if i < stylesPerService {
					p.play()
				} else {
					p.drill()
				}
				p.dropPunctuation()
				dialogues = append(dialogues, p.Dialogue)
			}
		}
	}
	return dialogues
}

// Statements returns English exchanges whose answers are true for any customer, and ones whose answers are true of one.
func Statements() (general, personal [][2]string) {
	s := read("en")
	return s.Statements.General, s.Statements.Personal
}

// read joins the files of a language. They are embedded, and a test reads them all.
func read(language string) *script {
	all := &script{Kinds: map[string][]string{}, User: map[string][]string{}, System: map[string][]string{}, language: language, halves: map[*string][2][]string{}}
	names, _ := fs.Glob(files, language+"/*.yaml") // The pattern is well formed.
	for _, name := range names {
		text, _ := files.ReadFile(name) // It was just listed.
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		var s script
		if err := decoder.Decode(&s); err != nil {
			panic(fmt.Sprintf("written: the embedded %s is malformed: %v", name, err))
		}
		join(all.Kinds, s.Kinds)
		join(all.User, s.User)
		join(all.System, s.System)
		all.Statements.General = append(all.Statements.General, s.Statements.General...)
		all.Statements.Personal = append(all.Statements.Personal, s.Statements.Personal...)
		all.Services = append(all.Services, s.Services...)
	}
	return all
}

func join(pools, more map[string][]string) {
	for name, pool := range more {
		pools[name] = append(pools[name], pool...)
	}
}

type random struct{ *rand.Rand }

func seeded(key string) random {
	hash := fnv.New64a()
	hash.Write([]byte(key))
	return random{rand.New(rand.NewPCG(hash.Sum64(), 1))}
}

func (r random) chance(p float64) bool     { return r.Float64() < p }
func (r random) pick(pool []string) string { return pool[r.IntN(len(pool))] }
