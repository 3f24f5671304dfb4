package farm

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/oath/oath/smt"
)

// The body of an attempt is its script, and the body of a notice is what the
// solver printed. The rest travels in headers.
const (
	rlimitHeader    = "Oath-Rlimit"    // attempt: the budget
	allowanceHeader = "Oath-Allowance" // attempt: the processor time that it may take, if that is bounded
	saltHeader      = "Oath-Salt"      // attempt: present if no cached answer will do
	outcomeHeader   = "Oath-Outcome"   // notice: one of the outcomes below
	objectHeader    = "Oath-Object"    // either: the body is in the object store, under this name
)

const (
	answered     = "answered"
	unrepeatable = "unrepeatable" // answered, but see [smt.Answer.Unrepeatable]
	overran      = "overran"      // see [smt.ErrOverran]
	aborted      = "aborted"      // the body is the cause
	returned     = "returned"     // the worker was told to stop: send the attempt again
)

const (
	maxBody      = 64 << 20    // the limit on a solver script
	headerRoom   = 1 << 10     // kept free in a message
	transferTime = time.Minute // to move a body to or from the object store
)

var (
	errTooLarge = errors.New("the script or answer is larger than 64 MiB")
	errFetch    = errors.New("fetching the script")
)

// pack returns a message that carries body, by reference if it must.
func (l *link) pack(ctx context.Context, subject, body string) (*nats.Msg, error) {
	msg := nats.NewMsg(subject)
	if int64(len(body)) <= l.nc.MaxPayload()-headerRoom {
		msg.Data = []byte(body)
		return msg, nil
	}
	// Not named by its content: putting a name again would pull the old object
	// from under a reader.
	name := rand.Text()
	msg.Header.Set(objectHeader, name)
	meta := jetstream.ObjectMeta{Name: name, Opts: &jetstream.ObjectMetaOptions{ChunkSize: uint32(min(l.nc.MaxPayload()/2, 128<<10))}}
	ctx, cancel := context.WithTimeout(ctx, transferTime)
	defer cancel()
	_, err := l.large.Put(ctx, meta, strings.NewReader(body))
	return msg, err
}

// unpack returns the body that pack was given.
func (l *link) unpack(ctx context.Context, header nats.Header, data []byte) (string, error) {
	name := header.Get(objectHeader)
	if name == "" {
		return string(data), nil
	}
	ctx, cancel := context.WithTimeout(ctx, transferTime)
	defer cancel()
	object, err := l.large.Get(ctx, name)
	if err != nil {
		return "", err
	}
	defer object.Close()
	data, err = io.ReadAll(io.LimitReader(object, maxBody+1))
	if len(data) > maxBody {
		return "", errTooLarge
	}
	return string(data), err
}

func (l *link) packAttempt(ctx context.Context, addr string, a smt.Attempt, salt string) (*nats.Msg, error) {
	msg, err := l.pack(ctx, attemptPrefix+addr, a.Script)
	if err != nil {
		return nil, err
	}
	msg.Header.Set(rlimitHeader, strconv.FormatUint(a.Rlimit, 10))
	if a.Allowance > 0 {
		msg.Header.Set(allowanceHeader, a.Allowance.String())
	}
	if salt != "" {
		msg.Header.Set(saltHeader, salt)
	}
	return msg, nil
}

// unpackAttempt reads an attempt, and holds it to the address that it came
// under: that is where its answer goes, and the lane that it was given.
func (l *link) unpackAttempt(ctx context.Context, version string, msg jetstream.Msg) (a smt.Attempt, err error) {
	header := msg.Headers()
	a.Rlimit, err = strconv.ParseUint(header.Get(rlimitHeader), 10, 64)
	if err != nil {
		return a, fmt.Errorf("%w: it has no budget", smt.ErrBadAttempt)
	}
	a.Allowance, _ = time.ParseDuration(header.Get(allowanceHeader)) // a wrong one gives another address
	a.Script, err = l.unpack(ctx, header, msg.Data())
	if err != nil {
		return a, fmt.Errorf("%w: %w", errFetch, err)
	}
	if msg.Subject() != attemptPrefix+address(version, a, header.Get(saltHeader)) {
		return a, fmt.Errorf("%w: it does not match its subject", smt.ErrBadAttempt)
	}
	return a, a.Check()
}
