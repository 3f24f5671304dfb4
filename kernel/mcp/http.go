package mcp

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/oath/oath/internal/app/wire"
)

// Handler returns a registry: POST /mcp takes a JSON-RPC message with no
// session, and GET /healthz says whether the store can be read. A call ends when
// its request's context does.
func (s *Server) Handler(access Access) http.Handler {
	protocol := func(asJSON bool) http.Handler {
		return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.shared }, &sdk.StreamableHTTPOptions{
			Stateless: true, JSONResponse: asJSON,
			MaxRequestBodyBytes: -1, // the registry has bounded it
		})
	}
	r := &registry{server: s, admission: newAdmission(s, access), asJSON: protocol(true), asEvents: protocol(false)}

	mux := http.NewServeMux()
	mux.Handle("POST "+wire.Path, r)
	mux.HandleFunc("GET /healthz", s.health)
	origins := http.NewCrossOriginProtection()
	origins.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		r.turnAway(w, req, &denial{http.StatusForbidden, "a page from another origin may not use this registry", fmt.Errorf("%.100q", req.Header.Get("Origin"))})
	}))
	guarded := origins.Handler(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set(wire.InstanceHeader, r.instance)
		guarded.ServeHTTP(w, req)
	})
}

func (s *Server) health(w http.ResponseWriter, _ *http.Request) {
	_, err := s.kernel.Snapshot()
	if err != nil {
		s.log.Error("the store cannot be read", "reason", err.Error())
		http.Error(w, "the store cannot be read", http.StatusServiceUnavailable)
		return
	}
	io.WriteString(w, "ok\n")
}

// A registry answers the requests that it has admitted. It gives the SDK what
// that insists on and a plain client leaves out.
type registry struct {
	*admission
	server           *Server
	asJSON, asEvents http.Handler
}

func (g *registry) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	in, denied := g.admit(w, r)
	defer in.leave()
	switch {
	case denied != nil:
		g.turnAway(w, r, denied)
	case len(in.calls())+in.invalid == 0:
		w.WriteHeader(http.StatusAccepted)
	case in.batch:
		g.answerBatch(w, r, in)
	default:
		in.from.streams = strings.Contains(strings.ToLower(strings.Join(r.Header.Values("Accept"), ",")), "text/event-stream")
		g.answer(w, r, in.from, in.requests[0])
	}
}

func (g *registry) turnAway(w http.ResponseWriter, r *http.Request, d *denial) {
	g.server.log.Warn("refused", "status", d.status, "from", r.RemoteAddr, "reason", d.reason)
	switch d.status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	http.Error(w, d.String(), d.status)
}

// versionOf returns the version of MCP that a request speaks. One that does not say
// is from before there was a way to.
func versionOf(r *http.Request) string {
	return cmp.Or(r.Header.Get("Mcp-Protocol-Version"), batchProtocol)
}

func (g *registry) answer(w http.ResponseWriter, r *http.Request, from caller, req *jsonrpc.Request) {
	var message jsonrpc.Message = req
	refusal := refuse(req)
	if refusal != nil {
		message = refusal
	}
	body, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		g.turnAway(w, r, malformed(err))
		return
	}
	w = unaliasing{w}
	if refusal != nil {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(statusOf(refusal, versionOf(r)))
		w.Write(body)
		return
	}

	protocol := g.asJSON
	if from.streams {
		protocol = g.asEvents
	}
	r = r.Clone(withCaller(r.Context(), from))
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	protocol.ServeHTTP(w, r)
}

// statusOf returns the HTTP status that goes with a refusal.
func statusOf(refusal *jsonrpc.Response, version string) int {
	switch {
	case version < statelessProtocol:
		return http.StatusOK
	case refusal.Error.(*jsonrpc.Error).Code == jsonrpc.CodeMethodNotFound:
		return http.StatusNotFound
	}
	return http.StatusBadRequest
}

// answerBatch answers the calls of a batch in their order, as one JSON array.
func (g *registry) answerBatch(w http.ResponseWriter, r *http.Request, in *arrival) {
	w.Header().Set("Content-Type", "application/json")
	before := "["
	write := func(answer []byte) {
		io.WriteString(w, before)
		w.Write(answer)
		before = ","
	}
	for _, req := range in.calls() {
		member := recorder{header: http.Header{}}
		g.answer(&member, r, in.from, req)
		answer := member.Bytes()
		if !isObject(answer) { // the SDK has turned it away
			answer, _ = encode(errorResponse(req.ID, jsonrpc.CodeInvalidRequest, strings.TrimSpace(member.String())))
		}
		write(answer)
	}
	for _, refusal := range in.refusals() {
		write(refusal)
	}
	io.WriteString(w, "]")
}

// A recorder keeps the body of a response.
type recorder struct {
	bytes.Buffer
	header http.Header
}

func (r *recorder) Header() http.Header { return r.header }
func (r *recorder) WriteHeader(int)     {}
