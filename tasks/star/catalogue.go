package star

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"metatrain/episodes"
	"metatrain/episodes/schema"
)

// catalogue holds the corpus's schemas by task.
type catalogue map[string]*schema.Schema

// loggedAs lists, by domain, the replies that the dialogues label otherwise than the schemas do: each old label, then the new.
var loggedAs = map[string][]string{
	"apartment": {`"goodbye_1"`, `"goodbye_2"`},
	"bank":      {`"bank_bye"`, `"goodbye_1"`},
	"doctor":    {`"doctor_bye"`, `"goodbye_1"`},
	"party":     {`"party_bye"`, `"goodbye_1"`},
	"plane":     {`"goodbye_1"`, `"goodbye_2"`, `"plane_ask_departure_city"`, `"ask_departure_location"`},
	"trip":      {`"trip_bye"`, `"goodbye_1"`, `"trip_ask_departure_location"`, `"ask_departure_location"`},
	"weather":   {`"weather_bye"`, `"goodbye_1"`},
}

// readCatalogue reads the schema of every task that the dialogues have, from the corpus's zip file or folder.
func readCatalogue(path string, dialogues []episodes.Dialogue) (catalogue, error) {
	c, files := catalogue{}, os.DirFS(path)
	if archive, err := zip.OpenReader(path); err == nil {
		defer archive.Close()
		files = archive
	}
	for _, d := range dialogues {
		for _, task := range schema.TasksOf(d) {
			if c[task] != nil {
				continue
			}
			name := fmt.Sprintf("tasks/%s/%[1]s.json", task)
			if nested, _ := fs.Glob(files, "*/"+name); len(nested) > 0 { // as GitHub's archive has it
				name = nested[0]
			}
			file, err := files.Open(name)
			if err != nil {
				return nil, fmt.Errorf("%s has no %.100q, the schema of dialogue %.40q: 'metatrain data fetch star' downloads the whole corpus", path, name, d.ID)
			}
			defer file.Close()
			if c[task], err = schema.Decode(file, path+"/"+name, strings.NewReplacer(loggedAs[schema.DomainOf(task)]...)); err != nil {
				return nil, err
			}
			c[task].Task = task // eight files call their task something else
		}
	}
	return c, nil
}
