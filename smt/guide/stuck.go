package guide

import (
	"cmp"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/search"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// stuck describes an obligation that was not proven, and returns what is left of its goal.
func (p *proof) stuck(o *obligation, prover *search.Prover) (*Failure, *logic.Term) {
	f, show := &Failure{Error: p.file.Errorf(o.at.Span, "%s", o.about), descent: o.descent}, p.printer()
	for _, c := range o.cases {
		f.Known = append(f.Known, show.formula(p.w.Eq(c[0], c[1])))
	}
	for _, t := range o.premises {
		for _, part := range conjuncts(p.w, t) {
			f.Known = append(f.Known, show.formula(part))
		}
	}
	f.Known = slices.DeleteFunc(f.Known, func(s string) bool { return s == "true" })
	f.Goal = show.formula(o.goal)
	given, left := prover.Stuck(o.premises, o.goal)
	rest := p.w.False
	if len(given)+len(left) > 0 && !o.descent {
		for _, t := range slices.Backward(left) {
			if rest == p.w.False {
				rest = t
			} else {
				rest = p.w.Implies(p.w.Not(t), rest)
			}
		}
		f.Left = show.formula(rest)
		for _, t := range given {
			f.Given = append(f.Given, show.formula(t))
		}
	}
	// Say again only what simplifying has changed.
	f.Given = slices.DeleteFunc(f.Given, func(s string) bool { return slices.Contains(f.Known, s) })
	if sameCalls(rest, o.goal) {
		f.Left, f.Given = "", nil
	}
	if o.descent && p.measureAt == nil {
		f.Hint = "say what falls with (decreases ...)"
	}
	for _, g := range logic.Funcs(o.goal) {
		if g != p.subject && p.domain(g) != p.w.True && f.Hint == "" {
			f.Hint = show.function(g) + " is not known to terminate everywhere: " + p.terminatesHint(g)
		}
	}
	return f, rest
}

func sameCalls(a, b *logic.Term) bool {
	calls := func(ts ...*logic.Term) int {
		return len(logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Call }, ts...))
	}
	return calls(a) == calls(a, b) && calls(b) == calls(a, b)
}

func conjuncts(w *logic.World, t *logic.Term) []*logic.Term {
	if t.Op == logic.Ite && t.Args[2] == w.False && t.Size < maxShown {
		return append(conjuncts(w, t.Args[0]), conjuncts(w, t.Args[1])...)
	}
	return []*logic.Term{t}
}

// values reads like "n = 0, xs = (list 1)".
func (p *proof) values(vars []*logic.Term, literals []o1.Term) string {
	show := p.printer()
	var all []string
	for i, v := range vars {
		if value, err := p.w.Property(o1.Prop{Body: literals[i]}, nil); err == nil {
			all = append(all, show.formula(v)+" = "+show.formula(value.Body))
		}
	}
	return cmp.Or(strings.Join(all, ", "), "every input")
}
