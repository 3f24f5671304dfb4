package compile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/internal/describe"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A Source is definitions that can be compiled.
type Source struct {
	// env keeps datatypes of one shape apart where it can, and real has the
	// same definitions under their hashes.
	env, real o1.Env
	own       []*function
	aliases   []*project.Alias
	comments  map[o1.ID]string // of datatypes

	lookup func(name string) (*function, error)
	// failure says why the function of env with this identity is falsified, or "".
	failure func(context.Context, o1.ID) (string, error)
}

// A function is one that may be exported.
type function struct {
	name, comment string
	id, hash      o1.ID // in env and in real
	def           *o1.Func
	propNames     []string
	propTexts     []string
	written       []string // each type of its signature, where that is one word
}

// FromProject returns the definitions of p, which must have no errors.
func FromProject(p *project.Project) (*Source, error) {
	if err := p.Err(); err != nil {
		return nil, err
	}
	src := &Source{env: p.Nominal, real: p.Real, aliases: p.Aliases, comments: map[o1.ID]string{}}
	for _, d := range p.Definitions {
		if _, isFunc := d.Def.(*o1.Func); isFunc {
			src.own = append(src.own, src.written(d))
		} else {
			src.comments[d.Nominal.ID] = d.Comment
		}
	}
	src.lookup = func(name string) (*function, error) {
		if d := p.Lookup(name); d != nil && d.Def.Kind() == "func" {
			return src.written(d), nil
		}
		return nil, fmt.Errorf("the source has no function %s", name)
	}
	src.failure = tester{p, eval.NewCompiler(p.Real), p.Uncertified()}.failure
	return src, nil
}

// written returns a function of a project, with its text if it has any.
func (src *Source) written(d *project.Definition) *function {
	f := src.printed(d.Name, d.Nominal.ID, d.Nominal.Def.(*o1.Func), d.Naming)
	f.hash, f.comment = d.ID, d.Comment
	if d.Form == nil {
		return f
	}
	const params, result, firstProp = 3, 4, 6 // the items of a defn
	for _, param := range d.Form.Items[params].Items {
		f.written = append(f.written, param.Items[1].Text)
	}
	f.written = append(f.written, d.Form.Items[result].Text)
	for i, prop := range d.Form.Items[firstProp:] {
		f.propTexts[i] = sourceText(d.Source.File, prop)
	}
	return f
}

// sourceText returns the text of form, less the indentation of its first line.
func sourceText(file *syntax.File, form *syntax.Form) string {
	indent := strings.Repeat(" ", int(form.Start)-strings.LastIndexByte(file.Text[:form.Start], '\n')-1)
	return strings.ReplaceAll(file.Text[form.Start:form.End], "\n"+indent, "\n")
}

func (src *Source) printed(name string, id o1.ID, def *o1.Func, naming o1.Naming) *function {
	f := &function{name: name, id: id, hash: id, def: def}
	meta, printer := o1.Meta{PropNames: naming.Props}, syntax.Printer{Env: src.env, Name: name, Naming: naming}
	for i, prop := range def.Props {
		f.propNames, f.propTexts = append(f.propNames, meta.PropName(i)), append(f.propTexts, printer.Prop(i, prop))
	}
	return f
}

// FromStore returns the named functions of a store, as it is now.
func FromStore(k *kernel.Kernel, names ...string) (*Source, error) {
	snap, err := k.Snapshot()
	if err != nil {
		return nil, err
	}
	src := &Source{env: snap, real: snap}
	src.lookup = func(name string) (*function, error) {
		t, err := target.Resolve(snap, name)
		if err != nil {
			return nil, err
		}
		def, meta, err := target.Lookup(snap, t.Hash)
		if err != nil {
			return nil, err
		} else if def.Kind() != "func" {
			return nil, fmt.Errorf("%s is a datatype; name the functions that use it", name)
		}
		return src.printed(t.Name, t.Hash, def.(*o1.Func), meta.Naming(t.Name)), nil
	}
	src.failure = func(_ context.Context, id o1.ID) (string, error) {
		p, err := describe.Project(snap, target.Target{Name: o1.Label(snap, id), Hash: id}, false)
		switch {
		case err != nil:
			return "", err
		case p.Level == o1.Falsified:
			return p.Guarantee, nil
		case len(p.Findings) > 0:
			return fmt.Sprint(p.Findings[0]), nil
		}
		return "", nil
	}
	src.own, err = src.choose(names)
	return src, err
}

// choose returns the named functions, or else all of the source's own.
func (src *Source) choose(names []string) (chosen []*function, err error) {
	if len(names) == 0 && len(src.own) == 0 {
		return nil, errors.New("there is no function to compile")
	} else if len(names) == 0 {
		return src.own, nil
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		f, err := src.lookup(name)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, f)
	}
	return chosen, nil
}

func identities(functions []*function) (ids []o1.ID) {
	for _, f := range functions {
		ids = append(ids, f.id)
	}
	return ids
}
