package call

import (
	"context"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strings"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/kernel/internal/boundary"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A Plan matches an Oath type with a Go type, and converts between their values.
// It is safe for concurrent use.
type Plan struct {
	Kind Kind
	Go   reflect.Type
	// Parts are the plans of a list's elements, a struct's fields, a sum's structs,
	// an Option's or Result's contents, or a function's parameters and result.
	Parts []*Plan
	// Fields has, for each part of a struct, Option or Result, its index in the Go
	// struct. For the last two that of the bool follows. An Option that is a pointer
	// has none.
	Fields []int

	oath *oathType
	ctor *ctor // of a struct

	// Of a function:
	hasContext, hasError bool
	apply                *eval.Program // its first input to the others
}

// Constructors returns how many the Oath type has.
func (p *Plan) Constructors() int { return len(p.oath.ctors) }

// A Planner makes plans. It is not safe for concurrent use.
type Planner struct {
	resolver
	compiler  *eval.Compiler
	variants  []reflect.Type
	plans     map[planKey]*Plan
	variables map[o1.TypeVar]reflect.Type
	inferred  map[reflect.Type]*oathType
}

type planKey struct {
	oath   *oathType
	goType reflect.Type
}

// NewPlanner returns a planner for the types of env. naming is that of the function
// that they are from, and variants has a value of each struct of a sealed interface.
func NewPlanner(env o1.Env, naming o1.Naming, variants ...any) *Planner {
	p := &Planner{
		resolver: newResolver(env, naming), compiler: eval.NewCompiler(env),
		plans: map[planKey]*Plan{}, variables: map[o1.TypeVar]reflect.Type{}, inferred: map[reflect.Type]*oathType{},
	}
	for _, v := range variants {
		if v != nil {
			p.variants = append(p.variants, reflect.TypeOf(v))
		}
	}
	return p
}

func newResolver(env o1.Env, naming o1.Naming) resolver {
	return resolver{syntax.Printer{Env: env, Naming: naming}, map[string]*oathType{}}
}

// Plan returns the plan for t as goType. name starts the path of an error.
func (p *Planner) Plan(name string, t o1.Type, goType reflect.Type) (*Plan, error) {
	resolved, err := p.resolve(t)
	if err != nil {
		return nil, err
	}
	plan, err := p.plan(resolved, goType)
	return plan, at(name, err)
}

var (
	bigIntType  = reflect.TypeFor[*big.Int]()
	bigRatType  = reflect.TypeFor[*big.Rat]()
	errorType   = reflect.TypeFor[error]()
	contextType = reflect.TypeFor[context.Context]()
)

func isInteger(t reflect.Type) bool { return reflect.Int <= t.Kind() && t.Kind() <= reflect.Uint64 }

// structOf returns the struct that t is or points to, or nil.
func structOf(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	return t
}

// forms says, for each kind, which Go types can hold it.
var forms = map[Kind]struct {
	text string
	fits func(reflect.Type) bool
}{
	Int:      {"an integer or *big.Int", func(t reflect.Type) bool { return isInteger(t) || t == bigIntType }},
	Bool:     {"a bool", is(reflect.Bool)},
	Rat:      {"*big.Rat", func(t reflect.Type) bool { return t == bigRatType }},
	Float:    {"a float64", is(reflect.Float64)},
	Function: {"a func", is(reflect.Func)},
	List:     {"a slice", is(reflect.Slice)},
	Str:      {"a string", is(reflect.String)},
	Option:   {"a pointer, or a struct with Value and Valid", is(reflect.Pointer, reflect.Struct)},
	Result:   {"a struct with Value, Err and OK", is(reflect.Struct)},
	Enum:     {"an integer", isInteger},
	Struct:   {"a struct", func(t reflect.Type) bool { return structOf(t) != nil }},
	Sum:      {"an interface", is(reflect.Interface)},
}

func is(kinds ...reflect.Kind) func(reflect.Type) bool {
	return func(t reflect.Type) bool { return slices.Contains(kinds, t.Kind()) }
}

func (p *Planner) plan(t *oathType, goType reflect.Type) (*Plan, error) {
	if t.kind == Variable {
		return p.planVariable(t, goType)
	}
	key := planKey{t, goType}
	if known := p.plans[key]; known != nil {
		return known, nil
	}
	if form := forms[t.kind]; !form.fits(goType) {
		return nil, fmt.Errorf("%s needs %s, not %v", t.text, form.text, goType)
	}
	plan := &Plan{Kind: t.kind, Go: goType, oath: t}
	p.plans[key] = plan
	var err error
	switch {
	case t.kind == List:
		err = at("[]", p.addPart(plan, t.elem(), goType.Elem()))
	case t.kind == Option && goType.Kind() == reflect.Pointer:
		err = p.planPointer(plan)
	case t.kind == Option:
		err = p.planTagged(plan, "Value", "Valid")
	case t.kind == Result:
		err = p.planTagged(plan, "Value", "Err", "OK")
	case t.kind == Struct:
		err = p.planStruct(plan, t.ctors[0])
	case t.kind == Sum:
		err = p.planSum(plan)
	case t.kind == Function:
		err = p.planFunction(plan, t, nil)
	}
	if err != nil {
		delete(p.plans, key)
	}
	return plan, err
}

func (p *Planner) addPart(plan *Plan, t *oathType, goType reflect.Type) error {
	part, err := p.plan(t, goType)
	plan.Parts = append(plan.Parts, part)
	return err
}

// planPointer plans an Option that is nil or points to its value. A big number is
// a pointer already.
func (p *Planner) planPointer(plan *Plan) error {
	if plan.Go == bigIntType || plan.Go == bigRatType {
		return p.addPart(plan, plan.oath.elem(), plan.Go)
	}
	return p.addPart(plan, plan.oath.elem(), plan.Go.Elem())
}

// planTagged plans an Option or a Result: a field for each constructor that holds
// something, and then a bool.
func (p *Planner) planTagged(plan *Plan, names ...string) error {
	contents := plan.oath.ctors[len(plan.oath.ctors)+1-len(names):]
	for i, name := range names {
		f, ok := plan.Go.FieldByName(name)
		if !ok || len(f.Index) > 1 || i == len(contents) && f.Type.Kind() != reflect.Bool {
			return fmt.Errorf("%s needs %s, not %v", plan.oath.text, forms[plan.Kind].text, plan.Go)
		}
		plan.Fields = append(plan.Fields, f.Index[0])
		if i == len(contents) {
			break
		}
		if err := p.addPart(plan, contents[i].types[0], f.Type); err != nil {
			return at("."+name, err)
		}
	}
	return nil
}

// planStruct finds each member by its JSON tag, or else by its name. The fields of
// a constructor have no names in Oath, so there the order will do.
func (p *Planner) planStruct(plan *Plan, c *ctor) error {
	plan.ctor = c
	exported := slices.DeleteFunc(slices.Collect(structOf(plan.Go).Fields()), func(f reflect.StructField) bool { return !f.IsExported() })
	found := make([]int, len(c.members))
	for i, member := range c.members {
		found[i] = slices.IndexFunc(exported, func(f reflect.StructField) bool { return jsonKey(f) == member.Key })
		if found[i] < 0 {
			found[i] = slices.IndexFunc(exported, func(f reflect.StructField) bool { return f.Name == member.Name })
		}
	}
	inOrder := c.record == nil && len(exported) == len(found) && !slices.ContainsFunc(found, func(i int) bool { return i >= 0 })
	for i, member := range c.members {
		if inOrder {
			found[i] = i
		} else if found[i] < 0 || slices.Contains(found[:i], found[i]) {
			return fmt.Errorf("%v has no field %s of its own, for %s of %s", plan.Go, member.Name, member.Key, plan.oath.text)
		}
		f := exported[found[i]]
		plan.Fields = append(plan.Fields, f.Index[0])
		if err := p.addPart(plan, c.types[i], f.Type); err != nil {
			return at("."+f.Name, err)
		}
	}
	return nil
}

func jsonKey(f reflect.StructField) string {
	key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return key
}

// planSum finds among the variants a struct for each constructor. It is named after
// that, perhaps with the datatype's name in front.
func (p *Planner) planSum(plan *Plan) error {
	for _, c := range plan.oath.ctors {
		name := boundary.GoName(c.name)
		var part *Plan
		err := fmt.Errorf("no variant of %v is given for constructor %s; give one such as &%s{}", plan.Go, c.name, name)
		for _, variant := range p.variants {
			if err == nil || structOf(variant) == nil || !variant.Implements(plan.Go) {
				continue
			}
			own, _, _ := strings.Cut(structOf(variant).Name(), "[")
			if strings.EqualFold(own, name) || strings.EqualFold(own, boundary.GoName(plan.oath.name)+name) {
				part = &Plan{Kind: Struct, Go: variant, oath: plan.oath}
				err = at(".("+variant.String()+")", p.planStruct(part, c))
			}
		}
		if err != nil {
			return err
		}
		plan.Parts = append(plan.Parts, part)
	}
	return nil
}

// planFunction takes as many parameters of t as the Go function has. It may have
// none, for a constant.
func (p *Planner) planFunction(plan *Plan, t *oathType, names []string) (err error) {
	params := slices.Collect(plan.Go.Ins())
	plan.hasContext = len(params) > 0 && params[0] == contextType
	if plan.hasContext {
		params = params[1:]
	}
	plan.hasError = plan.Go.NumOut() == 2 && plan.Go.Out(1) == errorType
	if plan.Go.IsVariadic() || plan.Go.NumOut() != 1 && !plan.hasError {
		return fmt.Errorf("%v must return a value, or a value and an error, and not be variadic", plan.Go)
	}
	rest, args := t, []o1.Term{}
	for i, param := range params {
		if rest.kind != Function {
			return fmt.Errorf("%v has more parameters than %s", plan.Go, t.text)
		}
		if err := p.addPart(plan, rest.parts[0], param); err != nil {
			return at(paramName(names, i), err)
		}
		rest, args = rest.parts[1], append(args, &o1.Var{Index: len(params) - 1 - i})
	}
	if rest.kind == Function && (plan.Go.Out(0).Kind() != reflect.Func || len(params) == 0) {
		return fmt.Errorf("%v has fewer parameters than %s", plan.Go, t.text)
	}
	if err := p.addPart(plan, rest, plan.Go.Out(0)); err != nil {
		return at(resultName(names), err)
	}
	plan.apply, err = p.compiler.Compile(o1.Apply(&o1.Var{Index: len(params)}, args...), len(params)+1, nil)
	return err
}

// paramName is a step of a path. names is nil for a function inside a value.
func paramName(names []string, i int) string {
	switch {
	case names == nil:
		return fmt.Sprintf("(argument %d)", i+1)
	case i < len(names):
		return names[i]
	}
	return fmt.Sprintf("argument %d", i+1)
}

func resultName(names []string) string {
	if names == nil {
		return "(result)"
	}
	return "result"
}
