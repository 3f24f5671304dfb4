package shorthand

import (
	"slices"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A tree turns the arms of a match into a decision tree. It always tests the
// leftmost part that the first remaining arm asks about, and no part twice.
// That order is part of the hash.
type tree struct {
	*expander
	match *syntax.Form
	leaf  func(*arm, []binding) *syntax.Form
	root  *part

	missing []string // the first few cases that no arm fits
	failed  bool     // whether patterns of different types have met
}

// A part is the subject of the match, or a field within it.
type part struct {
	*variable
	form   *syntax.Form // the expression or pattern that it is known by
	inline bool         // whether form is used in place of a variable

	// What the tests on the present path have shown it to be.
	head   string
	fields []*part
}

// A row is an arm with the tests that it has yet to pass.
type row struct {
	arm      *arm
	tests    []test
	bindings []binding
}

type test struct {
	part    *part
	pattern *pattern
}

type binding struct {
	name string
	part *part
}

// replace returns r with tests from to to replaced by those of some patterns.
func (r row) replace(from, to int, parts []*part, patterns []*pattern) row {
	next := row{arm: r.arm, tests: slices.Clone(r.tests[:from]), bindings: slices.Clip(r.bindings)}
	for i, p := range patterns {
		switch {
		case p.variable != "":
			next.bindings = append(next.bindings, binding{p.variable, parts[i]})
		case p.ctor != nil || p.literal != nil:
			next.tests = append(next.tests, test{parts[i], p})
		}
	}
	next.tests = append(next.tests, r.tests[to:]...)
	return next
}

// A cell is what one row asks of the part being tested.
type cell struct {
	row
	index   int      // in tests
	pattern *pattern // nil if it asks nothing
}

// passed returns the row once its pattern's constructor or literal has fitted.
func (t *tree) passed(c cell, fields []*part) row {
	t.spend(t.match, 1+len(c.tests)+len(c.bindings))
	if c.pattern == nil {
		return c.row
	}
	return c.replace(c.index, c.index+1, fields, c.pattern.fields)
}

func (t *tree) split(rows []row) *syntax.Form {
	if len(rows) == 0 {
		t.noteMissing()
		return hole(t.match)
	}
	if len(rows[0].tests) == 0 {
		return t.reach(rows[0])
	}
	p := rows[0].tests[0].part
	column := make([]cell, len(rows))
	for i, r := range rows {
		t.spend(t.match, 1+len(r.tests))
		column[i] = cell{row: r, index: slices.IndexFunc(r.tests, func(test test) bool { return test.part == p })}
		if column[i].index >= 0 {
			column[i].pattern = r.tests[column[i].index].pattern
		}
	}
	defer func() { p.head, p.fields = "", nil }()
	if i := slices.IndexFunc(column, func(c cell) bool { return c.pattern != nil && c.pattern.ctor != nil }); i >= 0 {
		return t.splitCtors(p, column, column[i].pattern)
	}
	return t.splitLiterals(p, column)
}

func (t *tree) reach(r row) *syntax.Form {
	r.arm.reached = true
	for _, b := range r.bindings {
		t.bind(b.name, b.part.variable)
	}
	out := t.leaf(r.arm, r.bindings)
	for _, b := range r.bindings {
		t.unbind(b.name)
	}
	return out
}

// read returns the expression for a part, placed at the pattern that tests it.
func (t *tree) read(p *part, at *pattern) *syntax.Form {
	switch {
	case p.inline:
		return p.form
	case p == t.root:
		return atom(p.form, p.name)
	}
	return atom(at.form, p.name)
}

// sortCells deals a column out to n branches. A row that asks nothing goes to all.
func (t *tree) sortCells(column []cell, n int, branch func(*pattern) int) [][]cell {
	branches := make([][]cell, n)
	for _, c := range column {
		if c.pattern != nil {
			i := branch(c.pattern)
			branches[i] = append(branches[i], c)
			continue
		}
		t.spend(t.match, n)
		for i := range branches {
			branches[i] = append(branches[i], c)
		}
	}
	return branches
}

func (t *tree) follow(cells []cell, fields []*part) *syntax.Form {
	rows := make([]row, len(cells))
	for i, c := range cells {
		rows[i] = t.passed(c, fields)
	}
	return t.split(rows)
}

func (t *tree) clash(p, first *pattern) *syntax.Form {
	t.failed = true
	typeName := func(p *pattern) string {
		if p.ctor != nil {
			return o1.Label(t.env, p.ctor.id)
		}
		return p.literal.typeName
	}
	return t.fail(p.form, "", "this pattern is for %s, but %s is for %s", typeName(p), t.quote(first.form), typeName(first))
}

// splitCtors makes a match of SPEC §1.4, with an arm for each constructor.
func (t *tree) splitCtors(p *part, column []cell, first *pattern) *syntax.Form {
	for i, c := range column {
		if c.pattern != nil && c.pattern.literal != nil && c.pattern.literal.typeName == stringLiteral {
			column[i].pattern = t.unfold(c.pattern)
			if column[i].pattern == nil {
				t.failed = true
				return hole(t.match)
			}
		}
		if asked := column[i].pattern; asked != nil && (asked.ctor == nil || asked.ctor.id != first.ctor.id) {
			return t.clash(asked, first)
		}
	}
	ctors := t.siblings(first.form, first.ctor)
	subject := t.read(p, first)
	out := call(t.match, "match", subject)
	for i, cells := range t.sortCells(column, len(ctors), func(p *pattern) int { return p.ctor.index }) {
		c, outer := ctors[i], t.innermost
		types := lazy(func() []o1.Type { return t.instantiate(subject, p.typ(), c) })
		written := call(first.form, c.name)
		fields := make([]*part, c.arity())
		for j := range fields {
			var patterns []*pattern
			for _, cell := range cells {
				if cell.pattern != nil {
					patterns = append(patterns, cell.pattern.fields[j])
				}
			}
			t.spend(t.match, 2+len(cells))
			fields[j] = t.newPart(first.form, patterns, nth(types, j), false)
			written.Items = append(written.Items, atom(first.form, fields[j].name))
		}
		p.head, p.fields = c.name, fields
		body := t.follow(cells, fields)
		t.undeclare(outer)
		out.Items = append(out.Items, group(t.match, syntax.List, written, body))
	}
	return out
}

// newPart declares a variable for what the patterns stand for, under the first
// name that one of them gives it, if that is safe.
func (t *tree) newPart(at *syntax.Form, patterns []*pattern, typ func() o1.Type, used bool) *part {
	used = used || slices.ContainsFunc(patterns, func(p *pattern) bool { return p.ctor != nil || p.literal != nil })
	name := "_"
	switch i := slices.IndexFunc(patterns, func(p *pattern) bool { return p.variable != "" }); {
	case i >= 0:
		name = t.unused(at, patterns[i].variable)
	case used:
		name = t.fresh("part")
	case t.lookup(name) != nil || t.isGlobal(at, name):
		name = t.fresh(name)
	}
	return &part{variable: t.declare(name, typ), form: at}
}

// splitLiterals makes an if for a Bool, and otherwise compares with each literal
// in the order in which they are first written.
func (t *tree) splitLiterals(p *part, column []cell) *syntax.Form {
	first := column[0].pattern
	var distinct []*pattern
	index := map[string]int{}
	for _, c := range column {
		if c.pattern == nil {
			continue
		}
		if c.pattern.literal.typeName != first.literal.typeName {
			return t.clash(c.pattern, first)
		}
		if _, seen := index[c.pattern.literal.value]; !seen {
			index[c.pattern.literal.value] = len(distinct)
			distinct = append(distinct, c.pattern)
		}
	}
	cases := make([]string, len(distinct)+1) // the last is for all other values
	for i, asked := range distinct {
		cases[i] = spell(asked.literal.form)
	}
	isBool := first.literal.typeName == boolLiteral
	if isBool {
		cases, index = []string{"true", "false"}, map[string]int{"true": 0, "false": 1}
	}
	var bodies []*syntax.Form
	for i, cells := range t.sortCells(column, len(cases), func(p *pattern) int { return index[p.literal.value] }) {
		p.head = cases[i]
		bodies = append(bodies, t.follow(cells, nil))
	}
	if isBool {
		return call(t.match, "if", t.read(p, first), bodies[0], bodies[1])
	}
	out := bodies[len(distinct)]
	for i, asked := range slices.Backward(distinct) {
		t.spend(t.match, 16+len(asked.literal.form.Text))
		out = call(t.match, "if", call(asked.form, "==", t.read(p, asked), asked.literal.form), bodies[i], out)
	}
	return out
}

// noteMissing records the present path as a pattern.
func (t *tree) noteMissing() {
	const (
		maxCases = 4
		maxBytes = 200
	)
	if len(t.missing) == maxCases {
		return
	}
	var b strings.Builder
	var write func(*part)
	write = func(p *part) {
		switch {
		case p.head == "" || b.Len() > maxBytes:
			b.WriteString("_")
		case p.fields == nil:
			b.WriteString(p.head)
		default:
			b.WriteString("(" + p.head)
			for _, field := range p.fields {
				b.WriteString(" ")
				write(field)
			}
			b.WriteString(")")
		}
	}
	write(t.root)
	t.missing = append(t.missing, b.String())
}
