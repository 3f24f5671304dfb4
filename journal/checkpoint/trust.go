package checkpoint

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"

	cosig "github.com/transparency-dev/formats/note"
	"golang.org/x/mod/sumdb/note"
)

// A Trust says who must have signed a checkpoint. The zero Trust demands nothing.
type Trust struct {
	// Signer is the journal's key: 64 hex digits, or a verifier key
	// (see [VerifierKey]), which also fixes the origin.
	Signer string
	// Witnesses are the verifier keys that witnesses publish.
	Witnesses []string
	// Quorum is how many of them must have cosigned. Zero means all. Keys
	// that have one name are one witness.
	Quorum int
}

// A TrustError reports a checkpoint that lacks a signature, or has a false one.
type TrustError struct{ Reason string }

func (e *TrustError) Error() string { return "the checkpoint " + e.Reason }

// Check returns the names of the witnesses that have cosigned c, or a
// [*TrustError] if t is not met. Signatures by other keys are ignored.
func (t Trust) Check(c *Checkpoint) (witnesses []string, err error) {
	keys, err := witnessKeys(t.Witnesses)
	if err != nil {
		return nil, err
	}
	named := len(namesOf(keys, note.Verifier.Name))
	if t.Quorum < 0 || t.Quorum > named {
		return nil, fmt.Errorf("a quorum of %d cannot be met by %d witnesses", t.Quorum, named)
	}
	if t.Signer != "" {
		if err := t.checkSigner(c); err != nil {
			return nil, err
		}
	}
	sigs, err := signaturesBy(c.signed, keys...)
	if err != nil {
		return nil, err
	}
	witnesses = namesOf(sigs, func(s note.Signature) string { return s.Name })
	if need := cmp.Or(t.Quorum, named); len(witnesses) < need {
		return nil, &TrustError{fmt.Sprintf("is cosigned by %d of the witnesses, and needs %d", len(witnesses), need)}
	}
	return witnesses, nil
}

func (t Trust) checkSigner(c *Checkpoint) error {
	key, err := t.signerOf(c.origin)
	if err != nil {
		return err
	}
	if key.Name() != c.origin {
		return &TrustError{fmt.Sprintf("is about %q, and not %q", c.origin, key.Name())}
	}
	sigs, err := signaturesBy(c.signed, key)
	if err == nil && len(sigs) == 0 {
		err = &TrustError{"is not signed by " + t.Signer}
	}
	return err
}

func (t Trust) signerOf(origin string) (note.Verifier, error) {
	if !strings.Contains(t.Signer, "+") {
		return verifierOf(origin, t.Signer)
	}
	key, err := note.NewVerifier(t.Signer)
	if err != nil {
		return nil, &formatError{"a verifier key", fmt.Sprintf("%q: %v", t.Signer, err)}
	}
	return key, nil
}

// signaturesBy returns the signatures that the given keys have put on a note.
func signaturesBy(signed string, keys ...note.Verifier) ([]note.Signature, error) {
	n, err := openNote(signed, keys...)
	if forged, ok := errors.AsType[*note.InvalidSignatureError](err); ok {
		return nil, &TrustError{fmt.Sprintf("has a signature in the name of %q that does not verify", forged.Name)}
	} else if err != nil {
		return nil, err
	}
	return n.Sigs, nil
}

// witnessKeys refuses one key under two names: a cosignature does not cover
// the name, so anyone could make one count twice.
func witnessKeys(vkeys []string) (keys []note.Verifier, err error) {
	names := map[string]string{} // by public key
	for _, vkey := range vkeys {
		key, err := cosig.NewVerifierForCosignatureV1(vkey)
		if err != nil {
			return nil, &formatError{"a witness's verifier key", fmt.Sprintf("%q is not name+hash+key", vkey)}
		}
		typed, _ := base64.StdEncoding.DecodeString(strings.SplitN(vkey, "+", 3)[2])
		switch name, seen := names[string(typed[1:])]; {
		case !seen:
			names[string(typed[1:])] = key.Name()
			keys = append(keys, key)
		case name != key.Name():
			return nil, fmt.Errorf("the witnesses %q and %q have the same key", name, key.Name())
		}
	}
	return keys, nil
}

func namesOf[T any](items []T, name func(T) string) (names []string) {
	for _, item := range items {
		names = append(names, name(item))
	}
	slices.Sort(names)
	return slices.Compact(names)
}
