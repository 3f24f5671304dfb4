package verb

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/oath/oath/fixtures"
	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt/z3"
)

func init() {
	add(&Verb{
		Name: "fsck", Group: Upkeep, Page: "store", Store: NoStore, // it must work on one that does not open
		Summary: "Check a store's files against each other",
		Doc: `Fsck checks objects, metadata, evidence, names and the journal, and exits 1 if a
problem is left. With --repair it rebuilds what can be derived, keeps a copy of what
it replaces under set-aside/, and says what it could not restore.`,
		Example: "oath fsck\noath fsck --repair",
		Run:     Runs(fsck),
	}, &Verb{
		Name: "fixtures", Usage: "DIR", Group: Upkeep, Page: "second-kernel",
		Summary: "Write the conformance fixtures of every name in the store",
		Doc: `Fixtures writes the tree of SPEC §10 that another kernel must reproduce.
Proofs and scores are as the store records them, so prove and mutate first.`,
		Example: "oath fixtures suite/fixtures",
		Run:     Runs(writeFixtures),
	})
}

func fsck(c *Call, in struct {
	Repair bool `help:"rebuild what can be derived"`
}) Result {
	found, err := c.fsck(in.Repair)
	r := One(found, err, render.Fsck)
	r.Exit.raiseIf(err == nil && len(found.Problems) > 0, Failed)
	return r
}

func (c *Call) fsck(repair bool) (*store.Report, error) {
	err := c.requireStore()
	if err != nil {
		return nil, err
	} else if !repair {
		return kernel.Fsck(c.Context, c.Store)
	}
	solver, err := c.Terminal.Solver()
	if err != nil {
		return nil, err
	}
	return kernel.Repair(c.Context, c.Store, kernel.Options{Solver: solver, Workers: c.Terminal.Workers})
}

// writtenFixtures counts the files of a tree by their top folder.
type writtenFixtures struct {
	Dir   string         `json:"dir"`
	Files map[string]int `json:"files"`
}

func (w writtenFixtures) text() string {
	return render.Each(slices.Sorted(maps.Keys(w.Files)), "", func(top string) string { return fmt.Sprintf("%5d  %s\n", w.Files[top], top) }) +
		"fixtures written to " + text.Safe(w.Dir) + "\n"
}

func writeFixtures(c *Call, in struct {
	forced
	Dir string `arg:"operand,required" value:"folder"`
}) Result {
	pool := z3.NewPool(z3.Options{})
	defer pool.Close()
	version, err := pool.Version(c.Context)
	if err != nil {
		c.Terminal.Warnf("outcomes.json will name no solver: %v", err)
	}
	tree, err := fixtures.Build(c.Context, c.Kernel, version)
	if err != nil {
		return Fail(err)
	}
	write, counts := tree.Write, writtenFixtures{Dir: in.Dir, Files: map[string]int{}}
	if in.Force {
		write = tree.Overwrite
	}
	for path := range tree {
		top, _, _ := strings.Cut(path, "/")
		counts.Files[top]++
	}
	return One(counts, write(in.Dir), writtenFixtures.text)
}
