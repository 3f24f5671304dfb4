package o1_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/oath/oath/o1"
)

func TestRebuildUndoesChildren(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o1.Inspect(anyTerm(t, 3), func(node o1.Term) bool {
			if diff := cmp.Diff(node, o1.Rebuild(node, o1.Children(node)), sameNumbers, cmpopts.EquateEmpty()); diff != "" {
				t.Fatal(diff)
			}
			return true
		})
		typ := anyType(t, 3)
		if !o1.EqualTypes(typ, o1.RebuildType(typ, o1.TypeChildren(typ))) {
			t.Fatalf("%#v changed", typ)
		}
	})
}

func TestEqualTypesAgreesWithTheEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := anyType(t, 1), anyType(t, 1)
		ea, _ := o1.EncodeType(a)
		eb, _ := o1.EncodeType(b)
		if got := o1.EqualTypes(a, b); got != (string(ea) == string(eb)) {
			t.Fatalf("EqualTypes = %v for %x and %x", got, ea, eb)
		}
	})
}

func TestEqualTypesDoesNotUnfoldSharing(t *testing.T) {
	doubled := func(leaf, last o1.Type) o1.Type {
		for range 200 {
			leaf = &o1.FunType{Dom: leaf, Cod: leaf}
		}
		return &o1.FunType{Dom: leaf, Cod: last}
	}
	if !o1.EqualTypes(doubled(o1.IntType, o1.IntType), doubled(o1.IntType, o1.IntType)) {
		t.Error("equal types differ")
	}
	if o1.EqualTypes(doubled(o1.IntType, o1.IntType), doubled(o1.IntType, o1.BoolType)) {
		t.Error("a difference after the shared part was missed")
	}
}

func TestFieldsInstantiatesRecAndVariables(t *testing.T) {
	self := &o1.RecType{Args: []o1.Type{o1.TypeVar(0)}}
	stream := &o1.Data{TypeVars: 1, Ctors: [][]o1.Type{{o1.TypeVar(0), &o1.FunType{Dom: o1.IntType, Cod: self}}}}
	// The argument is itself a variable, which must not be substituted again.
	instance := &o1.DataType{ID: o1.ID{1}, Args: []o1.Type{&o1.FunType{Dom: o1.TypeVar(0), Cod: o1.RatType}}}
	want := []o1.Type{instance.Args[0], &o1.FunType{Dom: o1.IntType, Cod: instance}}
	if diff := cmp.Diff(want, stream.Fields(instance, 0)); diff != "" {
		t.Error(diff)
	}
}

func TestConeListsDependenciesFirst(t *testing.T) {
	mem := o1.NewMemory(nil)
	unit := define(t, mem, "Unit", &o1.Data{Ctors: [][]o1.Type{{}}}, "U")
	leaf := define(t, mem, "leaf", constant(&o1.Bool{}))
	define(t, mem, "unrelated", constant(&o1.Bool{Value: true}))
	// Unit is reached only through a property's binder.
	mid := define(t, mem, "mid", &o1.Func{Type: o1.IntType, Body: &o1.Ref{ID: leaf}, Props: []o1.Prop{
		{Binders: []o1.Type{&o1.DataType{ID: unit}}, Body: &o1.Bool{}},
	}})
	top := define(t, mem, "top", constant(&o1.Ref{ID: mid}))
	got, err := o1.Cone(mem, top, leaf)
	if err != nil {
		t.Fatal(err)
	}
	want := append(o1.RefSet{unit: true, leaf: true}.Sorted(), mid, top)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
