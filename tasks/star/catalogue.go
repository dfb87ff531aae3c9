package star

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"metatrain/episodes"
)

// catalogue holds the corpus's schemas by task.
type catalogue map[string]*Schema

// readCatalogue reads the schema of every task that the dialogues have, from the corpus's zip file or folder.
func readCatalogue(path string, dialogues []episodes.Dialogue) (catalogue, error) {
	files := os.DirFS(path)
	if archive, err := zip.OpenReader(path); err == nil {
		defer archive.Close()
		files = archive
	}
	c := catalogue{}
	for _, d := range dialogues {
		for _, task := range tasksOf(d) {
			if c[task] != nil {
				continue
			}
			file, name := openSchema(files, task)
			if file == nil {
				return nil, fmt.Errorf("%s has no %.100q, the schema of dialogue %.40q: 'metatrain data fetch star' downloads the whole corpus", path, name, d.ID)
			}
			s, err := readSchema(file, path+"/"+name)
			if err != nil {
				return nil, err
			}
			s.task = task // eight files call their task something else
			s.relabel(loggedAs[domainOf(task)])
			c[task] = s
		}
	}
	return c, nil
}

// openSchema looks at the top and one folder down, as GitHub's archive has it. The file may be nil.
func openSchema(files fs.FS, task string) (fs.File, string) {
	name := fmt.Sprintf("tasks/%s/%[1]s.json", task)
	nested, _ := fs.Glob(files, "*/"+name) // a task that is no pattern has no schema
	for _, candidate := range append([]string{name}, nested...) {
		if file, err := files.Open(candidate); err == nil {
			return file, candidate
		}
	}
	return nil, name
}

// loggedAs lists, by domain, the replies that the dialogues label otherwise than the schemas do.
var loggedAs = map[string]map[string]string{
	"apartment": {"goodbye_1": "goodbye_2"},
	"bank":      {"bank_bye": "goodbye_1"},
	"doctor":    {"doctor_bye": "goodbye_1"},
	"party":     {"party_bye": "goodbye_1"},
	"plane":     {"goodbye_1": "goodbye_2", "plane_ask_departure_city": "ask_departure_location"},
	"trip":      {"trip_bye": "goodbye_1", "trip_ask_departure_location": "ask_departure_location"},
	"weather":   {"weather_bye": "goodbye_1"},
}

// relabel renames actions at which the graph does not branch.
func (s *Schema) relabel(labels map[string]string) {
	for was, now := range labels {
		i := slices.Index(s.actions, was)
		if i < 0 {
			continue
		}
		s.actions[i], s.texts[now], s.edges[now] = now, s.texts[was], s.edges[was]
		for from, to := range s.edges {
			if to == was {
				s.edges[from] = now
			}
		}
	}
}

func (c catalogue) schemasOf(d episodes.Dialogue) (schemas []*Schema) {
	for _, task := range tasksOf(d) {
		schemas = append(schemas, c[task])
	}
	return schemas
}

func tasksOf(d episodes.Dialogue) []string {
	if len(d.Tasks) > 0 {
		return d.Tasks
	}
	return []string{d.Task}
}
