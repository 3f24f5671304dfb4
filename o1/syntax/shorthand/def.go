package shorthand

import (
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

func (x *expander) topLevel(f *syntax.Form) *syntax.Form {
	switch {
	case isData(f):
		return x.data(f)
	case isDefn(f):
		return x.defn(f)
	}
	return f
}

func isData(f *syntax.Form) bool {
	return f.Head() == "data" && len(f.Items) >= 3 && f.Items[2].Kind == syntax.Brack
}

// isDefn accepts a function that is whole up to its parameters.
func isDefn(f *syntax.Form) bool {
	return f.Head() == "defn" && len(f.Items) >= 4 && f.Items[2].Kind == syntax.Brack && f.Items[3].Kind == syntax.Brack
}

func isProp(f *syntax.Form) bool {
	return f.Head() == "prop" && len(f.Items) == 4 && f.Items[2].Kind == syntax.Brack
}

func texts(forms []*syntax.Form) (texts []string) {
	for _, f := range forms {
		texts = append(texts, f.Text)
	}
	return texts
}

func (x *expander) data(f *syntax.Form) *syntax.Form {
	x.dataName = f.Items[1].Text
	x.setTypeVars(texts(f.Items[2].Items))
	return rewrite(f, func(i int, ctor *syntax.Form) *syntax.Form {
		if i < 3 || ctor.Kind != syntax.List {
			return ctor
		}
		return x.typesFrom(1, ctor)
	})
}

func (x *expander) defn(f *syntax.Form) *syntax.Form {
	if len(f.Items) < 6 {
		return f
	}
	x.selfName = f.Items[1].Text
	x.setTypeVars(texts(f.Items[2].Items))
	b := x.open()
	params, paramTypes := x.binders(&b, f.Items[3])
	result := x.typ(f.Items[4])
	x.self = signature(len(x.typeVars), paramTypes, x.resolve(result))
	body := x.term(f.Items[5])
	b.close()

	x.setTypeVars(nil)
	return rewrite(f, func(i int, item *syntax.Form) *syntax.Form {
		switch {
		case 3 <= i && i <= 5:
			return [...]*syntax.Form{params, result, body}[i-3]
		case i > 5 && isProp(item):
			binders, claim := x.under(item.Items[2], item.Items[3])
			return replace(item, item.Items[0], item.Items[1], binders, claim)
		}
		return item
	})
}

func signature(typeVars int, params []func() o1.Type, result func() o1.Type) func() *o1.Func {
	return lazy(func() *o1.Func {
		var types []o1.Type
		for _, typ := range append(params, result) {
			if typ() == nil {
				return nil
			}
			types = append(types, typ())
		}
		return &o1.Func{TypeVars: typeVars, Type: o1.Arrow(types[:len(params)], result())}
	})
}

// binders expands [(name Type) ...], and adds its variables to b.
func (x *expander) binders(b *block, f *syntax.Form) (expanded *syntax.Form, types []func() o1.Type) {
	expanded = rewrite(f, func(_ int, binder *syntax.Form) *syntax.Form {
		if binder.Kind != syntax.List || len(binder.Items) != 2 {
			return binder
		}
		t := x.typ(binder.Items[1])
		types = append(types, x.resolve(t))
		return replace(binder, b.add(binder.Items[0], types[len(types)-1]), t)
	})
	return expanded, types
}

// under expands binders, and a body in their scope.
func (x *expander) under(binders, body *syntax.Form) (_, _ *syntax.Form) {
	b := x.open()
	binders, _ = x.binders(&b, binders)
	body = x.term(body)
	b.close()
	return binders, body
}
