// Package budget bounds the memory that one call's values take, wherever in the
// call they are made.
//
// A server puts a [Budget] in the call's context. Work on values, such as one
// evaluation, is light until it has made [Light] bytes of them. It then waits for
// the call's one turn at heavy work, and may use the whole budget. So whether it
// is refused never depends on what runs beside it. What lasts as long as the call,
// such as its source and its answer, is added up by [Keep].
package budget

import (
	"context"
	"sync/atomic"

	"github.com/oath/oath/o1"
)

// Light is how many bytes a piece of work may make before it needs the turn.
const Light = 8 << 20

// A Budget is one call's.
type Budget struct {
	Bytes int
	turn  chan struct{}
	kept  *atomic.Int64
}

type key struct{}

// With returns a context for a call that may hold the given bytes of values.
func With(ctx context.Context, bytes int) context.Context {
	return context.WithValue(ctx, key{}, &Budget{Bytes: bytes, turn: make(chan struct{}, 1), kept: new(atomic.Int64)})
}

// Of returns the budget of ctx, or nil.
func Of(ctx context.Context) *Budget {
	b, _ := ctx.Value(key{}).(*Budget)
	return b
}

// Turn waits for the turn at heavy work, which lasts until over is called. What
// is done within it must use the context that is returned, or it waits for ever.
func (b *Budget) Turn(ctx context.Context) (within context.Context, over func(), err error) {
	select {
	case b.turn <- struct{}{}:
		inner := &Budget{Bytes: b.Bytes, turn: make(chan struct{}, 1), kept: b.kept}
		return context.WithValue(ctx, key{}, inner), func() { <-b.turn }, nil
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
}

// Keep notes that the call will hold so many more bytes until it ends. It fails
// once they come to more than its budget, if it has one.
func Keep(ctx context.Context, bytes int) error {
	if b := Of(ctx); b != nil && b.kept.Add(int64(bytes)) > int64(b.Bytes) {
		return b.Exceeded()
	}
	return nil
}

// KeepText is [Keep] for text in the call's answer, of which there are many copies
// by the time it is sent.
func KeepText(ctx context.Context, text string) error { return Keep(ctx, 12*len(text)) }

// Exceeded returns the error for work that needs more than b.
func (b *Budget) Exceeded() error {
	return &o1.LimitError{What: "the memory that the call's values take", Max: int64(b.Bytes), Unit: "bytes"}
}
