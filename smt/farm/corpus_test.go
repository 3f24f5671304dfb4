package farm_test

import (
	"flag"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

var stride = flag.Int("stride", 8, "prove every `n`th definition of the public corpus")

// An outcome is what a run concluded about one property.
type outcome struct {
	Verdict, Method string
	Scripts         []smt.Discharge
	Trusts          []string
}

// proveCorpus proves the published definitions side by side, at quick effort.
func proveCorpus(t *testing.T, env *o1.Memory, solver smt.Solver) map[o1.PropRef]outcome {
	names, _ := env.Names()
	var mu sync.Mutex
	outcomes := map[o1.PropRef]outcome{}
	var group errgroup.Group
	for i := 0; i < len(names); i += *stride {
		id, _ := env.Resolve(names[i])
		if _, err := o1.LookupFunc(env, id); err != nil {
			continue // a datatype
		}
		group.Go(func() error {
			report, err := smt.Prove(t.Context(), env, solver, id, smt.Options{Effort: smt.Quick})
			mu.Lock()
			defer mu.Unlock()
			for index, r := range report.Results {
				o := outcome{Verdict: r.Verdict().String()}
				if c := r.Certificate; c != nil {
					o.Method, o.Scripts, o.Trusts = c.Method, c.Scripts, c.Trusts
				}
				outcomes[o1.PropRef{Def: id, Prop: index}] = o
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Error(err)
	}
	return outcomes
}

func TestCorpusVerdictsEqualLocalOnes(t *testing.T) {
	r := newCluster(t)
	env := testenv.Published(t)
	local := proveCorpus(t, env, z3test.Pinned(t))

	doomed := r.worker(realZ3)
	r.worker(realZ3)
	c := r.client(patient)
	result := make(chan map[o1.PropRef]outcome, 1)
	go func() { result <- proveCorpus(t, env, c) }()
	r.until("work is under way", func() bool { return r.status().Cached >= 10 })
	kill(doomed)
	r.killLeader()
	remote := <-result

	proofs := 0
	namesFarm := func(trust string) bool { return strings.Contains(trust, r.server.URL) }
	for ref, o := range remote {
		if o.Method == "" {
			continue
		}
		if proofs++; !slices.ContainsFunc(o.Trusts, namesFarm) {
			t.Errorf("%v trusts only %q", ref, o.Trusts)
		}
		o.Trusts = slices.DeleteFunc(o.Trusts, namesFarm)
		remote[ref] = o
	}
	if diff := cmp.Diff(local, remote); diff != "" || 2*proofs < len(local) {
		t.Errorf("%d of %d properties have proofs (-local +farm):\n%s", proofs, len(local), diff)
	}
	t.Logf("%d properties, %d with proofs", len(local), proofs)
}
