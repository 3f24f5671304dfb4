package compile

import (
	"bytes"
	"errors"
	"fmt"
	"go/build"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/oath/oath/internal/disk"
	"github.com/oath/oath/internal/output"
)

var generatedFile = output.Kind{Noun: "a file that oath compile wrote", Is: output.Starts("^" + regexp.QuoteMeta(strings.TrimSpace(header)))}

var fileNames = []string{codeFile, mainFile, supportFile, testFile}

// Write puts the package in the folder dir, in place of earlier output. Unless
// it is forced, it replaces no other file.
func (p *Package) Write(dir string, force bool) error { return p.WriteIn(nil, dir, force) }

// WriteIn is [Package.Write] for a folder within root, unless that is nil.
func (p *Package) WriteIn(root *os.Root, dir string, force bool) error {
	folder := output.Folder{Dir: dir, Disk: disk.Disk{Root: root}, Noun: generatedFile.Noun, Files: p.Files, Force: force}
	for _, name := range fileNames {
		if generatedFile.HoldsOn(folder.Disk, filepath.Join(dir, name)) {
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
func PackageName(dir string) (string, error) { return PackageNameIn(nil, dir) }

// PackageNameIn is [PackageName] for a folder within root, unless that is nil.
func PackageNameIn(root *os.Root, dir string) (string, error) {
	if found, _ := buildContext(disk.Disk{Root: root}).ImportDir(dir, 0); found.Name != "" {
		return found.Name, nil
	}
	if root != nil && !filepath.IsLocal(dir) {
		return "", fmt.Errorf("%q is not a relative path within the project", dir)
	} else if root != nil {
		dir = filepath.Join(root.Name(), dir)
	}
	path, err := filepath.Abs(dir)
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' {
			return unicode.ToLower(r)
		}
		return -1
	}, filepath.Base(path)), err
}

// buildContext has package build look at no files but those of a disk.
func buildContext(on disk.Disk) *build.Context {
	c := build.Default
	c.GOROOT, c.GOPATH = "", ""
	c.OpenFile = func(path string) (io.ReadCloser, error) { return on.Open(path) }
	c.IsDir = func(path string) bool {
		info, err := on.Stat(path)
		return err == nil && info.IsDir()
	}
	c.ReadDir = func(path string) ([]fs.FileInfo, error) {
		dir, err := on.Open(path)
		if err != nil {
			return nil, err
		}
		defer dir.Close()
		infos, err := dir.Readdir(0)
		slices.SortFunc(infos, func(a, b fs.FileInfo) int { return strings.Compare(a.Name(), b.Name()) })
		return infos, err
	}
	return &c
}
