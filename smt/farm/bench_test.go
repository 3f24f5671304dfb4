package farm_test

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/farm"
)

var serial atomic.Int64

// unseen returns an attempt that no cache holds, on which a worker sleeps.
func unseen(pause time.Duration) smt.Attempt { return task(pause.String(), fmt.Sprint(serial.Add(1))) }

// BenchmarkOverhead times attempts on a solver that takes no time, which
// leaves the farm's own cost.
func BenchmarkOverhead(b *testing.B) {
	r := newRig(b)
	r.worker(smt.PinnedVersion)
	c := r.client(farm.ClientOptions{})
	b.Run("miss", func(b *testing.B) {
		for b.Loop() {
			r.solve(c, unseen(0))
		}
	})
	b.Run("miss-in-parallel", func(b *testing.B) {
		b.SetParallelism(32)
		b.RunParallel(func(pb *testing.PB) {
			for pb.Next() {
				r.solve(c, unseen(0))
			}
		})
	})
	b.Run("hit", func(b *testing.B) {
		a := unseen(0)
		r.solve(c, a)
		for b.Loop() {
			r.solve(c, a)
		}
	})
}

// BenchmarkSimulatedScaling has real worker processes sleep in place of solving,
// so that one machine can stand for many. The speed-up is the time slept over
// the time taken.
func BenchmarkSimulatedScaling(b *testing.B) {
	const pause, each = 100 * time.Millisecond, 20
	r := newRig(b)
	c := r.client(farm.ClientOptions{})
	for started, workers := 0, 1; workers <= 64; workers *= 2 {
		for ; started < workers; started++ {
			r.spawn(smt.PinnedVersion)
		}
		r.until("all are ready", func() bool { return len(r.status().Workers) == workers })
		inFlight := c.InFlight(b.Context())
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			for b.Loop() {
				var group errgroup.Group
				group.SetLimit(inFlight)
				for range each * workers {
					group.Go(func() error {
						_, err := c.Solve(b.Context(), unseen(pause))
						return err
					})
				}
				if err := group.Wait(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.N*each*workers)*pause.Seconds()/b.Elapsed().Seconds(), "simulated-speedup")
		})
	}
}
