package envelope

import (
	"bytes"
	"crypto"
	"crypto/ed25519"
	"encoding/hex"
	"fmt"

	"filippo.io/edwards25519"
)

// Principal returns the identity of a signer: its Ed25519 public key in
// lowercase hex (SPEC §8.4).
func Principal(key crypto.Signer) (string, error) {
	public, ok := key.Public().(ed25519.PublicKey)
	if !ok {
		return "", fmt.Errorf("the signing key is a %T; only Ed25519 keys can sign", key.Public())
	}
	return hex.EncodeToString(public), nil
}

// Sign returns key's signature over the octets, in lowercase hex.
func Sign(key crypto.Signer, octets []byte) (string, error) {
	if _, err := Principal(key); err != nil {
		return "", err
	}
	sig, err := key.Sign(nil, octets, crypto.Hash(0))
	if err != nil {
		return "", fmt.Errorf("signing: %w", err)
	}
	return hex.EncodeToString(sig), nil
}

// Verify checks a signature over the octets by the convention of SPEC §8.6.4a.
// The key and the signature are lowercase hex.
//
// [ed25519.Verify] supplies the cofactorless equation, but alone it would accept
// a key of small order, under which anyone can sign, or one in a second spelling.
func Verify(pubkey string, octets []byte, signature string) error {
	if err := CheckKey(pubkey); err != nil {
		return err
	}
	if !isHex(signature, ed25519.SignatureSize) {
		return broken(ruleHexLowercase, "the signature is not 128 lowercase hex digits")
	}
	public, _ := hex.DecodeString(pubkey)
	sig, _ := hex.DecodeString(signature)
	if ed25519.Verify(public, octets, sig) {
		return nil // which implies that S and R are canonical
	}
	if _, err := edwards25519.NewScalar().SetCanonicalBytes(sig[32:]); err != nil {
		return broken(ruleSCanonical, "the signature's S is not below the group order")
	}
	if canonicalPoint(sig[:32]) == nil {
		return broken(rulePointsCanonical, "the signature's R is not the canonical encoding of a point")
	}
	return broken(ruleCofactorless, "the signature is not that of key %.12s over these bytes", pubkey)
}

// CheckKey reports why no signature could be valid under pubkey.
func CheckKey(pubkey string) error {
	if !isHex(pubkey, ed25519.PublicKeySize) {
		return broken(ruleAuthorHex, "the key %.80q is not 64 lowercase hex digits", pubkey)
	}
	public, _ := hex.DecodeString(pubkey)
	point := canonicalPoint(public)
	if point == nil {
		return broken(rulePointsCanonical, "the key %.12s is not the canonical encoding of a point", pubkey)
	}
	if point.MultByCofactor(point).Equal(edwards25519.NewIdentityPoint()) == 1 {
		return broken(ruleSmallOrder, "the key %.12s has small order, so anyone can sign under it", pubkey)
	}
	return nil
}

// canonicalPoint returns the point that b is the one right encoding of, or nil.
func canonicalPoint(b []byte) *edwards25519.Point {
	point, err := new(edwards25519.Point).SetBytes(b)
	if err != nil || !bytes.Equal(point.Bytes(), b) {
		return nil
	}
	return point
}

// isHex reports whether s spells size bytes in lowercase hex.
func isHex(s string, size int) bool {
	for _, c := range []byte(s) {
		if (c < '0' || c > '9') && (c < 'a' || c > 'f') {
			return false
		}
	}
	return len(s) == 2*size
}
