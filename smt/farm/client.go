package farm

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/cache"
)

const (
	// lookEvery is how often a waiting attempt checks that the farm is there.
	lookEvery = 250 * time.Millisecond
	// resendEvery is how often it is sent again, in case its notice was lost.
	resendEvery = 15 * time.Second
	// minInFlight keeps workers that join later busy too.
	minInFlight = 256
)

// ClientOptions configure a [Client]. The zero value is ready to use.
type ClientOptions struct {
	// Version is the solver's that workers must have. The default is
	// [smt.PinnedVersion].
	Version string
	// Fresh has every attempt run anew: the client uses no cached answer, and
	// joins nobody else's attempt.
	Fresh bool
	// Patience is how long attempts wait for a server or workers that have gone.
	// The default is 20 s. A farm that never had a worker gets 3 s at most.
	Patience time.Duration
}

// A Client is an [smt.Solver] that sends its attempts to a farm.
type Client struct {
	sender *sender
	cached *cache.Cache
}

// Dial connects to a farm. Its error is an [*UnavailableError], as is that of
// an attempt for which there is neither a cached answer nor a worker.
func Dial(ctx context.Context, server Server, opts ClientOptions) (*Client, error) {
	l, err := server.open(ctx, "oath client")
	if err != nil {
		return nil, err
	}
	s := &sender{link: l, server: server, version: cmp.Or(opts.Version, smt.PinnedVersion)}
	s.lookout = &lookout{nc: l.nc, server: server, version: s.version, patience: cmp.Or(opts.Patience, 20*time.Second)}
	if opts.Fresh {
		s.salt = rand.Text()
		return &Client{s, cache.New(s, nil)}, nil
	}
	return &Client{s, cache.New(s, sharedCache{l})}, nil
}

// Solve returns the farm's answer. If ctx ends first the attempt stays in the
// queue, since others may be waiting for it, and its answer is cached.
func (c *Client) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	if len(a.Script) > maxBody {
		return smt.Answer{}, fmt.Errorf("%w: %w", smt.ErrBadAttempt, errTooLarge)
	}
	if err := a.Check(); err != nil {
		return smt.Answer{}, err
	}
	answer, err := c.cached.Solve(ctx, a)
	if err == nil && answer.Via == "" { // it came from the cache, not the sender
		answer.Via = c.sender.server.String()
		c.sender.nc.Publish(hitSubject, nil) // a lost count is no failure
	}
	return answer, err
}

// Version returns the solver version for which the client asks.
func (c *Client) Version(ctx context.Context) (string, error) { return c.sender.Version(ctx) }

// InFlight returns how many attempts a caller should keep under way to fill the
// farm: for each slot, one running and one queued.
func (c *Client) InFlight(ctx context.Context) int {
	workers, _ := census(ctx, c.sender.nc) // with none, attempts will say so
	slots := 0
	for _, w := range workers {
		if w.Version == c.sender.version {
			slots += w.Slots
		}
	}
	return max(minInFlight, 2*slots)
}

// Close disconnects. Attempts under way fail.
func (c *Client) Close() error {
	c.sender.nc.Close()
	return nil
}

// A sender is the part of a Client behind the cache.
type sender struct {
	*link
	server  Server
	version string
	salt    string
	lookout *lookout
}

func (s *sender) Version(context.Context) (string, error) { return s.version, nil }

// Solve queues an attempt and waits for its notice.
//
// Notices are not stored, so one can be missed. Sending the attempt again is
// always the remedy, and always safe: the queue refuses it while it is there,
// and afterwards a worker finds its answer in the cache.
func (s *sender) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	q := &request{sender: s, attempt: a, addr: address(s.version, a, s.salt)}
	notices := make(chan *nats.Msg, 4)
	sub, err := s.nc.ChanSubscribe(noticePrefix+q.addr, notices)
	if err != nil {
		return smt.Answer{}, s.server.unavailable(err)
	}
	defer sub.Unsubscribe()
	tick := time.NewTicker(lookEvery)
	defer tick.Stop()
	for {
		if err := q.keepQueued(ctx); err != nil {
			return smt.Answer{}, cmp.Or(context.Cause(ctx), s.server.unavailable(err))
		}
		select {
		case <-ctx.Done():
			return smt.Answer{}, context.Cause(ctx)
		case <-tick.C:
		case notice := <-notices:
			body, err := s.unpack(ctx, notice.Header, notice.Data)
			switch outcome := notice.Header.Get(outcomeHeader); {
			case err != nil: // as good as lost
			case outcome == answered, outcome == unrepeatable:
				return smt.Answer{Output: body, Version: s.version, Via: s.server.String(), Unrepeatable: outcome == unrepeatable}, nil
			case outcome == overran:
				return smt.Answer{}, smt.ErrOverran
			case outcome == aborted:
				return smt.Answer{}, &AbortError{Cause: body}
			}
			q.queued = false
		}
	}
}

// An AbortError reports an attempt that the farm could not run to its end.
type AbortError struct {
	Cause string // in the worker's words
}

func (e *AbortError) Error() string {
	return fmt.Sprintf("the farm aborted the attempt: %.500q", e.Cause)
}

// A request is one attempt on its way through the queue.
type request struct {
	*sender
	attempt smt.Attempt
	addr    string
	msg     *nats.Msg

	queued     bool
	sentAt     time.Time
	reconnects uint64    // the connection's count at sentAt
	failing    time.Time // since when sending has failed, or zero
}

// keepQueued sends the attempt if it may not be in the queue, unless nobody is
// there to run it. It fails once the client's patience is spent.
func (q *request) keepQueued(ctx context.Context) error {
	if ready, err := q.lookout.ready(); !ready {
		q.failing = time.Time{}
		return err
	}
	reconnects := q.nc.Stats().Reconnects
	if q.queued && reconnects == q.reconnects && time.Since(q.sentAt) < resendEvery {
		return nil
	}
	q.sentAt, q.reconnects = time.Now(), reconnects
	err := q.send(ctx)
	q.queued = err == nil
	if q.queued {
		q.failing = time.Time{}
		return nil
	}
	q.failing = cmp.Or(q.failing, q.sentAt)
	if time.Since(q.failing) < q.lookout.patience {
		return nil
	}
	return fmt.Errorf("queueing an attempt: %w", lastError(q.nc, err))
}

func (q *request) send(ctx context.Context) (err error) {
	if q.msg == nil {
		q.msg, err = q.packAttempt(ctx, q.addr, q.attempt, q.salt)
		if err != nil {
			return err
		}
	}
	_, err = q.js.PublishMsg(ctx, q.msg)
	// The refusal shares its code with every other failure to store.
	if refusal, ok := errors.AsType[*jetstream.APIError](err); ok && strings.Contains(refusal.Description, "maximum messages per subject") {
		return nil // an equal attempt is there already
	}
	return err
}
