// Package submitter says who asks for a change, and writes the journal in their name.
package submitter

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
	// Context is the hash of the slice of context that the source was written against.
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
}

// An Identity is a submitter whose parts fit together, and whose Author is set.
type Identity struct {
	Submitter
	// Pubkey is the key that the submitter has shown it holds, if any.
	Pubkey string
	// Notary signs the entries where there is no Key, and lends them no authority.
	Notary crypto.Signer
}

// Identify checks s.
func Identify(s Submitter) (id Identity, err error) {
	id = Identity{Submitter: s, Pubkey: s.Principal}
	switch {
	case s.Key != nil && (s.Principal != "" || s.Statement != nil):
		err = errors.New("a submission is signed either here, with a key, or by its caller, not both")
	case s.Statement != nil && s.Principal == "":
		err = errors.New("a signed statement is taken only from a caller who is authenticated by that key")
	case s.License != "" && s.Key == nil:
		err = errors.New("a licence is asserted in a signed statement, so it needs a key")
	case s.Key != nil:
		id.Pubkey, err = envelope.Principal(s.Key)
	}
	id.Author = cmp.Or(s.Author, id.Pubkey, "unattributed")
	return id, err
}

// Record journals e as the submitter's, and signs it if there is a key to.
func (id Identity) Record(tx *store.Tx, e journal.Entry) (journal.Entry, error) {
	e.Author, e.Context = id.Author, id.Context
	key := id.Key
	if key == nil {
		key = id.Notary
	}
	if key != nil {
		if err := e.Sign(key); err != nil {
			return e, err
		}
	}
	return tx.Append(e)
}
