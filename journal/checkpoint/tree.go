package checkpoint

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"math"
	"slices"

	"golang.org/x/mod/sumdb/tlog"
)

// A Tree is the RFC 6962 tree of a journal's lines. It takes 64 bytes a line.
type Tree struct {
	frontier
	nodes hashes
}

// hashes are the roots of all complete subtrees, in package tlog's order.
type hashes []tlog.Hash

func (hs hashes) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	found := make([]tlog.Hash, len(indexes))
	for i, at := range indexes {
		found[i] = hs[at]
	}
	return found, nil
}

func newTree() *Tree {
	t := new(Tree)
	t.completed = func(h tlog.Hash) { t.nodes = append(t.nodes, h) }
	return t
}

// ReadTree hashes a journal. It does not verify it.
func ReadTree(ctx context.Context, journal io.Reader) (*Tree, error) {
	t := newTree()
	if err := eachLeaf(ctx, journal, math.MaxInt64, t.add); err != nil {
		return nil, err
	}
	return t, nil
}

// Origin returns a name for a journal that was given none. It comes from the
// first line, so it lasts as the journal grows, is the same in every copy, and
// differs between two stores that one key signs for.
func (t *Tree) Origin() string {
	first := emptyRoot()
	if t.size > 0 {
		first = t.nodes[0]
	}
	return fmt.Sprintf("oath-journal/%x", first[:16])
}

// Extends returns a [*MismatchError] unless t starts with the lines of c.
func (t *Tree) Extends(c *Checkpoint) error {
	if t.size < c.size {
		return &MismatchError{c.size, t.size}
	}
	root, err := tlog.TreeHash(c.size, t.nodes)
	if err == nil && root != c.root {
		err = &MismatchError{c.size, c.size}
	}
	return err
}

// eachLeaf calls visit on the first lines of a journal, each without its line
// feed.
func eachLeaf(ctx context.Context, journal io.Reader, limit int64, visit func(line []byte)) error {
	r := bufio.NewReader(journal)
	for range limit {
		line, err := r.ReadBytes('\n')
		if err != nil && err != io.EOF {
			return err
		}
		if len(line) == 0 {
			break
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		visit(bytes.TrimSuffix(line, []byte("\n")))
	}
	return nil
}

// A frontier is the right edge of a growing tree: the roots of its complete
// subtrees, largest first. There is one for each bit of the size that is set.
type frontier struct {
	size      int64
	roots     []tlog.Hash
	completed func(tlog.Hash) // if set, hears of every subtree
}

func (f *frontier) add(line []byte) {
	h := tlog.RecordHash(line)
	for carry := f.size; ; carry >>= 1 {
		if f.completed != nil {
			f.completed(h)
		}
		if carry&1 == 0 {
			break
		}
		last := len(f.roots) - 1
		h, f.roots = tlog.NodeHash(f.roots[last], h), f.roots[:last]
	}
	f.roots = append(f.roots, h)
	f.size++
}

func (f *frontier) root() tlog.Hash {
	if f.size == 0 {
		return emptyRoot()
	}
	last := len(f.roots) - 1
	h := f.roots[last]
	for _, left := range slices.Backward(f.roots[:last]) {
		h = tlog.NodeHash(left, h)
	}
	return h
}

func emptyRoot() tlog.Hash { return sha256.Sum256(nil) }
