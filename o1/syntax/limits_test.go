package syntax_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

func nest(open, core, close string, n int) string {
	return strings.Repeat(open, n) + core + strings.Repeat(close, n)
}

// shapes are definitions that grow with n, in each way that source can.
var shapes = []struct {
	name   string
	source func(n int) string
}{
	{"list", func(n int) string { return "(defn f [] [] (List Int) (list" + strings.Repeat(" 7", n) + "))" }},
	{"list solved by its last element", func(n int) string {
		return "(defn f [] [] Int (size (list" + strings.Repeat(" Nil", n-1) + " (list 1))))"
	}},
	{"list solved from outside", func(n int) string {
		return "(defn f [] [(x (List (List Int)))] Bool (== (list" + strings.Repeat(" Nil", n) + ") x))"
	}},
	{"string", func(n int) string { return `(defn f [] [] Str "` + strings.Repeat("é", n) + `")` }},
	{"operators", func(n int) string { return "(defn f [] [] Int " + nest("(+ 1 ", "1", ")", n-1) + ")" }},
	{"generic calls", func(n int) string { return "(defn f [] [] Int (neg " + nest("(same ", "1", ")", n-2) + "))" }},
	{"lets", func(n int) string { return "(defn f [] [(x Int)] Int " + nest("(let (y Int x) ", "y", ")", n-2) + ")" }},
	{"matches", func(n int) string {
		return "(defn f [] [(s Str)] Int " + nest("(match s ((SNil) 0) ((SCons c s) ", "c", "))", n/2-1) + ")"
	}},
	{"constructors", func(n int) string {
		var ctors, arms strings.Builder
		for i := range n {
			fmt.Fprintf(&ctors, "(C%d)", i)
			fmt.Fprintf(&arms, "((C%d) 0)", n-1-i)
		}
		return fmt.Sprintf("(data E [] %s) (defn f [] [(e E)] Int (match e %s))", &ctors, &arms)
	}},
	{"a type", func(n int) string { return "(defn f [] [(x " + nest("(List ", "Int", ")", n-3) + ")] Bool (== x x))" }},
	{"a large type used often", func(n int) string {
		large := nest("(List ", "Int", ")", n/2)
		return fmt.Sprintf("(defn f [] [(x %s) (y %[1]s)] Bool %s)", large, nest("(and (== x y) ", "true", ")", n/2))
	}},
	{"parameters", func(n int) string {
		return "(defn f [] [" + strings.Repeat("(x Int)", n/2) + "] Int (f" + strings.Repeat(" x", n/2) + "))"
	}},
}

func TestAtTheLimits(t *testing.T) {
	env := prelude(t)
	lastID(t, env, "(defn f [] [] Int (size (list"+strings.Repeat(" 7", syntax.MaxLiteral)+")))")
	lastID(t, env, "(defn f [] [] Int "+nest("(neg ", "1", ")", syntax.MaxNesting-1)+")")
}

// TestLargeShapes would take minutes if a pass took quadratic time.
func TestLargeShapes(t *testing.T) {
	env := prelude(t)
	for _, shape := range shapes {
		t.Run(shape.name, func(t *testing.T) {
			lastID(t, env, shape.source(syntax.MaxLiteral/5))
		})
	}
}

// TestDiagnoseAtTheLimit takes the path that needs the most stack per level.
func TestDiagnoseAtTheLimit(t *testing.T) {
	got := diagnose(t, prelude(t), "(defn f [] [(g (-> Int Int))] Int "+nest("(g ", "true", ")", syntax.MaxNesting-1)+")")
	if len(got) != 1 || !strings.HasSuffix(got[0], "expected Int, got Bool") {
		t.Errorf("got %.200q", got)
	}
}

func TestPastTheLimits(t *testing.T) {
	long := strings.Repeat(" 7", 200_000)
	tests := []struct{ what, src string }{
		{"the source", strings.Repeat(" ", syntax.MaxSourceBytes+1)},
		{"the nesting depth", strings.Repeat("(", 1_000_000)},
		{"the nesting depth", nest("[", "", "]", syntax.MaxNesting+1)},
		{"the nesting depth of the object", "(defn f [] [] Int (list" + long + " (list" + long + ")))"},
		{"the nesting depth of the object", "(defn f [] [] Int (f" + long + long + "))"},
		{"the length of a literal", "(defn f [] [] (List Int) (list" + strings.Repeat(" 7", syntax.MaxLiteral+1) + "))"},
		{"the length of a literal", "(list" + strings.Repeat(long, 3) + ")"},
		{"the length of a literal", `(defn f [] [] Str "` + strings.Repeat("a", syntax.MaxLiteral+1) + `")`},
		{"the length of a rational literal", "(defn f [] [] Rat 1/" + strings.Repeat("7", syntax.MaxLiteral) + ")"},
		{"an integer", "(defn f [] [] Int " + strings.Repeat("9", 5_050_447) + ")"},
		{"a name", "(defn " + strings.Repeat("f", o1.MaxNameBytes+1) + " [] [] Int 1)"},
		{"a name", "(defn f [] [] Int (" + strings.Repeat("g", o1.MaxNameBytes+1) + " 1))"},
		{"the size of the object with its inferred type arguments",
			"(data Two [a b] (Two a b)) (defn twice [a] [(x a)] (Two a a) (Two x x)) (defn f [] [] Int (size (list " + nest("(twice ", "1", ")", 50) + ")))"},
	}
	env := prelude(t)
	for _, tt := range tests {
		e := refusal(t, env, tt.src)
		if limit, ok := errors.AsType[*o1.LimitError](e); !ok || limit.What != tt.what || len(e.Error()+e.Detail()) > 1000 {
			t.Errorf("%.40s: got %.200v, want the limit on %s", tt.src, e, tt.what)
		}
	}
	lastID(t, env, "(defn "+strings.Repeat("f", o1.MaxNameBytes)+" [] [] Int 1)")
}

// TestFailingOnce would not end if a term that fails were tried again.
func TestFailingOnce(t *testing.T) {
	env := prelude(t)
	for _, body := range []string{
		nest("(== ", "(== 1 true)", " true)", 200),
		nest("(== Nil (if ", "(== Nil Nil)", " Nil Nil))", 200),
		"(== " + nest("(same ", "Nil", ")", 200) + " Nil)",
	} {
		if e := refusal(t, env, "(defn f [] [] Bool "+body+")"); e.Stage != syntax.Gate {
			t.Errorf("%.40s: %v", body, e)
		}
	}
}

// BenchmarkGrowth shows that time and memory are linear: per element, each
// shape costs about the same at every size.
func BenchmarkGrowth(b *testing.B) {
	env := prelude(b)
	for _, shape := range shapes {
		for _, n := range []int{1000, 10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", shape.name, n), func(b *testing.B) {
				src := shape.source(n)
				b.ReportAllocs()
				for b.Loop() {
					if _, err := syntax.Load(o1.NewMemory(env), src); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/element")
			})
		}
	}
}
