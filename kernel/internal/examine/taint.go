package examine

import (
	"errors"

	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/o1"
)

// maxSearched is how many indirect dependencies of a definition, nearest first, a put
// looks at for a falsified one. It keeps the cost of a put apart from the size of
// the store; explain and audit look at the whole cone.
const maxSearched = 64

// A dependency is what that search needs to know of a stored definition.
type dependency struct {
	falsified bool // a property of it is known to fail
	deps      []o1.ID
}

func (x *Examiner) dependency(id o1.ID) (dep dependency, err error) {
	if dep, ok := x.dependencies[id]; ok {
		return dep, nil
	}
	def, err := x.env.Def(id)
	if _, isFunc := def.(*o1.Func); isFunc {
		meta, metaErr := x.env.Meta(id)
		ev, evErr := evidence.Read(x.snap, id)
		err = errors.Join(metaErr, evErr)
		if err == nil {
			dep.falsified = meta.Guarantee.Level == o1.Falsified || len(ev.Findings(o1.Naming{})) > 0
			dep.deps = o1.Deps(def)
		}
	}
	if err == nil {
		x.dependencies[id] = dep
	}
	return dep, err
}

// warnOfFalsifiedDependencies names the nearest falsified function on each path
// down from c.
func (x *Examiner) warnOfFalsifiedDependencies(c *Candidate) error {
	queue := o1.Deps(c.Def)
	direct, through := len(queue), map[o1.ID]o1.ID{} // the direct dependency that leads to each
	for _, id := range queue {
		through[id] = id
	}
	for i := 0; i < min(len(queue), direct+maxSearched); i++ {
		id := queue[i]
		dep, err := x.dependency(id)
		if err != nil {
			return err
		}
		if dep.falsified {
			path := ""
			if through[id] != id {
				path = ", through " + o1.Label(x.env, through[id]) + ","
			}
			c.Warn(firstCall(c.Def.(*o1.Func), through[id]), "%s depends%s on %s, which is falsified", c.Name, path, o1.Label(x.env, id))
			continue
		}
		for _, below := range dep.deps {
			if _, seen := through[below]; !seen {
				through[below], queue = through[id], append(queue, below)
			}
		}
	}
	return nil
}

// firstCall returns the first reference to id in f's body, or nil.
func firstCall(f *o1.Func, id o1.ID) (call o1.Term) {
	o1.Inspect(f.Body, func(t o1.Term) bool {
		if ref, ok := t.(*o1.Ref); ok && ref.ID == id && call == nil {
			call = t
		}
		return call == nil
	})
	return call
}
