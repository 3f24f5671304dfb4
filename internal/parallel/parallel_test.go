package parallel

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
)

func TestEachItemIsDoneOnceByFewWorkers(t *testing.T) {
	var running atomic.Int64
	done := make([]int, 1000)
	err := Each(t.Context(), 3, len(done), func(_ context.Context, i int) error {
		defer running.Add(-1)
		if running.Add(1) > 3 {
			return errors.New("more than three at once")
		}
		done[i]++
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, times := range done {
		if times != 1 {
			t.Fatalf("item %d was done %d times", i, times)
		}
	}
}

func TestNothingStartsAfterAnErrorOrACancel(t *testing.T) {
	failure := errors.New("failed")
	for _, want := range []error{failure, context.Canceled} {
		ctx, cancel := context.WithCancel(t.Context())
		last := -1
		err := Each(ctx, 1, 10, func(_ context.Context, i int) error {
			last = i
			if i == 4 && want == failure {
				return failure
			} else if i == 4 {
				cancel()
			}
			return nil
		})
		cancel()
		if !errors.Is(err, want) || last != 4 {
			t.Errorf("ended after item %d with %v, want item 4 and %v", last, err, want)
		}
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if got, _ := recover().(string); !strings.HasPrefix(got, "a bug\n") || !strings.Contains(got, "parallel_test.go") {
			t.Errorf("raised %q, want the panic with its stack", got)
		}
	}()
	Each(t.Context(), 2, 5, func(context.Context, int) error { panic("a bug") })
}
