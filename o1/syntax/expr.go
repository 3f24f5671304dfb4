package syntax

import (
	"github.com/oath/oath/o1"
	"github.com/oath/oath/types"
)

// An Expr is an expression that has passed the gate.
type Expr struct {
	Term   o1.Term // with every type argument filled in
	Type   o1.Type
	Source *SourceMap
}

// A Scope is what an expression may mention besides the names of its Env.
type Scope struct {
	TypeVars []string
	Locals   []Local // outermost first, so the last is variable 0
	SelfName string  // what the enclosing function is called, if there is one
	Self     *o1.Func
}

// A Local is a variable. One with no name cannot be mentioned.
type Local struct {
	Name string
	Type o1.Type
}

// ParseExpr reads src as a file of exactly one form. The error is an [*Error].
func ParseExpr(src string) (*File, error) {
	file, err := Parse("", []byte(src))
	if err != nil {
		return nil, err
	}
	switch n := len(file.Forms); {
	case n == 0:
		return nil, &Error{Stage: Reading, Message: "expected an expression, found nothing"}
	case n > 1:
		e := newElaborator(nil, file, file.Forms[0])
		return nil, unnamed(e.complete(e.errorf(file.Forms[1], "expected one expression, found %d", n).hint("a call is written in parentheses: (f x y)")))
	}
	return file, nil
}

// ElaborateExpr reads src as one closed expression and synthesizes its type.
// The error is an [*Error].
func ElaborateExpr(env o1.Env, src string) (*Expr, error) {
	file, err := ParseExpr(src)
	if err != nil {
		return nil, err
	}
	return ElaborateIn(env, file, file.Forms[0], Scope{}, nil)
}

// ElaborateIn turns a form of file into an expression that stands in a scope.
// It checks it against want or, if that is nil, synthesizes its type. The error
// is an [*Error].
func ElaborateIn(env o1.Env, file *File, form *Form, in Scope, want o1.Type) (*Expr, error) {
	e := newElaborator(env, file, form)
	e.enter(&place{in, want})
	var draft o1.Term
	if err := e.run(func() { draft = e.term(form) }); err != nil {
		return nil, unnamed(err)
	}
	term, typ, err := e.expr.infer(env, draft)
	if err != nil {
		return nil, unnamed(e.gateError(err))
	}
	e.source.draft, e.source.final = []o1.Term{draft}, []o1.Term{term}
	return &Expr{Term: term, Type: typ, Source: e.source}, nil
}

// ElaborateType turns a form of file into a type. The error is an [*Error].
func ElaborateType(env o1.Env, file *File, form *Form, typeVars []string) (t o1.Type, _ error) {
	e := newElaborator(env, file, form)
	e.setTypeVars(typeVars)
	if err := e.run(func() { t = e.typ(form) }); err != nil {
		return nil, unnamed(err)
	}
	return t, nil
}

// unnamed is for the error of a form that defines nothing.
func unnamed(err *Error) *Error {
	err.Name = ""
	return err
}

// A place is where an expression stands, and the type that is due there, if any.
type place struct {
	Scope
	want o1.Type
}

func (e *elaborator) enter(p *place) {
	e.expr = p
	e.setTypeVars(p.TypeVars)
	if p.Self != nil {
		e.funcName, e.funcVars = p.SelfName, p.Self.TypeVars
	}
	for _, local := range p.Locals {
		e.scope.push([]string{local.Name})
	}
}

func (p *place) infer(defs o1.Defs, draft o1.Term) (o1.Term, o1.Type, error) {
	in := types.Scope{Self: p.Self, TypeVars: len(p.TypeVars)}
	for _, local := range p.Locals {
		in.Locals = append(in.Locals, local.Type)
	}
	return types.InferIn(defs, in, draft, p.want)
}
