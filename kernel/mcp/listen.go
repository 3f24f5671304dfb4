package mcp

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// DefaultCallTimeout is how long a call over HTTP may run.
const DefaultCallTimeout = 10 * time.Minute

// stopGrace is how long the calls under way get to finish when a registry is to
// stop, and then again to wind up once they are cancelled.
const stopGrace = 5 * time.Second

// ErrInTheClear refuses to serve beyond loopback with no TLS.
var ErrInTheClear = errors.New("tokens and source would cross the network in the clear")

// ListenerOptions configure [Server.ServeListener].
type ListenerOptions struct {
	Access
	// TLS, if set, holds the server's certificate.
	TLS *tls.Config
	// PlainHTTP allows a listener beyond loopback with no TLS, as behind a proxy.
	// Tokens and source then reach it in the clear.
	PlainHTTP bool
	// CallTimeout is [DefaultCallTimeout] if it is zero. A proof that it ends
	// keeps and reports what had settled.
	CallTimeout time.Duration
}

// ServeListener serves [Server.Handler] on l until ctx ends. It then takes no
// more requests, gives those under way five seconds, cancels the rest, and
// returns nil once they are answered.
func (s *Server) ServeListener(ctx context.Context, l net.Listener, opts ListenerOptions) error {
	if addr, ok := l.Addr().(*net.TCPAddr); ok && !addr.IP.IsLoopback() && opts.TLS == nil && !opts.PlainHTTP {
		return errors.Join(ErrInTheClear, l.Close())
	}
	if opts.TLS != nil {
		opts.certificates = opts.TLS.Certificates
	}
	timeout := cmp.Or(opts.CallTimeout, DefaultCallTimeout)
	serving, cancelCalls := context.WithCancelCause(context.WithoutCancel(ctx))
	defer cancelCalls(nil)
	handler := s.Handler(opts.Access)
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			// The call ends before its request does, so that it can still say why.
			limit, cancel := context.WithTimeoutCause(serving, timeout, fmt.Errorf("the registry stops a call after %v", timeout))
			defer cancel()
			handler.ServeHTTP(w, r.WithContext(withLimit(r.Context(), limit)))
		}),
		TLSConfig:         opts.TLS,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		WriteTimeout:      timeout + 2*time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          log.New(connectionLog{s.log}, "", 0),
	}
	failed := make(chan error, 1)
	go func() {
		if opts.TLS != nil {
			failed <- server.ServeTLS(l, "", "")
		} else {
			failed <- server.Serve(l)
		}
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	s.log.Info("stopping")
	defer time.AfterFunc(stopGrace, func() { cancelCalls(errors.New("the registry is stopping")) }).Stop()
	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*stopGrace)
	defer cancel()
	err := server.Shutdown(deadline)
	if err != nil {
		return server.Close()
	}
	return nil
}

// A connectionLog takes net/http's complaints, up to where they quote the peer.
type connectionLog struct{ log *slog.Logger }

func (c connectionLog) Write(complaint []byte) (int, error) {
	own, _, _ := bytes.Cut(complaint, []byte(`"`))
	c.log.Warn("connection", "reason", string(bytes.TrimSpace(own)))
	return len(complaint), nil
}
