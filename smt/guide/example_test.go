package guide_test

import (
	"context"
	"fmt"
	"log"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax/shorthand"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/guide"
	"github.com/oath/oath/smt/theorem"
)

// agreeable stands in for z3.NewPool, so that the example needs no Z3. Only a
// real solver's answers make a proof worth anything.
type agreeable struct{}

func (agreeable) Solve(context.Context, smt.Attempt) (smt.Answer, error) {
	return smt.Answer{Output: "unsat"}, nil
}

// A lemma is tested before any solver sees it.
func Example() {
	env := o1.NewMemory(nil)
	_, err := shorthand.Load(env, `
		(data Ints [] (End) (More Int Ints))
		(defn sum [] [(xs Ints)] Int
		  (match xs ((End) 0) ((More x rest) (+ x (sum rest)))))`)
	if err != nil {
		log.Fatal(err)
	}
	g := guide.Read(guide.Program{Env: &shorthand.Env{Env: env}}, guide.Source{Path: "sum.proof", Text: []byte(`
(lemma of-two [] [(x Int)] (== (sum (More x (More x (End)))) (* 2 x)))
(lemma never-negative [] [(xs Ints)] (<= 0 (sum xs)))`)})
	report, err := g.Prove(context.Background(), theorem.NewLedger(), agreeable{}, guide.Request{})
	if err != nil || len(g.Errors) > 0 {
		log.Fatal(err, g.Errors)
	}
	for _, outcome := range report.Outcomes {
		fmt.Print(outcome)
	}
	// Output:
	// lemma of-two: proven
	// lemma never-negative: refuted
	// sum.proof:3:8: never-negative is false
	//   3 | (lemma never-negative [] [(xs Ints)] (<= 0 (sum xs)))
	//     |        ^^^^^^^^^^^^^^
	//   fails for:   xs = (More -1 (End))
	//                where it compares 0 with -1
}
