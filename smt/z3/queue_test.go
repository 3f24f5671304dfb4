package z3

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
)

func TestSmallBudgetsGoFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var q queue // with no turn free
		var order []int
		cancelled, cancel := context.WithCancel(t.Context())
		for i, budget := range []uint64{400, 15, 250, 1, 15} {
			ctx := t.Context()
			if budget == 1 {
				ctx = cancelled
			}
			go func() {
				if q.enter(ctx, budget) == nil {
					order = append(order, i)
					q.leave()
				}
			}()
			synctest.Wait()
		}
		cancel()
		synctest.Wait()
		q.leave()
		synctest.Wait()
		if want := []int{1, 4, 2, 0}; !slices.Equal(order, want) || q.free != 1 {
			t.Errorf("order %v with %d free, want %v with 1", order, q.free, want)
		}
	})
}
