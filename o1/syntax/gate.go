package syntax

import (
	"errors"
	"fmt"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/types"
)

// gateError puts a refusal of the gate into the author's terms: the place in
// the source, types by name, and what to write instead.
func (e *elaborator) gateError(cause error) *Error {
	err := e.file.wrap(e.form.Span, cause)
	if refusal, ok := errors.AsType[*types.Error](cause); ok {
		g := gateReport{elaborator: e, Error: refusal, at: e.form}
		if n := e.source.find(refusal.Term); n != nil {
			g.at = n.form
		} else if f := e.recForms[refusal.Got]; f != nil {
			g.at = f
		}
		err = e.errorf(g.at, "%s", g.message())
		err.Hint, err.Want, err.Got = g.hint(), g.show(refusal.Want), g.show(refusal.Got)
		if refusal.Code == types.Ambiguous {
			err.Fix = g.addTypeArguments()
		}
	}
	err.Stage, err.Name = Gate, e.form.Name()
	err = e.blameCharacter(err)
	err.Err = cause
	return err
}

type gateReport struct {
	*elaborator
	*types.Error
	at *Form
}

func (g gateReport) names() types.Names {
	return types.Names{Data: g.dataLabel, Vars: g.naming.TypeVars, Rec: g.dataName}
}

// dataLabel prefers the name that this form uses, where a datatype has several.
func (g gateReport) dataLabel(id o1.ID) string {
	if meta, err := g.env.Meta(id); err == nil {
		for _, name := range meta.AllNames() {
			if used := g.globals[name]; used != nil && used.def != nil && used.id == id {
				return name
			}
		}
	}
	return o1.Label(g.env, id)
}

func (g gateReport) show(t o1.Type) string { return g.names().Format(t, maxQuoted) }

// subject returns the name at the head of the faulty form.
func (g gateReport) subject() string {
	switch {
	case g.at.Kind == Atom:
		return g.at.Text
	case g.at.Head() == "list" && len(g.at.Items) == 1:
		return "Nil"
	case g.at.Head() == "list":
		return "Cons"
	}
	return g.at.Head()
}

func (g gateReport) message() string {
	message := g.Describe(g.names())
	if g.Code == types.BadOperand || g.Code == types.FunctionEquality {
		return g.withWrittenOperator(message)
	}
	if name := g.subject(); name != "" {
		switch g.Code {
		case types.Ambiguous:
			return "cannot infer the type arguments of " + name
		case types.FieldCount:
			return strings.Replace(message, "this constructor", name, 1)
		case types.Overapplied:
			return strings.Replace(message, "this function", name, 1)
		}
	}
	return message
}

// withWrittenOperator mends a message that starts with a primitive, where the
// author wrote a shorthand for it.
func (g gateReport) withWrittenOperator(message string) string {
	call := g.at
	if g.Code == types.BadOperand {
		call = parentOf(g.form, g.at)
	}
	if call == nil || !strings.HasPrefix(message, call.Head()+" ") || !IsSymbol(g.quote(call.Items[0])) {
		return message
	}
	return g.quote(call.Items[0]) + strings.TrimPrefix(message, call.Head())
}

func (g gateReport) hint() string {
	switch g.Code {
	case types.Mismatch:
		return g.mismatchHint()
	case types.Ambiguous:
		return g.ambiguousHint()
	case types.NotFunction:
		return "check the parentheses and the number of arguments; a call is (f x y), with the function first"
	case types.Overapplied:
		return fmt.Sprintf("if its result is a function, write its type arguments: (%s [Type ...] ...)", g.subject())
	case types.FieldCount:
		return "a constructor takes all of its fields at once; to pass it as a function, wrap it in (fn [(x Type) ...] ...)"
	case types.WrongScrutinee:
		return g.scrutineeHint()
	case types.NoField:
		return g.fieldHint()
	case types.BadOperand:
		return g.operandHint()
	case types.FunctionEquality:
		return "compare what the functions return on an argument; if a call was meant, an argument is missing"
	case types.NoConstructors:
		return "write " + dataShape
	case types.NegativeRec:
		return "such a type could loop without recursion; it may be the result of a function field, but not its parameter"
	case types.IrregularRec:
		return fmt.Sprintf("write (%s %s)", g.dataName, shorten(strings.Join(g.naming.TypeVars, " "), maxQuoted))
	}
	return ""
}

// typeArguments returns those that would fit, or a pattern for them.
func (g gateReport) typeArguments() string {
	if g.TypeArgs == nil {
		return "Type ..."
	}
	shown := make([]string, len(g.TypeArgs))
	for i, t := range g.TypeArgs {
		shown[i] = g.show(t)
	}
	return strings.Join(shown, " ")
}

func (g gateReport) addTypeArguments() *Fix {
	group := " [" + strings.TrimSuffix(g.typeArguments(), " ...") + "]"
	fix := &Fix{Title: "Add the type arguments" + group, Text: group}
	switch {
	case g.at.Kind == Atom && g.isCalled():
		fix.Span = Span{g.at.End, g.at.End}
	case g.at.Kind == Atom || len(g.at.Items) == 1:
		fix.Span, fix.Text = g.at.Span, "("+g.subject()+group+")"
	case g.subject() == g.at.Head() && g.subject() != "":
		fix.Span = Span{g.at.Items[0].End, g.at.Items[0].End}
	default:
		return nil
	}
	return fix
}

func (g gateReport) ambiguousHint() string {
	rest := ""
	if ctor, ok := g.Term.(*o1.Ctor); ok && len(ctor.Args) > 0 || g.isCalled() {
		rest = " ..."
	}
	return fmt.Sprintf("write (%s [%s]%s)", g.subject(), g.typeArguments(), rest)
}

func (g gateReport) isCalled() bool {
	for _, n := range g.source.notes {
		if app, ok := n.term.(*o1.App); ok && app.Fn == g.Term {
			return true
		}
	}
	return false
}

func (g gateReport) scrutineeHint() string {
	switch g.Got.(type) {
	case o1.Basic:
		return "a number or a Bool is matched by literals, as in (match n (0 a) (_ b))"
	case *o1.RecordType:
		return "match takes datatypes apart; read a record with (. record field)"
	case *o1.DataType:
		if hint := g.versionHint(g.Got); hint != "" {
			return hint
		}
		id := g.Got.(*o1.DataType).ID
		if meta, err := g.env.Meta(id); err == nil {
			for _, name := range meta.CtorNames {
				if used := g.globals[name]; used != nil && used.ctor != nil && used.ctor.id != id {
					return clashHint
				}
			}
		}
		_, arms := g.armsFor(id, func(int) bool { return true })
		return "the arms for it are " + arms
	}
	return ""
}

func (g gateReport) fieldHint() string {
	record, ok := g.Got.(*o1.RecordType)
	if _, isData := g.Got.(*o1.DataType); isData {
		return "take a datatype apart with match"
	} else if !ok {
		return ""
	}
	var names []string
	for _, f := range record.Fields {
		names = append(names, f.Name)
	}
	return didYouMean(g.Term.(*o1.Field).Name, names)
}

func (g gateReport) operandHint() string {
	switch g.Got.(type) {
	case o1.TypeVar:
		return "nothing is known of a type variable; use a concrete type, or take the operation as a parameter"
	case *o1.DataType:
		return "the primitives work on numbers only; strings and lists are joined and compared by functions"
	case *o1.FunType:
		return "this is a function; an argument is missing"
	}
	if g.Got != o1.BoolType {
		return "it has that type already, so no conversion is needed"
	}
	return ""
}
