package theorem_test

import (
	"context"
	"encoding/json"
	"slices"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/internal/propose"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/tactic"
	"github.com/oath/oath/smt/theorem"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A program is some source in memory, and a ledger that knows its claims.
type program struct {
	*o1.Memory
	ledger *theorem.Ledger
	props  map[string]o1.PropRef // the last of each name
}

// load reads src after the prelude.
func load(t testing.TB, src string) program {
	t.Helper()
	p := program{o1.NewMemory(nil), theorem.NewLedger(), map[string]o1.PropRef{}}
	defs, err := syntax.Load(p.Memory, string(testenv.ReadFile(t, "../tactic/testdata/prelude.oath"))+src)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range defs {
		p.id(d.Name)
		for i, name := range d.Naming.Props {
			p.props[name] = o1.PropRef{Def: d.ID, Prop: i}
			p.key(name)
		}
	}
	return p
}

func (p program) key(prop string) theorem.Key { return must(p.ledger.Key(p, p.props[prop])) }

// id returns the bare hash of a definition.
func (p program) id(name string) o1.ID {
	return must(p.ledger.Claims().Strip(p, must(p.Resolve(name))))
}

// prove searches in both tiers, with every theorem so far, and adds what it finds.
func (p program) prove(t testing.TB, solver smt.Solver, prop string) *theorem.Theorem {
	t.Helper()
	lemmas := p.ledger.Theorems()
	found := must(must(smt.NewGoal(p, p.ledger, solver, p.props[prop])).Try(t.Context(), 30_000, lemmas)).Theorem
	if found == nil {
		found = must(tactic.Search(t.Context(), p, solver, p.ledger, p.props[prop], tactic.Options{Lemmas: lemmas})).Theorem
	}
	if found == nil {
		t.Fatalf("%s is not proven", prop)
	}
	p.ledger.Add(found)
	return found
}

// check checks a certificate as it is read back from its stored form.
func (p program) check(t testing.TB, solver smt.Solver, c *theorem.Certificate) (*theorem.Theorem, error) {
	read := new(theorem.Certificate)
	if err := json.Unmarshal(must(json.Marshal(c)), read); err != nil {
		t.Fatal(err)
	}
	return theorem.Check(t.Context(), p, p.ledger, solver, read)
}

// forge checks the steps that build returns for a claim, at Int if that is generic.
func (p program) forge(t testing.TB, solver smt.Solver, key theorem.Key, build func(forger) []*check.Step) (*theorem.Theorem, error) {
	w := logic.New(p.ledger.Claims())
	goal := must(w.Property(must(p.ledger.Claims().Claim(key)).AtInt(), nil))
	steps := build(forger{w, p, goal.Body, w.Var(0, w.Int)})
	c := &theorem.Certificate{Format: theorem.Format, Claim: key, Proof: theorem.Proof{Rlimit: propose.TreeRlimit, Tree: check.Encode(steps)}}
	for _, s := range steps {
		for _, f := range s.Facts {
			if cited := (theorem.Citation{Claim: f.Claim}); f.Rule == check.Known && !slices.Contains(c.Lemmas, cited) {
				c.Lemmas = append(c.Lemmas, cited)
			}
		}
	}
	return p.check(t, solver, c)
}

// answering is a solver that always prints the same.
type answering string

func (s answering) Solve(context.Context, smt.Attempt) (smt.Answer, error) {
	return smt.Answer{Output: string(s), Version: smt.PinnedVersion}, nil
}
