package guide

import (
	"crypto/sha256"
	"encoding/json"
	"slices"
	"sync"

	"github.com/oath/oath/smt/internal/search"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A Memo keeps the proofs of single steps, so that after an edit only the steps
// that changed are searched for again. None of it is believed. The zero value is
// empty, and it is safe for concurrent use.
type Memo struct {
	mu    sync.Mutex
	trees map[question]*check.Wire // nil for a search that failed
}

// A question identifies a formula, with some lemmas, in any World.
type question [sha256.Size]byte

func (p *proof) question(formula *logic.Term, known []search.Known) question {
	encoded, _ := json.Marshal(check.Encode(append(slices.Clip(known), &check.Step{Formula: formula}))) // it holds nothing that JSON lacks
	return sha256.Sum256(encoded)
}

func (p *proof) remember(q question, steps []*check.Step) {
	const maxTrees = 20_000
	if p.err != nil || p.ctx.Err() != nil {
		return
	}
	p.Memo.mu.Lock()
	defer p.Memo.mu.Unlock()
	if p.Memo.trees == nil || len(p.Memo.trees) >= maxTrees {
		p.Memo.trees = map[question]*check.Wire{}
	}
	p.Memo.trees[q] = nil
	if steps != nil {
		p.Memo.trees[q] = check.Encode(steps)
	}
}

// recall reports whether a question was asked before, and returns any proof of it
// that rests on nothing which this one lacks.
func (p *proof) recall(q question) (steps []*check.Step, asked bool) {
	p.Memo.mu.Lock()
	tree, asked := p.Memo.trees[q]
	p.Memo.mu.Unlock()
	if tree == nil {
		return nil, asked
	}
	steps, err := check.Decode(p.w, tree)
	for i := 0; err == nil && i < len(steps); i++ {
		s := steps[i]
		if s.Terminates != nil && i < len(steps)-1 {
			if p.domain(s.Terminates) != s.Formula {
				return nil, false
			}
		} else if slices.ContainsFunc(s.Facts, p.lacks) {
			return nil, false
		}
	}
	return steps, err == nil
}

func (p *proof) lacks(f *check.Fact) bool {
	return f.Rule == check.Known && !slices.Contains(p.ambient, f.Claim) &&
		!slices.ContainsFunc(p.uses, func(u *use) bool { return p.keys[u.claim] == f.Claim && f.Claim != p.key })
}
