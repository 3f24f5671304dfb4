package gen

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
)

// A plan is a concrete type, made ready to draw values from. Equal types have
// one plan, so types that double at each level of a declaration stay small.
type plan struct {
	form   form
	serial int
	parts  []*plan // domain and codomain, record fields, or type arguments

	record *eval.RecordShape

	// A datatype's constructors are planned when first drawn: most instances
	// that its declaration can reach never are.
	id    o1.ID
	once  sync.Once
	ctors *constructors
	err   error
}

type form uint8

const (
	intForm form = iota
	boolForm
	ratForm
	floatForm
	functionForm
	recordForm
	dataForm
)

// constructors holds the constructors of one instance of a datatype.
type constructors struct {
	*eval.Datatype
	fields [][]*plan
	base   []int // the candidates at size 0
	isStr  bool
}

type planner struct {
	defs  o1.Defs
	mu    sync.Mutex
	plans map[string]*plan
}

// plan returns the plan of t, which may be a field type of the datatype self.
func (p *planner) plan(t o1.Type, self *plan) (*plan, error) {
	if v, ok := t.(o1.TypeVar); ok && self != nil && int(v) < len(self.parts) {
		return self.parts[v], nil
	}
	if _, ok := t.(*o1.RecType); ok && self != nil {
		return self, nil
	}
	parts, err := p.planAll(o1.TypeChildren(t), self)
	if err != nil {
		return nil, err
	}
	fresh := &plan{parts: parts}
	var name []byte // what tells it from others of its form, besides its parts
	switch t := t.(type) {
	case o1.Basic:
		fresh.form = form(slices.Index([]o1.Basic{o1.IntType, o1.BoolType, o1.RatType, o1.FloatType}, t))
	case *o1.FunType:
		fresh.form = functionForm
	case *o1.DataType:
		fresh.form, fresh.id, name = dataForm, t.ID, t.ID[:]
	case *o1.RecordType:
		var names []string
		for _, f := range t.Fields {
			names = append(names, f.Name)
		}
		fresh.form, fresh.record, name = recordForm, eval.NewRecordShape(names...), fmt.Appendf(nil, "%q", names)
	default:
		return nil, fmt.Errorf("%w: only a concrete type can be generated", eval.ErrIllTyped)
	}
	return p.intern(fresh, name), nil
}

func (p *planner) planAll(ts []o1.Type, self *plan) (plans []*plan, err error) {
	plans = make([]*plan, len(ts))
	for i, t := range ts {
		plans[i], err = p.plan(t, self)
		if err != nil {
			return nil, err
		}
	}
	return plans, nil
}

// intern returns the one plan that is like fresh.
func (p *planner) intern(fresh *plan, name []byte) *plan {
	key := append([]byte{byte(fresh.form)}, name...)
	for _, part := range fresh.parts {
		key = binary.AppendUvarint(key, uint64(part.serial))
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if old, ok := p.plans[string(key)]; ok {
		return old
	}
	fresh.serial = len(p.plans)
	p.plans[string(key)] = fresh
	return fresh
}

// constructors returns the constructors of the datatype t.
func (p *planner) constructors(t *plan) (*constructors, error) {
	t.once.Do(func() { t.ctors, t.err = p.planConstructors(t) })
	return t.ctors, t.err
}

func (p *planner) planConstructors(t *plan) (*constructors, error) {
	def, err := o1.LookupData(p.defs, t.id)
	if err != nil {
		return nil, err
	}
	ctors := &constructors{Datatype: eval.NewDatatype(t.id), isStr: shapedLikeStr(def)}
	recursive := mentions(t.id)
	var declaredBase []int
	for i, declared := range def.Ctors {
		fields, err := p.planAll(declared, t)
		if err != nil {
			return nil, err
		}
		ctors.fields = append(ctors.fields, fields)
		if !slices.ContainsFunc(fields, recursive) {
			ctors.base = append(ctors.base, i)
		}
		if !slices.ContainsFunc(declared, hasRec) {
			declaredBase = append(declaredBase, i)
		}
	}
	// A field is recursive if it mentions the datatype once its type arguments
	// are filled in. Only where that leaves no candidate, as it does for a
	// pair of pairs, are the fields judged as they were declared.
	if ctors.base == nil {
		ctors.base = declaredBase
	}
	return ctors, nil
}

// mentions returns a test for whether a type has the datatype id anywhere in it.
func mentions(id o1.ID) func(*plan) bool {
	known := map[*plan]bool{}
	var test func(*plan) bool
	test = func(t *plan) bool {
		found, ok := known[t]
		if !ok {
			found = t.form == dataForm && t.id == id || slices.ContainsFunc(t.parts, test)
			known[t] = found
		}
		return found
	}
	return test
}

func hasRec(t o1.Type) bool {
	_, isRec := t.(*o1.RecType)
	return isRec || slices.ContainsFunc(o1.TypeChildren(t), hasRec)
}

// shapedLikeStr reports whether def is (data Str [] (SNil) (SCons Int Str)).
func shapedLikeStr(def *o1.Data) bool {
	return def.TypeVars == 0 && len(def.Ctors) == 2 && len(def.Ctors[0]) == 0 &&
		slices.EqualFunc(def.Ctors[1], []o1.Type{o1.IntType, &o1.RecType{}}, o1.EqualTypes)
}
