package analysis_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

func ExampleTermination() {
	env := o1.NewMemory(nil)
	defs, _ := syntax.Load(env, `
(data Nat [] (Zero) (Next Nat))
(defn half [] [(n Nat)] Nat (match n ((Zero) n) ((Next m) (half n))))`)
	half := defs[1]
	total, _ := analysis.Termination(env, half.Def.(*o1.Func), nil)
	fmt.Println(total.Verdict)
	fmt.Println(half.Source.Errorf(total.At, "%s", total.Reason))
	// Output:
	// unknown
	// 3:59: this call passes no parameter a matched part of itself
}

const calleesSource = `
(data L [] (End) (More Int L))
(data Box [] (Boxed (-> Int Int)))
(defn call [] [(f (-> Int Int)) (x Int)] Int (f x))
(defn call2 [] [(f (-> Int Int Int))] Int (f 1 2))
(defn keep [] [(f (-> Int Int))] Box (Boxed f))
(defn forever [] [(x Int)] Int (forever x))
`

// judged is the last definition of a source, with the verdicts of all those
// before it recorded.
type judged struct {
	*syntax.Definition
	env *o1.Memory
	f   *o1.Func
}

func judge(t testing.TB, src string) judged {
	t.Helper()
	env := o1.NewMemory(nil)
	defs, err := syntax.Load(env, src)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range defs {
		if err := recordVerdicts(env, d); err != nil {
			t.Fatal(err)
		}
	}
	last := defs[len(defs)-1]
	return judged{last, env, last.Def.(*o1.Func)}
}

func recordVerdicts(env *o1.Memory, d *syntax.Definition) error {
	f, ok := d.Def.(*o1.Func)
	if !ok {
		return nil
	}
	total, totalErr := analysis.Termination(env, f, nil)
	caps, capsErr := analysis.Confinement(env, f)
	meta, _ := env.Meta(d.ID)
	meta = meta.Clone()
	meta.Termination, meta.Confinement = total.Verdict, nil
	for _, c := range caps {
		meta.Confinement = append(meta.Confinement, c.Verdict)
	}
	env.SetMeta(d.ID, meta)
	return errors.Join(totalErr, capsErr)
}

// text returns the source of a node, or "" for none.
func (j judged) text(t o1.Term) string {
	if t == nil {
		return ""
	}
	span, _ := j.Source.Span(t)
	return j.Source.File.Source(span)
}

func TestTermination(t *testing.T) {
	tests := []struct {
		name, body string // of f, over lists a and b
		want       o1.Termination
		at, reason string
	}{
		{"total callee", `(call (fn [(x Int)] x) 1)`, o1.Nonrecursive, "", ""},
		{"callee that is not", `(+ 1 (forever 2))`, o1.Unknown, "forever", "calls forever"},
		{"tail", `(match a ((End) 0) ((More _ t) (f t End)))`, o1.Structural, "", ""},
		{"tail of the tail", `(match a ((End) 0) ((More _ t) (match t ((End) 0) ((More _ u) (f u b)))))`, o1.Structural, "", ""},
		{"under a lambda and a let", `(match b ((End) 0) ((More _ t) (let (y Int 1) (call (fn [(x Int)] (f a t)) y))))`, o1.Structural, "", ""},
		{"partial call that descends", `(match a ((End) 0) ((More _ t) (let (g (-> L Int) (f t)) (g b))))`, o1.Structural, "", ""},
		{"partial call that does not", `(match b ((End) 0) ((More _ t) (let (g (-> L Int) (f a)) (g t))))`, o1.Unknown, "(f a)", "no parameter"},
		{"itself as a value", `(let (g (-> L L Int) f) (g a b))`, o1.Unknown, "f", "no parameter"},
		{"second before first", `(match a ((End) 0) ((More _ s) (match b ((End) (f s b)) ((More _ t) (f (More 0 a) t)))))`, o1.Structural, "", ""},
		{"each grows the other", `(match a ((End) 0) ((More _ s) (match b ((End) (f s a)) ((More _ t) (f b t)))))`, o1.Unknown, "(f s a)", "another call may grow"},
		{"tail of the other parameter", `(match b ((End) 0) ((More _ t) (f t b)))`, o1.Unknown, "(f t b)", "no parameter"},
		{"through a let", `(match a ((End) 0) ((More _ t) (let (u L t) (f u b))))`, o1.Unknown, "(f u b)", "no parameter"},
		{"tail of a non-variable", `(match (More 0 a) ((End) 0) ((More _ t) (f t b)))`, o1.Unknown, "(f t b)", "no parameter"},
		{"in an argument of a good call", `(match a ((End) 0) ((More _ t) (f t (More (f a b) b))))`, o1.Unknown, "(f a b)", "no parameter"},
		{"in a scrutinee", `(match (More (f a b) a) ((End) 0) ((More _ t) 0))`, o1.Unknown, "(f a b)", "no parameter"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			// The property's callee must not count.
			j := judge(t, calleesSource+`(defn f [] [(a L) (b L)] Int `+tt.body+` (prop p [] (== (forever 0) 0)))`)
			got, err := analysis.Termination(j.env, j.f, nil)
			if err != nil || got.Verdict != tt.want || !strings.Contains(j.text(got.At), tt.at) || !strings.Contains(got.Reason, tt.reason) {
				t.Errorf("got %s at %q because %q, %v; want %s at %q because %q", got.Verdict, j.text(got.At), got.Reason, err, tt.want, tt.at, tt.reason)
			}
		})
	}
}

func TestRankerIsAskedLast(t *testing.T) {
	broken := errors.New("no answer")
	const counter = `(defn f [] [(n Int)] Int (f (- n 1)))`
	tests := []struct {
		src            string
		ranks          bool
		fails, wantErr error
		want           o1.Termination
	}{
		{counter, true, nil, nil, o1.Measure},
		{counter, false, nil, nil, o1.Unknown},
		{counter, true, broken, broken, ""},
		{`(defn f [] [(n Int)] Int (f (forever n)))`, true, broken, nil, o1.Unknown},
		{`(defn f [] [(a L)] Int (match a ((End) 0) ((More _ t) (f t))))`, true, broken, nil, o1.Structural},
	}
	for _, tt := range tests {
		j := judge(t, calleesSource+tt.src)
		got, err := analysis.Termination(j.env, j.f, func(*o1.Func) (bool, error) { return tt.ranks, tt.fails })
		if got.Verdict != tt.want || got.Unranked || !errors.Is(err, tt.wantErr) {
			t.Errorf("%s: got %+v, %v; want %q, %v", tt.src, got, err, tt.want, tt.wantErr)
		}
		unasked, _ := analysis.Termination(j.env, j.f, nil)
		if unasked.Unranked != (tt.src == counter) {
			t.Errorf("%s with no ranker: Unranked is %v", tt.src, unasked.Unranked)
		}
	}
}

func TestCalleeWithoutMetadata(t *testing.T) {
	j := judge(t, calleesSource+`(defn f [] [(g (-> Int Int))] Int (call g 1))`)
	bare := o1.NewMemory(nil)
	total, err := analysis.Termination(bare, j.f, nil)
	if err != nil || total.Verdict != o1.Unknown {
		t.Errorf("termination: got %+v, %v", total, err)
	}
	caps, err := analysis.Confinement(bare, j.f)
	if err != nil || caps[0].Verdict != o1.Escapes {
		t.Errorf("confinement: got %+v, %v", caps, err)
	}
}

// Backtracking would try all 60! orders of the calls that descend before it
// gave up on the one that does not.
func TestManyParameters(t *testing.T) {
	const n = 60
	var params, args, calls []string
	for i := range n {
		params, args = append(params, fmt.Sprintf("(p%d L)", i)), append(args, fmt.Sprint("p", i))
	}
	all := strings.Join(args, " ") + " "
	for _, p := range args {
		calls = append(calls, fmt.Sprintf("(+ (match %s ((End) 0) ((More _ t) (f %s)))", p, strings.Replace(all, p+" ", "t ", 1)))
	}
	for last, want := range map[string]o1.Termination{"0": o1.Structural, "(f " + all + ")": o1.Unknown} {
		j := judge(t, fmt.Sprintf("%s(defn f [] %v Int %s %s%s)", calleesSource, params, strings.Join(calls, " "), last, strings.Repeat(")", n)))
		if got, err := analysis.Termination(j.env, j.f, nil); err != nil || got.Verdict != want {
			t.Errorf("got %s, %v; want %s", got.Verdict, err, want)
		}
	}
}

func TestBlamePassesOverACallThatCounts(t *testing.T) {
	j := judge(t, `(defn year [] [(days Int) (y Int)] Int
		(if (<= days 365) y (if (< 366 days) (year (- days 366) (+ y 1)) (year days y))))`)
	got, err := analysis.Termination(j.env, j.f, nil)
	if err != nil || j.text(got.At) != "(year days y)" {
		t.Errorf("got %q, %v; want (year days y)", j.text(got.At), err)
	}
}
