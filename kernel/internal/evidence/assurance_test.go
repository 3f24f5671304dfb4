package evidence

import (
	"testing"

	"github.com/oath/oath/o1"
)

func TestWeakest(t *testing.T) {
	ascending := []o1.Level{o1.Falsified, o1.Asserted, o1.Tested, o1.Proven}
	for i, a := range ascending {
		for j, b := range ascending {
			if got := Weakest(a, b); got != ascending[min(i, j)] {
				t.Errorf("of %s and %s: got %s", a, b, got)
			}
		}
	}
	if got := Weakest(Asserted, "certified"); got != "certified" {
		t.Errorf("an unknown word is surer than %s", got)
	}
}
