package o1_test

import (
	"errors"
	"testing"

	"github.com/oath/oath/o1"
)

func TestDecodeNeedsTheMagic(t *testing.T) {
	whole := object(t, "1200")
	for _, magic := range []string{"O2", "o1", "1O"} {
		if _, err := o1.Decode(append([]byte(magic), whole[2:]...)); !errors.As(err, new(*o1.FormatError)) {
			t.Errorf("%s: got %v, want a FormatError", magic, err)
		}
	}
}
