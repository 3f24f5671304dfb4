package proving

import (
	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/theorem"
)

// An Offer is the evidence that comes with some definitions. None of it is believed.
type Offer struct {
	Certificates []*theorem.Certificate
	Witnesses    map[o1.ID][]bundle.Witness
}

// OfferOf returns what a bundle carries.
func OfferOf(b *bundle.Bundle) Offer {
	offer := Offer{Certificates: b.Certificates()}
	for _, m := range b.Members {
		offer.AddWitnesses(m.ID, m.Witnesses)
	}
	return offer
}

// AddWitnesses adds some for the properties of a function.
func (o *Offer) AddWitnesses(id o1.ID, witnesses []bundle.Witness) {
	if len(witnesses) == 0 {
		return
	}
	if o.Witnesses == nil {
		o.Witnesses = map[o1.ID][]bundle.Witness{}
	}
	o.Witnesses[id] = append(o.Witnesses[id], witnesses...)
}

// Empty reports whether nothing is offered.
func (o Offer) Empty() bool { return len(o.Certificates)+len(o.Witnesses) == 0 }
