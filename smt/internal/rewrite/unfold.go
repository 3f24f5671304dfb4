package rewrite

import (
	"slices"

	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A Recursion is the termination argument of a function that is not evident.
type Recursion struct {
	Step *check.Step
	// Descents hold, for each site, the lemma that its measure falls.
	Descents []*check.Step
}

// Admit makes a function's equation available.
func (r *Rewriter) Admit(rec *Recursion) { r.recursions[rec.Step.Terminates] = rec }

// Recursion returns what was admitted for f, or nil.
func (r *Rewriter) Recursion(f *logic.Func) *Recursion { return r.recursions[f] }

// Hide keeps the functions that hidden picks from being unfolded. It may be nil.
func (r *Rewriter) Hide(hidden func(*logic.Func) bool) { r.hidden = hidden }

// HasEquation reports whether calls of f can ever be unfolded.
func (r *Rewriter) HasEquation(f *logic.Func) bool {
	return f.Body != nil && (f.Evident() || r.recursions[f] != nil) && (r.hidden == nil || !r.hidden(f))
}

// Inlined reports whether every call of f is unfolded. A function with many
// cases keeps its name until they are decided, so that lemmas can speak of it.
func (r *Rewriter) Inlined(f *logic.Func) bool {
	const maxCases = 4
	inlined, ok := r.inlined[f]
	if !ok && f.Body != nil && len(f.Sites) == 0 && f.Structural < 0 {
		cases := logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Case && len(t.Args) > 3 }, f.Body)
		inlined = f.Kind == logic.Lambda || len(cases) <= maxCases
		r.inlined[f] = inlined
	}
	return inlined && (!r.closed[f] || slices.Contains(r.opened, f))
}

// An Obstacle is what keeps a call from unfolding.
type Obstacle struct {
	// On is a Bool, or a value of a datatype, whose case is not known.
	On *logic.Term
	// Partway says that some test before it was decided.
	Partway bool
}

// Obstacle returns what blocks a call whose arguments are normal. On is nil if
// nothing does, or if no case analysis would help.
func (r *Rewriter) Obstacle(call *logic.Term) Obstacle {
	r.fuel, r.used = maxFuel, r.used[:0]
	_, o := r.unfold(call)
	return o
}

// unfold returns the body of a call, cut down to the arm that it takes, if that
// is progress. Otherwise it says what is in the way.
func (r *Rewriter) unfold(call *logic.Term) (*logic.Term, Obstacle) {
	f, args := logic.Callee(call)
	if f == nil || !r.HasEquation(f) || r.Closed(f) && !call.Ground {
		return nil, Obstacle{}
	}
	at := func(t *logic.Term) *logic.Term {
		r.meter.Spend(int(min(t.Size, 200)))
		return r.w.Subst(t, f.Params, args)
	}
	rec := r.recursions[f]
	if rec != nil {
		if inside := r.norm(at(rec.Step.Formula)); inside != r.w.True {
			return nil, r.obstacle(inside, false)
		}
	}
	body, partway := f.Body, false
	for !r.Inlined(f) && (body.Op == logic.Case || body.Op == logic.Ite) {
		if body.Op == logic.Case && r.Whole(body.Args[0].Sort) && !body.Args[0].Sort.Recursive() {
			body = body.Args[1]
			continue
		}
		test := r.norm(at(body.Args[0]))
		if arm := Taken(body, test); arm != nil {
			body, partway = arm, true
			continue
		}
		if body.Op == logic.Case && isPath(body.Args[0]) || !r.consumes(f, args) {
			return nil, r.obstacle(test, partway)
		}
		break
	}
	for _, path := range r.matchedPaths(f, body) {
		if test := r.norm(at(path)); test.Op != logic.Ctor {
			return nil, r.obstacle(test, partway)
		}
	}
	if !r.Inlined(f) && !r.consumes(f, args) {
		// Nothing bounds the unfolding but that each call is certain to be made.
		for _, site := range f.Sites {
			if guard := r.norm(at(site.Guard)); guard.Op != logic.Bool {
				return nil, r.obstacle(guard, partway)
			}
		}
	}
	r.use(Because(check.Fact{Rule: check.Unfold, Term: call}))
	return at(body), Obstacle{}
}

// matchedPaths returns the parts of parameters that body, an arm of f, is sure
// to match on further down.
func (r *Rewriter) matchedPaths(f *logic.Func, body *logic.Term) (paths []*logic.Term) {
	if !r.Inlined(f) {
		logic.Walk(body, func(t *logic.Term) bool {
			if t.Op == logic.Case && isPath(t.Args[0]) && t.Args[0].Sort.Recursive() {
				paths = append(paths, t.Args[0])
			}
			return t.Branches && t.Op != logic.Case && t.Op != logic.Ite && t.Op != logic.Sel
		})
	}
	if r.closed != nil && f.Structural >= 0 {
		// So are the parts that it recurs on, for cases on those would unfold it again.
		logic.Walk(body, func(t *logic.Term) bool {
			if t.Op == logic.Case && slices.ContainsFunc(f.Sites, func(s logic.Site) bool { return s.Args[f.Structural] == t.Args[0] }) {
				paths = append(paths, t.Args[0])
			}
			return t.Branches && t.Op != logic.Case && t.Op != logic.Sel
		})
	}
	return paths
}

func (r *Rewriter) obstacle(test *logic.Term, partway bool) Obstacle {
	if inner := r.SplitPoint(test); inner != nil {
		test = inner
	}
	if test.Op == logic.Bool {
		return Obstacle{}
	}
	return Obstacle{test, partway}
}

// isPath reports whether t is a parameter or a part of one.
func isPath(t *logic.Term) bool {
	for t.Op == logic.Sel {
		t = t.Args[0]
	}
	return t.Op == logic.Var
}

// consumes reports whether unfolding f on args uses up a constructor, so that
// it cannot go on for ever.
func (r *Rewriter) consumes(f *logic.Func, args []*logic.Term) bool {
	if f.Structural >= 0 {
		return args[f.Structural].Op == logic.Ctor
	}
	rec := r.recursions[f]
	if rec == nil {
		return true // f is not recursive
	}
	vars := logic.Vars(rec.Step.Measure...)
	return len(vars) > 0 && !slices.ContainsFunc(vars, func(v *logic.Term) bool {
		computed := func(site logic.Site) bool {
			return logic.Any(site.Args[v.N], func(t *logic.Term) bool { return t.Op == logic.Call || t.Op == logic.Apply || t.Op == logic.Add })
		}
		return !v.Sort.Recursive() || args[v.N].Op != logic.Ctor || slices.ContainsFunc(f.Sites, computed)
	})
}
