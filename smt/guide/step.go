package guide

import (
	"math/big"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
)

// A step is one of a proof, elaborated. One with no field but its form is auto.
type step struct {
	form  *syntax.Form
	scope syntax.Scope

	sequence []*step
	use      *use
	hide     o1.ID
	unfold   o1.Term
	have     o1.Term // proven by branches[0]
	// cases is a tree of matches, ifs and lets. Its leaves are numbers of branches.
	cases    o1.Term
	branches []*step
}

// A use makes a claim known: at some arguments, or wherever the prover sees fit.
type use struct {
	form  *syntax.Form
	claim *statement
	call  o1.Term // of the claim's predicate; nil if there are no arguments to give
}

// Bounds on one proof. Each case repeats the steps that follow it.
const (
	maxNesting = 500
	maxCases   = 4096
)

// elaborate reads the steps of an item.
func (g *Guide) elaborate(it *item) (err error) {
	r := &stepReader{Guide: g, item: it}
	parts, first := it.form.Items, map[Kind]int{Lemma: 5, Proof: 3, Termination: 3, Tested: 3}[it.kind]
	if it.kind == Termination {
		_, err = r.decreases(parts[2], it.scope)
	}
	it.body = &step{form: parts[1], scope: it.scope}
	if err == nil && first < len(parts) {
		it.body, err = r.step(parts[first], it.scope)
	}
	return err
}

type stepReader struct {
	*Guide
	*item
	depth, cases int
}

func (r *stepReader) step(form *syntax.Form, in syntax.Scope) (*step, error) {
	r.depth++
	defer func() { r.depth-- }()
	s := &step{form: form, scope: in}
	switch head := form.Head(); {
	case r.depth > maxNesting:
		return nil, r.file.Errorf(form.Span, "steps are nested over %d deep", maxNesting)
	case form.Kind == syntax.Atom && form.Text == "auto":
		return s, nil
	case head == "do":
		return r.each(s, r.step)
	case head == "use":
		return r.each(s, r.use)
	case head == "unfold":
		return r.each(s, r.unfold)
	case head == "hide":
		return r.each(s, r.hide)
	case head == "decreases":
		return r.decreases(form, in)
	case head == "have" && shaped(form, true, nil, nil):
		return r.have(s)
	case head == "if" && shaped(form, false, nil, nil, nil):
		return r.branch(s)
	case head == "let" && shaped(form, false, nil, nil):
		return r.let(s)
	case head == "match":
		tree, leaves, err := r.env.Cases(r.file, form, in)
		return r.withBranches(s, tree, leaves, err)
	}
	return nil, hinted(r.file.Errorf(form.Span, "this is no step of a proof"),
		"write auto, (use ...), (have CLAIM STEP?), (if COND STEP STEP), (match ...), (let (x Type EXPR) STEP), (do ...), (decreases ...), (unfold ...) or (hide ...)")
}

// each makes s the sequence of its operands.
func (r *stepReader) each(s *step, read func(*syntax.Form, syntax.Scope) (*step, error)) (*step, error) {
	for _, operand := range s.form.Items[1:] {
		next, err := read(operand, s.scope)
		if err != nil {
			return nil, err
		}
		s.sequence = append(s.sequence, next)
	}
	return s, nil
}

func (r *stepReader) use(form *syntax.Form, in syntax.Scope) (*step, error) {
	name := form
	if form.Head() != "" {
		name = form.Items[0]
	}
	s, err := r.Guide.usable(name.Text)
	switch {
	case err != nil:
		return nil, err
	case s == nil || name.Kind != syntax.Atom:
		return nil, r.unknownClaim(r.file, name)
	case s.claim.Body == nil:
		return nil, r.file.Errorf(name.Span, "%s has a mistake, so it cannot be used", name.Text)
	case s.by != nil && s.by.kind == Tested:
		return nil, r.file.Errorf(name.Span, "%s is only tested, so it is no lemma", name.Text)
	case s == r.item.statement && name == form:
		return nil, hinted(r.file.Errorf(form.Span, "a claim can use itself only at smaller arguments"), "write ("+name.Text+" ...)")
	}
	u := &use{form: form, claim: s}
	r.uses = append(r.uses, u)
	if name == form {
		return &step{form: form, scope: in, use: u}, nil
	}
	call, head := *form, *name
	head.Text = callable(s.label)
	call.Items = slices.Concat([]*syntax.Form{&head}, form.Items[1:])
	args := form.Items[1:]
	if len(args) > 0 && args[0].Kind == syntax.Brack {
		args = args[1:]
	}
	if len(args) != len(s.claim.Binders) {
		return nil, r.file.Errorf(form.Span, "%s needs one argument for each binder: %d, not %d", s.label, len(s.claim.Binders), len(args))
	}
	expr, err := r.env.Expr(r.file, &call, in, o1.BoolType)
	if err != nil {
		return nil, err
	}
	u.call = expr.Term
	return &step{form: form, scope: in, use: u}, nil
}

func (r *stepReader) unfold(form *syntax.Form, in syntax.Scope) (*step, error) {
	expr, err := r.env.Expr(r.file, form, in, nil)
	if err != nil {
		return nil, err
	}
	head, _ := o1.Spine(expr.Term)
	if _, named := head.(*o1.Ref); !named {
		return nil, r.file.Errorf(form.Span, "only a call of a named function can be unfolded")
	}
	return &step{form: form, scope: in, unfold: expr.Term}, nil
}

func (r *stepReader) hide(form *syntax.Form, in syntax.Scope) (*step, error) {
	s := &step{form: form, scope: in}
	_, _, err := r.Guide.function(r.file, form, &s.hide)
	return s, err
}

// decreases sets the measure, which is over the binders wherever it stands.
func (r *stepReader) decreases(form *syntax.Form, in syntax.Scope) (*step, error) {
	if r.measureAt != nil && r.measureAt != form || len(form.Items) == 1 {
		return nil, r.file.Errorf(form.Span, "a proof has one measure, of one or more parts")
	}
	r.measureAt, r.measure = form, nil
	for _, part := range form.Items[1:] {
		expr, err := r.env.Expr(r.file, part, r.item.scope, nil)
		if err != nil {
			return nil, err
		}
		if _, isData := expr.Type.(*o1.DataType); !isData && expr.Type != o1.Type(o1.IntType) {
			return nil, r.file.Errorf(part.Span, "a measure is an Int, or a value of a recursive datatype")
		}
		r.measure = append(r.measure, expr)
	}
	return &step{form: form, scope: in}, nil
}

func (r *stepReader) have(s *step) (*step, error) {
	claim, err := r.env.Expr(r.file, s.form.Items[1], s.scope, o1.BoolType)
	if err != nil {
		return nil, err
	}
	s.have, s.branches = claim.Term, []*step{{form: s.form.Items[1], scope: s.scope}}
	if len(s.form.Items) == 3 {
		s.branches[0], err = r.step(s.form.Items[2], s.scope)
	}
	return s, err
}

func leaf(i int) o1.Term { return &o1.Int{Value: big.NewInt(int64(i))} }

func (r *stepReader) branch(s *step) (*step, error) {
	parts := s.form.Items
	cond, err := r.env.Expr(r.file, parts[1], s.scope, o1.BoolType)
	if err != nil {
		return nil, err
	}
	leaves := []shorthand.Leaf{{Body: parts[2], Scope: s.scope}, {Body: parts[3], Scope: s.scope}}
	return r.withBranches(s, &o1.If{Cond: cond.Term, Then: leaf(0), Else: leaf(1)}, leaves, nil)
}

// let reads (let (x Type EXPR) STEP), or the same with several bindings in brackets.
func (r *stepReader) let(s *step) (*step, error) {
	bindings := s.form.Items[1:2]
	if bindings[0].Kind == syntax.Brack {
		bindings = bindings[0].Items
	}
	inner, tree := s.scope, leaf(0)
	hole := &tree
	for _, binding := range bindings {
		if binding.Head() == "" || len(binding.Items) != 3 || !syntax.IsSymbol(binding.Head()) {
			return nil, r.file.Errorf(binding.Span, "a binding must be (x Type EXPR)")
		}
		t, err := r.env.Type(r.file, binding.Items[1], inner.TypeVars)
		if err != nil {
			return nil, err
		}
		bound, err := r.env.Expr(r.file, binding.Items[2], inner, t)
		if err != nil {
			return nil, err
		}
		let := &o1.Let{Type: t, Bound: bound.Term, Body: leaf(0)}
		*hole, hole = let, &let.Body
		inner.Locals = append(slices.Clip(inner.Locals), syntax.Local{Name: binding.Head(), Type: t})
	}
	return r.withBranches(s, tree, []shorthand.Leaf{{Body: s.form.Items[2], Scope: inner}}, nil)
}

func (r *stepReader) withBranches(s *step, tree o1.Term, leaves []shorthand.Leaf, err error) (*step, error) {
	s.cases, s.branches = tree, make([]*step, len(leaves))
	r.cases += len(leaves)
	if r.cases > maxCases {
		return nil, r.file.Errorf(s.form.Span, "this proof has over %d cases", maxCases)
	}
	for i := 0; i < len(leaves) && err == nil; i++ {
		s.branches[i], err = r.step(leaves[i].Body, leaves[i].Scope)
	}
	return s, err
}
