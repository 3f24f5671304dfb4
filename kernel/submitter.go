package kernel

import (
	"cmp"
	"crypto"
	"errors"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
)

// A Submitter says who asks for a change, and against what. Authority belongs
// to keys, so only Key or Principal can open a reserved or owned name.
type Submitter struct {
	// Author is a self-reported label, and owns nothing. The default is the
	// submitter's key, or else "unattributed".
	Author string
	// Context is the hash of the [Slice] that the source was written against.
	Context string

	// Key makes the kernel act as that key: it signs each journal entry (SPEC
	// §8.4), and a publication envelope for each name that it binds (§8.6).
	Key crypto.Signer
	// License is the SPDX expression that Key asserts in those envelopes.
	License string

	// Principal is the public key, in hex, of a caller that the server has
	// authenticated by a signature. It is never a label or a token's name.
	Principal string
	// Statement is a publication that Principal has signed. It speaks of one
	// definition, so any other in the same source is rejected.
	Statement *envelope.Signed

	// notary signs the entries in Key's stead, and lends them no authority.
	notary crypto.Signer
}

func (s Submitter) validate() error {
	switch {
	case s.Key != nil && (s.Principal != "" || s.Statement != nil):
		return errors.New("a submission is signed either here, with a key, or by its caller, not both")
	case s.Statement != nil && s.Principal == "":
		return errors.New("a signed statement is taken only from a caller who is authenticated by that key")
	case s.License != "" && s.Key == nil:
		return errors.New("a licence is asserted in a signed statement, so it needs a key")
	case s.Key != nil:
		_, err := envelope.Principal(s.Key)
		return err
	}
	return nil
}

// pubkey returns the key that the submitter has shown it holds, if any.
func (s Submitter) pubkey() string {
	if s.Key == nil {
		return s.Principal
	}
	pubkey, _ := envelope.Principal(s.Key) // a key that is not Ed25519 fails when it signs
	return pubkey
}

func (s Submitter) author() string { return cmp.Or(s.Author, s.pubkey(), "unattributed") }

// record journals e as the submitter's, and signs it if there is a key to.
func (s Submitter) record(tx *store.Tx, e journal.Entry) (journal.Entry, error) {
	e.Author, e.Context = s.author(), s.Context
	key := s.Key
	if key == nil {
		key = s.notary
	}
	if key != nil {
		if err := e.Sign(key); err != nil {
			return e, err
		}
	}
	return tx.Append(e)
}
