package oathtest_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/oath/oath/kernel/oathtest"
)

// A recorder keeps what a test would report.
type recorder struct{ lines []string }

func (r *recorder) Helper()                      {}
func (r *recorder) Errorf(f string, args ...any) { r.lines = append(r.lines, fmt.Sprintf(f, args...)) }
func (r *recorder) Fatalf(f string, args ...any) { r.Errorf("fatal: "+f, args...) }

var functionName = regexp.MustCompile(`oathtest_test\.Test\w+\.func\d+`)

func (r *recorder) String() string {
	return strings.ReplaceAll(functionName.ReplaceAllString(strings.Join(r.lines, "\n"), "f"), "oathtest_test.", "")
}

type (
	Tree interface{ isTree() }
	Leaf struct{}
	Node struct {
		Left  Tree
		Key   int64
		Right Tree
	}
	Line struct {
		Qty  uint8
		Name string
		Mode int
		Note *big.Rat
	}
)

func (*Leaf) isTree() {}
func (*Node) isTree() {}

var trees = oathtest.Variants(&Leaf{}, &Node{})

func keys(t Tree) []int64 {
	if n, ok := t.(*Node); ok {
		return slices.Concat(keys(n.Left), []int64{n.Key}, keys(n.Right))
	}
	return nil
}

func TestAgrees(t *testing.T) {
	model := oathtest.Load(t, "testdata/model.oath")
	errRange := errors.New("out of range")
	tests := []struct {
		name, function string
		impl           any
		where, want    string
	}{
		{"the same", "keys", keys, "true", ""},
		{"errors where the model has no fitting result", "ratio", func(_ context.Context, a, b int64) (int64, error) {
			if b == 0 || a == math.MinInt64 && b == -1 {
				return 0, errRange
			}
			return a / b, nil
		}, "true", ""},
		{"an error too many", "ratio", func(a, b int64) (int64, error) {
			if b == 0 || a < -1000 {
				return 0, errRange
			}
			return a / b, nil
		}, "true", "f(-1001, 1)\n  Go:   error: out of range\n  Oath: -1001"},
		{"a panic", "ratio", func(a, b int64) int64 { return a / b }, "(< -9 a)",
			"f(0, 0)\n  Go:   panic: runtime error: integer divide by zero\n  Oath: error: division by zero"},
		{"a result where the model fails", "ratio", func(a, b int64) int64 { return a / max(b, 1) }, "(<= 0 b)",
			"f(0, 0)\n  Go:   0\n  Oath: error: division by zero"},
		{"an overflow", "ratio", func(a, b int8) int8 { return a / b }, "(!= b 0)",
			"f(-128, -1)\n  Go:   -128\n  Oath: error: 128 does not fit in int8"},
		{"structs", "units", func(lines []Line) int {
			var sum uint8
			for _, l := range lines {
				sum += l.Qty
			}
			return int(sum)
		}, "true", "f([]Line{{Qty: 1}, {Qty: 255}})\n  Go:   0\n  Oath: 256"},
		{"interfaces", "keys", func(t Tree) []int64 { return slices.Sorted(slices.Values(keys(t))) }, "true",
			"f(&Node{Left: &Leaf{}, Right: &Node{Left: &Leaf{}, Key: -1, Right: &Leaf{}}})\n  Go:   []int64{-1, 0}\n  Oath: []int64{0, -1}"},
		{"a function", "twice", func(f func(int64) (int64, error), n int64) (int64, error) { return f(n) }, "true", "f(/* (fn "},
		{"a guard that nothing meets", "ratio", func(a, b int64) int64 { return 0 }, "(< (* a a) 0)", "fatal: ratio: no input met the guard"},
		{"a wrong guard", "ratio", func(a, b int64) int64 { return 0 }, "(< c 0)", "fatal: the guard (< c 0): "},
		{"a wrong type", "units", func([]struct{ Qty int }) int { return 0 }, "true", "fatal: units: lines[]: struct { Qty int } has no field Mode"},
		{"no function", "units", 7, "true", "fatal: units needs a func, not int"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var r recorder
			model.Agrees(&r, tt.function, tt.impl, oathtest.Where(tt.where), oathtest.Cases(3000), trees)
			if got := r.String(); !strings.HasPrefix(got, tt.want) || tt.want == "" && got != "" {
				t.Errorf("got  %s\nwant %s", got, tt.want)
			}
		})
	}
}

func TestSatisfies(t *testing.T) {
	model := oathtest.Load(t, "testdata/model.oath")
	last := func(xs []int64, fallback int64) int64 { return slices.Concat([]int64{fallback}, xs)[len(xs)] }
	model.Satisfies(t, "pick", last, oathtest.Cases(1000), oathtest.Seed(7))

	var r recorder
	model.Satisfies(&r, "pick", func(xs []int64, _ int64) int64 { return xs[0] & 0xFFFF }, oathtest.Cases(1000))
	model.Satisfies(&r, "ratio", last)
	want := `pick.is-a-member: it is false for xs = (list -1), n = 0
  f([]int64{-1}, 0) gives 65535
  f([]int64{-1}, 65535) gives 65535
pick.falls-back: the Go function panicked for n = 0
  f(nil, 0) gives panic: runtime error: index out of range [0] with length 0
fatal: ratio has no properties`
	if got := r.String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestValues(t *testing.T) {
	model := oathtest.Load(t, "testdata/model.oath")
	type everything struct {
		Lines []Line
		Tree  Tree
		Call  func(string) (float64, error)
		Out   struct {
			Value *big.Int
			Err   struct {
				Value bool
				Valid bool
			}
			OK bool
		}
	}
	all := oathtest.Values[everything](t, model, "{lines (List Line) tree Tree call (-> Str Float) out (Result Int (Option Bool))}", trees)
	sorted := oathtest.Values[Tree](t, model, "Tree", trees, oathtest.Where("(rising (keys it))"), oathtest.Cases(2000))
	seen := map[string]bool{}
	rapid.Check(t, func(t *rapid.T) {
		v := all.Draw(t, "v")
		first, _ := v.Call("a")
		again, _ := v.Call("a")
		if math.Float64bits(first) != math.Float64bits(again) || v.Tree == nil || v.Out.OK && v.Out.Value == nil ||
			slices.ContainsFunc(v.Lines, func(l Line) bool { return l.Mode != 0 && l.Mode != 1 }) {
			t.Fatal("it is no value of its type")
		}
		inOrder := keys(sorted.Draw(t, "tree"))
		if !slices.IsSorted(inOrder) {
			t.Fatal("it misses the guard")
		}
		for what, is := range map[string]bool{"lines": len(v.Lines) > 3, "tree": len(keys(v.Tree)) > 1, "err": v.Out.Err.Valid, "sorted": len(inOrder) > 5} {
			seen[what] = seen[what] || is
		}
	})
	for what, is := range seen {
		if !is {
			t.Errorf("every %s was small", what)
		}
	}
}
