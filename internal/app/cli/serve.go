package cli

import (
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

	"github.com/spf13/cobra"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/mcp"
	"github.com/oath/oath/smt/z3"
)

func init() { register(groupShare, (*app).serveVerb) }

// registrySolverMB bounds each Z3 of a registry, whose callers write its goals.
const registrySolverMB = 2048

// registryFlags are those of serve --http.
type registryFlags struct {
	addr, tokens, keys, cert, certKey string
	private                           bool
	mcp.ListenerOptions
}

func (a *app) serveVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve [--http ADDR]",
		Short: "Serve the store to agents over MCP, or to a team as a registry",
		Long: `Serve speaks MCP on standard input and output, and acts as --author or --key.

With --http it is a registry, at /mcp. Only the tokens and keys that it lists can
use it, and only a token with "write": true, or a key, can change the store.`,
		Example: "  oath serve\n  oath serve --http 8080 --tokens tokens.json --authorized-keys keys.json",
		Args:    exactly(0),
	}
	var f registryFlags
	submitter, flags := a.submits(cmd), cmd.Flags()
	flags.StringVar(&f.addr, "http", "", "listen on this `[host:]port`; with no host, on loopback")
	flags.StringVar(&f.tokens, "tokens", "", "a JSON `file` that gives each bearer token its principal and write")
	flags.StringVar(&f.keys, "authorized-keys", "", "a JSON `file` with the array of public keys that may read and write")
	flags.BoolVar(&f.private, "private", true, "admit only listed tokens and keys; =false lets anyone read")
	flags.BoolVar(&f.RequireNonce, "require-nonce", false, "refuse a signed request with no stamp, even if it only reads")
	flags.StringSliceVar(&f.Hosts, "host", nil, "a `name` by which signing clients reach the registry through a proxy")
	flags.BoolVar(&f.PlainHTTP, "plain-http", false, "listen beyond loopback with no TLS, as behind a proxy")
	flags.StringVar(&f.cert, "tls-cert", "", "serve HTTPS with the certificate in this PEM `file`")
	flags.StringVar(&f.certKey, "tls-key", "", "the `file` with that certificate's key")
	flags.DurationVar(&f.CallTimeout, "call-timeout", mcp.DefaultCallTimeout, "stop a call over HTTP after this `time`")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	for _, local := range []string{"author", "key", "license"} {
		cmd.MarkFlagsMutuallyExclusive("http", local)
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if flags.Changed("http") {
			return a.serveRegistry(cmd.Context(), &f)
		}
		for _, name := range []string{"tokens", "authorized-keys", "private", "require-nonce", "host", "plain-http", "tls-cert", "call-timeout"} {
			if flags.Changed(name) {
				return fmt.Errorf("--%s is about a registry; give --http too", name)
			}
		}
		as, err := submitter()
		if err != nil {
			return err
		}
		return a.serveStream(cmd.Context(), as)
	}
	return cmd
}

func (a *app) serveStream(ctx context.Context, as kernel.Submitter) error {
	k, err := a.open()
	if err != nil {
		return err
	}
	if err := a.server(k, a.logger(slog.LevelWarn)).ServeStream(ctx, a.stdin, a.stdout, as); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil // a signal is how clients stop a server
}

func (a *app) server(k *kernel.Kernel, log *slog.Logger) *mcp.Server {
	return mcp.New(k, mcp.Options{Logger: log, MaxSearches: a.workers, AuditSolver: a.pool(z3.Options{Processes: a.workers})})
}

func (a *app) logger(level slog.Level) *slog.Logger {
	return slog.New(slog.NewJSONHandler(a.stderr, &slog.HandlerOptions{Level: level}))
}

func (a *app) serveRegistry(ctx context.Context, f *registryFlags) error {
	if err := f.load(); err != nil {
		return err
	}
	a.solving.memoryMB = registrySolverMB
	// The store's path is of no use to a caller, so no replay line shows it.
	log := a.logger(slog.LevelInfo)
	k, err := a.openWith(kernel.Options{OnRecovery: func(r store.Recovery) { log.Warn("recovered", "what", fmt.Sprint(r)) }})
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", listenAddress(f.addr))
	if err != nil {
		return err
	}
	scheme := "https"
	if f.TLS == nil {
		scheme = "http"
	}
	log.Info("listening", "url", fmt.Sprintf("%s://%s/mcp", scheme, listener.Addr()), "store", a.store())
	if f.private && len(f.Tokens)+len(f.Keys) == 0 {
		log.Warn("nobody can read; that takes --tokens or --authorized-keys, or --private=false to let anyone")
	}
	if len(f.Keys) == 0 && !slices.ContainsFunc(slices.Collect(maps.Values(f.Tokens)), func(g mcp.Grant) bool { return g.Write }) {
		log.Warn(`nobody can write; that takes a token with "write": true in --tokens, or a key in --authorized-keys`)
	}
	err = a.server(k, log).ServeListener(ctx, listener, f.ListenerOptions)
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
func (f *registryFlags) load() (err error) {
	if f.addr == "" || f.CallTimeout <= 0 {
		return errors.New("--http takes a port or host:port, and --call-timeout a time such as 5m")
	}
	if f.Tokens, err = parseFile(f.tokens, mcp.ParseTokens); err != nil {
		return fmt.Errorf("--tokens %s: %w", f.tokens, err)
	}
	if f.Keys, err = parseFile(f.keys, mcp.ParseKeys); err != nil {
		return fmt.Errorf("--authorized-keys %s: %w", f.keys, err)
	}
	f.Public = !f.private
	if f.cert != "" {
		pair, err := tls.LoadX509KeyPair(f.cert, f.certKey)
		if err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		f.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	}
	return nil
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
