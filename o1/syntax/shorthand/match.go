package shorthand

import (
	"slices"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

func isArm(f *syntax.Form) bool { return f.Kind == syntax.List && len(f.Items) == 2 }

func hasArms(match *syntax.Form) bool {
	return len(match.Items) >= 3 && !slices.ContainsFunc(match.Items[2:], func(f *syntax.Form) bool { return !isArm(f) })
}

func (x *expander) match(f *syntax.Form) *syntax.Form {
	switch {
	case !hasArms(f):
		return f
	case x.isPlain(f):
		return x.plainMatch(f)
	}
	return x.decide(f, func(arm *arm, _ []binding) *syntax.Form { return x.term(arm.body) })
}

// isPlain reports whether a match is one of SPEC §1.4, whose patterns are each a
// constructor and names. There true and false are names too, so they are
// literals only in a match that §1.4 refuses.
func (x *expander) isPlain(match *syntax.Form) bool {
	arms, hasBool := match.Items[2:], false
	for _, arm := range arms {
		pattern := arm.Items[0]
		if pattern.Head() == "" || pattern.Head() == "list" && x.findCtor(pattern, "list") == nil {
			return false
		}
		for _, field := range pattern.Items[1:] {
			if !isName(field) {
				return false
			}
			hasBool = hasBool || isBool(field)
		}
	}
	if !hasBool {
		return true
	}
	seen := map[int]bool{}
	for _, arm := range arms {
		c := x.findCtor(arm, arm.Items[0].Head())
		if c == nil || seen[c.index] || len(arms) != len(c.data.Ctors) {
			return false
		}
		seen[c.index] = true
	}
	return true
}

// plainMatch expands the parts of a match that is no shorthand itself.
func (x *expander) plainMatch(f *syntax.Form) *syntax.Form {
	subject := x.term(f.Items[1])
	subjectType := x.typeOf(subject)
	return rewrite(f, func(i int, arm *syntax.Form) *syntax.Form {
		if i < 2 {
			return [...]*syntax.Form{arm, subject}[i]
		}
		written := arm.Items[0]
		fields := lazy(func() []o1.Type { return x.fieldTypes(subject, subjectType(), written) })
		b := x.open()
		pattern := rewrite(written, func(i int, field *syntax.Form) *syntax.Form {
			if i == 0 {
				return field
			}
			if isBool(field) {
				w := x.errorf(field, "%s names the field here, so this arm fits whatever the field holds", field.Text)
				w.Hint = "add an arm for the other value, or write _"
				x.warnings = append(x.warnings, w)
			}
			return b.add(field, nth(fields, i-1))
		})
		body := x.term(arm.Items[1])
		b.close()
		return replace(arm, pattern, body)
	})
}

// fieldTypes returns the types of what (Ctor name ...) binds in a subject of
// type t, or nil after noting why it cannot.
func (x *expander) fieldTypes(subject *syntax.Form, t o1.Type, written *syntax.Form) []o1.Type {
	if t == nil {
		return nil
	}
	r := patternReader{expander: x}
	p := r.construct(written, written.Head(), make([]*pattern, len(written.Items)-1)...)
	if p == nil {
		return nil
	}
	return x.instantiate(subject, t, p.ctor)
}

// instantiate returns the types of c's fields in a subject of type t.
func (x *expander) instantiate(subject *syntax.Form, t o1.Type, c *ctor) []o1.Type {
	if instance, ok := t.(*o1.DataType); ok && instance.ID == c.id {
		return c.data.Fields(instance, c.index)
	}
	if t != nil {
		x.fail(subject, "", "this has type %s, but the arms of the match are for %s", x.show(t), o1.Label(x.env, c.id))
	}
	return nil
}

func nth(types func() []o1.Type, i int) func() o1.Type {
	return func() o1.Type {
		if all := types(); i < len(all) {
			return all[i]
		}
		return nil
	}
}

// An arm is one of a match, as written.
type arm struct {
	pattern *pattern
	body    *syntax.Form
	reached bool
}

// decide expands a match to tests of one constructor or literal at a time, and
// calls leaf for what stands at the end of each path.
func (x *expander) decide(f *syntax.Form, leaf func(*arm, []binding) *syntax.Form) *syntax.Form {
	subject := x.term(f.Items[1])
	var arms []*arm
	for _, written := range f.Items[2:] {
		arms = append(arms, &arm{pattern: x.readPattern(written.Items[0]), body: written.Items[1]})
	}
	if slices.ContainsFunc(arms, func(a *arm) bool { return a.pattern == nil }) {
		return hole(f)
	}
	t := &tree{expander: x, match: f, leaf: leaf, root: &part{variable: x.asVariable(f.Items[1]), form: subject}}
	outer, needsLet := x.innermost, false
	if t.root.variable == nil {
		typ := x.typeOf(subject)
		needsLet = !isReadOnce(arms)
		if needsLet {
			patterns := make([]*pattern, len(arms))
			for i, a := range arms {
				patterns[i] = a.pattern
			}
			t.root = t.newPart(subject, patterns, typ, true)
		} else {
			t.root.variable = &variable{typ: typ}
			t.root.inline = true
		}
	}
	rows := make([]row, len(arms))
	for i, a := range arms {
		rows[i] = row{arm: a}.replace(0, 0, []*part{t.root}, []*pattern{a.pattern})
	}
	out := t.split(rows)
	x.undeclare(outer)
	t.report(arms)
	if needsLet {
		return x.letOf(f, t.root.name, t.root.typ(), subject, out)
	}
	return out
}

// isReadOnce reports whether the subject of these arms goes into one match or
// if, and nowhere else.
func isReadOnce(arms []*arm) bool {
	first := arms[0].pattern
	return (first.ctor != nil || first.literal != nil && first.literal.typeName == boolLiteral) &&
		!slices.ContainsFunc(arms, func(a *arm) bool { return a.pattern.variable != "" })
}

// report notes the cases that no arm fits, and the arms that no case reaches.
func (t *tree) report(arms []*arm) {
	if t.failed {
		return
	}
	if len(t.missing) > 0 {
		err := t.errorf(t.match, "match has no arm for %s", strings.Join(t.missing, ", "))
		err.Hint, err.Fix = "add ("+strings.Join(t.missing, " ...) (")+" ...), or end with (_ ...)", t.file.AddArms(t.match, t.missing)
		if t.missing[0] == "_" {
			err.Message, err.Hint = "match has no arm for the values that it does not list", "add (_ ...)"
		}
		t.note(err)
	}
	for _, a := range arms {
		if !a.reached {
			t.fail(a.pattern.form, "the arms above it fit all that it does; remove it, or move it up", "the arm for %s is never reached", t.quote(a.pattern.form))
		}
	}
}
