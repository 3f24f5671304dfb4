package lsp

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/kernel/std"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/source"
)

// library returns the source of the standard library and of each bundle, named as
// the positions of their definitions are.
func (v *view) library() []*document {
	if v.workspace.deps != nil {
		return v.workspace.deps
	}
	texts := map[string]string{project.StandardFile: std.Source()}
	names, _ := v.Nominal.Names() // a project can always list them
	for _, name := range names {
		if d := v.Lookup(name); d != nil && d.Origin == project.Dependency && texts[d.Pos.File] == "" {
			text, err := bundleSource(d.Pos.File)
			v.server.log(err)
			texts[d.Pos.File] = "; " + filepath.Base(d.Pos.File) + "\n\n" + text
		}
	}
	for name, text := range texts {
		file, err := syntax.Parse(name, []byte(text))
		v.server.log(err)
		if err == nil {
			doc := newDocument(file)
			doc.isLibrary = true
			v.workspace.deps = append(v.workspace.deps, doc)
		}
	}
	return v.workspace.deps
}

func bundleSource(path string) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	p := project.LoadSources(project.Source{Path: path, Text: content})
	names, err := p.Real.Names()
	if err != nil {
		return "", err
	}
	return source.Print(p.Real, slices.DeleteFunc(names, func(name string) bool { return p.Lookup(name).Origin != project.Dependency }))
}

// isFrom reports whether a name means what a document of the library defines by it.
func (v *view) isFrom(doc *document, name string) bool {
	d := v.Lookup(name)
	return d != nil && d.Pos.File == doc.Name
}

// fileOf returns the path of a document. One of the library is written out first,
// in a folder named after its text.
func (s *server) fileOf(doc *document) (string, error) {
	if !doc.isLibrary {
		return doc.Name, nil
	}
	if s.LibraryDir == "" {
		return "", errors.New("there is no cache folder to hold the library's source")
	}
	dir := filepath.Join(s.LibraryDir, fmt.Sprintf("%.8x", sha256.Sum256([]byte(doc.Text))))
	path := filepath.Join(dir, strings.TrimSuffix(filepath.Base(doc.Name), "pkg"))
	if held, err := os.ReadFile(path); err == nil && string(held) == doc.Text {
		return path, nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, []byte(doc.Text), 0o666)
}
