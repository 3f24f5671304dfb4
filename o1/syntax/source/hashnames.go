package source

import (
	"slices"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
)

// ReadExpr reads one closed expression, with shorthand, that may call a
// definition or a constructor name@hash, as [Expr] does where no bound name
// reaches it. objects lists what there is, and is called only for such a name.
func ReadExpr(env o1.Env, objects func() ([]o1.ID, error), src string) (*syntax.Expr, error) {
	file, err := syntax.ParseExpr(src)
	if err != nil {
		return nil, err
	}
	scope, err := withHashNames(env, objects, src)
	if err != nil {
		return nil, err
	}
	return (&shorthand.Env{Env: scope}).Expr(file, file.Forms[0], syntax.Scope{}, nil)
}

// withHashNames returns env with hash names for the objects that src mentions.
func withHashNames(env o1.Env, objects func() ([]o1.ID, error), src string) (*o1.Memory, error) {
	scope := o1.NewMemory(env)
	mentioned := map[string]bool{}
	for _, rest := range strings.Split(src, "@")[1:] {
		if digits := len(o1.ID{}.Short()); len(rest) >= digits {
			mentioned[rest[:digits]] = true
		}
	}
	if len(mentioned) == 0 {
		return scope, nil
	}
	ids, err := objects()
	for _, id := range ids {
		if !mentioned[id.Short()] {
			continue
		}
		o, err := loadObject(env, id)
		if err != nil {
			return nil, err
		}
		name, ctors := o.hashNames()
		if bound, err := env.Resolve(name); err == nil && bound != id {
			continue // a real name wins
		}
		if _, err := scope.Define(name, o.def, o1.Naming{Ctors: ctors}); err != nil {
			return nil, err
		}
	}
	return scope, err
}

// hashNames returns the names that reach o and its constructors whatever is bound.
func (o *object) hashNames() (name string, ctors []string) {
	withHash := func(names []string, i int, prefix string) string {
		if name := symbolAt(names, i, prefix) + "@" + o.id.Short(); syntax.IsSymbol(name) && slices.Index(names, name[:strings.LastIndex(name, "@")]) == i {
			return name
		}
		return symbolAt(nil, i, prefix) + "@" + o.id.Short()
	}
	if data, ok := o.def.(*o1.Data); ok {
		for i := range data.Ctors {
			ctors = append(ctors, withHash(o.meta.CtorNames, i, "C"))
		}
	}
	return withHash([]string{o.meta.Name}, 0, "def"), ctors
}

// nameIn returns a name that reaches id in the finder's Env.
func nameIn(finder *o1.CtorFinder, id o1.ID) string {
	env := finder.Env
	o, err := loadObject(env, id)
	if err != nil {
		return "#" + id.Short()
	}
	_, isData := o.def.(*o1.Data)
	for _, name := range o.meta.AllNames() {
		hidden := isData && syntax.IsTypeKeyword(name) || !isData && (isKeyword(name) || !findCtor(finder, name).data.IsZero())
		if bound, _ := env.Resolve(name); bound == id && !hidden && syntax.IsSymbol(name) {
			return name
		}
	}
	name, _ := o.hashNames()
	return name
}

// ctorNameIn returns a name that reaches c in the finder's Env.
func ctorNameIn(finder *o1.CtorFinder, c ctorID) string {
	o, err := loadObject(finder.Env, c.data)
	if err != nil {
		return "#" + c.data.Short()
	}
	for _, alias := range o.meta.AllNames() {
		if name := symbolAt(o.meta.Naming(alias).Ctors, c.index, "C"); findCtor(finder, name) == c && !isKeyword(name) {
			return name
		}
	}
	_, ctors := o.hashNames()
	return ctors[c.index]
}
