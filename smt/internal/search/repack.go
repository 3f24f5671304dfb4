package search

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// repacked returns calls that formulas would have, had the cases of b not taken their arguments
// apart. Where a sort's result is x before a rest, a test of the rest stands for one
// of the whole result, and lemmas speak only of that.
func (p *Prover) repacked(b branch, formulas []*logic.Term) (all []*logic.Term) {
	for _, l := range b.literals {
		whole, value := l.Rewrites()
		if whole == nil || whole.Op != logic.Call || value.Op != logic.Ctor || !whole.Sort.Recursive() {
			continue
		}
		calls := logic.Collect(isCall, formulas...)
		for _, call := range calls {
			for i, arg := range call.Args {
				if call.Op == logic.Call && arg.Sort == whole.Sort && (arg == value && !value.Ground || slices.Contains(value.Args, arg)) {
					all = append(all, p.w.With(call, slices.Replace(slices.Clone(call.Args), i, i+1, whole)...))
				}
			}
		}
		if value.Ground {
			all = append(all, p.onEmpty(whole, calls)...)
		}
	}
	return all
}

// onEmpty returns each of calls on whole in place of another value of its sort. Those
// that were on whole have unfolded to nothing, since it is empty.
func (p *Prover) onEmpty(whole *logic.Term, calls []*logic.Term) (all []*logic.Term) {
	for _, call := range calls {
		if call.Op == logic.Call && call.Fn.Structural >= 0 && !call.Sort.Recursive() && call.Args[call.Fn.Structural].Sort == whole.Sort {
			on := call.Fn.Structural
			all = append(all, p.w.With(call, slices.Replace(slices.Clone(call.Args), on, on+1, whole)...))
		}
	}
	return all
}

// repackedInstances returns the instances of lemmas about those calls, which no rewriting finds.
func (p *Prover) repackedInstances(b branch) (literals []rewrite.Literal) {
	hidden := p.repacked(b, b.open())
	for _, l := range p.lemmas {
		for _, args := range p.matches(l, make(binding, len(l.vars)), l.outer, hidden) {
			if !slices.Contains(args, nil) {
				literals = append(literals, p.instance(l, args))
			}
		}
	}
	return literals
}
