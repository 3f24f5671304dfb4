//go:build unix

package ingo

import (
	"encoding/base64"
	"encoding/hex"
	"math/rand"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// An input has n of each kind of thing.
type input struct {
	xs, negative, bytes       []int64
	rows                      []Row
	words                     []string
	text, spaces, hex, base64 string
	zeros                     string
	table                     OrdMap[int64, int64]
}

func newInput(n int) *input {
	in := &input{text: strings.Repeat("ab,é", n/4), spaces: strings.Repeat(" ", n/2), zeros: strings.Repeat("0", n)}
	for i, x := range rand.New(rand.NewSource(1)).Perm(n) {
		in.xs, in.negative = append(in.xs, int64(x+5)), append(in.negative, int64(-x))
		in.rows, in.words = append(in.rows, Row{Key: int64(x), Place: int64(i)}), append(in.words, strconv.Itoa(x))
	}
	in.bytes, in.table = widen([]byte(in.text)), must(Table(in.xs))
	in.hex, in.base64 = hex.EncodeToString([]byte(in.text)), base64.StdEncoding.EncodeToString([]byte(in.text))
	return in
}

// cpuTime is this process's, which a busy machine does not stretch.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkGrowth gives how many times longer each function takes on 32 times the input.
// Linear is 32, n log n is about 45, logarithmic is under 2, and quadratic is 1,024.
func BenchmarkGrowth(b *testing.B) {
	const n = 1 << 12
	small, large := newInput(n), newInput(32*n)
	for _, work := range []struct {
		name string
		do   func(*input)
	}{
		{"reverse", func(in *input) { must(Reversed(in.xs)) }},
		{"find", func(in *input) { must(FirstSmall(in.xs)) }},
		{"index-of", func(in *input) { must(PlaceOf(in.xs[len(in.xs)-1], in.xs)) }},
		{"last", func(in *input) { must(Final(in.xs)) }},
		{"minimum", func(in *input) { must(Minimum(in.xs)) }},
		{"partition", func(in *input) { must(SmallAndLarge(in.xs)) }},
		{"flat-map", func(in *input) { must(Doubled(in.xs)) }},
		{"take-while", func(in *input) { must(SmallFront(in.negative)) }},
		{"drop-while", func(in *input) { must(PastSmallFront(in.negative)) }},
		{"sort", func(in *input) { must(Sort(in.xs)) }},
		{"sort-by", func(in *input) { must(ByKey(in.rows)) }},
		{"sort-with", func(in *input) { must(BySpelling(in.words)) }},
		{"ordmap-lookup", func(in *input) { must(Fetch(5, in.table)) }},
		{"ordmap-insert", func(in *input) { must(Store(0, 0, in.table)) }},
		{"ordmap-remove", func(in *input) { must(Erase(5, in.table)) }},
		{"ordmap-from-list", func(in *input) { must(Table(in.xs)) }},
		{"ordmap-keys", func(in *input) { must(Keys(in.table)) }},
		{"ordset-from-list", func(in *input) { must(Vocabulary(in.words)) }},
		{"str-compare", func(in *input) { must(StrCompare(in.text, in.text)) }},
		{"str-contains", func(in *input) { must(StrContains("abc", in.text)) }},
		{"str-split", func(in *input) { must(StrSplit(",", in.text)) }},
		{"str-split-once", func(in *input) { must(StrSplit(";", in.text)) }},
		{"str-trim", func(in *input) { must(StrTrim(in.spaces + in.text + in.spaces)) }},
		{"str-upper", func(in *input) { must(StrUpper(in.text)) }},
		{"str-to-int", func(in *input) { must(StrToInt(in.zeros)) }},
		{"utf8-encode", func(in *input) { must(UTF8Encode(in.text)) }},
		{"utf8-decode", func(in *input) { must(UTF8Decode(in.bytes)) }},
		{"hex-encode", func(in *input) { must(HexEncode(in.bytes)) }},
		{"hex-decode", func(in *input) { must(HexDecode(in.hex)) }},
		{"base64-encode", func(in *input) { must(Base64Encode(in.bytes)) }},
		{"base64-decode", func(in *input) { must(Base64Decode(in.base64)) }},
		{"pow", func(in *input) { must(Pow(-1, int64(len(in.xs)))) }},
		{"dedupe", func(in *input) { must(Distinct(in.xs)) }},
		{"dedupe-words", func(in *input) { must(DistinctWords(in.words)) }},
	} {
		b.Run(work.name, func(b *testing.B) {
			// The fastest of several runs is the one that other work disturbed least.
			fastest := func(in *input) float64 {
				best, calls := time.Hour, 1
				for runs := 0; runs < 3; {
					start := cpuTime()
					for range calls {
						work.do(in)
					}
					if took := cpuTime() - start; took < 2*time.Millisecond {
						best, calls, runs = time.Hour, 2*calls, 0
					} else {
						best, runs = min(best, took), runs+1
					}
				}
				return float64(best) / float64(calls)
			}
			short, long := fastest(small), fastest(large)
			b.ReportMetric(long, "ns/op")
			b.ReportMetric(long/short, "growth")
		})
	}
}
