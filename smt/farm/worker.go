package farm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nats.go/micro"
	"golang.org/x/sync/errgroup"

	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/cache"
)

// pullTime bounds one request for work, which a restarted server forgets.
const pullTime = 3 * time.Second

// WorkerOptions configure [Serve]. The zero value is ready to use.
type WorkerOptions struct {
	// Slots is how many attempts of each lane run at once; the default is 1.
	// The solver must be able to run Slots × [Lanes].
	Slots int
	// AckWait is how long a worker may be silent before its attempts go to
	// others; the default is 10 s. A version's first worker sets it for all.
	AckWait time.Duration
	// Log hears when the worker is ready, and of attempts that it aborts.
	Log *slog.Logger
}

// Serve runs a farm's attempts on solver until ctx ends, and then hands back
// those under way and returns nil. It outlasts any outage of the server, but
// fails if there is none at the start, or if the solver is lost.
//
// Only attempts that pass [smt.Attempt.Check] reach the solver, which is
// expected to cap their time and memory, as a z3.Pool can.
func Serve(ctx context.Context, server Server, solver cache.Solver, opts WorkerOptions) error {
	version, err := solver.Version(ctx)
	if err != nil {
		return err
	}
	l, err := server.open(ctx, "oath worker")
	if err != nil {
		return err
	}
	defer l.nc.Close()
	w := &worker{
		link:    l,
		fresh:   solver,
		cached:  cache.New(solver, sharedCache{l}),
		version: version,
		slots:   max(opts.Slots, 1),
		ackWait: cmp.Or(opts.AckWait, 10*time.Second),
		log:     cmp.Or(opts.Log, slog.New(slog.DiscardHandler)),
	}
	var consumers [Lanes]jetstream.Consumer
	for i, lane := range lanes {
		consumers[i], err = l.consumer(ctx, version, lane, w.ackWait)
		if err != nil {
			return server.unavailable(lastError(l.nc, err))
		}
	}
	if err := w.announce(); err != nil {
		return server.unavailable(err)
	}
	w.log.Info("serving", "farm", server.String(), "z3", version, "slots", w.slots)

	group, ctx := errgroup.WithContext(ctx)
	for i, lane := range lanes {
		group.Go(func() error { return w.serveLane(ctx, group, lane, consumers[i]) })
	}
	return group.Wait()
}

type worker struct {
	*link
	fresh, cached smt.Solver
	version       string
	slots         int
	ackWait       time.Duration
	log           *slog.Logger
	busy, done    atomic.Int64
}

// announce makes the worker known to lookouts and to a census.
func (w *worker) announce() error {
	host, _ := os.Hostname()
	_, err := micro.AddService(w.nc, micro.Config{
		Name:    serviceName,
		Version: "1.0.0",
		Endpoint: &micro.EndpointConfig{
			Subject: workersPrefix + versionToken(w.version),
			Handler: micro.HandlerFunc(func(r micro.Request) { r.Respond(nil) }),
		},
		StatsHandler: func(*micro.Endpoint) any {
			return Worker{Host: host, PID: os.Getpid(), Version: w.version, Slots: w.slots, Busy: w.busy.Load(), Done: w.done.Load()}
		},
	})
	if err != nil {
		return err
	}
	return w.nc.Flush()
}

// serveLane takes one attempt whenever the lane has a free slot, and so never
// holds work that another worker could be doing.
func (w *worker) serveLane(ctx context.Context, group *errgroup.Group, lane lane, consumer jetstream.Consumer) error {
	heartbeat := consumer.CachedInfo().Config.AckWait / 4
	slots := make(chan struct{}, w.slots)
	for {
		select {
		case <-ctx.Done():
			return nil
		case slots <- struct{}{}:
		}
		msg, err := w.take(ctx, lane, consumer)
		if err != nil || msg == nil {
			return err
		}
		group.Go(func() error {
			defer func() { <-slots }()
			defer keepAlive(msg, heartbeat)()
			return w.handle(ctx, msg)
		})
	}
}

// take waits for an attempt. It returns none if ctx ends.
func (w *worker) take(ctx context.Context, lane lane, consumer jetstream.Consumer) (jetstream.Msg, error) {
	for ctx.Err() == nil {
		pull, cancel := context.WithTimeout(ctx, pullTime)
		msg, err := consumer.Next(jetstream.FetchContext(pull))
		cancel()
		if err == nil {
			return msg, nil
		}
		if last := w.nc.LastError(); w.nc.IsClosed() || errors.Is(last, nats.ErrPermissionViolation) {
			return nil, fmt.Errorf("the server turned this worker away: %w", cmp.Or(last, err))
		}
		// With no work to give, a consumer says so just before our own deadline.
		if !errors.Is(err, nats.ErrTimeout) {
			w.repair(ctx, lane)
		}
	}
	return nil, nil
}

// repair lays the farm out again, in case the server came back without it.
func (w *worker) repair(ctx context.Context, lane lane) {
	select {
	case <-ctx.Done():
		return
	case <-time.After(lookEvery):
	}
	_, err := layOut(ctx, w.nc)
	if err == nil {
		_, err = w.consumer(ctx, w.version, lane, w.ackWait)
	}
	if err != nil && ctx.Err() == nil {
		w.log.Warn("waiting for the server", "cause", err)
	}
}
