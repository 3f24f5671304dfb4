package project_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/oath/oath/internal/dev/testenv/bigproject"
)

// BenchmarkTest reports, beside the time of each kind of run, its solver attempts.
func BenchmarkTest(b *testing.B) {
	for _, functions := range []int{200, 2000} {
		b.Run(fmt.Sprint(functions), func(b *testing.B) {
			w := newWorkspace(b)
			files := bigproject.Write(b, w.dir, functions)
			w.want(usual)
			edits := 0
			measure := func(name string, run func()) {
				b.Run(name, func(b *testing.B) {
					before := w.attempts.Load()
					for b.Loop() {
						run()
					}
					b.ReportMetric(float64(w.attempts.Load()-before)/float64(b.N), "attempts/op")
				})
			}
			measure("unchanged", func() { w.want(usual) })
			measure("frozen", func() { w.want(frozen) })
			last := files[len(files)-1]
			original, _ := os.ReadFile(last)
			measure("one body edited", func() {
				edits++
				os.WriteFile(last, original, 0o666)
				os.WriteFile(last, bigproject.Edited(b, last, edits), 0o666)
				w.want(usual)
			})
		})
	}
}
