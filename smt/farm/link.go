package farm

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// A link is a connection to a server on which the farm has been laid out.
type link struct {
	nc      *nats.Conn
	js      jetstream.JetStream
	answers jetstream.KeyValue
	large   jetstream.ObjectStore
}

func (s Server) open(ctx context.Context, name string) (*link, error) {
	nc, err := s.connect(name)
	if err != nil {
		return nil, err
	}
	l, err := layOut(ctx, nc)
	if err != nil {
		err = s.unavailable(explain(nc, err))
		nc.Close()
	}
	return l, err
}

// explain puts the failure of a first JetStream request in the operator's terms.
func explain(nc *nats.Conn, err error) error {
	if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) {
		return errors.New("the server has no JetStream: start it with `nats-server -js`")
	}
	return lastError(nc, err)
}

// layOut creates what is missing. What exists is left as it is, so that an
// operator may set replicas and sizes.
//
// In a cluster it asks for three replicas, so that the farm outlives any one
// server, and settles for one where the cluster or the account cannot have three.
func layOut(ctx context.Context, nc *nats.Conn) (*link, error) {
	js, err := jetstream.New(nc)
	if err != nil {
		return nil, err
	}
	l := &link{nc: nc, js: js}
	if nc.ConnectedClusterName() != "" {
		err := l.create(ctx, 3)
		if !refusesReplicas(err) {
			return l, err
		}
	}
	return l, l.create(ctx, 1)
}

func refusesReplicas(err error) bool {
	const noPeers, insufficientResources, noLimitsForTier = 10005, 10023, 10120
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	return ok && (refusal.ErrorCode == noPeers || refusal.ErrorCode == insufficientResources || refusal.ErrorCode == noLimitsForTier)
}

func (l *link) create(ctx context.Context, replicas int) error {
	size, err := l.storeSize(ctx, replicas)
	if err != nil {
		return err
	}
	for _, config := range []jetstream.StreamConfig{{
		Name:      queueStream,
		Subjects:  []string{attemptPrefix + ">"},
		Retention: jetstream.WorkQueuePolicy,
		MaxAge:    keepFor,
		MaxBytes:  size,
		Replicas:  replicas,
		// An attempt is refused while its equal is queued or running, and only
		// then. Nats-Msg-Id would go on refusing it after it had been aborted.
		MaxMsgsPerSubject:    1,
		Discard:              jetstream.DiscardNew,
		DiscardNewPerSubject: true,
	}, {
		Name:     hitsStream,
		Subjects: []string{hitSubject},
		MaxMsgs:  1,
		MaxBytes: 1 << 10,
		Replicas: replicas,
	}} {
		if _, err := ensure(ctx, l.js.Stream, config.Name, l.js.CreateStream, config); err != nil {
			return err
		}
	}
	l.answers, err = ensure(ctx, l.js.KeyValue, answerBucket, l.js.CreateKeyValue,
		jetstream.KeyValueConfig{Bucket: answerBucket, MaxBytes: size, Replicas: replicas})
	if err != nil {
		return err
	}
	l.large, err = ensure(ctx, l.js.ObjectStore, largeBucket, l.js.CreateObjectStore,
		jetstream.ObjectStoreConfig{Bucket: largeBucket, TTL: keepFor, MaxBytes: size, Replicas: replicas})
	return err
}

// storeSize returns the max_bytes of the queue and of each bucket, which some
// accounts require. Each takes at most a quarter of what the account may store.
func (l *link) storeSize(ctx context.Context, replicas int) (int64, error) {
	account, err := l.js.AccountInfo(ctx)
	if err != nil {
		return 0, err
	}
	limits := account.Limits
	if tier, ok := account.Tiers[fmt.Sprint("R", replicas)]; ok {
		limits = tier.Limits
	}
	size := int64(512 << 20)
	for _, limit := range []int64{limits.MaxStore / int64(4*replicas), limits.StoreMaxStreamBytes} {
		if limit > 0 {
			size = min(size, limit)
		}
	}
	return size, nil
}

// consumer returns the one consumer from which all workers of a version take a
// lane's attempts.
func (l *link) consumer(ctx context.Context, version string, lane lane, ackWait time.Duration) (jetstream.Consumer, error) {
	queue, err := l.js.Stream(ctx, queueStream)
	if err != nil {
		return nil, err
	}
	config := jetstream.ConsumerConfig{
		Durable:       versionToken(version) + "-" + lane.name,
		FilterSubject: attemptPrefix + versionToken(version) + "." + lane.name + ".*",
		AckWait:       ackWait,
		// Workers count deliveries themselves. A message past MaxDeliver would
		// stay in the stream, and keep out its equals, if the worker that had
		// the last delivery died.
		MaxDeliver: -1,
		// The defaults, 1,000 and 512, would bound the size of the farm.
		MaxAckPending: -1,
		MaxWaiting:    1 << 16,
	}
	return ensure(ctx, queue.Consumer, config.Durable, queue.CreateConsumer, config)
}

// ensure gets something by name, or else creates it. Whoever loses a race to
// create it gets the winner's.
func ensure[T, C any](ctx context.Context, get func(context.Context, string) (T, error), name string, create func(context.Context, C) (T, error), config C) (T, error) {
	found, err := get(ctx, name)
	if !isMissing(err) {
		return found, err
	}
	made, err := create(ctx, config)
	if err != nil {
		if found, again := get(ctx, name); again == nil {
			return found, nil
		}
		return made, fmt.Errorf("creating %s: %w", name, err)
	}
	return made, nil
}

func isMissing(err error) bool {
	return errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrBucketNotFound) || errors.Is(err, jetstream.ErrConsumerNotFound)
}
