package search

import (
	"slices"

	"github.com/oath/oath/smt/internal/discover"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// terminationGuesses returns domains and measures for f, the simplest first.
// They come from the numbers and sizes in its parameters, and from the
// comparisons in its guards.
func (p *Prover) terminationGuesses(f *logic.Func) (domains []*logic.Term, measures [][]*logic.Term) {
	const maxQuantities = 12
	w, zero := p.w, p.w.Integer(0)
	sizes, ints := p.quantities(f.Params)
	singles := slices.Concat(sizes, ints)
	domains = []*logic.Term{w.True}
	var signs []*logic.Term
	for _, n := range ints {
		signs = append(signs, w.Le(zero, n))
	}
	domains = append(append(domains, signs...), w.And(signs...))
	for _, n := range singles {
		domains = append(domains, w.Less(zero, n), w.And(w.Less(zero, n), w.And(signs...)), w.Less(w.Integer(1), n))
	}
	if len(sizes) > 1 {
		singles = append(singles, w.Add(sizes...))
	}
	singles = slices.Concat(singles, p.stages(f), p.rebuilt(f))
	for _, site := range f.Sites {
		for _, c := range logic.Collect(func(t *logic.Term) bool {
			return (t.Op == logic.Le || t.Op == logic.Eq) && t.Args[0].Sort == w.Int && overParams(f, t)
		}, site.Guard) {
			for _, gap := range []*logic.Term{w.Sub(c.Args[0], c.Args[1]), w.Sub(c.Args[1], c.Args[0])} {
				if !slices.Contains(singles, gap) {
					singles, domains = append(singles, gap), append(domains, w.Le(zero, gap))
				}
			}
		}
	}
	for _, n := range ints {
		singles = append(singles, w.Ite(w.Le(zero, n), n, w.Scale(-1, n)))
	}
	if len(ints) > 1 {
		singles = append(singles, w.Add(ints...))
	}
	singles = singles[:min(len(singles), maxQuantities)]
	for _, m := range singles {
		measures = append(measures, []*logic.Term{m})
	}
	for _, first := range singles {
		for _, second := range singles {
			if first != second {
				measures = append(measures, []*logic.Term{first, second})
			}
		}
	}
	if len(singles) > 2 {
		measures = append(measures, slices.Concat(sizes, ints))
	}
	if len(f.Params) == 1 {
		for _, m := range discover.Inversions(w, f.Params[0]) {
			measures = append(measures, []*logic.Term{m})
		}
	}
	return slices.Compact(domains), measures
}

// quantities returns the sizes and the integers among values, and among the
// fields of those that are records.
func (p *Prover) quantities(values []*logic.Term) (sizes, ints []*logic.Term) {
	for values = slices.Clone(values); len(values) > 0 && len(sizes)+len(ints) < 8; values = values[1:] {
		switch v := values[0]; {
		case v.Sort == p.w.Int:
			ints = append(ints, v)
		case v.Sort.Recursive():
			sizes = append(sizes, p.w.SizeOf(v))
		case len(v.Sort.Ctors) == 1 && v.Size < 4:
			for i := range v.Sort.Ctors[0].Fields {
				values = append(values, p.w.Sel(v.Sort.Ctors[0], i, v))
			}
		}
	}
	return sizes, ints
}

// stages returns a rank for each parameter that is a state: the longest chain of
// calls that can follow from each constructor, of those that pass on a whole value.
func (p *Prover) stages(f *logic.Func) (ranks []*logic.Term) {
	w := p.w
	for i, v := range f.Params {
		if len(v.Sort.Ctors) < 2 || v.Sort.Recursive() {
			continue
		}
		var moves [][2]int
		for _, site := range f.Sites {
			shrinks := slices.ContainsFunc(site.Args, func(a *logic.Term) bool { return a.Op == logic.Sel && a.Sort.Recursive() || a.Op == logic.Add })
			for _, c := range v.Sort.Ctors {
				if next := site.Args[i]; next.Op == logic.Ctor && next.Ctor != c && p.from(c, v, site) && !(shrinks && p.returns(f, i, next.Ctor, c)) {
					moves = append(moves, [2]int{c.Index, next.Ctor.Index})
				}
			}
		}
		rank := make([]int64, len(v.Sort.Ctors))
		for range rank {
			for _, move := range moves {
				rank[move[0]] = max(rank[move[0]], rank[move[1]]+1)
			}
		}
		var arms []*logic.Term
		for _, n := range rank {
			arms = append(arms, w.Integer(n))
		}
		if len(moves) > 0 {
			ranks = append(ranks, w.Case(v, arms))
		}
	}
	return ranks
}

// from reports whether a call may be made when c built the parameter v.
func (p *Prover) from(c *logic.Constructor, v *logic.Term, site logic.Site) bool {
	return p.rules.Plain(p.w.Subst(site.Guard, []*logic.Term{v}, []*logic.Term{p.built(c, v)})) != p.w.False
}

// returns reports whether calls can take parameter number i from one constructor to another.
func (p *Prover) returns(f *logic.Func, i int, from, to *logic.Constructor) bool {
	reached := []*logic.Constructor{from}
	for n := 0; n < len(reached); n++ {
		for _, site := range f.Sites {
			if next := site.Args[i]; next.Op == logic.Ctor && !slices.Contains(reached, next.Ctor) && p.from(reached[n], f.Params[i], site) {
				reached = append(reached, next.Ctor)
			}
		}
	}
	return slices.Contains(reached, to)
}

// rebuilt returns what may fall when a call is on a value that was taken apart
// and built again: one of the parts, or how often the value has some constructor.
func (p *Prover) rebuilt(f *logic.Func) (all []*logic.Term) {
	add := func(t *logic.Term) {
		if t != nil && !slices.Contains(all, t) {
			all = append(all, t)
		}
	}
	for _, site := range f.Sites {
		for i, arg := range site.Args {
			v := f.Params[i]
			if arg.Op != logic.Ctor || !v.Sort.Recursive() {
				continue
			}
			for _, part := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Sel && logic.Occurs(v, t) && overParams(f, t) }, site.Guard) {
				if part.Sort == p.w.Int {
					add(part)
				} else if part.Sort == v.Sort {
					add(p.w.SizeOf(part))
				}
			}
			for _, c := range v.Sort.Ctors {
				if c != arg.Ctor && p.from(c, v, site) {
					add(p.occurrences(c, v))
				}
			}
		}
	}
	return all
}

// occurrences returns how many of the nodes of t were built by c, or nil.
func (p *Prover) occurrences(c *logic.Constructor, t *logic.Term) *logic.Term {
	w := p.w
	if p.counters[c] == nil {
		counter, err := w.Helper([]*logic.Sort{c.Sort}, w.Int, 0, func(self *logic.Func) (*logic.Term, error) {
			var arms []*logic.Term
			for _, other := range c.Sort.Ctors {
				var parts []*logic.Term
				if other == c {
					parts = append(parts, w.Integer(1))
				}
				for i, field := range other.Fields {
					if field == c.Sort {
						parts = append(parts, w.Call(self, w.Sel(other, i, self.Params[0])))
					}
				}
				arms = append(arms, w.Add(parts...))
			}
			return w.Case(self.Params[0], arms), nil
		})
		if err != nil {
			return nil
		}
		p.counters[c] = counter
	}
	return w.Call(p.counters[c], t)
}
