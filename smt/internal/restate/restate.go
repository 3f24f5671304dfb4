// Package restate writes formulas of the logic back as Oath source.
package restate

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt/internal/trial"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A Writer writes properties, and the functions of the logic's own that they need.
type Writer struct {
	// Definitions has a defn form for each size or helper written so far.
	Definitions []string

	w       *logic.World
	env     *o1.Memory
	defined map[*logic.Func]o1.ID // zero while its body is being written
	nodes   int
	err     error
}

// New returns a Writer that takes names from env.
func New(w *logic.World, env o1.Env) *Writer {
	return &Writer{w: w, env: o1.NewMemory(env), defined: map[*logic.Func]o1.ID{}}
}

// maxNodes bounds one form, since source cannot share subterms as terms do.
const maxNodes = 5000

var errNoSource = errors.New("the formula has no source text")

// Prop returns a prop form. It fails if the formula is too large, or needs the
// sizes of datatypes that contain each other, as Oath has no mutual recursion.
func (wr *Writer) Prop(name string, formula *logic.Term) (string, error) {
	wr.nodes, wr.err = maxNodes, nil
	vars := logic.Vars(formula)
	body := wr.term(formula, scope{}.bind(vars...))
	if wr.err != nil {
		return "", wr.err
	}
	binders, text := wr.print(syntax.Printer{Env: wr.env}, vars, body)
	return fmt.Sprintf("(prop %s %s %s)", name, binders, text), nil
}

func (wr *Writer) print(p syntax.Printer, vars []*logic.Term, body o1.Term) (binders, text string) {
	var names, all []string
	for i, v := range vars {
		names = append(names, fmt.Sprint("x", i))
		all = append(all, fmt.Sprintf("(%s %s)", names[i], p.Type(v.Sort.Type)))
	}
	return "[" + strings.Join(all, " ") + "]", p.Term(body, names...)
}

// A scope says which terms the local variables stand for.
type scope struct {
	levels map[*logic.Term]int
	depth  int
	self   *logic.Func
}

func (s scope) bind(ts ...*logic.Term) scope {
	inner := scope{map[*logic.Term]int{}, s.depth + len(ts), s.self}
	maps.Copy(inner.levels, s.levels)
	for i, t := range ts {
		inner.levels[t] = s.depth + i
	}
	return inner
}

func (wr *Writer) terms(ts []*logic.Term, s scope) []o1.Term {
	var out []o1.Term
	for _, t := range ts {
		out = append(out, wr.term(t, s))
	}
	return out
}

func prim(op o1.Op, args ...o1.Term) o1.Term { return &o1.Prim{Op: op, Args: args} }

var primitives = map[logic.Op]o1.Op{
	logic.Not: o1.OpNot, logic.Eq: o1.OpEq, logic.Le: o1.OpLessEq, logic.Add: o1.OpAdd, logic.Mul: o1.OpMul,
	logic.Div: o1.OpDiv, logic.Rem: o1.OpMod, logic.ToRat: o1.OpToRat, logic.Floor: o1.OpFloor,
}

func (wr *Writer) term(t *logic.Term, s scope) o1.Term {
	if level, ok := s.levels[t]; ok {
		return &o1.Var{Index: s.depth - 1 - level}
	}
	if wr.nodes--; wr.nodes < 0 || t.Op == logic.Var {
		wr.err = errNoSource
		return &o1.Bool{}
	}
	switch t.Op {
	case logic.Bool:
		return &o1.Bool{Value: t.N == 1}
	case logic.Int:
		return number(big.NewRat(t.N, 1), t.Sort)
	case logic.Num:
		return number(t.Value, t.Sort)
	case logic.Sel, logic.Case:
		return wr.match(t, s)
	case logic.Closure:
		x := wr.w.Var(math.MaxInt32-s.depth, t.Sort.Args[0])
		body := wr.w.Subst(t.Fn.Body, t.Fn.Params, append(slices.Clone(t.Args), x))
		return &o1.Lam{Param: x.Sort.Type, Body: wr.term(body, s.bind(x))}
	}
	args := wr.terms(t.Args, s)
	switch t.Op {
	case logic.Ctor:
		return t.Ctor.Build(args)
	case logic.Ite:
		return &o1.If{Cond: args[0], Then: args[1], Else: args[2]}
	case logic.Scale:
		return prim(o1.OpMul, number(big.NewRat(t.N, 1), t.Sort), args[0])
	case logic.Apply:
		return o1.Apply(args[0], args[1])
	case logic.Call:
		return wr.call(t.Fn, args, s)
	}
	for len(args) > 2 {
		args = append([]o1.Term{prim(o1.OpAdd, args[:2]...)}, args[2:]...)
	}
	return prim(primitives[t.Op], args...)
}

func number(v *big.Rat, s *logic.Sort) o1.Term {
	if !v.IsInt() {
		return &o1.Rat{Value: v}
	}
	if s.Kind == logic.RatSort {
		return prim(o1.OpToRat, &o1.Int{Value: v.Num()}) // a whole Rat prints as an Int
	}
	return &o1.Int{Value: v.Num()}
}

// match writes a Case or a Sel. The field of another constructor is unspecified,
// so any value will do for it.
func (wr *Writer) match(t *logic.Term, s scope) o1.Term {
	subject := t.Args[0]
	if record, ok := subject.Sort.Type.(*o1.RecordType); ok && t.Op == logic.Sel {
		return &o1.Field{Record: wr.term(subject, s), Name: record.Fields[t.N].Name}
	} else if ok {
		return wr.term(t.Args[1], s)
	}
	m := &o1.Match{Data: subject.Sort.Type.(*o1.DataType).ID, Scrutinee: wr.term(subject, s)}
	for i, c := range subject.Sort.Ctors {
		fields := make([]*logic.Term, len(c.Fields))
		for j := range fields {
			fields[j] = wr.w.Sel(c, j, subject)
		}
		switch {
		case t.Op == logic.Case:
			m.Arms = append(m.Arms, wr.term(t.Args[1+i], s.bind(fields...)))
		case c == t.Ctor:
			m.Arms = append(m.Arms, wr.term(t, s.bind(fields...)))
		default:
			m.Arms = append(m.Arms, trial.Least(t.Sort))
		}
	}
	return m
}

func (wr *Writer) call(f *logic.Func, args []o1.Term, s scope) o1.Term {
	switch {
	case f == s.self:
		return o1.Apply(&o1.Self{}, args...)
	case f.Kind == logic.Defined:
		return o1.Apply(&o1.Ref{ID: f.ID, TypeArgs: logic.Types(f.TypeArgs)}, args...)
	case f.Kind != logic.Opaque:
		return o1.Apply(&o1.Ref{ID: wr.define(f)}, args...)
	case len(args) > 0:
		return prim(o1.Op(f.Name), args...)
	}
	bits, _ := strconv.ParseUint(f.Name, 10, 64)
	return &o1.Float{Value: math.Float64frombits(bits)}
}

// define writes a size or a helper as a function, under a name that is free.
func (wr *Writer) define(f *logic.Func) o1.ID {
	if id, ok := wr.defined[f]; ok {
		if id.IsZero() {
			wr.err = errNoSource
		}
		return id
	}
	wr.defined[f] = o1.ID{}
	body := wr.term(f.Body, scope{self: f}.bind(f.Params...))
	if wr.err != nil {
		return o1.ID{}
	}
	stem := map[logic.FuncKind]string{logic.Size: "size", logic.Helper: "helper"}[f.Kind]
	var name string
	for n := 1; name == ""; n++ {
		if _, err := wr.env.Resolve(fmt.Sprint(stem, "-", n)); err != nil {
			name = fmt.Sprint(stem, "-", n)
		}
	}
	def := &o1.Func{Type: o1.Arrow(logic.Types(f.Operands()), f.Result.Type), Body: body}
	for _, p := range slices.Backward(f.Params) {
		def.Body = &o1.Lam{Param: p.Sort.Type, Body: def.Body}
	}
	wr.defined[f], wr.err = wr.env.Define(name, def, o1.Naming{})
	printer := syntax.Printer{Env: wr.env, Name: name}
	params, text := wr.print(printer, f.Params, body)
	wr.Definitions = append(wr.Definitions, fmt.Sprintf("(defn %s [] %s %s %s)", name, params, printer.Type(f.Result.Type), text))
	return wr.defined[f]
}
