package program

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/oath/oath/internal/web"
	"github.com/oath/oath/o1"
)

// A Capability is one way for a program to reach the world. The program sees a
// failure as the empty string, except that a [*o1.LimitError] ends the run.
// Within one run it is called at most once for each argument.
type Capability func(ctx context.Context, arg string) (string, error)

// Capabilities returns the names that a program may ask for.
func Capabilities() []string { return []string{"env", "fetch", "readfile"} }

const (
	// maxInputBytes bounds a file or a response that a program reads.
	maxInputBytes = 16 << 20
	fetchTimeout  = 30 * time.Second
)

// System returns the real capabilities of the given names: env reads a variable
// of this process, readfile a file, and fetch the body of a successful HTTP GET.
func System(names ...string) map[string]Capability {
	all := map[string]Capability{"env": env, "fetch": fetch, "readfile": readfile}
	granted := map[string]Capability{}
	for _, name := range names {
		granted[name] = all[name]
	}
	return granted
}

func env(_ context.Context, name string) (string, error) { return os.Getenv(name), nil }

func readfile(_ context.Context, path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return readInput(f)
}

func fetch(ctx context.Context, url string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	body, err := web.Get(ctx, url)
	if err != nil {
		return "", err
	}
	defer body.Close()
	return readInput(body)
}

func readInput(r io.Reader) (string, error) {
	b, err := io.ReadAll(io.LimitReader(r, maxInputBytes+1))
	if len(b) > maxInputBytes {
		return "", &o1.LimitError{What: "the input", Max: maxInputBytes, Unit: "bytes"}
	}
	return string(b), err
}
