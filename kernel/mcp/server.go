// Package mcp serves a kernel to agents over the Model Context Protocol (SPEC
// §8.3), on standard streams or as a shared registry over HTTP.
//
// Make a [Server] with [New]. [Server.ServeStream] speaks to one local client,
// who may do anything. [Server.Handler] and [Server.ServeListener] speak to
// whoever an [Access] admits, and only its writers can change the store.
//
// A tool's first text block is what the command line prints for the same verb,
// a second holds any warnings, and its structured result is the verb's JSON. No
// tool reads a path or fetches a URL for a caller. Package remote is a client.
package mcp

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
)

// guide is the server's instructions: the language on one page.
//
//go:embed guide.md
var guide string

// Options configure a [Server]. The zero value works.
type Options struct {
	// Logger hears of each call and each refusal, and never of a token or of
	// any text that a caller sent.
	Logger *slog.Logger
	// MaxSearches bounds the proofs, mutation runs and other searches that run
	// at once; further ones wait. The default is one per CPU. Other calls have
	// four times as many places of their own, so searches cannot starve them.
	// One caller of a registry gets half of each.
	MaxSearches int
	// AuditSolver is the solver of the audit tool, which believes it. Unlike the
	// kernel's it must keep no answers. With none, an audit of proofs is incomplete.
	AuditSolver smt.Solver
}

// A Server offers one kernel's verbs as tools. It is safe for concurrent use.
type Server struct {
	kernel      *kernel.Kernel
	auditSolver smt.Solver
	log         *slog.Logger
	sdk         *sdk.Server
	tools       map[string]*tool

	workplaces
}

// New returns a server on k.
func New(k *kernel.Kernel, opts Options) *Server {
	if opts.MaxSearches < 1 {
		opts.MaxSearches = runtime.GOMAXPROCS(0)
	}
	s := &Server{
		kernel:      k,
		auditSolver: opts.AuditSolver,
		log:         cmp.Or(opts.Logger, slog.New(slog.DiscardHandler)),
		sdk:         sdk.NewServer(implementation(), &sdk.ServerOptions{Instructions: guide, Capabilities: capabilities()}),
		tools:       map[string]*tool{},
		workplaces:  workplaces{make(places, opts.MaxSearches), make(places, 4*opts.MaxSearches)},
	}
	for _, t := range slices.Concat(readingTools(), writingTools(), checkingTools(), registryTools()) {
		s.add(t)
	}
	s.sdk.AddReceivingMiddleware(s.intercept)
	return s
}

func implementation() *sdk.Implementation {
	return &sdk.Implementation{Name: "oath", Version: journal.KernelVersion}
}

func capabilities() *sdk.ServerCapabilities {
	return &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}
}

func (s *Server) add(t *tool) {
	s.tools[t.name] = t
	s.sdk.AddTool(t.listing(), func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		started, from := time.Now(), callerOf(ctx)
		o := s.call(ctx, t, from, req)
		s.log.Info("call", "tool", t.name, "principal", from.name(), "failed", o.err != nil, "ms", time.Since(started).Milliseconds())
		return o.result(), nil
	})
}

// intercept answers where SPEC §8.3 wants something else than the SDK gives.
func (s *Server) intercept(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		switch params := req.GetParams().(type) {
		case *sdk.InitializeParams:
			return initialized(params), nil
		case *sdk.CallToolParamsRaw:
			if s.tools[params.Name] == nil {
				return failure(fmt.Errorf("unknown tool %.100q", params.Name)).result(), nil
			}
		}
		result, err := next(ctx, method, req)
		if called, ok := result.(*sdk.CallToolResult); ok && err == nil && !called.IsError {
			return succeeded{called}, nil
		}
		return result, err
	}
}

// defaultProtocol is the version of MCP for a client that names none.
const defaultProtocol = "2025-06-18"

// initialized answers initialize. Every session counts as initialized from its
// start, since a call may come first, and so the SDK would refuse this one.
func initialized(params *sdk.InitializeParams) *sdk.InitializeResult {
	version := defaultProtocol
	if slices.Contains(sdk.SupportedProtocolVersions(), params.ProtocolVersion) {
		version = params.ProtocolVersion
	}
	return &sdk.InitializeResult{ProtocolVersion: version, Capabilities: capabilities(), ServerInfo: implementation(), Instructions: guide}
}

// succeeded spells out "isError": false, which the SDK omits and clients of the
// reference kernel read.
type succeeded struct{ *sdk.CallToolResult }

func (r succeeded) MarshalJSON() ([]byte, error) {
	object, err := json.Marshal(r.CallToolResult)
	if err != nil {
		return nil, err
	}
	return append(object[:len(object)-1], `,"isError":false}`...), nil
}

// loggable returns what may be logged of a panic's value, which can hold anything.
func loggable(cause any) string {
	if err, ok := cause.(runtime.Error); ok {
		return err.Error()
	}
	return fmt.Sprintf("a %T", cause)
}

// call runs a tool within what its caller may do and the server can bear.
func (s *Server) call(ctx context.Context, t *tool, from caller, req *sdk.CallToolRequest) (o outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			s.log.Error("panic", "tool", t.name, "cause", loggable(cause), "stack", string(debug.Stack()))
			o = failure(fmt.Errorf("%s hit a bug in the kernel; the server's log has the details", t.name))
		}
	}()
	if t.effect == writes && !from.writer {
		return failure(from.refusal())
	}
	warnings, err := t.checkArguments(req.Params.Arguments)
	if err != nil {
		return failure(err)
	}
	ctx, cancel := limited(ctx)
	defer cancel(nil)

	ctx, leave, err := s.enter(ctx, from, t.search)
	if err != nil {
		return failure(err)
	}
	defer leave()

	o = t.run(&call{ctx: ctx, kernel: s.kernel, auditSolver: s.auditSolver, caller: from, request: req})
	if o.err != nil && o.err == ctx.Err() {
		o.err = context.Cause(ctx)
	}
	o.advice += warnings
	if t.effect == records && !from.writer {
		o.advice += "note: nothing was recorded, since this caller may only read\n"
	}
	return o
}
