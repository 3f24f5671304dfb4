// Mutants breaks each guarantee of the kernel on purpose, and requires a named
// test to notice. The rows are in table/. Run it from the top of the
// repository, as `make mutants` does; docs/testing.md has the rest.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
)

func main() {
	only := flag.String("run", "", "only the rows whose guarantee, file or test matches this `regexp`")
	shares := flag.Uint("shares", 1, "deal the rows into this `many` shares, and run one")
	turn := flag.Uint("turn", 0, "which share, modulo their `number`")
	flag.Parse()
	if err := mutate(*only, *shares, *turn); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func mutate(only string, shares, turn uint) error {
	pattern, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	rows, err := readTable(table)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	return run(ctx, os.Stdout, ".", choose(rows, pattern, max(shares, 1), turn))
}
