// Package shrink shows a counterexample as simply as it can, in its author's terms.
package shrink

import (
	"context"
	"fmt"
	"strings"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/o1"
)

// Work bounds, in units of fuel, the shrinking of a counterexample
// that was not found by a search.
const Work = explore.DefaultWork

// A Shrunk is a counterexample made as simple as it can be, in its author's terms.
type Shrunk struct {
	explore.Description
	// Command is the line for a POSIX shell that evaluates Replay.
	Command string `json:"command,omitempty"`
}

// A Shrinker shrinks the counterexamples of definitions in Env.
type Shrinker struct {
	Env      o1.Env
	Compiler *eval.Compiler
	// Command is how a shell runs oath on the store. It is empty for definitions
	// that are not stored, which no command could replay.
	Command string
}

// Show describes a failure, which may be nil. This is advice beside a verdict,
// so it returns nil where it cannot.
func (s Shrinker) Show(ctx context.Context, ref o1.PropRef, f *explore.Failure, binders []string) *Shrunk {
	if f == nil {
		return nil
	}
	description, err := explore.Describe(ctx, s.Env, ref, f, binders)
	if err != nil {
		return nil
	}
	shrunk := &Shrunk{Description: *description}
	if shrunk.Replay != "" && s.Command != "" {
		shrunk.Command = s.Command + " eval " + shellArgument(shrunk.Replay)
	}
	return shrunk
}

// shellArgument quotes an expression. A terminal is never sent a control
// character, so a name that has one is spelt through printf.
func shellArgument(expr string) string {
	if text.Safe(expr) == expr {
		return text.ShellWord(expr)
	}
	var escaped strings.Builder
	for _, c := range []byte(expr) {
		if c < ' ' || c > '~' || c == '\\' {
			fmt.Fprintf(&escaped, `\0%03o`, c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return `"$(printf %b ` + text.ShellWord(escaped.String()) + `)"`
}

// shrinkable reports whether a test failed on an input that is worth shrinking.
// One that ran out of fuel or depth is not: every try would burn it all again.
func shrinkable(r gen.Result) bool { return r.Failed && (r.Fault == nil || eval.IsFault(r.Fault)) }

// Test returns the shrunk form of a failed test case, or nil.
func (s Shrinker) Test(ctx context.Context, ref o1.PropRef, r gen.Result, binders func() []string) *Shrunk {
	failure := Case(ctx, s.Compiler, ref, r)
	if failure == nil {
		return nil
	}
	return s.Show(ctx, ref, failure, binders())
}

// Inputs returns the shrunk form of a counterexample that was found earlier, or nil.
func (s Shrinker) Inputs(ctx context.Context, ref o1.PropRef, inputs []o1.Term, binders []string) *Shrunk {
	failure, _ := explore.Shrink(ctx, s.Env, ref, inputs, explore.DefaultWork)
	return s.Show(ctx, ref, failure, binders)
}

// Case shrinks a failed test case. It returns nil if that is not worth doing.
func Case(ctx context.Context, compiler *eval.Compiler, ref o1.PropRef, r gen.Result) *explore.Failure {
	if !shrinkable(r) {
		return nil
	}
	failure, _ := explore.ShrinkCase(ctx, compiler, ref, r.Inputs, Work)
	return failure
}
