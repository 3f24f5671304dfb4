package analysis_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/o1"
)

func TestConfinerHasNoGap(t *testing.T) {
	const callees = calleesSource + `
(defn at [a] [(f (-> Int a)) (x Int)] a (f x))
(defn via [a] [(f (-> Int a))] a (at [a] f 0))
(defn run [a] [(r {go (-> Int a)})] a ((. r go) 0))
(defn later [] [(f (-> Int Int))] (-> Int Int) (call f))
`
	const g, two = `[(g (-> Int Int))]`, `[(two (-> Int Int Int))]`
	// SPEC §6.2 finds no escape in any of these.
	tests := []struct{ name, def, reason string }{
		{"a partial call", g + ` (-> Int Int) (call g)`, "only some"},
		{"a lambda in a partial call", g + ` (-> Int Int) (call (fn [(x Int)] (g x)))`, "captured"},
		{"a partial recursive call", `[(g (-> Int Int)) (n Int)] Box (if (< n 0) (Boxed (fn [(x Int)] x)) (let (k (-> Int Box) (f g)) (k -1)))`, "only some"},
		{"a callee with a gap", g + ` (-> Int Int) (later g)`, "passed to later"},
		{"a type variable", two + ` (-> Int Int) (at two 1)`, "takes a function"},
		{"a type variable, twice removed", two + ` (-> Int Int) (via two)`, "takes a function"},
		{"a type variable of a field", `[(r {go (-> Int Int Int)})] (-> Int Int) (run r)`, "takes a function"},
		{"a lambda applied in part", g + ` (-> Int Int) (at (fn [(x Int) (y Int)] (g y)) 1)`, "captured"},
		{"a result in a constructor", `[(open (-> Int Box))] Box (open 1)`, "holds a function"},
		{"a type variable for a constructor", `[(open (-> Int Box))] Box (at open 1)`, "takes a function"},
		{"a parameter in a constructor", `[(b Box)] Box b`, "as a value"},
		{"another name for what keeps it", `[] (-> (-> Int Int) Box) keep`, "body returns"},
		{"a lambda behind a let", `[] (-> (-> Int Int) Box) (let (x Int 0) (fn [(g (-> Int Int))] (Boxed g)))`, "body returns"},

		{"a whole call", g + ` Int (call g 1)`, ""},
		{"a lambda in a whole call", g + ` Int (call2 (fn [(x Int) (y Int)] (call g y)))`, ""},
		{"a type variable for data", g + ` Int (via g)`, ""},
		{"a lambda that returns another's function", g + ` Box (at (fn [(x Int)] (let (n Int (g x)) (Boxed (fn [(y Int)] n)))) 1)`, ""},
		{"a recursive call", `[(g (-> Int Int)) (n Int)] Int (if (< n 0) (g 0) (f g (- n 1)))`, ""},
		{"another name for what confines it", `[] (-> (-> Int Int) Int Int) call`, ""},
	}
	escapes := func(c analysis.Capability) bool { return c.Verdict == o1.Escapes }
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			j := judge(t, callees+`(defn f [] `+tt.def+`)`)
			recorded, err := analysis.Confinement(j.env, j.f)
			if err != nil || slices.ContainsFunc(recorded, escapes) {
				t.Errorf("the specification's verdicts are %+v, %v", recorded, err)
			}
			caps, err := analysis.NewConfiner(j.env).Capabilities(j.ID)
			if err != nil {
				t.Fatal(err)
			}
			if c := caps[0]; c.Verdict == "" || escapes(c) != (tt.reason != "") || !strings.Contains(c.Reason, tt.reason) {
				t.Errorf("got %q because %q; want the reason %q", c.Verdict, c.Reason, tt.reason)
			}
		})
	}
}
