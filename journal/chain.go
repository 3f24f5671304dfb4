package journal

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
)

// Link sets the chain member, which seals e and its place after the anchor
// (SPEC §8). It comes last: any later change to e breaks the chain.
func (e *Entry) Link(anchor string) { e.Chain = e.chainAfter(anchor) }

func (e *Entry) chainAfter(anchor string) string {
	unchained := *e
	unchained.Chain = ""
	b := append(append(make([]byte, 0, 1024), anchor...), '\n')
	sum := sha256.Sum256(unchained.AppendLine(b))
	return hex.EncodeToString(sum[:])
}

// An Anchor follows a journal from its first line, and knows what the next
// entry must link to. The zero value stands before an empty journal.
//
// After a chained entry the anchor is simply that entry's chain member, so a
// writer needs an Anchor only for a journal that is empty or predates chains.
type Anchor struct {
	chain  string    // of the latest chained entry
	prefix hash.Hash // of every byte so far, until there is a chain
}

// Add moves past one line, given without its line feed, whose entry has the
// given chain member.
func (a *Anchor) Add(line []byte, chain string) {
	if chain != "" {
		a.chain = chain
	}
	if a.chain != "" {
		return
	}
	if a.prefix == nil {
		a.prefix = sha256.New()
	}
	a.prefix.Write(line)
	a.prefix.Write([]byte{'\n'})
}

// String returns the anchor to pass to [Entry.Link].
func (a *Anchor) String() string {
	if a.chain != "" {
		return a.chain
	}
	if a.prefix == nil {
		a.prefix = sha256.New()
	}
	return hex.EncodeToString(a.prefix.Sum(nil))
}
