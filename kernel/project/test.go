package project

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/internal/certfile"
	"github.com/oath/oath/kernel/internal/proving"
	"github.com/oath/oath/kernel/internal/stdproof"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/guide"
	"github.com/oath/oath/smt/theorem"
)

// TestOptions configure [Project.Test].
type TestOptions struct {
	// Solver searches for proofs. Package smt/z3 has one.
	Solver smt.Solver
	// Checker, if set, is the only solver that is believed, and replays every
	// certificate. It must keep no answers from earlier runs.
	Checker smt.Solver
	// Frozen replays certs/ on the pinned Z3, which is Checker or else Solver. It
	// searches for no proof and writes nothing.
	Frozen bool
	// ReadOnly leaves certs/ as it is.
	ReadOnly bool

	// Only, if set, picks properties by their "function.property", and lemmas by name.
	Only   func(name string) bool
	Effort smt.Effort
	// Workers bounds the work done at once. The default is one per CPU.
	Workers int

	// CacheDir, if set, is where to remember which certificates have been checked, so
	// that a run does only what has changed. Whoever can write there can make a
	// property seem proven, so it is not used with Frozen or a Checker, and a run that
	// takes the word of a farm leaves nothing there.
	CacheDir string
	// Cache, if set, takes CacheDir's place, and is used only where that would be.
	Cache *Cache
	// Steps, if set, spares the steps of proof files that an earlier run proved.
	Steps *guide.Memo

	// OnResult hears of a property whenever there is news of it, and OnProgress how
	// many steps have ended, of those known so far. No two calls of them overlap.
	OnResult   func(function string, p Property)
	OnProgress func(done, total int)
}

// A claim is one property of the project's own.
type claim struct {
	Property
	def    *Definition
	ref    o1.PropRef
	key    theorem.Key
	chosen bool
	// settled is set once its verdict needs no more from the prover.
	settled bool
	// failsCases is set if it fails one of the cases of SPEC §4.
	failsCases bool
	// untested is set instead if those were inconclusive.
	untested bool
}

func (c *claim) fullName() string { return c.def.Name + "." + c.Name }

// A run is one call of [Project.Test].
type run struct {
	*Project
	TestOptions
	result   *Result
	ledger   *theorem.Ledger
	compiler *eval.Compiler
	guide    *guide.Guide

	claims []*claim
	byDef  map[*Definition][]*claim
	byRef  map[o1.PropRef][]*claim
	byKey  map[theorem.Key]*claim // one of those with each
	// names has every claim that a certificate can be for, with what it is called.
	names map[theorem.Key][]string

	// certs has what the run found in certs/, and files has what is there now.
	certs        *certFolder
	files        map[string]*certfile.File
	written      map[string]bool
	kept         map[theorem.Key]*certfile.File // see keepClaim
	rejected     map[theorem.Key]error
	bundledCerts map[theorem.Key][]*theorem.Certificate
	terminations terminations
	// before is what earlier runs found, and after what this one leaves.
	before, after *memo
	// recalled is set if the outcomes of the proof files are those of an earlier run.
	recalled bool
	// hearsay is set once an answer has come from another party, such as a farm.
	hearsay  atomic.Bool
	writeErr error
}

// Test runs the cases of SPEC §4 on every property, replays the certificates that
// the project has, and explores and proves what has none. It keeps certs/ up to
// date as it goes, so an interrupted run loses nothing that it had settled.
//
// The result is never nil, and has the mistakes in the source. The error is that of
// ctx, of a missing solver, or of writing certs/.
func (p *Project) Test(ctx context.Context, opts TestOptions) (*Result, error) {
	r := p.newRun(opts)
	r.recall()
	err := r.runCases(ctx)
	if err == nil {
		err = r.prove(ctx)
	}
	r.tidy(err == nil)
	r.remember()
	r.report()
	if r.writeErr != nil {
		err = errors.Join(err, r.writeErr)
	}
	return r.result, err
}

func (p *Project) newRun(opts TestOptions) *run {
	if opts.Frozen {
		opts.Checker = proving.Pinned(cmp.Or(opts.Checker, opts.Solver))
		opts.Solver = opts.Checker
	}
	if opts.Checker != nil || p.Dir == "" {
		opts.CacheDir, opts.Cache = "", nil
	}
	opts.ReadOnly = opts.ReadOnly || opts.Frozen || p.Dir == ""
	opts.Workers = cmp.Or(opts.Workers, runtime.GOMAXPROCS(0))
	r := &run{
		Project: p, TestOptions: opts, ledger: theorem.NewLedger(), compiler: eval.NewCompiler(p.Real), guide: p.Guide(),
		byDef: map[*Definition][]*claim{}, byRef: map[o1.PropRef][]*claim{}, byKey: map[theorem.Key]*claim{}, names: map[theorem.Key][]string{},
		certs: p.readCerts(), bundledCerts: map[theorem.Key][]*theorem.Certificate{}, before: p.lastMemo(opts), after: newMemo(),
		written: map[string]bool{}, kept: map[theorem.Key]*certfile.File{}, rejected: map[theorem.Key]error{},
	}
	for _, c := range p.bundled {
		r.bundledCerts[c.Claim] = append(r.bundledCerts[c.Claim], c)
	}
	if r.remembers() && r.Solver != nil {
		r.Solver = watchedSolver{r.Solver, &r.hearsay}
	}
	r.files = maps.Clone(r.certs.files)
	r.result = &Result{Functions: []Function{}, Skipped: p.Skipped, Ledger: r.ledger}
	for _, d := range p.Definitions {
		for i := range d.props() {
			r.addClaim(d, i)
		}
	}
	for _, d := range p.bundledFunctions() {
		for i := range d.props() {
			if key, err := r.ledger.Key(p.Real, o1.PropRef{Def: d.ID, Prop: i}); err == nil {
				r.names[key] = append(r.names[key], d.Name+"."+d.Naming.PropName(i))
			}
		}
	}
	r.readTerminations()
	return r
}

func (r *run) addClaim(d *Definition, i int) {
	span, _ := d.Source.Prop(i)
	c := &claim{def: d, ref: o1.PropRef{Def: d.ID, Prop: i}}
	c.Name, c.Tier, c.Pos = d.Naming.PropName(i), kernel.SpecTier, d.Source.File.Pos(span)
	c.chosen = r.wants(c.fullName())
	var err error
	c.key, err = r.ledger.Key(r.Real, c.ref)
	if err != nil {
		c.Verdict, c.Detail, c.settled = smt.Aborted, err.Error(), true
	}
	r.claims, r.byDef[d], r.byRef[c.ref] = append(r.claims, c), append(r.byDef[d], c), append(r.byRef[c.ref], c)
	r.byKey[c.key], r.names[c.key] = c, append(r.names[c.key], c.fullName())
}

func (r *run) wants(name string) bool { return r.Only == nil || r.Only(name) }

// announce tells the caller the verdict that c has now.
func (r *run) announce(c *claim) {
	if r.OnResult != nil && c.chosen {
		r.OnResult(c.def.Name, c.Property)
	}
}

func (r *run) report() {
	for _, f := range r.Files {
		r.result.Files = append(r.result.Files, f.Name)
	}
	for _, src := range r.Proofs {
		r.result.Files = append(r.result.Files, src.Path)
	}
	inSource := func(a, b *Definition) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), a.Pos.Line-b.Pos.Line, a.Pos.Col-b.Pos.Col)
	}
	for _, d := range slices.SortedFunc(slices.Values(r.Definitions), inSource) {
		f := summarise(d, r.byDef[d])
		if _, isFunc := d.Def.(*o1.Func); isFunc && (r.Only == nil || len(f.Props) > 0) {
			r.result.Functions = append(r.result.Functions, f)
		}
	}
	r.result.Guidance = slices.DeleteFunc(slices.Clone(r.result.Guidance), func(o *guide.Outcome) bool { return o.Kind == guide.Tested || !r.wants(o.Name) })
	r.result.Errors = slices.Concat(r.Errors, r.guide.Errors)
	r.result.Warnings = slices.Concat(r.Warnings, r.certs.warnings)
}

// Guide reads the project's proof files. While the source has a mistake, a name that
// they lack may be one that the mistake has left out, and is not reported.
func (p *Project) Guide() *guide.Guide {
	sources := make([]guide.Source, len(p.Proofs))
	for i, src := range p.Proofs {
		sources[i] = guide.Source(src)
	}
	fromLibrary := func(name string) bool {
		d := p.Lookup(name)
		return d != nil && d.Origin != Own
	}
	g := guide.Read(guide.Program{Env: p.Real, Library: fromLibrary, Lemmas: stdproof.Lemmas}, sources...)
	if len(p.Errors) > 0 {
		g.Errors = slices.DeleteFunc(g.Errors, func(err *syntax.Error) bool { return err.Unknown != "" })
	}
	return g
}

func (d *Definition) props() []o1.Prop {
	if f, ok := d.Def.(*o1.Func); ok {
		return f.Props
	}
	return nil
}

// bundledFunctions returns those of deps/.
func (p *Project) bundledFunctions() []*Definition {
	all := slices.DeleteFunc(slices.Collect(maps.Values(p.byID)), func(d *Definition) bool { return d.Origin != Dependency || d.Def.Kind() != "func" })
	slices.SortFunc(all, func(a, b *Definition) int { return cmp.Or(cmp.Compare(a.Name, b.Name), a.ID.Compare(b.ID)) })
	return all
}
