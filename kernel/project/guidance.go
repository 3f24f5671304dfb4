package project

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/guide"
	"github.com/oath/oath/smt/theorem"
)

// Suggest returns the skeleton of a proof for one of the project's own properties,
// with its stuck cases in comments. It may use the theorems of a test's ledger.
func (p *Project) Suggest(ctx context.Context, ledger *theorem.Ledger, s smt.Solver, function, property string) (string, error) {
	d := p.Lookup(function)
	if d == nil || d.Origin != Own || !slices.Contains(d.Naming.Props, property) {
		return "", fmt.Errorf("the project has no property %s.%s", function, property)
	}
	index := slices.Index(d.Naming.Props, property)
	_, binders := d.Source.Prop(index)
	return p.Guide().Suggest(ctx, ledger, s, o1.PropRef{Def: d.ID, Prop: index}, binders)
}

// WithProof returns p with one more proof file, whose forms take the place of those
// about the same things in the others. names has what they are about, as
// [TestOptions.Only] calls it. Test it with ReadOnly, unless the file will be saved.
func (p *Project) WithProof(draft Source) (_ *Project, names []string) {
	replaced := map[subject]bool{}
	file, _, err := syntax.Salvage(draft.Path, draft.Text)
	for i := 0; err == nil && i < len(file.Forms); i++ { // a test reports the error
		replaced[subjectOf(file.Forms[i])], names = true, append(names, file.Forms[i].Name())
	}
	with := *p
	with.Proofs = append(each(p.Proofs, func(src Source) Source { return without(src, replaced) }), draft)
	return &with, names
}

// A subject is what no two forms of a project's proof files may share.
type subject struct{ head, name string }

func subjectOf(form *syntax.Form) subject {
	if guide.Kind(form.Head()) == guide.Tested {
		return subject{string(guide.Proof), form.Name()}
	}
	return subject{form.Head(), form.Name()}
}

// without blanks out some forms of a file, and leaves the others where they were.
func without(src Source, subjects map[subject]bool) Source {
	file, _, err := syntax.Salvage(src.Path, src.Text)
	if err != nil {
		return src
	}
	blank := func(r rune) rune {
		if r == '\n' {
			return r
		}
		return ' '
	}
	var text []byte
	var done int32
	for _, form := range file.Forms {
		if subjects[subjectOf(form)] {
			text = append(text, file.Text[done:form.Start]+strings.Map(blank, file.Source(form.Span))...)
			done = form.End
		}
	}
	return Source{src.Path, append(text, file.Text[done:]...)}
}
