package rewrite

import (
	"slices"

	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// equation simplifies a = b, whose sides are normal.
func (r *Rewriter) equation(a, b *logic.Term) *logic.Term {
	w := r.w
	switch {
	case a == b:
		return w.True
	case a.Op == logic.Ctor && b.Op == logic.Ctor:
		if a.Ctor != b.Ctor {
			return w.False
		}
		return r.pairwise(a, b)
	case builtFrom(a, b) || builtFrom(b, a):
		return w.False
	case a.Op == logic.Bool:
		return w.Ite(b, a, w.Not(a))
	case b.Op == logic.Bool:
		return w.Ite(a, b, w.Not(b))
	case a.Op == logic.Call && a.Fn == b.Fn && r.holds(r.pairwise(a, b)):
		return w.True
	case a.Sort == w.Int:
		return r.intEquation(difference(a, b))
	case r.injective[a.Sort] != nil:
		if u := r.attempt(func() *logic.Term { return r.bySize(a, b) }); u != nil {
			return u
		}
	}
	if heavier(b, a) {
		a, b = b, a
	}
	return w.Eq(a, b)
}

// holds reports whether t simplifies to true.
func (r *Rewriter) holds(t *logic.Term) bool {
	mark := len(r.used)
	if r.norm(t) == r.w.True {
		return true
	}
	r.used = r.used[:mark]
	return false
}

// pairwise equates the operands of a and b.
func (r *Rewriter) pairwise(a, b *logic.Term) *logic.Term {
	var all []*logic.Term
	for i := range a.Args {
		if a.Args[i] != b.Args[i] {
			all = append(all, r.w.Eq(a.Args[i], b.Args[i]))
		}
	}
	return r.w.And(all...)
}

// builtFrom reports whether whole is constructors around part, among other things.
func builtFrom(whole, part *logic.Term) bool {
	found := false
	logic.Walk(whole, func(t *logic.Term) bool {
		found = found || t == part
		return t.Op == logic.Ctor && t.ID > part.ID
	})
	return found
}

// heavier is a total order on terms, in which a term is above its parts.
func heavier(a, b *logic.Term) bool {
	if a.Size != b.Size {
		return a.Size > b.Size
	}
	if a.SameHead(b) {
		for i := range a.Args {
			if a.Args[i] != b.Args[i] {
				return heavier(a.Args[i], b.Args[i])
			}
		}
	}
	return a.ID > b.ID
}

// Injective records a lemma that two values of a unary number sort are equal
// if their sizes are. Equations of that sort can then become arithmetic.
func (r *Rewriter) Injective(s *logic.Sort, lemma *check.Step) { r.injective[s] = lemma }

func (r *Rewriter) injectivity(a, b *logic.Term) *Why {
	return Because(check.Fact{Rule: check.Lemma, Step: r.injective[a.Sort], Args: []*logic.Term{a, b}})
}

// bySize turns an equation between unary numbers into one between their sizes,
// if something is known of those. Otherwise it returns nil.
func (r *Rewriter) bySize(a, b *logic.Term) *logic.Term {
	opaque := func(t *logic.Term) bool {
		for t.Op == logic.Ctor && len(t.Args) > 0 {
			t = t.Args[0]
		}
		return t.Op == logic.Ctor || r.norm(r.w.SizeOf(t)) == r.w.SizeOf(t)
	}
	r.use(r.injectivity(a, b))
	gap := difference(r.norm(r.w.SizeOf(a)), r.norm(r.w.SizeOf(b)))
	if opaque(a) && opaque(b) {
		return r.decideZero(gap)
	}
	return r.w.Eq(gap.sides(r.w))
}

// SizeEquation returns what a = b says of the sizes of two unary numbers, with
// what is known of those, or nil if they are of another sort.
func (r *Rewriter) SizeEquation(a, b *logic.Term) (*logic.Term, *Why) {
	if r.injective[a.Sort] == nil || a.Op == logic.Var {
		return nil, nil
	}
	size, why := r.Normal(r.w.SizeOf(a))
	if size == r.w.SizeOf(a) {
		return nil, nil
	}
	return r.w.Eq(size, r.w.SizeOf(b)), why
}

// fromSize undoes bySize on |a| = |b| + k or |a| = k, so that a can be
// replaced. On any other equation it returns nil.
func (r *Rewriter) fromSize(p poly) *logic.Term {
	if p.constant > 0 || p.constant == 0 && p.terms[0].k < 0 {
		p = p.times(-1)
	}
	if len(p.terms) > 2 || p.constant < -16 || slices.ContainsFunc(p.terms, func(m monomial) bool { return !m.atom.IsSize() }) {
		return nil
	}
	i := slices.IndexFunc(p.terms, func(m monomial) bool { return m.k == 1 })
	if i < 0 || r.injective[p.terms[i].atom.Args[0].Sort] == nil {
		return nil
	}
	a := p.terms[i].atom.Args[0]
	b := r.w.Ctor(a.Sort.Base)
	if len(p.terms) == 2 {
		b = p.terms[1-i].atom.Args[0]
		if p.terms[1-i].k != -1 || b.Sort != a.Sort {
			return nil
		}
	}
	for range -p.constant {
		b = r.w.Ctor(a.Sort.Ctors[1-a.Sort.Base.Index], b)
	}
	r.norm(r.w.SizeOf(b)) // for the facts that it uses
	r.use(r.injectivity(a, b))
	return r.w.Eq(a, b)
}
