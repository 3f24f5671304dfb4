// Tipbench runs `oath prove` on the TIP induction benchmarks, each problem in an
// empty store with a cold cache. It is what `make bench-tip` runs. It exits 1
// if a verdict is wrong or a problem ends in an error.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

type config struct {
	oath, dir string
	suites    []string
	only      *regexp.Regexp
	timeout   time.Duration
	parallel  int
}

func main() {
	c := config{only: regexp.MustCompile("")}
	flag.StringVar(&c.oath, "oath", filepath.Join("bin", "oath"), "the `binary` to run")
	flag.StringVar(&c.dir, "dir", filepath.Join("..", "shared", "tip"), "the `folder` that holds the suites")
	flag.DurationVar(&c.timeout, "timeout", 20*time.Second, "the limit for each problem")
	flag.IntVar(&c.parallel, "j", 1, "how many problems to run at once")
	flag.Func("only", "run just the problems whose names match this `regexp`", func(s string) (err error) {
		c.only, err = regexp.Compile(s)
		return err
	})
	suites := flag.String("suites", "isaplanner,prod,tip2015,"+nonTheorems, "the folders to run")
	flag.Parse()
	c.suites = strings.Split(*suites, ",")

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, c, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "tipbench:", err)
		os.Exit(1)
	}
}

// run prints a line for each problem, in order, and then the table.
func run(ctx context.Context, c config, out io.Writer) error {
	problems, err := findProblems(c)
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(max(c.parallel, 1))
	printed := make(chan struct{})
	close(printed)
	for _, p := range problems {
		before, done := printed, make(chan struct{})
		printed = done
		go func() {
			defer close(done)
			<-before
			<-p.ended
			fmt.Fprintln(out, p)
		}()
		group.Go(func() error {
			p.solve(ctx, c)
			return ctx.Err()
		})
	}
	err = group.Wait()
	if <-printed; err != nil {
		return err
	}
	return summarise(out, c.suites, problems)
}

func findProblems(c config) ([]*problem, error) {
	var problems []*problem
	for _, suite := range c.suites {
		files, err := os.ReadDir(filepath.Join(c.dir, suite))
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if name, ok := strings.CutSuffix(file.Name(), ".oath"); ok && c.only.MatchString(name) {
				problems = append(problems, &problem{suite: suite, name: name, ended: make(chan struct{})})
			}
		}
	}
	if len(problems) == 0 {
		return nil, fmt.Errorf("no problem in %s matches", c.dir)
	}
	return problems, nil
}
