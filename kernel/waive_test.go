package kernel_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/internal/mutation"
)

func TestOnlyASurvivorIsWaived(t *testing.T) {
	k := openAt(t, t.TempDir(), kernel.Options{})
	putText(t, k, `(defn f [] [] Int 0 (prop p [] (<= 0 (f))))`)
	mutate := func() (fates map[string]kernel.Fate, hashes map[kernel.Fate]string) {
		t.Helper()
		scored, err := k.Mutate(t.Context(), kernel.Named("f"), kernel.MutateOptions{})
		if err != nil {
			t.Fatal(err)
		}
		fates, hashes = map[string]kernel.Fate{}, map[kernel.Fate]string{}
		for _, m := range scored[0].Mutants {
			fates[m.Description], hashes[m.Fate] = m.Fate, m.Hash.String()
		}
		return fates, hashes
	}
	_, hashes := mutate()
	for _, tt := range []struct {
		mutant, reason string
		want           error
	}{
		{hashes[kernel.Survived], " ", mutation.ErrNoReason},
		{"", "any", mutation.ErrNoSuchMutant},
		{"xyz", "any", mutation.ErrNoSuchMutant},
		{hashes[kernel.Killed], "any", mutation.ErrMutantKilled},
		{hashes[kernel.Survived], "any", nil},
	} {
		if _, err := k.Waive(t.Context(), kernel.WaiveRequest{Name: "f", Mutant: tt.mutant, Reason: tt.reason}); !errors.Is(err, tt.want) {
			t.Errorf("waiving %q for %q: got %v, want %v", tt.mutant, tt.reason, err, tt.want)
		}
	}
	fates, _ := mutate()
	if diff := cmp.Diff(map[string]kernel.Fate{"literal 0 → 1": kernel.Waived, "literal 0 → -1": kernel.Killed}, fates); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
