package crew

import (
	"strings"
	"sync"
	"testing"
)

func TestAPanicReachesTheWaiter(t *testing.T) {
	var panics Panics
	var workers sync.WaitGroup
	work := func(f func()) {
		workers.Go(func() { defer panics.Catch(); f() })
		workers.Wait()
	}
	work(func() {})
	panics.Raise()

	work(func() { panic("first") })
	work(func() { panic("second") })
	defer func() {
		if got, _ := recover().(string); !strings.HasPrefix(got, "first\n") || !strings.Contains(got, "crew_test.go") {
			t.Errorf("raised %q, want the first panic with its stack", got)
		}
	}()
	panics.Raise()
}
