package mutation

import (
	"reflect"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax/source"
	"github.com/oath/oath/types"
)

// A written is a function as its project has it. There two definitions of one shape
// are two, so each keeps its own names.
type written struct {
	project   o1.Env
	f         *o1.Func
	twins     map[o1.Term]o1.Term // each node of the stored body, to that of f's
	excerpter *source.Excerpter
}

// findWritten returns nil if there is no project, or the name is not stored's there.
func findWritten(project o1.Env, name string, stored *o1.Func, naming o1.Naming) *written {
	if project == nil {
		return nil
	}
	w := &written{project: project, twins: map[o1.Term]o1.Term{}}
	id, err := project.Resolve(name)
	if err == nil {
		w.f, err = o1.LookupFunc(project, id)
	}
	if err == nil {
		w.excerpter, err = source.NewExcerpter(project, name, w.f, naming)
	}
	if err != nil || !w.pair(stored.Body, w.f.Body) {
		return nil
	}
	return w
}

func sameShape(a, b o1.Term) bool {
	return reflect.TypeOf(a) == reflect.TypeOf(b) && len(o1.Children(a)) == len(o1.Children(b))
}

func (w *written) pair(stored, twin o1.Term) bool {
	if !sameShape(stored, twin) {
		return false
	}
	w.twins[stored] = twin
	kids := o1.Children(twin)
	for i, kid := range o1.Children(stored) {
		if !w.pair(kid, kids[i]) {
			return false
		}
	}
	return true
}

// change is [source.Excerpter.Change] for a mutant of the stored body. It is empty
// for one that the project would refuse, such as one that swaps a Usd for a Eur.
func (w *written) change(mutant o1.Term) (before, after string) {
	if w == nil {
		return "", ""
	}
	body := w.carry(mutant, w.f.Body)
	if types.Check(w.project, &o1.Func{TypeVars: w.f.TypeVars, Type: w.f.Type, Body: body}) != nil {
		return "", ""
	}
	return w.excerpter.Change(body)
}

// carry rewrites a part of a mutant that stands in the place of the written term at.
// A mutant's own nodes are those down to its change, and they name nothing new.
func (w *written) carry(mutant, at o1.Term) o1.Term {
	if twin, ok := w.twins[mutant]; ok {
		return twin
	}
	if !sameShape(mutant, at) {
		return mutant
	}
	kids, places := o1.Children(mutant), o1.Children(at)
	for i := range kids {
		kids[i] = w.carry(kids[i], places[i])
	}
	if _, isPrim := mutant.(*o1.Prim); isPrim || len(kids) == 0 {
		return o1.Rebuild(mutant, kids)
	}
	return o1.Rebuild(at, kids)
}
