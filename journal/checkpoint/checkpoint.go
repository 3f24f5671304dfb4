package checkpoint

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

// A Checkpoint is a signed statement of a journal's first lines. That it parses
// says nothing about its signatures: see [Trust].
type Checkpoint struct {
	origin string
	size   int64
	root   tlog.Hash
	signed string // the whole note
}

// Origin returns the name of the journal that c is about.
func (c *Checkpoint) Origin() string { return c.origin }

// Size returns how many lines c covers.
func (c *Checkpoint) Size() int64 { return c.size }

// Root returns the hash of the tree of those lines, in base64.
func (c *Checkpoint) Root() string { return c.root.String() }

// String returns the note, as [Parse] reads it.
func (c *Checkpoint) String() string { return c.signed }

// A formatError reports text that is not the checkpoint or proof it should be.
type formatError struct {
	Want   string // such as "a checkpoint"
	Reason string
}

// Error reads like "not a checkpoint: line 2 is not a number of lines".
func (e *formatError) Error() string { return "not " + e.Want + ": " + e.Reason }

// A MismatchError reports a history that does not extend a checkpoint: it was
// cut short if it has fewer lines, and otherwise forked or rewritten.
type MismatchError struct {
	Covered int64 // the size of the checkpoint
	Lines   int64 // of the history, counted no further than Covered
}

func (e *MismatchError) Error() string {
	if e.Lines < e.Covered {
		return fmt.Sprintf("the history is cut short: it has %d entries, and the checkpoint covers %d", e.Lines, e.Covered)
	}
	return fmt.Sprintf("the history has forked or was rewritten: its first %d entries are not those of the checkpoint", e.Covered)
}

// Parse reads a checkpoint.
func Parse(signed string) (*Checkpoint, error) {
	bad := func(reason string) (*Checkpoint, error) { return nil, &formatError{"a checkpoint", reason} }
	n, err := openNote(signed)
	if err != nil {
		return bad("it must be lines of text, an empty line, and lines of signatures")
	}
	// Any further lines are extensions, which mean nothing here.
	lines := strings.Split(strings.TrimSuffix(n.Text, "\n"), "\n")
	if len(lines) < 3 || slices.Contains(lines, "") {
		return bad("it must start with an origin, a size and a root hash, each on a line")
	}
	size, ok := parseCount(lines[1])
	if !ok {
		return bad("line 2 is not a number of entries")
	}
	root, ok := parseHash(lines[2])
	if !ok {
		return bad("line 3 is not a SHA-256 hash in base64")
	}
	return &Checkpoint{lines[0], size, root, signed}, nil
}

// openNote is note.Open that does not mind if no signature is by a known key.
func openNote(signed string, known ...note.Verifier) (*note.Note, error) {
	n, err := note.Open([]byte(signed), note.VerifierList(known...))
	if unverified, ok := errors.AsType[*note.UnverifiedNoteError](err); ok {
		return unverified.Note, nil
	}
	return n, err
}

// parseCount reads a canonical decimal. Package tlog's arithmetic overflows
// past 2^62, which no journal reaches.
func parseCount(s string) (int64, bool) {
	n, err := strconv.ParseUint(s, 10, 62)
	return int64(n), err == nil && strconv.FormatUint(n, 10) == s
}

func parseHash(s string) (tlog.Hash, bool) {
	h, err := tlog.ParseHash(s)
	return h, err == nil && base64.StdEncoding.EncodeToString(h[:]) == s
}

// CheckJournal returns a [*MismatchError] unless the journal starts with the
// lines that c covers. It reads no further, and holds one hash for each level
// of the tree.
func (c *Checkpoint) CheckJournal(ctx context.Context, journal io.Reader) error {
	var f frontier
	if err := eachLeaf(ctx, journal, c.size, f.add); err != nil {
		return err
	}
	if f.size != c.size || f.root() != c.root {
		return &MismatchError{c.size, f.size}
	}
	return nil
}
