package types_test

import (
	"errors"
	"fmt"
	"log"
	"math/big"
	"testing"

	"github.com/oath/oath/fixtures/programs"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/types"
	"pgregory.net/rapid"
)

func Example() {
	mem := o1.NewMemory(nil)
	a := o1.TypeVar(0)
	box, err := mem.Define("Box", &o1.Data{TypeVars: 1, Ctors: [][]o1.Type{{a}}}, o1.Naming{})
	if err != nil {
		log.Fatal(err)
	}
	f := &o1.Func{
		Type: &o1.DataType{ID: box, Args: []o1.Type{o1.BoolType}},
		Body: &o1.Ctor{Data: box, Args: []o1.Term{&o1.Bool{Value: true}}},
	}
	fmt.Println(types.Check(mem, f))

	full, err := types.Infer(mem, f)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(full.(*o1.Func).Body.(*o1.Ctor).TypeArgs, types.Check(mem, full))
	// Output:
	// expected 1 type arguments, got 0
	// [Bool] <nil>
}

func library(t testing.TB) *o1.Memory {
	mem := o1.NewMemory(nil)
	if _, err := syntax.Load(mem, `
		(data List [a] (Nil) (Cons a (List a)))
		(data Either [a b] (Left a) (Right b))
		(data Str [] (SNil) (SCons Int Str))
		(data Sink [a] (Sink (-> a Int)))
		(data Wrapped [a] (Wrapped (Sink a)))
		(data Action [] (Action (-> Int Int)))
		(defn same [a] [(x a)] a x)
		(defn first [a b] [(x a) (y b)] a x)
		(defn choose [a] [(x a) (y a)] a x)
		(defn size [a] [(xs (List a))] Int 0)
		(defn total [] [(xs (List Int))] Int 0)`); err != nil {
		t.Fatal(err)
	}
	return mem
}

func codeOf(t *testing.T, err error) types.Code {
	t.Helper()
	if err == nil {
		return accepted
	}
	e, ok := errors.AsType[*types.Error](err)
	if !ok {
		t.Fatalf("not a refusal of the gate: %v", err)
	}
	return e.Code
}

const accepted types.Code = "accepted"

func TestTerms(t *testing.T) {
	tests := []struct {
		name, typ, body string
		want            types.Code
	}{
		{"a constructor takes the expected type", "(List Int)", "(Nil)", accepted},
		{"if, let, match and fn pass it on", "(-> Int (List Int))", `(fn [(n Int)] (if true Nil (let (x (List Int) Nil) (match "" ((SNil) Nil) ((SCons c s) x)))))`, accepted},
		{"a later argument settles an earlier one", "Int", "(size (choose Nil (list 1)))", accepted},
		{"so it does through fn, if, let and match", "Int", `(first 1 (choose (fn [(n Int)] (if true Nil (let (y Int 1) (match "" ((SNil) Nil) ((SCons c s) Nil))))) (fn [(n Int)] (list n))))`, accepted},
		{"the result settles an argument", "(List Int)", "(same Nil)", accepted},
		{"a partial call", "(-> Bool Int)", "(first 1)", accepted},
		{"either side of == settles the other", "Bool", "(and (== Nil (list 1)) (== (list 1) Nil))", accepted},
		{"both sides are not combined", "Bool", "(== (Left 1) (Right 1))", types.Ambiguous},
		{"a plain call synthesizes its arguments", "Int", "(total Nil)", types.Ambiguous},
		{"so does one with written type arguments", "Int", "(size [Int] Nil)", types.Ambiguous},
		{"a constructor checks them", "(List (List Int))", "(Cons [(List Int)] Nil Nil)", accepted},
		{"a record synthesizes its fields", "{a (List Int)}", "{a Nil}", types.Ambiguous},
		{"a scrutinee synthesizes", "Int", "(match Nil ((Nil) 0) ((Cons h t) 1))", types.Ambiguous},
		{"a condition synthesizes", "Int", "(if (let (x (List Int) Nil) true) 1 2)", types.Ambiguous},
		{"if synthesizes only when both branches do", "Int", "(size (if true Nil (list 1)))", types.Ambiguous},
		{"let synthesizes only when its bound term does", "Int", "(size (let (x (List Int) Nil) x))", types.Ambiguous},
		{"a second operand is checked", "Int", "(+ 1 (let (x (List Int) Nil) 0))", accepted},
		{"a first operand is not", "Int", "(+ (let (x (List Int) Nil) 0) 1)", types.Ambiguous},
		{"a generic value is never inferred", "(-> Int Int)", "same", types.Ambiguous},
		{"no more arguments than arrows", "Int", "(same total (list 1))", types.Overapplied},
		{"unless the type arguments are written", "Int", "(same [(-> (List Int) Int)] total (list 1))", accepted},
		{"the first binding stays", "Int", "(size (list 1 true))", types.Mismatch},
		{"branches agree", "Int", "(neg (if true 1 false))", types.Mismatch},
		{"arms agree", "Int", `(neg (match "" ((SNil) 1) ((SCons c s) s)))`, types.Mismatch},
		{"a bound term fits its annotation", "Int", "(neg (let (x Int true) x))", types.Mismatch},
		{"a parameter fits the expected type", "(-> Int Int)", "(fn [(b Bool)] 1)", types.Mismatch},
		{"written type arguments fit it too", "(List Int)", "(Nil [Bool])", types.Mismatch},
		{"kinds do not mix", "Rat", "(+ 0.5 1)", types.Mismatch},
		{"% is for Int", "Rat", "(% 0.5 0.5)", types.Mismatch},
		{"fp-eq is for Float", "Bool", "(fp-eq 1 1)", types.Mismatch},
		{"conversions", "Int", "(floor (to-rat (to-float (to-rat (floor (to-float 1))))))", accepted},
		{"no conversion to the same type", "Rat", "(to-rat 0.5)", types.BadOperand},
		{"no order on Bool", "Bool", "(< true false)", types.BadOperand},
		{"bytes are a list of Int", "Bool", "(bytes-eq-ct (hmac-sha256 (list 1) (list)) (list 2))", accepted},
		{"a string is not bytes", "Bool", `(bytes-eq-ct "a" "a")`, types.Mismatch},
		{"no == on a function in a type argument", "Bool", "(== (list total) Nil)", types.FunctionEquality},
		{"== does not look into declarations", "Bool", "(== (Action (same [Int])) (Action (same [Int])))", accepted},
		{"only functions apply", "Int", "(1 2)", types.NotFunction},
		{"constructors do not curry", "(List Int)", "((Cons 1) Nil)", types.FieldCount},
		{"arms are for the scrutinee", "Int", `(match "" ((Nil) 0) ((Cons h t) 1))`, types.WrongScrutinee},
		{"a field is there", "Int", "(. {a 1} b)", types.NoField},
	}
	mem := library(t)
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := syntax.Load(o1.NewMemory(mem), "(defn f [] [] "+tt.typ+" "+tt.body+")")
			if got := codeOf(t, err); got != tt.want {
				t.Errorf("got %s (%v), want %s", got, err, tt.want)
			}
		})
	}
}

func TestData(t *testing.T) {
	for fields, want := range map[string]types.Code{
		"":                                   types.NoConstructors,
		"(C (List (D a b)))":                 accepted,
		"(C (-> Int (D a b)))":               accepted,
		"(C (List (-> a {x (D a b)})))":      accepted,
		"(C (-> (-> (D a b) Int) Int))":      accepted,
		"(C (Sink a) (D a b))":               accepted,
		"(C (-> (D a b) Int))":               types.NegativeRec,
		"(C (-> {x (List (D a b))} Int))":    types.NegativeRec,
		"(C (Sink (D a b)))":                 types.NegativeRec,
		"(C (Wrapped (List (D a b))))":       types.NegativeRec,
		"(C (Sink (-> (D a b) Int)))":        types.NegativeRec,
		"(C (-> (Sink (List (D a b))) Int))": types.NegativeRec,
		"(C (D b a))":                        types.IrregularRec,
		"(C (D a (List b)))":                 types.IrregularRec,
	} {
		_, err := syntax.Load(library(t), "(data D [a b] "+fields+")")
		if got := codeOf(t, err); got != want {
			t.Errorf("%s: got %s, want %s", fields, got, want)
		}
	}
}

// TestObjectsThatNoSourceGives covers what only a decoded object can hold.
func TestObjectsThatNoSourceGives(t *testing.T) {
	mem := library(t)
	list, _ := mem.Resolve("List")
	same, _ := mem.Resolve("same")
	one := &o1.Int{Value: big.NewInt(1)}
	ints := []o1.Type{o1.IntType}
	empty := &o1.Ctor{Data: list, TypeArgs: ints}
	body := func(t o1.Term) o1.Def { return &o1.Func{Type: o1.IntType, Body: t} }
	annotated := func(t o1.Type) o1.Def { return body(&o1.Let{Type: t, Bound: one, Body: one}) }
	for name, d := range map[string]o1.Def{
		"no definition":        nil,
		"no term":              body(nil),
		"no type":              annotated(nil),
		"free variable":        body(&o1.Var{}),
		"free type variable":   annotated(o1.TypeVar(0)),
		"reserved type":        annotated(o1.Basic(3)),
		"rec in a function":    annotated(&o1.RecType{}),
		"data arity":           annotated(&o1.DataType{ID: list}),
		"unordered field type": annotated(&o1.RecordType{Fields: []o1.FieldType{{Name: "b", Type: o1.IntType}, {Name: "a", Type: o1.IntType}}}),
		"repeated field":       body(&o1.Record{Fields: []o1.FieldValue{{Name: "a", Value: one}, {Name: "a", Value: one}}}),
		"unknown primitive":    body(&o1.Prim{Op: "pow"}),
		"primitive arity":      body(&o1.Prim{Op: o1.OpAdd, Args: []o1.Term{one}}),
		"constructor index":    body(&o1.Ctor{Data: list, Index: 2, TypeArgs: ints}),
		"missing arm":          body(&o1.Match{Data: list, Scrutinee: empty, Arms: []o1.Term{one}}),
		"omitted arguments":    body(o1.Apply(&o1.Ref{ID: same}, one)),
		"generic binder":       &o1.Func{TypeVars: 1, Type: o1.IntType, Body: one, Props: []o1.Prop{{Binders: []o1.Type{o1.TypeVar(0)}, Body: &o1.Bool{}}}},
	} {
		if got := codeOf(t, types.Check(mem, d)); got != types.Malformed {
			t.Errorf("%s: got %s", name, got)
		}
	}
	if err := types.Check(mem, body(&o1.Ref{})); !errors.Is(err, o1.ErrNotFound) {
		t.Errorf("a missing dependency: got %v", err)
	}
	if types.Check(mem, body(&o1.Ref{ID: list})) == nil || types.Check(mem, annotated(&o1.DataType{ID: same})) == nil {
		t.Error("a datatype passes for a function, or a function for a datatype")
	}
	if _, _, err := types.InferTerm(mem, &o1.Self{}); codeOf(t, err) != types.Malformed {
		t.Errorf("self in a closed term: got %v", err)
	}
}

func TestTypeOf(t *testing.T) {
	a := o1.TypeVar(0)
	in := types.Scope{Self: &o1.Func{TypeVars: 1, Type: o1.Arrow([]o1.Type{a, o1.IntType}, a)}, Locals: []o1.Type{a, o1.BoolType}}
	got, err := types.TypeOf(nil, in, o1.Apply(&o1.Self{TypeArgs: []o1.Type{a}}, &o1.Var{Index: 1}))
	if shown := (types.Names{Vars: []string{"a"}}).Format(got, 100); err != nil || shown != "(-> Int a)" {
		t.Errorf("got %s, %v", shown, err)
	}
}

func TestFormatStopsOnASharedType(t *testing.T) {
	var typ o1.Type = o1.IntType
	for range 100 {
		typ = &o1.RecordType{Fields: []o1.FieldType{{Name: "l", Type: typ}, {Name: "r", Type: typ}}}
	}
	if got := (types.Names{}).Format(typ, 8); got != "{l {l {l …" {
		t.Errorf("got %s", got)
	}
}

// erase drops every type argument of t.
func erase(t o1.Term) o1.Term {
	kids := o1.Children(t)
	for i, kid := range kids {
		kids[i] = erase(kid)
	}
	switch t := t.(type) {
	case *o1.Ref:
		return &o1.Ref{ID: t.ID}
	case *o1.Self:
		return &o1.Self{}
	case *o1.Ctor:
		return &o1.Ctor{Data: t.Data, Index: t.Index, Args: kids}
	}
	return o1.Rebuild(t, kids)
}

// TestInference holds that what Infer returns passes Check, that it finds the
// type arguments the author wrote or none, and that it leaves its input alone.
func TestInference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mem := o1.NewMemory(nil)
		source := rapid.OneOf(programs.WellTyped(programs.Options{}), programs.NearMiss(programs.Options{})).Draw(t, "program").Source()
		defs, _ := syntax.Load(mem, source)
		for _, d := range defs {
			if err := types.Check(mem, d.Def); err != nil {
				t.Fatalf("%s: %v", d.Name, err)
			}
			f, ok := d.Def.(*o1.Func)
			if !ok {
				continue
			}
			bare := &o1.Func{TypeVars: f.TypeVars, Type: f.Type, Body: erase(f.Body), Props: f.Props}
			before, _ := o1.Hash(bare)
			full, err := types.Infer(mem, bare)
			if after, _ := o1.Hash(bare); after != before {
				t.Fatalf("%s: Infer changed its input", d.Name)
			}
			if e, ok := errors.AsType[*types.Error](err); ok && (e.Code == types.Ambiguous || e.Code == types.Overapplied) {
				continue
			}
			if id, _ := o1.Hash(full); err != nil || id != d.ID {
				t.Fatalf("%s: inferred #%s, %v; want #%s", d.Name, id.Short(), err, d.ID.Short())
			}
		}
	})
}

// BenchmarkCheck checks every definition of the public corpus once per run.
func BenchmarkCheck(b *testing.B) {
	mem := testenv.Published(b)
	names, _ := mem.Names()
	var defs []o1.Def
	for _, name := range names {
		id, _ := mem.Resolve(name)
		d, _ := mem.Def(id)
		defs = append(defs, d)
	}
	b.ReportAllocs()
	for b.Loop() {
		for _, d := range defs {
			if err := types.Check(mem, d); err != nil {
				b.Fatal(err)
			}
		}
	}
}
