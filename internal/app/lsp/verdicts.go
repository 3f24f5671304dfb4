package lsp

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/guide"
)

// A verdicts is what one run has found so far. A nil one has found nothing.
type verdicts struct {
	properties map[string]finding // by FUNC.PROP
	guidance   []finding
	assurances map[string]string // by function
}

func newVerdicts() *verdicts {
	return &verdicts{properties: map[string]finding{}, assurances: map[string]string{}}
}

func (v *verdicts) findings() (all []finding) {
	if v == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(v.properties)) {
		all = append(all, v.properties[name])
	}
	return append(all, v.guidance...)
}

// word returns the first line of a property's verdict, or "".
func (v *verdicts) word(property string) string {
	if v == nil {
		return ""
	}
	line, _, _ := strings.Cut(v.properties[property].message, "\n")
	return line
}

func (v *verdicts) assurance(function string) string {
	if v == nil {
		return ""
	}
	return v.assurances[function]
}

func severityOf(verdict smt.Verdict, ok bool) protocol.DiagnosticSeverity {
	switch {
	case ok:
		return protocol.DiagnosticSeverityHint
	case verdict.HasCounterexample():
		return protocol.DiagnosticSeverityError
	}
	return protocol.DiagnosticSeverityWarning
}

func (v *verdicts) addProperty(p *project.Project, function string, prop project.Property) {
	d := p.Lookup(function)
	for _, form := range properties(d.Form) {
		if d.Source.File.Pos(form.Span) == prop.Pos {
			v.properties[function+"."+prop.Name] = finding{
				path: prop.File, span: form.Items[1].Span, severity: severityOf(prop.Verdict, prop.OK()), message: render.Verdict(prop),
			}
		}
	}
}

// addProof offers a draft for an open property, whose comments have its stuck goals.
func (v *verdicts) addProof(property, text string) {
	f := v.properties[property]
	for line := range strings.Lines(text) {
		if stuck, ok := strings.CutPrefix(line, "; "); ok {
			f.message += "\n" + strings.TrimSuffix(stuck, "\n")
		}
	}
	f.proof = text
	v.properties[property] = f
}

func (v *verdicts) addResult(p *project.Project, proofs map[string]*document, result *project.Result) {
	for _, f := range result.Functions {
		v.assurances[f.Name] = fmt.Sprintf("%s (%d of %d properties proven)", f.Assurance, f.Proven, len(f.Props))
		for _, prop := range f.Props {
			v.addProperty(p, f.Name, prop)
		}
	}
	for _, o := range result.Guidance {
		if doc := proofs[o.File]; doc != nil {
			v.addOutcome(doc, o)
		}
	}
}

func (v *verdicts) addOutcome(doc *document, o *guide.Outcome) {
	i := slices.IndexFunc(doc.Forms, func(f *syntax.Form) bool { return doc.Pos(f.Span).Line == o.Line && f.Name() == o.Name })
	if i < 0 {
		return
	}
	form, severity := doc.Forms[i], severityOf(o.Verdict, o.Verdict == smt.Proven)
	headline := *o
	headline.Failures = nil
	v.guidance = append(v.guidance, finding{path: o.File, span: form.Items[1].Span, severity: severity, message: strings.TrimSpace(headline.String())})
	for _, failure := range o.Failures {
		f := findingOf(failure.Error, severity)
		f.message += "\n" + strings.TrimSuffix(failure.Formulas(""), "\n")
		if failure.Lemma != "" {
			f.fix = &syntax.Fix{Title: "Add the lemma that would close this goal", Span: syntax.Span{Start: form.End, End: form.End}, Text: "\n\n" + failure.Lemma}
		}
		v.guidance = append(v.guidance, f)
	}
}
