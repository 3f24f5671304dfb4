package source

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/oath/oath/o1"
)

// arg writes a space and t.
func (w *writer) arg(t o1.Term, m mode) {
	w.write(" ")
	w.term(t, m)
}

// close writes the rest of a list.
func (w *writer) close(m mode, terms ...o1.Term) {
	for _, t := range terms {
		w.arg(t, m)
	}
	w.write(")")
}

func (w *writer) term(t o1.Term, m mode) {
	outer := len(w.locals)
	switch t := t.(type) {
	case *o1.Lam:
		params, body := o1.Params(t)
		w.write("(fn")
		w.binders(params, nil)
		w.close(m, body)
	case *o1.Let:
		w.write("(let (")
		v := w.binder(t.Type)
		w.write(" ", w.typ(t.Type))
		w.close(m, t.Bound)
		w.locals = append(w.locals, v)
		w.close(m, t.Body)
	case *o1.If:
		w.write("(if")
		w.arg(t.Cond, synthesized)
		w.close(m, t.Then, t.Else)
	case *o1.Match:
		w.match(t, m)
	case *o1.Prim:
		w.prim(t)
	case *o1.Ctor:
		w.ctor(t, m)
	case *o1.App, *o1.Ref, *o1.Self:
		w.call(t, m)
	case *o1.Record:
		w.write("{")
		for i, f := range t.Fields {
			if i > 0 {
				w.write(" ")
			}
			w.write(w.field(f.Name))
			w.arg(f.Value, synthesized)
		}
		w.write("}")
	case *o1.Field:
		w.write("(.")
		w.arg(t.Record, synthesized)
		w.write(" ", w.field(t.Name), ")")
	default:
		w.write(w.leaf(t))
	}
	w.locals = w.locals[:outer]
}

func (w *writer) leaf(t o1.Term) string {
	switch t := t.(type) {
	case *o1.Var:
		return w.variable(t.Index)
	case *o1.Int:
		return t.Value.String()
	case *o1.Rat:
		if w.terse && !t.Value.IsInt() {
			return t.Value.String()
		}
		return rational(t.Value)
	case *o1.Float:
		return o1.FormatFloat(t.Value)
	}
	return strconv.FormatBool(t.(*o1.Bool).Value)
}

// rational prefers a short decimal. A whole Rat keeps a point, or it would
// read as an Int.
func rational(r *big.Rat) string {
	const shortDecimal = 6
	if digits, exact := r.FloatPrec(); exact && digits <= shortDecimal {
		return r.FloatString(max(1, digits))
	}
	return r.String()
}

func (w *writer) match(t *o1.Match, m mode) {
	w.write("(match")
	w.arg(t.Scrutinee, synthesized)
	outer := len(w.locals)
	for i, fields := range w.data(t.Data).Ctors {
		w.write(" ((", w.ctors[ctorID{t.Data, i}])
		for _, field := range fields {
			w.write(" ")
			w.locals = append(w.locals, w.binder(field))
		}
		w.write(")")
		w.close(m, t.Arms[i])
		w.locals = w.locals[:outer]
	}
	w.write(")")
}

// prim lets only an operand of == rely on being checked. SPEC §2.1 checks some
// others, but not every kernel does.
func (w *writer) prim(t *o1.Prim) {
	w.write("(", string(t.Op))
	switch {
	case t.Op != o1.OpEq:
		w.close(synthesized, t.Args...)
	case slices.ContainsFunc(t.Args, w.synthesizes):
		w.close(checked, t.Args...)
	default:
		w.arg(t.Args[0], synthesized)
		w.close(checked, t.Args[1])
	}
}

func (w *writer) ctor(t *o1.Ctor, m mode) {
	inferred := w.inferable(t, m)
	if inferred && w.literal(t) {
		return
	}
	name := w.ctors[ctorID{t.Data, t.Index}]
	if w.terse && len(t.Args) == 0 && (inferred || len(t.TypeArgs) == 0) && name != "Nil" && !isBound(w.store, name) {
		w.write(name)
		return
	}
	w.write("(", name)
	if !inferred {
		w.typeArgs(t.TypeArgs)
	}
	w.close(checked, t.Args...)
}

// isBound reports whether a bare name could mean a function.
func isBound(env o1.Env, name string) bool {
	id, err := env.Resolve(name)
	if err == nil {
		_, err = o1.LookupFunc(env, id)
	}
	return err == nil
}

func (w *writer) typeArgs(ts []o1.Type) {
	w.write(" [")
	for i, t := range ts {
		if i > 0 {
			w.write(" ")
		}
		w.write(w.typ(t))
	}
	w.write("]")
}

// call writes a chain of applications, or a reference with none.
func (w *writer) call(t o1.Term, m mode) {
	head, args := o1.Spine(t)
	name := w.name
	switch head := head.(type) {
	case *o1.Self:
	case *o1.Ref:
		name = w.defs[head.ID]
	default:
		w.write("(")
		w.term(head, synthesized)
		w.close(synthesized, args...)
		return
	}
	typeArgs := o1.Annotations(head)
	// A function's own name cannot be replaced, even if it is a keyword. (true)
	// is a call, and (fn [] not) is the function that (not ...) is not.
	isBool := name == "true" || name == "false"
	if len(args) == 0 && len(typeArgs) == 0 && !isBool {
		w.write(name)
		return
	}
	hidden := isKeyword(name) && !isBool
	if hidden {
		name = "(fn [] " + name + ")"
	}
	w.write("(", name)
	switch {
	case len(typeArgs) == 0:
		w.close(synthesized, args...)
	case w.inferable(t, m):
		w.close(checked, args...)
	case hidden:
		// Type arguments cannot be written here, so the arguments must settle them.
		w.close(synthesized, args...)
	default:
		w.typeArgs(typeArgs)
		w.close(synthesized, args...)
	}
}

// The lookups below cannot fail: the store holds all that the definition
// depends on.

func (w *writer) data(id o1.ID) *o1.Data {
	d, _ := o1.LookupData(w.store, id)
	return d
}

func (w *writer) callee(head o1.Term) *o1.Func {
	if ref, ok := head.(*o1.Ref); ok {
		f, _ := o1.LookupFunc(w.store, ref.ID)
		return f
	}
	return w.self
}
