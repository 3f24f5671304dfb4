package o1

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
)

// An ID is the identity of a definition: the SHA-256 of its canonical bytes.
type ID [sha256.Size]byte

// Hash returns the identity of d. It fails where [Encode] does.
func Hash(d Def) (ID, error) {
	b, err := Encode(d)
	if err != nil {
		return ID{}, err
	}
	return sha256.Sum256(b), nil
}

// ParseID reads 64 lowercase hex digits.
func ParseID(s string) (ID, error) {
	b, err := hex.DecodeString(s)
	if err != nil || len(b) != len(ID{}) || s != strings.ToLower(s) {
		return ID{}, fmt.Errorf("%.80q is not a hash: want 64 lowercase hex digits", s)
	}
	return ID(b), nil
}

// String returns the 64 lowercase hex digits of id.
func (id ID) String() string { return hex.EncodeToString(id[:]) }

// Short returns the first 12 hex digits, which is how reports show a hash.
func (id ID) Short() string { return hex.EncodeToString(id[:6]) }

// IsZero reports whether id is the zero value, which stands for no definition.
func (id ID) IsZero() bool { return id == ID{} }

// Compare orders IDs bytewise, as their hex forms sort.
func (id ID) Compare(other ID) int { return bytes.Compare(id[:], other[:]) }

// MarshalText returns the hex form.
func (id ID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, id[:]), nil }

// UnmarshalText reads the hex form.
func (id *ID) UnmarshalText(text []byte) (err error) {
	*id, err = ParseID(string(text))
	return err
}
