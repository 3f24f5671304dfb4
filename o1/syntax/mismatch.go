package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/types"
)

// mismatchHint says what to write for a term of the wrong type. It is the first
// explanation that fits, from the most certain to the least.
func (g gateReport) mismatchHint() string {
	call := parentOf(g.form, g.at)
	return cmp.Or(g.orderHint(call), g.numberHint(), g.partialHint(), g.versionHint(g.Want, g.Got),
		g.recordHint(), g.wrapHint(), g.unwrapHint(), g.signatureHint(call))
}

// parentOf returns the form within root that has f as an item, or nil.
func parentOf(root, f *Form) *Form {
	for !slices.Contains(root.Items, f) {
		i := itemAround(root, f)
		if i < 0 {
			return nil
		}
		root = root.Items[i]
	}
	return root
}

func itemAround(parent, f *Form) int {
	return slices.IndexFunc(parent.Items, func(item *Form) bool { return item.Start <= f.Start && f.End <= item.End })
}

// withItems returns a copy of root in which the form f has other items.
func withItems(root, f *Form, items []*Form) *Form {
	other := *root
	other.Items = items
	if root != f {
		i := itemAround(root, f)
		other.Items = slices.Clone(root.Items)
		other.Items[i] = withItems(root.Items[i], f, items)
	}
	return &other
}

// Bounds on orderHint, which typechecks the form again for each argument.
const (
	maxReordered = 6       // arguments
	maxRechecked = 1 << 14 // bytes
)

// orderHint notices that the form passes the gate once the faulty argument of
// call has changed places with another.
func (g gateReport) orderHint(call *Form) string {
	if g.callee(call) == nil || len(call.Items) > 1+maxReordered || g.form.End-g.form.Start > maxRechecked {
		return ""
	}
	faulty := slices.Index(call.Items, g.at)
	for other := 1; other < len(call.Items) && faulty > 0; other++ {
		items := slices.Clone(call.Items)
		items[faulty], items[other] = items[other], items[faulty]
		if other != faulty && g.passes(withItems(g.form, call, items)) {
			words := make([]string, len(items))
			for i, item := range items {
				words[i] = g.quote(item)
			}
			return "the arguments go in another order: (" + strings.Join(words, " ") + ")"
		}
	}
	return ""
}

// passes reports whether f, a variant of the form at hand, gets through the gate.
func (g gateReport) passes(f *Form) bool {
	var refusal error
	trial := newElaborator(g.env, g.file, f)
	mistake := trial.run(func() {
		if g.expr != nil {
			trial.enter(g.expr)
			_, _, refusal = g.expr.infer(g.env, trial.term(f))
		} else {
			_, refusal = types.Infer(g.env, trial.topLevel(f))
		}
	})
	return mistake == nil && refusal == nil
}

func (g gateReport) numberHint() string {
	text := g.quote(g.at)
	_, isInt := g.Term.(*o1.Int)
	rat, isRat := g.Term.(*o1.Rat)
	switch want, got := g.Want, g.Got; {
	case want == o1.RatType && isInt:
		return fmt.Sprintf("numbers never convert by themselves; the Rat is written %s.0", text)
	case want == o1.IntType && isRat && rat.Value.IsInt() && rat.Value.Num().IsInt64():
		return fmt.Sprintf("%s is a Rat; the Int is written in plain digits: %s", text, rat.Value.Num())
	case want == o1.FloatType && g.at.Kind == Atom && !isName(g.at) && !IsSymbol(text+"f"):
		return fmt.Sprintf("numbers never convert by themselves; the Float is written %sf", text)
	case want == o1.RatType && (got == o1.IntType || got == o1.FloatType):
		return fmt.Sprintf("convert it with (to-rat %s)", text)
	case want == o1.FloatType && (got == o1.IntType || got == o1.RatType):
		return fmt.Sprintf("convert it with (to-float %s)", text)
	case want == o1.IntType && (got == o1.RatType || got == o1.FloatType):
		return fmt.Sprintf("round it down with (floor %s), or convert the Int side with to-%s", text, strings.ToLower(g.show(got)))
	case want == o1.BoolType && got == o1.IntType:
		return fmt.Sprintf("a number is not a condition; compare it, as in (!= %s 0)", text)
	}
	return ""
}

func (g gateReport) partialHint() string {
	for missing, t := 1, g.Got; g.Want != nil; missing++ {
		arrow, ok := t.(*o1.FunType)
		if !ok {
			break
		}
		t = arrow.Cod
		if o1.EqualTypes(t, g.Want) {
			return fmt.Sprintf("this is a function that still needs %s", count(missing, "argument"))
		}
	}
	return ""
}

// versionHint explains a type that is an earlier version of a redefined one.
func (g gateReport) versionHint(ts ...o1.Type) string {
	for _, t := range ts {
		if data, ok := t.(*o1.DataType); ok {
			if name, bound := o1.BoundName(g.env, data.ID); !bound && name != "" {
				return fmt.Sprintf("%s is an earlier version of %s; run `oath update %[2]s`, or put the definitions that use it again", o1.Label(g.env, data.ID), name)
			}
		}
	}
	return ""
}

func (g gateReport) recordHint() string {
	want, wantsRecord := g.Want.(*o1.RecordType)
	got, gotRecord := g.Got.(*o1.RecordType)
	if !wantsRecord || !gotRecord {
		return ""
	}
	has := make(map[string]o1.Type, len(got.Fields))
	for _, f := range got.Fields {
		has[f.Name] = f.Type
	}
	var changes []string
	for _, f := range want.Fields {
		if t, ok := has[f.Name]; !ok {
			changes = append(changes, "add the field "+f.Name)
		} else if !o1.EqualTypes(t, f.Type) {
			changes = append(changes, fmt.Sprintf("give %s the type %s", f.Name, g.show(f.Type)))
		}
		delete(has, f.Name)
	}
	for _, f := range got.Fields {
		if _, extra := has[f.Name]; extra {
			changes = append(changes, "leave out the field "+f.Name)
		}
	}
	return shorten(strings.Join(changes, ", "), maxQuoted)
}

// wrapHint notices a plain value where, say, an Option of it is due.
func (g gateReport) wrapHint() string {
	if ctor := g.holder(g.Want, g.Got); ctor != "" {
		return fmt.Sprintf("wrap it: (%s %s)", ctor, g.quote(g.at))
	}
	if g.holder(g.Want, g.Got, g.Want) == "Cons" {
		return fmt.Sprintf("a list of this one element is (list %s)", g.quote(g.at))
	}
	return ""
}

// unwrapHint notices the opposite.
func (g gateReport) unwrapHint() string {
	if g.holder(g.Got, g.Want) == "" {
		return ""
	}
	_, arms := g.armsFor(g.Got.(*o1.DataType).ID, func(int) bool { return true })
	return fmt.Sprintf("take it apart: (match %s %s)", g.quote(g.at), arms)
}

// holder returns the name of the first constructor of t that has just the given
// fields, or "".
func (g gateReport) holder(t o1.Type, fields ...o1.Type) string {
	instance, ok := t.(*o1.DataType)
	if !ok {
		return ""
	}
	data, err := o1.LookupData(g.env, instance.ID)
	if err != nil {
		return ""
	}
	for i, name := range g.ctorNames(instance.ID, len(data.Ctors)) {
		if slices.EqualFunc(data.Fields(instance, i), fields, o1.EqualTypes) {
			return name
		}
	}
	return ""
}

// signatureHint shows the parameters of the stored function that call applies.
func (g gateReport) signatureHint(call *Form) string {
	ref, ok := g.callee(call).(*o1.Ref)
	if !ok || call.Items[0] == g.at {
		return ""
	}
	f, defErr := o1.LookupFunc(g.env, ref.ID)
	meta, metaErr := g.env.Meta(ref.ID)
	if defErr != nil || metaErr != nil {
		return ""
	}
	naming := meta.Naming(call.Head())
	names := types.Names{Data: g.dataLabel, Vars: naming.TypeVars}
	params, _ := o1.SplitArrow(f.Type)
	shown := make([]string, len(params))
	for i, t := range params {
		shown[i] = names.Format(t, maxQuoted)
		if i < len(naming.Params) {
			shown[i] = "(" + naming.Params[i] + " " + shown[i] + ")"
		}
	}
	return call.Head() + " takes " + shorten(strings.Join(shown, " "), maxQuoted)
}

// callee returns the function that the form call applies, or the constructor
// term that it is. It returns nil for any other form, and for nil.
func (g gateReport) callee(call *Form) o1.Term {
	for _, n := range slices.Backward(g.source.notes) {
		if n.form != call {
			continue
		}
		switch t := n.term.(type) {
		case *o1.App:
			head, _ := o1.Spine(t)
			return head
		case *o1.Ctor:
			return t
		}
		break
	}
	return nil
}
