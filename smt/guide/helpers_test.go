package guide

import (
	"strings"
	"testing"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax/shorthand"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/internal/propose"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

const lists = `
(data List [a] (Nil) (Cons a (List a)))
(defn len [a] [(xs (List a))] Int (match xs ((Nil) 0) ((Cons x rest) (+ 1 (len rest)))))
(defn cat [a] [(xs (List a)) (ys (List a))] (List a) (match xs ((Nil) ys) ((Cons x rest) (Cons x (cat rest ys)))))
(defn keep [a] [(p (-> a Bool)) (xs (List a))] (List a)
  (match xs ((Nil) xs) ((Cons x rest) (if (p x) (Cons x (keep p rest)) (keep p rest)))))
(defn sum [] [(xs (List Int))] Int (match xs ((Nil) 0) ((Cons x rest) (+ x (sum rest))))
  (prop of-cat [(xs (List Int)) (ys (List Int))] (== (sum (cat xs ys)) (+ (sum xs) (sum ys))))
  (prop short [(xs (List Int))] (!= (len xs) (* 991 997))))
(defn add-up [] [(acc Int) (xs (List Int))] Int (match xs ((Nil) acc) ((Cons x rest) (add-up (+ acc x) rest)))
  (prop is-sum [(xs (List Int))] (== (add-up 0 xs) (sum xs))))
`

func program(t testing.TB, src string) Program {
	t.Helper()
	env := o1.NewMemory(nil)
	if _, err := shorthand.Load(env, lists+src); err != nil {
		t.Fatal(err)
	}
	return Program{Env: &shorthand.Env{Env: env}}
}

func read(p Program, proof string) *Guide {
	return Read(p, Source{Path: "a.proof", Text: []byte(proof)})
}

func prop(t testing.TB, p Program, name string) o1.PropRef {
	t.Helper()
	ref, ok := propose.Prop(p.Env, name)
	if !ok {
		t.Fatalf("no property %s", name)
	}
	return ref
}

// quickly proves a guide's own subjects, in a new ledger.
func quickly(t testing.TB, g *Guide, solver smt.Solver, req Request) Report {
	t.Helper()
	req.Request = prover.Request{Goals: g.Subjects(), Effort: smt.Quick, Workers: 1, Lemmas: req.Lemmas, Known: req.Known, ReplayOnly: req.ReplayOnly}
	report, err := g.Prove(t.Context(), theorem.NewLedger(), solver, req)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// transcript is all that an author is told.
func transcript(g *Guide, report Report) string {
	var b strings.Builder
	for _, e := range g.Errors {
		b.WriteString(e.Error() + "\n" + e.Detail())
	}
	for _, o := range report.Outcomes {
		b.WriteString(o.String())
	}
	return b.String()
}
