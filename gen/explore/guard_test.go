package explore_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax/source"
)

func TestGuards(t *testing.T) {
	const claim = "(== n n)"
	tests := []struct {
		body    string // with %s for a claim
		reaches string // for n from 0 to 3; empty if there is no guard
	}{
		{"(if (< n 2) %s true)", "yy--"},
		{"(if (< n 2) true %s)", "--yy"},
		{"(or (not (< n 2)) %s)", "yy--"},
		{"(or %s (not (< n 2)))", "yy--"},
		{"(or (not (< n 3)) (or (not (< 0 n)) %s))", "-yy-"},
		{"(or (not (< n 1)) (not (not %s)))", "y---"},
		{"(or (not (< n 3)) (if (== n 0) true %s))", "-yy-"},
		{"(match (if (== n 1) (Some n) (None [Int])) ((None) true) ((Some m) %s))", "-y--"},
		{"(match (Some (- n 2)) ((None) false) ((Some m) (if (== m 0) %s true)))", "--y-"},
		{"(let (m Int (* n 2)) (if (== m 6) %s (let (k Int 0) true)))", "---y"},
		{"(if (< n 2) (if (== n 0) %s true) (if (== n 2) true %[1]s))", "y--y"},
		{"(if (< n 2) %s (if (== n 2) true %[1]s))", "yy-y"},
		{"(and (if (== n 0) %s true) (if (== n 3) %[1]s true))", "y--y"},
		{"(implies (< 0 n) (implies (< n 2) %s))", "-y--"},

		{"%s", ""},
		{"(if %s true false)", ""},
		{"(if (not %s) false true)", ""},
		{"(match (Some %s) ((None) false) ((Some b) true))", ""},
		{"(if (< n 2) %s %[1]s)", ""},
		{"(or (< n 2) %s)", ""},
		{"(and (if (== n 0) %s true) %[1]s)", ""},
	}
	for _, tt := range tests {
		body := fmt.Sprintf(tt.body, claim)
		env, def, ref := loadLast(t, "(defn f [] [] Int 0 (prop p [(n Int)] "+body+"))")
		prop := def.Def.(*o1.Func).Props[0]
		got := ""
		for n := 0; n < 4 && explore.Guard(env, prop) != nil; n++ {
			inputs, err := source.ReadValues(env, nil, fmt.Sprint(n), prop.Binders)
			if err != nil {
				t.Fatal(err)
			}
			reached, err := explore.Reaches(t.Context(), env, ref, inputs)
			if err != nil {
				t.Fatal(err)
			}
			got += map[bool]string{true: "y", false: "-"}[reached]
		}
		if got != tt.reaches {
			t.Errorf("%s: got %q, want %q", body, got, tt.reaches)
		}
	}
}

func TestReachedByTests(t *testing.T) {
	env, def, _ := loadLast(t, `(defn f [] [] Int 0
		(prop unguarded [(n Int)] (== n n))
		(prop rare [(n Int)] (if (== n 20) (== n n) true))
		(prop far [(n Int)] (if (== n 21) (== n n) true))
		(prop long [(xs (List Int))] (if (<= 16 (count xs)) (== xs xs) true)))`)
	for i, want := range []bool{true, true, false, false} {
		got, err := explore.ReachedByTests(t.Context(), eval.NewCompiler(env), o1.PropRef{Def: def.ID, Prop: i})
		if got != want || err != nil {
			t.Errorf("%s: got %t, %v", def.Naming.Props[i], got, err)
		}
		if got, err = explore.Satisfiable(t.Context(), env, o1.PropRef{Def: def.ID, Prop: i}, explore.Options{}); !got || err != nil {
			t.Errorf("%s: satisfiable: %t, %v", def.Naming.Props[i], got, err)
		}
	}
	if _, err := explore.ReachedByTests(t.Context(), eval.NewCompiler(env), o1.PropRef{Def: def.ID, Prop: 4}); !errors.Is(err, o1.ErrNotFound) {
		t.Errorf("a property that is not there: %v", err)
	}
}

func TestAnExampleShowsThatAGuardCanHold(t *testing.T) {
	const src = `
		(defn digest [] [(seed Int) (xs (List Int))] Int
		  (match xs ((Nil) seed) ((Cons x rest) (digest (%% (* (+ seed x) (+ seed x)) 1000000007) rest)))
		  (prop guarded [(flag Bool) (seed Int) (xs (List Int))]
		    (if (== (digest seed (Cons 5 (Cons 7 xs))) 523277668) (== flag flag) true))
		  %s)`
	for example, want := range map[string]bool{
		"": false,
		"(prop example [] (< 0 (digest 12345 (list 678 901 234))))": true,
		"(prop other [] (< 0 (digest 12345 (list 1 2))))":           false,
	} {
		env, _, ref := loadLast(t, fmt.Sprintf(src, example))
		if got, err := explore.Satisfiable(t.Context(), env, ref, explore.Options{Cases: 100}); got != want || err != nil {
			t.Errorf("%q: got %t, %v", example, got, err)
		}
	}
}
