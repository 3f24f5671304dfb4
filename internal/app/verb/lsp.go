package verb

import (
	"io"
	"os"
	"path/filepath"

	"github.com/oath/oath/internal/app/lsp"
	"github.com/oath/oath/smt/cache"
)

func init() {
	add(&Verb{
		Name: "lsp", Group: Projects, Page: "editors", Store: NoStore, TextOnly: true, Search: true,
		Summary: "Serve errors, verdicts and navigation to an editor",
		Doc:     "Lsp speaks the Language Server Protocol on standard input and output. An editor starts it.",
		Run:     Runs(serveEditor),
	})
}

func serveEditor(c *Call, _ struct {
	Stdio bool `help:"has no effect; some editors always give it"`
}) Result {
	opts := lsp.Options{Solver: c.Terminal.Solver}
	if dir, err := cache.DefaultDir(); err == nil {
		opts.CacheDir = string(dir)
	}
	if dir, err := os.UserCacheDir(); err == nil {
		opts.LibraryDir = filepath.Join(dir, "oath", "source")
	}
	streams := struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(c.Terminal.Stdin), c.Terminal.Stdout}
	return Result{Err: lsp.Serve(c.Context, streams, opts)}
}
