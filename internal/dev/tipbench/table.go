package main

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/oath/oath/kernel"
)

// summarise prints a Markdown table with a row for each suite. It returns an
// error if any problem went wrong.
func summarise(out io.Writer, suites []string, problems []*problem) error {
	fmt.Fprint(out, "\n| Suite | Solved | By the extended tier | Wrong | Median of the solved |\n|---|---|---|---|---|\n")
	wrong, failed := 0, 0
	for _, suite := range suites {
		var times []time.Duration
		total, extended, wrongBefore := 0, 0, wrong
		for _, p := range problems {
			if p.suite != suite {
				continue
			}
			switch total++; {
			case p.err != nil:
				failed++
			case p.wrong():
				wrong++
			case p.solved():
				times = append(times, p.took)
				if p.Tier == kernel.ExtendedTier {
					extended++
				}
			}
		}
		median := "none"
		if slices.Sort(times); len(times) > 0 {
			median = fmt.Sprintf("%.1f s", times[len(times)/2].Seconds())
		}
		fmt.Fprintf(out, "| `%s` | %d of %d | %d | %d | %s |\n", suite, len(times), total, extended, wrong-wrongBefore, median)
	}
	if wrong+failed > 0 {
		return fmt.Errorf("%d wrong verdicts and %d errors", wrong, failed)
	}
	return nil
}
