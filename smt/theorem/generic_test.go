package theorem_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/claim"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/theorem"
)

// A claim is a function to Bool, so these serve as generic ones.
const generic = forgeable + `
	(defn spin [a] [(x a)] Bool (spin x))
	(defn one [a] [(x a)] Bool (== (size (list x)) (size (list x))))
	(defn unended [a] [(x a)] Bool (== (spin x) (spin x)))
	(defn truth [] [] Bool true (prop true-constant [] true))`

func fromNothing(f forger) []*check.Step { return steps(f.last(nil)) }

func TestGenericClaims(t *testing.T) {
	solver, p := z3test.Solver(t), load(t, generic)
	one := must(p.forge(t, solver, theorem.Key(p.id("one")), fromNothing))
	p.ledger.Add(one)
	at := func(types ...o1.Type) error {
		_, err := p.forge(t, solver, p.key("true-constant"), func(f forger) []*check.Step {
			fact := &check.Fact{Rule: check.Known, Claim: one.Key()}
			for _, typ := range types {
				fact.Types = append(fact.Types, must(f.SortOf(typ, nil)))
			}
			return steps(f.last(nil, fact))
		})
		return err
	}
	function := &o1.FunType{Dom: o1.IntType, Cod: o1.IntType}
	_, unended := p.forge(t, solver, theorem.Key(p.id("unended")), fromNothing)
	_, byStrategy := p.check(t, solver, &theorem.Certificate{
		Format: theorem.Format, Claim: theorem.Key(p.id("unended")), Proof: theorem.Proof{Strategy: smt.Strategy{Kind: smt.Direct}, Rlimit: 1000},
	})
	_, recursive := p.check(t, solver, &theorem.Certificate{Format: theorem.Format, Claim: theorem.Key(p.id("spin"))})
	_, notBool := p.check(t, solver, &theorem.Certificate{Format: theorem.Format, Claim: theorem.Key(p.id("down"))})
	for _, tt := range []struct {
		name, want string
		err        error
	}{
		{"at no type", "do not fit", at()},
		{"at a function type", "holds a function", at(function)},
		{"at a type that holds one", "holds a function", at(&o1.DataType{ID: p.id("Option"), Args: []o1.Type{function}})},
		{"about a call that may not end", "functions end", unended},
		{"the same by a strategy", "functions end", byStrategy},
		{"a recursive function as a claim", "not that of a claim", recursive},
		{"a function to Int as a claim", "not that of a claim", notBool},
	} {
		if !errors.Is(tt.err, theorem.ErrBadCertificate) || !strings.Contains(tt.err.Error(), tt.want) {
			t.Errorf("%s: got %v, want %q", tt.name, tt.err, tt.want)
		}
	}
	if err := at(o1.BoolType); err != nil {
		t.Errorf("at Bool: %v", err)
	}
}

func TestCitingThatAFunctionEnds(t *testing.T) {
	solver, p := z3test.Solver(t), load(t, generic)
	p.ledger.Add(must(p.check(t, solver, &theorem.Certificate{Format: theorem.Format, Claim: claim.Terminates(p.id("down")), Terminates: p.id("down")})))
	cite := func(f forger, name, theorem string) *check.Step {
		return &check.Step{Formula: f.True, Terminates: f.fn(name), Facts: []*check.Fact{{Rule: check.Known, Claim: claim.Terminates(p.id(theorem))}}}
	}
	if _, err := p.forge(t, solver, p.key("zero"), func(f forger) []*check.Step { return steps(cite(f, "down", "down"), f.downToZero(f.n)[1]) }); err != nil {
		t.Errorf("with the theorem: %v", err)
	}
	for _, cited := range []string{"bad", "down"} {
		_, err := p.forge(t, solver, p.key("false-constant"), func(f forger) []*check.Step {
			return steps(cite(f, "bad", cited), f.last(nil, unfold(f.Call(f.fn("bad"), f.n))))
		})
		if !errors.Is(err, theorem.ErrBadCertificate) {
			t.Errorf("bad, by a theorem about %s: %v", cited, err)
		}
	}
	w := logic.New(p.ledger.Claims())
	empty := theorem.Proof{Rlimit: 1000, Tree: check.Encode(steps(&check.Step{Formula: w.True}))}
	_, err := p.check(t, solver, &theorem.Certificate{Format: theorem.Format, Claim: claim.Terminates(p.id("bad")), Terminates: p.id("bad"), Proof: empty})
	if !errors.Is(err, theorem.ErrBadCertificate) {
		t.Errorf("that bad ends, by a tree that does not mention it: %v", err)
	}
}

func TestWhatACertificateCarries(t *testing.T) {
	solver, p := z3test.Solver(t), load(t, generic)
	direct := func(key theorem.Key, lemmas ...theorem.Citation) *theorem.Certificate {
		return &theorem.Certificate{Format: theorem.Format, Claim: key, Proof: theorem.Proof{Strategy: smt.Strategy{Kind: smt.Direct}, Rlimit: 9000, Lemmas: lemmas}}
	}
	absurd, small := p.key("false-constant"), p.key("false-small")
	circle := direct(absurd, theorem.Citation{Claim: small})
	circle.With = []*theorem.Certificate{direct(small, theorem.Citation{Claim: absurd})}
	unproven := direct(absurd, theorem.Citation{Claim: small})
	unproven.With = []*theorem.Certificate{direct(small)}
	illTyped := direct(p.key("true-constant"))
	illTyped.Defs = [][]byte{must(o1.Encode(&o1.Func{Type: o1.IntType, Body: &o1.Bool{}}))}
	for name, c := range map[string]*theorem.Certificate{"a circle": circle, "a false lemma": unproven, "an ill-typed ghost": illTyped} {
		if _, err := p.check(t, solver, c); !errors.Is(err, theorem.ErrBadCertificate) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
