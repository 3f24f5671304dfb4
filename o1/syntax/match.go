package syntax

import (
	"slices"
	"strings"

	"github.com/oath/oath/o1"
)

// match puts the arms in the order of the constructors. The first arm picks
// the datatype, whatever the scrutinee is.
func (e *elaborator) match(f *Form) o1.Term {
	if len(f.Items) < 3 {
		panic(e.errorf(f, "match needs a value and at least one arm").hint("write (match value ((Ctor x ...) body) ...)"))
	}
	t := &o1.Match{Scrutinee: e.term(f.Items[1])}
	var binders [][]string
	for _, arm := range f.Items[2:] {
		c, names := e.pattern(f, arm)
		if t.Arms == nil {
			t.Data, t.Arms, binders = c.id, make([]o1.Term, len(c.data.Ctors)), make([][]string, len(c.data.Ctors))
		}
		if c.id != t.Data || t.Arms[c.index] != nil {
			panic(e.strayArm(arm.Items[0], c, t.Data))
		}
		t.Arms[c.index], binders[c.index] = e.under(names, arm.Items[1]), names
	}
	if slices.Contains(t.Arms, nil) {
		panic(e.missingArms(f, t))
	}
	return e.source.note(t, f, binders...)
}

// pattern reads the (Ctor x ...) of one arm of the match f.
func (e *elaborator) pattern(f, arm *Form) (*ctorRef, []string) {
	if arm.Kind != List || len(arm.Items) != 2 || arm.Items[0].Head() == "" {
		panic(e.notArm(f, arm))
	}
	pattern := arm.Items[0]
	head := pattern.Items[0]
	c := e.findCtor(head, e.name(head, "a constructor"))
	if c == nil {
		panic(e.unknownCtor(f, head))
	}
	var names []string
	for _, binder := range pattern.Items[1:] {
		if !isName(binder) && len(binder.Text) <= o1.MaxNameBytes {
			panic(e.notBinder(binder))
		}
		names = append(names, e.name(binder, "a variable"))
	}
	if n := len(c.data.Ctors[c.index]); n != len(names) {
		panic(e.errorf(pattern, "%s has %s, but the pattern binds %d", head.Text, count(n, "field"), len(names)).
			hint("write %s, with a name or _ for each field", patternText(head.Text, n)))
	}
	return c, names
}

func patternText(ctor string, fields int) string {
	return "(" + ctor + shorten(strings.Repeat(" _", fields), excerptBytes) + ")"
}

const armShape = "((Ctor x ...) body)"

func (e *elaborator) notArm(match, arm *Form) *Error {
	if arm.Kind != List || len(arm.Items) != 2 {
		return e.errorf(arm, "a match arm is a pattern and one body").hint("write %s, with no arrow", armShape)
	}
	pattern := arm.Items[0]
	switch {
	case isName(pattern) && e.findCtor(pattern, pattern.Text) != nil:
		c := e.findCtor(pattern, pattern.Text)
		return e.errorf(pattern, "a pattern needs parentheses, even with no fields").
			hint("write (%s ...)", patternText(pattern.Text, len(c.data.Ctors[c.index])))
	case pattern.Kind == String || pattern.Kind == Atom && (!isName(pattern) || pattern.Text == "true" || pattern.Text == "false"):
		return e.errorf(pattern, "a pattern cannot be a literal").hint("match takes datatypes apart; compare with (if (== x %s) ... ...)", e.quote(pattern))
	case pattern.Kind == Atom:
		return e.wildcard(match, pattern)
	}
	return e.errorf(pattern, "expected a pattern, found %s", describe(pattern)).hint("write %s; the empty list is (Nil)", armShape)
}

// wildcard spells out the arms that a catch-all pattern stands for.
func (e *elaborator) wildcard(match, pattern *Form) *Error {
	err := e.errorf(pattern, "match has no wildcard arm").hint("write one arm for each constructor: %s", armShape)
	var last *ctorRef
	written := map[int]bool{}
	for _, arm := range match.Items[2:] {
		if len(arm.Items) > 0 {
			if c := e.findCtor(arm, arm.Items[0].Head()); c != nil {
				last, written[c.index] = c, true
			}
		}
	}
	if last != nil {
		if _, arms := e.armsFor(last.id, func(i int) bool { return !written[i] }); arms != "" {
			err.hint("write an arm for each remaining constructor: %s", arms)
		} else {
			err.hint("every constructor has an arm already, so remove this one")
		}
	}
	return err
}

func (e *elaborator) notBinder(f *Form) *Error {
	switch f.Kind {
	case Atom, String:
		return e.errorf(f, "a pattern cannot hold a literal").hint("bind the field to a name, and test it in the body with (if (== x %s) ... ...)", e.quote(f))
	case Brack:
		return e.errorf(f, "a pattern takes no type arguments").hint("remove %s", e.quote(f))
	case Brace:
		return e.errorf(f, "a pattern cannot take a record apart").hint("bind the record to a name, and read it with (. r field)")
	}
	return e.errorf(f, "patterns do not nest").hint("bind the field to a name, and match on it in the body: (match x (%s ...) ...)", e.quote(f))
}

func (e *elaborator) strayArm(pattern *Form, c *ctorRef, data o1.ID) *Error {
	if c.id == data {
		return e.errorf(pattern, "match has two arms for %s", pattern.Head()).hint("keep one, and tell the cases apart in its body with if or an inner match")
	}
	return e.errorf(pattern, "%s is a constructor of %s, but the first arm is for %s", pattern.Head(), o1.Label(e.env, c.id), o1.Label(e.env, data)).
		hint(clashHint)
}

func (e *elaborator) missingArms(f *Form, t *o1.Match) *Error {
	names, arms := e.armsFor(t.Data, func(i int) bool { return t.Arms[i] == nil })
	return e.errorf(f, "match on %s has no arm for %s", o1.Label(e.env, t.Data), names).hint("add %s", arms)
}

// armsFor lists some constructors of a datatype, by name and as empty arms.
func (e *elaborator) armsFor(id o1.ID, wanted func(index int) bool) (names, arms string) {
	data, err := o1.LookupData(e.env, id)
	if err != nil {
		return "", ""
	}
	var nameList, armList []string
	for i, name := range e.ctorNames(id, len(data.Ctors)) {
		if wanted(i) {
			nameList = append(nameList, name)
			armList = append(armList, "("+patternText(name, len(data.Ctors[i]))+" ...)")
		}
	}
	return shorten(strings.Join(nameList, ", "), maxQuoted), shorten(strings.Join(armList, " "), maxQuoted)
}

// ctorNames returns the constructors of a datatype as this file calls them.
// Datatypes of one shape share a hash, so the latest names may be another's.
func (e *elaborator) ctorNames(id o1.ID, n int) []string {
	if meta, err := e.env.Meta(id); err == nil {
		for _, alias := range meta.AllNames() {
			names := meta.Naming(alias).Ctors
			used := func(name string) bool { g := e.globals[name]; return g != nil && g.ctor != nil && g.ctor.id == id }
			if len(names) == n && slices.ContainsFunc(names, used) {
				return names
			}
		}
	}
	names := make([]string, n)
	for i := range names {
		names[i] = ctorName(e.env, id, i)
	}
	return names
}
