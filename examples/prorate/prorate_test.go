package prorate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/oath/oath/examples/prorate"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/kernel/oathtest"
)

var valid = oathtest.Where("(and (<= 0 cents) (<= 0 days) (<= days period) (<= 1 period) (<= period 366))")

func TestTheModelIsProven(t *testing.T) {
	z3test.Pinned(t) // this project's tests may run where there is no Z3
	oathtest.Frozen(t, ".")
}

func TestExact(t *testing.T) {
	model := oathtest.Load(t, ".")
	model.Agrees(t, "prorate", prorate.Exact, valid)
	model.Satisfies(t, "prorate", prorate.Exact)
}

// A recorder keeps a failure from the test, which here is meant to see one.
type recorder struct {
	*testing.T
	failure string
}

func (r *recorder) Errorf(format string, args ...any) { r.failure = fmt.Sprintf(format, args...) }

func TestNaiveIsCaught(t *testing.T) {
	r := &recorder{T: t}
	oathtest.Load(t, ".").Agrees(r, "prorate", prorate.Naive, valid)
	t.Log(r.failure)
	if !strings.Contains(r.failure, "Go:   -") {
		t.Error("no charge came out negative")
	}
}

func ExampleExact() {
	fmt.Println(prorate.Exact(3000, 10, 30))
	// Output: 1000
}
