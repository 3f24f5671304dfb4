package render

import (
	"fmt"
	"strings"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/o1"
)

// Searches returns the results of find, with a blank line between queries.
func Searches(searches []kernel.Search) string { return Each(searches, "\n", search) }

func search(s kernel.Search) string {
	var p page
	none := "(no definition in the store satisfies this)"
	switch s.By {
	case kernel.ByName:
		p.line("other definitions that have the properties of %s, matched by shape up to basic types:", s.Query)
	case kernel.BySpec:
		p.line("definitions that have the properties of the query %s, matched by shape up to basic types:", s.Query)
	case kernel.ByProof:
		p.line("functions for which the properties of the query %s were proved:", s.Query)
		none = "(no definition provably satisfies this)"
	}
	for _, prop := range s.Props {
		p.line("")
		if s.By == kernel.ByProof {
			p.line("  · %s", prop.Name)
		} else {
			mark, caveat := findMark(prop.Level)
			p.line("  · %s [%s here]  #%s%s", prop.Name, mark, prop.Key.Short(), caveat)
		}
		for _, m := range prop.Matches {
			if s.By == kernel.ByProof {
				p.line("      %-18s ← provably satisfies it (%s)", m.Name, m.Method)
			} else {
				mark, caveat := findMark(m.Level)
				p.line("      %-18s (%s as %q)%s", m.Name, mark, m.Prop, caveat)
			}
		}
		if len(prop.Matches) == 0 {
			p.line("      %s", none)
		}
	}
	return p.String()
}

// Hits returns what a search by type or by words has found, as source.
func Hits(hits []kernel.Hit) string {
	if len(hits) == 0 {
		return "nothing matches\n"
	}
	return Each(hits, "\n", func(h kernel.Hit) string {
		var p page
		p.WriteString(h.Text)
		if h.Why != "" {
			p.line("; %s", h.Why)
		}
		return p.String()
	})
}

// findMark has the reference kernel's two marks, in which a falsified property
// is tested, and a caveat so that one does not look clean.
func findMark(level o1.Level) (mark o1.Level, caveat string) {
	if level == o1.Falsified {
		return o1.Tested, "  ✗ it has a counterexample"
	}
	return level, ""
}

// Import sums up an import, and reports each member that got no name or moved one.
func Import(r *kernel.ImportResult) string {
	var notable []kernel.PutReport
	bound := 0
	for _, report := range r.Reports {
		if report.Bound() {
			bound++
		}
		if !report.Bound() || !report.Prev.IsZero() {
			notable = append(notable, report)
		}
	}
	var p page
	proofs := "`oath prove` earns its proofs again"
	if r.Proven > 0 {
		proofs = provenOf(r.Proven, r.Properties)
	}
	p.line("imported %d objects (%d names bound) from %s — each was checked and tested here; %s", r.Objects, bound, r.From, proofs)
	return p.String() + Put(notable)
}

// ImportAdvice returns the warnings about the members that got a name.
func ImportAdvice(r *kernel.ImportResult) (advice string) {
	for _, report := range r.Reports {
		if report.Bound() {
			advice += Warnings(report.Warnings)
		}
	}
	return advice + Warnings(r.Warnings)
}

func provenOf(proven, properties int) string {
	return fmt.Sprintf("%d of %d properties are proven", proven, properties)
}

// Submit is [Put] for a project, after a summary of what its library added.
func Submit(r *kernel.SubmitResult) string {
	var head, foot page
	if len(r.Library) > 0 {
		head.line("with %s of the standard library and deps/", counted(len(r.Library), "definition", "definitions"))
	}
	for _, report := range r.Library {
		if !report.Bound() {
			head.line("    %s is stored as #%s, with no name: %s", report.Name, report.Hash.Short(), strings.TrimPrefix(report.Error, "import: "))
		}
	}
	if r.Properties > 0 {
		foot.line("%s", provenOf(r.Proven, r.Properties))
	}
	return head.String() + Put(r.Reports) + foot.String()
}
