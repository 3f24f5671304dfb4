// Package journaltest writes journals in memory, for tests and conformance vectors.
//
// It records what it is told and enforces nothing. Its entries may be edited
// until [Journal.Bytes] chains them, which is just the power of a dishonest store.
package journaltest

import (
	"cmp"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/authority"
)

// A Key is a signing key that is no secret: its seed is the hash of a label.
type Key struct {
	ed25519.PrivateKey
	Hex string // the public key
}

// KeyOf returns the key of a label.
func KeyOf(label string) Key {
	seed := sha256.Sum256([]byte(label))
	private := ed25519.NewKeyFromSeed(seed[:])
	return Key{PrivateKey: private, Hex: hex.EncodeToString(private[ed25519.SeedSize:])}
}

// Seal signs a statement that is known to be well formed.
func (k Key) Seal(s envelope.Statement) envelope.Signed {
	signed, err := envelope.Seal(k, s)
	if err != nil {
		panic(err)
	}
	return signed
}

// Hash returns an artifact hash to go with a label.
func Hash(label string) string {
	sum := sha256.Sum256([]byte(label))
	return hex.EncodeToString(sum[:])
}

// A Journal is a list of entries. The zero value is empty.
type Journal struct {
	Entries []*journal.Entry
	// Unchained is how many of the first entries predate the chain.
	Unchained int
}

// Add appends e, and sets the members that a store assigns but for the chain.
func (j *Journal) Add(e *journal.Entry) *journal.Entry {
	j.Entries = append(j.Entries, e)
	e.Seq, e.Verifier = int64(len(j.Entries)), journal.KernelVersion
	e.Time = time.Unix(1_800_000_000+e.Seq, 0).UTC().Format(time.RFC3339)
	return e
}

// History returns the entries of one name.
func (j *Journal) History(name string) (entries []journal.Entry) {
	for _, e := range j.Entries {
		if e.Name == name {
			entries = append(entries, *e)
		}
	}
	return entries
}

// Authority replays the entries.
func (j *Journal) Authority() *authority.State {
	state := authority.Replay(nil)
	for _, e := range j.Entries {
		state.Apply(e)
	}
	return state
}

// Put binds a name to the hash of a label, with no signature.
func (j *Journal) Put(name, label string) *journal.Entry {
	b := journal.Fold(j.History(name))
	e := &journal.Entry{Author: "scribe", Name: name, Kind: journal.KindFunc, Status: journal.Accepted, Hash: Hash(label), Prev: b.Hash}
	e.Transition = b.Transition(e)
	return j.Add(e)
}

// Publication returns the statement by which k would next publish a name.
func (j *Journal) Publication(k Key, name, label string) *envelope.Publication {
	b := journal.Fold(j.History(name))
	return &envelope.Publication{
		Name: name, Artifact: Hash(label), Parent: cmp.Or(b.Hash, envelope.None), ParentRev: envelope.Rev(b.Rev),
		Author: k.Hex, License: envelope.None,
	}
}

// Publish is [Journal.Put] with k's statement.
func (j *Journal) Publish(k Key, name, label string) *journal.Entry {
	p := j.Publication(k, name, label)
	e := j.Put(name, label)
	e.Author, e.ParentRev = k.Hex, string(p.ParentRev)
	e.Attach(k.Hex, k.Seal(p))
	return e
}

// Reservation returns the statement by which k would next reserve a prefix.
func (j *Journal) Reservation(k Key, pattern envelope.Pattern) *envelope.Reservation {
	p := j.Authority().Prefix(pattern)
	return &envelope.Reservation{Namespace: pattern, Authority: p.Holder, AuthorityRev: p.Rev, Pubkey: k.Hex}
}

// Delegation returns the statement by which k would next grant or revoke.
func (j *Journal) Delegation(k Key, op envelope.Op, pattern envelope.Pattern, subject Key) *envelope.Delegation {
	rev := j.Authority().Prefix(pattern).Rev
	return &envelope.Delegation{Op: op, Namespace: pattern, Subject: subject.Hex, Authority: k.Hex, AuthorityRev: rev, Pubkey: k.Hex}
}

// Reserve records k's reservation of a prefix as accepted.
func (j *Journal) Reserve(k Key, pattern envelope.Pattern) *journal.Entry {
	return j.Record(k, j.Reservation(k, pattern))
}

// Delegate records k's grant or revocation as accepted.
func (j *Journal) Delegate(k Key, op envelope.Op, pattern envelope.Pattern, subject Key) *journal.Entry {
	return j.Record(k, j.Delegation(k, op, pattern, subject))
}

// Record records a reservation or a delegation, signed by k, as accepted.
func (j *Journal) Record(k Key, s envelope.Statement) *journal.Entry {
	e := &journal.Entry{Author: k.Hex, Status: journal.Accepted}
	switch s := s.(type) {
	case *envelope.Reservation:
		e.Kind, e.Name = journal.KindReserve, string(s.Namespace)
	case *envelope.Delegation:
		e.Kind, e.Name = journal.KindDelegate, string(s.Namespace)
	}
	e.Attach(k.Hex, k.Seal(s))
	return j.Add(e)
}

// Bytes chains the entries as they now are, and returns the journal's file.
func (j *Journal) Bytes() []byte {
	var file []byte
	var anchor journal.Anchor
	for i, e := range j.Entries {
		if i >= j.Unchained {
			e.Link(anchor.String())
		}
		line := e.Line()
		anchor.Add(line, e.Chain)
		file = append(append(file, line...), '\n')
	}
	return file
}
