package shorthand

import (
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

func (x *expander) term(f *syntax.Form) *syntax.Form {
	x.spend(f, 2+len(f.Text))
	switch {
	case isBool(f):
	case f.Kind == syntax.Atom:
		return x.reference(f)
	case f.Kind == syntax.Brace:
		return rewrite(f, func(i int, item *syntax.Form) *syntax.Form {
			if i%2 == 0 {
				return item
			}
			return x.term(item)
		})
	case f.Kind == syntax.List && len(f.Items) > 0:
		return x.compound(f)
	}
	return f
}

func (x *expander) terms(forms []*syntax.Form) []*syntax.Form {
	expanded := make([]*syntax.Form, len(forms))
	for i, f := range forms {
		expanded[i] = x.term(f)
	}
	return expanded
}

// reference spells a name as the expansion does.
func (x *expander) reference(f *syntax.Form) *syntax.Form {
	switch v := x.lookup(f.Text); {
	case v != nil && v.name != f.Text:
		return atom(f, v.name)
	case v == nil && x.spelled[f.Text] > 0:
		err := x.errorf(f, "unknown name %s", f.Text)
		err.Unknown, err.Hint = f.Text, "the pattern of this arm does not bind it"
		x.note(err)
		return hole(f)
	case v == nil && isHeadWord(f.Text) && x.isFree(f):
		return x.fail(f, "it comes first inside parentheses; to pass it, wrap it in (fn [(x Type) ...] ...)", "%s is a form, not a value", f.Text)
	}
	return f
}

func (x *expander) compound(f *syntax.Form) *syntax.Form {
	head, args := f.Items[0], f.Items[1:]
	switch f.Head() {
	case "fn":
		if len(args) != 2 || args[0].Kind != syntax.Brack {
			return f
		}
		binders, body := x.under(args[0], args[1])
		return replace(f, head, binders, body)
	case "let":
		return x.let(f)
	case "match":
		return x.match(f)
	case ".":
		if len(args) != 2 {
			return f
		}
		return replace(f, head, x.term(args[0]), args[1])
	case "and", "or", "+", "*":
		if len(args) > 2 {
			return x.chain(f)
		}
	}
	if isHeadWord(f.Head()) && x.isFree(head) {
		return x.word(f)
	}
	return x.application(f)
}

// application expands a call, or a form whose parts are all expressions.
func (x *expander) application(f *syntax.Form) *syntax.Form {
	return rewrite(f, func(i int, item *syntax.Form) *syntax.Form {
		switch {
		case i == 0 && syntax.IsKeyword(f.Head()):
			return item
		case i == 0 && item.Kind == syntax.Atom:
			head := x.reference(item)
			if syntax.IsKeyword(head.Text) {
				return x.fail(item, "rename the variable "+head.Text, "%s stands for the variable %s, which cannot be called", item.Text, head.Text)
			}
			return head
		case i == 1 && item.Kind == syntax.Brack:
			return x.typesFrom(0, item)
		}
		return x.term(item)
	})
}

// chain expands (and a b c) to (and a (and b c)).
func (x *expander) chain(f *syntax.Form) *syntax.Form {
	operands := x.terms(f.Items[1:])
	out := operands[len(operands)-1]
	for _, operand := range slices.Backward(operands[:len(operands)-1]) {
		out = group(f, syntax.List, f.Items[0], operand, out)
	}
	return out
}

func isHeadWord(name string) bool {
	switch name {
	case ">", ">=", "!=", "implies", "cond", "with":
		return true
	}
	return false
}

// word expands a form whose head is bound to nothing else.
func (x *expander) word(f *syntax.Form) *syntax.Form {
	switch f.Head() {
	case "implies":
		return x.implies(f)
	case "cond":
		return x.cond(f)
	case "with":
		return x.with(f)
	}
	head := f.Items[0]
	if len(f.Items) != 3 {
		return x.fail(f, "join comparisons with and: (and ("+head.Text+" a b) ("+head.Text+" b c))", "%s takes 2 arguments, got %d", head.Text, len(f.Items)-1)
	}
	a, b := x.term(f.Items[1]), x.term(f.Items[2])
	switch head.Text {
	case ">":
		return group(f, syntax.List, atom(head, "<"), b, a)
	case ">=":
		return group(f, syntax.List, atom(head, "<="), b, a)
	}
	return call(f, "not", group(f, syntax.List, atom(head, "=="), a, b))
}

// implies expands (implies p q r) to (if p (if q r true) true).
func (x *expander) implies(f *syntax.Form) *syntax.Form {
	if len(f.Items) < 3 {
		return x.fail(f, "write (implies premise ... conclusion)", "implies needs a premise and a conclusion")
	}
	parts := x.terms(f.Items[1:])
	out := parts[len(parts)-1]
	for _, premise := range slices.Backward(parts[:len(parts)-1]) {
		out = call(f, "if", premise, out, atom(f, "true"))
	}
	return out
}

// cond expands (cond (p a) (q b) (else c)) to (if p a (if q b c)).
func (x *expander) cond(f *syntax.Form) *syntax.Form {
	const shape = "write (cond (condition value) ... (else value))"
	clauses := f.Items[1:]
	isElse := func(clause *syntax.Form) bool { return clause.Head() == "else" && x.isFree(clause.Items[0]) }
	for i, clause := range clauses {
		if clause.Kind != syntax.List || len(clause.Items) != 2 {
			return x.fail(clause, shape, "a clause of cond is a condition and one value")
		}
		if isElse(clause) && i < len(clauses)-1 {
			return x.fail(clauses[i+1], "put else last", "this clause is never reached")
		}
	}
	switch last := f.Items[len(f.Items)-1]; {
	case last.Head() == "else" && !isElse(last):
		return x.fail(last.Items[0], "rename what is called else", "cond needs else, but that name is bound here")
	case !isElse(last):
		return x.fail(f, shape, "cond needs an else clause at its end")
	}
	var parts [][]*syntax.Form
	for _, clause := range clauses[:len(clauses)-1] {
		parts = append(parts, x.terms(clause.Items))
	}
	out := x.term(clauses[len(clauses)-1].Items[1])
	for _, part := range slices.Backward(parts) {
		out = call(f, "if", part[0], part[1], out)
	}
	return out
}

func isBinding(f *syntax.Form) bool {
	return f.Kind == syntax.List && len(f.Items) == 3 && f.Items[0].Kind == syntax.Atom
}

// bindings returns those of a let, of either shape, or false.
func bindings(let *syntax.Form) ([]*syntax.Form, bool) {
	switch {
	case len(let.Items) != 3:
		return nil, false
	case let.Items[1].Kind == syntax.Brack:
		return let.Items[1].Items, true
	}
	return let.Items[1:2], isBinding(let.Items[1])
}

// let expands (let [(x Int a) (y Int b)] body) to a let for each variable.
func (x *expander) let(f *syntax.Form) *syntax.Form {
	written, ok := bindings(f)
	if !ok {
		return f
	}
	if i := slices.IndexFunc(written, func(f *syntax.Form) bool { return !isBinding(f) }); i >= 0 {
		return x.fail(written[i], "write (let [(x Type value) (y Type value)] body)", "a variable of let is written (name Type value)")
	}
	b := x.open()
	expanded := make([]*syntax.Form, len(written))
	for i, binding := range written {
		t, value := x.typ(binding.Items[1]), x.term(binding.Items[2])
		expanded[i] = replace(binding, b.add(binding.Items[0], x.resolve(t)), t, value)
	}
	out := x.term(f.Items[2])
	b.close()
	for _, binding := range slices.Backward(expanded) {
		out = replace(f, f.Items[0], binding, out)
	}
	return out
}

// letOf makes (let (name t value) body).
func (x *expander) letOf(at *syntax.Form, name string, t o1.Type, value, body *syntax.Form) *syntax.Form {
	return call(at, "let", group(value, syntax.List, atom(value, name), x.write(value, t), value), body)
}

// asVariable returns the variable that a written expression is, or nil.
func (x *expander) asVariable(f *syntax.Form) *variable {
	if f.Kind != syntax.Atom || isBool(f) {
		return nil
	}
	return x.lookup(f.Text)
}
