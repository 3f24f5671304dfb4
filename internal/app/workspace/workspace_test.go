package workspace

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
)

func TestTheErrorOfAnOpenFileLosesTheFoldersPath(t *testing.T) {
	w, err := Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	file, err := w.Root.Create("a.oath")
	if err != nil {
		t.Fatal(err)
	}
	file.Close()
	_, err = file.WriteString(";")
	if got := w.WithoutPath(err).Error(); !strings.HasPrefix(got, "write a.oath: ") {
		t.Errorf("%q became %q", err, got)
	}
}

type counting struct {
	smt.Solver
	asked atomic.Int64
}

func (c *counting) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	c.asked.Add(1)
	return c.Solver.Solve(ctx, a)
}

func TestAnEditReplaysNothingThatItLeavesAlone(t *testing.T) {
	w, err := Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	solver := &counting{Solver: z3test.Pinned(t)}
	for i, source := range []string{"(defn one [] [] Int 1)", "(defn two [] [] Int 2)"} {
		if err := w.Write("a.oath", source, true); err != nil {
			t.Fatal(err)
		}
		k, err := w.Kernel(t.Context(), w.Load(), kernel.Options{Solver: solver})
		if err != nil {
			t.Fatal(err)
		}
		infos, err := k.List(kernel.Selection{Names: []string{"append"}})
		if asked := solver.asked.Swap(0); err != nil || infos[0].Assurance != "proven" || (asked > 0) != (i == 0) {
			t.Errorf("version %d: %d attempts gave %+v, %v", i, asked, infos, err)
		}
	}
}
