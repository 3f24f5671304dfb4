package mcp

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/app/wire"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
)

const (
	// maxSkew is how far a request's timestamp may be from the server's clock.
	maxSkew = 5 * time.Minute
	// maxNonces bounds one generation of one caller's nonces.
	maxNonces = 1 << 18
)

// stampOf returns the stamp in a request's params, or nil if there is none.
func stampOf(params json.RawMessage) (*wire.Stamp, error) {
	var fields struct {
		Meta wire.Stamp `json:"_meta"`
	}
	if !isObject(params) {
		return nil, nil
	}
	err := json.Unmarshal(params, &fields)
	switch stamp := fields.Meta; {
	case err != nil || stamp.Time.IsZero() != (stamp.Nonce == ""):
		return nil, errors.New(`params._meta must hold both "oath/timestamp", as in RFC 3339, and a string "oath/nonce"`)
	case stamp.Nonce == "":
		return nil, nil
	}
	return &fields.Meta, nil
}

// nonces admits each stamp once. It remembers a nonce for as long as its
// timestamp could pass, in two generations of which the older is dropped whole.
type nonces struct {
	// since is when the server started. What was used before is forgotten, so
	// nothing older is admitted, unless it names this instance.
	since time.Time

	mu          sync.Mutex
	rotated     time.Time
	young, aged map[[sha256.Size]byte]bool
}

func (n *nonces) admit(pubkey string, stamp *wire.Stamp, now time.Time) error {
	if now.Sub(stamp.Time).Abs() > maxSkew {
		return fmt.Errorf("the request's timestamp is more than %v from the registry's clock, which says %s", maxSkew, now.UTC().Format(time.RFC3339))
	}
	if stamp.Instance == "" && stamp.Time.Before(n.since) {
		return fmt.Errorf("the request's timestamp is from before the registry started, at %s; check your clock, and try again", n.since.UTC().Format(time.RFC3339))
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.young == nil || now.Sub(n.rotated) > 2*maxSkew {
		n.rotated, n.young, n.aged = now, map[[sha256.Size]byte]bool{}, n.young
	}
	used := sha256.Sum256([]byte(pubkey + stamp.Nonce))
	switch {
	case n.young[used] || n.aged[used]:
		return errors.New("this request is a replay: its nonce has been used")
	case len(n.young) >= maxNonces:
		return errors.New("the registry has had too many signed requests; try again in ten minutes")
	}
	n.young[used] = true
	return nil
}

// submitsNewStatement reports whether req submits a signed statement that the
// journal does not have. Such a request needs no stamp. A statement cites its
// parent, but that alone does not stop a replay: a grant has the same parent after
// its revocation, and a publication after a change of licence.
func submitsNewStatement(k *kernel.Kernel, req *jsonrpc.Request) bool {
	var params map[string]json.RawMessage
	var tool string
	var arguments struct{ Envelope, Signature string }
	err := json.Unmarshal(req.Params, &params)
	err = errors.Join(err, json.Unmarshal(params["name"], &tool), json.Unmarshal(params["arguments"], &arguments))
	if err != nil || req.Method != methodCall {
		return false
	}
	earlier, err := journaledBeside(k, tool, arguments.Envelope)
	return err == nil && !slices.ContainsFunc(earlier, func(e journal.Entry) bool {
		return strings.EqualFold(e.AuthorSig, arguments.Signature)
	})
}

var errNoStatement = errors.New("the call has no statement")

// journaledBeside returns the entries among which a tool's statement would be.
func journaledBeside(k *kernel.Kernel, tool, statement string) ([]journal.Entry, error) {
	snap, err := k.Snapshot()
	if err != nil {
		return nil, err
	}
	if statement != "" && (tool == "reserve" || tool == "delegate") {
		return snap.Statements()
	}
	parsed, _ := envelope.Parse([]byte(statement))
	if publication, ok := parsed.(*envelope.Publication); ok && tool == "put" {
		return snap.History(publication.Name)
	}
	return nil, errNoStatement
}
