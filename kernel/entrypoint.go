package kernel

import (
	"fmt"
	"slices"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/kernel/internal/describe"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/kernel/program"
	"github.com/oath/oath/o1"
)

// An EntryPoint is a stored function that is fit to run as a program.
type EntryPoint struct {
	Projection
	Program *program.Program `json:"-"`
	Bundle  *bundle.Bundle   `json:"-"` // for [program.Build]
}

// EntryPoint returns the named function as a program. Besides the wrong type it
// refuses a function that has no properties, has a known counterexample, or has a
// parameter that escapes, as an [analysis.Confiner] finds it.
func (k *Kernel) EntryPoint(name string) (*EntryPoint, error) {
	snap, err := k.Snapshot()
	if err != nil {
		return nil, err
	}
	t, err := target.Resolve(snap, name)
	if err != nil {
		return nil, err
	}
	e := &EntryPoint{}
	e.Projection, err = describe.Project(snap, t, false)
	if err != nil {
		return nil, err
	}
	e.Program, err = program.Load(snap, t.Hash)
	if err != nil && e.Kind == "data" {
		return nil, fmt.Errorf("%s is a datatype: %w", t.Name, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", e.Signature, err)
	}
	capabilities, err := analysis.NewConfiner(snap).Capabilities(t.Hash)
	escaping := slices.IndexFunc(capabilities, func(c analysis.Capability) bool { return c.Verdict == o1.Escapes })
	switch {
	case err != nil:
		return nil, err
	case e.Level == o1.Asserted:
		return nil, fmt.Errorf("%s is only asserted; give it a property before it runs as a program", t.Name)
	case e.Level == o1.Falsified:
		return nil, fmt.Errorf("%s is falsified, so it does not run as a program (%s)", t.Name, e.Guarantee)
	case len(e.Findings) > 0:
		return nil, fmt.Errorf("%s has a counterexample, so it does not run as a program (%v)", t.Name, e.Findings[0])
	case escaping >= 0:
		return nil, fmt.Errorf("a capability escapes from %s, so it is given none: %s", t.Name, capabilities[escaping].Reason)
	}
	e.Bundle, err = bundle.Pack(snap, t.Name, t.Hash)
	return e, err
}
