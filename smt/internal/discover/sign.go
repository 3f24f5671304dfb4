package discover

import (
	"slices"

	"github.com/oath/oath/smt/internal/trusted/logic"
)

// Signs returns conjectures about each function on which the integers in some formulas
// rest, the callees first: that it is not negative on valid arguments, and that it is
// at most one of them.
func (e *Explorer) Signs(formulas ...*logic.Term) (found []Conjecture) {
	w, zero := e.w, e.w.Integer(0)
	for _, f := range logic.Funcs(formulas...) {
		if f.Result != w.Int || !slices.Contains(e.funcs, f) || slices.ContainsFunc(f.Operands(), (*logic.Sort).HasFunction) {
			continue
		}
		call := w.Call(f, f.Params...)
		claims := []*logic.Term{w.Le(zero, call)}
		var valid []*logic.Term
		for _, v := range f.Params {
			valid = append(valid, e.validity(v)...)
			if v.Sort == w.Int {
				claims = append(claims, w.Le(call, v))
			}
		}
		for _, claim := range claims {
			if law := e.needing(valid, claim); law != nil {
				found = append(found, e.conjecture(law, 0))
			}
		}
	}
	return found
}

// validity returns what the program may ask of a value: that a number is not negative,
// and that a datatype, or each member of a list, passes the tests that there are for it.
func (e *Explorer) validity(v *logic.Term) (all []*logic.Term) {
	w := e.w
	if v.Sort == w.Int {
		return []*logic.Term{w.Le(w.Integer(0), v)}
	}
	bodies := []*logic.Term{e.plainGoal}
	for _, f := range e.vocabulary {
		bodies = append(bodies, f.Body)
		if f.Result == w.Bool && slices.Equal(f.Operands(), []*logic.Sort{v.Sort}) {
			all = append(all, w.Call(f, v))
		}
	}
	if cons := consOf(v.Sort); cons != nil {
		for _, p := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Closure && t.Ground && tests(t, cons.Fields[0]) }, bodies...) {
			all = append(all, w.Call(e.every(v.Sort, p.Sort), p, v))
		}
	}
	// A test that few values pass, such as emptiness, would make any claim true.
	return slices.DeleteFunc(all, func(t *logic.Term) bool {
		return v.Sort.Recursive() && e.machine.Column(w.And(t, w.Less(w.Integer(0), w.SizeOf(v)))).True == 0
	})
}

// signs returns that each number among the arguments is not negative.
func (c *contract) signs() (all []*logic.Term) {
	for _, v := range c.args {
		if v.Sort == c.w.Int {
			all = append(all, c.validity(v)...)
		}
	}
	return all
}
