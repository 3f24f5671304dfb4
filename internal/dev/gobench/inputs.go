package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"gobench/compiled"
)

var random = rand.New(rand.NewPCG(1, 2))

func oneOf[T any](choices ...T) T { return choices[random.IntN(len(choices))] }

func many[T any](n int, one func() T) []T {
	xs := make([]T, n)
	for i := range xs {
		xs[i] = one()
	}
	return xs
}

func below(n int64) func() int64 { return func() int64 { return random.Int64N(n) } }

func prose(words int) string {
	return strings.Join(many(words, func() string {
		return oneOf("the", "quick", "Invoice", "2024", "a%2Fb", "total:", "café", "payment", "x=1&y=2")
	}), " ")
}

func entry() compiled.Entry {
	return compiled.Entry{
		Kind:  oneOf(compiled.Deposit, compiled.Deposit, compiled.Withdrawal, compiled.Fee),
		Cents: random.Int64N(10000), Memo: "memo", Day: random.Int64N(365), Pending: random.IntN(10) == 0,
	}
}

// program returns one that never finds its stack too short, in both forms.
func program(n int) (ours []compiled.Instruction, theirs []instruction) {
	for height := 0; len(ours) < n; {
		in := instruction{oneOf[byte]('p', 'p', 'd', '+', '-', '-', 's'), random.Int64N(100)}
		if height < 2 {
			in.op = 'p'
		}
		height += map[byte]int{'p': 1, 'd': 1, '+': -1, '-': -1}[in.op]
		theirs, ours = append(theirs, in), append(ours, map[byte]compiled.Instruction{
			'p': &compiled.Push{Value: in.n}, 'd': &compiled.Dup{}, '+': &compiled.Plus{}, '-': &compiled.Minus{}, 's': &compiled.Swap{},
		}[in.op])
	}
	return ours, theirs
}

func expression(depth int) compiled.Expr {
	switch {
	case depth == 0:
		return oneOf[compiled.Expr](&compiled.Num{Value: random.Int64N(19) - 9}, &compiled.Var{Value: oneOf("width", "height", "depth")})
	case random.IntN(8) == 0:
		return &compiled.IfPositive{F1: expression(depth / 2), F2: expression(depth - 1), F3: expression(depth - 1)}
	case random.IntN(2) == 0:
		return &compiled.Add{F1: expression(depth - 1), F2: expression(depth - 1)}
	}
	return &compiled.Mul{F1: expression(depth - 1), F2: expression(depth - 1)}
}

// routing returns forty routes, and a request that only the last allows.
func routing() ([]compiled.Route, compiled.Request) {
	request := compiled.Request{Method: "GET", Path: "/api/v1/invoices/42/lines", Roles: []string{"staff", "billing"}}
	routes := many(39, func() compiled.Route {
		return compiled.Route{
			Method: oneOf("*", "GET", "PUT", "POST"), Roles: []string{"admin", oneOf("audit", "support")},
			Prefix: fmt.Sprintf("%s/%s", oneOf("/api/v1", "/api/v2", "/admin"), oneOf("invoices", "users", "orders")),
		}
	})
	return append(routes, compiled.Route{Method: "GET", Prefix: "/api/v1/invoices", Roles: []string{"billing"}, Allow: true}), request
}

func some[T any](x T, ok bool) compiled.Option[T] { return compiled.Option[T]{Value: x, Valid: ok} }

func workloads() []contest {
	routes, request := routing()
	entries, text, s, t := many(1000, entry), prose(200), prose(12), prose(12)
	keys, probes := many(2000, below(10000)), many(2000, below(10000))
	ours, theirs := program(1000)
	expr, variables := expression(9), scope{{First: "width", Second: 3}, {First: "height", Second: 5}, {First: "depth", Second: -7}}
	return []contest{
		between("Integer arithmetic", func() (int64, error) { return compiled.Arithmetic(500) }, func() int64 { return arithmetic(500) }),
		between("Rule matching on strings", func() (bool, error) { return compiled.Permitted(routes, request) }, func() bool { return permitted(routes, &request) }),
		between("A text codec", func() (compiled.Option[string], error) { return compiled.Recode(text) }, func() compiled.Option[string] { return some(recode(text)) }),
		between("A balanced tree", func() (int64, error) { return compiled.Common(keys, probes) }, func() int64 { return common(keys, probes) }),
		between("A fold over records", func() (compiled.Statement, error) { return compiled.Summarise(entries, 300) }, func() compiled.Statement { return summarise(entries, 300) }),
		between("A syntax tree", func() (compiled.Option[int64], error) { return compiled.Interpret(expr, variables) },
			func() compiled.Option[int64] { return some(variables.evaluate(foldConstants(expr))) }),
		between("A stack machine", func() (compiled.Option[int64], error) { return compiled.Run(ours) }, func() compiled.Option[int64] { return some(run(theirs)) }),
		between("Merge sort, against `slices.Sort`", func() ([]int64, error) { return compiled.Sorted(keys) }, func() []int64 { return sorted(keys) }),
		between("Edit distance", func() (int64, error) { return compiled.Distance(s, t) }, func() int64 { return distance(s, t) }),
	}
}
