package farm

import (
	"errors"
	"fmt"
	neturl "net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/oath/oath/smt"
)

// A Server says how to reach a farm.
type Server struct {
	// URL is a NATS address such as nats://host:4222, or several with commas.
	URL string
	// Options add credentials and TLS.
	Options []nats.Option
}

// String returns the URL without any password or token that it holds.
func (s Server) String() string {
	var urls []string
	for url := range strings.SplitSeq(s.URL, ",") {
		scheme, rest, ok := strings.Cut(strings.TrimSpace(url), "://")
		if !ok {
			scheme, rest = "nats", scheme
		}
		urls = append(urls, scheme+"://"+rest[strings.LastIndexByte(rest, '@')+1:])
	}
	return strings.Join(urls, ",")
}

// ErrNoWorker is the cause of an [UnavailableError] when the server answers but
// no worker has the solver's version.
var ErrNoWorker = errors.New("no worker")

// An UnavailableError reports a farm that can run nothing. It matches
// [smt.ErrNoSolver].
type UnavailableError struct {
	Farm string // its URL, without credentials
	Err  error
}

func (e *UnavailableError) Error() string   { return fmt.Sprintf("farm %s: %v", e.Farm, e.Err) }
func (e *UnavailableError) Unwrap() []error { return []error{smt.ErrNoSolver, e.Err} }

func (s Server) unavailable(err error) error { return &UnavailableError{Farm: s.String(), Err: err} }

// connect fails at once if there is no server, but once connected it outlives
// any outage.
func (s Server) connect(name string) (*nats.Conn, error) {
	if strings.TrimSpace(s.URL) == "" {
		return nil, errors.New("the farm has no URL") // NATS would fall back on a default
	}
	nc, err := nats.Connect(s.URL, append([]nats.Option{
		nats.Name(name),
		nats.MaxReconnects(-1),
		nats.ReconnectWait(250 * time.Millisecond),
		nats.PingInterval(10 * time.Second),
		// The default prints. Every fault that matters also fails some request.
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}),
	}, s.Options...)...)
	if bad, ok := errors.AsType[*neturl.Error](err); ok {
		err = bad.Err // without the URL, which may hold a password
	}
	if err != nil {
		return nil, s.unavailable(fmt.Errorf("cannot connect: %w", err))
	}
	return nc, nil
}

// lastError returns the server's latest complaint, such as a refused
// permission, or else err. NATS reports those apart from the request at fault,
// which only times out.
func lastError(nc *nats.Conn, err error) error {
	if complaint := nc.LastError(); errors.Is(complaint, nats.ErrPermissionViolation) {
		return complaint
	}
	return err
}
