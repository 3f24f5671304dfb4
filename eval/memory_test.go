package eval_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/internal/budget"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

var megabyte = eval.BigInt(new(big.Int).Lsh(big.NewInt(1), 8<<20))

func isLimit(err error) bool { return errors.As(err, new(*o1.LimitError)) }

func TestLimitOnHeldNumbers(t *testing.T) {
	env := loadLibrary(t)
	p := compile(t, env, "(fn [(held (List Int)) (x Int)] (+ 0 (churn 300 x)))")
	id, _ := env.Resolve("List")
	list := eval.NewDatatype(id)
	budgeted := budget.With(t.Context(), 64<<20)
	for _, tt := range []struct {
		ctx  context.Context
		held int
		over bool
	}{{t.Context(), 1000, false}, {t.Context(), 1030, true}, {budgeted, 66, true}, {budgeted, 58, false}} {
		held := list.New(0)
		for range tt.held {
			// The numbers share their digits, which the machine does not notice.
			held = list.New(1, eval.BigInt(megabyte.BigInt()), held)
		}
		_, err := eval.NewMachine().Run(tt.ctx, p, held, megabyte)
		if isLimit(err) != tt.over || !tt.over && err != nil {
			t.Errorf("holding %d MiB: got %v", tt.held, err)
		}
	}
}

func TestClosuresCountAgainstTheBudget(t *testing.T) {
	// Each closure is a function of 500 parameters that lacks its last two.
	var params strings.Builder
	for i := range 500 {
		fmt.Fprintf(&params, "(x%d Int)", i)
	}
	env := loadLibrary(t)
	_, err := syntax.Load(env, `(defn wide [] [`+params.String()+`] Int 0)
		(defn copies [] [(n Int) (f (-> Int Int Int))] (List (-> Int Int)) (if (== n 0) (Nil) (Cons (f n) (copies (- n 1) f))))`)
	if err != nil {
		t.Fatal(err)
	}
	for count, over := range map[int]bool{1000: false, 5000: true} {
		p := compile(t, env, fmt.Sprintf("(copies %d (wide%s))", count, strings.Repeat(" 0", 498)))
		_, err := eval.NewMachine().Run(budget.With(t.Context(), 16<<20), p)
		if isLimit(err) != over || !over && err != nil {
			t.Errorf("%d closures: got %v", count, err)
		}
	}
}

func liveHeap() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestDeadNumbersAreLetGo(t *testing.T) {
	env := loadLibrary(t)
	_, err := syntax.Load(env, `(defn litter [] [(n Int) (x Int) (done (-> Int Int))] Int
		(if (== n 0) (done 0) (match (Cons (+ x n) (Nil)) ((Nil) 0) ((Cons _ _) (litter (- n 1) x done)))))`)
	if err != nil {
		t.Fatal(err)
	}
	m, before, during := eval.NewMachine(), liveHeap(), 0
	for range 3 { // the arena grows until it has room for the run below
		m.Run(t.Context(), compile(t, env, "(== (upto 2000) (Nil))"))
	}
	measure := eval.Host(func(v eval.Value) (eval.Value, error) {
		during = liveHeap()
		return v, nil
	})
	m.Observer = idle{}
	_, err = m.Run(budget.With(t.Context(), 64<<20), compile(t, env, "(fn [(x Int) (done (-> Int Int))] (litter 200 x done))"), megabyte, measure)
	if after := liveHeap(); err != nil || during-before > 32<<20 || after-before > 4<<20 {
		t.Errorf("%d MiB were held at the end of the run, and %d after it: %v", (during-before)>>20, (after-before)>>20, err)
	}
	runtime.KeepAlive(m)
}

// With any observer a machine computes every number. This one is never called.
type idle struct{ eval.Observer }

func TestHeavyRunsOfOneCallTakeTurns(t *testing.T) {
	env := loadLibrary(t)
	ctx := budget.With(t.Context(), 64<<20)
	p := compile(t, env, "(fn [(n Int) (x Int) (then (-> Int Int))] (then (churn n x)))")
	run := func(ctx context.Context, megabytes int64, then func()) error {
		m := eval.NewMachine()
		m.Observer = idle{}
		_, err := m.Run(ctx, p, eval.Int(megabytes), megabyte, eval.Host(func(v eval.Value) (eval.Value, error) { then(); return v, nil }))
		return err
	}
	var light, heavy error
	err := run(ctx, 20, func() {
		light = run(ctx, 2, func() {})
		impatient, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
		defer cancel()
		heavy = run(impatient, 20, func() { t.Error("two heavy runs went on at once") })
	})
	if err != nil || light != nil || !errors.Is(heavy, context.DeadlineExceeded) {
		t.Errorf("the first run gave %v, a light one beside it %v, and a heavy one %v", err, light, heavy)
	}
	if err := run(ctx, 20, func() {}); err != nil {
		t.Errorf("after the first: %v", err)
	}
}
