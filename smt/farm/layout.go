package farm

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/oath/oath/smt"
)

// What a farm keeps on its server, and the subjects that it uses.
const (
	queueStream  = "OATH_ATTEMPTS" // the work queue
	hitsStream   = "OATH_HITS"     // counts cache hits by its sequence number
	answerBucket = "OATH_ANSWERS"  // the shared cache
	largeBucket  = "OATH_LARGE"    // what does not fit in a message
	serviceName  = "oath-solver"

	attemptPrefix = "oath.attempt." // VERSION.LANE.ID: an attempt
	noticePrefix  = "oath.notice."  // VERSION.LANE.ID: what became of it
	workersPrefix = "oath.workers." // VERSION: answered by any one worker
	hitSubject    = "oath.hit"

	// keepFor is how long an attempt that nobody takes stays on the server.
	keepFor = 24 * time.Hour
)

// A lane holds the attempts up to a budget. Each lane has its own consumer, and
// its own slots in every worker, so cheap attempts never wait behind long ones.
type lane struct {
	name string
	upTo uint64
}

var lanes = [...]lane{{"quick", 250_000}, {"normal", 4_000_000}, {"full", 1<<64 - 1}}

// Lanes is how many classes of budget a worker serves side by side.
const Lanes = len(lanes)

func laneOf(budget uint64) lane {
	i := 0
	for budget > lanes[i].upTo {
		i++
	}
	return lanes[i]
}

// versionToken makes a version fit for a subject and for a consumer's name.
func versionToken(version string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' || 'a' <= r && r <= 'z' {
			return r
		}
		return '_'
	}, version)
}

// address returns "VERSION.LANE.ID" for an attempt. Equal attempts have one
// address, unless they differ in salt.
func address(version string, a smt.Attempt, salt string) string {
	id := sha256.Sum256(fmt.Appendf(nil, "%q %d %s", salt, a.Rlimit, a.Script))
	return fmt.Sprintf("%s.%s.%x", versionToken(version), laneOf(a.Rlimit).name, id)
}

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
func layOut(ctx context.Context, nc *nats.Conn) (*link, error) {
	js, err := jetstream.New(nc)
	if err != nil {
		return nil, err
	}
	for _, config := range []jetstream.StreamConfig{{
		Name:      queueStream,
		Subjects:  []string{attemptPrefix + ">"},
		Retention: jetstream.WorkQueuePolicy,
		MaxAge:    keepFor,
		// An attempt is refused while its equal is queued or running, and only
		// then. Nats-Msg-Id would go on refusing it after it had been aborted.
		MaxMsgsPerSubject:    1,
		Discard:              jetstream.DiscardNew,
		DiscardNewPerSubject: true,
	}, {
		Name:     hitsStream,
		Subjects: []string{hitSubject},
		MaxMsgs:  1,
	}} {
		if _, err := ensure(ctx, js.Stream, config.Name, js.CreateStream, config); err != nil {
			return nil, err
		}
	}
	answers, err := ensure(ctx, js.KeyValue, answerBucket, js.CreateKeyValue, jetstream.KeyValueConfig{Bucket: answerBucket})
	if err != nil {
		return nil, err
	}
	large, err := ensure(ctx, js.ObjectStore, largeBucket, js.CreateObjectStore, jetstream.ObjectStoreConfig{Bucket: largeBucket, TTL: keepFor})
	if err != nil {
		return nil, err
	}
	return &link{nc: nc, js: js, answers: answers, large: large}, nil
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
