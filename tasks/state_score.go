package tasks

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"unicode"

	"metatrain/episodes"
	"metatrain/internal/list"
)

// schema says, by service and slot, whether the slot is categorical. It is empty for a corpus without schemas.
type schema map[[2]string]bool

const maxSchemaBytes = 16 << 20

// readSchema reads each schema.json in a corpus's folder or zip file, as the Schema-Guided set has them.
func readSchema(path string) (schema, error) {
	s, files := schema{}, os.DirFS(path)
	if archive, err := zip.OpenReader(path); err == nil {
		defer archive.Close()
		files = archive
	}
	for _, pattern := range []string{"schema.json", "*/schema.json", "*/*/schema.json"} {
		names, _ := fs.Glob(files, pattern) // The patterns are well formed.
		for _, name := range names {
			if err := s.read(files, name); err != nil {
				return nil, fmt.Errorf("%s in %s is no list of services with their slots (%w): repair or remove it", name, path, err)
			}
		}
	}
	return s, nil
}

func (s schema) read(files fs.FS, name string) error {
	file, err := files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	var services []struct {
		Name  string `json:"service_name"`
		Slots []struct {
			Name        string `json:"name"`
			Categorical bool   `json:"is_categorical"`
		} `json:"slots"`
	}
	err = json.NewDecoder(io.LimitReader(file, maxSchemaBytes)).Decode(&services)
	for _, service := range services {
		for _, slot := range service.Slots {
			s[[2]string{service.Name, slot.Name}] = slot.Categorical
			s[[2]string{service.Name, qualified(service.Name, slot.Name)}] = slot.Categorical
		}
	}
	return err
}

// judge scores a state. Joint accuracy is the product of all slots' scores, and slot accuracy the mean of
// those that have a true value. An answer's first value of a slot counts.
func (s schema) judge(t episodes.Turn, answer string) Counts {
	given, joint, sum, active := valuesIn(answer), 1.0, 0.0, 0.0
	for _, truth := range list.Where(notes(t).Belief, func(b episodes.SlotValue) bool { return len(b.Values) > 0 }) {
		score := 0.0
		if said := given[truth.Slot]; said != nil {
			score = s.score(truth, said[0])
		}
		joint, sum, active = joint*score, sum+score, active+1
		delete(given, truth.Slot)
	}
	counts := Counts{"joint_accuracy": {joint * one(len(given) == 0), 1}}
	if active > 0 {
		counts["slot_accuracy"] = [2]float64{sum / active, 1}
	}
	return counts
}

// score follows the Schema-Guided set's scorer for a slot that has a schema, and ConvLab-3's for any other.
func (s schema) score(truth episodes.SlotValue, value string) (best float64) {
	categorical, hasSchema := s[[2]string{truth.Domain, truth.Slot}]
	if categorical {
		return one(value == truth.Values[0])
	}
	squeezed := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "")) }
	for _, form := range truth.Values {
		if hasSchema {
			best = max(best, tokenSortRatio(form, value))
		} else if squeezed(form) == squeezed(value) {
			return 1
		}
	}
	return best
}

// tokenSortRatio is fuzzywuzzy's over Python's difflib, from 0 to 1 in hundredths. Like that, it drops the
// upper half of Latin-1.
func tokenSortRatio(a, b string) float64 {
	sorted := func(text string) []rune {
		words := strings.Fields(strings.Map(func(r rune) rune {
			if r > unicode.MaxASCII && r <= unicode.MaxLatin1 {
				return -1
			} else if r != '_' && !unicode.IsLetter(r) && !unicode.IsNumber(r) {
				return ' '
			}
			return unicode.ToLower(r)
		}, text))
		slices.Sort(words)
		return []rune(strings.Join(words, " "))
	}
	x, y := sorted(a), sorted(b)
	if slices.Equal(x, y) {
		return 1
	}
	return math.RoundToEven(100*(2*float64(matching(x, y))/float64(len(x)+len(y)))) / 100
}

// matching counts the characters of the first longest common run, and likewise on either side of it.
func matching(a, b []rune) int {
	endA, endB, longest := 0, 0, 0
	above, row := make([]int, len(b)+1), make([]int, len(b)+1)
	for i := range a {
		for j := range b {
			if row[j+1] = (above[j] + 1) * int(one(a[i] == b[j])); row[j+1] > longest {
				endA, endB, longest = i+1, j+1, row[j+1]
			}
		}
		above, row = row, above
	}
	if longest == 0 {
		return 0
	}
	return longest + matching(a[:endA-longest], b[:endB-longest]) + matching(a[endA:], b[endB:])
}
