package verb

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
)

// A Terminal is what a command has and a tool has not: the user's streams, files
// and keys, and the flags that all commands share.
type Terminal struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Exit is the gravest news that has been shown.
	Exit Exit

	JSON, StoreGiven bool
	Workers          int

	// Open opens the store with Solver, the one solver of this run.
	Open   func() (*kernel.Kernel, error)
	Solver func() (smt.Solver, error)
	// InFlight returns how many attempts that solver can take at once.
	InFlight func(context.Context) int
	// Recheck is set if a farm's proofs are to be found again here.
	Recheck bool
}

// Show prints a result. The driver shows the one that a verb returns.
func (t *Terminal) Show(r Result) {
	err := errors.Join(t.print(r), r.Err)
	t.Advise(r.Advice)
	t.Exit.raise(r.Exit)
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if err != nil {
		t.Advise(render.Error(err))
		t.Exit.raise(Failed)
	}
}

// print writes a result to stdout. Package render has escaped the names in it;
// this is a second line of defence for the screen.
func (t *Terminal) print(r Result) (err error) {
	out := r.Text
	switch {
	case t.JSON && r.Value != nil:
		out, err = render.JSON(r.Value)
	case !r.Verbatim || IsScreen(t.Stdout):
		out = text.SafeLines(out)
	}
	if err == nil && out != "" {
		_, err = io.WriteString(t.Stdout, out)
	}
	return err
}

// Advise writes whole lines of warnings or advice to stderr at once.
func (t *Terminal) Advise(lines string) { io.WriteString(t.Stderr, text.SafeLines(lines)) }

// Warnf writes one warning to stderr at once.
func (t *Terminal) Warnf(format string, args ...any) {
	t.Advise("warning: " + fmt.Sprintf(format, args...) + "\n")
}

// IsScreen reports whether a stream is a terminal device.
func IsScreen(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// agrees puts a question to which anything but yes, an interrupt included, is no.
func (t *Terminal) agrees(ctx context.Context, question string) bool {
	t.Advise(question + " [y/N] ")
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(t.Stdin).ReadString('\n')
		typed <- line
	}()
	var line string
	select {
	case line = <-typed:
	case <-ctx.Done():
	}
	if !strings.HasSuffix(line, "\n") || !IsScreen(t.Stderr) {
		t.Advise("\n") // no echo has ended the question's line
	}
	answer := strings.ToLower(strings.TrimSpace(line))
	return answer == "y" || answer == "yes"
}

// open opens a file, or stdin for "-".
func (t *Terminal) open(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(t.Stdin), nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read a file: %w", err)
	}
	return f, nil
}

// readFile reads a file, or stdin for "-". Past the limit it stops, and returns
// what it has with an [*o1.LimitError].
func (t *Terminal) readFile(path string, limit int) ([]byte, error) {
	r, err := t.open(path)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	content, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(content) > limit {
		err = &o1.LimitError{What: path, Max: int64(limit), Unit: "bytes"}
	}
	return content, err
}

// sources reads source files. One that is too large is left for the kernel to
// refuse, which journals the attempt.
func (t *Terminal) sources(paths ...string) ([]kernel.Source, error) {
	sources := make([]kernel.Source, len(paths))
	for i, path := range paths {
		content, err := t.readFile(path, syntax.MaxSourceBytes)
		if err != nil && len(content) <= syntax.MaxSourceBytes {
			return nil, err
		}
		if path == "-" {
			path = "<stdin>"
		}
		sources[i] = kernel.Source{File: path, Text: content}
	}
	return sources, nil
}
