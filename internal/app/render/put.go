package render

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/o1/syntax"
)

// Put returns the report of a put.
func Put(reports []kernel.PutReport) string {
	var p page
	for _, r := range reports {
		if r.Bound() {
			p.bound(r)
		} else {
			p.unbound(r)
		}
		if r.Status == journal.Blocked || r.Status == journal.Pending {
			p.line("    object stored as #%s (%s); the name has not moved", r.Hash.Short(), putDetail(r))
		}
	}
	return p.String()
}

func (p *page) unbound(r kernel.PutReport) {
	p.line("%s %-16s %s: %s", mark(r.Status), r.Name, strings.ToUpper(string(r.Status)), r.Error)
}

func (p *page) bound(r kernel.PutReport) {
	repointed := ""
	if !r.Prev.IsZero() {
		repointed = fmt.Sprintf("  (name repointed; old version %s remains immutable)", r.Prev.Short())
	}
	p.line("%s %-16s #%s  %s%s%s", mark(r.Outcome()), r.Name, r.Hash.Short(), putDetail(r), kernel.TotalitySuffix(r.Termination, r.Argued), repointed)
	if r.Confinement != "" {
		p.line("    capabilities: %s", r.Confinement)
	}
	for _, prop := range r.Props {
		p.prop(prop)
	}
	for _, f := range r.Findings {
		p.line("    %s", shorten(f.String(), "`oath get` shows it whole"))
	}
}

func (p *page) prop(prop kernel.PropReport) {
	p.line("    prop %-24s %s", prop.Name, outcome(prop))
	if prop.Failed {
		p.line("      counterexample: %s", shorten(prop.Counterexample, "--json or `oath verify` shows it whole"))
		p.shrunk("      ", "shrunk", prop.Shrunk)
	}
}

func putDetail(r kernel.PutReport) string {
	if r.Kind == journal.KindData {
		return fmt.Sprintf("data (%d constructors)", r.Ctors)
	} else if r.Outcome() != r.Status {
		return "FALSIFIED by an earlier search"
	}
	return cmp.Or(r.Headline, r.Guarantee)
}

// mark returns the sign that stands before a status.
func mark(s journal.Status) string {
	switch s {
	case journal.Rejected, journal.Falsified:
		return "✗"
	case journal.Blocked:
		return "⛔"
	case journal.Pending:
		return "…"
	}
	return "✓"
}

func outcome(prop kernel.PropReport) string {
	switch {
	case prop.Error != "":
		return "ERROR: " + prop.Error
	case prop.Failed:
		return fmt.Sprintf("FALSIFIED after %d cases", prop.Passed)
	}
	return fmt.Sprintf("passed %d cases", prop.Passed)
}

// Verify returns the text of one verification, which is normative (SPEC §10)
// unless it was explained. As in the reference kernel, that of a function with no properties has no
// final line feed.
func Verify(v kernel.Verification) string {
	if len(v.Props) == 0 {
		return text.Safe(v.Name) + " has no properties; guarantee remains: asserted"
	}
	var p page
	for _, prop := range v.Props {
		sign := "✓"
		if !prop.OK() {
			sign = "✗"
		}
		p.line("%s prop %-24s %s", sign, prop.Name, outcome(prop))
		if prop.Failed {
			p.line("    counterexample: %s", prop.Counterexample)
			p.shrunk("    ", "shrunk", prop.Shrunk)
		}
	}
	return p.String()
}

// Verifications is [Verify] for one, and puts each under its name for several.
func Verifications(vs []kernel.Verification) string {
	if len(vs) == 1 {
		return Verify(vs[0])
	}
	return Each(vs, "\n", func(v kernel.Verification) string {
		return heading(v.Target) + strings.TrimSuffix(Verify(v), "\n") + "\n"
	})
}

// VerifyAdvice returns what goes to stderr beside [Verify].
func VerifyAdvice(v kernel.Verification) string {
	var p page
	for _, f := range v.Findings {
		p.line("%s is falsified by an earlier search: %s", v.Name, shorten(f.String(), "`oath get` shows it whole"))
	}
	return p.String() + Warnings(v.Warnings)
}

// PutAdvice returns what goes to stderr beside [Put]: the warnings, and the
// place of a rejection.
func PutAdvice(result *kernel.PutResult) string {
	advice := Warnings(result.Warnings) + Each(result.Reports, "", func(r kernel.PutReport) string { return Warnings(r.Warnings) })
	for _, r := range result.Reports {
		if r.Diagnostic != nil {
			advice += Error(r.Diagnostic)
		}
	}
	return advice
}

// Warnings returns each warning with its source line and hint.
func Warnings(warnings []*syntax.Error) string {
	return Each(warnings, "", func(w *syntax.Error) string { return "warning: " + w.Error() + "\n" + w.Detail() })
}

// Error returns "error: " and the message, with the source line and hint where
// it has them. Each of several joined errors gets its own.
func Error(err error) string {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && err.Error() == errors.Join(joined.Unwrap()...).Error() {
		return Each(joined.Unwrap(), "", Error)
	}
	message := "error: " + text.SafeLines(err.Error()) + "\n"
	if located := (*syntax.Error)(nil); errors.As(err, &located) {
		message += located.Detail()
	}
	return message
}
