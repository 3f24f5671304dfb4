package audit_test

import (
	"testing"

	"github.com/oath/oath/kernel/audit"
)

func TestWhatCannotBeCheckedNeitherPassesNorFails(t *testing.T) {
	s := newShop(t, double)
	s.solver = nil
	if r := s.audit(audit.Options{Profile: audit.Proven}); r.Outcome != audit.Incomplete || len(r.Findings) > 0 {
		t.Errorf("got %s with %+v, want incomplete with no finding", r.Outcome, r.Findings)
	}
}
