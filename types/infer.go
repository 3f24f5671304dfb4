package types

import "github.com/oath/oath/o1"

// A solution is the vector S of SPEC §2.1. An unsolved entry is nil.
type solution struct {
	types    []o1.Type
	unsolved int
}

func newSolution(typeVars int) solution {
	return solution{types: make([]o1.Type, typeVars), unsolved: typeVars}
}

// match is the one-sided match of a pattern against a concrete type. It never
// fails: the first binding stays, and checking afterwards finds any conflict.
func (s *solution) match(pattern, concrete o1.Type) {
	if s.unsolved == 0 || concrete == nil {
		return
	}
	switch p := pattern.(type) {
	case o1.TypeVar:
		if s.types[p] == nil {
			s.types[p] = concrete
			s.unsolved--
		}
	case *o1.FunType:
		if g, ok := concrete.(*o1.FunType); ok {
			s.match(p.Dom, g.Dom)
			s.match(p.Cod, g.Cod)
		}
	case *o1.DataType:
		if g, ok := concrete.(*o1.DataType); ok && g.ID == p.ID {
			for i, arg := range p.Args {
				s.match(arg, g.Args[i])
			}
		}
	case *o1.RecordType:
		if g, ok := concrete.(*o1.RecordType); ok && len(g.Fields) == len(p.Fields) {
			for i, f := range p.Fields {
				s.match(f.Type, g.Fields[i].Type)
			}
		}
	}
}

// A generic is a call or a constructor whose type arguments are omitted.
type generic struct {
	term, head o1.Term // the whole, and the node that takes the type arguments
	args       []o1.Term
	params     []o1.Type // a pattern for each argument
	result     o1.Type   // a pattern for the whole
	solution
	tried []typed // the first arguments, as far as solving has needed them
	why   *Error  // set once the arguments alone have proved too little
}

// solve matches the result against want, then each parameter against its
// argument if that synthesizes. It stops once nothing is unsolved: the rest
// can be checked straight away.
func (c *checker) solve(g *generic, want o1.Type) typed {
	g.match(g.result, want)
	for i := len(g.tried); i < len(g.args) && g.unsolved > 0; i++ {
		g.tried = append(g.tried, c.visit(g.args[i], nil))
		g.match(g.params[i], g.tried[i].typ)
	}
	if g.unsolved > 0 {
		return c.unsolved(g, want)
	}
	c.account(g.types)
	if g.why != nil {
		g.why.TypeArgs = g.types
	}
	result := c.resultType(g, want)
	args := make([]o1.Term, len(g.args))
	for i, arg := range g.args {
		if param := o1.Subst(g.params[i], g.types); i < len(g.tried) {
			args[i] = c.meet(arg, g.tried[i], param).term
		} else {
			args[i] = c.check(arg, param)
		}
	}
	return typed{term: g.backfill(args), typ: result}
}

func (c *checker) resultType(g *generic, want o1.Type) o1.Type {
	result := o1.Subst(g.result, g.types)
	if want == nil {
		return result
	}
	c.meet(g.term, typed{typ: result}, want)
	return want
}

// unsolved waits for an expected type, or refuses g if it has had one.
func (c *checker) unsolved(g *generic, want o1.Type) typed {
	if g.why == nil {
		g.why = newError(Ambiguous, g.head, "cannot infer the type arguments here")
	}
	// Writing out the arguments of (Nil) settles (length (Nil)). Writing out
	// those of length does not.
	why := g.why
	if p := firstPending(g.tried...); p != nil {
		why = p.why
	}
	if want == nil {
		return postpone(g.term, why, func(want o1.Type) typed { return c.solve(g, want) })
	}
	if ctor, ok := g.head.(*o1.Ctor); ok {
		// The expected type would have solved everything, had it been this datatype.
		e := newError(Mismatch, ctor, "expected %v, got a %v", want, ctor.Data)
		e.Want = want
		panic(bailout{e})
	}
	for i, arg := range g.tried {
		if arg.typ != nil && !sameHead(g.params[i], arg.typ) {
			panic(rejectType(Mismatch, g.args[i], arg.typ, "expected %[2]v, got %[1]v", o1.Subst(g.params[i], g.known())))
		}
	}
	panic(bailout{why})
}

// known returns the solution so far, with a hole for what is unsolved.
func (s *solution) known() []o1.Type {
	types := make([]o1.Type, len(s.types))
	for i, t := range s.types {
		types[i] = t
		if t == nil {
			types[i] = hole
		}
	}
	return types
}

// sameHead reports whether the outermost part of concrete fits pattern.
func sameHead(pattern, concrete o1.Type) bool {
	switch p := pattern.(type) {
	case *o1.FunType:
		_, ok := concrete.(*o1.FunType)
		return ok
	case *o1.DataType:
		g, ok := concrete.(*o1.DataType)
		return ok && g.ID == p.ID
	case *o1.RecordType:
		_, ok := concrete.(*o1.RecordType)
		return ok
	case o1.Basic:
		return pattern == concrete
	}
	return true
}

func (g *generic) backfill(args []o1.Term) o1.Term {
	switch head := g.head.(type) {
	case *o1.Ctor:
		return &o1.Ctor{Data: head.Data, Index: head.Index, TypeArgs: g.types, Args: args}
	case *o1.Ref:
		return o1.Apply(&o1.Ref{ID: head.ID, TypeArgs: g.types}, args...)
	}
	return o1.Apply(&o1.Self{TypeArgs: g.types}, args...)
}
