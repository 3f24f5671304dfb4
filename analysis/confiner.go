package analysis

import (
	"cmp"
	"slices"
	"sync"

	"github.com/oath/oath/o1"
)

// A Confiner is [Confinement] without its gaps: once a function has all of its
// parameters, its result holds nothing derived from one that is confined. It
// believes no metadata, and also counts as an escape
//
//   - passing a capability in a call that lacks some of its arguments;
//   - a result whose type is a variable that stands for a function;
//   - a result, or a parameter, with a function in a constructor's field;
//   - a parameter that is no leading lambda, unless it goes straight to a
//     function that confines it.
//
// It remembers what it has found, and is safe for concurrent use.
type Confiner struct {
	env o1.Env

	mu       sync.Mutex
	verdicts map[o1.ID][]Capability
	holds    map[o1.Type]bool
	data     map[o1.ID]bool // whether some constructor's field holds a function
	err      error          // the first failed lookup, after which nothing is known
}

// NewConfiner returns a Confiner of the functions in env.
func NewConfiner(env o1.Env) *Confiner {
	return &Confiner{env: env, verdicts: map[o1.ID][]Capability{}, holds: map[o1.Type]bool{}, data: map[o1.ID]bool{}}
}

// Capabilities returns a verdict on each parameter of the function id, which the
// caller must not change. The error is that of a lookup.
func (c *Confiner) Capabilities(id o1.ID) ([]Capability, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.judge(id)
	if c.err != nil {
		return nil, c.err
	}
	return c.verdicts[id], nil
}

// judge works out the verdicts of id, after those of its callees, so that one walk
// never starts inside another.
func (c *Confiner) judge(id o1.ID) {
	if _, done := c.verdicts[id]; done || c.err != nil {
		return
	}
	def, err := c.env.Def(id)
	c.verdicts[id], c.err = nil, err
	f, ok := def.(*o1.Func)
	if !ok {
		return
	}
	params, _ := o1.SplitArrow(f.Type)
	if slices.ContainsFunc(params, c.holdsFunction) {
		callees := o1.RefSet{}
		callees.AddBody(f)
		for callee := range callees {
			c.judge(callee)
		}
	}
	rules := strictRules{c, f}
	verdicts, err := confine(c.env, f, rules)
	if err == nil {
		verdicts, err = rules.withUnnamed(verdicts)
	}
	c.verdicts[id], c.err = verdicts, cmp.Or(c.err, err)
}

func (c *Confiner) holdsFunction(t o1.Type) bool {
	found, known := c.holds[t]
	if known {
		return found
	}
	switch t := t.(type) {
	case *o1.FunType:
		found = true
	case *o1.DataType:
		found = c.hasFunctionField(t.ID)
	}
	found = found || slices.ContainsFunc(o1.TypeChildren(t), c.holdsFunction)
	c.holds[t] = found
	return found
}

func (c *Confiner) hasFunctionField(id o1.ID) bool {
	found, known := c.data[id]
	if !known {
		data, err := o1.LookupData(c.env, id)
		c.err = cmp.Or(c.err, err)
		found = err != nil || slices.ContainsFunc(slices.Concat(data.Ctors...), c.holdsFunction)
		c.data[id] = found
	}
	return found
}

// arity returns how many arguments f must have before its verdicts hold.
func (c *Confiner) arity(f *o1.Func) int {
	named, _ := o1.Params(f.Body)
	params, _ := o1.SplitArrow(f.Type)
	if slices.ContainsFunc(params[len(named):], c.holdsFunction) {
		return len(params)
	}
	return len(named)
}

// strictRules are a Confiner's for the body of self.
type strictRules struct {
	*Confiner
	self *o1.Func
}

func (r strictRules) pass(head o1.Term, i, n int) (p passing, err error) {
	callee := r.self
	var typeArgs []o1.Type
	switch head := head.(type) {
	case *o1.Self:
		typeArgs = head.TypeArgs
	case *o1.Ref:
		if verdicts := r.verdicts[head.ID]; i >= len(verdicts) || verdicts[i].Verdict != o1.Confined {
			return passing{whole: mayKeep, inLambda: mayKeep}, nil
		}
		typeArgs = head.TypeArgs
		callee, err = o1.LookupFunc(r.env, head.ID)
		if err != nil {
			return p, err
		}
	}
	const partial = "which is given only some of its arguments"
	switch arity := r.arity(callee); {
	case n < arity:
		return passing{whole: partial, inLambda: partial}, nil
	case i >= arity:
		return passing{whole: mayKeep, inLambda: mayKeep}, nil
	}
	params, _ := o1.SplitArrow(callee.Type)
	applied, _ := o1.SplitArrow(params[i])
	if r.yieldsFunction(params[i], typeArgs) {
		p.whole = "which takes a function that it returns for data"
	}
	p.binders = len(applied)
	return p, nil
}

// yieldsFunction reports whether calling a value of the declared type t, or a
// field of one, gives a type variable whose argument holds a function.
func (r strictRules) yieldsFunction(t o1.Type, typeArgs []o1.Type) bool {
	switch t := t.(type) {
	case o1.TypeVar:
		return int(t) >= len(typeArgs) || r.holdsFunction(typeArgs[t])
	case *o1.FunType:
		return r.yieldsFunction(t.Cod, typeArgs)
	}
	return slices.ContainsFunc(o1.TypeChildren(t), func(part o1.Type) bool { return r.yieldsFunction(part, typeArgs) })
}

// withUnnamed adds the verdicts on the parameters that self's type has beyond its
// leading lambdas.
func (r strictRules) withUnnamed(verdicts []Capability) ([]Capability, error) {
	params, _ := o1.SplitArrow(r.self.Type)
	_, body := o1.Params(r.self.Body)
	head, args := o1.Spine(body)
	_, isRef := head.(*o1.Ref)
	unnamed := params[len(verdicts):r.arity(r.self)]
	for i, t := range unnamed {
		if !r.holdsFunction(t) {
			verdicts = append(verdicts, Capability{})
			continue
		}
		verdict := Capability{Verdict: o1.Escapes, At: body, Reason: "it goes to the function that the body returns, " + mayKeep}
		if isRef {
			p, err := r.pass(head, len(args)+i, len(args)+len(unnamed))
			if err != nil {
				return nil, err
			}
			if p.whole == "" {
				verdict = Capability{Verdict: o1.Confined}
			}
		}
		verdicts = append(verdicts, verdict)
	}
	return verdicts, nil
}
