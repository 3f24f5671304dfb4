package report

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// BuildProject is [Build] for all of a project, which it puts into a store in memory.
// Its certificates are replayed. What they leave unproven gets a quick search, so that
// the page can say why. Nothing is written.
func BuildProject(ctx context.Context, p *project.Project, config kernel.Options, opts Options) (*Report, error) {
	k := kernel.OpenMemory(config)
	if _, err := p.Put(ctx, k, kernel.Submitter{}); err != nil {
		return nil, err
	}
	var own, unproven kernel.Selection
	for _, d := range p.Definitions {
		own.Names = append(own.Names, d.Name)
	}
	infos, err := k.List(own)
	if err != nil {
		return nil, err
	}
	for _, info := range infos {
		if info.Proven < info.Properties && info.Level != o1.Falsified {
			unproven.Names = append(unproven.Names, info.Name)
		}
	}
	_, err = k.Prove(ctx, unproven, kernel.ProveOptions{Effort: smt.Quick})
	if err != nil && !errors.Is(err, smt.ErrNoSolver) {
		return nil, err
	}
	r, err := Build(ctx, k, own, opts)
	if err != nil {
		return nil, err
	}
	for _, n := range r.nodes {
		n.History = nil // which would be that of the store in memory
	}
	dir, _ := filepath.Abs(p.Dir) // without which the title is less telling
	r.project = filepath.Base(dir)
	return r, nil
}
