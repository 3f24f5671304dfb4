// Package discover guesses the lemmas that a stuck goal needs. It generalises
// the goal, and it looks for simpler terms with the same test values as the
// goal's parts. Every guess has survived testing; none is trusted.
package discover

import (
	"cmp"
	"maps"
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trial"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/internal/work"
)

// A Conjecture is a formula in [Canonical] form. The lower its cost, the more
// promising it is.
type Conjecture struct {
	Formula *logic.Term
	Cost    int
}

// An Explorer makes conjectures about the functions of one goal.
type Explorer struct {
	w       *logic.World
	meter   *work.Meter
	machine *trial.Machine
	rules   *rewrite.Rewriter

	funcs     []*logic.Func // the goal's that keep their names
	members   map[*logic.Constructor]*logic.Func
	witnesses map[quantifier]*logic.Term
	operators []operator
	banks     map[string]*bank
	verdicts  map[*logic.Term]*trial.Input // counterexamples, or nil

	plainGoal  *logic.Term
	known      []*logic.Term // the lemmas that the search was given
	vocabulary []*logic.Func // funcs, and those of known
	ghosts     map[ghostKey]*logic.Func
	adopted    []*logic.Func // the new functions among the operators
	liftings   map[*logic.Func]*lifting
	sortings   []*order                  // see orders
	treeTests  []*logic.Func             // the new invariants of trees that some contract needs
	contracts  map[*logic.Term]*contract // by what they are about
	bridged    map[*logic.Term][]*logic.Term
	proposed   map[*logic.Term]*logic.Term // the law behind each conjecture
	withdrawn  map[*logic.Term]bool        // laws that are false after all
}

// An operator builds terms for a bank.
type operator struct {
	operands []*logic.Sort
	weight   int
	build    func(args ...*logic.Term) *logic.Term
}

// New returns an Explorer whose vocabulary is what goal uses. Its contracts may also
// use what the known lemmas do.
func New(w *logic.World, meter *work.Meter, machine *trial.Machine, rules *rewrite.Rewriter, goal *logic.Term, known []*logic.Term) *Explorer {
	e := &Explorer{
		w: w, meter: meter, machine: machine, rules: rules,
		banks: map[string]*bank{}, verdicts: map[*logic.Term]*trial.Input{},
		members: map[*logic.Constructor]*logic.Func{}, witnesses: map[quantifier]*logic.Term{},
		plainGoal: rules.Plain(goal), known: known, ghosts: map[ghostKey]*logic.Func{}, liftings: map[*logic.Func]*lifting{},
		contracts: map[*logic.Term]*contract{}, bridged: map[*logic.Term][]*logic.Term{},
		proposed: map[*logic.Term]*logic.Term{}, withdrawn: map[*logic.Term]bool{},
	}
	e.vocabulary = slices.DeleteFunc(logic.Funcs(append([]*logic.Term{goal}, known...)...), func(f *logic.Func) bool {
		return f.Kind != logic.Defined || !rules.HasEquation(f)
	})
	var sorts []*logic.Sort
	for _, f := range logic.Funcs(goal) {
		if f.Kind == logic.Lambda {
			e.addFunc(f, min(len(f.Operands()), 1))
		} else if f.Kind == logic.Defined && rules.HasEquation(f) && !rules.Inlined(f) {
			e.funcs = append(e.funcs, f)
			sorts = append(append(sorts, f.Operands()...), f.Result)
		}
	}
	slices.SortFunc(sorts, bySymbol)
	sorts = slices.Compact(sorts)
	for _, s := range sorts {
		e.addSort(s)
	}
	e.adopted = e.helpers(e.funcs, sorts)
	for _, f := range slices.Concat(e.funcs, e.adopted) {
		e.addFunc(f, 1)
	}
	return e
}

func bySymbol(a, b *logic.Sort) int { return cmp.Compare(a.Index, b.Index) }

func (e *Explorer) addFunc(f *logic.Func, weight int) {
	e.operators = append(e.operators, operator{f.Operands(), weight, func(args ...*logic.Term) *logic.Term { return e.w.Call(f, args...) }})
}

func (e *Explorer) addSort(s *logic.Sort) {
	add := func(build func(...*logic.Term) *logic.Term, operands ...*logic.Sort) {
		e.operators = append(e.operators, operator{operands, 1, build})
	}
	for _, c := range s.Ctors {
		add(func(args ...*logic.Term) *logic.Term { return e.w.Ctor(c, args...) }, c.Fields...)
	}
	switch s.Kind {
	case logic.FunSort:
		add(func(args ...*logic.Term) *logic.Term { return e.w.Apply(args[0], args[1]) }, s, s.Args[0])
	case logic.IntSort:
		add(func(...*logic.Term) *logic.Term { return e.w.Integer(0) })
	}
}

// Canonical renames the variables of t to 0, 1, …, by sort and then by
// appearance, so that formulas that differ only in names become one term.
func Canonical(w *logic.World, t *logic.Term) *logic.Term {
	vars := sortedVars(t)
	return w.Subst(t, vars, w.Params(logic.Sorts(vars)))
}

// conjecture returns t in the form under which it is known.
func (e *Explorer) conjecture(t *logic.Term, cost int) Conjecture {
	formula := Canonical(e.w, e.rules.Plain(Canonical(e.w, t)))
	e.proposed[formula] = t
	return Conjecture{formula, cost}
}

func sortedVars(ts ...*logic.Term) []*logic.Term {
	vars := logic.Vars(ts...)
	slices.SortStableFunc(vars, func(a, b *logic.Term) int { return bySymbol(a.Sort, b.Sort) })
	return vars
}

// counterexample tests a formula thoroughly, once.
func (e *Explorer) counterexample(t *logic.Term) *trial.Input {
	in, ok := e.verdicts[t]
	if !ok {
		in = e.machine.Falsify(t)
		if in != nil || !e.meter.Spent() {
			e.verdicts[t] = in
		}
	}
	return in
}

// Plausible reports whether testing finds no input on which t is false.
func (e *Explorer) Plausible(t *logic.Term) bool {
	return e.machine.Column(t).False() == 0 && !e.withdrawn[Canonical(e.w, t)] && e.counterexample(Canonical(e.w, t)) == nil && !e.meter.Spent()
}

// Withdraw notes that a conjecture is false, although it passed its tests. What
// guessed it may guess better the next time.
func (e *Explorer) Withdraw(formula *logic.Term) {
	if law := e.proposed[formula]; law != nil {
		e.withdrawn[Canonical(e.w, law)] = true
		maps.DeleteFunc(e.contracts, func(_ *logic.Term, c *contract) bool { return slices.Contains(c.found, law) })
	}
}
