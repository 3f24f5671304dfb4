package admit

import (
	"cmp"
	"errors"
	"slices"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/o1/syntax"
)

// checkStatement makes the store's checks on the author's envelope (SPEC §8.6.4),
// having first written it if the kernel holds the key.
func (a *Attempt) checkStatement() error {
	signed, err := a.statement()
	if err == nil && signed != nil {
		var p *envelope.Publication
		p, err = envelope.Accept(*signed, a.By.Pubkey, a.Name, a.ID.String(), a.Head())
		if err == nil {
			a.license = p.License
		}
	}
	if breach, ok := errors.AsType[*envelope.Error](err); ok {
		return &refusal{status: journal.Rejected, reason: "envelope: " + breach.Error()}
	}
	a.Signed = signed
	return err
}

func (a *Attempt) statement() (*envelope.Signed, error) {
	if a.By.Key == nil {
		return cmp.Or(a.Statement, a.By.Statement), nil
	}
	license := a.By.License
	if license == "" && a.keepTerms {
		if before := a.lastPublication(); before != nil && before.Author == a.By.Pubkey {
			license = before.License
		}
	}
	signed, err := envelope.Seal(a.By.Key, Publication(a.Definition, a.Head(), a.By.Pubkey, license))
	return &signed, err
}

// Publication returns the statement that moves def's name on from head.
func Publication(def *syntax.Definition, head envelope.Head, author, license string) *envelope.Publication {
	return &envelope.Publication{
		Name: def.Name, Artifact: def.ID.String(), Parent: head.Parent, ParentRev: head.ParentRev,
		Author: author, License: cmp.Or(license, envelope.None),
	}
}

// lastPublication returns that of the same version if there is one, or else that of the name.
func (a *Attempt) lastPublication() *envelope.Publication {
	for _, hash := range []string{a.ID.String(), ""} {
		for _, e := range slices.Backward(a.Entries) {
			if hash != "" && e.Hash != hash {
				continue
			}
			if p := e.Publication(); p != nil {
				return p
			}
		}
	}
	return nil
}

// droppedTerms warns of a signed binding that asserts no licence where the last one did.
func (a *Attempt) droppedTerms() []*syntax.Error {
	if a.license != envelope.None {
		return nil
	}
	before := a.lastPublication()
	if before == nil || before.License == envelope.None {
		return nil
	}
	w := a.Warning(nil, "%s was published under %.80q, and now asserts no licence", a.Name, before.License)
	w.Hint = "terms are not carried over; to keep them, publish it again with --license"
	return []*syntax.Error{w}
}
