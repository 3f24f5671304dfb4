package shorthand_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/oath/oath/o1"
)

func repeat(n int, item func(i int) string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(item(i))
	}
	return b.String()
}

// doubling returns a match of n+1 arms whose tree has 2^n leaves.
func doubling(n int) string {
	return fmt.Sprintf("(data T [] (T %s)) (defn f [] [(t T)] Int (match t %s (_ 0)))", strings.Repeat("Bool Bool ", n),
		repeat(n, func(i int) string {
			return fmt.Sprintf("((T %s true true %s) 1)", strings.Repeat("_ _ ", i), strings.Repeat("_ _ ", n-1-i))
		}))
}

func TestExponentialExpansionsAreRefused(t *testing.T) {
	for name, src := range map[string]string{
		"patterns":         doubling(60),
		"aliases":          "(type T0 Int)" + repeat(60, func(i int) string { return fmt.Sprintf("(type T%d {a T%d b T%[2]d})", i+1, i) }),
		"arms within arms": "(defn f [] [(xs (List Int))] Int " + strings.Repeat("(match xs ((list 0) 0) (_ ", 60) + "1" + strings.Repeat("))", 60) + ")",
	} {
		if _, err := load(src); !errors.As(err, new(*o1.LimitError)) {
			t.Errorf("%s: got %v, want a limit", name, err)
		}
	}
}

func TestLargeFormsThatExpandInProportionPass(t *testing.T) {
	const n = 20_000
	for name, src := range map[string]string{
		"patterns":  doubling(8),
		"literals":  "(defn f [] [(n Int)] Int (match n " + repeat(n, func(i int) string { return fmt.Sprintf("(%d %[1]d)", i) }) + " (_ 0)))",
		"operands":  "(defn f [] [] Int (+ " + strings.Repeat("1 ", n) + "))",
		"variables": "(defn f [] [(x Int)] Int (let [" + strings.Repeat("(x Int x)", n) + "] x))",
		"updates":   "(defn f [] [(r {a Int b Int})] {a Int b Int} " + strings.Repeat("(with ", n) + "r" + strings.Repeat(" a 1)", n) + ")",
		"steps":     "(type R {a Int}) (defn f [] [(r R)] R (let [" + strings.Repeat("(r R (with r a (+ (. r a) 1)))", n) + "] r))",
		"a list":    "(defn f [] [(xs (List Int))] Int (match xs ((list " + strings.Repeat("1 ", n/10) + ") 1) (_ 0)))",
		"an enum":   "(data E [] " + repeat(n, func(i int) string { return fmt.Sprintf("(C%d)", i) }) + ") (defn f [] [(e E)] Int (match e ((C7) 1) (_ 0)))",
	} {
		if _, err := load(src); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
