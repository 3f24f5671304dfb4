package checkpoint

import (
	"crypto"
	"encoding/hex"
	"fmt"

	"golang.org/x/mod/sumdb/note"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/text"
)

// Sign returns the checkpoint of t, signed with an Ed25519 key under the name
// origin, which may hold neither spaces nor plus signs.
//
// A key must never sign two checkpoints of one origin unless one extends the
// other. Check the last one with [Tree.Extends] first.
func (t *Tree) Sign(origin string, key crypto.Signer) (*Checkpoint, error) {
	pubkey, err := envelope.Principal(key)
	if err != nil {
		return nil, err
	}
	verifier, err := verifierOf(origin, pubkey)
	if err != nil {
		return nil, err
	}
	body := fmt.Sprintf("%s\n%d\n%s\n", origin, t.size, t.root())
	signed, err := note.Sign(&note.Note{Text: body}, signer{verifier, key})
	if err != nil {
		return nil, err
	}
	return Parse(string(signed))
}

type signer struct {
	note.Verifier
	key crypto.Signer
}

func (s signer) Sign(body []byte) ([]byte, error) { return s.key.Sign(nil, body, crypto.Hash(0)) }

// VerifierKey joins an origin and a public key, in hex, into the form in which
// a witness is told of a journal: origin+hash+key.
func VerifierKey(origin, pubkey string) (string, error) {
	if err := envelope.CheckKey(pubkey); err != nil {
		return "", err
	}
	raw, _ := hex.DecodeString(pubkey)
	vkey, err := note.NewEd25519VerifierKey(origin, raw)
	if err != nil {
		return "", err
	}
	// What a terminal would not show as it is could not be printed as signed.
	if _, err := note.NewVerifier(vkey); err != nil || text.Safe(origin) != origin {
		return "", &formatError{"an origin", fmt.Sprintf("%q is empty, or has a space, a plus sign or a control character", origin)}
	}
	return vkey, nil
}

func verifierOf(name, pubkey string) (note.Verifier, error) {
	vkey, err := VerifierKey(name, pubkey)
	if err != nil {
		return nil, err
	}
	return note.NewVerifier(vkey)
}
