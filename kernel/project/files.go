package project

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/oath/oath/internal/disk"
	"github.com/oath/oath/internal/output"
	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/o1/syntax"
)

const (
	sourceExt = ".oath"
	proofExt  = ".proof"
	bundleExt = ".oathpkg"
	depsDir   = "deps"
)

// DependencyFile returns where the project in dir keeps the bundle of a definition.
func DependencyFile(dir, name string) string {
	return filepath.Join(dir, depsDir, output.Name(name)+bundleExt)
}

// inputs are the files of a project.
type inputs struct {
	disk                     disk.Disk
	dir                      string
	whole                    bool // they are all of dir
	sources, proofs, bundles []Source
	errors, warnings         []*syntax.Error
}

func (in *inputs) add(src Source) {
	switch filepath.Ext(src.Path) {
	case proofExt:
		in.proofs = append(in.proofs, src)
	case bundleExt:
		in.bundles = append(in.bundles, src)
	default:
		in.sources = append(in.sources, src)
	}
}

func fileError(path string, cause error) *syntax.Error {
	message := cause.Error()
	if failed, ok := errors.AsType[*fs.PathError](cause); ok {
		message = failed.Err.Error()
	}
	return &syntax.Error{Pos: syntax.Pos{File: path}, Stage: syntax.Reading, Message: message, Err: cause}
}

// A finder collects the files that some paths stand for.
type finder struct {
	inputs
	overlay map[string][]byte // by absolute path
	seen    map[string]bool   // by absolute path
}

func findInputs(paths []string, overlay map[string][]byte) (inputs, error) {
	f := finder{overlay: byAbsolutePath(overlay), seen: map[string]bool{}}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, path := range paths {
		path = filepath.Clean(path)
		info, err := f.disk.Stat(path)
		switch _, overlaid := f.overlay[absolute(path)]; {
		case err == nil && info.IsDir():
			f.dir = cmp.Or(f.dir, path)
			f.whole = f.whole || len(paths) == 1
			f.folder(path)
		case err == nil || overlaid:
			f.dir = cmp.Or(f.dir, filepath.Dir(path))
			f.file(path)
		default:
			return inputs{}, err
		}
	}
	if len(f.sources) == 0 && len(f.errors) == 0 {
		return inputs{}, fmt.Errorf("there is no %s file in %s", sourceExt, strings.Join(paths, ", "))
	}
	f.deps(filepath.Join(f.dir, depsDir))
	return f.inputs, nil
}

// inputsIn returns the files of the project that is all of root.
func inputsIn(root *os.Root) inputs {
	f := finder{inputs: inputs{disk: disk.Disk{Root: root}, dir: ".", whole: true}, seen: map[string]bool{}}
	f.folder(f.dir)
	f.deps(depsDir)
	return f.inputs
}

func byAbsolutePath(overlay map[string][]byte) map[string][]byte {
	texts := make(map[string][]byte, len(overlay))
	for path, text := range overlay {
		texts[absolute(path)] = text
	}
	return texts
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// file adds a file that was named, with the source or proof file beside it.
func (f *finder) file(path string) {
	f.read(path)
	if other, ok := map[string]string{sourceExt: proofExt, proofExt: sourceExt}[filepath.Ext(path)]; ok {
		partner := strings.TrimSuffix(path, filepath.Ext(path)) + other
		if _, err := f.disk.Stat(partner); err == nil || f.overlay[absolute(partner)] != nil {
			f.read(partner)
		}
	}
}

// isIgnored reports whether a file or folder of this name is no part of a
// project. Editors and archivers leave dot-files such as .#a.oath and ._a.oath.
func isIgnored(name string) bool { return strings.HasPrefix(name, ".") || name == "testdata" }

func isText(path string) bool {
	return filepath.Ext(path) == sourceExt || filepath.Ext(path) == proofExt
}

// IsSource reports whether a project includes a source or proof file at path, which
// is clean and relative to its folder.
func IsSource(path string) bool {
	return isText(path) && filepath.IsLocal(path) && !slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), isIgnored)
}

func (f *finder) folder(root string) {
	var found []string // relative to root
	// The callback returns no error but SkipDir, so neither does WalkDir.
	_ = fs.WalkDir(f.disk.FS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			f.errors = append(f.errors, fileError(filepath.Join(root, path), err))
		case path == ".":
		case entry.IsDir() && isIgnored(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && !isIgnored(entry.Name()) && isText(path):
			found = append(found, path)
		}
		return nil
	})
	for path := range f.overlay {
		within, err := filepath.Rel(absolute(root), path)
		if err == nil && IsSource(within) {
			found = append(found, filepath.ToSlash(within))
		}
	}
	slices.Sort(found)
	for _, path := range found {
		f.read(filepath.Join(root, filepath.FromSlash(path)))
	}
}

func (f *finder) deps(dir string) {
	info, err := f.disk.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return
	}
	entries, err := fs.ReadDir(f.disk.FS(dir), ".")
	if err != nil {
		f.errors = append(f.errors, fileError(dir, err))
	}
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case isIgnored(entry.Name()) || isText(path):
		case filepath.Ext(path) == bundleExt:
			f.read(path)
		default:
			f.warnings = append(f.warnings, &syntax.Error{Pos: syntax.Pos{File: path}, Message: "not read: a bundle's name ends in " + bundleExt})
		}
	}
}

func (f *finder) read(path string) {
	key := absolute(path)
	if f.seen[key] {
		return
	}
	f.seen[key] = true
	text, overlaid := f.overlay[key]
	if !overlaid {
		var err error
		text, err = readFile(f.disk, path)
		if err != nil {
			f.errors = append(f.errors, fileError(path, err))
			return
		}
	}
	f.add(Source{Path: path, Text: text})
}

// readFile reads enough of a file for its reader to see that it is too large.
func readFile(on disk.Disk, path string) ([]byte, error) {
	file, err := on.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	limit := int64(syntax.MaxSourceBytes)
	if filepath.Ext(path) == bundleExt {
		limit = bundle.MaxBytes
	}
	return io.ReadAll(io.LimitReader(file, limit+1))
}
