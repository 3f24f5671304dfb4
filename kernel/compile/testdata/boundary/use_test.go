package generated

import (
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

func ok[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

func fail[T any](_ T, err error) error { return err }

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestIntegersNeverWrap(t *testing.T) {
	equal(t, ok(Mean(math.MaxInt64, math.MaxInt64-2)), math.MaxInt64-1)
	equal(t, ok(Cost(Line{Qty: 3, UnitPrice: Cents(250)})), 750)
}

func TestErrors(t *testing.T) {
	mine := errors.New("mine")
	node := &Node[int]{F1: &Leaf[int]{}, F3: &Leaf[int]{}}
	for i, tt := range []struct{ got, want error }{
		{fail(Ratio(1, 0)), ErrFault},
		{fail(Ratio(math.MinInt64, -1)), ErrResult},
		{fail(Char(0xD800)), ErrResult},
		{fail(Char(1<<32 + 'a')), ErrResult},
		{fail(IsHigh([]Level{Low, 7})), ErrArgument},
		{fail(Holds(nil, 1)), ErrArgument},
		{fail(Holds(&Not{}, 1)), ErrArgument},
		{fail(Holds((*Above)(nil), 1)), ErrArgument},
		{fail(PassOn(Account{Rule: &Always{}})), ErrArgument},
		{fail(Links(nil)), ErrArgument},
		{fail(Put[int](nil, 1, node)), ErrArgument},
		{fail(Put[int](func(int) (int64, error) { return 0, mine }, 1, node)), mine},
		{fail(Put[int](func(int) (int64, error) { panic("mine") }, 1, node)), ErrArgument},
		{fail(WithAdder(func(f func(int64) (int64, error)) (int64, error) { return f(0) })), ErrFault},
	} {
		if !errors.Is(tt.got, tt.want) {
			t.Errorf("case %d: got %v, want %v", i, tt.got, tt.want)
		}
	}
}

func TestText(t *testing.T) {
	equal(t, ok(Codes("é\xff")), []int64{0xE9, 0xDCFF})
	equal(t, ok(Shout("caf\xe9 \xa9\xc3")), "caf\xe9 \xa9\xc3!")
	equal(t, ok(Char(0xDCA9)), "\xa9")
	equal(t, ok(Starts("\xc3", "é")), false)
}

func TestThereIsOneNaN(t *testing.T) {
	equal(t, math.Float64bits(ok(Nan(math.Inf(1)))), 0x7FF8<<48)
}

func TestArgumentsAreNeitherChangedNorKept(t *testing.T) {
	array := []int64{1, 2, 3}
	pushed, skipped, planted := ok(Push(9, array[1:])), ok(Skip(0, [][]int64{array})), ok(Plant(array))
	lookup, share := ok(LookupIn(array)).Value, big.NewRat(1, 2)
	account := ok(PassOn(Account{Rule: &Always{}, Share: share}))
	equal(t, ok(ReplaceHeads(array, 3)), []int64{4, 2, 3})
	equal(t, ok(Flip(array)), []int64{3, 2, 1})
	equal(t, array, []int64{1, 2, 3})
	clear(array)
	share.SetInt64(0)
	equal(t, pushed, []int64{9, 2, 3})
	equal(t, skipped, [][]int64{{1, 2, 3}})
	equal(t, planted.(*Node[[]int64]).F2, []int64{1, 2, 3})
	equal(t, ok(lookup(2)), true)
	equal(t, account.Share.String(), "1/2")

	clear(ok(Primes()))
	equal(t, ok(Primes()), []int64{2, 3, 5})
}

func TestTreesAreSharedAndNotChanged(t *testing.T) {
	type user struct{ id int64 }
	key := func(u user) (int64, error) { return u.id, nil }
	old := ok(Put(key, user{1}, ok(Put[user](key, user{5}, &Leaf[user]{})))).(*Node[user])
	for _, id := range []int64{9, math.MaxInt64} { // the second overflows
		grown := ok(Put[user](key, user{id}, old)).(*Node[user])
		if grown.F1 != old.F1 || grown.F3.(*Node[user]).F2.id != id {
			t.Errorf("adding %d copied the left subtree, or lost the value", id)
		}
		equal[Tree[user]](t, old.F3, &Leaf[user]{})
	}
}

func TestGenerics(t *testing.T) {
	type point struct{ x, y int }
	equal(t, ok(Has("b", []string{"a", "b"})), true)
	equal(t, ok(Has(point{1, 2}, []point{{1, 3}})), false)
	equal(t, ok(Has(math.NaN(), []float64{math.NaN()})), true)
	equal(t, ok(Has[Rule](&Above{1}, []Rule{&Always{}, &Above{1}})), true)
	equal(t, ok(DepthOf(1000, "x")), 1000)
	equal(t, ok(Links(&Chain{F2: Some(&Chain{})})), 2)
}

func TestJSON(t *testing.T) {
	const text = `{"lines":[{"note":null,"qty":1,"unit-price":2},{"note":"é","qty":0,"unit-price":0}],` +
		`"rule":{"Not":{"Named":{"level":"High","name":"x"}}},"share":"3/4"}`
	var account Account
	ok(0, json.Unmarshal([]byte(text), &account))
	equal[Rule](t, account.Rule, &Not{&Named{Level: High, Name: "x"}})
	equal(t, string(ok(json.Marshal(account))), text)
	equal(t, string(ok(json.Marshal([]any{&Always{}, &Between{1, 2}, Low, ok(Checked(1)), ok(Checked(-1))}))),
		`["Always",{"Between":[1,2]},"Low",{"Ok":{"Some":null}},{"Err":"negative"}]`)
	equal[Tree[string]](t, ok(UnmarshalTree[string]([]byte(`{"Node":["Leaf","a","Leaf"]}`))), &Node[string]{&Leaf[string]{}, "a", &Leaf[string]{}})
	equal(t, Level(7).String(), "Level(7)")

	for bad, want := range map[string]string{
		strings.Replace(text, `"qty":1`, `"qty":1.5`, 1):       "lines[0].qty: want an integer",
		strings.Replace(text, `"qty":1,`, ``, 1):               `lines[0]: the field "qty" is missing`,
		strings.Replace(text, `"qty":1`, `"qty":1,"Qty":2`, 1): `lines[0]: unknown fields ["Qty"]`,
		strings.Replace(text, `"qty":1`, `"qty":1,"qty":2`, 1): `the field "qty" is repeated`,
		strings.Replace(text, `High`, `Top`, 1):                `rule.Not.Named.level: want one of ["Low" "High"]`,
	} {
		if err := json.Unmarshal([]byte(bad), &account); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// Any of these would run for hours if Cons, tail or reverse took linear time.
func TestAMillionElements(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(64 << 20))
	const n = 1_000_000
	xs := make([]int64, n)
	for i := range xs {
		xs[i] = int64(i)
	}
	equal(t, ok(Alternate(xs)), -n/2)
	equal(t, ok(Flip(xs))[0], n-1)
	equal(t, ok(FlipWidely(xs[:n/5]))[0], n/5-1) // in the interpreter
	equal(t, ok(SpinesEqual(xs)), true)
	equal(t, ok(Spine(append(slices.Clone(xs[:n/10]), 1<<40))).(*Node[int64]).F2, 0)
	equal(t, ok(ComposeAll(xs)), n*(n-1)/2)
	equal(t, ok(ReplaceHeads(xs, n))[0], n)
	equal(t, ok(ManyHeads(xs[:n/5])), Some[int64](n/5-8))
	equal(t, ok(Buckets(xs)), []int64{n, n, n, n, n, n})
	equal(t, ok(TwoTexts(xs)), Pair[string, string]{strings.Repeat("a", n), strings.Repeat("é", n)})
	equal(t, len(ok(Shout(strings.Repeat("é", n)))), 2*n+1)
}

func TestRecursionWithNoEnd(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(64 << 20))
	loop := &Not{}
	loop.Value = loop
	for i, err := range []error{fail(Sink(1)), fail(Holds(loop, 1)), fail(Swell("a")), fail(CountFrom(0)), fail(Riffled(24, []int64{1, 2, 3}))} {
		if !errors.Is(err, ErrLimit) {
			t.Errorf("case %d: got %v, want ErrLimit", i, err)
		}
	}
}

func TestManyGoroutines(t *testing.T) {
	shared := []int64{1, 2, 3}
	var group sync.WaitGroup
	for i := range int64(16) {
		group.Add(1)
		go func() {
			defer group.Done()
			for range 1000 {
				equal(t, ok(ReplaceHeads(shared, i)), []int64{1 + i, 2, 3})
				equal(t, ok(Mean(math.MaxInt64-i, math.MaxInt64-i)), math.MaxInt64-i)
			}
		}()
	}
	group.Wait()
}
