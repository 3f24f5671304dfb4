// Package examine does the slow part of a put: it tests and analyses definitions
// against a snapshot, and works out what to tell their author. It holds no lock
// and writes nothing; package admit decides what becomes of a [Candidate].
package examine

import (
	"context"
	"errors"
	"slices"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/eval"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
)

// A Config is the means that a kernel lends to its parts.
type Config struct {
	Solver  smt.Solver // may be nil
	Checker smt.Solver // for the proof gate; may be nil
	Workers int
	Command string // how a shell runs oath on the store
}

// An Examiner takes definitions in turn. Each sees the names of those before it.
type Examiner struct {
	config   Config
	snap     *store.Snapshot
	env      *o1.Memory // snap, and what has been examined
	compiler *eval.Compiler

	reranked     map[o1.ID]bool // callees whose unknown termination was worked out again
	dependencies map[o1.ID]dependency
}

// New returns an examiner of definitions that build on snap.
func New(snap *store.Snapshot, config Config) *Examiner {
	env := o1.NewMemory(snap)
	return &Examiner{
		config: config, snap: snap, env: env, compiler: eval.NewCompiler(env),
		reranked: map[o1.ID]bool{}, dependencies: map[o1.ID]dependency{},
	}
}

// Env returns the store as it would be if all that was examined were bound.
func (x *Examiner) Env() o1.Env { return x.env }

// Examine tests and analyses def, which has passed the gate, and then binds its
// name in [Examiner.Env]. After an error the name stays where it was. A limit that
// def passes is a [*syntax.Error].
func (x *Examiner) Examine(ctx context.Context, def *syntax.Definition) (*Candidate, error) {
	x.env.SetDef(def.ID, def.Def)
	c, err := x.analyse(ctx, def)
	if err == nil {
		c.Meta, err = c.Merge(x.env)
	}
	if err == nil {
		c.Findings, err = x.findings(c)
	}
	if err == nil {
		err = x.advise(ctx, c)
	}
	if errors.As(err, new(*o1.LimitError)) {
		refusal := c.Warning(nil, "testing %s stopped: %v", def.Name, err)
		refusal.Stage, refusal.Kind, refusal.Err = syntax.Gate, def.Def.Kind(), err
		return nil, refusal
	} else if err != nil {
		return nil, err
	}
	x.env.SetMeta(c.ID, c.Meta)
	x.env.Bind(c.Name, c.ID)
	return c, nil
}

// analyse reaches def's verdicts. The candidate is never nil.
func (x *Examiner) analyse(ctx context.Context, def *syntax.Definition) (c *Candidate, err error) {
	c = &Candidate{Definition: def, Warnings: slices.Clone(def.Warnings)}
	f, ok := def.Def.(*o1.Func)
	if !ok {
		return c, nil
	}
	for i := 0; def.Source != nil && i < len(f.Props); i++ {
		_, binders := def.Source.Prop(i)
		c.Binders = append(c.Binders, binders)
	}
	c.Tests, err = Test(ctx, x.env, x.compiler, c.ID, c.Naming, x.config.Workers)
	if err == nil {
		c.TotalCallees, err = x.rerankCallees(ctx, f)
	}
	if err == nil {
		c.totality, err = x.termination(ctx, f)
	}
	if err == nil {
		c.capabilities, err = analysis.Confinement(x.env, f)
	}
	return c, err
}

// findings returns the stored counterexamples to those of c's properties that pass their tests.
func (x *Examiner) findings(c *Candidate) ([]evidence.Finding, error) {
	if len(c.Tests) == 0 {
		return nil, nil
	}
	ev, err := evidence.Read(x.snap, c.ID)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(ev.Written(x.snap, c.ID, c.Naming), func(f evidence.Finding) bool {
		return slices.ContainsFunc(c.Tests, func(t PropReport) bool { return t.Name == f.Prop && !t.OK() })
	}), nil
}

// Assume binds def's name with no tests or analyses, so that others can be
// typechecked against it.
func (x *Examiner) Assume(name string, def o1.Def, naming o1.Naming) (o1.ID, error) {
	return x.env.Define(name, def, naming)
}

// Mutate runs the mutants of a function in [Examiner.Env].
func (x *Examiner) Mutate(ctx context.Context, id o1.ID) ([]analysis.Mutant, error) {
	return analysis.Mutate(ctx, x.compiler, id, x.config.Workers)
}

// Rederive records in m the verdicts that a put of the stored function id would
// reach, and reads none that it has.
func (x *Examiner) Rederive(ctx context.Context, id o1.ID, m *o1.Meta) error {
	def, err := x.env.Def(id)
	if err != nil {
		return err
	}
	c, err := x.analyse(ctx, &syntax.Definition{Name: m.Name, Def: def, ID: id, Naming: m.Naming(m.Name)})
	if err == nil {
		c.recordVerdicts(m)
	}
	return err
}
