package license_test

import (
	"testing"

	"github.com/oath/oath/license"
)

func TestReadings(t *testing.T) {
	for expression, want := range map[string]license.Reading{
		"MIT": license.Modelled, "mit": license.Unknown, "MIT or ISC": license.Unknown,
		"-": license.Unasserted, "": license.Unasserted,
		"MIT OR ISC": license.Compound, "MIT AND ISC": license.Compound, "MIT WITH x": license.Compound,
	} {
		c := license.Composition{Policy: license.PolicyComposition, Inputs: []license.Input{{License: expression}}}
		ev, err := license.Evaluate(license.DefaultModel(), c)
		if err != nil {
			t.Fatal(err)
		}
		if got := ev.Members[0].Reading; got != want {
			t.Errorf("%q is %s, want %s", expression, got, want)
		}
	}
}
