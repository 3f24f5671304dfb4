package theorem

import (
	"github.com/oath/oath/o1"
)

// AssumeRecorded believes the proofs that env records. It serves the callers that
// have yet to keep a ledger.
func (l *Ledger) AssumeRecorded(env o1.Env, id o1.ID, own []int) error {
	cone, err := o1.Cone(env, id)
	if err != nil {
		return err
	}
	assume := func(def o1.ID, props []int) {
		for _, i := range props {
			if k, err := l.Key(env, o1.PropRef{Def: def, Prop: i}); err == nil {
				l.Add(&Theorem{key: k, claims: &l.claims, certificate: &Certificate{Claim: k}})
			}
		}
	}
	assume(id, own)
	if meta, err := env.Meta(id); err == nil {
		for _, hints := range meta.Hints {
			for _, h := range hints {
				cone = append(cone, h.Def)
			}
		}
	}
	for _, dep := range cone {
		if meta, err := env.Meta(dep); err == nil && dep != id {
			assume(dep, meta.ProvenProps)
		}
	}
	return nil
}
