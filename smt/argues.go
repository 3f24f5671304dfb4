package smt

import (
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/theorem"
)

// ArguesTermination reports whether a certificate has an argument that the function id
// ends on every input. It checks nothing.
func ArguesTermination(defs o1.Defs, l *theorem.Ledger, c *theorem.Certificate, id o1.ID) bool {
	bare, err := l.Claims().Strip(defs, id)
	argues := func(part *theorem.Certificate) bool {
		return part.Terminates == bare || part.Tree != nil && slices.ContainsFunc(part.Tree.Steps, func(s check.WireStep) bool {
			return 0 < s.Terminates && s.Terminates <= len(part.Tree.Nodes) && part.Tree.Nodes[s.Terminates-1].ID == bare
		})
	}
	return err == nil && (argues(c) || slices.ContainsFunc(c.With, argues))
}
