package checkpoint

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/mod/sumdb/tlog"
)

// ErrProof reports a proof that parses but does not hold.
var ErrProof = errors.New("the proof does not hold")

// An Inclusion proves that a line stands at one place in a checkpoint's
// journal. Its text is a C2SP tlog-proof whose extra data is the line.
type Inclusion struct {
	Seq        int64  // the line's number, from 1
	Line       []byte // without its line feed
	Checkpoint *Checkpoint
	path       []tlog.Hash
}

// A Consistency proves that a checkpoint extends an older one. Its text is the
// body of a C2SP tlog-witness request.
type Consistency struct {
	OldSize    int64
	Checkpoint *Checkpoint
	path       []tlog.Hash
}

// ProveInclusion proves line seq of a journal, which must extend c.
func ProveInclusion(ctx context.Context, journal io.Reader, c *Checkpoint, seq int64) (*Inclusion, error) {
	if seq < 1 || seq > c.size {
		return nil, fmt.Errorf("the checkpoint covers %d entries, so not entry %d", c.size, seq)
	}
	p, t := &Inclusion{Seq: seq, Checkpoint: c}, newTree()
	err := eachLeaf(ctx, journal, c.size, func(line []byte) {
		t.add(line)
		if t.size == seq {
			p.Line = line
		}
	})
	if err != nil {
		return nil, err
	}
	if err := t.Extends(c); err != nil {
		return nil, err
	}
	p.path, err = tlog.ProveRecord(c.size, seq-1, t.nodes)
	return p, err
}

// Verify returns [ErrProof] unless the line is in the checkpoint. Who signed
// that is for a [Trust] to check.
func (p *Inclusion) Verify() error {
	if tlog.CheckRecord(p.path, p.Checkpoint.size, p.Checkpoint.root, p.Seq-1, tlog.RecordHash(p.Line)) != nil {
		return fmt.Errorf("%w: the line is not entry %d of the checkpoint", ErrProof, p.Seq)
	}
	return nil
}

// ProveConsistency proves that c extends its first oldSize lines. t must
// extend c.
func (t *Tree) ProveConsistency(oldSize int64, c *Checkpoint) (*Consistency, error) {
	if oldSize < 0 || oldSize > c.size {
		return nil, &MismatchError{oldSize, c.size}
	}
	if err := t.Extends(c); err != nil {
		return nil, err
	}
	p := &Consistency{OldSize: oldSize, Checkpoint: c}
	if oldSize == 0 {
		return p, nil
	}
	var err error
	p.path, err = tlog.ProveTree(c.size, oldSize, t.nodes)
	return p, err
}

// Verify returns [ErrProof] unless the proof's checkpoint extends old.
func (p *Consistency) Verify(old *Checkpoint) error {
	c := p.Checkpoint
	switch {
	case old.origin != c.origin:
		return fmt.Errorf("%w: it is about %q, and the old checkpoint about %q", ErrProof, c.origin, old.origin)
	case old.size != p.OldSize:
		return fmt.Errorf("%w: it starts from %d entries, and the old checkpoint covers %d", ErrProof, p.OldSize, old.size)
	case old.size == 0 && old.root == emptyRoot() && len(p.path) == 0 && (c.size > 0 || c.root == old.root):
	case tlog.CheckTree(p.path, c.size, c.root, old.size, old.root) != nil:
		return fmt.Errorf("%w: the new checkpoint does not extend the old", ErrProof)
	}
	return nil
}

const (
	inclusionHeader = "c2sp.org/tlog-proof@v1\n"
	oldLabel        = "old "
)

// String returns the proof as [Trust.Verify] reads it.
func (p *Inclusion) String() string {
	return fmt.Sprintf("%sextra %s\nindex %d\n%s", inclusionHeader,
		base64.StdEncoding.EncodeToString(p.Line), p.Seq-1, formatPath(p.path, p.Checkpoint))
}

// String returns the proof as [Trust.Verify] reads it.
func (p *Consistency) String() string {
	return fmt.Sprintf("%s%d\n%s", oldLabel, p.OldSize, formatPath(p.path, p.Checkpoint))
}

func formatPath(path []tlog.Hash, c *Checkpoint) string {
	var b strings.Builder
	for _, h := range path {
		fmt.Fprintln(&b, h)
	}
	return b.String() + "\n" + c.signed
}

// parseInclusion reads an inclusion proof.
func parseInclusion(text string) (*Inclusion, error) {
	const want = "an inclusion proof"
	rest, ok := strings.CutPrefix(text, inclusionHeader+"extra ")
	extra, rest, _ := strings.Cut(rest, "\n")
	line, err := base64.StdEncoding.DecodeString(extra)
	if !ok || err != nil || base64.StdEncoding.EncodeToString(line) != extra {
		return nil, &formatError{want, "it must start with " + strings.TrimSpace(inclusionHeader) + " and have the entry as its extra data"}
	}
	index, path, c, err := parseProof(want, "index ", rest)
	if err != nil {
		return nil, err
	}
	return &Inclusion{index + 1, line, c, path}, nil
}

// parseConsistency reads a consistency proof.
func parseConsistency(text string) (*Consistency, error) {
	old, path, c, err := parseProof("a consistency proof", oldLabel, text)
	if err != nil {
		return nil, err
	}
	return &Consistency{old, c, path}, nil
}

// parseProof reads what both kinds of proof end with: a labelled number, a
// hash on each line, an empty line and a checkpoint.
func parseProof(want, label, text string) (n int64, path []tlog.Hash, c *Checkpoint, err error) {
	head, signed, _ := strings.Cut(text, "\n\n")
	lines := strings.Split(head, "\n")
	count, labelled := strings.CutPrefix(lines[0], label)
	n, ok := parseCount(count)
	if !labelled || !ok {
		return 0, nil, nil, &formatError{want, fmt.Sprintf("it lacks the line %q", label+"NUMBER")}
	}
	for _, line := range lines[1:] {
		h, ok := parseHash(line)
		if !ok {
			return 0, nil, nil, &formatError{want, fmt.Sprintf("%.60q is not a SHA-256 hash in base64", line)}
		}
		path = append(path, h)
	}
	c, err = Parse(signed)
	return n, path, c, err
}
