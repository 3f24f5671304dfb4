package kernel_test

import (
	"errors"
	"testing"

	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/kernel"
)

func TestAWitnessMustPassTheGuard(t *testing.T) {
	k := openAt(t, t.TempDir(), kernel.Options{})
	putText(t, k, `(defn f [] [(n Int)] Int n (prop p [(n Int)] (if (< 9000 n) (< 0 (f n)) true)))`)
	for witness, want := range map[string]error{"9000": explore.ErrNoWitness, "9001": nil} {
		opts := kernel.ExploreOptions{Cases: 1, Witnesses: []string{witness}}
		if _, err := k.Explore(t.Context(), kernel.Named("f"), opts); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", witness, err, want)
		}
	}
}
