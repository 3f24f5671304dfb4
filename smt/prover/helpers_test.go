package prover_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

const lists = `
(data List [a] (Nil) (Cons a (List a)))
(defn len [a] [(xs (List a))] Int (match xs ((Nil) 0) ((Cons h t) (+ 1 (len [a] t))))
  (prop natural [(xs (List Int))] (<= 0 (len xs))))
(defn cat [a] [(xs (List a)) (ys (List a))] (List a) (match xs ((Nil) ys) ((Cons h t) (Cons h (cat [a] t ys))))
  (prop adds [(x (List Int)) (y (List Int))] (== (len (cat x y)) (+ (len x) (len y)))))
(defn rev [] [(xs (List Int))] (List Int) (match xs ((Nil) xs) ((Cons h t) (cat (rev t) (list h)))))
`

// SPEC §7 proves needsLaw only with the lemma law.
const (
	law      = `(prop snoc [(xs (List Int)) (y Int)] (== (rev (cat xs (list y))) (Cons y (rev xs))))`
	needsLaw = `(prop twice [(xs (List Int))] (== (rev (rev xs)) xs))`
)

// No test or model has a list this long.
const falseFarAway = `(defn short [] [(xs (List Int))] Int (len xs) (prop always [(xs (List Int))] (< (short xs) 900)))`

type solverFunc func(context.Context, smt.Attempt) (smt.Answer, error)

func (f solverFunc) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) { return f(ctx, a) }

// A program is some definitions, and a solver that lists what it is asked.
type program struct {
	t     testing.TB
	env   *o1.Memory
	props map[string]o1.PropRef // by FUNCTION.PROPERTY
	z3    smt.Solver

	mu       sync.Mutex
	attempts []smt.Attempt
	failed   int // of those, how many were not unsat
}

func load(t testing.TB, src string) *program {
	t.Helper()
	p := &program{t: t, env: o1.NewMemory(nil), props: map[string]o1.PropRef{}, z3: z3test.Pinned(t)}
	defs, err := syntax.Load(p.env, src)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range defs {
		for i, name := range d.Naming.Props {
			p.props[d.Name+"."+name] = o1.PropRef{Def: d.ID, Prop: i}
		}
	}
	return p
}

func (p *program) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	// What these tests prove with quantifiers takes little, and what fails would take long.
	answer, err := exhausted(a), error(nil)
	if a.Rlimit <= 30_000 || !strings.Contains(a.Script, "forall") {
		answer, err = p.z3.Solve(ctx, a)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.attempts = append(p.attempts, a)
	if smt.Judge(a, answer).Finding != smt.Unsat {
		p.failed++
	}
	return answer, err
}

func exhausted(a smt.Attempt) smt.Answer {
	return smt.Answer{Output: fmt.Sprintf("unknown\n(:rlimit %d)\n(:reason-unknown \"canceled\")\n", a.Rlimit), Version: smt.PinnedVersion}
}

func (p *program) hint(goal string, lemmas ...string) {
	ref := p.props[goal]
	meta, _ := p.env.Meta(ref.Def)
	meta = meta.Clone()
	meta.Hints = map[int][]o1.PropRef{ref.Prop: p.refs(lemmas)}
	p.env.SetMeta(ref.Def, meta)
}

func (p *program) refs(names []string) (refs []o1.PropRef) {
	for _, name := range names {
		refs = append(refs, p.props[name])
	}
	return refs
}

// results are those of one run, by FUNCTION.PROPERTY.
type results map[string]prover.Result

// prove runs req on the named goals, or on all, in a new ledger.
func (p *program) prove(req prover.Request, goals ...string) results {
	p.t.Helper()
	if goals == nil {
		goals = slices.Sorted(maps.Keys(p.props))
	}
	p.attempts, p.failed, req.Goals = nil, 0, p.refs(goals)
	byRef, err := prover.Prove(p.t.Context(), p.env, theorem.NewLedger(), p, req)
	if err != nil {
		p.t.Fatal(err)
	}
	found := results{}
	for name, ref := range p.props {
		if result, ok := byRef[ref]; ok {
			found[name] = result
		}
	}
	return found
}

// expect takes verdicts as in "len.natural proven".
func (found results) expect(t *testing.T, verdicts ...string) results {
	t.Helper()
	for _, line := range verdicts {
		name, want, _ := strings.Cut(line, " ")
		if result := found[name]; result.Verdict.String() != want {
			t.Fatalf("%s is %s, want %s: %+v", name, result.Verdict, want, result)
		}
	}
	return found
}

// knowing gives each property of p what an earlier run found under its name.
func (p *program) knowing(earlier results) func(o1.PropRef, theorem.Key) (prover.Known, error) {
	known := map[o1.PropRef]prover.Known{}
	for name, result := range earlier {
		k := prover.Known{Searched: result.Searched}
		if result.Theorem != nil {
			k.Certificates = append(k.Certificates, result.Theorem.Certificate())
		}
		known[p.props[name]] = k
	}
	return func(ref o1.PropRef, _ theorem.Key) (prover.Known, error) { return known[ref], nil }
}

var (
	quick     = prover.Request{Effort: smt.Quick}
	quickSpec = prover.Request{Effort: smt.Quick, SpecOnly: true}
)
