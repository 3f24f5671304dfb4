package kernel

import (
	"context"
	"errors"
	"fmt"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// ErrConflict reports that another writer moved a name after this change was
// planned on it. Nothing was written, and the change can be tried again.
var ErrConflict = errors.New("another writer moved the name meanwhile; nothing was changed, so run this again")

// A move is a change of one name that the kernel has planned itself, as opposed
// to one that source text asks for. It holds only from the binding it saw.
type move struct {
	*candidate
	from o1.ID // zero if the name was free
}

// plan examines def, whose name is now bound to from.
func (d *draft) plan(ctx context.Context, def *syntax.Definition, from o1.ID) (move, error) {
	c, err := d.examine(ctx, def)
	if err == nil {
		err = d.prepareAdmission(ctx, c)
	}
	return move{candidate: c, from: from}, err
}

// admitMoves admits each of moves in turn.
func (k *Kernel) admitMoves(tx *store.Tx, moves []move, by Submitter) ([]PutReport, error) {
	reports := make([]PutReport, len(moves))
	for i, m := range moves {
		if err := stillBound(tx, m.Name, m.from); err != nil {
			return nil, err
		}
		var err error
		if reports[i], err = k.admit(tx, m.candidate, by); err != nil {
			return nil, err
		}
	}
	return reports, nil
}

// stillBound is the compare of a compare-and-swap on one name.
func stillBound(names o1.Names, name string, want o1.ID) error {
	now, err := names.Resolve(name)
	if err != nil && !errors.Is(err, o1.ErrNotFound) {
		return err
	}
	if now != want {
		return fmt.Errorf("%s: %w", name, ErrConflict)
	}
	return nil
}
