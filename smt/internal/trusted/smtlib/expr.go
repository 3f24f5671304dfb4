package smtlib

import "strings"

// An Expr is an SMT-LIB term. Substitution shares nodes, so an Expr is small
// even where its text is not, and its length is known before it is printed.
type Expr struct {
	Sort *Sort
	head string
	args []*Expr
	size int // of the text, in bytes

	enter    closure // set for a function value whose body is known
	closures bool    // it or some part of it has enter set
	named    *Expr   // the term that a shared symbol stands for
	selects  *Ctor   // set for a field of args[0]
}

// Symbol returns a constant or a bound variable.
func Symbol(name string, s *Sort) *Expr { return Apply(s, name) }

// Apply returns (head args…), or the bare head if there are no arguments.
func Apply(s *Sort, head string, args ...*Expr) *Expr {
	e := &Expr{Sort: s, head: head, args: args, size: len(head)}
	if len(args) > 0 {
		e.size += len("()")
	}
	for _, a := range args {
		e.size += 1 + a.size
		e.closures = e.closures || a.closures
	}
	return e
}

// True returns the formula true.
func True() *Expr { return Symbol("true", boolSort) }

// Not returns the negation of e.
func Not(e *Expr) *Expr { return Apply(boolSort, "not", e) }

// And returns (and e…), even of one conjunct, or true for none.
func And(es ...*Expr) *Expr {
	if len(es) == 0 {
		return True()
	}
	return Apply(boolSort, "and", es...)
}

// Implies returns (=> a b).
func Implies(a, b *Expr) *Expr { return Apply(boolSort, "=>", a, b) }

// Compare returns (op a b) for a relation such as "=" or "<".
func Compare(op string, a, b *Expr) *Expr { return Apply(boolSort, op, a, b) }

// Forall closes body over the symbols vars, if there are any.
func Forall(vars []*Expr, body *Expr) *Expr {
	if len(vars) == 0 {
		return body
	}
	bound := make([]string, len(vars))
	for i, v := range vars {
		bound[i] = "(" + v.head + " " + v.Sort.Name + ")"
	}
	return Apply(boolSort, "forall ("+strings.Join(bound, " ")+")", body)
}

// withPattern tells the solver to instantiate body at terms like call.
func withPattern(body, call *Expr) *Expr {
	return Apply(boolSort, "!", body, Symbol(":pattern ("+call.String()+")", nil))
}

// String returns the text of e.
func (e *Expr) String() string {
	var w strings.Builder
	w.Grow(e.size)
	e.write(&w)
	return w.String()
}

func (e *Expr) write(w *strings.Builder) {
	if len(e.args) == 0 {
		w.WriteString(e.head)
		return
	}
	w.WriteByte('(')
	w.WriteString(e.head)
	for _, a := range e.args {
		w.WriteByte(' ')
		a.write(w)
	}
	w.WriteByte(')')
}
