package guide

import (
	"context"
	"fmt"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

// StateLemma is [Guide.State] for the lemma that has a name, whose key it returns.
func (g *Guide) StateLemma(ledger *theorem.Ledger, name string) (theorem.Key, error) {
	s := g.claims[name]
	if s == nil || !s.ref.Def.IsZero() {
		return theorem.Key{}, fmt.Errorf("no lemma is called %s", name)
	}
	id, err := ledger.Claims().Define(g.env, s.claim.Predicate())
	return theorem.Key(id), err
}

// usable is [Guide.statement], but also finds the lemmas of a library.
func (g *Guide) usable(name string) (*statement, error) {
	s, err := g.statement(name)
	if s != nil || err != nil || g.program.Lemmas == nil {
		return s, err
	}
	library := g.program.Lemmas(name)
	if library == nil {
		return nil, nil
	}
	g.claims[name] = &statement{label: name}
	return g.claims[name], g.state(g.claims[name], library.claims[name].claim)
}

func (r *run) supply(ctx context.Context, claims []theorem.Key) error {
	return prover.Supply(ctx, r.Library, r.ledger, r.checker, claims)
}

// supplyStated replays the library's proof of each lemma that is also stated here.
func (r *run) supplyStated(ctx context.Context) {
	for _, it := range r.active {
		key := r.outcomes[it].Key
		if it.kind != Lemma || r.SpecOnly || r.Library == nil || !r.Library.Proves(key) {
			continue
		}
		r.supply(ctx, []theorem.Key{key}) // the ledger shows what came of it
		if t := r.ledger.Lookup(key); t != nil {
			r.Lemmas = append(r.Lemmas, t.Certificate())
		}
	}
}

// laws returns those of the library that are about what an item reaches.
func (r *run) laws(it *item) []theorem.Key {
	if r.Library == nil {
		return nil
	}
	reached := o1.RefSet{}
	if it.kind == Termination {
		reached[it.function] = true
	} else {
		reached.AddProp(it.claim.Prop)
	}
	cone, _ := o1.Cone(r.env, reached.Sorted()...) // they have been read before
	for _, id := range cone {
		reached[id] = true
	}
	return r.Library.Laws(r.ledger, func(id o1.ID) bool { return reached[id] })
}

// offeredAsLaw reports whether the library has a property among its laws, or in a generic one.
func (r *run) offeredAsLaw(ref o1.PropRef) bool {
	if r.Library == nil || !r.Library.Defines(ref.Def) {
		return false
	}
	key, _ := r.ledger.Key(r.env, ref) // with no key it has no certificate
	c := r.Library.Certificate(r.ledger, key)
	return c != nil && (c.Tree != nil || c.Cases != nil)
}
