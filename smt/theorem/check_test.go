package theorem_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/internal/trusted/claim"
	"github.com/oath/oath/smt/theorem"
)

// The proof of grows is by §7 and that of agrees by the extended tier. Both need a lemma.
const sums = `
	(defn add-up [] [(acc Int) (xs (List Int))] Int
	  (match xs ((Nil) acc) ((Cons x rest) (add-up (+ acc x) rest)))
	  (prop shifts [(acc Int) (xs (List Int))] (== (add-up acc xs) (+ acc (total xs))))
	  ; more
	  )
	(defn sum [] [(xs (List Int))] Int (add-up 0 xs)
	  (prop grows [(xs (List Int))] (< (sum xs) (sum (Cons 1 xs))))
	  (prop agrees [(xs (List Int))] (== (sum (each (fn [(x Int)] (* 2 x)) xs)) (* 2 (sum xs)))))`

func certificatesOfSums(t *testing.T, solver smt.Solver) (all []*theorem.Certificate) {
	p := load(t, sums)
	for i, prop := range []string{"shifts", "grows", "agrees"} {
		proven := p.prove(t, solver, prop)
		if want := theorem.Tier(i / 2); proven.Tier() != want || i > 0 && len(proven.Lemmas()) == 0 {
			t.Fatalf("%s has tier %s and %d lemmas", prop, proven.Tier(), len(proven.Lemmas()))
		}
		all = append(all, proven.Certificate())
	}
	return all
}

func TestCertificatesOutliveTheirHashes(t *testing.T) {
	solver := z3test.Pinned(t)
	certificates := certificatesOfSums(t, solver)
	p := load(t, strings.NewReplacer("; more", "(prop empty [] (== (go 3 (Nil [Int])) 3))", "add-up", "go", "acc", "a", "\n\t", "\n").Replace(sums))
	for i, prop := range []string{"shifts", "grows", "agrees"} {
		proven, err := p.check(t, solver, certificates[i])
		if err != nil || proven.Key() != p.key(prop) {
			t.Fatalf("%s: %v", prop, err)
		}
		p.ledger.Add(proven)
	}
}

func TestAChangedBodyVoidsACertificate(t *testing.T) {
	solver := z3test.Pinned(t)
	certificates := certificatesOfSums(t, solver)
	for body, holds := range map[string]bool{"(+ x acc)": true, "(+ acc (* x x))": false} {
		p := load(t, strings.Replace(sums, "(+ acc x)", body, 1))
		for i, prop := range []string{"shifts", "grows", "agrees"} {
			if _, err := p.check(t, solver, certificates[i]); !errors.Is(err, theorem.ErrBadCertificate) {
				t.Errorf("%s with %s, as it was: %v", prop, body, err)
			}
			proven, err := p.check(t, solver, must(smt.Adapt(p, p.ledger, p.props[prop], certificates[i])))
			p.ledger.Add(proven)
			if (err == nil) != holds {
				t.Errorf("%s with %s, adapted: %v", prop, body, err)
			}
		}
	}
}

func TestALemmaMustBeInTheLedger(t *testing.T) {
	solver := z3test.Pinned(t)
	for _, c := range certificatesOfSums(t, solver)[1:] {
		p := load(t, sums)
		_, err := p.check(t, solver, c)
		if missing, ok := errors.AsType[*theorem.MissingLemmaError](err); !ok || missing.Key != c.Needs()[0] {
			t.Errorf("%s: %v", c.Name, err)
		}
		for i := range c.Lemmas {
			c.Lemmas[i].Unused = true
		}
		if _, err := p.check(t, solver, c); !errors.Is(err, theorem.ErrBadCertificate) {
			t.Errorf("%s, with its lemmas marked unused: %v", c.Name, err)
		}
	}
}

func TestATheoremHasTheTierOfItsLemmas(t *testing.T) {
	solver := z3test.Pinned(t)
	certificates, p := certificatesOfSums(t, solver), load(t, sums)
	certificates[0].Guided = true
	guided := must(p.check(t, solver, certificates[0]))
	p.ledger.Add(guided)
	if got := must(p.check(t, solver, certificates[1])).Tier(); got != theorem.Guided {
		t.Errorf("a proof by §7 from a guided lemma has tier %s", got)
	}
	certificates[0].Guided = false
	p.ledger.Add(must(p.check(t, solver, certificates[0])))
	p.ledger.Add(guided)
	if p.ledger.Lookup(guided.Key()).Tier() != theorem.Spec {
		t.Error("the ledger does not keep the earliest tier")
	}
}

// Otherwise the two stored certificates would each need the other.
func TestNoTheoremReplacesOneThatItRestsOn(t *testing.T) {
	solver := z3test.Pinned(t)
	p := load(t, `(defn f [] [(n Int)] Int (/ n (+ 1 (* n n))) (prop p [(n Int)] (== (f n) (f n))))`)
	safe := p.prove(t, solver, "p").Certificate()
	p.ledger = theorem.NewLedger()
	plain := *safe
	plain.Claim, plain.Faults = p.key("p"), nil
	first := must(p.check(t, solver, &plain))
	p.ledger.Add(first)
	safe.Lemmas = []theorem.Citation{{Claim: first.Key()}}
	second := must(p.check(t, solver, safe))
	p.ledger.Add(second)
	if first.NoFault() || !second.NoFault() || p.ledger.Lookup(first.Key()) != first {
		t.Errorf("no fault: %v, then %v", first.NoFault(), second.NoFault())
	}
}

func TestTerminationIsATheorem(t *testing.T) {
	solver, p := z3test.Solver(t), load(t, forgeable+`(defn caller [] [] Int (falling 1))`)
	for name, want := range map[string]o1.Termination{"size": o1.Structural, "down": o1.Measure, "falling": o1.Unknown, "caller": o1.Unknown} {
		id := must(p.Resolve(name))
		p.SetMeta(id, &o1.Meta{Name: name, Termination: o1.Structural})
		_, err := p.check(t, solver, &theorem.Certificate{Format: theorem.Format, Claim: claim.Terminates(p.id(name)), Terminates: p.id(name)})
		if got := must(p.ledger.Termination(t.Context(), p, solver, id)); got != want || (err == nil) != want.Total() || p.ledger.Total(p, id) != want.Total() {
			t.Errorf("%s is %s, want %s; its certificate: %v", name, got, want, err)
		}
	}
	other := &theorem.Certificate{Format: theorem.Format, Claim: p.key("false-constant"), Terminates: p.id("size")}
	if _, err := p.check(t, solver, other); !errors.Is(err, theorem.ErrBadCertificate) {
		t.Errorf("a termination argument under the key of a property: %v", err)
	}
}

func TestASolverThatFailsBlamesNoCertificate(t *testing.T) {
	c, p := certificatesOfSums(t, z3test.Pinned(t))[0], load(t, sums)
	for _, solver := range []smt.Solver{nil, answering("(error \"line 1\")\nunsat\n")} {
		if _, err := p.check(t, solver, c); !errors.As(err, new(*theorem.AbortedError)) || errors.Is(err, theorem.ErrBadCertificate) {
			t.Errorf("with the solver %v: %v", solver, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := theorem.Check(ctx, p, p.ledger, answering("unsat\n"), c); err != context.Canceled {
		t.Errorf("once cancelled: %v", err)
	}
}

// countingDefs counts the lookups that it passes on.
type countingDefs struct {
	o1.Env
	lookups *int
}

func (d countingDefs) Def(id o1.ID) (o1.Def, error) {
	*d.lookups++
	return d.Env.Def(id)
}

func TestAChainOfCallsIsReadOnce(t *testing.T) {
	const depth = 1000
	src := "(defn f0 [] [(n Int)] Int n)"
	for i := range depth {
		src += fmt.Sprintf("(defn f%d [] [(n Int)] Int (f%d n) (prop p%[2]d [(n Int)] (== (f%[1]d n) n)))", i+1, i)
	}
	p, l := load(t, src), theorem.NewLedger()
	defs := countingDefs{p, new(int)}
	for _, ref := range p.props {
		must(l.Key(defs, ref))
		must(l.Termination(t.Context(), defs, nil, ref.Def))
	}
	if *defs.lookups > 3*depth {
		t.Errorf("%d lookups for %d functions", *defs.lookups, depth)
	}
}
