package main

import (
	"fmt"
	"io"
)

// A table prints each row as soon as it is measured, since a run takes minutes.
type table struct{ out io.Writer }

const columns = "%-7s %-10s %9v %9s %9s %8s"

func (t table) heading(corpus string) {
	fmt.Fprintf(t.out, "\n%s\n"+columns+"   reference ÷ oath\n", corpus, "work", "kernel", "processes", "CPU s", "wall s", "peak MB")
}

func (t table) note(format string, args ...any) { fmt.Fprintf(t.out, "  "+format+"\n", args...) }

// row shows a cost, and its ratios to the reference's unless that is zero.
func (t table) row(part, kernel string, processes int, c, reference cost) {
	fmt.Fprintf(t.out, columns, part, kernel, processes,
		fmt.Sprintf("%.3f", c.cpu.Seconds()), fmt.Sprintf("%.3f", c.wall.Seconds()), fmt.Sprintf("%.0f", float64(c.peak)/1e6))
	if reference != (cost{}) {
		fmt.Fprintf(t.out, "   CPU %.1f×, wall %.1f×, memory %.1f×",
			float64(reference.cpu)/float64(c.cpu), float64(reference.wall)/float64(c.wall), float64(reference.peak)/float64(c.peak))
	}
	fmt.Fprintln(t.out)
}
