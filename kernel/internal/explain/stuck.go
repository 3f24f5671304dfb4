package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
)

// A StuckCase is the obligation at which the most promising strategy stopped,
// in Oath's syntax.
type StuckCase struct {
	// Case reads like "induction on x0, case (Cons [Int] f0 f1)".
	Case string `json:"case"`
	// Given are the induction hypotheses. Each holds for all values of the
	// binders that the induction is not on.
	Given []string `json:"given,omitempty"`
	Goal  string   `json:"goal"`
}

// stuckCase prints c by writing values in place of the names of prop's binders.
// It returns nil for a case that prop does not have.
func stuckCase(printer syntax.Printer, prop o1.Prop, c *smt.Case) *StuckCase {
	binders := make([]string, len(prop.Binders))
	for i := range binders {
		binders[i] = fmt.Sprint("x", i)
	}
	stuck := &StuckCase{Case: "the goal as it stands"}
	if c.Strategy.Kind == smt.Recursion {
		stuck.Case = "recursion induction, where " + printer.Name + " does not call itself"
		if c.Step {
			stuck.Case = "recursion induction, given the property at each call that " + printer.Name + " makes of itself"
		}
	}
	point := slices.Clone(binders)
	var cases []string
	for n, ctor := range c.Ctors {
		if n >= min(len(c.Strategy.Binders), 2) || uint(c.Strategy.Binders[n]) >= uint(len(binders)) {
			return nil
		}
		i := c.Strategy.Binders[n]
		value, smaller := splitBinder(printer, prop.Binders[i], ctor, "fg"[n:n+1])
		for _, field := range smaller {
			point[i] = field
			stuck.Given = append(stuck.Given, printer.Term(prop.Body, point...))
		}
		point[i] = value
		cases = append(cases, binders[i]+" = "+value)
		stuck.Case = "induction, where " + strings.Join(cases, " and ")
	}
	stuck.Goal = printer.Term(prop.Body, point...)
	return stuck
}

// splitBinder prints a constructor of t applied to new variables, and lists
// those that are of type t again.
func splitBinder(printer syntax.Printer, t o1.Type, ctor int, prefix string) (value string, smaller []string) {
	var shape o1.Term = &o1.Record{}
	var fields []o1.Type
	switch t := t.(type) {
	case *o1.RecordType:
		fields = o1.TypeChildren(t)
		record := &o1.Record{}
		for _, f := range t.Fields {
			record.Fields = append(record.Fields, o1.FieldValue{Name: f.Name})
		}
		shape = record
	case *o1.DataType:
		if data, err := o1.LookupData(printer.Env, t.ID); err == nil && uint(ctor) < uint(len(data.Ctors)) {
			fields = data.Fields(t, ctor)
			shape = &o1.Ctor{Data: t.ID, Index: ctor, TypeArgs: t.Args}
		}
	}
	names, vars := make([]string, len(fields)), make([]o1.Term, len(fields))
	for i, field := range fields {
		names[i], vars[i] = fmt.Sprint(prefix, i), &o1.Var{Index: len(fields) - 1 - i}
		if o1.EqualTypes(field, t) {
			smaller = append(smaller, names[i])
		}
	}
	return printer.Term(o1.Rebuild(shape, vars), names...), smaller
}

// maxSuggestions bounds the hints suggested for one property.
const maxSuggestions = 5

// suggestHints returns proven properties that speak of functions in the goal and
// are not among its lemmas: those with the most in common first, and then those
// that bring in the least.
func suggestHints(snap *store.Snapshot, goal o1.PropRef, f *o1.Func, hinted []o1.PropRef) ([]string, error) {
	offered, err := smt.Lemmas(snap, goal)
	if err != nil {
		return nil, err
	}
	offered = append(offered, hinted...)
	subjects := callees(goal.Def, f.Props[goal.Prop].Body, f.Body)
	owners := maps.Clone(subjects)
	for id := range subjects {
		users, err := snap.Dependents(id)
		if err != nil {
			return nil, err
		}
		for _, user := range users {
			owners[user] = true
		}
	}
	delete(owners, goal.Def)

	type candidate struct {
		name          string
		shared, other int
	}
	var found []candidate
	for id := range owners {
		owner, err := o1.LookupFunc(snap, id) // no datatype depends on a function
		if err != nil {
			return nil, err
		}
		verdicts, err := evidence.Verdicts(snap, target.Target{Hash: id})
		if err != nil {
			return nil, err
		}
		for i, prop := range owner.Props {
			ref := o1.PropRef{Def: id, Prop: i}
			if !verdicts[i].Proven() || slices.Contains(offered, ref) {
				continue
			}
			mentioned := callees(id, prop.Body)
			all := len(mentioned)
			maps.DeleteFunc(mentioned, func(id o1.ID, _ bool) bool { return !subjects[id] })
			if len(mentioned) > 0 {
				found = append(found, candidate{target.PropLabel(snap, ref), len(mentioned), all - len(mentioned)})
			}
		}
	}
	slices.SortFunc(found, func(a, b candidate) int {
		return cmp.Or(b.shared-a.shared, a.other-b.other, cmp.Compare(a.name, b.name))
	})
	var names []string
	for _, c := range found[:min(len(found), maxSuggestions)] {
		names = append(names, c.name)
	}
	return names, nil
}

// callees returns the functions that terms of the function self mention.
func callees(self o1.ID, terms ...o1.Term) o1.RefSet {
	found := o1.RefSet{}
	for _, root := range terms {
		o1.Inspect(root, func(t o1.Term) bool {
			switch t := t.(type) {
			case *o1.Ref:
				found[t.ID] = true
			case *o1.Self:
				found[self] = true
			}
			return true
		})
	}
	return found
}
