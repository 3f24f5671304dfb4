package logic

import (
	"slices"

	"github.com/oath/oath/o1"
)

// An Element says that the variable of a lambda is only ever a proper part of
// Whole, as when the lambda is mapped over a list.
type Element struct{ Var, Whole *Term }

// Smaller returns site with a guard that also says that each of its elements is
// smaller than its whole. Sizes count only the parts that can hold their own sort.
func (w *World) Smaller(site Site) Site {
	for _, e := range site.Elements {
		if e.Var.Sort.Contains(e.Whole.Sort) {
			site.Guard = w.And(site.Guard, w.Less(w.SizeOf(e.Var), w.SizeOf(e.Whole)))
		}
	}
	return site
}

// A use is what a function's body does with one of its parameters.
type use struct {
	// loose counts the mentions that neither apply it nor hand it on, in its own
	// place, to a recursive call.
	loose   int
	applied [][]*Term // the arguments of each application
}

// use returns the record for t, or one that is thrown away if t is no parameter.
func (fr *frame) use(t *Term) *use {
	if fr.fn == nil || t.Op != Var || t.N >= int64(len(fr.fn.Params)) {
		return new(use)
	}
	return &fr.fn.uses[t.N]
}

// feeds reports whether f gives its parameter number fn, as argument number
// place, nothing but proper parts of its parameter number whole.
func (f *Func) feeds(fn, place, whole int) bool {
	p := f.Params[whole]
	return f.Body != nil && f.uses[fn].loose == 0 && len(f.uses[fn].applied) > 0 &&
		!slices.ContainsFunc(f.uses[fn].applied, func(args []*Term) bool { return len(args) <= place || !properPart(args[place], p) }) &&
		!slices.ContainsFunc(f.Sites, func(s Site) bool { return s.Args[whole] != p && !properPart(s.Args[whole], p) })
}

// operands translates the operands of an application. For each that is a lambda
// or a partial recursive call, it also returns the numbers of its variables.
func (fr *frame) operands(ts []o1.Term, s scope) (args []*Term, variables [][]int) {
	for _, t := range ts {
		first := fr.fresh
		args = append(args, fr.term(t, s))
		params, _ := o1.Params(t)
		n := len(params)
		head, given := o1.Spine(t)
		if _, self := head.(*o1.Self); self {
			n = max(len(fr.fn.Params)-len(given), 0)
			first = fr.fresh - n
		}
		var numbers []int
		for i := range n {
			numbers = append(numbers, first+i)
		}
		variables = append(variables, numbers)
	}
	return args, variables
}

// noteElements tells the sites inside the lambdas among args what f gives those.
func (fr *frame) noteElements(f *Func, args []*Term, variables [][]int, sites []Site) {
	for i := range f.Params {
		for place, n := range variables[i] {
			for whole := range f.Params {
				if !f.feeds(i, place, whole) {
					continue
				}
				x := fr.Var(n, f.uses[i].applied[0][place].Sort)
				for j, site := range sites {
					if slices.ContainsFunc(site.Args, func(a *Term) bool { return Occurs(x, a) }) {
						sites[j].Elements = append(site.Elements, Element{x, args[whole]})
					}
				}
			}
		}
	}
}

// noteHandedOn records the parameters that a call of f passes on in their own places.
func (fr *frame) noteHandedOn(f *Func, args []*Term, operands []o1.Term) {
	for i, p := range f.Params {
		if _, named := operands[i].(*o1.Var); named && f == fr.fn && args[i] == p {
			fr.use(p).loose--
		}
	}
}

// noteApplied records that head, whose value is given, is applied to args.
func (fr *frame) noteApplied(head o1.Term, value *Term, args []*Term) {
	if _, named := head.(*o1.Var); named {
		u := fr.use(value)
		u.loose, u.applied = u.loose-1, append(u.applied, args)
	}
}

// sites returns the recursive calls so far.
func (fr *frame) sites() []Site {
	if fr.fn == nil {
		return nil
	}
	return fr.fn.Sites
}
