package analysis

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/oath/oath/o1"
)

// A position is the place of a node in a function's body.
type position struct {
	term   o1.Term
	parent *position
	child  int // its index among the parent's children
}

// replace returns the body with t at p. Only the path to p is copied.
func (p *position) replace(t o1.Term) o1.Term {
	for ; p.parent != nil; p = p.parent {
		kids := o1.Children(p.parent.term)
		kids[p.child] = t
		t = o1.Rebuild(p.parent.term, kids)
	}
	return t
}

// A typing is what is known of whether a change keeps a function well typed.
// Most changes show it on their face, and only the rest go through the gate.
type typing uint8

const (
	wellTyped typing = iota
	illTyped
	undecided
)

// interchangeable is the typing of a swap of arguments i and j, where the
// parameters have the given types. An argument has exactly the type of its
// parameter.
func interchangeable(params []o1.Type, i, j int) typing {
	switch {
	case j >= len(params):
		return undecided
	case o1.EqualTypes(params[i], params[j]):
		return wellTyped
	}
	return illTyped
}

// A candidate is a mutant that may yet prove ill typed, or a duplicate.
type candidate struct {
	Mutant
	typing typing
}

// A catalog lists the changes of SPEC §6.3 to one function, in order.
type catalog struct {
	defs       o1.Defs
	original   *o1.Func
	candidates []candidate
}

func (c *catalog) add(at *position, typing typing, change change, format string, args ...any) {
	if typing == illTyped {
		return
	}
	m := Mutant{Description: fmt.Sprintf(format, args...), original: c.original, at: at, change: change}
	c.candidates = append(c.candidates, candidate{m, typing})
}

// visit lists the changes to the node at a position, then those below it.
func (c *catalog) visit(at *position) (err error) {
	switch t := at.term.(type) {
	case *o1.Prim:
		c.primitive(at, t)
	case *o1.Int:
		c.literal(at, t.Value)
	case *o1.If:
		c.add(at, wellTyped, swapped(t, 1, 2), "swapped if branches")
	case *o1.App:
		err = c.call(at, t)
	case *o1.Ctor:
		err = c.constructor(at, t)
	case *o1.Match:
		err = c.match(at, t)
	}
	for i, kid := range o1.Children(at.term) {
		if err == nil {
			err = c.visit(&position{kid, at, i})
		}
	}
	return err
}

// A change builds the node that a mutant has in place of the original's. It is
// built when needed: a match of n arms has n²/2 swaps, each of n arms.
type change func() o1.Term

func to(t o1.Term) change { return func() o1.Term { return t } }

// swapped exchanges the children i and j of t.
func swapped(t o1.Term, i, j int) change {
	return func() o1.Term {
		kids := o1.Children(t)
		kids[i], kids[j] = kids[j], kids[i]
		return o1.Rebuild(t, kids)
	}
}

var substitutions = [...]struct{ from, to o1.Op }{
	{o1.OpAdd, o1.OpSub}, {o1.OpSub, o1.OpAdd},
	{o1.OpMul, o1.OpAdd}, {o1.OpDiv, o1.OpMul}, {o1.OpMod, o1.OpDiv},
	{o1.OpLess, o1.OpLessEq}, {o1.OpLessEq, o1.OpLess},
	{o1.OpAnd, o1.OpOr}, {o1.OpOr, o1.OpAnd},
}

func (c *catalog) primitive(at *position, t *o1.Prim) {
	for _, s := range substitutions {
		if s.from == t.Op {
			c.add(at, wellTyped, to(&o1.Prim{Op: s.to, Args: t.Args}), "%s → %s", s.from, s.to)
		}
	}
	switch t.Op {
	case o1.OpSub, o1.OpDiv, o1.OpMod, o1.OpLess, o1.OpLessEq:
		c.add(at, wellTyped, swapped(t, 0, 1), "swapped operands of %s", t.Op)
	}
}

func (c *catalog) literal(at *position, old *big.Int) {
	one := big.NewInt(1)
	for _, n := range []*big.Int{new(big.Int).Add(old, one), new(big.Int).Sub(old, one), new(big.Int)} {
		if n.Cmp(old) != 0 {
			c.add(at, wellTyped, to(&o1.Int{Value: n}), "literal %v → %v", old, n)
		}
	}
}

// call lists the changes to an application. They apply at every node of a
// chain, the partial ones too.
func (c *catalog) call(at *position, t *o1.App) error {
	head, args := o1.Spine(t)
	if inner, ok := t.Fn.(*o1.App); ok {
		params, err := c.parameters(head)
		if err != nil {
			return err
		}
		last := len(args) - 1
		c.add(at, interchangeable(params, last-1, last), to(o1.Apply(inner.Fn, t.Arg, inner.Arg)), "swapped call arguments")
	}
	if _, recursive := head.(*o1.Self); recursive {
		for i, arg := range args {
			c.add(at, undecided, to(arg), "recursive call → its argument %d", i)
		}
	}
	return nil
}

// parameters returns the parameter types of head, if it names a definition.
func (c *catalog) parameters(head o1.Term) (params []o1.Type, err error) {
	callee := c.original
	switch head := head.(type) {
	case *o1.Self:
	case *o1.Ref:
		callee, err = o1.LookupFunc(c.defs, head.ID)
		if err != nil {
			return nil, err
		}
	default:
		return nil, nil
	}
	params, _ = o1.SplitArrow(o1.Subst(callee.Type, o1.Annotations(head)))
	return params, nil
}

func (c *catalog) constructor(at *position, t *o1.Ctor) error {
	if len(t.Args) < 2 {
		return nil
	}
	data, err := o1.LookupData(c.defs, t.Data)
	if err != nil {
		return err
	}
	fields := data.Fields(&o1.DataType{ID: t.Data, Args: t.TypeArgs}, t.Index)
	for i := range len(t.Args) - 1 {
		c.add(at, interchangeable(fields, i, i+1), swapped(t, i, i+1), "swapped constructor arguments %d,%d", i, i+1)
	}
	return nil
}

// match lists the changes to a match. An arm moves with its variable indices
// as they are, so it keeps its type if it gets the same fields, and otherwise
// may do so by chance.
func (c *catalog) match(at *position, t *o1.Match) error {
	data, err := o1.LookupData(c.defs, t.Data)
	if err != nil {
		return err
	}
	for i, fields := range data.Ctors {
		for j := i + 1; j < len(data.Ctors); j++ {
			typing := undecided
			if slices.EqualFunc(fields, data.Ctors[j], o1.EqualTypes) {
				typing = wellTyped
			}
			c.add(at, typing, swapped(t, 1+i, 1+j), "swapped match arms %d,%d", i, j)
		}
	}
	for i, fields := range data.Ctors {
		if len(fields) == 0 {
			c.add(at, wellTyped, to(t.Arms[i]), "match collapsed to arm %d", i)
		}
	}
	return nil
}
