package eval

import (
	"sync"

	"github.com/oath/oath/o1"
)

// A Compiler turns terms into programs, and keeps the definitions that it has
// compiled. It is safe for concurrent use.
type Compiler struct {
	defs      o1.Defs
	observed  bool
	functions sync.Map // o1.ID to *code
	datatypes sync.Map // o1.ID to *declaration
}

// A declaration is a datatype with its definition.
type declaration struct {
	*Datatype
	ctors [][]o1.Type
}

// NewCompiler returns a compiler that finds definitions in defs.
func NewCompiler(defs o1.Defs) *Compiler { return &Compiler{defs: defs} }

// NewObservedCompiler is like [NewCompiler], but its programs report to their
// machine's [Observer]. They give the same results, more slowly.
func NewObservedCompiler(defs o1.Defs) *Compiler { return &Compiler{defs: defs, observed: true} }

// Defs returns the lookup that c was made with.
func (c *Compiler) Defs() o1.Defs { return c.defs }

// A Function is the compiled body of a definition, for self to stand for.
type Function struct{ code *code }

// Function returns the compiled body of the function with the given identity.
func (c *Compiler) Function(id o1.ID) (*Function, error) {
	u := unit{Compiler: c}
	f := &Function{u.function(id)}
	err := u.finish()
	if err != nil {
		return nil, err
	}
	return f, nil
}

// CompileBody compiles the body of a function that need not be stored, such as
// a mutant. The compiler keeps only the definitions that it refers to.
func (c *Compiler) CompileBody(body o1.Term) (*Function, error) {
	u := unit{Compiler: c}
	f := &Function{u.enqueue(body)}
	err := u.finish()
	if err != nil {
		return nil, err
	}
	return f, nil
}

// A Program is a compiled term, ready for [Machine.Run]. Goroutines may share
// it.
type Program struct {
	code     *code
	compiler *Compiler
	term     o1.Term
	self     *Function
}

// Compile compiles t, whose free variables are the given number of inputs, the
// first outermost, as a property's binders are. self is what the term self
// stands for, and may be nil if t has none.
func (c *Compiler) Compile(t o1.Term, inputs int, self *Function) (*Program, error) {
	p := &Program{code: newCode(inputs), compiler: c, term: t, self: self}
	u := unit{Compiler: c}
	if self != nil {
		u.self = self.code
	}
	u.build(p.code, t)
	err := u.finish()
	if err != nil {
		return nil, err
	}
	return p, nil
}

// WithSelf returns p with self standing for another function. That is usually
// much cheaper than compiling p's term again.
func (p *Program) WithSelf(self *Function) (*Program, error) {
	if p.self == nil || p.self.code.arity != self.code.arity {
		return p.compiler.Compile(p.term, int(p.code.arity), self)
	}
	return &Program{code: p.code.withSelf(self.code), compiler: p.compiler, term: p.term, self: self}, nil
}

// A unit compiles one term and the definitions that it reaches. Those wait in
// a queue, since a chain of them can be longer than Go's stack allows, and
// other goroutines see none of them until all are complete.
type unit struct {
	*Compiler
	fresh map[o1.ID]*code
	queue []queued
	err   error // the first

	recent *declaration // a literal asks for the same one at each element

	self  *code
	scope []variable // de Bruijn: the last is variable 0
	open  []*builder // of the function being compiled, and the lambdas within
}

type queued struct {
	code *code
	body o1.Term // under the parameters
}

func (u *unit) fail(err error) {
	if u.err == nil {
		u.err = err
	}
}

// function returns the code of a definition, which may not be built yet.
func (u *unit) function(id o1.ID) *code {
	if c, ok := u.functions.Load(id); ok {
		return c.(*code)
	}
	if c, ok := u.fresh[id]; ok {
		return c
	}
	def, err := o1.LookupFunc(u.defs, id)
	if err != nil {
		u.fail(err)
		return newCode(0)
	}
	if u.fresh == nil {
		u.fresh = map[o1.ID]*code{}
	}
	u.fresh[id] = u.enqueue(def.Body)
	return u.fresh[id]
}

func (u *unit) enqueue(body o1.Term) *code {
	params, body := o1.Params(body)
	c := newCode(len(params))
	u.queue = append(u.queue, queued{c, body})
	return c
}

func (u *unit) datatype(id o1.ID) *declaration {
	if u.recent == nil || u.recent.id != id {
		u.recent = u.declare(id)
	}
	return u.recent
}

func (u *unit) declare(id o1.ID) *declaration {
	if d, ok := u.datatypes.Load(id); ok {
		return d.(*declaration)
	}
	def, err := o1.LookupData(u.defs, id)
	if err != nil {
		u.fail(err)
		return &declaration{Datatype: NewDatatype(id)}
	}
	d, _ := u.datatypes.LoadOrStore(id, &declaration{NewDatatype(id), def.Ctors})
	return d.(*declaration)
}

// finish builds the queued definitions and hands them to the compiler.
func (u *unit) finish() error {
	for i := 0; i < len(u.queue) && u.err == nil; i++ {
		u.self = u.queue[i].code
		u.build(u.self, u.queue[i].body)
	}
	if u.err != nil {
		return u.err
	}
	for id, c := range u.fresh {
		u.functions.LoadOrStore(id, c)
	}
	return nil
}
