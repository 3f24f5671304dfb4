package cli

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/o1/syntax"
)

// selects makes a verb take names and hash prefixes, or --all. The result is
// filled in before the verb runs.
func selects(cmd *cobra.Command) *kernel.Selection {
	var sel kernel.Selection
	cmd.Flags().BoolVar(&sel.All, "all", false, "take every bound name")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if sel.Names = args; sel.All == (len(args) > 0) {
			return usageError(cmd)
		}
		return nil
	}
	return &sel
}

// sources reads source files, where "-" is stdin. It reads just past the size
// limit, so that the kernel refuses a larger file and journals the attempt.
func (a *app) sources(paths []string) ([]kernel.Source, error) {
	sources := make([]kernel.Source, len(paths))
	for i, path := range paths {
		b, err := a.readFile(path, syntax.MaxSourceBytes+1)
		if err != nil {
			return nil, err
		}
		if path == "-" {
			path = "<stdin>"
		}
		sources[i] = kernel.Source{File: path, Text: b}
	}
	return sources, nil
}

// readFile reads at most limit bytes of a file, or of stdin for "-".
func (a *app) readFile(path string, limit int64) ([]byte, error) {
	r := a.stdin
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read a file: %w", err)
		}
		defer f.Close()
		r = f
	}
	return io.ReadAll(io.LimitReader(r, limit))
}

// protectNegative moves the expression of `oath eval -5` behind "--", where it
// is not read as a flag.
func protectNegative(args []string) []string {
	verb := slices.Index(args, "eval")
	if slices.Contains(args, "--") {
		return args
	}
	for i := verb + 1; i < len(args); i++ {
		arg := args[i]
		if len(arg) > 1 && arg[0] == '-' && !slices.Contains([]byte("-jh"), arg[1]) && args[i-1] != "-j" {
			return slices.Concat(args[:i], args[i+1:], []string{"--", arg})
		}
	}
	return args
}
