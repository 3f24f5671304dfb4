// Package mcp serves a kernel to agents over the Model Context Protocol (SPEC
// §8.3), on standard streams or as a shared registry over HTTP.
//
// Make a [Server] with [New]. [Server.ServeStream] speaks to one local client,
// who may do anything. [Server.Handler] and [Server.ServeListener] speak to
// whoever an [Access] admits, and only its writers can change the store.
//
// A tool's first text block is what the command line prints for the same verb,
// a second holds any warnings, and its structured result is the verb's JSON with
// those warnings. No tool fetches a URL, or reads a path outside [Options.Project].
// Package remote is a client.
//
// # Results
//
// In a structured result an array is under results, or for put and revert under
// reports, and the warnings are advice. A rejection, a block, a counterexample and a
// failed audit are results; isError means that the tool could not do its work. An
// unknown argument is an error, but a tool that only reads warns of one that is no
// slip for a known one. On a project, test, goal and try return ok, counts, and about
// 12 kB of what needs attention, the gravest first.
//
// # The protocol
//
// The versions are 2025-03-26 (alone with batches, of up to 256), 2025-06-18,
// 2025-11-25 and 2026-07-28, and 2024-11-05 without its HTTP transport. A call needs
// no initialize before it. Searches report progress, and can be cancelled.
//
// On a stream, requests run in order. One that has run for two seconds lets later
// ones by, but none overtakes a write, and none at all once the input has ended. A
// line that is no message is skipped with a warning.
//
// Over HTTP a request is a POST to /mcp, with no session. The answer is JSON, or an
// event stream if Accept asks for one, and closing the connection cancels the call.
// The status is 401 for bad credentials or a bad stamp, 403 for another origin or a
// Host that is not loopback on loopback, 413 for over 16 MiB, and 503 once the
// caller's share is used up. Headers must arrive within 10 seconds, and the body
// within a minute.
//
// # Signed requests
//
// X-Oath-Pubkey is an Ed25519 public key, and X-Oath-Signature its signature over the
// raw body, both in hex. An ssh-agent signs nothing of 256 KiB or more, so with
// "X-Oath-Digest: sha256" the signature is over the lines oath-request/1 and
// sha256=HEX, each with its line feed. Whoever sees a request could send it again, so
// its params carry a stamp:
//
//	"_meta": {"oath/timestamp": "2026-01-05T09:30:00Z", "oath/nonce": "6UQ2M7XKJ4ZB3N5RW2TDHYAC7E",
//	          "oath/instance": "K5DR3WZ7QH2MBX4TNA6YFJ2LCE", "oath/host": "oath.example.com"}
//
// The instance is the X-Oath-Instance header of any response, and is new whenever the
// registry starts. The host is that of the URL. A stamp is good once, at that registry,
// within five minutes of its clock. A request with none, or with no instance, can only
// read, or submit a signed statement that the journal does not have yet.
//
// The tool put takes a statement of package envelope as text in envelope, with its
// signature; reserve and delegate take theirs in base64. Its key must also sign the
// request. The tools head and authority give the state that a statement must cite.
package mcp

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/oath/oath/internal/app/verb"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
)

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
	// Project is a folder of source files. If it is set, [Server.ServeStream] works on
	// that and not on the kernel, and touches no file outside it. AuditSolver does its
	// proofs. No registry has its tools.
	Project string
}

// A Server offers one kernel's verbs as tools. It is safe for concurrent use.
type Server struct {
	kernel      *kernel.Kernel
	auditSolver smt.Solver
	log         *slog.Logger
	project     string
	tools       map[string]*verb.Verb
	// local is for the client of a stream, and shared for those of a registry.
	local, shared *sdk.Server

	workplaces
}

// New returns a server on k, which may be nil for one that only serves a project.
func New(k *kernel.Kernel, opts Options) *Server {
	if opts.MaxSearches < 1 {
		opts.MaxSearches = runtime.GOMAXPROCS(0)
	}
	s := &Server{
		kernel:      k,
		auditSolver: opts.AuditSolver,
		log:         cmp.Or(opts.Logger, slog.New(slog.DiscardHandler)),
		project:     opts.Project,
		tools:       map[string]*verb.Verb{},
		workplaces:  workplaces{make(places, opts.MaxSearches), make(places, 4*opts.MaxSearches)},
	}
	if s.project != "" {
		s.auditSolver = discreet(s.auditSolver, s.log)
	}
	s.local, s.shared = s.newProtocol(s.project != ""), s.newProtocol(false)
	for _, v := range verb.All() {
		s.add(v)
	}
	return s
}

func (s *Server) newProtocol(onProject bool) *sdk.Server {
	server := sdk.NewServer(implementation(), &sdk.ServerOptions{Instructions: instructions(onProject), Capabilities: capabilities(), SupportedProtocolVersions: protocols})
	addGuides(server)
	server.AddReceivingMiddleware(s.intercept)
	return server
}

func implementation() *sdk.Implementation {
	return &sdk.Implementation{Name: "oath", Version: journal.KernelVersion}
}

func capabilities() *sdk.ServerCapabilities {
	return &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}, Resources: &sdk.ResourceCapabilities{}}
}

// offered reports whether v is a tool for a client who works on a project, or else
// on a store.
func offered(v *verb.Verb, onProject bool) bool { return v.Project == onProject || v.AlsoProject }

// add offers v to those who can have it, if it is a tool.
func (s *Server) add(v *verb.Verb) {
	if v.Tool == "" {
		return
	}
	tool := listing(v)
	handler := func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		started, from := time.Now(), callerOf(ctx)
		r := s.call(ctx, v, from, req)
		s.log.Info("call", "tool", tool.Name, "principal", from.name(), "failed", r.Err != nil, "ms", time.Since(started).Milliseconds())
		return toolResult(r), nil
	}
	s.tools[tool.Name] = v
	if offered(v, s.project != "") {
		s.local.AddTool(tool, handler)
	}
	if offered(v, false) {
		s.shared.AddTool(tool, handler)
	}
}

// loggable returns what may be logged of a panic's value, which can hold anything.
func loggable(cause any) string {
	if err, ok := cause.(runtime.Error); ok {
		return err.Error()
	}
	return fmt.Sprintf("a %T", cause)
}

// call runs a tool within what its caller may do and the server can bear.
func (s *Server) call(ctx context.Context, v *verb.Verb, from caller, req *sdk.CallToolRequest) (r verb.Result) {
	defer func() {
		cause := recover()
		if cause != nil {
			s.log.Error("panic", "tool", v.ToolName(), "cause", loggable(cause), "stack", string(debug.Stack()))
			r = verb.Fail(fmt.Errorf("%s hit a bug in the kernel; the server's log has the details", v.ToolName()))
		}
	}()
	if v.Effect == verb.Writes && !from.writer {
		return verb.Fail(from.refusal())
	}
	args, warnings, err := arguments(v, req.Params.Arguments)
	if err != nil {
		return verb.Fail(fmt.Errorf("bad arguments: %w", err))
	}
	ctx, cancel := limited(ctx)
	defer cancel(nil)
	ctx, leave, err := s.enter(ctx, from, v.Search)
	if err != nil {
		return verb.Fail(err)
	}
	defer leave()
	err = keepSource(ctx, req.Params.Arguments)
	if err != nil {
		return verb.Fail(err)
	}

	c := verb.Call{
		Context: ctx, Project: from.project, As: from.as, Local: from.local, Refusal: from.refusal(),
		Progress:    func(string) (func(done, total int), func()) { return progress(ctx, from, req), func() {} },
		AuditSolver: func() (smt.Solver, smt.Solver, error) { return s.auditSolver, nil, nil },
		Checker:     func() smt.Solver { return s.auditSolver },
	}
	if from.project == nil {
		c.Kernel, c.Store = s.kernel, s.kernel.Dir()
	}
	r = v.Call(c, args)
	if r.Err != nil && r.Err == ctx.Err() {
		r.Err = context.Cause(ctx)
	}
	r.Advice += warnings
	return r
}
