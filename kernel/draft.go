package kernel

import (
	"context"
	"errors"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/eval"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A draft is the store as it would be after some puts. All the slow work of a
// put happens here, outside the lock, and writes nothing.
type draft struct {
	k        *Kernel
	snap     *store.Snapshot
	env      *o1.Memory // over snap
	compiler *eval.Compiler
	binders  *binderIndex

	reranked     map[o1.ID]bool // callees whose unknown termination was worked out again
	dependencies map[o1.ID]dependency
	rules        *rules // see prepareAdmission
}

func (k *Kernel) newDraft() (*draft, error) {
	snap, err := k.Snapshot()
	if err != nil {
		return nil, err
	}
	env := o1.NewMemory(snap)
	return &draft{
		k: k, snap: snap, env: env, compiler: eval.NewCompiler(env), binders: &binderIndex{from: snap},
		reranked: map[o1.ID]bool{}, dependencies: map[o1.ID]dependency{},
	}, nil
}

// A candidate is a definition that has passed the gate and been tested and
// analysed. What is left is to admit it. Its Source is nil unless it came from
// source text.
type candidate struct {
	*syntax.Definition
	tests        []PropReport
	totality     analysis.Totality
	capabilities []analysis.Capability
	warnings     []*syntax.Error
	admission    // set by prepareAdmission

	// totalCallees holds the verdicts, better than the stored ones, that
	// totality rests on.
	totalCallees map[o1.ID]o1.Termination
}

// examine tests and analyses def, and then binds its name in the draft. After
// an error the name stays where it was.
func (d *draft) examine(ctx context.Context, def *syntax.Definition) (*candidate, error) {
	c := &candidate{Definition: def}
	d.env.SetDef(c.ID, c.Def)
	if f, ok := c.Def.(*o1.Func); ok {
		var err error
		if c.tests, err = d.test(ctx, c.ID, c.Naming); err != nil {
			return nil, err
		}
		if c.totalCallees, err = d.rerankCallees(ctx, f); err != nil {
			return nil, err
		}
		if c.totality, err = d.termination(ctx, f); err != nil {
			return nil, err
		}
		if c.capabilities, err = analysis.Confinement(d.env, f); err != nil {
			return nil, err
		}
	}
	meta, err := c.merge(d.env)
	if err != nil {
		return nil, err
	}
	if err := d.advise(ctx, c, meta); err != nil {
		return nil, err
	}
	d.env.SetMeta(c.ID, meta)
	d.env.Bind(c.Name, c.ID)
	return c, nil
}

// merge returns the metadata that c's object has once c is put. Verdicts
// belong to the hash, so proofs, scores and hints carry over (SPEC §8.1).
func (c *candidate) merge(metas o1.Metas) (*o1.Meta, error) {
	meta, err := metas.Meta(c.ID)
	if errors.Is(err, o1.ErrNotFound) {
		meta = &o1.Meta{}
	} else if err != nil {
		return nil, err
	}
	meta = meta.Clone()
	meta.Rename(c.Name, c.Naming)
	recordTests(meta, c.tests)
	// What a solver once showed stays true where there is none.
	if !c.totality.Unranked || meta.Termination != o1.Measure {
		meta.Termination = c.totality.Verdict
	}
	meta.Confinement = nil
	for _, capability := range c.capabilities {
		meta.Confinement = append(meta.Confinement, capability.Verdict)
	}
	return meta, nil
}

// stage writes c's object, and returns its merged metadata for the caller to
// complete and set. It binds no name.
func (c *candidate) stage(tx *store.Tx) (*o1.Meta, error) {
	if _, err := tx.PutObject(c.Def); err != nil {
		return nil, err
	}
	if err := recordTerminations(tx, c.totalCallees); err != nil {
		return nil, err
	}
	return c.merge(tx)
}

// changeMeta applies change to the metadata of id as it stands inside the
// lock, so that two writers both keep their results.
func changeMeta(tx *store.Tx, id o1.ID, change func(*o1.Meta)) error {
	meta, err := tx.Meta(id)
	if err != nil {
		return err
	}
	meta = meta.Clone()
	change(meta)
	tx.SetMeta(id, meta)
	return nil
}
