package mcp

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/oath/oath/kernel/mcp/internal/wire"
)

// maxRequests bounds the requests that a registry holds, running or waiting.
const maxRequests = 512

// Handler returns a registry: POST /mcp takes one JSON-RPC message with no
// session, and GET /healthz says whether the store can be read. A call ends when
// its request's context does.
func (s *Server) Handler(access Access) http.Handler {
	protocol := func(asJSON bool) http.Handler {
		return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.sdk }, &sdk.StreamableHTTPOptions{
			Stateless: true, JSONResponse: asJSON,
			MaxRequestBodyBytes: -1, // the registry has bounded it
		})
	}
	started := time.Now().Truncate(time.Second) // a timestamp need not be finer
	r := &registry{server: s, access: access, asJSON: protocol(true), asEvents: protocol(false), held: make(chan struct{}, maxRequests)}
	r.writers.since, r.readers.since = started, started

	mux := http.NewServeMux()
	mux.Handle("POST "+wire.Path, r)
	mux.HandleFunc("GET /healthz", s.health)
	origins := http.NewCrossOriginProtection()
	origins.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		r.turnAway(w, req, http.StatusForbidden, fmt.Errorf("a page from another origin, %.100q, may not use this registry", req.Header.Get("Origin")))
	}))
	return origins.Handler(mux)
}

func (s *Server) health(w http.ResponseWriter, _ *http.Request) {
	if _, err := s.kernel.Snapshot(); err != nil {
		s.log.Error("the store cannot be read", "reason", err.Error())
		http.Error(w, "the store cannot be read", http.StatusServiceUnavailable)
		return
	}
	io.WriteString(w, "ok\n")
}

// A registry authenticates a request, and gives the SDK what it insists on and
// a plain client leaves out.
type registry struct {
	server           *Server
	access           Access
	asJSON, asEvents http.Handler
	held             chan struct{}
	// Anyone can be a reader, so readers cannot use up the writers' memory.
	writers, readers nonces
}

func (g *registry) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	select {
	case g.held <- struct{}{}:
		defer func() { <-g.held }()
	default:
		w.Header().Set("Retry-After", "1")
		g.turnAway(w, r, http.StatusServiceUnavailable, errors.New("the registry is busy; try again"))
		return
	}
	from, req, status, err := g.admit(w, r)
	switch {
	case err != nil:
		g.turnAway(w, r, status, err)
	case !req.IsCall():
		w.WriteHeader(http.StatusAccepted)
	default:
		g.answer(w, r, from, req)
	}
}

// admit returns a request's sender and message, or else a status and a reason.
func (g *registry) admit(w http.ResponseWriter, r *http.Request) (from caller, req *jsonrpc.Request, status int, err error) {
	signed := isSigned(r.Header)
	if !signed {
		if from, err = g.access.bearer(r.Header); err != nil {
			return from, nil, http.StatusUnauthorized, err
		}
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessage))
	if errors.As(err, new(*http.MaxBytesError)) {
		return from, nil, http.StatusRequestEntityTooLarge, errTooLarge()
	} else if err != nil {
		return from, nil, http.StatusBadRequest, err
	}
	if signed {
		if from, err = g.access.signer(r.Header, body); err != nil {
			return from, nil, http.StatusUnauthorized, err
		}
	}
	if req, err = parseRequest(body); err != nil {
		return from, nil, http.StatusBadRequest, err
	}
	if signed {
		if err := g.checkFresh(from, req); err != nil {
			return from, nil, http.StatusUnauthorized, err
		}
	}
	return from, req, http.StatusOK, nil
}

// checkFresh refuses a signed request that may have been sent before.
func (g *registry) checkFresh(from caller, req *jsonrpc.Request) error {
	stamp, err := stampOf(req.Params)
	switch {
	case err != nil:
		return err
	case stamp == nil && g.access.RequireNonce:
		return errors.New(`this registry wants "oath/timestamp" and "oath/nonce" in the params._meta of a signed request`)
	case stamp == nil:
		return nil
	case from.writer:
		return g.writers.admit(from.as.Principal, stamp, time.Now())
	}
	return g.readers.admit(from.as.Principal, stamp, time.Now())
}

func (g *registry) turnAway(w http.ResponseWriter, r *http.Request, status int, reason error) {
	g.server.log.Warn("refused", "status", status, "from", r.RemoteAddr, "reason", reason.Error())
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	http.Error(w, reason.Error(), status)
}

func (g *registry) answer(w http.ResponseWriter, r *http.Request, from caller, req *jsonrpc.Request) {
	var message jsonrpc.Message = req
	refusal := refuse(req)
	if refusal != nil {
		message = refusal
	}
	body, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		g.turnAway(w, r, http.StatusBadRequest, err)
		return
	}
	if refusal != nil {
		w.Header().Set("Content-Type", "application/json")
		w.Write(body)
		return
	}

	protocol := g.asJSON
	if from.streams = strings.Contains(strings.ToLower(strings.Join(r.Header.Values("Accept"), ",")), "text/event-stream"); from.streams {
		protocol = g.asEvents
	}
	r = r.Clone(withCaller(r.Context(), from))
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	protocol.ServeHTTP(w, r)
}
