package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/oath/oath/internal/app/verb"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/mcp"
	"github.com/oath/oath/smt/z3"
)

// registrySolverMB bounds each Z3 of a registry, whose callers write its goals.
const registrySolverMB = 2048

func (a *app) serveVerb() *verb.Verb {
	return &verb.Verb{
		Name: "serve", Usage: "[--project DIR | --http ADDR]", Group: verb.Share, Page: "editors", Store: verb.NoStore, TextOnly: true,
		Summary: "Serve a project or the store to agents over MCP, or be a registry",
		Doc: `Serve speaks MCP on standard input and output, and acts as --author or --key.
With --project it works on that folder and no store, and touches no file outside it.

With --http it is a registry, at /mcp. Only the tokens and keys that it lists can
use it, and only a token with "write": true, or a key, can change the store.`,
		Example: "oath serve --project policy\noath serve\noath serve --http 8080 --tokens tokens.json --authorized-keys keys.json",
		Run:     verb.RunsWith(serveArgs{registryArgs: registryArgs{Private: true, CallTimeout: mcp.DefaultCallTimeout}}, a.serve),
	}
}

type serveArgs struct {
	streamArgs
	registryArgs
}

// streamArgs are the flags for a local client.
type streamArgs struct {
	verb.Submits
	Project string `value:"folder" help:"serve this project, in place of the store"`
}

// registryArgs are the flags that go with --http.
type registryArgs struct {
	HTTP           string        `value:"[host:]port" help:"listen here; with no host, on loopback"`
	Tokens         string        `value:"file" help:"JSON that gives each bearer token its principal and write"`
	AuthorizedKeys string        `value:"file" help:"a JSON array of the public keys that may read and write"`
	Private        bool          `help:"admit only listed tokens and keys; =false lets anyone read"`
	RequireNonce   bool          `help:"refuse a signed request with no stamp, even if it only reads"`
	Host           []string      `arg:"commas" value:"name" help:"a name by which signing clients reach the registry through a proxy"`
	PlainHTTP      bool          `help:"listen beyond loopback with no TLS, as behind a proxy"`
	TLSCert        string        `value:"file" help:"serve HTTPS with this PEM certificate"`
	TLSKey         string        `value:"file" help:"that certificate's key"`
	CallTimeout    time.Duration `value:"time" help:"stop a call over HTTP after this long"`
}

func (a *app) serve(c *verb.Call, in serveArgs) verb.Result {
	local, forRegistry := c.FirstGiven(streamArgs{}), c.FirstGiven(registryArgs{})
	switch {
	case c.Given("http") && local != "":
		return verb.Fail(fmt.Errorf("--%s is for a local client, and does not go with --http", local))
	case c.Given("http"):
		return verb.Result{Err: a.serveRegistry(c.Context, in.registryArgs)}
	case forRegistry != "":
		return verb.Fail(fmt.Errorf("--%s is about a registry; give --http too", forRegistry))
	}
	return verb.Result{Err: a.serveStream(c, in.streamArgs)}
}

func (a *app) serveStream(c *verb.Call, in streamArgs) (err error) {
	var k *kernel.Kernel
	var as kernel.Submitter
	opts := a.serverOptions(slog.LevelWarn)
	switch forStore := c.FirstGiven(in.Submits); {
	case !c.Given("project"):
		as, err = in.Submitter(c)
		if err == nil {
			k, err = a.open()
		}
	case in.Project == "":
		err = errors.New("--project takes a folder")
	case a.StoreGiven || forStore != "":
		err = fmt.Errorf("--%s is about a store, and does not go with --project", cmp.Or(forStore, "store"))
	default:
		opts.Project = in.Project
	}
	if err != nil {
		return err
	}
	err = mcp.New(k, opts).ServeStream(c.Context, a.Stdin, a.Stdout, as)
	if errors.Is(err, context.Canceled) {
		return nil // a signal is how clients stop a server
	}
	return err
}

func (a *app) serverOptions(level slog.Level) mcp.Options {
	log := slog.New(slog.NewJSONHandler(a.Stderr, &slog.HandlerOptions{Level: level}))
	return mcp.Options{Logger: log, MaxSearches: a.Workers, AuditSolver: a.pool(z3.Options{Processes: a.Workers})}
}

func (a *app) serveRegistry(ctx context.Context, in registryArgs) error {
	listening, err := in.load()
	if err != nil {
		return err
	}
	a.solving.memoryMB = registrySolverMB
	opts := a.serverOptions(slog.LevelInfo)
	log := opts.Logger
	// The store's path is of no use to a caller, so no replay line shows it.
	k, err := a.openWith(kernel.Options{OnRecovery: func(r store.Recovery) { log.Warn("recovered", "what", fmt.Sprint(r)) }})
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", listenAddress(in.HTTP))
	if err != nil {
		return err
	}
	scheme := "https"
	if listening.TLS == nil {
		scheme = "http"
	}
	log.Info("listening", "url", fmt.Sprintf("%s://%s/mcp", scheme, listener.Addr()), "store", a.store())
	if in.Private && len(listening.Tokens)+len(listening.Keys) == 0 {
		log.Warn("nobody can read; that takes --tokens or --authorized-keys, or --private=false to let anyone")
	}
	if len(listening.Keys) == 0 && !slices.ContainsFunc(slices.Collect(maps.Values(listening.Tokens)), func(g mcp.Grant) bool { return g.Write }) {
		log.Warn(`nobody can write; that takes a token with "write": true in --tokens, or a key in --authorized-keys`)
	}
	err = mcp.New(k, opts).ServeListener(ctx, listener, listening)
	if errors.Is(err, mcp.ErrInTheClear) {
		return fmt.Errorf("%w; give --tls-cert and --tls-key, or --plain-http behind a proxy", err)
	}
	return err
}

// listenAddress supplies loopback where addr names no host.
func listenAddress(addr string) string {
	if port := strings.TrimPrefix(addr, ":"); !strings.Contains(port, ":") {
		return "127.0.0.1:" + port
	}
	return addr
}

// load checks the flags, and reads the files that they name.
func (in registryArgs) load() (opts mcp.ListenerOptions, err error) {
	switch {
	case in.HTTP == "":
		return opts, errors.New("--http takes a port or host:port")
	case (in.TLSCert == "") != (in.TLSKey == ""):
		return opts, errors.New("--tls-cert and --tls-key go together")
	}
	opts.Public, opts.RequireNonce, opts.Hosts, opts.PlainHTTP, opts.CallTimeout = !in.Private, in.RequireNonce, in.Host, in.PlainHTTP, in.CallTimeout
	opts.Tokens, err = parseFile(in.Tokens, mcp.ParseTokens)
	if err != nil {
		return opts, fmt.Errorf("--tokens %s: %w", in.Tokens, err)
	}
	opts.Keys, err = parseFile(in.AuthorizedKeys, mcp.ParseKeys)
	if err != nil {
		return opts, fmt.Errorf("--authorized-keys %s: %w", in.AuthorizedKeys, err)
	}
	if in.TLSCert != "" {
		pair, err := tls.LoadX509KeyPair(in.TLSCert, in.TLSKey)
		if err != nil {
			return opts, fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		opts.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	}
	return opts, nil
}

// parseFile returns the zero T if there is no path.
func parseFile[T any](path string, parse func([]byte) (T, error)) (none T, err error) {
	if path == "" {
		return none, nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return none, err
	}
	return parse(content)
}
