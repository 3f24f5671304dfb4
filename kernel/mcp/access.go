package mcp

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/envelope/keys"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/mcp/internal/wire"
)

// Access says who may use a registry. Every request needs a token or a
// signature. The zero Access lets any key read, and nobody write.
type Access struct {
	// Tokens maps each bearer token to what it grants.
	Tokens map[string]Grant
	// Keys are the public keys, in lowercase hex, that may write.
	Keys []string
	// Private refuses other keys even to read. Anyone can make a key.
	Private bool
	// RequireNonce refuses a signed request that has no timestamp and nonce,
	// since whoever saw it could send it again.
	RequireNonce bool
}

// A Grant is what a bearer token stands for.
type Grant struct {
	// Principal is journaled as the author. It is a label, and owns no name.
	Principal string `json:"principal"`
	Write     bool   `json:"write"`
}

const minTokenBytes = 16

// ParseTokens reads a tokens file, such as
//
//	{"0123456789abcdef": {"principal": "alice", "write": true}}
//
// No error quotes a token.
func ParseTokens(file []byte) (map[string]Grant, error) {
	var tokens map[string]Grant
	if err := decodeFile(file, &tokens, `an object like {"TOKEN": {"principal": "alice", "write": true}}`); err != nil {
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
			return nil, fmt.Errorf("the token of %q is shorter than %d characters", grant.Principal, minTokenBytes)
		case token != strings.TrimSpace(token) || strings.ContainsFunc(token, unicode.IsControl):
			return nil, fmt.Errorf("the token of %q has a control character or an outer space, which no header can carry", grant.Principal)
		}
	}
	return tokens, nil
}

// ParseKeys reads a file of authorized keys: a JSON array whose members are as
// [keys.Public] takes them.
func ParseKeys(file []byte) ([]string, error) {
	var pubkeys []string
	if err := decodeFile(file, &pubkeys, "an array of public keys"); err != nil {
		return nil, err
	}
	for i := range pubkeys {
		var err error
		if pubkeys[i], err = keys.Public(pubkeys[i]); err != nil {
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
		return fmt.Errorf("line %d is not JSON: %w", 1+strings.Count(content[:bad.Offset], "\n"), err)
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
func (a *Access) bearer(h http.Header) (caller, error) {
	scheme, token, _ := strings.Cut(h.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return caller{}, errors.New("this needs a bearer token or a signed request")
	}
	given := sha256.Sum256([]byte(strings.TrimSpace(token)))
	var found *Grant
	for known, grant := range a.Tokens {
		if digest := sha256.Sum256([]byte(known)); subtle.ConstantTimeCompare(digest[:], given[:]) == 1 {
			found = &grant
		}
	}
	if found == nil {
		return caller{}, errors.New("unknown token")
	}
	return caller{as: kernel.Submitter{Author: found.Principal}, writer: found.Write}, nil
}

// signer returns the key that signed a body.
func (a *Access) signer(h http.Header, body []byte) (caller, error) {
	pubkey := strings.ToLower(h.Get(wire.PubkeyHeader))
	if err := envelope.Verify(pubkey, body, strings.ToLower(h.Get(wire.SignatureHeader))); err != nil {
		return caller{}, fmt.Errorf("bad request signature: %w", err)
	}
	authorized := slices.Contains(a.Keys, pubkey)
	if a.Private && !authorized {
		return caller{}, fmt.Errorf("this registry is private, and key %s is not authorized", pubkey)
	}
	return caller{as: kernel.Submitter{Principal: pubkey}, writer: authorized}, nil
}
