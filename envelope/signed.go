package envelope

import (
	"crypto"
	"encoding/base64"
	"strings"
)

// Signed is a statement as it travels and is stored: the very octets that were
// signed, which must never be rebuilt from their meaning (SPEC §8.6.3).
type Signed struct {
	Octets    []byte
	Signature string // lowercase hex
}

// Seal encodes s and signs it.
func Seal(key crypto.Signer, s Statement) (Signed, error) {
	octets, err := Encode(s)
	if err != nil {
		return Signed{}, err
	}
	signature, err := Sign(key, octets)
	return Signed{Octets: octets, Signature: signature}, err
}

// Open parses the statement and verifies it under the key that it names. That
// shows who wrote it, not that they are the one now presenting it.
func (s Signed) Open() (Statement, error) {
	statement, err := Parse(s.Octets)
	if err != nil {
		return nil, err
	}
	if err := Verify(statement.Signer(), s.Octets, s.Signature); err != nil {
		return nil, err
	}
	return statement, nil
}

// ToBase64 returns octets as a journal stores them (SPEC §8.6.3).
func ToBase64(octets []byte) string { return base64.StdEncoding.EncodeToString(octets) }

// FromBase64 undoes [ToBase64], and refuses every other spelling of the octets.
func FromBase64(stored string) ([]byte, error) {
	octets, err := base64.StdEncoding.DecodeString(stored)
	if err != nil || strings.ContainsAny(stored, "\r\n") { // which Go's decoder skips
		return nil, broken(ruleBase64Dialect, "the envelope is not standard padded base64 on one line")
	}
	if ToBase64(octets) != stored {
		return nil, broken(ruleBase64Canonical, "the envelope's base64 has stray bits in its last character")
	}
	return octets, nil
}

// AboutAuthority reports whether stored, which is base64, starts as a
// reservation or a delegation does. It reads no further.
func AboutAuthority(stored string) bool {
	const chars, octets = 16, 12
	start, _ := base64.StdEncoding.DecodeString(stored[:min(chars, len(stored))])
	return string(start) == tagReserve[:octets] || string(start) == tagDelegate[:octets]
}
