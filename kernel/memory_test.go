package kernel_test

import (
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/kernel"
)

func TestAStoreInMemoryBehavesAsOneOnDisk(t *testing.T) {
	onDisk := openAt(t, t.TempDir(), kernel.Options{})
	t.Chdir(t.TempDir())
	work := func(k *kernel.Kernel) []any {
		r := &testRegistry{Kernel: k, t: t}
		r.putAll(signedBy(aliceKey), decision+gateDef+outerDef, "accepted accepted accepted")
		early, err := k.Snapshot()
		r.ok(err)
		r.put(signedBy(aliceKey), "(defn gate [] [(n Int)] Decision (Allow))", "accepted")
		r.put(nobody, gateDef, "blocked")
		_, err = k.Update(t.Context(), kernel.UpdateRequest{Selection: kernel.Named("gate"), Submitter: signedBy(aliceKey)})
		r.ok(err)
		r.put(signedBy(aliceKey), "(data Colour [] (Red) (Green))", "accepted")
		var writers sync.WaitGroup
		for i := range 8 {
			writers.Go(func() { putText(t, k, fmt.Sprintf("(defn f%d [] [] Int (match outer ((Allow) %[1]d) ((Deny) 0)))", i)) })
		}
		writers.Wait()
		r.ok(journalFaults(k))

		all, err := k.Get(kernel.Selection{All: true})
		r.ok(err)
		users, err := k.Dependents(kernel.Named("outer"))
		r.ok(err)
		then, err := early.Meta(r.binding("Colour"))
		r.ok(err)
		if then.Name != "Decision" || len(users[0].Dependents) != 8 {
			t.Errorf("the early snapshot has %+v, and outer the users %+v", then, users)
		}
		return []any{all, users}
	}
	if diff := cmp.Diff(work(onDisk), work(kernel.OpenMemory(kernel.Options{}))); diff != "" {
		t.Error(diff)
	}
	if files, _ := os.ReadDir("."); len(files) > 0 {
		t.Errorf("it wrote %v", files)
	}
}
