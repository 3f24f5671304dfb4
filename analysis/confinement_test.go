package analysis_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

func ExampleConfinement() {
	env := o1.NewMemory(nil)
	defs, _ := syntax.Load(env, `
(defn login [] [(check (-> Int Bool)) (log (-> Int Int))] {ok Bool log (-> Int Int)}
  {ok (check 7) log log})`)
	caps, _ := analysis.Confinement(env, defs[0].Def.(*o1.Func))
	fmt.Println(caps[0].Verdict)
	fmt.Println(caps[1].Verdict, "because", caps[1].Reason)
	// Output:
	// confined
	// escapes because it is used as a value, not called
}

func TestConfinement(t *testing.T) {
	const params = `[(g (-> Int Int)) (h (-> Int Int)) (two (-> Int Int Int)) (r {n Int run (-> Int Int) in {run (-> Int Int)}}) (l L)]`
	tests := []struct {
		name, body string
		escapes    string // the one parameter that does, if any
		reason     string
	}{
		{"called", `(g (h (two 1 ((. r run) 2))))`, "", ""},
		{"called past binders", `(let (x Int 1) (match l ((End) x) ((More y _) (g y))))`, "", ""},
		{"passed to a confined position", `(call g 1)`, "", ""},
		{"passed in place to self", `(f g h two r l)`, "", ""},
		{"in a blessed lambda", `(call2 (fn [(x Int) (y Int)] (call (fn [(z Int)] (call g z)) ((. r run) y))))`, "", ""},
		{"in a lambda that takes its place", `(f (fn [(x Int)] (g x)) h two r l)`, "", ""},
		{"in a lambda that takes another's place", `(f (fn [(x Int)] (g (h x))) h two r l)`, "h", "captured"},
		{"moved in a recursive call", `(f g g two r l)`, "g", "changes position"},
		{"let-bound and unused", `(let (k (-> Int Int) g) 0)`, "g", "as a value"},
		{"stored", `(match (Boxed h) ((Boxed k) 0))`, "h", "as a value"},
		{"passed to a callee that keeps it", `(match (keep g) ((Boxed k) 0))`, "g", "passed to keep"},
		{"in a lambda that is kept", `(match (keep (fn [(x Int)] (g x))) ((Boxed k) 0))`, "g", "captured"},
		{"passed to a lambda", `((fn [(k (-> Int Int))] 0) g)`, "g", "function value"},
		{"passed on under a lambda", `((fn [(x Int)] (call g x)) 1)`, "g", "captured"},
		{"blessed under a lambda", `((fn [(x Int)] (call (fn [(y Int)] (g y)) x)) 1)`, "g", "captured"},
		{"partly applied", `(call (two 1) 2)`, "two", "holds a function"},
		{"a data field read", `(. r n)`, "r", "field"},
		{"a field passed on", `(call (. r run) 1)`, "r", "field"},
		{"a field of a field called", `((. (. r in) run) 1)`, "r", "field"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			j := judge(t, calleesSource+`(defn f [] `+params+` Int `+tt.body+`)`)
			caps, err := analysis.Confinement(j.env, j.f)
			if err != nil {
				t.Fatal(err)
			}
			strict, err := analysis.NewConfiner(j.env).Capabilities(j.ID)
			if err != nil || !slices.Equal(strict, caps) {
				t.Errorf("a Confiner finds %+v, %v", strict, err)
			}
			for i, name := range j.Naming.Params {
				want, at, reason := o1.Confined, "", ""
				switch name {
				case "l":
					want = ""
				case tt.escapes:
					want, at, reason = o1.Escapes, name, tt.reason
				}
				if c := caps[i]; c.Verdict != want || !strings.Contains(j.text(c.At), at) || !strings.Contains(c.Reason, reason) {
					t.Errorf("%s: got %q at %q because %q; want %q because %q", name, c.Verdict, j.text(c.At), c.Reason, want, reason)
				}
			}
		})
	}
}

func TestConfinementCountsEveryLeadingLambda(t *testing.T) {
	j := judge(t, `(defn f [a] [(x a)] (-> (-> a a) a) (fn [(g (-> a a))] (g x)))`)
	caps, err := analysis.Confinement(j.env, j.f)
	if err != nil || len(caps) != 2 || caps[0].Verdict != "" || caps[1].Verdict != o1.Confined {
		t.Errorf("got %+v, %v", caps, err)
	}
}
