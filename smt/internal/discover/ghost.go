package discover

import (
	"slices"

	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A ghostKey names one of the functions on lists that any argument may need.
type ghostKey struct {
	name string
	list *logic.Sort
}

// common returns the program's own version of a function on lists, or else a new one.
func (e *Explorer) common(key ghostKey, define func(cons *logic.Constructor) *logic.Func) *logic.Func {
	f, ok := e.ghosts[key]
	if cons := consOf(key.list); !ok && cons != nil {
		made := define(cons)
		f = made
		for _, own := range e.vocabulary {
			if made != nil && own.Result == made.Result && slices.Equal(own.Params, made.Params) && own.Structural >= 0 &&
				e.Plausible(e.w.Eq(e.w.Call(own, own.Params...), e.w.Call(made, own.Params...))) {
				f = own
			}
		}
		e.ghosts[key] = f
	}
	return f
}

// appender returns the function that joins two lists of a sort, or nil.
func (e *Explorer) appender(list *logic.Sort) *logic.Func {
	return e.common(ghostKey{"append", list}, func(cons *logic.Constructor) *logic.Func {
		lists := e.w.Params([]*logic.Sort{list, list})
		return overList(e.w, lists, lists[0], lists[1], func(first, rest *logic.Term) *logic.Term { return e.w.Ctor(cons, first, rest) })
	})
}

// counter returns the function that says how often a value is in a list of a sort, or nil.
func (e *Explorer) counter(list *logic.Sort) *logic.Func {
	return e.common(ghostKey{"count", list}, func(cons *logic.Constructor) *logic.Func {
		w, params := e.w, e.w.Params(cons.Fields)
		return overList(e.w, params, params[1], w.Integer(0), func(first, rest *logic.Term) *logic.Term {
			return w.Add(w.Ite(w.Eq(params[0], first), w.Integer(1), w.Integer(0)), rest)
		})
	})
}

// every returns the function that applies a predicate to all of a list.
func (e *Explorer) every(list, predicate *logic.Sort) *logic.Func {
	return e.common(ghostKey{"all", list}, func(*logic.Constructor) *logic.Func {
		w, params := e.w, e.w.Params([]*logic.Sort{predicate, list})
		return overList(e.w, params, params[1], w.True, func(first, rest *logic.Term) *logic.Term { return w.And(w.Apply(params[0], first), rest) })
	})
}

// overList defines a function of params by its values on an empty list and on any other.
func overList(w *logic.World, params []*logic.Term, list *logic.Term, empty *logic.Term, step func(first, rest *logic.Term) *logic.Term) *logic.Func {
	cons := consOf(list.Sort)
	f, err := w.Helper(logic.Sorts(params), empty.Sort, int(list.N), func(self *logic.Func) (*logic.Term, error) {
		arms := []*logic.Term{empty, empty}
		rest := w.Subst(w.Call(self, params...), []*logic.Term{list}, []*logic.Term{w.Sel(cons, 1, list)})
		arms[cons.Index] = step(w.Sel(cons, 0, list), rest)
		return w.Case(list, arms), nil
	})
	if err != nil {
		return nil
	}
	return f
}

// adopt lets later laws speak of the new functions in a formula.
func (e *Explorer) adopt(formula *logic.Term) {
	for _, call := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Call && t.Fn.Kind == logic.Helper }, formula) {
		if f := call.Fn; !slices.Contains(e.adopted, f) {
			e.adopted = append(e.adopted, f)
			e.addFunc(f, 1)
			clear(e.banks)
		}
	}
}
