package lsp

import (
	"slices"

	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
)

// mentionsIn lists the names in a top-level form of either kind of file. A form of
// a proof is read as a function with the same names in the same scopes, and the
// claims that it names come apart.
func (v *view) mentionsIn(top *syntax.Form) (mentions []shorthand.Mention, claimed []occurrence) {
	r := proofReader{view: v, foreign: map[*syntax.Form]bool{}}
	if function := r.asFunction(top); function != nil {
		top = function
	}
	mentions = shorthand.Mentions(top, v.isDefined)
	return slices.DeleteFunc(mentions, func(m shorthand.Mention) bool { return r.foreign[m.Form] }), r.claimed
}

type proofReader struct {
	*view
	claimed []occurrence
	foreign map[*syntax.Form]bool // atoms that the proof does not hold
}

func group(kind syntax.Kind, items ...*syntax.Form) *syntax.Form {
	return &syntax.Form{Kind: kind, Items: items}
}

func word(text string) *syntax.Form { return &syntax.Form{Kind: syntax.Atom, Text: text} }

// expressions returns a form that mentions the given ones, and nothing else.
func expressions(items ...*syntax.Form) *syntax.Form {
	return group(syntax.List, append([]*syntax.Form{word("if")}, items...)...)
}

// item returns item i of f, or brackets with nothing in them.
func item(f *syntax.Form, i int) *syntax.Form {
	if i < len(f.Items) {
		return f.Items[i]
	}
	return group(syntax.Brack)
}

func (r *proofReader) asFunction(top *syntax.Form) *syntax.Form {
	name, typeVars, params := item(top, 1), group(syntax.Brack), group(syntax.Brack)
	var body *syntax.Form
	switch top.Head() {
	case "lemma":
		r.claimed = append(r.claimed, occurrence{symbol{space: claimSpace, name: name.Text}, name.Span, true})
		typeVars, params, body = item(top, 2), item(top, 3), expressions(item(top, 4), r.step(item(top, 5)))
	case "proof", "tested":
		r.claim(name)
		for _, binder := range item(top, 2).Items {
			params.Items = append(params.Items, group(syntax.List, binder, word("Int")))
		}
		body = r.step(item(top, 3))
	case "witness":
		r.claim(name)
		body = expressions(top.Items[min(2, len(top.Items)):]...)
	case "terminates":
		r.claimed = append(r.claimed, occurrence{symbol: symbol{name: name.Text}, Span: name.Span})
		if d := r.declarations()[symbol{name: name.Text}]; d != nil {
			for _, param := range item(d.form, 3).Items {
				params.Items, r.foreign[item(param, 0)] = append(params.Items, group(syntax.List, item(param, 0), word("Int"))), true
			}
		}
		body = expressions(r.step(item(top, 2)), r.step(item(top, 3)))
	default:
		return nil
	}
	return group(syntax.List, word("defn"), group(syntax.Brack), typeVars, params, word("Bool"), body)
}

// claim notes the name of a lemma, or the two names in FUNC.PROP.
func (r *proofReader) claim(f *syntax.Form) {
	o := occurrence{symbol: symbol{space: claimSpace, name: f.Text}, Span: f.Span}
	if d := r.declarations()[o.symbol]; d != nil && d.form != d.top {
		dot := f.Start + int32(len(d.top.Name()))
		r.claimed = append(r.claimed, occurrence{symbol: symbol{name: d.top.Name()}, Span: syntax.Span{Start: f.Start, End: dot}})
		o.Start = dot + 1
	}
	if f.Kind == syntax.Atom {
		r.claimed = append(r.claimed, o)
	}
}

// step returns an expression that mentions what a step does.
func (r *proofReader) step(f *syntax.Form) *syntax.Form {
	if f.Head() == "" {
		return expressions()
	}
	args := slices.Clone(f.Items[1:])
	firstStep := len(args)
	switch f.Head() {
	case "use":
		for i, instance := range args {
			name := instance
			args[i] = expressions()
			if instance.Head() != "" {
				name, args[i] = instance.Items[0], expressions(instance.Items[1:]...)
			}
			r.claim(name)
		}
	case "do":
		firstStep = 0
	case "have", "if", "let":
		firstStep = 1
	case "match":
		for i := 1; i < len(args); i++ {
			args[i] = group(syntax.List, item(args[i], 0), r.step(item(args[i], 1)))
		}
	}
	for i := firstStep; i < len(args); i++ {
		args[i] = r.step(args[i])
	}
	if f.Head() == "let" || f.Head() == "match" {
		return group(syntax.List, append(f.Items[:1:1], args...)...)
	}
	return expressions(args...)
}
