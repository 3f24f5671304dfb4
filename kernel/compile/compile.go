// Package compile writes Oath functions as a Go package that imports only the
// standard library.
//
// Take a [Source] from a project or a store, pass it to [Generate], and write
// the [Package] to a folder. The same source and options give the same bytes.
//
// Each exported function runs compiled code on int64, slices and strings. If
// that overflows or fails, the call starts again on a small interpreter in the
// generated package, so results and errors are the evaluator's.
package compile

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"slices"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/kernel/program"
	"github.com/oath/oath/o1"
)

// Options say what to generate.
type Options struct {
	// Package is the name of the Go package. With Main it may be left empty.
	Package string
	// Export names the functions to export. By default that is all of the
	// source's own, or with Main only that one.
	Export []string
	// BigInt makes Int a *big.Int and not an int64.
	BigInt bool
	// Main names an entry point, for which to add a function main.
	Main string

	cases int // for each function in the generated tests
}

// A Package is generated code.
type Package struct {
	Name      string            `json:"package"`
	Functions []Function        `json:"functions"`
	Files     map[string][]byte `json:"-"` // by file name
	// Needs names the capabilities that the function main gives its entry point.
	Needs []string `json:"capabilities,omitempty"`
}

// A Function is an exported function.
type Function struct {
	Name   string `json:"name"`
	GoName string `json:"go_name"`
	Hash   o1.ID  `json:"hash"`
}

// Generate compiles src. It needs no solver. If an exported function, or one
// that it uses, fails its tests, the error is a [*FalsifiedError].
func Generate(ctx context.Context, src *Source, opts Options) (*Package, error) {
	if opts.Main != "" {
		opts.Package = cmp.Or(opts.Package, "main")
		if opts.Package != "main" {
			return nil, fmt.Errorf("a function main needs the package main, not %s", opts.Package)
		}
		opts.Export = append(slices.Clip(opts.Export), opts.Main)
	}
	if !token.IsIdentifier(opts.Package) || opts.Package == "_" {
		return nil, fmt.Errorf("%q cannot be the name of a Go package", opts.Package)
	}
	exports, err := src.choose(opts.Export)
	if err != nil {
		return nil, err
	}
	if err := src.refuseFalsified(ctx, exports); err != nil {
		return nil, err
	}
	opts.cases = 16
	return generate(ctx, src, exports, opts)
}

// needs returns the capabilities of an entry point.
func (src *Source) needs(entry *function) ([]string, error) {
	p, err := program.Load(src.real, entry.hash)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", entry.name, err)
	}
	capabilities, err := analysis.NewConfiner(src.real).Capabilities(entry.hash)
	for _, c := range capabilities {
		if c.Verdict == o1.Escapes {
			return nil, fmt.Errorf("a capability escapes from %s, so it is given none: %s", entry.name, c.Reason)
		}
	}
	return p.Needs, err
}
