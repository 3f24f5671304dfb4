package logic

import (
	"fmt"
	"slices"

	"github.com/oath/oath/o1"
)

// A FuncKind says where a function symbol comes from.
type FuncKind uint8

// The kinds of function.
const (
	Defined FuncKind = iota // an instance of a stored function
	Lambda                  // the code of a closure; its last parameter is the argument
	Size                    // see [World.SizeOf]
	Opaque                  // a float literal or primitive, of which nothing is known
	Helper                  // see [World.Helper]
)

// A Func is a function symbol.
type Func struct {
	Index  int
	Kind   FuncKind
	Params []*Term // variables 0, 1, …
	Result *Sort
	Body   *Term // nil if Opaque

	ID       o1.ID   // if Defined
	TypeArgs []*Sort // if Defined
	Name     string  // if Opaque: the primitive, or the literal's bits

	// Sites are the calls that the function makes to itself, also those under a
	// lambda and those whose value Body does not use.
	Sites []Site
	Effects
	// Structural is a parameter of which every site passes a proper part, or -1.
	Structural int

	value *Sort // of a Lambda's closures
	uses  []use // of each parameter, if Defined
}

// Effects are what evaluating a body may do, whether or not its value shows it.
type Effects struct {
	// Callees are the other stored functions that it mentions.
	Callees []*Func
	// Hazards has a formula for each division by what may be zero, and each narrowing
	// of a float. If that always holds, the operation never faults.
	Hazards []*Term
}

// A Site is a recursive call, made only where Guard holds. Its variables other
// than the parameters stand for the arguments of enclosing lambdas.
type Site struct {
	Guard *Term
	Args  []*Term
	// Elements are what is known of those.
	Elements []Element
}

// Evident reports whether f's equation needs no termination argument.
func (f *Func) Evident() bool { return len(f.Sites) == 0 || f.Structural >= 0 }

// Operands returns the sorts of the operands of a Call or Closure of f.
func (f *Func) Operands() []*Sort {
	sorts := Sorts(f.Params)
	if f.Kind == Lambda {
		return sorts[:len(sorts)-1]
	}
	return sorts
}

// Sorts returns the sort of each term.
func Sorts(ts []*Term) []*Sort {
	sorts := make([]*Sort, len(ts))
	for i, t := range ts {
		sorts[i] = t.Sort
	}
	return sorts
}

// Params returns variables 0, 1, … of the given sorts.
func (w *World) Params(sorts []*Sort) []*Term {
	vars := make([]*Term, len(sorts))
	for i, s := range sorts {
		vars[i] = w.Var(i, s)
	}
	return vars
}

// Callee returns the function that t runs and its arguments, if t is a call or
// applies a closure. Otherwise f is nil.
func Callee(t *Term) (f *Func, args []*Term) {
	if t.Op == Apply && t.Args[0].Op == Closure {
		return t.Args[0].Fn, append(slices.Clone(t.Args[0].Args), t.Args[1])
	}
	if t.Op == Call {
		return t.Fn, t.Args
	}
	return nil, nil
}

func (w *World) newFunc(kind FuncKind, params []*Sort, result *Sort) *Func {
	return &Func{Index: w.table.Symbol(), Kind: kind, Params: w.Params(params), Result: result, Structural: -1}
}

func (w *World) register(key string, f *Func) *Func {
	w.funcs[key] = f
	w.undo = append(w.undo, func() { delete(w.funcs, key) })
	return f
}

// SizeOf returns the size of t, a value of a recursive sort: how many of its
// constructors have a field that can contain the sort. It is never negative.
// A function inside such a value is a table, and has the size of all its results.
func (w *World) SizeOf(t *Term) *Term {
	s := t.Sort
	if s.Kind == FunSort {
		var sizes []*Term
		for _, x := range w.everyValue(s.Args[0]) {
			sizes = append(sizes, w.SizeOf(w.Apply(t, x)))
		}
		return w.Add(sizes...)
	}
	size := w.sizes[s]
	if size == nil {
		size = w.newFunc(Size, []*Sort{s}, w.Int)
		w.sizes[s], size.Structural = size, 0
		var arms []*Term
		for _, c := range s.Ctors {
			var parts []*Term
			for i, field := range c.Fields {
				if field.Contains(s) && s.Contains(field) {
					parts = append(parts, w.SizeOf(w.Sel(c, i, size.Params[0])))
				}
			}
			if len(parts) > 0 {
				parts = append(parts, w.Integer(1))
			}
			arms = append(arms, w.Add(parts...))
		}
		size.Body = w.Case(size.Params[0], arms)
	}
	return w.Call(size, t)
}

// IsSize reports whether t is the size of something.
func (t *Term) IsSize() bool { return t.Op == Call && t.Fn.Kind == Size }

// Opaque returns the uninterpreted function with this name and signature.
func (w *World) Opaque(name string, params []*Sort, result *Sort) *Func {
	key := fmt.Sprintf("opaque %q%s %d", name, indexKey(params), result.Index)
	if f := w.funcs[key]; f != nil {
		return f
	}
	f := w.newFunc(Opaque, params, result)
	f.Name = name
	return w.register(key, f)
}

// Lambda returns the closure code with the given parameters, of which there
// must be at least one, and body.
func (w *World) Lambda(params []*Sort, body *Term) (*Func, error) {
	return guarded(w, func() *Func {
		if len(params) == 0 || !w.closedOver(body, params) {
			panic(bailout{errIllSorted})
		}
		return w.lambda(params, body)
	})
}

func (w *World) closedOver(body *Term, params []*Sort) bool {
	return !Any(body, func(t *Term) bool { return t.Op == Var && (t.N >= int64(len(params)) || params[t.N] != t.Sort) })
}

func (w *World) lambda(params []*Sort, body *Term) *Func {
	key := fmt.Sprint("lambda ", body.ID, indexKey(params))
	if f := w.funcs[key]; f != nil {
		return f
	}
	f := w.newFunc(Lambda, params, body.Sort)
	f.Body, f.value = body, w.funSort(params[len(params)-1], body.Sort)
	return w.register(key, f)
}

// abstract returns the function from the variable x to body. It captures the
// largest subterms that do not depend on x, so lambdas that differ only in
// those share their code.
func (w *World) abstract(x, body *Term) *Term {
	var captured []*Term
	Walk(body, func(t *Term) bool {
		if t.Ground || slices.Contains(captured, t) {
			return false
		}
		w.steps += int(min(t.Size, 1000)) / 16
		if !Occurs(x, t) {
			captured = append(captured, t)
			return false
		}
		w.enter()
		w.leave()
		return true
	})
	outer := append(slices.Clone(captured), x)
	sorts := Sorts(outer)
	return w.Call(w.lambda(sorts, w.Subst(body, outer, w.Params(sorts))), captured...)
}

// Helper defines a function that no program has, for use in lemmas. build
// returns its body, which may call self only outside closures and only on a
// field of parameter number on, in that field's arm of a Case on the parameter.
// That makes it structural.
func (w *World) Helper(params []*Sort, result *Sort, on int, build func(self *Func) (*Term, error)) (*Func, error) {
	f := w.newFunc(Helper, params, result)
	body, err := build(f)
	if err != nil {
		return nil, err
	}
	if on < 0 || on >= len(params) || body.Sort != result || !w.closedOver(body, params) ||
		body.Op != Case || body.Args[0] != f.Params[on] {
		return nil, errIllSorted
	}
	for i, arm := range body.Args[1:] {
		if Any(arm, func(t *Term) bool {
			if t.Fn != f {
				return t.Fn != nil && t.Fn.Body != nil && slices.Contains(Funcs(t.Fn.Body), f) ||
					t.Fn != nil && t.Fn.Kind == Helper && t.Fn.Body == nil
			}
			part := t.Args[on]
			return part.Op != Sel || part.Ctor.Index != i || part.Args[0] != f.Params[on]
		}) {
			return nil, &UnsupportedError{"a helper that is not structural"}
		}
	}
	f.Body, f.Structural = body, on
	return f, nil
}
