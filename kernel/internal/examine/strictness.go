package examine

import (
	"context"
	"errors"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
)

// maxConnectives bounds the search for the connective at fault.
const maxConnectives = 32

// warnOfStrictConnective explains the runtime error of c's property i, if it
// comes of and or or evaluating both sides (SPEC §3). It does not guess: it
// runs the failing case again with connectives that stop early.
func (x *Examiner) warnOfStrictConnective(ctx context.Context, c *Candidate, i int) {
	cured := func(lazy func(*o1.Prim) bool) bool {
		err := rerun(ctx, shortCircuited{x.env, lazy}, c.ID, i, c.Tests[i].result.Inputs)
		return ctx.Err() == nil && !errors.Is(err, c.Tests[i].result.Fault)
	}
	f, err := o1.LookupFunc(x.env, c.ID)
	if err != nil || !cured(func(*o1.Prim) bool { return true }) {
		return
	}
	var at o1.Term
	op, tries := "`and` and `or` evaluate", 0
	for _, root := range []o1.Term{f.Props[i].Body, f.Body} {
		o1.Inspect(root, func(t o1.Term) bool {
			if p := connective(t); p != nil && at == nil {
				tries++
				if cured(func(q *o1.Prim) bool { return q == p }) {
					at, op = p, "`"+string(p.Op)+"` evaluates"
				}
			}
			return tries < maxConnectives
		})
	}
	c.Warn(at, "property %s fails with %q because %s both sides (§3), so the left does not guard the right", c.Tests[i].Name, c.Tests[i].result.Fault, op).
		Hint = "use `if`: write (if A B false) for (and A B), and (if A true B) for (or A B)"
}

// rerun runs property i of the function id on one input.
func rerun(ctx context.Context, defs o1.Defs, id o1.ID, i int, inputs []eval.Value) error {
	f, err := o1.LookupFunc(defs, id)
	if err != nil {
		return err
	}
	compiler := eval.NewCompiler(defs)
	self, err := compiler.Function(id)
	if err != nil {
		return err
	}
	program, err := compiler.Compile(f.Props[i].Body, len(inputs), self)
	if err != nil {
		return err
	}
	_, err = eval.NewMachine().Run(ctx, program, inputs...)
	return err
}

// connective returns t if it is an and or an or.
func connective(t o1.Term) *o1.Prim {
	if p, ok := t.(*o1.Prim); ok && (p.Op == o1.OpAnd || p.Op == o1.OpOr) {
		return p
	}
	return nil
}

// shortCircuited serves definitions with the lazy connectives turned into ifs.
type shortCircuited struct {
	defs o1.Defs
	lazy func(*o1.Prim) bool
}

func (s shortCircuited) Def(id o1.ID) (o1.Def, error) {
	def, err := s.defs.Def(id)
	f, ok := def.(*o1.Func)
	if !ok {
		return def, err
	}
	rewritten := &o1.Func{TypeVars: f.TypeVars, Type: f.Type, Body: s.rewrite(f.Body)}
	for _, p := range f.Props {
		rewritten.Props = append(rewritten.Props, o1.Prop{Binders: p.Binders, Body: s.rewrite(p.Body)})
	}
	return rewritten, nil
}

func (s shortCircuited) rewrite(t o1.Term) o1.Term {
	kids := o1.Children(t)
	for i, kid := range kids {
		kids[i] = s.rewrite(kid)
	}
	switch p := connective(t); {
	case p == nil || !s.lazy(p):
		return o1.Rebuild(t, kids)
	case p.Op == o1.OpAnd:
		return &o1.If{Cond: kids[0], Then: kids[1], Else: &o1.Bool{Value: false}}
	default:
		return &o1.If{Cond: kids[0], Then: &o1.Bool{Value: true}, Else: kids[1]}
	}
}
