package guide

import (
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/smt"
)

// No search finds the one input in a billion that opens this.
const lock = `
(defn stir [] [(n Int) (xs (List Int))] Int
  (match xs ((Nil) n) ((Cons x rest) (stir (% (+ (* n n) (* x x x) 7) 1000000007) rest))))
(defn opens [] [(xs (List Int))] Bool (if (< 11 (len xs)) (== (stir 1 xs) 328768917) false)
  (prop needs-a-key [(xs (List Int))] (implies (opens xs) (< 0 (len xs))))
  (prop by-a-test [(p (-> Int Bool))] (implies (p 1) (p 1))))
`

func TestAWitnessShowsThatAGuardIsMet(t *testing.T) {
	p := program(t, lock)
	g := read(p, `(proof opens.needs-a-key [xs] auto)
		(defn key [] [] (List Int) (list 1 2 3 4 5 6 7 8 9 10 11 12))
		(witness opens.needs-a-key key)`)
	result := quickly(t, g, z3test.Pinned(t), Request{}).Results[prop(t, p, "opens.needs-a-key")]
	if g.Errors != nil || result.Verdict != smt.Proven || result.Unwitnessed {
		t.Errorf("%v, %+v", g.Errors, result)
	}
}

func TestMistakesInWitnesses(t *testing.T) {
	p := program(t, lock)
	for proof, want := range map[string]string{
		"(witness)":                                                           "must be (witness FUNC.PROP",
		"(witness opens.need-a-key (Nil))":                                    "no lemma or property is called",
		"(witness opens.needs-a-key)":                                         "one expression for each binder: 1, not 0",
		"(witness opens.needs-a-key true)":                                    "Bool",
		"(witness opens.needs-a-key (list 1))":                                "does not satisfy the guard",
		"(witness opens.needs-a-key (list (/ 1 0)))":                          "division by zero",
		"(lemma l [] [] true) (witness l)":                                    "only a property",
		"(defn odd [] [(n Int)] Bool (== n 1)) (witness opens.by-a-test odd)": "cannot use a ghost",
	} {
		if g := read(p, proof); len(g.Errors) != 1 || !strings.Contains(g.Errors[0].Error(), want) {
			t.Errorf("%s: got %v, want %q", proof, g.Errors, want)
		}
	}
}
