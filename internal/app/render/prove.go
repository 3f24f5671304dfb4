package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/guide"
)

// Provings returns the outcome of proving each function.
func Provings(all []kernel.Proving) string { return Each(all, "", Proving) }

// Proving returns a heading with the count of proofs, and a line per property.
func Proving(r kernel.Proving) string {
	var p page
	count := fmt.Sprintf("proven: %d/%d properties", r.Proven, r.Properties)
	switch r.Assurance {
	case kernel.Asserted:
		count = "no properties"
	case kernel.Tested, kernel.Falsified:
		count = string(r.Assurance) + ", " + count
	}
	p.line("%-16s #%s  %s", r.Name, r.Hash.Short(), count)
	for _, v := range r.Props {
		p.verdict(v)
	}
	return p.String()
}

// verdict writes one property's verdict, with how it was reached.
func (p *page) verdict(v kernel.PropVerdict) {
	mark, note, caveat := "·", v.Detail, ""
	switch {
	case v.Verdict == smt.Proven:
		mark, note, caveat = "∎", v.Method, v.Detail
		if v.Tier != kernel.SpecTier {
			note += " (" + string(v.Tier) + ")"
		}
		if v.Vacuous {
			mark = "·"
		}
	case v.Verdict.HasCounterexample():
		mark, note = "✗", ""
		if v.Method != "" {
			note = "true wherever evaluation returns, by " + v.Method
		}
	case v.Verdict == smt.Aborted:
		mark = "!"
	}
	p.line("%s", strings.TrimRight(fmt.Sprintf("  %s %-12s %-24s %s", mark, v.Verdict, v.Name, note), " "))
	if caveat != "" {
		p.line("      %s", caveat)
	}
	if v.Verdict.HasCounterexample() && v.Counterexample != "" {
		p.line("      counterexample: %s", shorten(v.Counterexample, "--json shows it whole"))
	}
	p.shrunk("      ", "shrunk", v.Shrunk)
}

// Outcomes returns those of a proof file's forms that need attention.
func Outcomes(all []*guide.Outcome) (text string) {
	for _, o := range all {
		if o.Failures != nil || o.Waits != nil || o.Kind == guide.Tested {
			text += o.String()
		}
	}
	return text
}

// Hints returns one line for each hint of a function.
func Hints(h *kernel.Hints) string {
	var p page
	if len(h.Hints) == 0 {
		p.line("%s has no hints", h.Name)
	}
	for _, hint := range h.Hints {
		p.line("%s.%s ← %s", h.Name, hint.Prop, hintText(hint))
	}
	return p.String()
}

func hintText(h kernel.Hint) string {
	if h.Inert {
		return h.Lemma + " (inert until it is proven)"
	}
	return h.Lemma
}

// Explanations returns the evidence on each definition, with a blank line
// between them.
func Explanations(all []kernel.Explanation) string { return Each(all, "\n", explanation) }

func explanation(e kernel.Explanation) string {
	var p page
	p.WriteString(heading(e.Target))
	if e.Kind == "data" {
		p.line("a datatype with %d constructors; it has no properties", e.Ctors)
		return p.String()
	}
	p.line("assurance: %s", assurance(e.Info))
	p.line("guarantee: %s%s", e.Guarantee, e.Score.Suffix())
	p.line("termination: %s", e.Ends())
	if e.Confinement != "" {
		p.line("capabilities: %s", e.Confinement)
	}
	p.line("with its dependencies: %s (the weakest of %d: %s)", e.Cone.Assurance, e.Cone.Functions, e.Cone.Weakest.Name)
	for _, prop := range e.Props {
		p.line("")
		p.verdict(prop.PropVerdict)
		p.grounds(e.Name, prop)
	}
	return p.String()
}

// grounds writes what lies behind one verdict of the function name.
func (p *page) grounds(name string, e kernel.PropExplanation) {
	field := func(label, format string, args ...any) {
		p.line("      %-9s "+format, append([]any{label}, args...)...)
	}
	p.line("      %s", e.Statement)
	if e.Cases > 0 {
		field("tests:", "passed %d cases", e.Cases)
	}
	if c := e.Certificate; c != nil {
		field("solver:", "Z3 %s, rlimit %d", c.Solver, c.Rlimit)
		for _, s := range c.Scripts {
			field("script:", "%.12s unsat, consumed %d", s.SHA256, s.Consumed)
		}
		field("lemmas:", "%s", cmp.Or(strings.Join(e.Lemmas, ", "), "none"))
		field("trusts:", "%s", strings.Join(c.Trusts, "; "))
		if c.Safety.Proof != nil {
			field("faults:", "%s (ruled out by %s: %s)", c.Safety, c.Safety.Proof.Method, strings.Join(c.Safety.Hazards, "; "))
		} else {
			field("faults:", "%s", c.Safety)
		}
	}
	for _, form := range slices.Concat(e.Discovered.Definitions, e.Discovered.Props) {
		field("found:", "%s", form)
	}
	for _, h := range e.Hints {
		field("hint:", "%s", hintText(h))
	}
	if s := e.Stuck; s != nil {
		field("stuck at:", "%s", s.Case)
		for _, given := range s.Given {
			field("given:", "%s", given)
		}
		field("to show:", "%s", s.Goal)
	}
	for _, lemma := range e.Suggestions {
		field("try:", "oath hint %s %s %s", text.ShellWord(name), text.ShellWord(e.Selector), text.ShellWord(lemma))
	}
}
