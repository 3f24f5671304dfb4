package proving

import (
	"context"
	"errors"
	"fmt"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/prover"
)

// An Adoption says how some definitions stand once their certificates have been replayed.
type Adoption struct {
	Proven     int `json:"proven,omitempty"`
	Properties int `json:"properties,omitempty"`
	// Warnings name the certificates that proved nothing.
	Warnings []*syntax.Error `json:"warnings,omitempty"`
}

// Adopt replays the offered certificates for those properties of stored definitions
// that have no proof yet, and records what they prove, with any proof of termination and
// any good witness. The gate has replayed those of what a submission binds;
// this is for what it brings again, or stores with no name.
func Adopt(ctx context.Context, s *store.Store, config examine.Config, offer Offer, ids []o1.ID) (Adoption, error) {
	snap, err := s.Snapshot()
	if err != nil {
		return Adoption{}, err
	}
	a := &adopter{Replayer: NewReplayer(config, offer), snap: snap, fresh: map[o1.ID]map[int][]evidence.Witness{}}
	seen := o1.RefSet{}
	for _, id := range ids {
		if seen[id] {
			continue
		}
		seen[id] = true
		if err := a.adopt(ctx, id); err != nil {
			return a.Adoption, err
		}
	}
	if a.noSolver != nil {
		a.Warnings = append(a.Warnings, &syntax.Error{Message: "certificates were not replayed: " + a.noSolver.Error()})
	}
	if len(a.replays)+len(a.fresh) == 0 {
		return a.Adoption, nil
	}
	return a.Adoption, s.Update(ctx, a.record)
}

type adopter struct {
	*Replayer
	Adoption
	snap     *store.Snapshot
	replays  []*Replay // those that found something
	fresh    map[o1.ID]map[int][]evidence.Witness
	noSolver error
}

func (a *adopter) adopt(ctx context.Context, id o1.ID) error {
	def, meta, err := target.Lookup(a.snap, id)
	f, isFunc := def.(*o1.Func)
	if err != nil || !isFunc {
		return err
	}
	ev, err := evidence.Read(a.snap, id)
	if err != nil {
		return err
	}
	a.Properties += len(f.Props)
	if fresh := newWitnesses(ctx, a.snap, id, f, ev, a.witnesses[id]); len(fresh) > 0 {
		a.fresh[id] = fresh
	}
	argued := ev.Termination == nil && !meta.Termination.Total() && a.OffersTermination(a.snap, id)
	var open []int
	for i := range f.Props {
		key, _ := a.ledger.Key(a.snap, o1.PropRef{Def: id, Prop: i}) // with no key it has no certificate
		switch v := ev.Prop(i).Verdict(meta, meta.Name, i); {
		case v.Proven():
			a.Proven++
		case a.offered[key] != nil && !v.Vacuous && !v.Verdict.HasCounterexample():
			open = append(open, i)
		}
	}
	if open == nil && !argued || a.noSolver != nil || meta.Guarantee.Level == o1.Falsified {
		return nil
	}
	replay, err := a.Replay(ctx, a.snap, a.snap, id)
	if errors.Is(err, smt.ErrNoSolver) && ctx.Err() == nil {
		a.noSolver = err
		return nil
	} else if err != nil {
		return err
	}
	if len(replay.findings) > 0 || replay.termination != nil {
		a.replays = append(a.replays, replay)
	}
	if argued && replay.termination == nil {
		a.Warnings = append(a.Warnings, &syntax.Error{Name: meta.Name, Message: "the certificate that " + meta.Name + " terminates does not replay"})
	}
	for _, i := range open {
		a.note(meta, replay.Results[i])
	}
	return nil
}

func (a *adopter) note(meta *o1.Meta, result prover.Result) {
	why := "it rests on a lemma that is not proven here"
	switch {
	case result.Proven():
		a.Proven++
		return
	case result.Vacuous:
		why = "the property is vacuous"
	case len(result.Rejected) > 0:
		why = result.Rejected[0].Error()
	case result.Verdict != smt.Open:
		why = fmt.Sprint("its verdict is ", result.Verdict)
	}
	a.Warnings = append(a.Warnings, &syntax.Error{
		Name: meta.Name, Message: fmt.Sprintf("the certificate of %s.%s proves nothing: %.300s", meta.Name, meta.PropName(result.Prop.Prop), why),
	})
}

func (a *adopter) record(tx *store.Tx) error {
	for id, fresh := range a.fresh {
		err := evidence.Change(tx, id, func(ev *evidence.Evidence) {
			for i, witnesses := range fresh {
				ev.AddWitnesses(i, witnesses)
			}
		})
		if err != nil {
			return err
		}
	}
	for _, replay := range a.replays {
		var recordErr error
		err := tx.ChangeMeta(replay.id, func(m *o1.Meta) { recordErr = replay.Record(tx, m) })
		if err := errors.Join(err, recordErr); err != nil {
			return err
		}
	}
	return nil
}
