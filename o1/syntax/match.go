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
		c, names := e.pattern(arm)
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

// pattern reads the (Ctor x ...) of one arm of a match.
func (e *elaborator) pattern(arm *Form) (*ctorRef, []string) {
	if arm.Kind != List || len(arm.Items) != 2 || arm.Items[0].Head() == "" {
		panic(e.notArm(arm))
	}
	pattern := arm.Items[0]
	head := pattern.Items[0]
	c := e.findCtor(head, e.name(head, "a constructor"))
	if c == nil {
		panic(e.unknownCtor(head))
	}
	var names []string
	for _, binder := range pattern.Items[1:] {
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

func (e *elaborator) notArm(arm *Form) *Error {
	if arm.Kind != List || len(arm.Items) != 2 {
		return e.errorf(arm, "a match arm is a pattern and one body").hint("write ((Ctor x ...) body), with no arrow")
	}
	return e.errorf(arm.Items[0], "expected (Ctor x ...), found %s", describe(arm.Items[0]))
}

func (e *elaborator) strayArm(pattern *Form, c *ctorRef, data o1.ID) *Error {
	if c.id == data {
		return e.errorf(pattern, "match has two arms for %s", pattern.Head()).hint("keep one, or tell them apart with patterns for the fields")
	}
	return e.errorf(pattern, "%s is a constructor of %s, but the first arm is for %s", pattern.Head(), o1.Label(e.env, c.id), o1.Label(e.env, data)).
		hint(clashHint)
}

func (e *elaborator) missingArms(f *Form, t *o1.Match) *Error {
	missing := func(i int) bool { return t.Arms[i] == nil }
	names, arms := e.armsFor(t.Data, missing)
	err := e.errorf(f, "match on %s has no arm for %s", o1.Label(e.env, t.Data), names).hint("add %s", arms)
	_, patterns := e.patternsFor(t.Data, missing)
	err.Fix = e.file.AddArms(f, patterns)
	return err
}

// armsFor lists some constructors of a datatype, by name and as empty arms.
func (e *elaborator) armsFor(id o1.ID, wanted func(index int) bool) (names, arms string) {
	ctors, patterns := e.patternsFor(id, wanted)
	if len(ctors) == 0 {
		return "", ""
	}
	return shorten(strings.Join(ctors, ", "), maxQuoted), shorten("("+strings.Join(patterns, " ...) (")+" ...)", maxQuoted)
}

func (e *elaborator) patternsFor(id o1.ID, wanted func(index int) bool) (ctors, patterns []string) {
	data, err := o1.LookupData(e.env, id)
	if err != nil {
		return nil, nil
	}
	for i, name := range e.ctorNames(id, len(data.Ctors)) {
		if wanted(i) {
			ctors, patterns = append(ctors, name), append(patterns, patternText(name, len(data.Ctors[i])))
		}
	}
	return ctors, patterns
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
