package shorthand_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// This file draws expressions with shorthand in them, each with its meaning
// worked out directly in Go. A value is an int, a bool, a row or a built.

type (
	row struct {
		n  int
		ok bool
	}
	built struct {
		ctor   string
		fields []any
	}
	variables map[string]any
)

const modelPrelude = "(type Row {n Int ok Bool}) (type Maybe (Option Int)) (type Both (Pair Bool Maybe)) (type Ints (List Int))\n"

var (
	modelTypes = []string{"Int", "Bool", "Row", "Maybe", "Both", "Ints"}
	// modelCtors has each constructor's name and then its field types.
	modelCtors = map[string][][]string{
		"Maybe": {{"None"}, {"Some", "Int"}},
		"Both":  {{"Pair", "Bool", "Maybe"}},
		"Ints":  {{"Nil"}, {"Cons", "Int", "Ints"}},
	}
	// modelNames are few, and are those that an expansion would like for itself.
	modelNames = []string{"x", "x2", "y", "part", "part2", "record", "sum"}
)

// patternDepth bounds how patterns nest, so that universe can tell all apart.
const patternDepth = 2

// universe returns a value of each kind that a drawn pattern can tell from another.
func universe(typ string, depth int) (all []any) {
	switch typ {
	case "Int":
		return []any{0, 1, 2}
	case "Bool":
		return []any{true, false}
	case "Row":
		return []any{row{1, true}}
	}
	for _, ctor := range modelCtors[typ] {
		rows := [][]any{nil}
		for _, field := range ctor[1:] {
			var longer [][]any
			for i := 0; depth >= 0 && i < len(rows); i++ {
				for _, v := range universe(field, depth-1) {
					longer = append(longer, append(slices.Clone(rows[i]), v))
				}
			}
			rows = longer
		}
		for _, fields := range rows {
			all = append(all, built{ctor[0], fields})
		}
	}
	return all
}

type modelPattern struct {
	src  string
	fits func(v any, bound variables) bool
}

// drawPattern adds the variables that it binds to types.
func drawPattern(t *rapid.T, typ string, depth int, types map[string]string) modelPattern {
	kind := rapid.IntRange(0, 4).Draw(t, "pattern")
	name := rapid.SampledFrom(modelNames).Draw(t, "name")
	switch {
	case kind == 0 && types[name] == "":
		types[name] = typ
		return modelPattern{name, func(v any, bound variables) bool { bound[name] = v; return true }}
	case kind <= 1 || typ == "Row" || depth == 0 && modelCtors[typ] != nil:
		return modelPattern{"_", func(any, variables) bool { return true }}
	case modelCtors[typ] == nil:
		literal := rapid.SampledFrom(universe(typ, 0)[:2]).Draw(t, "literal")
		return modelPattern{fmt.Sprint(literal), func(v any, _ variables) bool { return v == literal }}
	}
	ctor := rapid.SampledFrom(modelCtors[typ]).Draw(t, "ctor")
	src, fields := "("+ctor[0], []modelPattern{}
	for _, field := range ctor[1:] {
		fields = append(fields, drawPattern(t, field, depth-1, types))
		src += " " + fields[len(fields)-1].src
	}
	return modelPattern{src + ")", func(v any, bound variables) bool {
		fits := v.(built).ctor == ctor[0]
		for i := 0; fits && i < len(fields); i++ {
			fits = fields[i].fits(v.(built).fields[i], bound)
		}
		return fits
	}}
}

// isTrap reports whether p alone is a plain match whose true or false is a name.
func (p modelPattern) isTrap() bool {
	return strings.HasPrefix(p.src, "(Pair true") || strings.HasPrefix(p.src, "(Pair false")
}

type modelExpr struct {
	src string
	run func(variables) any
}

func constant(src string, v any) modelExpr { return modelExpr{src, func(variables) any { return v }} }

func combine(format string, parts []modelExpr, f func(values []any) any) modelExpr {
	var texts []any
	for _, p := range parts {
		texts = append(texts, p.src)
	}
	return modelExpr{fmt.Sprintf(format, texts...), func(vars variables) any {
		var values []any
		for _, p := range parts {
			values = append(values, p.run(vars))
		}
		return f(values)
	}}
}

func extend[M ~map[string]V, V any](outer, inner M) M {
	all := M{}
	maps.Copy(all, outer)
	maps.Copy(all, inner)
	return all
}

// A drawer draws expressions among variables of the given types.
type drawer struct {
	*rapid.T
	types map[string]string
	depth int
}

func (d drawer) many(types ...string) (parts []modelExpr) {
	for _, typ := range types {
		parts = append(parts, d.draw(typ))
	}
	return parts
}

func (d drawer) draw(typ string) modelExpr {
	var known []string
	for _, name := range modelNames {
		if d.types[name] == typ {
			known = append(known, name)
		}
	}
	d.depth--
	switch kind := rapid.IntRange(0, 7).Draw(d.T, "form"); {
	case len(known) > 0 && (kind <= 1 || d.depth < 0):
		name := rapid.SampledFrom(known).Draw(d.T, "variable")
		return modelExpr{name, func(vars variables) any { return vars[name] }}
	case d.depth < 0 || kind <= 3:
		return d.make(typ)
	case kind == 4:
		return combine("(cond (%s %s) (%s %s) (else %s))", d.many("Bool", typ, "Bool", typ, typ), func(v []any) any {
			for i := 0; i < 4; i += 2 {
				if v[i].(bool) {
					return v[i+1]
				}
			}
			return v[4]
		})
	case kind == 5:
		return d.let(typ)
	}
	return d.match(typ)
}

func (d drawer) make(typ string) modelExpr {
	heads := rapid.Bool().Draw(d.T, "choice")
	switch {
	case d.depth < 0 && typ == "Int":
		n := rapid.IntRange(0, 2).Draw(d.T, "n")
		return constant(fmt.Sprint(n), n)
	case d.depth < 0 && typ == "Bool":
		return constant(fmt.Sprint(heads), heads)
	case typ == "Int" && heads:
		return combine("(. %s n)", d.many("Row"), func(v []any) any { return v[0].(row).n })
	case typ == "Int":
		return combine("(+ %s (* %s 2 1) %s)", d.many("Int", "Int", "Int"), func(v []any) any { return v[0].(int) + 2*v[1].(int) + v[2].(int) })
	case typ == "Bool" && heads:
		return combine("(implies %s %s (. %s ok))", d.many("Bool", "Bool", "Row"), func(v []any) any { return !v[0].(bool) || !v[1].(bool) || v[2].(row).ok })
	case typ == "Bool":
		return combine("(or (> %s %s) (>= 0 %[2]s) (and (!= %[1]s 1) %[3]s true))", d.many("Int", "Int", "Bool"), func(v []any) any {
			return v[0].(int) > v[1].(int) || 0 >= v[1].(int) || v[0] != 1 && v[2].(bool)
		})
	case typ == "Row" && d.depth >= 0:
		return combine("(with %s n %s)", d.many("Row", "Int"), func(v []any) any { return row{v[1].(int), v[0].(row).ok} })
	case typ == "Row":
		return combine("{n %s ok %s}", d.many("Int", "Bool"), func(v []any) any { return row{v[0].(int), v[1].(bool)} })
	}
	ctor := rapid.SampledFrom(modelCtors[typ]).Draw(d.T, "ctor")
	if d.depth < -2 {
		ctor = modelCtors[typ][0]
	}
	typeArgs := map[string]string{"Maybe": "[Int]", "Ints": "[Int]", "Both": "[Bool Maybe]"}[typ]
	return combine("("+ctor[0]+" "+typeArgs+strings.Repeat(" %s", len(ctor)-1)+")", d.many(ctor[1:]...), func(v []any) any { return built{ctor[0], v} })
}

func (d drawer) let(typ string) modelExpr {
	var names, texts []string
	var values []modelExpr
	for range 2 {
		name, t := rapid.SampledFrom(modelNames).Draw(d.T, "name"), rapid.SampledFrom(modelTypes).Draw(d.T, "type")
		value := d.draw(t)
		names, values, texts = append(names, name), append(values, value), append(texts, fmt.Sprintf("(%s %s %s)", name, t, value.src))
		d.types = extend(d.types, map[string]string{name: t})
	}
	body := d.draw(typ)
	return modelExpr{fmt.Sprintf("(let %v %s)", texts, body.src), func(vars variables) any {
		for i, name := range names {
			vars = extend(vars, variables{name: values[i].run(vars)})
		}
		return body.run(vars)
	}}
}

// match draws arms until every case is covered, and drops those never reached.
func (d drawer) match(typ string) modelExpr {
	subjectType := rapid.SampledFrom(modelTypes).Draw(d.T, "type")
	subject := d.draw(subjectType)
	src := "(match " + subject.src
	var patterns []modelPattern
	var bodies []modelExpr
	for open, tries := universe(subjectType, patternDepth), 0; len(open) > 0; tries++ {
		inner, types := d, map[string]string{}
		p := modelPattern{"_", func(any, variables) bool { return true }}
		if tries < 4 {
			p = drawPattern(d.T, subjectType, patternDepth, types)
		}
		before := len(open)
		open = slices.DeleteFunc(open, func(v any) bool { return p.fits(v, variables{}) })
		if len(open) < before {
			inner.types = extend(d.types, types)
			patterns, bodies = append(patterns, p), append(bodies, inner.draw(typ))
			src += fmt.Sprintf(" (%s %s)", p.src, bodies[len(bodies)-1].src)
		}
	}
	return modelExpr{src + ")", func(vars variables) any {
		v := subject.run(vars)
		for i, p := range patterns {
			if bound := (variables{}); p.fits(v, bound) {
				return bodies[i].run(extend(vars, bound))
			}
		}
		panic("the arms cover every case")
	}}
}
