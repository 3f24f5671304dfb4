package mcp

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/oath/oath/kernel"
)

// A denial is why a request is turned away.
type denial struct {
	status int
	reason string // a constant, for the log and the caller
	detail error  // for the caller alone, since it may quote the request; may be nil
}

func (d *denial) String() string {
	if d.detail == nil {
		return d.reason
	}
	return d.reason + ": " + d.detail.Error()
}

func unauthorized(reason string, detail error) *denial {
	return &denial{http.StatusUnauthorized, reason, detail}
}

func malformed(detail error) *denial { return &denial{http.StatusBadRequest, notAMessage, detail} }

var busy = &denial{status: http.StatusServiceUnavailable, reason: "the registry is busy; try again"}

// An admission decides who a request is from, and whether it is taken.
type admission struct {
	kernel   *kernel.Kernel
	access   Access
	instance string // see [wire.InstanceHeader]
	requests places // running or waiting
	shares   map[string]*share
}

func newAdmission(s *Server, access Access) *admission {
	return &admission{kernel: s.kernel, access: access, instance: rand.Text(), requests: make(places, maxRequests), shares: s.shares(access)}
}

// An arrival is a request, as far as it has been admitted.
type arrival struct {
	from caller
	message
	held []func() // gives back what it holds
}

func (in *arrival) leave() {
	for _, giveBack := range in.held {
		giveBack()
	}
}

// admit reads a request. Its arrival must leave, even if it is denied.
func (a *admission) admit(w http.ResponseWriter, r *http.Request) (in *arrival, denied *denial) {
	in = new(arrival)
	identify := a.access.bearer
	if isSigned(r.Header) {
		identify = a.access.claimant
	}
	in.from, denied = identify(r.Header)
	if denied != nil {
		return in, denied
	}
	in.from.share = a.shareOf(in.from)
	body, denied := in.readBody(w, r)
	if denied != nil {
		return in, denied
	}
	if isSigned(r.Header) && !signedBy(in.from.as.Principal, r.Header, body) {
		return in, unauthorized("bad request signature", nil)
	}
	for _, p := range []places{in.from.share.requests, a.requests} {
		taken := p.tryTake()
		if !taken {
			return in, busy
		}
		in.held = append(in.held, p.leave)
	}
	var err error
	in.message, err = parseMessage(body, versionOf(r))
	if err != nil {
		return in, malformed(err)
	}
	for _, req := range in.requests {
		if isSigned(r.Header) && denied == nil {
			denied = a.checkStamp(in, req, r)
		}
	}
	return in, denied
}

// readBody reads a small body at once, and a large one when its sender's share has
// room for it.
func (in *arrival) readBody(w http.ResponseWriter, r *http.Request) ([]byte, *denial) {
	limited := http.MaxBytesReader(w, r.Body, maxMessage)
	body, err := io.ReadAll(io.LimitReader(limited, smallBody))
	if err == nil && len(body) == smallBody {
		giveBack, fits := in.from.share.holdBody(r.Context(), r.ContentLength)
		if !fits {
			return nil, busy
		}
		in.held = append(in.held, giveBack)
		body, err = io.ReadAll(io.MultiReader(bytes.NewReader(body), limited))
	}
	if errors.As(err, new(*http.MaxBytesError)) {
		return nil, &denial{status: http.StatusRequestEntityTooLarge, reason: errTooLarge().Error()}
	} else if err != nil {
		return nil, malformed(err)
	}
	return body, nil
}

// checkStamp refuses a signed request that has been sent before, or was meant for
// another registry. Where that cannot be told, it withholds the right to write.
func (a *admission) checkStamp(in *arrival, req *jsonrpc.Request, r *http.Request) *denial {
	const bad = "bad stamp"
	stamp, err := stampOf(req.Params)
	if err != nil {
		return unauthorized(bad, err)
	}
	local, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	forHere := stamp != nil && stamp.Instance != ""
	switch {
	case forHere && stamp.Instance != a.instance:
		return unauthorized("the stamp is for another registry, or for this one before it started anew", nil)
	case forHere && !a.access.answersTo(stamp.Host, local):
		return unauthorized("the stamp is for another host", fmt.Errorf("if %.100q is this registry, serve it with --host", stamp.Host))
	case !forHere && a.access.RequireNonce:
		return unauthorized(`this registry wants "oath/timestamp", "oath/nonce", "oath/instance" and "oath/host" in the params._meta of a signed request`, nil)
	case stamp != nil:
		err = in.from.share.nonces.admit(in.from.as.Principal, stamp, time.Now())
	}
	if err != nil {
		return unauthorized(bad, err)
	}
	if !forHere && in.from.writer && !submitsNewStatement(a.kernel, req) {
		in.from.writer, in.from.unstamped = false, true
	}
	return nil
}

func (a *admission) shareOf(c caller) *share {
	if listed := a.shares[c.name()]; listed != nil {
		return listed
	}
	return a.shares[unlisted]
}
