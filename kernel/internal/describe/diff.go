package describe

import (
	"slices"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/history"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/source"
)

// A Difference compares two definitions.
type Difference struct {
	From Info `json:"from"`
	To   Info `json:"to"`
	// Patch is a unified diff of their source, in which a superseded
	// dependency is name@hash. It is empty if they are one definition.
	Patch string `json:"patch"`
}

// Diff compares two definitions, each given by name or hash prefix. If from is
// empty, it stands for the version that to had before its last move.
func Diff(snap *store.Snapshot, from, to string) (*Difference, error) {
	after, err := target.Resolve(snap, to)
	if err != nil {
		return nil, err
	}
	before := target.Target{Name: after.Name}
	if from == "" {
		before.Hash, err = history.PreviousVersion(snap, after)
	} else {
		before, err = target.Resolve(snap, from)
	}
	if err != nil {
		return nil, err
	}
	var d Difference
	var old, new []byte
	d.From, old, err = diffSide(snap, before)
	if err != nil {
		return nil, err
	}
	d.To, new, err = diffSide(snap, after)
	if err != nil {
		return nil, err
	}
	if before.Hash != after.Hash {
		d.Patch = string(diff.Diff(d.From.Name+"@"+before.Hash.Short(), old, d.To.Name+"@"+after.Hash.Short(), new))
	}
	return &d, nil
}

// diffSide returns the source of t alone, as it reads under its own name.
func diffSide(snap *store.Snapshot, t target.Target) (Info, []byte, error) {
	meta, err := snap.Meta(t.Hash)
	if err != nil {
		return Info{}, nil, err
	}
	if !slices.Contains(meta.AllNames(), t.Name) {
		t.Name = meta.Name
	}
	info, err := Summary(snap, t)
	if err != nil {
		return Info{}, nil, err
	}
	env := o1.NewMemory(snap)
	env.Bind(t.Name, t.Hash)
	cone, err := source.Print(env, []string{t.Name})
	if err != nil {
		return Info{}, nil, err
	}
	file, err := syntax.Parse("", []byte(cone))
	if err != nil {
		return Info{}, nil, err
	}
	var text string
	for _, form := range file.Forms {
		if form.Name() == t.Name {
			text = file.Source(form.Span)
		}
	}
	return info, []byte(text + "\n"), nil
}
