package o1_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/oath/oath/internal/dev/testenv/modeltest"
	"github.com/oath/oath/o1"
)

// These tests pin Encode and Decode to fixtures/models/encoding.

// A token is the model's Token. A Go type for a constructor has its name.
type (
	token  interface{}
	Byte   struct{ Value byte }
	Count  struct{ Value int }
	Number struct{ Value *big.Int }
	Text   struct{ Value []byte }
	Digest struct{ Value []byte }
	Word   struct{ Value []byte }
)

// tokens lists what a definition, or a part of one, holds in the order of SPEC §1.2.
// It spells out the tags, so as to share nothing with the encoder.
func tokens(parts ...any) (all []token) {
	for _, part := range parts {
		all = append(all, tokensOf(part)...)
	}
	return all
}

func counted[X any](xs []X) []token {
	all := []token{&Count{len(xs)}}
	for _, x := range xs {
		all = append(all, tokensOf(x)...)
	}
	return all
}

func tokensOf(part any) []token {
	type tag = byte
	switch x := part.(type) {
	case []token:
		return x
	case tag:
		return []token{&Byte{x}}
	case int:
		return []token{&Count{x}}
	case *big.Int:
		return []token{&Number{x}}
	case string:
		return []token{&Text{[]byte(x)}}
	case o1.ID:
		return []token{&Digest{x[:]}}
	case []o1.Type:
		return counted(x)
	case []o1.Term:
		return counted(x)
	case *o1.Data:
		return tokens(tag('O'), tag('1'), tag(1), x.TypeVars, counted(x.Ctors))
	case *o1.Func:
		return tokens(tag('O'), tag('1'), tag(2), x.TypeVars, x.Type, x.Body, counted(x.Props))
	case o1.Prop:
		return tokens(x.Binders, x.Body)
	case o1.Basic:
		return tokens(map[string]tag{"Int": 1, "Bool": 2, "Rat": 9, "Float": 10}[x.String()])
	case o1.TypeVar:
		return tokens(tag(4), int(x))
	case *o1.FunType:
		return tokens(tag(5), x.Dom, x.Cod)
	case *o1.DataType:
		return tokens(tag(6), x.ID, x.Args)
	case *o1.RecType:
		return tokens(tag(7), x.Args)
	case *o1.RecordType:
		return tokens(tag(8), counted(x.Fields))
	case o1.FieldType:
		return tokens(x.Name, x.Type)
	case *o1.Var:
		return tokens(tag(0x10), x.Index)
	case *o1.Int:
		return tokens(tag(0x11), x.Value)
	case *o1.Bool:
		return tokens(tag(0x12), map[bool]tag{true: 1}[x.Value])
	case *o1.Lam:
		return tokens(tag(0x14), x.Param, x.Body)
	case *o1.App:
		return tokens(tag(0x15), x.Fn, x.Arg)
	case *o1.Let:
		return tokens(tag(0x16), x.Type, x.Bound, x.Body)
	case *o1.If:
		return tokens(tag(0x17), x.Cond, x.Then, x.Else)
	case *o1.Prim:
		return tokens(tag(0x18), string(x.Op), x.Args)
	case *o1.Ref:
		return tokens(tag(0x19), x.ID, x.TypeArgs)
	case *o1.Self:
		return tokens(tag(0x1A), x.TypeArgs)
	case *o1.Ctor:
		return tokens(tag(0x1B), x.Data, x.Index, x.TypeArgs, x.Args)
	case *o1.Match:
		return tokens(tag(0x1C), x.Data, x.Scrutinee, x.Arms)
	case *o1.Record:
		return tokens(tag(0x1D), counted(x.Fields))
	case o1.FieldValue:
		return tokens(x.Name, x.Value)
	case *o1.Field:
		return tokens(tag(0x1E), x.Record, x.Name)
	case *o1.Rat:
		return tokens(tag(0x1F), x.Value.Num(), x.Value.Denom())
	case *o1.Float:
		return append(tokens(tag(0x20)), &Word{binary.BigEndian.AppendUint64(nil, math.Float64bits(x.Value))})
	}
	panic(fmt.Sprintf("no tokens for a %T", part))
}

type model struct {
	isObject func([]token) (bool, error)
	write    func(token) ([]byte, error)
	encode   func([]token) ([]byte, error)
	decode   func([]byte) (*[]token, error)
}

func loadModel(t *testing.T) model {
	p, variants := modeltest.Load(t, "encoding"), []any{&Byte{}, &Count{}, &Number{}, &Text{}, &Digest{}, &Word{}}
	return model{
		isObject: modeltest.Bind[func([]token) (bool, error)](t, p, "is-object", variants...),
		write:    modeltest.Bind[func(token) ([]byte, error)](t, p, "write", variants...),
		encode:   modeltest.Bind[func([]token) ([]byte, error)](t, p, "encode", variants...),
		decode:   modeltest.Bind[func([]byte) (*[]token, error)](t, p, "decode", variants...),
	}
}

func must[X any](x X, err error) X {
	if err != nil {
		panic(err)
	}
	return x
}

func TestEncodeAgreesWithTheModel(t *testing.T) {
	m, reached := loadModel(t), modeltest.Tally{}
	rapid.Check(t, func(t *rapid.T) {
		def := anyDef(t)
		ts := tokens(def)
		for _, tok := range ts {
			reached[fmt.Sprintf("%T", tok)]++
		}
		got, err := o1.Encode(def)
		if want := must(m.encode(ts)); err != nil || !must(m.isObject(ts)) || !bytes.Equal(got, want) {
			t.Fatalf("Encode gives %x (%v), and the model %x", got, err, want)
		}
		if refusal := m.decodesAlike(t, got); refusal != "" {
			t.Fatalf("both refuse %x: %s", got, refusal)
		}
	})
	reached.Require(t, "*o1_test.Byte", "*o1_test.Count", "*o1_test.Number", "*o1_test.Text", "*o1_test.Digest", "*o1_test.Word")
}

// decodesAlike requires that Decode and the model read the same from b, or that both
// refuse it. In that case it returns Decode's reason.
func (m model) decodesAlike(t *rapid.T, b []byte) (refusal string) {
	def, err := o1.Decode(b)
	want := must(m.decode(b))
	if malformed := (*o1.FormatError)(nil); errors.As(err, &malformed) && want == nil {
		refusal, _, _ = strings.Cut(malformed.Reason, " 0x")
		return refusal
	}
	if err != nil || want == nil {
		t.Fatalf("%x: Decode says %v, but accepted by the model: %v", b, err, want != nil)
	}
	if diff := cmp.Diff(*want, tokens(def), sameNumbers, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%x (-model +Decode):\n%s", b, diff)
	}
	return ""
}

// nearMisses returns bytes that might pass for the token at the end of ts, which
// are what random damage would seldom hit.
func (m model) nearMisses(ts []token) (misses [][]byte) {
	last := ts[len(ts)-1]
	var others []token
	switch tok := last.(type) {
	case *Byte:
		others = []token{&Byte{tok.Value + 1}, &Byte{tok.Value - 1}, &Byte{2}}
	case *Count:
		others = []token{&Count{tok.Value + 1}, &Count{max(tok.Value-1, 0)}, &Count{1 << 24}, &Count{1<<24 + 1}}
	case *Number:
		others = []token{&Number{new(big.Int)}, &Number{new(big.Int).Neg(tok.Value)}, &Number{new(big.Int).Mul(tok.Value, big.NewInt(30))}}
		padded := must(m.write(&Text{append([]byte{0}, tok.Value.Bytes()...)}))
		misses = [][]byte{append([]byte{0}, padded...), {1, 0, 0, 0, 0}, {2, 0, 0, 0, 1, 7}}
	case *Text:
		others = []token{&Text{}, &Text{[]byte{255, 255}}}
		for _, earlier := range slices.Backward(ts[:len(ts)-1]) {
			if name, ok := earlier.(*Text); ok {
				others = append(others, name)
				break
			}
		}
	case *Digest:
		misses = [][]byte{tok.Value[1:]}
	case *Word:
		for _, bits := range []uint64{0x7FF0 << 48, 0x7FF0<<48 + 1, 0x7FF8 << 48, 0x7FF8<<48 + 1, 0xFFF0 << 48, 0xFFF8 << 48, 1 << 63} {
			others = append(others, &Word{binary.BigEndian.AppendUint64(nil, bits)})
		}
	}
	for _, other := range others {
		misses = append(misses, must(m.write(other)))
	}
	return misses
}

func TestDecodeAgreesWithTheModel(t *testing.T) {
	m, reached := loadModel(t), modeltest.Tally{}
	rapid.Check(t, func(t *rapid.T) {
		// Every token of a small definition, in turn.
		ts := tokens(constant(anyTerm(t, rapid.IntRange(0, 1).Draw(t, "depth"))))
		written := make([][]byte, len(ts))
		for i, tok := range ts {
			written[i] = must(m.write(tok))
		}
		for i := range ts {
			for _, miss := range m.nearMisses(ts[:i+1]) {
				reached[m.decodesAlike(t, slices.Concat(slices.Concat(written[:i]...), miss, slices.Concat(written[i+1:]...)))]++
			}
		}
		// Any bytes, anywhere in a large one.
		b := must(o1.Encode(anyDef(t)))
		at := rapid.IntRange(0, len(b)-1).Draw(t, "at")
		noise := rapid.SliceOfN(rapid.Byte(), 1, 3).Draw(t, "noise")
		for _, damaged := range [][]byte{
			b[:at],
			slices.Concat(b, noise),
			slices.Concat(b[:at], noise, b[at:]),
			slices.Concat(b[:at], noise[:1], b[at+1:]),
		} {
			reached[m.decodesAlike(t, damaged)]++
		}
	})
	reached.Require(t, "", `it does not start with "O1"`, "it ends early", "trailing bytes",
		"unknown definition tag", "unknown type tag", "unknown term tag", "count or index out of range",
		"a bool or sign byte is neither 0 nor 1", "an integer has a leading zero byte", "negative zero",
		"a rational's denominator is not positive", "a rational is not in lowest terms",
		"a NaN is not the canonical one", "record fields are not in strictly ascending order")
}
