package z3

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"sync"
	"time"

	"github.com/oath/oath/smt"
)

// DefaultWallCap is the safety cap of SPEC §7.2 on the time of one attempt.
const DefaultWallCap = 600 * time.Second

var (
	// ErrWallCap is the error of an attempt that ran into [Options.WallCap].
	ErrWallCap = errors.New("the attempt reached the wall-clock cap")
	// ErrClosed is the error of an attempt on a closed [Pool].
	ErrClosed = errors.New("the solver was closed")
)

// Options configure a [Pool]. The zero value is ready to use.
type Options struct {
	// Path is the program. The default is what [Find] returns.
	Path string
	// Processes bounds the attempts that run at once. The default is one per CPU.
	Processes int
	// MemoryMB bounds each process's memory. The default is OATH_PROVE_MEMORY_MB,
	// or else no bound, as SPEC §7.2 requires.
	MemoryMB int
	// WallCap bounds one attempt, not counting its wait for a process. The
	// default is [DefaultWallCap].
	WallCap time.Duration
}

// A Pool is an [smt.Solver] over long-lived Z3 processes. A process is reset
// between attempts, so nothing that one script declares reaches the next.
type Pool struct {
	options func() (Options, error) // with the defaults filled in
	turns   queue
	overran overruns
	life    context.Context
	close   context.CancelFunc
	calls   sync.RWMutex // read-locked by each call that may hold a process

	mu      sync.Mutex
	idle    []*process
	version string
	// oneShot is set for a program that reads to the end of its input before it
	// answers, as a wrapper around Z3 may. Each attempt then gets a process.
	oneShot bool
}

// NewPool returns a Pool. It neither looks for Z3 nor starts it.
func NewPool(opts Options) *Pool {
	if opts.Processes <= 0 {
		opts.Processes = runtime.GOMAXPROCS(0)
	}
	p := &Pool{options: sync.OnceValues(opts.withDefaults), turns: queue{free: opts.Processes}}
	p.life, p.close = context.WithCancel(context.Background())
	return p
}

func (o Options) withDefaults() (_ Options, err error) {
	if o.WallCap <= 0 {
		o.WallCap = DefaultWallCap
	}
	if env := os.Getenv("OATH_PROVE_MEMORY_MB"); o.MemoryMB == 0 && env != "" {
		o.MemoryMB, err = strconv.Atoi(env)
		if err != nil || o.MemoryMB < 0 {
			return o, fmt.Errorf("%w: OATH_PROVE_MEMORY_MB is %q, not a whole number of megabytes", smt.ErrNoSolver, env)
		}
	}
	if o.Path == "" {
		o.Path, err = Find()
	}
	return o, err
}

// Solve runs an attempt that passes [smt.Attempt.Check]. When all processes are
// busy, the waiting attempt with the smallest budget goes next.
//
// A script that has overrun its allowance is not started again with one, unless
// its budget is smaller. One of Z3's own timers leaves either [smt.ErrOverran] or
// an answer that is Unrepeatable.
func (p *Pool) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	if err := a.Check(); err != nil {
		return smt.Answer{}, err
	}
	if p.overran.has(a) {
		return smt.Answer{}, smt.ErrOverran
	}
	var answer smt.Answer
	var took time.Duration
	err := p.withProcess(ctx, a.Rlimit, func(ctx context.Context, proc *process) (err error) {
		ctx, done := proc.allow(ctx, a.Allowance)
		defer done()
		began := time.Now()
		answer.Version = proc.version
		answer.Output, err = proc.solve(ctx, a)
		took = time.Since(began)
		if err == nil && smt.Judge(a, answer).Finding == smt.Invalid {
			proc.stop() // whatever upset it must not reach the next attempt
		}
		return err
	})
	if errors.Is(err, smt.ErrOverran) {
		p.overran.add(a)
	}
	if err != nil {
		return smt.Answer{}, err
	}
	if took >= shortestTimer {
		return p.discountTimers(ctx, a, answer)
	}
	return answer, nil
}

// Version returns Z3's version, such as [smt.PinnedVersion]. If it must start a
// process to ask, that process serves the first attempt.
func (p *Pool) Version(ctx context.Context) (string, error) {
	p.mu.Lock()
	version := p.version
	p.mu.Unlock()
	if version != "" {
		return version, nil
	}
	err := p.withProcess(ctx, 0, func(_ context.Context, proc *process) error {
		version = proc.version
		return nil
	})
	return version, err
}

// Close ends the attempts under way, and returns once no Z3 is left running.
func (p *Pool) Close() error {
	p.close()
	p.calls.Lock()
	defer p.calls.Unlock()
	for proc := p.takeIdle(); proc != nil; proc = p.takeIdle() {
		proc.stop()
	}
	return nil
}

// withProcess waits for a turn and lends use a process, under the wall cap.
func (p *Pool) withProcess(ctx context.Context, budget uint64, use func(context.Context, *process) error) error {
	p.calls.RLock()
	defer p.calls.RUnlock()
	if p.life.Err() != nil {
		return ErrClosed
	}
	opts, err := p.options()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(p.life, func() { cancel(ErrClosed) })()

	if err := p.turns.enter(ctx, budget); err != nil {
		return err
	}
	defer p.turns.leave()
	proc, err := p.take(ctx, opts)
	if err != nil {
		return err
	}
	defer time.AfterFunc(opts.WallCap, func() { cancel(fmt.Errorf("%w of %v", ErrWallCap, opts.WallCap)) }).Stop()
	err = use(ctx, proc)
	p.release(proc)
	return err
}

// release takes back a process, and what it has shown of the program.
func (p *Pool) release(proc *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle, p.version, p.oneShot = append(p.idle, proc), proc.version, p.oneShot || proc.awaitedEnd
}

// take returns an idle process, or else a new one.
func (p *Pool) take(ctx context.Context, opts Options) (*process, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if proc := p.takeIdle(); proc != nil {
		return proc, nil
	}
	proc, err := p.start(ctx, opts)
	switch {
	case err == nil:
		return proc, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.version != "" { // it has started before, so the machine is at fault
		return nil, fmt.Errorf("starting Z3: %w", err)
	}
	return nil, &UnavailableError{Path: opts.Path, Err: err}
}

// start returns a new process that is ready for an attempt.
func (p *Pool) start(ctx context.Context, opts Options) (*process, error) {
	p.mu.Lock()
	version, oneShot := p.version, p.oneShot
	p.mu.Unlock()
	if !oneShot {
		proc, err := start(ctx, opts.Path, opts.MemoryMB)
		if err != nil || !proc.awaitedEnd {
			return proc, err
		}
		p.release(proc)
		version = proc.version
	}
	proc, err := spawn(opts.Path, opts.MemoryMB)
	if err == nil {
		proc.version, proc.patience = version, 0
	}
	return proc, err
}

// takeIdle returns the live process that ran last, if there is one.
func (p *Pool) takeIdle() *process {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.idle) > 0 {
		proc := p.idle[len(p.idle)-1]
		p.idle = p.idle[:len(p.idle)-1]
		if proc.alive() {
			return proc
		}
		proc.stop()
	}
	return nil
}
