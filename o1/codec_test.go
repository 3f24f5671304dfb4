package o1_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/o1"
)

// object wraps a term's bytes, given in hex, as a function of type Int.
func object(t testing.TB, term string) []byte {
	t.Helper()
	b, err := hex.DecodeString(strings.ReplaceAll("4f31 02 00000000 01"+term+"00000000", " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func constant(body o1.Term) *o1.Func { return &o1.Func{Type: o1.IntType, Body: body} }

func TestDecodeIsStrict(t *testing.T) {
	tests := []struct{ name, good, bad, reason string }{
		{"negative zero", "11 00 00000000", "11 01 00000000", "negative zero"},
		{"leading zero", "11 00 00000001 07", "11 00 00000002 0007", "leading zero"},
		{"sign byte", "11 01 00000001 07", "11 02 00000001 07", "neither 0 nor 1"},
		{"bool byte", "12 01", "12 02", "neither 0 nor 1"},
		{"reserved term tag", "12 00", "13 00000000", "unknown term tag 0x13"},
		{"reserved type tag", "14 02 1200", "14 03 1200", "unknown type tag 0x03"},
		{"unreduced rational", "1f 00 00000001 01 00 00000001 04", "1f 00 00000001 02 00 00000001 04", "lowest terms"},
		{"zero over two", "1f 00 00000000 00 00000001 01", "1f 00 00000000 00 00000001 02", "lowest terms"},
		{"zero denominator", "1f 00 00000001 01 00 00000001 01", "1f 00 00000001 01 00 00000000", "not positive"},
		{"negative denominator", "1f 01 00000001 01 00 00000001 02", "1f 00 00000001 01 01 00000001 02", "not positive"},
		{"NaN payload", "20 7ff8000000000000", "20 7ff8000000000001", "NaN"},
		{"negative NaN", "20 fff0000000000000", "20 fff8000000000000", "NaN"},
		{"unordered fields", "1d 00000002 0000000161 1200 0000000162 1200", "1d 00000002 0000000162 1200 0000000161 1200", "ascending"},
		{"repeated field", "1d 00000002 00000000 1200 0000000161 1200", "1d 00000002 00000000 1200 00000000 1200", "ascending"},
		{"unordered field types", "14 08 00000002 0000000161 01 0000000162 01 1200", "14 08 00000002 0000000162 01 0000000161 01 1200", "ascending"},
		{"huge index", "10 01000000", "10 01000001", "out of range"},
		{"trailing bytes", "1200", "1200 00000000", "trailing bytes"},
		{"false count", "1a 00000001 01", "18 00ffffff", "ends early"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if !reencodes(t, object(t, tt.good)) {
				t.Errorf("Decode refused %s", tt.good)
			}
			_, err := o1.Decode(object(t, tt.bad))
			if fe := (*o1.FormatError)(nil); !errors.As(err, &fe) || !strings.Contains(fe.Error(), tt.reason) {
				t.Errorf("Decode(%s) = %v, want a FormatError with %q", tt.bad, err, tt.reason)
			}
		})
	}
}

// reencodes reports whether b is accepted, and requires that it then encodes
// back to itself.
func reencodes(t rapid.TB, b []byte) bool {
	t.Helper()
	def, err := o1.Decode(b)
	if err != nil {
		return false
	}
	if again, err := o1.Encode(def); err != nil || !bytes.Equal(again, b) {
		t.Fatalf("accepted %x, which encodes as %x (%v)", b, again, err)
	}
	return true
}

func TestEncodeRefusesWhatDecodeWould(t *testing.T) {
	yes := &o1.Bool{Value: true}
	for name, def := range map[string]o1.Def{
		"no definition":  nil,
		"nil function":   (*o1.Func)(nil),
		"no type":        &o1.Func{Body: yes},
		"no body":        constant(nil),
		"nil node":       constant((*o1.App)(nil)),
		"no integer":     constant(&o1.Int{}),
		"no rational":    constant(&o1.Rat{}),
		"negative index": constant(&o1.Var{Index: -1}),
		"made-up type":   &o1.Func{Type: o1.Basic(3), Body: yes},
		"field order":    constant(&o1.Record{Fields: []o1.FieldValue{{Name: "b", Value: yes}, {Name: "a", Value: yes}}}),
	} {
		if _, err := o1.Hash(def); !errors.As(err, new(*o1.FormatError)) {
			t.Errorf("%s: got %v, want a FormatError", name, err)
		}
	}
}

func TestEveryNaNHasOneEncoding(t *testing.T) {
	got, err := o1.Encode(constant(&o1.Float{Value: math.Float64frombits(0xFFF0000000000BAD)}))
	if want := object(t, "20 7ff8000000000000"); err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %x (%v), want %x", got, err, want)
	}
}

func TestLimits(t *testing.T) {
	nested := func(depth int) []byte {
		return object(t, strings.Repeat("1e", depth-1)+"1200"+strings.Repeat("00000000", depth-1))
	}
	deepest, err := o1.Decode(nested(o1.MaxDepth))
	if err != nil {
		t.Fatalf("at the depth limit: %v", err)
	}
	if _, err := o1.Encode(deepest); err != nil {
		t.Fatalf("at the depth limit: %v", err)
	}
	doubled := o1.Type(o1.IntType)
	for range 60 {
		doubled = &o1.DataType{Args: []o1.Type{doubled, doubled}}
	}
	huge := new(big.Int).Lsh(big.NewInt(1), o1.MaxIntBits)

	_, decodeDepth := o1.Decode(nested(o1.MaxDepth + 1))
	_, decodeSize := o1.Decode(make([]byte, o1.MaxObjectBytes+1))
	_, decodeInt := o1.Decode(object(t, "11 00 00200001"+hex.EncodeToString(huge.Bytes())))
	_, encodeDepth := o1.Encode(constant(&o1.Field{Record: deepest.(*o1.Func).Body}))
	_, encodeSize := o1.EncodeType(doubled)
	_, encodeInt := o1.Encode(constant(&o1.Int{Value: huge}))
	for name, err := range map[string]error{
		"decode depth": decodeDepth, "decode size": decodeSize, "decode integer": decodeInt,
		"encode depth": encodeDepth, "encode size": encodeSize, "encode integer": encodeInt,
	} {
		if !errors.As(err, new(*o1.LimitError)) {
			t.Errorf("%s: got %v, want a LimitError", name, err)
		}
	}
}

func TestPublicObjects(t *testing.T) {
	checked := 0
	for line := range strings.Lines(string(testenv.ReadFile(t, testenv.Suite(t, "fixtures", "encoding", "manifest.txt")))) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		row := strings.Split(line, "\t")
		b := testenv.ReadFile(t, testenv.Suite(t, "fixtures", "encoding", row[0]+".bin"))
		if !reencodes(t, b) || o1.ID(sha256.Sum256(b)).String() != row[1] {
			t.Errorf("%s is refused or has another hash", row[0])
		}
		checked++
	}
	if checked == 0 {
		t.Error("the manifest lists no case")
	}
}

func anyType(t *rapid.T, depth int) o1.Type {
	kinds := 6
	if depth == 0 {
		kinds = 2
	}
	switch rapid.IntRange(0, kinds-1).Draw(t, "type") {
	case 0:
		return rapid.SampledFrom([]o1.Basic{o1.IntType, o1.BoolType, o1.RatType, o1.FloatType}).Draw(t, "basic")
	case 1:
		return o1.TypeVar(anyIndex(t))
	case 2:
		return &o1.FunType{Dom: anyType(t, depth-1), Cod: anyType(t, depth-1)}
	case 3:
		return &o1.DataType{ID: anyID(t), Args: anyTypes(t, depth-1)}
	case 4:
		return &o1.RecType{Args: anyTypes(t, depth-1)}
	}
	r := &o1.RecordType{}
	for _, name := range anyFieldNames(t) {
		r.Fields = append(r.Fields, o1.FieldType{Name: name, Type: anyType(t, depth-1)})
	}
	return r
}

func some[X any](t *rapid.T, item func() X) (xs []X) {
	for range rapid.IntRange(0, 3).Draw(t, "count") {
		xs = append(xs, item())
	}
	return xs
}

func anyTypes(t *rapid.T, depth int) []o1.Type {
	return some(t, func() o1.Type { return anyType(t, depth) })
}

func anyIndex(t *rapid.T) int { return rapid.IntRange(0, 1<<24).Draw(t, "index") }
func anyID(t *rapid.T) o1.ID  { return sha256.Sum256([]byte{rapid.Byte().Draw(t, "id")}) }

func anyBytes(t *rapid.T) []byte { return rapid.SliceOfN(rapid.Byte(), 0, 12).Draw(t, "bytes") }

func anyFieldNames(t *rapid.T) []string {
	names := map[string]bool{}
	for _, b := range some(t, func() []byte { return anyBytes(t) }) {
		names[string(b)] = true
	}
	return slices.Sorted(maps.Keys(names))
}

func anyInt(t *rapid.T) *big.Int {
	n := new(big.Int).SetBytes(anyBytes(t))
	if rapid.Bool().Draw(t, "negative") {
		n.Neg(n)
	}
	return n
}

func anyTerm(t *rapid.T, depth int) o1.Term {
	kid := func() o1.Term { return anyTerm(t, depth-1) }
	forms := []func() o1.Term{
		func() o1.Term { return &o1.Var{Index: anyIndex(t)} },
		func() o1.Term { return &o1.Int{Value: anyInt(t)} },
		func() o1.Term { return &o1.Bool{Value: rapid.Bool().Draw(t, "bool")} },
		func() o1.Term { return &o1.Float{Value: rapid.Float64().Draw(t, "float")} },
		func() o1.Term {
			return &o1.Rat{Value: new(big.Rat).SetFrac(anyInt(t), big.NewInt(rapid.Int64Min(1).Draw(t, "denominator")))}
		},
		func() o1.Term { return &o1.Ref{ID: anyID(t), TypeArgs: anyTypes(t, 1)} },
		func() o1.Term { return &o1.Self{TypeArgs: anyTypes(t, 1)} },
	}
	if depth > 0 {
		forms = append(forms,
			func() o1.Term { return &o1.Lam{Param: anyType(t, 2), Body: kid()} },
			func() o1.Term { return &o1.App{Fn: kid(), Arg: kid()} },
			func() o1.Term { return &o1.Let{Type: anyType(t, 2), Bound: kid(), Body: kid()} },
			func() o1.Term { return &o1.If{Cond: kid(), Then: kid(), Else: kid()} },
			func() o1.Term { return &o1.Prim{Op: o1.Op(anyBytes(t)), Args: some(t, kid)} },
			func() o1.Term {
				return &o1.Ctor{Data: anyID(t), Index: anyIndex(t), TypeArgs: anyTypes(t, 1), Args: some(t, kid)}
			},
			func() o1.Term { return &o1.Match{Data: anyID(t), Scrutinee: kid(), Arms: some(t, kid)} },
			func() o1.Term { return &o1.Field{Record: kid(), Name: string(anyBytes(t))} },
			func() o1.Term {
				r := &o1.Record{}
				for _, name := range anyFieldNames(t) {
					r.Fields = append(r.Fields, o1.FieldValue{Name: name, Value: kid()})
				}
				return r
			})
		slices.Reverse(forms) // rapid favours the first choices
	}
	return forms[rapid.IntRange(0, len(forms)-1).Draw(t, "form")]()
}

// anyDef draws a definition that has an encoding but need not typecheck.
func anyDef(t *rapid.T) o1.Def {
	if rapid.IntRange(0, 4).Draw(t, "kind") == 4 {
		return &o1.Data{TypeVars: anyIndex(t), Ctors: some(t, func() []o1.Type { return anyTypes(t, 2) })}
	}
	return &o1.Func{TypeVars: anyIndex(t), Type: anyType(t, 2), Body: anyTerm(t, 3), Props: some(t, func() o1.Prop {
		return o1.Prop{Binders: anyTypes(t, 1), Body: anyTerm(t, 2)}
	})}
}

var sameNumbers = cmp.Options{
	cmp.Comparer(func(a, b *big.Int) bool { return a.Cmp(b) == 0 }),
	cmp.Comparer(func(a, b *big.Rat) bool { return a.Cmp(b) == 0 }),
	cmp.Comparer(func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }),
}

func TestDecodeUndoesEncode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		def := anyDef(t)
		b, err := o1.Encode(def)
		if err != nil {
			t.Fatal(err)
		}
		got, err := o1.Decode(b)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(def, got, sameNumbers); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestDamagedBytesAreRefusedOrCanonical(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b, err := o1.Encode(anyDef(t))
		if err != nil {
			t.Fatal(err)
		}
		if cut := rapid.IntRange(0, len(b)-1).Draw(t, "cut"); reencodes(t, b[:cut]) {
			t.Fatalf("accepted the first %d bytes of %x", cut, b)
		}
		value := rapid.Byte().Draw(t, "value")
		for i := range b {
			damaged := slices.Clone(b)
			damaged[i] = value
			reencodes(t, damaged)
		}
	})
}

func FuzzDecode(f *testing.F) {
	for seed := range 20 {
		b, err := o1.Encode(rapid.Custom(anyDef).Example(seed))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(b)
	}
	f.Fuzz(func(t *testing.T, b []byte) { reencodes(t, b) })
}
