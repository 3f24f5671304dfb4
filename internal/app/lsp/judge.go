package lsp

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/guide"
)

// pause is how long typing must stop before properties are judged.
const pause = 300 * time.Millisecond

// A judge tests and proves a workspace in the background. It writes nothing there.
type judge struct {
	verdicts *verdicts // of the text as it stands; nil until a run has started on that
	cancel   context.CancelFunc

	running sync.Mutex // held by the one run, which alone uses what follows
	full    project.Loader
	steps   guide.Memo
}

// dismiss stops the run, and forgets its verdicts.
func (j *judge) dismiss() {
	if j.cancel != nil {
		j.cancel()
	}
	j.verdicts, j.cancel = nil, nil
}

// judgeSoon starts a run on v, unless there has been one.
func (s *server) judgeSoon(v *view) {
	w := v.workspace
	if w.verdicts != nil || s.LibraryDir != "" && strings.HasPrefix(w.root, s.LibraryDir) {
		return
	}
	r := &run{view: v, overlay: s.overlay(w)}
	r.ctx, w.cancel = context.WithCancel(s.ctx)
	w.verdicts = newVerdicts()
	s.background.Go(func() {
		select {
		case <-r.ctx.Done():
		case <-time.After(pause):
			w.running.Lock()
			defer w.running.Unlock()
			if err := surviving(r.judge); r.ctx.Err() == nil {
				s.log(err)
			}
		}
	})
}

// A run judges one view.
type run struct {
	*view
	ctx     context.Context // ends at the next edit
	overlay map[string][]byte
}

// record calls change with the server's lock held, unless the text has changed.
func (r *run) record(change func(*verdicts)) {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	if r.ctx.Err() == nil {
		change(r.workspace.verdicts)
		r.server.republish(r.workspace)
	}
}

func (r *run) judge() error {
	var inSight map[string]bool
	r.record(func(*verdicts) { inSight = r.inSight() })
	if r.ctx.Err() != nil {
		return nil
	}
	w := r.workspace
	w.full.Overlay = r.overlay
	p, err := w.full.Load(w.root)
	if err != nil {
		return err
	}
	solver, err := r.server.Solver()
	r.server.log(err)
	result, err := p.Test(r.ctx, project.TestOptions{
		Solver: solver, ReadOnly: true, CacheDir: r.server.CacheDir, Steps: &w.steps, Only: func(name string) bool { return inSight[name] },
		OnResult: func(function string, prop project.Property) {
			if prop.Proven() || prop.Verdict.HasCounterexample() {
				r.record(func(v *verdicts) { v.addProperty(p, function, prop) })
			}
		},
	})
	r.record(func(v *verdicts) { v.addResult(p, r.byPath, result) })
	if err != nil {
		return err
	}
	return r.suggest(p, result, solver)
}

// inSight returns the claims of the open files, and of the functions that they use.
func (r *run) inSight() map[string]bool {
	seen := map[*declaration]bool{}
	for path := range r.overlay {
		doc := r.byPath[path]
		for i := 0; doc != nil && i < len(doc.Forms); i++ {
			for _, o := range r.occurrences(doc, doc.Forms[i]) {
				seen[r.declarations()[o.symbol]] = true
			}
		}
	}
	delete(seen, nil)
	names := map[string]bool{}
	for d := range seen {
		names[d.top.Name()] = true
		for _, prop := range properties(d.top) {
			names[d.top.Name()+"."+prop.Name()] = true
		}
	}
	return names
}

// suggest drafts a proof for each property of an open file that has neither a
// verdict nor a proof.
func (r *run) suggest(p *project.Project, result *project.Result, solver smt.Solver) error {
	guided := map[string]bool{}
	for _, o := range result.Guidance {
		guided[o.Name] = true
	}
	for _, f := range result.Functions {
		for _, prop := range f.Props {
			name := f.Name + "." + prop.Name
			if prop.Verdict != smt.Open && prop.Verdict != smt.RealWitness || prop.OK() || guided[name] || r.overlay[prop.File] == nil {
				continue
			}
			text, err := p.Suggest(r.ctx, result.Ledger, solver, f.Name, prop.Name)
			if err != nil {
				return err
			}
			r.record(func(v *verdicts) { v.addProof(name, text) })
		}
	}
	return nil
}
