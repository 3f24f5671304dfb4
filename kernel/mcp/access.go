package mcp

import (
	"crypto/sha256"
	"crypto/subtle"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/envelope/keys"
	"github.com/oath/oath/internal/app/wire"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
)

// Access says who may use a registry. Every request needs a token or a
// signature. The zero Access admits nobody.
type Access struct {
	// Tokens maps each bearer token to what it grants.
	Tokens map[string]Grant
	// Keys are the public keys, in lowercase hex, that may read and write.
	Keys []string
	// Public lets any other key read, and so anyone, since anyone can make a key.
	Public bool
	// RequireNonce refuses a signed request with no stamp for this registry even
	// if it only reads, since whoever saw it could send it again.
	RequireNonce bool
	// Hosts are the names by which signing clients reach the registry. It needs no
	// entry for loopback or its own address nor, under [Server.ServeListener], for
	// what its certificate names.
	Hosts []string

	certificates []tls.Certificate
}

// A Grant is what a bearer token stands for.
type Grant struct {
	// Principal is journaled as the author. It is a label, and owns no name.
	Principal string `json:"principal"`
	Write     bool   `json:"write"`
}

const minTokenBytes = 16

// holder names g's principal for an error, unless that may be a misplaced token.
func (g Grant) holder() string {
	if len(g.Principal) >= minTokenBytes {
		return "a principal"
	}
	return strconv.Quote(g.Principal)
}

// ParseTokens reads a tokens file, such as
//
//	{"0123456789abcdef": {"principal": "alice", "write": true}}
//
// No error quotes a token.
func ParseTokens(file []byte) (map[string]Grant, error) {
	var tokens map[string]Grant
	err := decodeFile(file, &tokens, `an object like {"TOKEN": {"principal": "alice", "write": true}}`)
	if err != nil {
		return nil, err
	}
	if len(tokens) == 0 {
		return nil, errors.New("it holds no token")
	}
	for token, grant := range tokens {
		switch {
		case grant.Principal == "":
			return nil, errors.New("a token has no principal")
		case len(token) < minTokenBytes:
			return nil, fmt.Errorf("the token of %s is shorter than %d characters", grant.holder(), minTokenBytes)
		case token != strings.TrimSpace(token) || strings.ContainsFunc(token, unicode.IsControl):
			return nil, fmt.Errorf("the token of %s has a control character or an outer space, which no header can carry", grant.holder())
		}
	}
	return tokens, nil
}

// ParseKeys reads a file of authorized keys: a JSON array whose members are as
// [keys.Public] takes them.
func ParseKeys(file []byte) ([]string, error) {
	var pubkeys []string
	err := decodeFile(file, &pubkeys, "an array of public keys")
	if err != nil {
		return nil, err
	}
	for i := range pubkeys {
		pubkeys[i], err = keys.Public(pubkeys[i])
		if err != nil {
			return nil, fmt.Errorf("key %d: %w", i+1, err)
		}
	}
	return pubkeys, nil
}

func decodeFile(file []byte, into any, shape string) error {
	content, err := text.Decode(file)
	if err != nil {
		return err
	}
	err = json.Unmarshal([]byte(content), into)
	if bad := (*json.SyntaxError)(nil); errors.As(err, &bad) {
		return fmt.Errorf("line %d is not JSON", 1+strings.Count(content[:bad.Offset], "\n"))
	} else if err != nil {
		return fmt.Errorf("it must be %s", shape)
	}
	return nil
}

// isSigned reports whether a request claims a signature. If it does, nothing
// else can authenticate it.
func isSigned(h http.Header) bool {
	return len(h.Values(wire.PubkeyHeader))+len(h.Values(wire.SignatureHeader)) > 0
}

// bearer returns the holder of the request's token. It compares digests with
// every known token, so its time tells nothing of their length or content.
func (a *Access) bearer(h http.Header) (caller, *denial) {
	scheme, token, _ := strings.Cut(h.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return caller{}, unauthorized("this needs a bearer token or a signed request", nil)
	}
	given := sha256.Sum256([]byte(strings.TrimSpace(token)))
	var found *Grant
	for known, grant := range a.Tokens {
		if digest := sha256.Sum256([]byte(known)); subtle.ConstantTimeCompare(digest[:], given[:]) == 1 {
			found = &grant
		}
	}
	if found == nil {
		return caller{}, unauthorized("unknown token", nil)
	}
	return caller{as: kernel.Submitter{Author: found.Principal}, writer: found.Write}, nil
}

// claimant returns the key that a request says it is signed by. What it says may
// be anything, a secret sent by mistake included, and is never repeated.
func (a *Access) claimant(h http.Header) (caller, *denial) {
	pubkey := strings.ToLower(h.Get(wire.PubkeyHeader))
	if envelope.CheckKey(pubkey) != nil {
		return caller{}, unauthorized("bad request signature", errors.New(wire.PubkeyHeader+" is no public key"))
	}
	authorized := slices.Contains(a.Keys, pubkey)
	if !authorized && !a.Public {
		return caller{}, unauthorized("this registry is private, and the key is not among its authorized keys", nil)
	}
	return caller{as: kernel.Submitter{Principal: pubkey}, writer: authorized}, nil
}

// signedBy reports whether the headers hold the key's signature of the body.
func signedBy(pubkey string, h http.Header, body []byte) bool {
	if h.Get(wire.DigestHeader) == "sha256" {
		body = wire.Digest(body)
	}
	return envelope.Verify(pubkey, body, strings.ToLower(h.Get(wire.SignatureHeader))) == nil
}

// answersTo reports whether a client that reached host, over a connection to the
// local address, has reached this registry.
func (a *Access) answersTo(host string, local net.Addr) bool {
	ip := net.ParseIP(host)
	tcp, _ := local.(*net.TCPAddr)
	return strings.EqualFold(host, "localhost") || ip.IsLoopback() || tcp != nil && ip != nil && tcp.IP.Equal(ip) ||
		slices.ContainsFunc(a.Hosts, func(name string) bool { return strings.EqualFold(name, host) }) ||
		slices.ContainsFunc(a.certificates, func(c tls.Certificate) bool { return c.Leaf != nil && c.Leaf.VerifyHostname(host) == nil })
}
