package farm

import (
	"context"
	"errors"
	"slices"

	"github.com/nats-io/nats.go/jetstream"
)

// sharedCache is the answer bucket as a cache.Storage.
type sharedCache struct{ *link }

func (c sharedCache) Load(ctx context.Context, key string) []byte {
	if !c.nc.IsConnected() {
		return nil
	}
	entry, err := c.answers.Get(ctx, key)
	if err != nil {
		return nil
	}
	return entry.Value()
}

// Append starts over if another worker, with the same script at another budget,
// wrote first.
func (c sharedCache) Append(ctx context.Context, key string, record []byte) {
	_, err := c.answers.Create(ctx, key, record)
	for errors.Is(err, jetstream.ErrKeyExists) || errors.Is(err, jetstream.ErrKeyRevisionMismatch) {
		var entry jetstream.KeyValueEntry
		entry, err = c.answers.Get(ctx, key)
		if err == nil {
			_, err = c.answers.Update(ctx, key, slices.Concat(entry.Value(), record), entry.Revision())
		}
	}
}
