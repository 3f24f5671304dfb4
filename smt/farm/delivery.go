package farm

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/z3"
)

// maxRuns is how often an attempt is begun before it is taken to be what kills
// its workers.
const maxRuns = 3

// keepAlive tells the server that msg is in progress, until stop is called.
func keepAlive(msg jetstream.Msg, every time.Duration) (stop func()) {
	stopped := make(chan struct{})
	go func() {
		for tick := time.Tick(every); ; {
			select {
			case <-tick:
				msg.InProgress() // at worst the attempt runs twice
			case <-stopped:
				return
			}
		}
	}()
	return func() { close(stopped) }
}

// handle runs one delivery and settles it. An error ends the worker.
func (w *worker) handle(ctx context.Context, msg jetstream.Msg) error {
	meta, err := msg.Metadata()
	if err != nil {
		return err
	}
	if meta.NumDelivered > maxRuns {
		w.abort(ctx, msg, fmt.Errorf("%d workers in turn were lost while running it", maxRuns))
		return nil
	}
	w.busy.Add(1)
	answer, err := w.run(ctx, msg)
	w.busy.Add(-1)
	switch {
	case err == nil:
		outcome := answered
		if answer.Unrepeatable {
			outcome = unrepeatable
		}
		w.done.Add(1)
		w.settle(ctx, msg, outcome, answer.Output)
	case errors.Is(err, smt.ErrOverran):
		w.settle(ctx, msg, overran, "")
	case ctx.Err() != nil:
		// Not a Nak, which would count against the attempt.
		w.settle(ctx, msg, returned, "")
	case errors.Is(err, smt.ErrNoSolver):
		w.settle(ctx, msg, returned, "")
		return err
	case mayPass(err) && meta.NumDelivered < maxRuns:
		msg.Nak() // if this is lost, silence has the same effect
	default:
		w.abort(ctx, msg, err)
	}
	return nil
}

func (w *worker) run(ctx context.Context, msg jetstream.Msg) (smt.Answer, error) {
	a, err := w.unpackAttempt(ctx, w.version, msg)
	if err != nil {
		return smt.Answer{}, err
	}
	solver := w.cached
	if msg.Headers().Get(saltHeader) != "" {
		solver = w.fresh
	}
	answer, err := solver.Solve(ctx, a)
	if err == nil && answer.Version != w.version {
		err = fmt.Errorf("%w: Z3 %s has been replaced by %s", smt.ErrNoSolver, w.version, answer.Version)
	}
	return answer, err
}

// mayPass reports whether the fault may be this machine's, not the attempt's.
func mayPass(err error) bool {
	_, crashed := errors.AsType[*z3.CrashError](err)
	return crashed || errors.Is(err, errFetch)
}

func (w *worker) abort(ctx context.Context, msg jetstream.Msg, cause error) {
	w.log.Warn("aborted", "attempt", msg.Subject(), "cause", cause)
	w.settle(ctx, msg, aborted, cause.Error())
}

// settle takes an attempt off the queue, and then tells its clients. In that
// order, a client whose copy was refused as an equal is already listening.
// Whatever fails here, a client that hears nothing sends the attempt again.
func (w *worker) settle(ctx context.Context, msg jetstream.Msg, outcome, body string) {
	ctx = context.WithoutCancel(ctx)
	subject := noticePrefix + strings.TrimPrefix(msg.Subject(), attemptPrefix)
	notice, err := w.pack(ctx, subject, body)
	if err != nil {
		notice, outcome = nats.NewMsg(subject), aborted
		notice.Data = fmt.Appendf(nil, "storing a large answer: %v", err)
	}
	notice.Header.Set(outcomeHeader, outcome)
	ctx, cancel := context.WithTimeout(ctx, replyTime)
	defer cancel()
	msg.DoubleAck(ctx)
	w.nc.PublishMsg(notice)
}
