package explore

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax/source"
	"github.com/oath/oath/types"
)

// A Description shows a failure in the author's terms. Values are written as
// source, with (list …) and "…".
type Description struct {
	Inputs []Binding `json:"inputs"`
	// CutShort says that shrinking ran out of work, so a simpler input may fail.
	CutShort bool `json:"cut_short,omitempty"`
	// Fault is the runtime error, if the property did not return.
	Fault string `json:"fault,omitempty"`
	// Failed is the comparison that made the property false, if one did.
	Failed *Comparison `json:"failed,omitempty"`
	// Replay is a closed expression that is false, or raises Fault, as
	// `oath eval` reads it. It is empty if source cannot say that.
	Replay string `json:"replay,omitempty"`
}

// A Binding is the value of one binder.
type Binding struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A Comparison has the two sides of a claim.
type Comparison struct {
	Op      o1.Op  `json:"op"`
	Negated bool   `json:"negated,omitempty"` // the claim was that it does not hold
	Left    string `json:"left"`
	Right   string `json:"right"`
}

// String reads like `xs = (list 0 1), s = "a"`.
func (d *Description) String() string {
	parts := make([]string, len(d.Inputs))
	for i, b := range d.Inputs {
		parts[i] = b.Name + " = " + b.Value
	}
	return strings.Join(parts, ", ")
}

// Describe shows a failure of a property. names are those of its binders; any
// that are missing are x0, x1 and so on.
func Describe(ctx context.Context, env o1.Env, ref o1.PropRef, f *Failure, names []string) (*Description, error) {
	p, err := newProperty(eval.NewCompiler(env), ref)
	if err != nil {
		return nil, err
	}
	values, err := p.values(ctx, f.Inputs)
	if err != nil {
		return nil, err
	}
	d := &Description{Inputs: bind(env, f.Inputs, names), CutShort: f.cutShort}
	var bindings []source.Binding
	for i, input := range f.Inputs {
		bindings = append(bindings, source.Binding{Name: d.Inputs[i].Name, Type: p.Binders[i], Value: input})
	}
	// What cannot be replayed is still worth showing.
	d.Replay, _ = source.Expr(env, bindings, withSelf(p.Body, ref.Def))
	if f.Fault != nil {
		d.Fault = f.Fault.Error()
		return d, nil
	}
	b := &blame{property: p, ctx: ctx, env: env, values: values, types: slices.Clone(p.Binders)}
	d.Failed = b.find(p.Body, false)
	return d, ctx.Err()
}

// Bindings writes inputs to a property as [Description.String] does, without
// running anything.
func Bindings(env o1.Env, ref o1.PropRef, inputs []o1.Term, names []string) (string, error) {
	prop, err := lookupProp(env, ref)
	if err == nil {
		err = checkInputs(env, prop.Binders, inputs)
	}
	if err != nil {
		return "", err
	}
	return (&Description{Inputs: bind(env, inputs, names)}).String(), nil
}

func bind(env o1.Env, inputs []o1.Term, names []string) []Binding {
	bindings := []Binding{}
	for i, input := range inputs {
		bindings = append(bindings, Binding{binderName(names, i), source.Value(env, input)})
	}
	return bindings
}

// withSelf returns t with self spelt as a reference to id.
func withSelf(t o1.Term, id o1.ID) o1.Term {
	if self, ok := t.(*o1.Self); ok {
		return &o1.Ref{ID: id, TypeArgs: self.TypeArgs}
	}
	kids := o1.Children(t)
	for i, kid := range kids {
		kids[i] = withSelf(kid, id)
	}
	return o1.Rebuild(t, kids)
}

// A blame follows a false property down to the comparison at fault.
type blame struct {
	*property
	ctx    context.Context
	env    o1.Env
	values []eval.Value // of the variables in scope
	types  []o1.Type
	steps  int
}

// maxBlameSteps bounds the parts of a property that are evaluated again.
const maxBlameSteps = 200

// value evaluates t. The whole property has returned, so no part of it fails.
func (b *blame) value(t o1.Term) eval.Value {
	b.steps++
	v, _ := b.eval(b.ctx, t, b.values...)
	return v
}

func (b *blame) typeOf(t o1.Term) o1.Type {
	self, _ := o1.LookupFunc(b.env, b.ref.Def)
	typ, _ := types.TypeOf(b.env, types.Scope{Self: self, Locals: b.types}, t)
	return typ
}

// find returns the comparison that gave t the unwanted value is, or nil.
func (b *blame) find(t o1.Term, is bool) *Comparison {
	if b.steps > maxBlameSteps || b.ctx.Err() != nil {
		return nil
	}
	switch t := t.(type) {
	case *o1.Let:
		b.values, b.types = append(b.values, b.value(t.Bound)), append(b.types, t.Type)
		return b.find(t.Body, is)
	case *o1.If:
		cond, taken := b.value(t.Cond).Bool(), t.Else
		if cond {
			taken = t.Then
		}
		if _, ok := constant(taken); ok {
			return b.find(t.Cond, cond)
		}
		return b.find(taken, is)
	case *o1.Match:
		return b.findInArm(t, is)
	case *o1.App:
		if _, claim, ok := implication(b.env, t); ok && !is {
			return b.find(claim, is)
		}
	case *o1.Prim:
		return b.findInPrim(t, is)
	}
	return nil
}

func (b *blame) findInArm(t *o1.Match, is bool) *Comparison {
	data, err := o1.LookupData(b.env, t.Data)
	instance, ok := b.typeOf(t.Scrutinee).(*o1.DataType)
	v := b.value(t.Scrutinee)
	if err != nil || !ok || v.Kind() != eval.DataKind {
		return nil
	}
	_, arm := v.Ctor()
	b.values, b.types = append(b.values, v.Fields()...), append(b.types, data.Fields(instance, arm)...)
	return b.find(t.Arms[arm], is)
}

func (b *blame) findInPrim(t *o1.Prim, is bool) *Comparison {
	switch {
	case compares(t.Op):
		return &Comparison{Op: t.Op, Negated: is, Left: b.show(t.Args[0]), Right: b.show(t.Args[1])}
	case t.Op == o1.OpNot:
		return b.find(t.Args[0], !is)
	case t.Op == o1.OpOr && !is:
		_, claims := splitDisjunction(t)
		return b.find(claims[len(claims)-1], is)
	case t.Op == o1.OpAnd && is, b.value(t.Args[0]).Bool() != is:
		return b.find(t.Args[1], is)
	}
	return b.find(t.Args[0], is)
}

// show writes the value of t. A few shared nodes can unfold to any size, so it
// counts them first.
func (b *blame) show(t o1.Term) string {
	v := b.value(t)
	if room := maxNodes; !fits(v, &room) {
		return fmt.Sprintf("a value of over %d nodes", maxNodes)
	}
	literal, err := eval.ToTerm(b.env, v, b.typeOf(t))
	if err != nil {
		return "a value that holds a function"
	}
	return source.Value(b.env, literal)
}

func fits(v eval.Value, room *int) bool {
	*room--
	return *room >= 0 && !slices.ContainsFunc(v.Fields(), func(field eval.Value) bool { return !fits(field, room) })
}
