package checkpoint

import (
	"errors"
	"strings"
)

// A Verified is what a checkpoint or a proof has shown.
type Verified struct {
	Origin    string   `json:"origin"`
	Size      int64    `json:"size"`
	Root      string   `json:"root"`
	Signer    string   `json:"signer,omitempty"`
	Witnesses []string `json:"witnesses,omitempty"`

	// Seq and Entry are the number and the line of an inclusion proof.
	Seq   int64  `json:"seq,omitempty"`
	Entry string `json:"entry,omitempty"`
	// Extends is the size of the older checkpoint of a consistency proof.
	Extends *int64 `json:"extends,omitempty"`
}

// Verify checks the text of a checkpoint or of either kind of proof, and that
// its checkpoint meets t. A consistency proof needs old, which is otherwise nil
// and is taken on trust: it is the checkpoint that the caller already holds.
func (t Trust) Verify(text string, old *Checkpoint) (*Verified, error) {
	v := &Verified{Signer: t.Signer}
	c, err := v.prove(text, old)
	if err != nil {
		return nil, err
	}
	v.Witnesses, err = t.Check(c)
	if err != nil {
		return nil, err
	}
	v.Origin, v.Size, v.Root = c.origin, c.size, c.Root()
	return v, nil
}

// prove returns the checkpoint that text is, or that it proves something of.
func (v *Verified) prove(text string, old *Checkpoint) (*Checkpoint, error) {
	switch {
	case old != nil:
		p, err := parseConsistency(text)
		if err != nil {
			return nil, err
		}
		v.Extends = &p.OldSize
		return p.Checkpoint, p.Verify(old)
	case strings.HasPrefix(text, oldLabel):
		return nil, errors.New("a consistency proof is checked against the older checkpoint, and none is given")
	case strings.HasPrefix(text, inclusionHeader):
		p, err := parseInclusion(text)
		if err != nil {
			return nil, err
		}
		v.Seq, v.Entry = p.Seq, string(p.Line)
		return p.Checkpoint, p.Verify()
	}
	return Parse(text)
}
