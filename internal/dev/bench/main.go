// Bench times whole processes of oath on put, mutate and prove, beside the
// reference kernel if OATH_REFERENCE names its binary. It is what `make bench`
// runs. It exits 1 if the two kernels record different results.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
)

type config struct {
	oath, reference string
	parts           []string
	corpora         []string
	runs            int
}

func main() {
	c := config{}
	flag.StringVar(&c.oath, "oath", filepath.Join("bin", "oath"), "our `binary`")
	flag.StringVar(&c.reference, "reference", os.Getenv("OATH_REFERENCE"), "the reference kernel's `binary`")
	flag.IntVar(&c.runs, "runs", 5, "how often to run oath; the median is shown (the reference runs once)")
	parts := flag.String("parts", strings.Join(allParts, ","), "what to measure")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: bench [flags] [FOLDER...]\nA folder holds sources and their order.txt. The default is the public corpus, ours, and the workloads.")
		flag.PrintDefaults()
	}
	flag.Parse()
	c.parts, c.corpora = strings.Split(*parts, ","), flag.Args()
	if len(c.corpora) == 0 {
		c.corpora = defaultCorpora()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, c, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func defaultCorpora() []string {
	ours := []string{filepath.Join("fixtures", "suite", "corpus"), filepath.Join("internal", "dev", "bench", "testdata", "workloads")}
	public := filepath.Join(cmp.Or(os.Getenv("OATH_SUITE"), filepath.Join("..", "shared", "reference")), "corpus")
	if _, err := os.Stat(public); err != nil {
		fmt.Fprintf(os.Stderr, "bench: skipping the public corpus (set OATH_SUITE): %v\n", err)
		return ours
	}
	return append([]string{public}, ours...)
}

func run(ctx context.Context, c config, out io.Writer) error {
	for _, part := range c.parts {
		if !slices.Contains(allParts, part) {
			return fmt.Errorf("unknown part %q; the parts are %s", part, strings.Join(allParts, ", "))
		}
	}
	scratch, err := os.MkdirTemp("", "oath-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	differences := 0
	for _, folder := range c.corpora {
		b := &bench{config: c, ctx: ctx, scratch: scratch, table: table{out}}
		if err := b.corpus(folder); err != nil {
			return err
		}
		differences += b.differences
	}
	if differences > 0 {
		return fmt.Errorf("the kernels differ on %d results", differences)
	}
	return nil
}
