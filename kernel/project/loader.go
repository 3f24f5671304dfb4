package project

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"slices"

	"github.com/oath/oath/internal/parallel"
	"github.com/oath/oath/o1/syntax"
)

// A Loader loads a project again and again. It reads again only the files that
// have changed, and elaborates only their forms and what those change. It keeps
// nothing but the latest load, and is not safe for concurrent use.
type Loader struct {
	// Overlay has text to use in place of what is on disk, by path, as for an
	// editor's unsaved buffers. The files need not exist.
	Overlay map[string][]byte

	// Draft is for an editor, which wants the errors after each keystroke. A
	// function's identity then covers only its name and type, so that a change to
	// its body costs its callers nothing, and neither does a change elsewhere in
	// its file. The project has the same errors, and keeps the names of unsound
	// functions, but has no hashes and no source maps: both of its views are
	// nominal, and nothing in it is fit to be run. Set it before the first load.
	Draft bool

	inputs  inputs
	library *library
	files   map[string]*file // by path
}

// A file is the work done on one text.
type file struct {
	text    []byte
	parsed  *syntax.File
	err     *syntax.Error // if it is not text, or is too large
	entries []*entry
}

// Load is the function [Load].
func (l *Loader) Load(paths ...string) (*Project, error) {
	in, err := findInputs(paths, l.Overlay)
	if err != nil {
		return nil, err
	}
	return l.load(in), nil
}

// LoadRoot loads all of a folder, which may hold no source yet, and takes no overlay.
// Paths are relative to the folder. Neither this nor a test of the project reads or
// writes outside it, wherever its links lead. root must stay open for both.
func (l *Loader) LoadRoot(root *os.Root) *Project { return l.load(inputsIn(root)) }

// Reload is the last load again, with the present overlay of the files that it
// found. It does not look at the disk.
func (l *Loader) Reload() *Project {
	overlay := byAbsolutePath(l.Overlay)
	overlaid := func(src Source) Source {
		if text, ok := overlay[absolute(src.Path)]; ok {
			src.Text = text
		}
		return src
	}
	in := l.inputs
	in.sources, in.proofs = each(in.sources, overlaid), each(in.proofs, overlaid)
	return l.load(in)
}

func (l *Loader) load(in inputs) *Project {
	l.inputs = in
	same := func(a, b Source) bool { return a.Path == b.Path && bytes.Equal(a.Text, b.Text) }
	if l.library == nil || !slices.EqualFunc(l.library.bundles, in.bundles, same) {
		l.library, l.files = newLibrary(in.bundles), nil
	}
	p := &Project{Dir: in.dir, disk: in.disk, whole: in.whole, Proofs: in.proofs, Errors: slices.Concat(in.errors, l.library.errors), Warnings: slices.Clone(in.warnings), bundled: l.library.certificates, witnesses: l.library.witnesses}
	var entries []*entry
	for _, f := range l.parse(in.sources) {
		if f.err != nil {
			p.Errors = append(p.Errors, f.err)
			continue
		}
		p.Files, entries = append(p.Files, f.parsed), append(entries, f.entries...)
		for _, w := range f.parsed.Warnings {
			if errors.Is(w, syntax.ErrLoneCR) { // it may hide a property from the gate
				p.Errors = append(p.Errors, w)
			} else {
				p.Warnings = append(p.Warnings, w)
			}
		}
	}
	link(p, l.library, entries, l.Draft)
	slices.SortStableFunc(p.Errors, bySource)
	slices.SortStableFunc(p.Warnings, bySource)
	return p
}

func bySource(a, b *syntax.Error) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Col, b.Col))
}

func (l *Loader) parse(sources []Source) []*file {
	files := make([]*file, len(sources))
	inParallel(len(sources), func(i int) {
		before := l.files[sources[i].Path]
		files[i] = before
		if before == nil || !bytes.Equal(before.text, sources[i].Text) {
			files[i] = parse(sources[i])
		}
		if l.Draft && before != nil && before != files[i] {
			files[i].carryOver(before)
		}
	})
	l.files = make(map[string]*file, len(files))
	for i, f := range files {
		l.files[sources[i].Path] = f
	}
	return files
}

func inParallel(n int, work func(i int)) {
	if n == 1 {
		work(0)
		return
	}
	// Neither the context nor the work can fail.
	_ = parallel.Each(context.Background(), runtime.GOMAXPROCS(0), n, func(_ context.Context, i int) error {
		work(i)
		return nil
	})
}

func parse(src Source) *file {
	parsed, damaged, err := syntax.Salvage(src.Path, src.Text)
	f := &file{text: bytes.Clone(src.Text), parsed: parsed}
	if err != nil {
		f.err, _ = errors.AsType[*syntax.Error](err)
		return f
	}
	for i, form := range parsed.Forms {
		// A run of stray words, such as another language's comment, is one mistake.
		if i > 0 && form.Kind != syntax.List && damaged[form] == nil && parsed.Forms[i-1].Defines() == nil {
			continue
		}
		f.entries = append(f.entries, newEntry(parsed, form, damaged[form]))
	}
	inParallel(len(f.entries), func(i int) {
		f.entries[i].list(func(string) bool { return false }) // as is most likely
	})
	return f
}
