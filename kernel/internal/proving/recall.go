package proving

import (
	"context"
	"errors"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/stdproof"
	"github.com/oath/oath/o1"
)

// RecallStandard records the proofs of those stored definitions that are the standard
// library's, as this build remembers checking them. Like all evidence they stay claims:
// whatever rests on one replays its certificate.
func RecallStandard(ctx context.Context, s *store.Store, ids []o1.ID) error {
	return s.Update(ctx, func(tx *store.Tx) error {
		for _, id := range ids {
			reports := stdproof.Reports(id)
			if len(reports) == 0 {
				continue
			}
			ev, err := evidence.Read(tx, id)
			if err != nil {
				return err
			}
			err = tx.ChangeMeta(id, func(meta *o1.Meta) {
				for i, r := range reports {
					p, tier := ev.Prop(i), evidence.Tier(r.Tier)
					p.SetProof(&r.Certificate, tier, stdproof.Certificate(r.Claim))
					recordProof(meta, len(reports), i, tier == evidence.SpecTier)
				}
			})
			if err := errors.Join(err, evidence.Write(tx, id, ev)); err != nil {
				return err
			}
		}
		return nil
	})
}
