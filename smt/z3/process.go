package z3

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/oath/oath/internal/sexpr"
	"github.com/oath/oath/smt"
)

const (
	maxOutput    = 64 << 20         // bytes printed for one attempt
	maxStderr    = 400              // bytes kept to explain a crash
	startTimeout = 30 * time.Second // for a new process to tell its version
)

// patience is how long an exchange may take before the process's input is
// closed, and the process so retired. Z3 carries on with what it has been sent.
// It keeps the memory of a long search, and next to one a start costs nothing.
// A program that is only waiting for more input has to answer or end.
const patience = 2 * time.Second

// A CrashError reports that Z3 ended before it had answered.
type CrashError struct {
	Status string // how it ended, such as "signal: killed"
	Stderr string // the start of what it said about that
}

func (e *CrashError) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("Z3 ended without an answer (%s)", e.Status)
	}
	return fmt.Sprintf("Z3 ended without an answer (%s): %q", e.Status, e.Stderr)
}

// A process is one `z3 -in`. It runs one attempt at a time.
type process struct {
	version string
	used    bool // it has run an attempt, and needs a (reset)
	lines   int  // how many it has been sent

	patience time.Duration
	// awaitedEnd says that the program did nothing until its input was closed.
	awaitedEnd bool

	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *os.File
	out    *bufio.Scanner
	stderr prefix
	kill   context.CancelFunc
	ended  chan struct{}
}

// start starts Z3 and asks for its version. Asking the process that will do
// the work saves starting another for `z3 -version`.
func start(ctx context.Context, path string, memoryMB int) (*process, error) {
	p, err := spawn(path, memoryMB)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, errors.New("it does not answer"))
	defer cancel()
	reply, err := p.exchange(ctx, "(get-info :version)\n", func(string) bool { return true })
	if err == nil {
		p.version, err = parseVersion(reply)
	}
	if err != nil {
		p.stop()
		return nil, err
	}
	p.awaitedEnd = !p.alive()
	return p, nil
}

func parseVersion(reply string) (string, error) {
	e, err := sexpr.NewScanner(reply).Expr()
	if err != nil || e.Head() != ":version" || len(e.List) != 2 {
		return "", fmt.Errorf("asked for its version, it printed %.100q", strings.TrimSpace(reply))
	}
	// Some builds add " - build hashcode …".
	version, _, _ := strings.Cut(e.List[1].Text, " ")
	return version, nil
}

func spawn(path string, memoryMB int) (*process, error) {
	args := []string{"-in"}
	if memoryMB > 0 {
		args = append(args, "memory_max_size="+strconv.Itoa(memoryMB))
	}
	// The pipe is ours, not cmd's, so that what Z3 printed just before it ended
	// can still be read.
	stdout, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer w.Close()
	life, cancel := context.WithCancel(context.Background())
	cmd := exec.CommandContext(life, path, args...)
	p := &process{patience: patience, cmd: cmd, stdout: stdout, out: bufio.NewScanner(stdout), kill: cancel, ended: make(chan struct{})}
	p.out.Buffer(nil, maxOutput)
	cmd.Stdout, cmd.Stderr = w, &p.stderr
	// Left to itself, glibc gives Z3's memory back at each reset and faults it in
	// again, which is a third of the cost of a small attempt. The user's own
	// settings come later, and so win.
	cmd.Env = append([]string{"MALLOC_TRIM_THRESHOLD_=268435456", "MALLOC_MMAP_THRESHOLD_=33554432"}, os.Environ()...)
	cmd.SysProcAttr = processAttributes()
	cmd.Cancel = func() error { return kill(cmd.Process) }
	cmd.WaitDelay = time.Second

	started := make(chan error)
	go p.supervise(started)
	if err := <-started; err != nil {
		p.stop()
		return nil, err
	}
	return p, nil
}

// supervise starts the process and waits for its end. Linux signals a child
// when the thread that started it ends, so that thread is held throughout.
func (p *process) supervise(started chan<- error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(p.ended)
	var err error
	p.stdin, err = p.cmd.StdinPipe()
	if err == nil {
		err = p.cmd.Start()
	}
	started <- err
	if err == nil {
		p.cmd.Wait() // its outcome is read from ProcessState
	}
}

// stop kills the process and waits until it is gone.
func (p *process) stop() {
	p.kill()
	<-p.ended
	p.stdout.Close()
}

// alive reports whether the process has not been seen to end.
func (p *process) alive() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// solve runs one attempt, framed as SPEC §7.2 has it. If Z3 prints anything
// before its verdict the attempt is already invalid, and Z3 is stopped rather
// than left to spend the budget on what remains of the script.
func (p *process) solve(ctx context.Context, a smt.Attempt) (string, error) {
	reset := ""
	if p.used {
		reset = "(reset)"
	}
	p.used = true
	before := p.lines + 1
	input := fmt.Sprintf("%s(set-option :rlimit %d)\n%s\n(get-info :rlimit)\n(get-info :reason-unknown)\n", reset, a.Rlimit, a.Script)

	var decided, hasVerdict, hasReason bool
	output, err := p.exchange(ctx, input, func(line string) bool {
		if !hasVerdict {
			decided = line == "unsat" || line == "sat"
			hasVerdict = decided || line == "unknown"
			return !hasVerdict
		}
		hasReason = hasReason || strings.HasPrefix(line, "(:reason-unknown")
		return hasReason && strings.HasSuffix(line, ")")
	})
	if err != nil || !hasVerdict {
		p.stop()
	}
	if _, crashed := errors.AsType[*CrashError](err); crashed && decided {
		err = nil // only "unknown" needs the telemetry that follows it
	}
	return renumber(output, before), err
}

// exchange sends input, and returns what is printed up to the line for which
// last is true, or up to a crash.
func (p *process) exchange(ctx context.Context, input string, last func(line string) bool) (string, error) {
	interrupt := context.AfterFunc(ctx, p.kill)
	p.lines += strings.Count(input, "\n")
	// Z3 may fill its output with errors before it has read everything. If the
	// write fails then Z3 has ended, which the reader sees too.
	var writing sync.WaitGroup
	writing.Go(func() { io.WriteString(p.stdin, input) })
	hangUp := time.AfterFunc(p.patience, func() {
		writing.Wait()
		p.stdin.Close()
	})
	output, err := p.read(last)
	if !hangUp.Stop() {
		p.stop()
		p.awaitedEnd = err != nil && p.cmd.ProcessState.Success()
	}
	if !interrupt() {
		return "", context.Cause(ctx)
	}
	return output, err
}

func (p *process) read(last func(line string) bool) (string, error) {
	var b strings.Builder
	for b.Len() <= maxOutput && p.out.Scan() {
		line := p.out.Text()
		b.WriteString(line)
		b.WriteByte('\n')
		if last(line) {
			return b.String(), nil
		}
	}
	p.stop()
	if b.Len() > maxOutput || errors.Is(p.out.Err(), bufio.ErrTooLong) {
		return "", fmt.Errorf("the solver printed more than %d MiB", maxOutput>>20)
	}
	return b.String(), &CrashError{Status: p.cmd.ProcessState.String(), Stderr: strings.TrimSpace(string(p.stderr))}
}

// renumber makes Z3's error messages count lines from the start of the script
// instead of the start of the process, so that an answer does not depend on
// what ran before it.
func renumber(output string, before int) string {
	const mark = `(error "line `
	parts := strings.Split(output, mark)
	for i := 1; i < len(parts); i++ {
		number, rest, _ := strings.Cut(parts[i], " ")
		if n, err := strconv.Atoi(number); err == nil && n > before {
			parts[i] = strconv.Itoa(n-before) + " " + rest
		}
	}
	return strings.Join(parts, mark)
}

// A prefix keeps the first bytes written to it.
type prefix []byte

func (p *prefix) Write(b []byte) (int, error) {
	*p = append(*p, b[:min(len(b), maxStderr-len(*p))]...)
	return len(b), nil
}
