package tactic_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv/soundness"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/tactic"
)

// The name of each property in testdata/prove begins with its verdict. None is
// given a lemma.
func TestVerdicts(t *testing.T) {
	solver := z3test.Pinned(t)
	files, err := os.ReadDir("testdata/prove")
	if err != nil || len(files) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	for _, file := range files {
		p := load(t, testdata(t, "prove", file.Name()))
		for _, d := range p.defs {
			for i, name := range d.Naming.Props {
				t.Run(file.Name()+"/"+d.Name+"."+name, func(t *testing.T) {
					effort := smt.Normal
					if !strings.HasPrefix(name, "proven") && !strings.HasPrefix(name, "refuted") {
						effort = smt.Quick
					}
					r, err := tactic.Prove(t.Context(), p, solver, o1.PropRef{Def: d.ID, Prop: i}, effort)
					if err != nil || !strings.HasPrefix(name, r.Verdict().String()+"-") {
						t.Errorf("got %s (%s), error %v", r.Verdict(), r.Detail, err)
					}
				})
			}
		}
	}
}

func TestGeneratedProofsSurviveEvaluation(t *testing.T) {
	solver := z3test.Solver(t)
	soundness.Check(t, solver, func(ctx context.Context, env *o1.Memory, id o1.ID) (map[int]smt.Result, error) {
		f, err := o1.LookupFunc(env, id)
		if err != nil {
			return nil, err
		}
		results := map[int]smt.Result{}
		for i := range f.Props {
			ref := o1.PropRef{Def: id, Prop: i}
			r, err := tactic.Prove(ctx, env, solver, ref, smt.Quick)
			if err != nil {
				return nil, err
			}
			if r.Verdict() == smt.Aborted {
				return nil, fmt.Errorf("property %d was aborted: %s", i, r.Detail)
			}
			if results[i] = r.Result; r.Certificate != nil {
				record(t, env, ref)
			}
		}
		return results, nil
	})
}

const reversal = `
	(defn flip [] [(xs (List Int))] (List Int)
	  (match xs ((Nil) xs) ((Cons x rest) (join (flip rest) (list x))))
	  (prop last [(x Int) (xs (List Int))] (== (flip (join xs (list x))) (Cons x (flip xs))))
	  (prop twice [(xs (List Int))] (== (flip (flip xs)) xs)))`

func TestResultsRepeat(t *testing.T) {
	solver := z3test.Solver(t)
	first, second := load(t, reversal).prove(t, solver, "twice"), load(t, reversal).prove(t, solver, "twice")
	if first.Verdict() != smt.Proven || !bytes.Equal(first.Tree, second.Tree) {
		t.Errorf("%s, with the trees\n%s\n%s", first.Verdict(), first.Tree, second.Tree)
	}
}

func TestProvenPropertiesServeAsLemmas(t *testing.T) {
	solver, p := z3test.Solver(t), load(t, reversal)
	last := p.prop(t, "last")
	record(t, p.Memory, last)
	r := p.prove(t, solver, "twice")
	if r.Verdict() != smt.Proven || r.Certificate.Method != "induction" || !slices.Equal(r.Certificate.Lemmas, []o1.PropRef{last}) {
		t.Fatalf("%s, %+v", r.Verdict(), r.Certificate)
	}
	fresh := load(t, reversal)
	if _, err := tactic.Replay(t.Context(), fresh, solver, fresh.prop(t, "twice"), r.Tree); !errors.Is(err, smt.ErrBadCertificate) {
		t.Errorf("replay without the lemma: got %v, want ErrBadCertificate", err)
	}
}

func TestMetadataIsNotBelieved(t *testing.T) {
	p := load(t, `(defn bad [] [(n Int)] Int (if (== n 1000003) (+ 1 (bad n)) 0)
		(prop absurd [(n Int)] (== (bad n) (if (== n 1000003) (+ 1 (bad n)) 0))))`)
	changeMeta(t, p.Memory, p.id(t, "bad"), func(m *o1.Meta) { m.Termination, m.ProvenProps = o1.Structural, []int{0} })
	if r := p.prove(t, z3test.Solver(t), "absurd"); r.Certificate != nil {
		t.Errorf("proven by %s", r.Certificate.Method)
	}
}

func TestTotal(t *testing.T) {
	const src = `
		(defn spin [] [(n Int)] Int (if (== n 1000003) (spin n) n))
		(defn shrink [a] [(p (-> a Bool)) (xs (List a))] Int
		  (match xs ((Nil) 0) ((Cons x rest) (shrink [a] p (keep [a] p rest)))))
		(defn caller [] [(xs (List Int))] Int (shrink (fn [(x Int)] true) xs))
		(defn unused-call [] [(n Int)] Int (let (wasted Int (spin n)) (if (<= n 0) 0 (unused-call (- n 1)))))
		(defn unused-loop [] [(n Int)] Int (let (wasted Int (if (== n 1000003) (unused-loop n) 0)) 0))
		(defn under-lambda [] [(n Int)] Int
		  (if (<= n 0) 0 (* 0 (total (each (fn [(k Int)] (under-lambda (- n 1))) (list 1))))))
		(defn lambda-loop [] [(n Int)] Int
		  (if (<= n 1000003) 0 (* 0 (total (each (fn [(k Int)] (lambda-loop k)) (list n))))))
		(defn countdown [] [(n Int)] Int (if (== n 0) 0 (countdown (- n 1))))`
	tests := []struct {
		name, call string
		total      bool
	}{
		{"shrink", "(shrink (fn [(x Int)] (< 0 x)) xs)", true},
		{"shrink", "(shrink (fn [(b Bool)] b) (each (fn [(x Int)] true) xs))", false}, // shown only at Bool
		{"caller", "(caller xs)", true},
		{"under-lambda", "(under-lambda n)", true},
		{"unused-call", "(unused-call n)", false},
		{"unused-loop", "(unused-loop 5)", false},
		{"lambda-loop", "(lambda-loop 5)", false},
		{"countdown", "(countdown 5)", false},
	}
	solver := z3test.Solver(t)
	for _, tt := range tests {
		t.Run(tt.call, func(t *testing.T) {
			p := load(t, src+"(defn claim [] [] Bool true (prop zero [(n Int) (xs (List Int))] (== "+tt.call+" 0)))")
			r := p.prove(t, solver, "zero")
			if r.Certificate == nil || slices.Contains(r.Total, p.id(t, tt.name)) != tt.total {
				t.Fatalf("%s with %d total functions; want %s total: %v", r.Verdict(), len(r.Total), tt.name, tt.total)
			}
			if noFault := r.Certificate.Safety.NoFault; tt.total && !noFault || tt.name == "unused-call" && noFault {
				t.Errorf("the certificate says: %s", r.Certificate.Safety)
			}
		})
	}
}

// The lemmas that a proof prints must put, and be true.
func TestLemmasCanBePasted(t *testing.T) {
	const unary = `
		(defn add [] [(a Nat) (b Nat)] Nat (match a ((Zero) b) ((Next p) (Next (add p b)))))
		(defn times [] [(a Nat) (b Nat)] Nat (match a ((Zero) a) ((Next p) (add b (times p b))))
		  (prop commutes [(a Nat) (b Nat)] (== (times a b) (times b a))))`
	tests := []struct {
		src, prop   string
		definitions bool
	}{
		{reversal, "twice", false},
		{unary, "commutes", true},
		{testdata(t, "prove", "heap.oath"), "proven-keeps-elements", true},
		{testdata(t, "prove", "termination.oath"), "proven-keeps-elements", true},
	}
	solver := z3test.Solver(t)
	for _, tt := range tests {
		t.Run(tt.prop, func(t *testing.T) {
			p := load(t, tt.src)
			found, err := tactic.Lemmas(p, p.prove(t, solver, tt.prop).Tree)
			if err != nil || len(found.Props) == 0 || len(found.Definitions) > 0 != tt.definitions {
				t.Fatalf("%+v, error %v", found, err)
			}
			pasted := load(t, tt.src+strings.Join(found.Definitions, "\n")+"(defn laws [] [] Bool true "+strings.Join(found.Props, "\n")+")")
			for i, prop := range found.Props {
				if err := soundness.Search(t.Context(), pasted, o1.PropRef{Def: pasted.id(t, "laws"), Prop: i}, true); err != nil {
					t.Errorf("%s: %v", prop, err)
				}
			}
		})
	}
}

// A solverFunc answers every attempt in one way.
type solverFunc func() (smt.Answer, error)

func (f solverFunc) Solve(context.Context, smt.Attempt) (smt.Answer, error) { return f() }

func answering(output string) solverFunc {
	return func() (smt.Answer, error) { return smt.Answer{Output: output, Version: smt.PinnedVersion}, nil }
}

func TestOnlyTheSolverProves(t *testing.T) {
	const src = `(defn laws [] [] Bool true (prop unit [(xs (List Int))] (== (join xs (Nil)) xs)))`
	tests := []struct {
		name   string
		solver solverFunc
		want   smt.Verdict
	}{
		{"unsat", answering("unsat\n"), smt.Proven},
		{"sat", answering("sat\n"), smt.Open},
		{"an error, then unsat", answering("(error \"line 1\")\nunsat\n"), smt.Aborted},
		{"a panic", func() (smt.Answer, error) { panic("boom") }, smt.Aborted},
		{"a crash", func() (smt.Answer, error) { return smt.Answer{}, errors.New("killed") }, smt.Aborted},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			p := load(t, src)
			if r, err := tactic.Prove(t.Context(), p, tt.solver, p.prop(t, "unit"), smt.Quick); err != nil || r.Verdict() != tt.want {
				t.Errorf("got %s, error %v; want %s", r.Verdict(), err, tt.want)
			}
		})
	}
}

func TestRefuteNeedsNoSolver(t *testing.T) {
	p := load(t, testdata(t, "prove", "refutation.oath")+reversal)
	for name, want := range map[string]smt.Verdict{"refuted-by-a-puzzle": smt.Refuted, "twice": smt.Open} {
		if r, err := tactic.Refute(t.Context(), p, p.prop(t, name), smt.Quick); err != nil || r.Verdict() != want {
			t.Errorf("%s: got %s, error %v; want %s", name, r.Verdict(), err, want)
		}
	}
}

func TestCancellation(t *testing.T) {
	p := load(t, reversal)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if r, err := tactic.Prove(ctx, p, answering("unsat\n"), p.prop(t, "twice"), smt.Full); !errors.Is(err, context.Canceled) || r.Verdict() != smt.Open {
		t.Errorf("got %s, error %v", r.Verdict(), err)
	}
}

// Programs whose terms are huge as trees, or deep, must end like any other.
func TestLargePrograms(t *testing.T) {
	nest := func(open, core string, n int) string { return strings.Repeat(open, n) + core + strings.Repeat(")", n) }
	var chain strings.Builder
	chain.WriteString("(defn f0 [] [(n Int)] Int (if (< n 0) 1 n))")
	for i := range 40 {
		fmt.Fprintf(&chain, "(defn f%d [] [(n Int)] Int (+ (f%d (+ n 1)) (f%[2]d (* n 2))))", i+1, i)
	}
	tests := []struct{ name, defs, claim string }{
		{"doubling sums", "", "(<= 0 " + "(let (n Int (size xs)) " + nest("(let (n Int (+ n n)) ", "n", 60) + "))"},
		{"a tower of squares", "", "(if (< n 2) true (< 0 " + nest("(let (n Int (* n n)) ", "n", 60) + "))"},
		{"doubling lists", "", "(<= 0 (size " + nest("(let (xs (List Int) (join xs xs)) ", "xs", 60) + "))"},
		{"doubling conditions", "", "(let (b Bool (< n 0)) " + nest("(let (b Bool (if b (not b) (== b (< n 7)))) ", "(or b (not b))", 60) + ")"},
		{"doubling trees", "(data T [] (L Int) (B T T))", "(let (t T (L n)) (let (u T (L (size xs))) " +
			nest("(let (t T (B t t)) (let (u T (B u u)) ", "(== (== t u) (== n (size xs)))", 60) + strings.Repeat(")", 62)},
		{"doubling calls", chain.String(), "(<= 0 (f40 n))"},
		{"a long literal", "", "(< (size xs) (size (join xs (list " + strings.Repeat("1 ", 3000) + "))))"},
		{"a longer literal", "", "(< 0 (size (list " + strings.Repeat("1 ", 50_000) + ")))"},
	}
	solver := z3test.Solver(t)
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			p := load(t, tt.defs+"(defn laws [] [] Bool true (prop big [(n Int) (xs (List Int))] "+tt.claim+"))")
			r, err := tactic.Prove(t.Context(), p, solver, p.prop(t, "big"), smt.Quick)
			if err != nil || r.Verdict().HasCounterexample() || r.Verdict() == smt.Aborted {
				t.Errorf("got %s (%s), error %v", r.Verdict(), r.Detail, err)
			}
		})
	}
}
