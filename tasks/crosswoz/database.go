package crosswoz

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"metatrain/internal/list"
	"metatrain/tasks/internal/multidomain"
)

// database holds the makers' venues, stations and taxi. It is safe for concurrent use.
type database struct {
	rows   map[string][]row          // by domain, in the makers' order
	byName map[string]map[string]row // by domain
}

type row = multidomain.Row

var tableFiles = map[string]string{
	attraction: "attraction_db.json", restaurant: "restaurant_db.json", hotel: "hotel_db.json", metro: "metro_db.json", taxi: "taxi_db.json",
}

// maxTableBytes is fifty times the largest of the makers' tables.
const maxTableBytes = 64 << 20

// loadDatabase reads the database that lies with the corpus at root, which is a folder or a zip
// file: the folder "database", or database.zip, at the top or where the makers' repository has it.
func loadDatabase(root string) (*database, error) {
	for _, place := range []string{root, filepath.Join(root, "database.zip")} {
		files := os.DirFS(place)
		if info, err := os.Stat(place); err == nil && !info.IsDir() {
			archive, err := zip.OpenReader(place)
			if err != nil {
				return nil, fmt.Errorf("%s: this zip file cannot be read (%w); download it again", place, err)
			}
			defer archive.Close()
			files = archive
		}
		for _, folder := range []string{"database", "*/database", "data/crosswoz/database", "*/data/crosswoz/database", "."} {
			if found, _ := fs.Glob(files, path.Join(folder, "*_db.json")); len(found) > 0 { // The patterns are well formed.
				return readTables(files, place, path.Dir(found[0]))
			}
		}
	}
	return nil, fmt.Errorf("%s: CrossWOZ's database is not here; 'metatrain data fetch crosswoz' downloads it", root)
}

func readTables(files fs.FS, root, folder string) (*database, error) {
	db := &database{rows: map[string][]row{}, byName: map[string]map[string]row{}}
	for _, domain := range domains {
		file := path.Join(folder, tableFiles[domain])
		rows, err := readTable(files, file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w; 'metatrain data fetch crosswoz --force' downloads it", filepath.Join(root, file), err)
		}
		db.rows[domain], db.byName[domain] = rows, map[string]row{}
		for _, e := range rows {
			db.byName[domain][e[name][0]] = e
		}
	}
	return db, nil
}

// readTable reads a list of pairs [name, {slot: value}].
func readTable(files fs.FS, file string) ([]row, error) {
	f, err := files.Open(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("this table is missing")
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxTableBytes+1))
	if err != nil {
		return nil, err
	} else if len(data) > maxTableBytes {
		return nil, fmt.Errorf("a table may have %d MiB at most", maxTableBytes>>20)
	}
	var pairs [][2]any
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	err = json.Unmarshal(data, &pairs)
	if syntax := new(json.SyntaxError); errors.As(err, &syntax) {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	} else if err != nil || len(pairs) == 0 {
		return nil, errors.New("this is not a list of entries")
	}
	rows := make([]row, len(pairs))
	for i, pair := range pairs {
		title, _ := pair[0].(string)
		fields, _ := pair[1].(map[string]any)
		if title == "" || fields == nil {
			return nil, fmt.Errorf("entry %d is not of the form [name, {slot: value}]", i+1)
		}
		rows[i] = row{}
		for slot, value := range fields {
			rows[i][slot] = written(slot, value)
		}
		rows[i][name] = []string{title}
		delete(rows[i], "领域") // the table's own name
	}
	return rows, nil
}

// written returns a JSON value as the corpus's acts and goals write it.
func written(slot string, value any) []string {
	switch v := value.(type) {
	case string:
		if slot == phone {
			v = strings.ReplaceAll(v, ",", " ")
		}
		if strings.TrimSpace(v) != "" {
			return []string{v}
		}
	case float64:
		number := strconv.FormatFloat(v, 'f', -1, 64)
		switch {
		case slot == rating:
			return []string{number + "分"}
		case slot == fee && v == 0:
			return []string{free}
		}
		return []string{number + "元"}
	case []any:
		return list.FlatMap(v, func(item any) []string { return written(slot, item) })
	}
	return nil
}

// bySlot returns the tables with the acts' slots as their columns. A journey may start or end at any venue.
func (db *database) bySlot() multidomain.Database {
	rows := map[string][]row{}
	for _, domain := range list.Where(domains, isVenue) {
		for _, venue := range db.rows[domain] {
			own, ride := maps.Clone(venue), maps.Clone(db.rows[taxi][0])
			delete(own, metro)
			delete(ride, name)
			ride[origin], ride[destination] = venue[name], venue[name]
			rows[domain], rows[taxi] = append(rows[domain], own), append(rows[taxi], ride)
			rows[metro] = append(rows[metro], row{origin: venue[name], destination: venue[name], origin + station: venue[metro], destination + station: venue[metro]})
		}
	}
	return multidomain.Database{Rows: rows, Key: name, Meets: meets}
}
