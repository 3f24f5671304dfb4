package syntax

import (
	"slices"

	"github.com/oath/oath/o1"
)

// A scope maps local names to de Bruijn indices. A name bound twice means the
// later binding.
type scope struct {
	size   int
	levels map[string][]int // where each name is bound, counted from the outermost
}

func (s *scope) push(names []string) {
	if s.levels == nil {
		s.levels = map[string][]int{}
	}
	for _, name := range names {
		s.levels[name] = append(s.levels[name], s.size)
		s.size++
	}
}

func (s *scope) pop(names []string) {
	for _, name := range names {
		s.levels[name] = s.levels[name][:len(s.levels[name])-1]
	}
	s.size -= len(names)
}

func (s *scope) index(name string) (int, bool) {
	levels := s.levels[name]
	if len(levels) == 0 {
		return 0, false
	}
	return s.size - 1 - levels[len(levels)-1], true
}

// under elaborates body with more variables in scope, the first outermost.
func (e *elaborator) under(names []string, body *Form) o1.Term {
	e.scope.push(names)
	t := e.term(body)
	e.scope.pop(names)
	return t
}

// A global is what the store knows by one name. It may be both a constructor
// and a definition.
type global struct {
	ctor      *ctorRef
	id        o1.ID
	def       o1.Def
	triedCtor bool
	triedDef  bool
}

type ctorRef struct {
	id    o1.ID
	data  *o1.Data
	index int
}

func (e *elaborator) global(name string) *global {
	if e.globals[name] == nil {
		e.globals[name] = new(global)
	}
	return e.globals[name]
}

// findCtor returns the constructor with the given name, or nil.
func (e *elaborator) findCtor(at *Form, name string) *ctorRef {
	g := e.global(name)
	if !g.triedCtor {
		g.triedCtor = true
		if id, index, err := e.ctors.Find(name); e.found(at, err) {
			data, err := o1.LookupData(e.env, id)
			if err != nil {
				panic(e.file.wrap(at.Span, err))
			}
			if index < len(data.Ctors) {
				g.ctor = &ctorRef{id, data, index}
			}
		}
	}
	return g.ctor
}

// findDef returns the definition that the atom f names, or nil.
func (e *elaborator) findDef(f *Form) (o1.ID, o1.Def) {
	g := e.global(f.Text)
	if !g.triedDef {
		g.triedDef = true
		var err error
		g.id, err = e.env.Resolve(f.Text)
		if e.found(f, err) {
			g.def, err = e.env.Def(g.id)
			if err != nil {
				panic(e.file.wrap(f.Span, err))
			}
		}
	}
	return g.id, g.def
}

// isBound reports whether the atom f means anything at the top of a body.
func (e *elaborator) isBound(f *Form) bool {
	_, def := e.findDef(f)
	return def != nil || e.findCtor(f, f.Text) != nil || f.Text == e.funcName || slices.Contains(e.naming.Params, f.Text)
}
