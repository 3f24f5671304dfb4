package guide

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt/internal/propose"
	"github.com/oath/oath/smt/internal/trusted/claim"
)

var usage = map[Kind]string{
	Lemma:       "(lemma NAME [tyvars] [(x Type) ...] CLAIM STEP?)",
	Proof:       "(proof FUNC.PROP [x ...] STEP)",
	Termination: "(terminates FUNC (decreases EXPR ...) STEP?)",
	Tested:      `(tested FUNC.PROP "reason")`,
}

// shaped reports whether the operands of a form are of the given kinds, where nil
// allows any. The last may be missing if it is optional.
func shaped(form *syntax.Form, optional bool, kinds ...*syntax.Kind) bool {
	operands := form.Items[1:]
	if optional && len(operands) == len(kinds)-1 {
		kinds = kinds[:len(operands)]
	}
	return slices.EqualFunc(operands, kinds, func(f *syntax.Form, k *syntax.Kind) bool { return k == nil || f.Kind == *k })
}

var atom, list, brackets, quoted = new(syntax.Atom), new(syntax.List), new(syntax.Brack), new(syntax.String)

// declare reads the head of a form, so that any other can use its claim.
func (g *Guide) declare(it *item) error {
	switch form := it.form; {
	case it.kind == Lemma && shaped(form, true, atom, brackets, brackets, nil, nil):
		return g.declareLemma(it)
	case it.kind == Proof && shaped(form, false, atom, brackets, nil), it.kind == Tested && shaped(form, false, atom, quoted):
		return g.declareProperty(it)
	case it.kind == Termination && shaped(form, true, atom, list, nil) && form.Items[2].Head() == "decreases":
		return g.declareTermination(it)
	}
	return it.file.Errorf(it.form.Span, "this must be %s", usage[it.kind])
}

func (g *Guide) declareLemma(it *item) error {
	parts := it.form.Items
	it.name = parts[1].Text
	if other, _ := g.statement(it.name); other != nil || !syntax.IsSymbol(it.name) {
		return it.file.Errorf(parts[1].Span, "%s cannot name a lemma: it is a number, or names another claim", it.name)
	}
	it.statement = &statement{label: it.name, by: it}
	g.claims[it.name] = it.statement
	for _, v := range parts[2].Items {
		if v.Kind != syntax.Atom || slices.Contains(it.scope.TypeVars, v.Text) {
			return it.file.Errorf(v.Span, "each type variable must be a name of its own")
		}
		it.scope.TypeVars = append(it.scope.TypeVars, v.Text)
	}
	stated := claim.Claim{TypeVars: len(it.scope.TypeVars)}
	for _, binder := range parts[3].Items {
		if binder.Kind != syntax.List || len(binder.Items) != 2 {
			return it.file.Errorf(binder.Span, "a binder must be (x Type)")
		}
		t, err := g.env.Type(it.file, binder.Items[1], it.scope.TypeVars)
		err = cmp.Or(it.bind(binder.Items[0], t), err)
		if err != nil {
			return err
		}
		stated.Binders = append(stated.Binders, t)
	}
	body, err := g.env.Expr(it.file, parts[4], it.scope, o1.BoolType)
	if err != nil {
		return err
	}
	stated.Body = body.Term
	return g.state(it.statement, stated)
}

func (it *item) bind(name *syntax.Form, t o1.Type) error {
	if name.Kind != syntax.Atom || !syntax.IsSymbol(name.Text) {
		return it.file.Errorf(name.Span, "a binder needs a name")
	}
	it.scope.Locals = append(it.scope.Locals, syntax.Local{Name: name.Text, Type: t})
	return nil
}

// state gives s its claim, and makes that callable under a name that no function has.
func (g *Guide) state(s *statement, stated claim.Claim) error {
	id, err := o1.Hash(stated.Predicate())
	if err == nil {
		s.claim = stated
		g.memory.SetDef(id, stated.Predicate())
		g.memory.Bind(callable(s.label), id)
	}
	return err
}

func callable(label string) string { return "‹" + label + "›" }

// statement returns the lemma or the property that has a name, or nil.
func (g *Guide) statement(name string) (*statement, error) {
	if s := g.claims[name]; s != nil {
		return s, nil
	}
	ref, ok := propose.Prop(g.program.Env, name)
	if !ok {
		return nil, nil
	}
	prop, err := claim.Detach(g.env, ref)
	if err != nil {
		return nil, err
	}
	g.claims[name] = &statement{label: name, ref: ref}
	return g.claims[name], g.state(g.claims[name], claim.Claim{Prop: prop})
}

// unknownClaim is the error for a name that is no lemma or property.
func (g *Guide) unknownClaim(file *syntax.File, name *syntax.Form) error {
	err := file.Errorf(name.Span, "no lemma or property is called %s", name.Text)
	err.Unknown = name.Text
	names := slices.Sorted(maps.Keys(g.claims))
	function, _, _ := strings.Cut(name.Text, ".")
	if id, missing := g.program.Env.Resolve(function); missing == nil {
		for i := 0; ; i++ {
			ref := o1.PropRef{Def: id, Prop: i}
			if _, missing := claim.Detach(g.env, ref); missing != nil {
				break
			}
			names = append(names, function+"."+propose.PropLabel(g.env, function, ref))
		}
	}
	if near := text.Nearest(name.Text, names); near != "" {
		err.Hint = "did you mean " + near + "?"
	}
	return err
}

func (g *Guide) declareProperty(it *item) error {
	parts := it.form.Items
	it.name = parts[1].Text
	s, err := g.statement(it.name)
	switch {
	case err != nil:
		return err
	case s == nil:
		return g.unknownClaim(it.file, parts[1])
	case s.by != nil:
		return it.file.Errorf(parts[1].Span, "%s has a %s form already, at %s", it.name, s.by.kind, s.by.file.Pos(s.by.form.Span))
	}
	it.statement, s.by = s, it
	if it.kind == Tested {
		it.reason = parts[2].Text
		return nil
	}
	if len(parts[2].Items) != len(s.claim.Binders) {
		return it.file.Errorf(parts[2].Span, "%s needs one name for each binder: %d, not %d", it.name, len(s.claim.Binders), len(parts[2].Items))
	}
	for i, name := range parts[2].Items {
		if err := it.bind(name, s.claim.Binders[i]); err != nil {
			return err
		}
	}
	return nil
}

func (g *Guide) declareTermination(it *item) (err error) {
	name := it.form.Items[1]
	it.name = name.Text
	f, meta, err := g.function(it.file, name, &it.function)
	if err != nil {
		return err
	}
	naming := meta.Naming(it.name)
	it.scope.TypeVars = slices.Concat(naming.TypeVars, make([]string, f.TypeVars))[:f.TypeVars]
	params, _ := o1.Params(f.Body)
	for i, name := range slices.Concat(naming.Params, make([]string, len(params)))[:len(params)] {
		it.scope.Locals = append(it.scope.Locals, syntax.Local{Name: name, Type: params[i]})
	}
	return nil
}

// function looks up one of the program's, or a ghost.
func (g *Guide) function(file *syntax.File, name *syntax.Form, id *o1.ID) (f *o1.Func, meta *o1.Meta, err error) {
	*id, err = g.env.Resolve(name.Text)
	if err == nil {
		f, err = o1.LookupFunc(g.env, *id)
	}
	if err == nil {
		meta, err = g.env.Meta(*id)
	}
	if err != nil || name.Kind != syntax.Atom {
		unknown := file.Errorf(name.Span, "no function is called %s", file.Source(name.Span))
		unknown.Unknown = name.Text
		return nil, nil, unknown
	}
	return f, meta, nil
}
