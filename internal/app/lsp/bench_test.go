package lsp

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/oath/oath/internal/dev/testenv/bigproject"
)

// BenchmarkEdit times the way from an edit to its errors, in the function that all
// others depend on. Every other edit leaves a bracket open. heap-growth is the live
// heap after the edits over that before them; use -benchtime 1000x.
func BenchmarkEdit(b *testing.B) {
	for _, size := range []struct{ functions, files int }{{200, 4}, {2000, 40}, {2000, 1}} {
		b.Run(fmt.Sprint(size.functions, "-in-", size.files), func(b *testing.B) {
			e := newEditor(b, nil, map[string]string{})
			paths := bigproject.Write(b, e.dir, size.functions)
			path, name := paths[0], filepath.Base(paths[0])
			for _, joined := range paths[:len(paths)/size.files] {
				e.texts[name] += string(must(os.ReadFile(joined)))
				must(0, os.Remove(joined))
			}
			writeFiles(b, e.dir, e.texts)
			e.open(name)
			edit := func(i int) {
				text := bigproject.Edited(b, path, i)
				e.change(name, string(bytes.Replace(text, []byte("(_ 0))"), []byte("(_ 0)"), i%2)))
				if !e.await(name, func(p *protocol.PublishDiagnosticsParams) bool {
					version, _ := p.Version.Get()
					return version == e.versions[name] && (i%2 == 0 || len(p.Diagnostics) > 0)
				}) {
					b.Fatal("no errors came")
				}
			}
			edit(0)
			before := liveHeap()
			for i := 1; b.Loop(); i++ {
				edit(i)
			}
			b.ReportMetric(liveHeap()/before, "heap-growth")
		})
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
