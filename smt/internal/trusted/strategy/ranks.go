package strategy

import (
	"context"
	"fmt"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/smtlib"
	"github.com/oath/oath/smt/internal/trusted/solver"
)

// rankingRlimit is the budget for one candidate measure. Guards need not be
// linear, so the solver may never decide one, and every put would wait.
const rankingRlimit = 100_000

// Ranks reports whether an integer measure of f's parameters falls at every
// self-call and stays non-negative (SPEC §6.1.1). f need not be stored, and its
// callees' termination is not looked at.
//
// The solver is asked only if f has a self-call and a candidate measure. An
// error means that there is no verdict: a lookup or an attempt failed.
func Ranks(ctx context.Context, defs o1.Defs, s solver.Solver, f *o1.Func) (bool, error) {
	b := smtlib.New(smtlib.Program{Defs: defs, Stop: ctx.Err}, smtlib.Ranking)
	params, sites, err := b.GenericSites(f)
	if err != nil || len(sites) == 0 {
		return false, ignoreUnsupported(err)
	}
	var invalid error
	for _, m := range likeliestFirst(measures(params), params, sites) {
		// One script holds all sites: it is unsat just when each of them is.
		falls := make([]*smtlib.Expr, len(sites))
		for i, site := range sites {
			before, after := m.of(params), m.of(site.Args)
			falls[i] = smtlib.Implies(site.Guard,
				smtlib.And(smtlib.Compare("<", after, before), smtlib.Compare(">=", before, smtlib.Zero())))
		}
		script, err := b.Script(smtlib.Query{Goal: smtlib.And(falls...)})
		if err != nil {
			return false, ignoreUnsupported(err)
		}
		attempt := solver.Bounded(script, rankingRlimit)
		answer, err := s.Solve(ctx, attempt)
		if err != nil {
			return false, err // the other candidates have the same guards
		}
		switch j := solver.Judge(attempt, answer); j.Finding {
		case solver.Unsat:
			return true, nil
		case solver.Invalid:
			invalid = fmt.Errorf("the solver gave no valid answer: %s", j.Reason)
		}
	}
	return false, invalid
}

func ignoreUnsupported(err error) error {
	if smtlib.IsUnsupported(err) {
		return nil
	}
	return err
}

// A measure is an integer expression over some of a function's parameters.
type measure struct {
	reads []int
	of    func(params []*smtlib.Expr) *smtlib.Expr
}

// measures returns the candidates of §6.1.1, step 3.
func measures(params []*smtlib.Expr) []measure {
	var singles, differences, fields []measure
	for i, p := range params {
		if p.Sort.IsInt() {
			singles = append(singles, measure{[]int{i}, func(ps []*smtlib.Expr) *smtlib.Expr { return ps[i] }})
			for j, q := range params {
				if j != i && q.Sort.IsInt() {
					differences = append(differences, measure{[]int{i, j}, func(ps []*smtlib.Expr) *smtlib.Expr {
						return smtlib.Minus(ps[i], ps[j])
					}})
				}
			}
		}
		if len(p.Sort.Ctors) != 1 {
			continue
		}
		for k, field := range p.Sort.Ctors[0].Fields {
			if field.IsInt() {
				// A call at other type arguments has a selector of its own.
				fields = append(fields, measure{[]int{i}, func(ps []*smtlib.Expr) *smtlib.Expr {
					return ps[i].Sort.Ctors[0].Select(k, ps[i])
				}})
			}
		}
	}
	return slices.Concat(singles, differences, fields)
}

// likeliestFirst orders candidates by the number of sites that pass their
// parameters on unchanged, which changes no verdict. One that no site changes
// succeeds only if no site can be reached, and then so does any other: at most
// one of those is worth an attempt.
func likeliestFirst(all []measure, params []*smtlib.Expr, sites []smtlib.Site) []measure {
	idle := func(m measure) (n int) {
		for _, site := range sites {
			if !slices.ContainsFunc(m.reads, func(i int) bool { return site.Args[i] != params[i] }) {
				n++
			}
		}
		return n
	}
	slices.SortStableFunc(all, func(a, b measure) int { return idle(a) - idle(b) })
	if i := slices.IndexFunc(all, func(m measure) bool { return idle(m) == len(sites) }); i >= 0 {
		return all[:max(i, 1)]
	}
	return all
}
