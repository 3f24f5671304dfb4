package kernel_test

import (
	"context"
	"encoding/json"
	"errors"
	"math/big"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1"
)

const callable = `
(data Mode [] (Fast) (Safe))
(data Shape [] (Dot) (Circle Rat) (Box Int Int) (Label {text Str}) (Group (List Shape)))
(data Cents [] (Cents Int))
(data User [] (User {user-id Int}))
(type All {mode Mode shapes (List Shape) price Cents who User note (Option Str) twice (Option (Option Bool))
           out (Result Float (Pair Int Str))})
(defn echo [] [(all All)] All all)
(defn area [] [(shape Shape)] Int (match shape ((Box w h) (* w h)) (_ 0)))
(defn ratio [] [(a Int) (b Int)] Int (/ a b))
(defn text [] [(code Int)] Str (SCons code ""))
(defn adder [] [(n Int)] (-> Int Int) (fn [(m Int)] (+ n m)))
(defn spin [] [(n Int)] Int (if (< n 1) 0 (+ (spin (- n 1)) (spin (- n 1)))))
(defn answer [] [] Int 42)`

func callableEnv(t *testing.T) o1.Env {
	t.Helper()
	p := project.LoadSources(project.Source{Path: "callable.oath", Text: []byte(callable)})
	if err := p.Err(); err != nil {
		t.Fatal(err)
	}
	return p.Nominal
}

type (
	shape    interface{ isShape() }
	dot      struct{}
	circle   struct{ Value *big.Rat }
	shapeBox struct{ Width, Height int32 }
	label    struct{ Text string }
	group    struct{ Value []shape }

	option[T any] struct {
		Value T
		Valid bool
	}
	everyForm struct {
		Mode   uint8
		Shapes []shape
		Price  struct{ Value *big.Int }
		Owner  *struct{ UserID int } `json:"who"`
		Note   *string
		Twice  option[option[bool]]
		Out    struct {
			Value float64
			Err   struct {
				First  int64
				Second string
			}
			OK bool
		}
	}
)

func (*dot) isShape()      {}
func (*circle) isShape()   {}
func (*shapeBox) isShape() {}
func (label) isShape()     {}
func (*group) isShape()    {}

var shapes = []any{&dot{}, &circle{}, &shapeBox{}, label{}, &group{}}

func bound[F any](t *testing.T, env o1.Env, name string) F {
	t.Helper()
	f, err := kernel.Bind[F](env, name, shapes...)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func sampleOfEveryForm() everyForm {
	v := everyForm{Mode: 1, Shapes: []shape{&dot{}, &group{[]shape{&circle{big.NewRat(1, 3)}, &shapeBox{2, 3}, label{"é\xff"}}}}}
	v.Price.Value, v.Owner, v.Note = new(big.Int).Lsh(big.NewInt(1), 70), &struct{ UserID int }{7}, new("n")
	v.Twice.Valid, v.Out.Err.First, v.Out.Err.Second = true, -1, "no"
	return v
}

func TestBindCarriesEveryForm(t *testing.T) {
	echo := bound[func(everyForm) (everyForm, error)](t, callableEnv(t), "echo")
	var calls sync.WaitGroup
	for range 4 {
		calls.Go(func() {
			want := sampleOfEveryForm()
			got, err := echo(want)
			numbers := cmp.Options{
				cmp.Comparer(func(a, b *big.Int) bool { return a.Cmp(b) == 0 }),
				cmp.Comparer(func(a, b *big.Rat) bool { return a.Cmp(b) == 0 }),
			}
			if diff := cmp.Diff(want, got, numbers); diff != "" || err != nil || got.Price.Value == want.Price.Value {
				t.Error(diff, err)
			}
		})
	}
	calls.Wait()
}

func TestBindNamesTheFieldOfAWrongValue(t *testing.T) {
	env := callableEnv(t)
	echo := bound[func(everyForm) (everyForm, error)](t, env, "echo")
	for want, spoil := range map[string]func(*everyForm){
		"all.Mode: 2 is no constructor of Mode, which has 2": func(v *everyForm) { v.Mode = 2 },
		"all.Shapes[1].Value[0].Value: it is nil":            func(v *everyForm) { v.Shapes[1].(*group).Value[0] = &circle{} },
		"all.Shapes[0]: it is nil":                           func(v *everyForm) { v.Shapes[0] = nil },
		"all.Shapes[0]: *kernel_test.label is no variant":    func(v *everyForm) { v.Shapes[0] = &label{} },
		"all.Owner: it is nil":                               func(v *everyForm) { v.Owner = nil },
		"all.Shapes[1].Value[0].Value[0].Value[0]":           func(v *everyForm) { v.Shapes[1].(*group).Value[0] = v.Shapes[1] },
	} {
		v := sampleOfEveryForm()
		spoil(&v)
		if _, err := echo(v); !errors.As(err, new(*kernel.ValueError)) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := bound[func(shape) (int8, error)](t, env, "area")(&shapeBox{16, 8}); err == nil || err.Error() != "result: 128 does not fit in int8" {
		t.Errorf("got %v", err)
	}
	if _, err := bound[func(int) (string, error)](t, env, "text")(-1); err == nil || !strings.Contains(err.Error(), "no character") {
		t.Errorf("got %v", err)
	}
}

func refusal[F any](env o1.Env, name string) error {
	_, err := kernel.Bind[F](env, name)
	return err
}

func TestBindRefusesAWrongType(t *testing.T) {
	env := callableEnv(t)
	for want, err := range map[string]error{
		"b: Int needs an integer or *big.Int, not string": refusal[func(int, string) (int, error)](env, "ratio"),
		"fewer parameters":                refusal[func(int) (int, error)](env, "ratio"),
		"more parameters":                 refusal[func(int) (int, error)](env, "answer"),
		"must return an error":            refusal[func(int, int) int](env, "ratio"),
		"all.Mode: Mode needs an integer": refusal[func(struct{ Mode string }) (int, error)](env, "echo"),
		"has no field Note":               refusal[func(struct{ Mode int }) (int, error)](env, "echo"),
		"no variant of kernel_test.shape is given for constructor Dot": refusal[func(shape) (int, error)](env, "area"),
		"a is string here, and int elsewhere":                          refusal[func([]int) ([]string, error)](env, "reverse"),
		"a type variable takes":                                        refusal[func([]any) ([]any, error)](env, "reverse"),
		"is a datatype":                                                refusal[func() (int, error)](env, "Mode"),
		"did you mean ratio":                                           refusal[func() (int, error)](env, "ratoi"),
		"needs a func":                                                 refusal[int](env, "answer"),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestBindPassesFunctionsAndErrors(t *testing.T) {
	env := callableEnv(t)
	if _, err := bound[func(int, int) (int, error)](t, env, "ratio")(1, 0); err != eval.ErrDivideByZero {
		t.Errorf("got %v", err)
	}
	if n, err := bound[func() (int, error)](t, env, "answer")(); n != 42 || err != nil {
		t.Errorf("got %v, %v", n, err)
	}
	add, _ := bound[func(int) (func(int) (int, error), error)](t, env, "adder")(2)
	if n, err := add(3); n != 5 || err != nil {
		t.Errorf("got %v, %v", n, err)
	}

	type point struct{ X, Y int }
	names := bound[func(func(point) (string, error), []point) ([]string, error)](t, env, "map")
	name := func(p point) (string, error) {
		return []string{"a", "b"}[p.Y], map[int]error{1: errors.ErrUnsupported}[p.X]
	}
	if got, err := names(name, []point{{0, 1}, {0, 0}}); !slices.Equal(got, []string{"b", "a"}) || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := names(name, []point{{1, 0}}); err != errors.ErrUnsupported {
		t.Errorf("got %v", err)
	}
	if _, err := names(name, []point{{0, 9}}); err == nil || !strings.HasPrefix(err.Error(), "panic: ") {
		t.Errorf("got %v", err)
	}
	if has, err := bound[func(point, []point) (bool, error)](t, env, "contains")(point{1, 2}, []point{{2, 1}, {1, 2}}); !has || err != nil {
		t.Errorf("got %v, %v", has, err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := bound[func(context.Context, int) (int, error)](t, env, "spin")(ctx, 100); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestCallsTakeLargeInputs(t *testing.T) {
	const million = 1_000_000
	env := callableEnv(t)
	got, err := bound[func([]int, []int) ([]int, error)](t, env, "append")(make([]int, million), []int{7})
	if err != nil || len(got) != million+1 || got[million] != 7 {
		t.Errorf("got %d elements, %v", len(got), err)
	}
	csv := strings.Repeat("a,é,c\n", 4000)
	if got, err := bound[func(string, string) (string, error)](t, env, "str-append")(csv, "!"); got != csv+"!" || err != nil {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
	if sum, err := kernel.Call(t.Context(), env, "sum", json.RawMessage("["+strings.Repeat("1,", million)+"0]")); string(sum) != "1000000" {
		t.Errorf("got %s, %v", sum, err)
	}
}

func TestCallOnJSON(t *testing.T) {
	const all = `{"mode":"Safe","note":null,"out":{"Err":{"first":1,"second":"<é>"}},"price":{"value":1180591620717411303424},` +
		`"shapes":["Dot",{"Circle":"1/3"},{"Group":[{"Box":[2,3]},{"Label":{"text":""}}]}],"twice":{"Some":null},"who":{"user-id":7}}`
	edit := func(old, with string) string { return strings.Replace(all, old, with, 1) }
	tests := []struct{ name, args, want string }{
		{"echo", all, all},
		{"echo", edit(`"note":null,`, ""), all},
		{"echo", edit(`"1/3"`, `"010/30"`), all},
		{"echo", edit(`"1/3"`, `0.1`), edit("1/3", "1/10")},
		{"echo", edit(`{"Err":{"first":1,"second":"<é>"}}`, `{"Ok":"-Inf"}`), edit(`{"Err":{"first":1,"second":"<é>"}}`, `{"Ok":"-Inf"}`)},
		{"echo", edit(`"mode":"Safe",`, ""), "all.mode: it is missing, and is of type Mode"},
		{"echo", edit(`"Safe"`, `"safe"`), `all.mode: "safe" is no constructor of Mode, which has Fast, Safe`},
		{"echo", edit(`"note":null`, `"mode":"Fast"`), "all.mode: it is given twice"},
		{"echo", edit(`user-id`, `user_id`), `all.who: User has no field "user_id"`},
		{"echo", edit(`[2,3]`, `[2,"3"]`), `all.shapes[2].Group[0].Box[1]: Int needs a whole number, not "3"`},
		{"echo", edit(`[2,3]`, `[2]`), `all.shapes[2].Group[0].Box: it needs 2 fields, not 1`},
		{"echo", edit(`[2,3]`, `[2,3,4]`), `all.shapes[2].Group[0].Box: it has more than 2 fields`},
		{"echo", edit(`"Dot"`, `"Box"`), `all.shapes[0]: Box has fields, so it is written {"Box": …}`},
		{"echo", edit(`"1/3"`, `"1/3","Dot":1`), `all.shapes[1]: Shape needs an object with one key, its constructor`},
		{"echo", edit(`"1/3"`, `"1/0"`), `all.shapes[1].Circle: "1/0" is no number such as 3/4, 0.75 or 75e-2, with an exponent under 1000`},
		{"echo", edit(`<é>`, `\udc80`), "all: it holds invalid UTF-8, or half of a surrogate pair"},
		{"ratio", "1e3 2.0", "500"},
		{"ratio", "1.5 1", "a: Int needs a whole number, not 1.5"},
		{"ratio", "null 1", "a: Int needs a whole number, not null"},
		{"ratio", "1,2 1", "a: more follows its JSON"},
		{"ratio", "1 0", "division by zero"},
		{"ratio", "1", "ratio takes 2 arguments, not 1; its type is (-> Int Int Int)"},
		{"text", "56448", "result: the string is not UTF-8, so JSON cannot hold it"},
		{"reverse", `[1,{"b":2,"a":[null]},"x"]`, `["x",{"a":[null],"b":2},1]`},
		{"or-else", `{"a":1} 2`, `{"a":1}`},
		{"map", "1 []", "f: (-> a b) is a function, which JSON cannot give"},
		{"answer", "", "42"},
	}
	env := callableEnv(t)
	for _, tt := range tests {
		var args []json.RawMessage
		for _, arg := range strings.Fields(tt.args) {
			args = append(args, json.RawMessage(arg))
		}
		got, err := kernel.Call(t.Context(), env, tt.name, args...)
		if err != nil {
			got = json.RawMessage(err.Error())
		}
		if string(got) != tt.want {
			t.Errorf("%s %s:\n got %s\nwant %s", tt.name, tt.args, got, tt.want)
		}
	}
}

func TestCallKeepsStringsBesideATypeOfTheirShape(t *testing.T) {
	k, _ := exploredStore(t, `(data Str [] (SNil) (SCons Int Str)) (defn same [] [(s Str)] Str s)`, `(data Digits [] (End) (More Int Digits))`)
	if got, err := k.Call(t.Context(), "same", json.RawMessage(`"ab"`)); string(got) != `"ab"` {
		t.Errorf("got %s, %v", got, err)
	}
}
