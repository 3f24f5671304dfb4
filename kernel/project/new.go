package project

import (
	_ "embed"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/module"

	"github.com/oath/oath/internal/output"
)

var (
	//go:embed template/price.oath
	newSource []byte
	//go:embed template/main.go.txt
	newCaller []byte
	//go:embed template/workflow.yml
	newWorkflow []byte
)

// New writes a small project in dir, with a Go caller and a workflow for GitHub
// Actions, and returns the paths of its files. dir must be empty or not exist, but
// for dot-files. It gets a go.mod unless it is inside a module.
func New(dir string) ([]string, error) {
	entries, _ := os.ReadDir(dir) // writing fails too, if this matters
	if i := slices.IndexFunc(entries, func(e os.DirEntry) bool { return e.Name()[0] != '.' }); i >= 0 {
		return nil, fmt.Errorf("%s is not empty: it has %s; name a new folder", dir, entries[i].Name())
	}
	files := map[string][]byte{"price.oath": newSource, "main.go": newCaller, ".github/workflows/oath.yml": newWorkflow}
	if !inModule(absolute(dir)) {
		name := filepath.Base(absolute(dir))
		if module.CheckImportPath(name) != nil {
			name = "demo"
		}
		files["go.mod"] = fmt.Appendf(nil, "module example.com/%s\n\ngo 1.26\n", name)
	}
	if err := (output.Folder{Dir: dir, Noun: "part of a new project", Files: files}).Write(); err != nil {
		return nil, err
	}
	return each(slices.Sorted(maps.Keys(files)), func(path string) string { return filepath.Join(dir, path) }), nil
}

func inModule(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil || dir != filepath.Dir(dir) && inModule(filepath.Dir(dir))
}
