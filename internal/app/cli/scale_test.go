package cli_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
)

// BenchmarkScale runs the built command on stores of 100 to 100,000 definitions,
// a tenth of them datatypes, with ten journal entries for each. It reports the
// median CPU time of a process, and its ratio to the same command in the
// smallest store, run turn about with it.
func BenchmarkScale(b *testing.B) {
	program := filepath.Join(b.TempDir(), "oath")
	build := exec.Command("go", "build", "-o", program, "./cmd/oath")
	build.Dir, build.Env = testenv.Root(b), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	cpu := func(s scratchStore, stdin string, args ...string) time.Duration {
		cmd := s.command(stdin, args...)
		cmd.Path, cmd.Stderr = program, os.Stderr
		if err := cmd.Run(); err != nil {
			s.Fatalf("oath %v: %v", args, err)
		}
		return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	fill := func(b *testing.B, n int) (scratchStore, time.Duration) {
		s := newScratchStore(b)
		took := cpu(s, library(n), "put", "-")
		repeatEntries(s, 9)
		return s, took
	}
	small, _ := fill(b, 100)
	fresh := 0
	commands := []struct {
		name string
		run  func(scratchStore) time.Duration
	}{
		{"get", func(s scratchStore) time.Duration { return cpu(s, "", "get", "d12") }},
		{"context", func(s scratchStore) time.Duration { return cpu(s, "", "context", "d12") }},
		{"dependents", func(s scratchStore) time.Duration { return cpu(s, "", "dependents", "d11") }},
		{"put-again", func(s scratchStore) time.Duration { return cpu(s, function(12), "put", "-") }},
		{"put-new", func(s scratchStore) time.Duration { // with the rewrite of names.json
			fresh++
			return cpu(s, fmt.Sprintf("(defn new%d [] [] Int (d2 (C0 {f0 %d})))", fresh, fresh), "put", "-")
		}},
	}
	for _, n := range []int{1_000, 10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			large, took := fill(b, n)
			fmt.Printf("one put of %d definitions: %v of CPU for each\n", n, took/time.Duration(n))
			for _, c := range commands {
				b.Run(c.name, func(b *testing.B) {
					var base, cost []time.Duration
					for b.Loop() {
						base, cost = append(base, c.run(small)), append(cost, c.run(large))
					}
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(median(cost)*1000, "cpu-ms")
					b.ReportMetric(median(cost)/median(base), "times-100")
				})
			}
		})
	}
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds()
}

// library returns n definitions in groups of ten: a datatype, and nine functions
// on it of which each calls the one before.
func library(n int) string {
	var b strings.Builder
	for i := range n {
		if i%10 == 0 {
			fmt.Fprintf(&b, "(data d%d [] (C%[1]d {f%[1]d Int}))\n", i)
		} else {
			b.WriteString(function(i))
		}
	}
	return b.String()
}

func function(i int) string {
	group, body := i-i%10, fmt.Sprintf("(+ 1 (d%d x))", i-1)
	if i%10 == 1 {
		body = fmt.Sprintf("(match x ((C%d r) (. r f%[1]d)))", group)
	}
	return fmt.Sprintf("(defn d%d [] [(x d%d)] Int %s (prop same [(x d%[2]d)] (== (d%[1]d x) (d%[1]d x))))\n", i, group, body)
}

// repeatEntries journals each name's put again, some number of times.
func repeatEntries(s scratchStore, times int) {
	st, err := store.Open(s.path(""))
	if err != nil {
		s.Fatal(err)
	}
	var entries []journal.Entry
	for record, err := range journal.Records(s.Context(), bytes.NewReader(testenv.ReadFile(s, s.path("log.jsonl")))) {
		if err != nil {
			s.Fatal(err)
		}
		record.Entry.Prev, record.Entry.Transition = record.Entry.Hash, journal.Unchanged
		entries = append(entries, *record.Entry)
	}
	for range times {
		if err := st.Update(s.Context(), func(tx *store.Tx) error {
			for _, e := range entries {
				if _, err := tx.Append(e); err != nil {
					return err
				}
			}
			return nil
		}); err != nil {
			s.Fatal(err)
		}
	}
}
