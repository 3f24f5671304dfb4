package guide

import "github.com/oath/oath/smt/theorem"

// State makes the claims of the lemmas and termination arguments known to a ledger, so
// that their certificates can be read. It proves nothing.
func (g *Guide) State(ledger *theorem.Ledger) { g.newRun(ledger, nil, Request{}) }
