package compile

import (
	"bytes"
	"errors"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"github.com/oath/oath/internal/output"
)

var generatedFile = output.Kind{Noun: "a file that oath compile wrote", Is: output.Starts("^" + regexp.QuoteMeta(strings.TrimSpace(header)))}

var fileNames = []string{codeFile, mainFile, supportFile, testFile}

// Write puts the package in the folder dir, in place of earlier output. Unless
// it is forced, it replaces no other file.
func (p *Package) Write(dir string, force bool) error {
	folder := output.Folder{Dir: dir, Noun: generatedFile.Noun, Files: p.Files, Force: force}
	for _, name := range fileNames {
		if generatedFile.Holds(filepath.Join(dir, name)) {
			folder.Earlier = append(folder.Earlier, name)
		}
	}
	return folder.Write()
}

// Stale returns the paths of the files that [Package.Write] would add, change or
// remove. Line endings do not count, since git may have changed them.
func (p *Package) Stale(dir string) (paths []string, err error) {
	for _, name := range fileNames {
		path := filepath.Join(dir, name)
		have, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		want, wanted := p.Files[name]
		if wanted && !bytes.Equal(bytes.ReplaceAll(have, []byte("\r\n"), []byte("\n")), want) || !wanted && generatedFile.Holds(path) {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

// PackageName returns the name of the Go package in dir. If there is none yet,
// it is the letters and digits of the folder's own name.
func PackageName(dir string) (string, error) {
	if found, _ := build.ImportDir(dir, 0); found.Name != "" {
		return found.Name, nil
	}
	path, err := filepath.Abs(dir)
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' {
			return unicode.ToLower(r)
		}
		return -1
	}, filepath.Base(path)), err
}
