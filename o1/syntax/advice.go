package syntax

import (
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/o1"
)

// The errors in this file are for forms of the wrong shape. Each says what
// Oath has in place of what was written.

const (
	bracketsHint = "[brackets] after a name hold all of its type arguments, and can usually be left out; a list is written (list 1 2 3)"
	clashHint    = "where datatypes share a constructor's name, it means the one whose own name sorts first; rename one of the constructors"

	// maxQuoted bounds source text or a list of names inside a message.
	maxQuoted = 200
)

func describe(f *Form) string {
	switch {
	case f.Kind == String:
		return "a string"
	case f.Kind == List && len(f.Items) == 0:
		return "()"
	case f.Head() != "":
		return "(" + shorten(f.Head(), maxQuoted) + " ...)"
	case f.Kind == List:
		return "(parentheses)"
	case f.Kind == Brack:
		return "[brackets]"
	case f.Kind == Brace:
		return "{braces}"
	case isName(f):
		return f.Text
	}
	return "the number " + shorten(f.Text, maxQuoted)
}

// quote returns the text of f for use in a hint, or "..." if it is too long.
func (e *elaborator) quote(f *Form) string {
	s := e.file.Source(f.Span)
	if len(s) > excerptBytes || strings.Contains(s, "\n") {
		return "..."
	}
	return s
}

func (e *elaborator) notTopLevel(f *Form) *Error {
	at := f
	if f.Head() != "" {
		at = f.Items[0]
	}
	err := e.errorf(at, "expected (data ...) or (defn ...), found %s", describe(f))
	if f.Kind == Atom && len(f.Text) >= 32 {
		// It may be a key, given in the place of source, and errors end up in logs.
		err.Message, err.Source = "expected (data ...) or (defn ...), found a long word", ""
	}
	if f.Kind == Atom && isForeignComment(f.Text) {
		return err.hint("a comment starts with ;")
	}
	switch head := f.Head(); head {
	case "deftype", "datatype", "enum", "struct", "record", "class", "newtype", "alias", "defrecord", "defdata", "defstruct":
		return err.hint("declare a datatype with %s, and name any other type with (type Name {field Type ...})", dataShape)
	case "def", "define", "defun", "fun", "func", "function", "fn", "let", "const", "val", "var", "defn-":
		return err.hint("define a function with %s; a constant has no parameters: (defn name [] [] Type value)", defnShape)
	case "prop", "property", "test", "assert", "theorem", "lemma", "deftest":
		return err.hint("a property is written %s and belongs inside its defn, after the body; check for a ) too many before it", propShape)
	case "import", "require", "use", "include", "load", "module", "ns", "open", "package":
		return err.hint("nothing needs importing: the files of a project see each other, and a put sees what is in the store")
	default:
		if guess := text.Nearest(head, []string{"data", "defn"}); guess != "" {
			return err.hint("did you mean %s?", guess)
		}
	}
	if f.Kind == Atom {
		return err.hint("a definition is in parentheses: %s", defnShape)
	}
	return err.hint("a file holds only definitions; run an expression with `oath eval`, or check for a ) too many before this")
}

func isForeignComment(atom string) bool {
	return strings.HasPrefix(atom, "//") || strings.HasPrefix(atom, "#") || strings.HasPrefix(atom, "--") || strings.HasPrefix(atom, "/*")
}

func (e *elaborator) notDefn(f *Form) *Error {
	items := f.Items
	var err *Error
	switch {
	case len(items) < 3 || items[1].Kind != Atom:
		err = e.errorf(f, "defn needs a name, [type variables], [parameters], a result type and a body")
	case items[2].Kind == String:
		return e.errorf(items[2], "a defn has no documentation string").hint("write a comment above it, starting with ;")
	case items[2].Kind != Brack:
		err = e.errorf(items[2], "expected [type variables], which may be [], found %s", describe(items[2]))
	case len(items) == 3 || items[3].Kind != Brack:
		err = e.errorf(items[2], "defn needs two bracketed groups: [type variables], which may be [], and then [parameters]")
	default:
		err = e.errorf(f, "defn needs a result type and a body after its parameters")
	}
	return err.hint("write %s", defnShape)
}

func (e *elaborator) notProp(f *Form) *Error {
	switch f.Head() {
	case "prop":
		return e.errorf(f, "prop needs a name, [binders], which may be [], and one body").hint("write %s", propShape)
	case "defn", "data":
		return e.nestedDefinition(f)
	}
	return e.errorf(f, "expected a property after the body, found %s", describe(f)).
		hint("a function has one body, and then only %s; check the brackets before this", propShape)
}

func (e *elaborator) nestedDefinition(f *Form) *Error {
	return e.errorf(f, "%s is allowed only at the top level", f.Head()).
		hint("check for a missing ) before this; a local function is (let (f (-> A B) (fn [(x A)] ...)) body)")
}

func (e *elaborator) notConstructor(f *Form) *Error {
	err := e.errorf(f, "a constructor is written in parentheses, even with no fields")
	if isName(f) && f.Text != "=" && f.Text != "|" {
		return err.hint("write (%s)", f.Text)
	}
	return err.hint("write %s", dataShape)
}

func (e *elaborator) notType(f *Form) *Error {
	err := e.errorf(f, "expected a type, found %s", describe(f))
	switch {
	case f.Kind == Brack && len(f.Items) == 1:
		return err.hint("a list type is written (List %s)", e.quote(f.Items[0]))
	case f.Kind == List && len(f.Items) == 0:
		return err.hint("the type with one value is the empty record {}")
	}
	return err.hint("a type is a name, (Name Arg ...), (-> Param ... Result) or {field Type ...}")
}

func (e *elaborator) typeArity(f *Form, name string, want, got int) *Error {
	err := e.errorf(f, "%s takes %s, got %d", name, count(want, "type argument"), got)
	switch {
	case want == 0:
		return err.hint("write %s alone", name)
	case name == e.dataName:
		return err.hint("write (%s %s)", name, shorten(strings.Join(e.naming.TypeVars, " "), maxQuoted))
	}
	return err.hint("write it in parentheses with its arguments, as in (%s%s)", name, shorten(strings.Repeat(" Int", want), maxQuoted))
}

func (e *elaborator) notTerm(f *Form) *Error {
	err := e.errorf(f, "expected an expression, found %s", describe(f))
	if f.Kind == List {
		return err.hint("the empty list is (list), and the empty record is {}")
	}
	items := []string{"list"}
	for _, item := range f.Items {
		items = append(items, strings.TrimSuffix(e.quote(item), ","))
	}
	return err.hint("a list is written (%s); [brackets] hold parameters and type arguments", shorten(strings.Join(items, " "), maxQuoted))
}

func (e *elaborator) operandCount(f *Form, op o1.Op) *Error {
	args := f.Items[1:]
	err := e.errorf(f, "%s takes %s, got %d", op, count(op.Arity(), "argument"), len(args))
	switch {
	case op == o1.OpSub && len(args) == 1:
		return err.hint("negation is (neg %s)", e.quote(args[0]))
	case len(args) < op.Arity():
		return err.hint("a primitive cannot be applied in part; wrap it in (fn [(x Type)] ...)")
	case op == o1.OpEq || op == o1.OpLess || op == o1.OpLessEq:
		return err.hint("join comparisons with and: (and (%s a b) (%[1]s b c))", op)
	case op.Arity() == 2:
		return err.hint("nest the calls: (%s (%[1]s a b) c)", op)
	}
	return err.hint("an argument that is itself a call needs its own parentheses: (%s (f x))", op)
}

func (e *elaborator) missingSugar(f *Form, ctor string) *Error {
	literal, data := "list", "List"
	if f.Kind == String {
		literal, data = "string", "Str"
	}
	err := e.errorf(f, "a %s literal needs the datatype %s, but its constructor %s is not defined", literal, data, ctor)
	err.Unknown = ctor
	if hint := e.definedLater(ctor); hint != "" {
		return err.hint("%s", hint)
	}
	return err.hint("%s", standardHint(data))
}
