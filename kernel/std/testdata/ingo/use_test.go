package ingo

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func must[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

func same[T any](t *rapid.T, what string, got, want T) {
	t.Helper()
	g, w := reflect.ValueOf(got), reflect.ValueOf(want)
	if bothEmpty := g.Kind() == reflect.Slice && g.Len()+w.Len() == 0; !bothEmpty && !reflect.DeepEqual(got, want) {
		t.Fatalf("%s is %#v, want %#v", what, got, want)
	}
}

func someIf[T any](ok bool, value func() T) Option[T] {
	if !ok {
		return Option[T]{}
	}
	return Some(value())
}

func widen(bytes []byte) []int64 {
	wide := make([]int64, len(bytes))
	for i, b := range bytes {
		wide[i] = int64(b)
	}
	return wide
}

func firstCopies[T comparable](xs []T) (kept []T) {
	for _, x := range xs {
		if !slices.Contains(kept, x) {
			kept = append(kept, x)
		}
	}
	return kept
}

func spelt(alphabet string, most int) *rapid.Generator[string] {
	return rapid.StringOfN(rapid.RuneFrom([]rune(alphabet)), 0, most, -1)
}

var ints = rapid.SliceOfN(rapid.Int64Range(-3, 40), 0, 80)

func TestLists(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		xs, x := ints.Draw(t, "xs"), rapid.Int64Range(0, 9).Draw(t, "x")
		before := slices.Clone(xs)
		small, large := func(n int64) bool { return n < 5 }, func(n int64) bool { return n >= 5 }
		found, place := slices.IndexFunc(xs, small), slices.Index(xs, x)
		same(t, "find", must(FirstSmall(xs)), someIf(found >= 0, func() int64 { return xs[found] }))
		same(t, "index-of", must(PlaceOf(x, xs)), someIf(place >= 0, func() int64 { return int64(place) }))
		same(t, "last", must(Final(xs)), someIf(len(xs) > 0, func() int64 { return xs[len(xs)-1] }))
		same(t, "minimum", must(Minimum(xs)), someIf(len(xs) > 0, func() int64 { return slices.Min(xs) }))
		same(t, "maximum", must(Maximum(xs)), someIf(len(xs) > 0, func() int64 { return slices.Max(xs) }))
		parts := must(SmallAndLarge(xs))
		same(t, "partition's first", parts.First, slices.DeleteFunc(slices.Clone(xs), large))
		same(t, "partition's second", parts.Second, slices.DeleteFunc(slices.Clone(xs), small))
		front := slices.IndexFunc(append(slices.Clone(xs), 5), large)
		same(t, "take-while", must(SmallFront(xs)), xs[:front])
		same(t, "drop-while", must(PastSmallFront(xs)), xs[front:])
		var twice, backward []int64
		for _, x := range xs {
			twice, backward = append(twice, x, x), slices.Insert(backward, 0, x)
		}
		same(t, "flat-map", must(Doubled(xs)), twice)
		same(t, "reverse", must(Reversed(xs)), backward)
		same(t, "dedupe", must(Distinct(xs)), firstCopies(xs))
		same(t, "sort", must(Sort(xs)), slices.Sorted(slices.Values(xs)))
		same(t, "is-sorted", must(IsSorted(xs)), slices.IsSorted(xs))
		rows := make([]Row, len(xs))
		for i, x := range xs {
			rows[i] = Row{Key: x % 7, Place: int64(i)}
		}
		got := must(ByKey(rows))
		slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(a.Key, b.Key) })
		same(t, "sort-by", got, rows)
		same(t, "the argument", xs, before)

		words := rapid.SliceOf(spelt("abé\uffff😀", 3)).Draw(t, "words")
		sorted := slices.Sorted(slices.Values(words))
		same(t, "dedupe", must(DistinctWords(words)), firstCopies(words))
		same(t, "sort-with", must(BySpelling(words)), sorted)
		same(t, "the set", must(Vocabulary(words)), slices.Compact(sorted))
	})
}

// A Go map would take the zeros for one key, and each NaN for a new one.
func TestDedupeComparesFloatsAsOathDoes(t *testing.T) {
	got := must(DistinctFloats([]float64{0, math.Copysign(0, -1), math.NaN(), math.NaN(), 0}))
	if len(got) != 3 || math.Signbit(got[0]) || !math.Signbit(got[1]) || !math.IsNaN(got[2]) {
		t.Error(got)
	}
}

func TestOrderedMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		start := ints.Draw(t, "start")
		first, want := must(Table(start)), map[int64]int64{}
		for _, x := range start {
			want[x] = x
		}
		m, firstKeys := first, slices.Sorted(maps.Keys(want))
		for i, step := range rapid.SliceOf(rapid.Int64Range(-40, 40)).Draw(t, "steps") {
			key := max(step, -step)
			value, had := want[key]
			same(t, "lookup", must(Fetch(key, m)), Option[int64]{Value: value, Valid: had})
			if step < 0 {
				m = must(Erase(key, m))
				delete(want, key)
			} else {
				m, want[key] = must(Store(key, int64(i), m)), int64(i)
			}
			same(t, "keys", must(Keys(m)), slices.Sorted(maps.Keys(want)))
			same(t, "size", must(Size(m)), int64(len(want)))
		}
		same(t, "the first version's keys", must(Keys(first)), firstKeys)
	})
}

func TestArithmetic(t *testing.T) {
	operand := rapid.OneOf(rapid.Int64Range(-12, 12), rapid.Int64Range(math.MinInt64+1, math.MaxInt64))
	rapid.Check(t, func(t *rapid.T) {
		n, d := operand.Draw(t, "n"), operand.Filter(func(d int64) bool { return d != 0 }).Draw(t, "d")
		bigN, bigD, exact := big.NewInt(n), big.NewInt(d), big.NewRat(n, d)
		floor := func(x *big.Rat) int64 { return new(big.Int).Div(x.Num(), x.Denom()).Int64() }
		down, up := floor(exact), -floor(new(big.Rat).Neg(exact))
		away := must(strconv.ParseInt(exact.FloatString(0), 10, 64))
		even := away
		if exact.Denom().Cmp(big.NewInt(2)) == 0 {
			even = down + down&1
		}
		same(t, "div-euclid", must(DivEuclid(n, d)), new(big.Int).Div(bigN, bigD).Int64())
		same(t, "mod-euclid", must(ModEuclid(n, d)), new(big.Int).Mod(bigN, bigD).Int64())
		same(t, "div-floor and div-ceil", []int64{must(DivFloor(n, d)), must(DivCeil(n, d)), must(Ceil(exact))}, []int64{down, up, up})
		same(t, "mod-floor", must(ModFloor(n, d)), n-d*down)
		same(t, "rounding", []int64{must(DivRound(n, d)), must(Round(exact))}, []int64{away, away})
		same(t, "rounding to even", []int64{must(DivRoundEven(n, d)), must(RoundEven(exact))}, []int64{even, even})
		same(t, "gcd", must(Gcd(n, d)), new(big.Int).GCD(nil, nil, bigN, bigD).Int64())
		same(t, "clamp", must(Clamp(-5, 5, n)), min(max(n, -5), 5))
		exponent := rapid.Int64Range(-1, 70).Draw(t, "exponent")
		power, err := Pow(n, exponent)
		want := new(big.Int).Exp(bigN, big.NewInt(exponent), nil)
		same(t, "pow", someIf(err == nil, func() int64 { return power }), someIf(want.IsInt64(), want.Int64))
		same(t, "int-to-str", must(IntToStr(n)), strconv.FormatInt(n, 10))
		text := spelt("0189+-_ ", 5).Draw(t, "text")
		read, err := strconv.ParseInt(text, 10, 64)
		same(t, "str-to-int", must(StrToInt(text)), Option[int64]{Value: read, Valid: err == nil})
	})
}

func TestStrings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, part := spelt("ab,é", 12).Draw(t, "s"), spelt("ab,é", 3).Draw(t, "part")
		same(t, "str-split", must(StrSplit(part, s)), strings.Split(s, part))
		same(t, "str-contains", must(StrContains(part, s)), strings.Contains(s, part))
		same(t, "str-compare", must(StrCompare(s, part)), int64(strings.Compare(s, part)))
		s = spelt(" \t\r\n\u00a0\u200b\u3000@AZ[`az{éÉ", 8).Draw(t, "spaced")
		same(t, "str-trim", must(StrTrim(s)), strings.TrimSpace(s))
		same(t, "str-trim-start", must(StrTrimStart(s)), strings.TrimLeftFunc(s, unicode.IsSpace))
		same(t, "str-trim-end", must(StrTrimEnd(s)), strings.TrimRightFunc(s, unicode.IsSpace))
		inASCII := func(change func(rune) rune) string {
			return strings.Map(func(r rune) rune {
				if r >= utf8.RuneSelf {
					return r
				}
				return change(r)
			}, s)
		}
		same(t, "str-upper", must(StrUpper(s)), inASCII(unicode.ToUpper))
		same(t, "str-lower", must(StrLower(s)), inASCII(unicode.ToLower))
	})
	for r := range rune(unicode.MaxRune + 2) {
		if must(IsSpace(int64(r))) != unicode.IsSpace(r) || must(IsScalar(int64(r))) != utf8.ValidRune(r) {
			t.Errorf("is-space or is-scalar is wrong of %U", r)
		}
	}
}

func TestCodecs(t *testing.T) {
	edges := rapid.SampledFrom([]byte{0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc1, 0xc2, 0xdf, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xf5})
	valid := rapid.Map(rapid.String(), func(s string) []byte { return []byte(s) })
	rapid.Check(t, func(t *rapid.T) {
		bytes := rapid.OneOf(rapid.SliceOf(rapid.Byte()), rapid.SliceOfN(edges, 1, 4), valid).Draw(t, "bytes")
		wide := widen(bytes)
		same(t, "utf8-encode", must(UTF8Encode(string(bytes))), wide)
		same(t, "utf8-decode", must(UTF8Decode(wide)), someIf(utf8.Valid(bytes), func() string { return string(bytes) }))
		same(t, "hex-encode", must(HexEncode(wide)), hex.EncodeToString(bytes))
		same(t, "base64-encode", must(Base64Encode(wide)), base64.StdEncoding.EncodeToString(bytes))

		s := rapid.OneOf(spelt("09afAFg", 4), rapid.Just(hex.EncodeToString(bytes))).Draw(t, "hex")
		read, err := hex.DecodeString(s)
		same(t, "hex-decode", must(HexDecode(s)), someIf(err == nil, func() []int64 { return widen(read) }))
		s = rapid.OneOf(spelt("AQw/+9=-", 8), rapid.Just(base64.StdEncoding.EncodeToString(bytes))).Draw(t, "base64")
		read, err = base64.StdEncoding.Strict().DecodeString(s)
		same(t, "base64-decode", must(Base64Decode(s)), someIf(err == nil, func() []int64 { return widen(read) }))
	})
}
