// Package parallel is the module's one worker pool.
package parallel

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls work for each i in [0, n), starting them in order, with at most
// workers running at once. It starts no more once ctx ends or a call fails, and
// returns that error when those under way have ended.
//
// A panic in work is raised again on the caller's goroutine. A server can then
// recover from a bug in one call, where it would otherwise end the process.
func Each(ctx context.Context, workers, n int, work func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	var caught atomic.Pointer[panicked]
	for range min(max(workers, 1), n) {
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					p := &panicked{cause, debug.Stack()}
					caught.CompareAndSwap(nil, p)
					err = p
				}
			}()
			for err == nil {
				i := int(next.Add(1) - 1)
				if i >= n {
					break
				}
				err = ctx.Err()
				if err == nil {
					err = work(ctx, i)
				}
			}
			return err
		})
	}
	err := group.Wait()
	if p := caught.Load(); p != nil {
		panic(p.Error())
	}
	return err
}

// A panicked is a worker's panic, with the stack that it came from.
type panicked struct {
	cause any
	stack []byte
}

func (p *panicked) Error() string { return fmt.Sprintf("%v\n\n%s", p.cause, p.stack) }
