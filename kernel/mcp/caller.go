package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/internal/app/workspace"
	"github.com/oath/oath/kernel"
)

// A caller is whoever sent a message, as its transport has established. The
// zero caller may only read.
type caller struct {
	// as holds a token's principal as Author, a verified key as Principal, or
	// what the local user has configured.
	as     kernel.Submitter
	writer bool
	// local is set for the user's own client, who may choose an author label.
	local bool
	// project is what a local client works on, if not the store.
	project *workspace.Workspace
	// streams is set if notifications can reach the caller before the answer.
	streams bool
	// unstamped is set for an authorized key that may not write this time.
	unstamped bool
	// share is nil for a local caller, who has the whole server.
	share *share
}

type (
	callerKey struct{}
	limitsKey struct{}
)

// withCaller has the calls that are made under ctx come from c, and end with ctx.
func withCaller(ctx context.Context, c caller) context.Context {
	return context.WithValue(withLimit(ctx, ctx), callerKey{}, c)
}

func callerOf(ctx context.Context) caller {
	c, _ := ctx.Value(callerKey{}).(caller)
	return c
}

// withLimit has the calls that are made under ctx end with limit. The SDK passes
// on the values of a transport's context but not its end, so an end travels as a
// value.
func withLimit(ctx, limit context.Context) context.Context {
	limits, _ := ctx.Value(limitsKey{}).([]context.Context)
	return context.WithValue(ctx, limitsKey{}, append(slices.Clip(limits), limit))
}

// limited returns a context that also ends with each of the limits on ctx.
func limited(ctx context.Context) (context.Context, context.CancelCauseFunc) {
	limits, _ := ctx.Value(limitsKey{}).([]context.Context)
	ctx, cancel := context.WithCancelCause(ctx)
	for _, limit := range limits {
		stop := context.AfterFunc(limit, func() { cancel(context.Cause(limit)) })
		context.AfterFunc(ctx, func() { stop() })
	}
	return ctx, cancel
}

func (c caller) name() string { return cmp.Or(c.as.Principal, c.as.Author) }

// refusal says why c may not write, or is nil if it may.
func (c caller) refusal() error {
	if c.writer {
		return nil
	}
	if c.unstamped {
		return errors.New("this request is read-only: with no stamp for this registry, it can write only by a signed statement that the journal does not have yet")
	}
	if c.as.Principal != "" {
		return fmt.Errorf("key %s is read-only here: it is not among the registry's authorized keys", c.as.Principal)
	}
	return errors.New(`this token is read-only: writing takes one with "write": true, or an authorized key`)
}
