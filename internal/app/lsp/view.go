package lsp

import (
	"path/filepath"
	"strings"

	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
)

// A view is a project between two edits.
type view struct {
	*project.Project
	server    *server
	workspace *workspace
	documents []*document // the source files, and then the proof files
	byPath    map[string]*document

	declared map[symbol]*declaration // of documents, once that is needed
	mistakes []finding               // likewise
}

// A document is a file that has been read.
type document struct {
	*syntax.File
	lines
	isLibrary bool
	mentions  map[*syntax.Form][]shorthand.Mention // where the loader has listed them
}

func newDocument(file *syntax.File) *document {
	return &document{File: file, lines: lines{text: file.Text}, mentions: map[*syntax.Form][]shorthand.Mention{}}
}

func (d *document) isProof() bool { return filepath.Ext(d.Name) == ".proof" }

func newView(s *server, w *workspace, p *project.Project) *view {
	v := &view{Project: p, server: s, workspace: w, byPath: map[string]*document{}}
	for _, file := range p.Files {
		v.add(file)
	}
	for _, src := range p.Proofs {
		// What is wrong with it is among the errors of the proofs.
		if file, _, err := syntax.Salvage(src.Path, src.Text); err == nil {
			v.add(file)
		}
	}
	for _, form := range p.Forms() {
		v.byPath[form.File.Name].mentions[form.Form] = form.Mentions
	}
	return v
}

func (v *view) add(file *syntax.File) {
	doc := newDocument(file)
	if b := v.server.buffers[file.Name]; b != nil {
		doc.marked = strings.HasPrefix(b.text, "\uFEFF")
	}
	v.documents, v.byPath[file.Name] = append(v.documents, doc), doc
}

// formAt returns the last top-level form that starts at or before offset, or nil.
func (d *document) formAt(offset int32) (top *syntax.Form) {
	for _, form := range d.Forms {
		if form.Start <= offset {
			top = form
		}
	}
	return top
}

// parentOf returns the form within root that has f as an item, or nil.
func parentOf(root, f *syntax.Form) *syntax.Form {
	for _, item := range root.Items {
		if item == f {
			return root
		}
		if item.Start <= f.Start && f.End <= item.End {
			return parentOf(item, f)
		}
	}
	return nil
}
