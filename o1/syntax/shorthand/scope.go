package shorthand

import (
	"strconv"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A variable is a binder of the expansion. Several arms of a match can share
// one, each under its own name, so its name need not be the one written.
type variable struct {
	name  string
	typ   func() o1.Type // worked out on demand; nil after a mistake
	outer *variable
}

// A scope keeps the author's names apart from those of the expansion.
type scope struct {
	innermost *variable
	written   map[string][]*variable // what each of the author's names means, innermost last
	spelled   map[string]int         // how many variables have each name
	borrowed  map[string]int         // how many other written names mean a variable of each name

	atoms    map[string]bool // all of the form's
	suffixes map[string]int  // the last that fresh gave each name
}

// declare brings a variable into the expansion's scope.
func (s *scope) declare(name string, typ func() o1.Type) *variable {
	if s.spelled == nil {
		s.written, s.spelled, s.borrowed = map[string][]*variable{}, map[string]int{}, map[string]int{}
	}
	s.innermost = &variable{name: name, typ: typ, outer: s.innermost}
	s.spelled[name]++
	return s.innermost
}

// undeclare takes the variables inside outer out of scope again.
func (s *scope) undeclare(outer *variable) {
	for ; s.innermost != outer; s.innermost = s.innermost.outer {
		s.spelled[s.innermost.name]--
	}
}

// bind makes a written name mean v.
func (s *scope) bind(name string, v *variable) {
	s.written[name] = append(s.written[name], v)
	if v.name != name {
		s.borrowed[v.name]++
	}
}

func (s *scope) unbind(name string) {
	if v := s.lookup(name); v.name != name {
		s.borrowed[v.name]--
	}
	s.written[name] = s.written[name][:len(s.written[name])-1]
}

func (s *scope) lookup(name string) *variable {
	if vs := s.written[name]; len(vs) > 0 {
		return vs[len(vs)-1]
	}
	return nil
}

// A block is the variables that one form binds.
type block struct {
	x     *expander
	outer *variable
	names []string
}

func (x *expander) open() block { return block{x: x, outer: x.innermost} }

// add binds the author's variable f, and returns it as the expansion spells it:
// the same, unless that would capture a variable that goes by another name.
func (b *block) add(f *syntax.Form, typ func() o1.Type) *syntax.Form {
	if f.Kind != syntax.Atom {
		return f
	}
	spelled := f
	if b.x.borrowed[f.Text] > 0 {
		spelled = atom(f, b.x.fresh(f.Text))
	}
	b.x.bind(f.Text, b.x.declare(spelled.Text, typ))
	b.names = append(b.names, f.Text)
	return spelled
}

func (b *block) close() {
	for _, name := range b.names {
		b.x.unbind(name)
	}
	b.x.undeclare(b.outer)
}

// enter starts in a scope that the caller has made.
func (x *expander) enter(in syntax.Scope) {
	x.setTypeVars(in.TypeVars)
	if in.Self != nil {
		x.selfName, x.self = in.SelfName, func() *o1.Func { return in.Self }
	}
	for _, local := range in.Locals {
		x.bind(local.Name, x.declare(local.Name, func() o1.Type { return local.Type }))
	}
}

// isGlobal reports whether name means something where no variable has it.
func (x *expander) isGlobal(at *syntax.Form, name string) bool {
	if name == x.selfName || x.findCtor(at, name) != nil {
		return true
	}
	_, err := x.env.Resolve(name)
	return x.found(at, err)
}

// isFree reports whether the word f has no meaning but that of shorthand.
func (x *expander) isFree(f *syntax.Form) bool {
	return x.lookup(f.Text) == nil && !x.isGlobal(f, f.Text)
}

// unused returns name if a new variable of that name can capture nothing, and
// otherwise one like it.
func (x *expander) unused(at *syntax.Form, name string) string {
	if x.spelled[name] > 0 || x.lookup(name) != nil || syntax.IsKeyword(name) || x.isGlobal(at, name) {
		return x.fresh(name)
	}
	return name
}

// fresh returns a name like base that is neither in the form nor in scope.
func (x *expander) fresh(base string) string {
	if x.atoms == nil {
		x.atoms, x.suffixes = map[string]bool{}, map[string]int{}
		eachAtom(x.form, func(f *syntax.Form) { x.atoms[f.Text] = true })
	}
	// A suffix must not make a number of it, nor pass the limit on names.
	if !syntax.IsSymbol(base+"2") || !syntax.IsSymbol(base+"2222222222") {
		base = "v"
	}
	for name := base; ; {
		if x.suffixes[base]++; x.suffixes[base] > 1 {
			name = base + strconv.Itoa(x.suffixes[base])
		}
		if !x.atoms[name] && x.spelled[name] == 0 {
			return name
		}
	}
}

func eachAtom(f *syntax.Form, visit func(*syntax.Form)) {
	if f.Kind == syntax.Atom {
		visit(f)
	}
	for _, item := range f.Items {
		eachAtom(item, visit)
	}
}

// elaborate judges an expansion that stands among the variables from innermost
// outwards. It works out the types of only those that the expansion mentions,
// and returns neither a result nor an error if one of them has a mistake.
func (x *expander) elaborate(f *syntax.Form, innermost *variable, want o1.Type) (*syntax.Expr, error) {
	mentioned, mentionsSelf := map[string]bool{}, false
	eachAtom(f, func(f *syntax.Form) {
		x.spend(f, 1)
		mentionsSelf = mentionsSelf || f.Text == x.selfName
		if x.spelled[f.Text] > 0 {
			mentioned[f.Text] = true
		}
	})
	in := syntax.Scope{TypeVars: x.typeVars}
	for v := innermost; v != nil && len(mentioned) > 0; v = v.outer {
		x.spend(f, 1)
		if !mentioned[v.name] {
			continue
		}
		delete(mentioned, v.name)
		t := v.typ()
		if t == nil {
			return nil, nil
		}
		in.Locals = append(in.Locals, syntax.Local{Name: v.name, Type: t})
	}
	if mentionsSelf && x.self != nil {
		in.SelfName, in.Self = x.selfName, x.self()
		if in.Self == nil {
			return nil, nil
		}
	}
	return syntax.ElaborateIn(x.env, x.file, f, in, want)
}

// typeOf returns a function that gives the type of an expansion that stands in
// the present scope, or nil after noting its mistake.
func (x *expander) typeOf(f *syntax.Form) func() o1.Type {
	innermost := x.innermost
	return lazy(func() o1.Type {
		if t, ok := x.types[f]; ok {
			return t
		}
		expr, err := x.elaborate(f, innermost, nil)
		if err != nil {
			x.note(err)
		}
		if expr == nil {
			return nil
		}
		return expr.Type
	})
}

// lazy returns a function that calls f at most once.
func lazy[T any](f func() T) func() T {
	var value T
	return func() T {
		if f != nil {
			value, f = f(), nil
		}
		return value
	}
}
