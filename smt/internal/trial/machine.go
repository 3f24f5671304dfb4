package trial

import (
	"math/big"
	"slices"

	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/internal/work"
)

// A Machine evaluates terms and generates their inputs.
type Machine struct {
	w        *logic.World
	meter    *work.Meter
	literals []int64 // of the program, worth trying as inputs
	marks    []int64 // those of them that it tests for, such as a quote or a comma
	sources  map[*logic.Sort][]source

	bodies  map[*logic.Func]*program
	domains map[*logic.Func]*program
	columns map[*logic.Term]*Column
	ints    [512]*Value
	calls   []cachedCall // indexed by the low bits of the key
	stack   []*Value

	holes uint64 // made so far

	fuel, depth, guesses int
	// onApply, if set, sees each use of a generated function.
	onApply func(f, x, result *Value)
}

type cachedCall struct {
	key    uint64
	result *Value
}

// Bounds on one run.
const (
	maxDepth   = 1500    // nested calls
	maxGuesses = 400     // nested branches entered on an unknown condition
	testFuel   = 4000    // steps for one test of a conjecture
	refuteFuel = 400_000 // steps for one test of the goal
)

// NewMachine returns a Machine for the functions that goal uses.
func NewMachine(w *logic.World, meter *work.Meter, goal *logic.Term) *Machine {
	m := &Machine{
		w: w, meter: meter, calls: make([]cachedCall, 1<<15),
		bodies: map[*logic.Func]*program{}, domains: map[*logic.Func]*program{}, columns: map[*logic.Term]*Column{},
	}
	terms := []*logic.Term{goal}
	for _, f := range logic.Funcs(goal) {
		if f.Body != nil {
			terms = append(terms, f.Body)
		}
	}
	for _, t := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Int }, terms...) {
		if (t.N < -1 || t.N > 3) && -maxInt < t.N && t.N < maxInt {
			m.literals = append(m.literals, t.N)
		}
	}
	for _, test := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Eq }, terms...) {
		for _, t := range test.Args {
			if t.Op == logic.Int && slices.Contains(m.literals, t.N) {
				m.marks = append(m.marks, t.N)
			}
		}
	}
	return m
}

// Constants returns the first few integers in the program, but for the smallest.
func (m *Machine) Constants() []int64 { return m.literals[:min(len(m.literals), 6)] }

// Restrict makes f undefined outside a domain, rather than slow to find so.
func (m *Machine) Restrict(f *logic.Func, domain *logic.Term) {
	m.domains[f] = compile(domain, f.Params)
}

// A program is a term compiled over its variables. A run has one slot for each
// of them and for each shared subterm, which is evaluated at most once.
type program struct {
	root  *node
	slots int
}

type node struct {
	*logic.Term
	kids []*node
	slot int // or -1
}

func compile(t *logic.Term, vars []*logic.Term) *program {
	p := &program{slots: len(vars)}
	nodes := map[*logic.Term]*node{}
	var build func(t *logic.Term) *node
	build = func(t *logic.Term) *node {
		if n := nodes[t]; n != nil {
			if n.slot < 0 && len(t.Args) > 0 {
				n.slot = p.slots
				p.slots++
			}
			return n
		}
		n := &node{Term: t, slot: slices.Index(vars, t)}
		nodes[t] = n
		for _, a := range t.Args {
			n.kids = append(n.kids, build(a))
		}
		return n
	}
	p.root = build(t)
	return p
}

// metered calls run with some fuel, and charges for what it used.
func (m *Machine) metered(fuel int, run func() *Value) *Value {
	m.fuel = fuel
	v := run()
	m.meter.Spend(1 + fuel - m.fuel)
	return v
}

func (m *Machine) test(p *program, inputs []*Value, fuel int) *Value {
	return m.metered(fuel, func() *Value { return m.run(p, inputs) })
}

func (m *Machine) run(p *program, inputs []*Value) *Value {
	base := len(m.stack)
	m.stack = append(m.stack, inputs...)
	for range p.slots - len(inputs) {
		m.stack = append(m.stack, nil)
	}
	v := m.eval(p.root, base)
	m.stack = m.stack[:base]
	return v
}

func (m *Machine) eval(n *node, base int) *Value {
	if n.slot >= 0 && m.stack[base+n.slot] != nil {
		return m.stack[base+n.slot]
	}
	if m.fuel--; m.fuel < 0 {
		return undefined
	}
	var v *Value
	if n.Op == logic.Ite || n.Op == logic.Case {
		v = m.branch(n, base)
	} else {
		top := len(m.stack)
		for _, kid := range n.kids {
			arg := m.eval(kid, base)
			m.stack = append(m.stack, arg)
		}
		v = m.operate(n.Term, m.stack[top:])
		m.stack = m.stack[:top]
	}
	if n.slot >= 0 {
		m.stack[base+n.slot] = v
	}
	return v
}

// arm returns the operand that a conditional takes on the known value v.
func arm(t *logic.Term, v *Value) int {
	if t.Op == logic.Ite {
		return 2 - int(v.N)
	}
	return 1 + int(v.N)
}

func (m *Machine) branch(n *node, base int) *Value {
	v := m.eval(n.kids[0], base)
	if !v.unknown {
		return m.eval(n.kids[arm(n.Term, v)], base)
	}
	// A conjunction or disjunction can be settled by its second half alone.
	if v.hole == nil || n.Op != logic.Ite || m.guesses >= maxGuesses {
		return v.blocks()
	}
	for i := 1; i <= 2; i++ {
		if fixed := n.kids[i]; fixed.Op == logic.Bool {
			m.guesses++
			other := m.eval(n.kids[3-i], base)
			m.guesses--
			if other.Is(fixed.N == 1) {
				return other
			}
			break
		}
	}
	return v.blocks()
}

// operate applies the outermost form of t to the values of its operands.
func (m *Machine) operate(t *logic.Term, args []*Value) *Value {
	switch t.Op {
	case logic.Bool:
		return truth(t.N == 1)
	case logic.Int:
		return m.integer(t.N)
	case logic.Ctor:
		return construct(t.Ctor.Index, nil, args)
	case logic.Closure:
		return construct(t.Fn.Index, t.Fn, args)
	case logic.Call:
		return m.call(t.Fn, args)
	case logic.Eq:
		return m.equal(args[0], args[1])
	case logic.Num:
		if t.Sort.Kind == logic.IntSort {
			return undefined
		}
		return rational(t.Value)
	}
	if args[0].unknown {
		return args[0].blocks()
	}
	switch t.Op {
	case logic.Ite, logic.Case:
		return args[arm(t, args[0])]
	case logic.Sel:
		if args[0].N != int64(t.Ctor.Index) {
			return undefined
		}
		return args[0].Args[t.N]
	case logic.Not:
		return truth(args[0].N == 0)
	case logic.Apply:
		return m.apply(args[0], args[1], t.Sort)
	}
	if i := slices.IndexFunc(args, func(v *Value) bool { return v.unknown }); i >= 0 {
		return args[i].blocks()
	}
	if args[0].Rat != nil {
		m.fuel -= 20
		return m.ratOperation(t, args)
	}
	return m.intOperation(t, args)
}

func (m *Machine) call(f *logic.Func, args []*Value) *Value {
	key := uint64(f.Index)
	for _, a := range args {
		key = mix(key, a.Hash)
	}
	if f.Body == nil {
		if check.Commutes(m.w.Call(f, f.Params...)) {
			key = mix(uint64(f.Index), args[0].Hash+args[1].Hash)
		}
		return m.arbitrary(key, f.Result, args...)
	}
	cached := &m.calls[key%uint64(len(m.calls))]
	if cached.key == key {
		return cached.result
	}
	if domain := m.domains[f]; domain != nil && !m.run(domain, args).Is(true) {
		return undefined
	}
	if m.depth >= maxDepth {
		m.fuel = -1
		return undefined
	}
	if m.bodies[f] == nil {
		m.bodies[f] = compile(f.Body, f.Params)
	}
	m.depth++
	v := m.run(m.bodies[f], args)
	m.depth--
	if m.fuel >= 0 && m.onApply == nil {
		*cached = cachedCall{key, v}
	}
	return v
}

func (m *Machine) apply(f, x *Value, result *logic.Sort) *Value {
	if f.code != nil {
		return m.call(f.code, append(slices.Clip(f.Args), x))
	}
	v := m.arbitrary(mix(f.Hash, x.Hash), result, x)
	if m.onApply != nil {
		m.onApply(f, x, v)
	}
	return v
}

// arbitrary is the result of a function of which nothing is known, on args.
func (m *Machine) arbitrary(seed uint64, result *logic.Sort, args ...*Value) *Value {
	for _, a := range args {
		for a.partial && !a.unknown {
			a = a.Args[slices.IndexFunc(a.Args, func(v *Value) bool { return v.partial })]
		}
		if a.unknown {
			return a.blocks()
		}
	}
	m.fuel -= 5
	g := generator{Machine: m, state: seed, spread: 4}
	if result.Recursive() && result.Lazy() {
		return g.value(result, g.below(4)/3) // or most values would go on for ever
	}
	return g.value(result, g.below(3))
}

func (m *Machine) intOperation(t *logic.Term, args []*Value) *Value {
	a, b := args[0].N, args[len(args)-1].N
	switch {
	case t.Op == logic.Le:
		return truth(a <= b)
	case t.Op == logic.Add:
		for _, v := range args[1:] {
			a += v.N
		}
		return m.integer(a)
	case t.Op == logic.Scale && -maxInt < t.N && t.N < maxInt:
		return m.integer(t.N * a)
	case t.Op == logic.Mul:
		return m.integer(a * b)
	case t.Op == logic.Div && b != 0:
		return m.integer(a / b)
	case t.Op == logic.Rem && b != 0:
		return m.integer(a % b)
	case t.Op == logic.ToRat:
		return rational(big.NewRat(a, 1))
	}
	return undefined
}

func (m *Machine) ratOperation(t *logic.Term, args []*Value) *Value {
	a, b, r := args[0].Rat, args[len(args)-1].Rat, new(big.Rat)
	switch {
	case t.Op == logic.Le:
		return truth(a.Cmp(b) <= 0)
	case t.Op == logic.Add:
		for _, v := range args {
			r.Add(r, v.Rat)
		}
		return rational(r)
	case t.Op == logic.Scale:
		return rational(r.Mul(a, big.NewRat(t.N, 1)))
	case t.Op == logic.Mul:
		return rational(r.Mul(a, b))
	case t.Op == logic.Div && b.Sign() != 0:
		return rational(r.Quo(a, b))
	case t.Op == logic.Floor:
		return m.integer(new(big.Int).Div(a.Num(), a.Denom()).Int64())
	}
	return undefined
}
