package guide

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/theorem"
)

// An Outcome is what came of one form of a proof file.
type Outcome struct {
	Kind Kind   `json:"kind"`
	Name string `json:"name"` // of the lemma, the property or the function
	syntax.Pos
	Key  theorem.Key `json:"-"`
	Prop o1.PropRef  `json:"-"` // if it is a Proof or Tested

	// Verdict is Proven, Open, Unsupported or Aborted, or else Refuted or Faults if
	// the claim itself is false. For a Proof it is that of the guidance: the property
	// may be proven without it.
	Verdict smt.Verdict `json:"verdict"`
	// Theorem is set if it is Proven. For a Lemma or a Termination, keep its
	// certificate and give it back among the request's Lemmas.
	Theorem  *theorem.Theorem `json:"-"`
	Failures []*Failure       `json:"failures,omitempty"`
	// Waits names the claims that it uses and that are not proven.
	Waits []string `json:"waits,omitempty"`
	// Reason is the author's, for Tested.
	Reason string `json:"reason,omitempty"`
}

// A Failure is one step that did not work. Its formulas are source, in the author's names.
type Failure struct {
	*syntax.Error
	// Known is what holds there, and Goal what was to be shown.
	Known []string `json:"known,omitempty"`
	Goal  string   `json:"goal,omitempty"`
	// Left is what remains of the goal after simplifying, in the first case that does
	// not close, and Given is what is known in that case.
	Given []string `json:"given,omitempty"`
	Left  string   `json:"left,omitempty"`
	// Values satisfy what is known, and break the goal.
	Values string `json:"values,omitempty"`
	// Lemma is a form that passed its tests, and from which the goal follows.
	Lemma string `json:"lemma,omitempty"`

	descent bool // it is about a measure
}

// String returns the whole report, which ends in a line feed.
func (f *Failure) String() string { return f.Error.Error() + "\n" + f.Detail() + f.Formulas("  ") }

// Formulas returns what is known and what is left, as whole lines after an indent.
func (f *Failure) Formulas(indent string) string {
	var b strings.Builder
	section := func(label string, lines ...string) {
		for _, line := range lines {
			if line != "" {
				fmt.Fprintf(&b, "%s%-13s%s\n", indent, label, strings.ReplaceAll(printable(line), "\n", "\n"+indent+strings.Repeat(" ", 13)))
				label = ""
			}
		}
	}
	section("known:", f.Known...)
	section("to show:", f.Goal)
	section("stuck at:", f.Left)
	section("given:", f.Given...)
	section("fails for:", f.Values)
	section("would do:", f.Lemma)
	return b.String()
}

// printable keeps the author's names from steering a terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// String returns a line such as "lemma shifts: open", and then each failure.
func (o *Outcome) String() string {
	text := fmt.Sprintf("%s %s: %s", o.Kind, printable(o.Name), o.Verdict)
	if o.Kind == Tested && o.Verdict == smt.Open {
		text = fmt.Sprintf("tested %s: %q", printable(o.Name), o.Reason)
	}
	if len(o.Waits) > 0 {
		text += ", and it needs " + printable(strings.Join(o.Waits, ", "))
	}
	text += "\n"
	for _, f := range o.Failures {
		text += f.String()
	}
	return text
}
