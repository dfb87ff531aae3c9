package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// floors is the order of CONTRIBUTING.md. A package stands on the floor of the nearest folder that is
// named here, and imports only from its own floor and those before it.
var floors = []string{
	"internal", "episodes", "model/internal/backbone", "model", "retrieval", "train",
	"agent", "tasks", "eval", "configs", "experiment", "cli", "cmd", "interop", "examples",
}

func floorOf(pkg string) int {
	for ; pkg != "."; pkg = path.Dir(pkg) {
		if floor := slices.Index(floors, pkg); floor >= 0 {
			return floor
		}
	}
	return -1
}

func TestImportsRunOneWay(t *testing.T) {
	const root = "../.."
	checked := 0
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && name != root && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		pkg := path.Dir(strings.TrimPrefix(filepath.ToSlash(name), root+"/"))
		for _, spec := range file.Imports {
			if imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "metatrain/"); ours {
				if checked++; floorOf(imported) < 0 || floorOf(imported) > floorOf(pkg) {
					t.Errorf("%s imports %s, which is not on its floor or below", name, imported)
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Errorf("checked %d imports (%v)", checked, err)
	}
}
