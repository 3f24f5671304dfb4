// Gobench times generated Go against the same work by hand, and against
// interpreters. It prints the tables of docs/go.md. Run it by `make bench-go`,
// which first compiles the workloads.
//
// It is a module of its own, to keep those interpreters out of the project's.
package main

import (
	"fmt"
	"log"
	"math"
	"reflect"
	"syscall"
	"time"
)

// A contest is two ways to do the same work.
type contest struct {
	name            string
	compiled, rival func()
}

// between returns a contest, once it has seen that the two agree.
func between[T any](name string, compiled func() (T, error), rival func() T) contest {
	got, err := compiled()
	if want := rival(); err != nil || !reflect.DeepEqual(got, want) {
		log.Fatalf("%s: compiled code gives %v, error %v, and its rival %v", name, got, err, want)
	}
	var kept T
	return contest{name, func() { kept, _ = compiled() }, func() { kept = rival(); _ = kept }}
}

// processorTime includes the collector's work, and no wait for a core.
func processorTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// nanoseconds returns the mean cost of f, over at least 40 ms.
func nanoseconds(f func()) float64 {
	start, calls := processorTime(), 0
	for batch := 1; processorTime()-start < 40*time.Millisecond; batch += batch/2 + 1 {
		for range batch {
			f()
		}
		calls += batch
	}
	return float64(processorTime()-start) / float64(calls)
}

// measure has the two take turns, and returns the best round of each.
func (c contest) measure() (compiled, rival float64) {
	compiled, rival = math.Inf(1), math.Inf(1)
	for range 5 {
		compiled, rival = min(compiled, nanoseconds(c.compiled)), min(rival, nanoseconds(c.rival))
	}
	return compiled, rival
}

func main() {
	fmt.Println("| Workload | By hand, µs | Compiled, µs | Ratio |\n|---|--:|--:|--:|")
	all, product := workloads(), 1.0
	for _, c := range all {
		compiled, byHand := c.measure()
		product *= compiled / byHand
		fmt.Printf("| %s | %.3g | %.3g | %.2f |\n", c.name, byHand/1e3, compiled/1e3, compiled/byHand)
	}
	fmt.Printf("| Geometric mean | | | %.2f |\n\n", math.Pow(product, 1/float64(len(all))))
	fmt.Println("| The same rule matching in | Times slower than compiled |\n|---|--:|")
	for _, c := range interpreters() {
		compiled, interpreted := c.measure()
		fmt.Printf("| %s | %.0f |\n", c.name, interpreted/compiled)
	}
}

func must[T any](x T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return x
}
