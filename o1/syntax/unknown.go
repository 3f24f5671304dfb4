package syntax

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/o1"
)

// The errors in this file are for names that do not resolve. The hint is the
// first explanation that fits, from the most certain to the least.

func (e *elaborator) unknown(head *Form, what string) *Error {
	err := e.errorf(head, "unknown %s %s", what, head.Text)
	err.Unknown = head.Text
	return err
}

// unknownValue reports the name head of the term f. def is what the store has
// under that name, if anything.
func (e *elaborator) unknownValue(f, head *Form, def o1.Def) *Error {
	name := head.Text
	if data, ok := def.(*o1.Data); ok {
		id, _ := e.findDef(head)
		return e.errorf(head, "%s is a type, not a value", name).
			hint("build a value with one of its constructors: %s", shorten(strings.Join(e.ctorNames(id, len(data.Ctors)), ", "), maxQuoted))
	}
	switch head := f.Head(); {
	case head == "defn" || head == "data":
		return e.nestedDefinition(f)
	case head == "prop":
		return e.errorf(f, "a property stands where an expression is due").
			hint("check for a missing ) before this")
	case o1.Op(name).Arity() > 0:
		return e.primitiveAsValue(f)
	}
	err := e.unknown(head, "name")
	err.Hint = cmp.Or(e.outOfScope(name), e.definedLater(name), e.valueHabit(f, name), standardHint(name))
	if err.Hint == "" {
		err.Hint = cmp.Or(punctuationHabit(name), didYouMean(name, e.valueNames()), libraryHint(name))
	}
	return err
}

func (e *elaborator) primitiveAsValue(f *Form) *Error {
	err := e.errorf(f, "%s is a primitive, not a value", f.Text)
	if o1.Op(f.Text).Arity() == 1 {
		return err.hint("call it as (%s x), or pass (fn [(x Type)] (%[1]s x))", f.Text)
	}
	return err.hint("the operator comes first, as in (%s a b); to pass it, write (fn [(a Type) (b Type)] (%[1]s a b))", f.Text)
}

func (e *elaborator) unknownCtor(head *Form) *Error {
	err := e.unknown(head, "constructor")
	if head.Text == "_" || head.Text == "else" {
		return err.hint("the arm for all other values is (_ body), with no parentheses around the _")
	}
	err.Hint = cmp.Or(e.definedLater(head.Text), standardHint(head.Text), didYouMean(head.Text, e.storedNames().ctors))
	return err
}

// unknownType reports the name head of the type f. def is what the store has
// under that name, if anything.
func (e *elaborator) unknownType(f, head *Form, def o1.Def) *Error {
	name := head.Text
	err := e.unknown(head, "type")
	_, isBasic := basicType(name)
	_, isVar := e.typeVars[name]
	switch {
	case slices.ContainsFunc(f.Items, func(f *Form) bool { return f.Text == "->" }) || name == "->":
		return e.errorf(f, "-> is out of place").
			hint("a function type is written (-> Param ... Result); a defn's result type follows its parameters with no arrow")
	case isBasic || isVar:
		return e.errorf(f, "%s takes no type arguments", name).hint("write it without parentheses")
	case e.inProp && slices.Contains(e.naming.TypeVars, name):
		return e.errorf(head, "a property cannot use the type variable %s", name).hint("properties are tested on values, so use a concrete type such as Int")
	case def != nil:
		return e.errorf(head, "%s is a function, not a type", name).hint("check that the type is there: %s", defnShape)
	}
	if c := e.findCtor(head, name); c != nil {
		return e.errorf(head, "%s is a constructor, not a type", name).hint("its type is %s", o1.Label(e.env, c.id))
	}
	known := slices.Concat([]string{"Int", "Bool", "Rat", "Float", e.dataName}, e.naming.TypeVars, e.storedNames().types)
	err.Hint = cmp.Or(e.definedLater(name), typeHabit(name), standardHint(name), didYouMean(name, known))
	switch {
	case err.Hint != "" || e.inProp:
	case f.Kind == Atom && len(name) == 1:
		err.hint("if %s is a type variable, declare it in the brackets after the definition's name: [%[1]s]", name)
	case e.dataName != "" && f.Kind == List:
		err.hint("a constructor's fields have types but no names; for named fields use a record: (Ctor {field Type ...})")
	}
	return err
}

// outOfScope explains a name that the same definition binds elsewhere.
func (e *elaborator) outOfScope(name string) string {
	if e.inProp && slices.Contains(e.naming.Params, name) {
		return fmt.Sprintf("a property does not see the function's parameters; add (%s Type) to its own binders", name)
	}
	if _, wasBound := e.scope.levels[name]; wasBound {
		return fmt.Sprintf("%s is bound elsewhere in this definition, but is not in scope here", name)
	}
	return ""
}

// definedLater explains a name that a later form of the file defines.
func (e *elaborator) definedLater(name string) string {
	for _, f := range e.file.definers(name) {
		if f.Start > e.form.Start {
			return fmt.Sprintf("%s is defined later, on line %d; move it above this definition (two definitions cannot refer to each other)",
				name, e.file.Pos(f.Span).Line)
		}
	}
	return ""
}

// definers returns the top-level forms that define name, in order.
func (f *File) definers(name string) []*Form {
	f.indexNames.Do(func() {
		f.names = map[string][]*Form{}
		for _, form := range f.Forms {
			for _, name := range form.Defines() {
				f.names[name] = append(f.names[name], form)
			}
		}
	})
	return f.names[name]
}

// Defines returns the names that a top-level form brings into scope: its own,
// and those of its constructors.
func (f *Form) Defines() []string {
	if head := f.Head(); head != "data" && head != "defn" && head != "type" || len(f.Items) < 2 {
		return nil
	}
	names := []string{f.Items[1].Text}
	if f.Head() == "data" {
		for _, ctor := range f.Items[2:] {
			if name := cmp.Or(ctor.Head(), ctor.Text); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

type storedNames struct{ types, ctors, funcs []string }

// storedNames lists what a misspelt name could have meant. A store that cannot
// list its names costs only the suggestion.
func (e *elaborator) storedNames() (s storedNames) {
	names, _ := e.env.Names()
	for _, name := range names {
		id, err := e.env.Resolve(name)
		if err != nil {
			continue
		}
		if meta, err := e.env.Meta(id); err == nil && len(meta.Naming(name).Ctors) > 0 {
			s.types, s.ctors = append(s.types, name), append(s.ctors, meta.Naming(name).Ctors...)
		} else {
			s.funcs = append(s.funcs, name)
		}
	}
	return s
}

// valueNames lists the names that a term could start with, nearest first.
func (e *elaborator) valueNames() []string {
	var locals []string
	for _, name := range slices.Sorted(maps.Keys(e.scope.levels)) {
		if _, ok := e.scope.index(name); ok {
			locals = append(locals, name)
		}
	}
	stored := e.storedNames()
	keywords := strings.Fields("true false let match list neg and not fp-eq to-rat to-float floor hmac-sha256 bytes-eq-ct")
	return slices.Concat(locals, []string{e.funcName}, stored.ctors, stored.funcs, keywords)
}

func didYouMean(name string, known []string) string {
	if guess := text.Nearest(name, known); guess != "" {
		return "did you mean " + guess + "?"
	}
	return ""
}
