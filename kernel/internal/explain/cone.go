package explain

import (
	"slices"

	"github.com/oath/oath/kernel/internal/describe"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
)

// A ConeLevel is the assurance of a definition with all that it depends on: that of
// the weakest function among them.
type ConeLevel struct {
	Assurance evidence.Assurance `json:"assurance"`
	// Level is the weakest of their levels. A counterexample counts as falsified.
	Level o1.Level `json:"level"`
	// Weakest is the definition itself, unless something below it is weaker.
	Weakest   target.Target `json:"weakest"`
	Functions int           `json:"functions"`
}

// Cone returns the assurance of t with all that it depends on, but for the count of
// those. Over many definitions it takes time in proportion to their one graph.
func (x *Explainer) Cone(t target.Target) (ConeLevel, error) {
	cone, err := x.cone(t.Hash)
	if cone.Weakest.Hash == t.Hash {
		cone.Weakest = t
	}
	return cone, err
}

func (x *Explainer) cone(id o1.ID) (ConeLevel, error) {
	if cone, ok := x.cones[id]; ok {
		return cone, nil
	}
	info, err := describe.Summary(x.snap, target.Target{Name: o1.Label(x.snap, id), Hash: id})
	if err != nil {
		return ConeLevel{}, err
	}
	cone := ConeLevel{Assurance: info.Assurance, Level: info.Level, Weakest: info.Target}
	if len(info.Findings) > 0 {
		cone.Level = o1.Falsified
	}
	deps, err := x.callees(id)
	if err != nil {
		return ConeLevel{}, err
	}
	for _, dep := range deps {
		below, err := x.cone(dep)
		if err != nil {
			return ConeLevel{}, err
		}
		cone.Level = evidence.Weakest(cone.Level, below.Level)
		if evidence.Weakest(cone.Assurance, below.Assurance) != cone.Assurance {
			cone.Assurance, cone.Weakest = below.Assurance, below.Weakest
		}
	}
	x.cones[id] = cone
	return cone, nil
}

// callees returns the functions that id refers to.
func (x *Explainer) callees(id o1.ID) (ids []o1.ID, _ error) {
	def, err := x.snap.Def(id)
	if err != nil {
		return nil, err
	}
	for _, dep := range o1.Deps(def) {
		used, err := x.snap.Def(dep)
		if err != nil {
			return nil, err
		}
		if _, isFunc := used.(*o1.Func); isFunc {
			ids = append(ids, dep)
		}
	}
	return ids, nil
}

// countFunctions counts those among id and all that it depends on.
func countFunctions(defs o1.Defs, id o1.ID) (int, error) {
	ids, err := o1.Cone(defs, id)
	return len(slices.DeleteFunc(ids, func(id o1.ID) bool {
		_, err := o1.LookupFunc(defs, id)
		return err != nil
	})), err
}
