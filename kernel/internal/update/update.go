// Package update rebuilds the users of a name's old versions on its present one, as
// if their source were put again, and moves all of their names or none.
package update

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/admit"
	"github.com/oath/oath/kernel/internal/binder"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/history"
	"github.com/oath/oath/kernel/internal/stddef"
	"github.com/oath/oath/kernel/internal/submitter"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A Request asks for the users of old versions of some names to be
// rebuilt on the present ones.
type Request struct {
	target.Selection
	// DryRun does all but write.
	DryRun bool
	// Shared lets an old version be replaced although another name is still
	// bound to it. A definition does not record which of the names it meant.
	Shared bool
	submitter.Submitter
}

// A Result is the plan of an update, and whether it was carried out.
type Result struct {
	// Reports has one for each name that moves, or would, dependencies first.
	Reports []examine.Report `json:"reports"`
	// Moved is set if all of the names moved. Otherwise none did.
	Moved    bool            `json:"moved"`
	Warnings []*syntax.Error `json:"warnings,omitempty"`
}

// OK reports whether nothing stands in the update's way.
func (r *Result) OK() bool {
	return !slices.ContainsFunc(r.Reports, func(r examine.Report) bool { return r.Status != journal.Accepted })
}

// Run rebuilds every bound definition that uses an earlier version of a
// selected name, directly or through others that are rebuilt. Constructors are
// matched by name. All are tested first, and if one is rejected, falsified,
// blocked or would be pending, no name moves and nothing is journaled.
// Otherwise all move in one step, each with a journal entry.
func Run(ctx context.Context, to admit.Admitter, req Request) (*Result, error) {
	batch, err := to.Begin(req.Submitter)
	if err != nil {
		return nil, err
	}
	u := &updater{
		batch: batch, snap: batch.Snapshot, env: batch.Examiner.Env(), binders: binder.NewIndex(batch.Snapshot),
		result: &Result{Reports: []examine.Report{}}, newer: map[o1.ID]target.Target{}, users: map[o1.ID]*user{},
		foreign: map[string]bool{},
	}
	targets, err := target.Bound(u.snap, req.Selection)
	if err != nil {
		return nil, err
	}
	for _, t := range targets {
		if err := u.supersede(t, req.Shared); err != nil {
			return nil, err
		}
	}
	// A new version that itself builds on a user of the old one goes first, so
	// that the circle is cut at that user.
	for _, id := range slices.Concat(u.presentVersions(), slices.SortedFunc(maps.Keys(u.users), o1.ID.Compare)) {
		if err := u.rebuildUser(ctx, id); err != nil {
			return nil, err
		}
	}
	if len(u.moves) == 0 || !u.result.OK() {
		return u.result, nil
	}
	return u.result, u.commit(ctx, targets, req)
}

// An updater plans one update.
type updater struct {
	batch   *admit.Batch
	snap    *store.Snapshot
	env     o1.Env // snap, and what has been rebuilt
	binders *binder.Index

	result  *Result
	newer   map[o1.ID]target.Target // an old version → its name as now bound
	users   map[o1.ID]*user         // the bound definitions that reach an old version
	foreign map[string]bool         // those that are not the submitter's to move
	moves   []*admit.Request
}

// A user is a definition that may have to be rebuilt.
type user struct {
	names []string // all that are bound to it
	state userState
	next  o1.ID // what it was rebuilt as
}

type userState int

const (
	waiting userState = iota
	underWay
	untouched
	rebuilt
	refused
)

// supersede notes the old versions of t that are in use, and their users.
func (u *updater) supersede(t target.Target, shared bool) error {
	versions, err := history.EarlierVersions(u.snap, t)
	if err != nil {
		return err
	}
	for _, old := range versions {
		used, err := u.findUsers(old)
		if err != nil {
			return err
		}
		if !used {
			continue
		}
		if other, bound := o1.BoundName(u.snap, old); bound && !shared {
			return fmt.Errorf("the old version #%s of %s is also %s, and its users do not record which they meant; --shared moves them all to %[2]s",
				old.Short(), t.Name, other)
		}
		if rival, ok := u.newer[old]; ok && rival.Hash != t.Hash {
			return fmt.Errorf("#%s is an old version of both %s and %s; update the one that its users meant", old.Short(), rival.Name, t.Name)
		}
		u.newer[old] = t
	}
	return nil
}

// findUsers notes the bound definitions that use id, and theirs in turn. It
// reports whether there are any.
func (u *updater) findUsers(id o1.ID) (used bool, err error) {
	dependents, err := u.snap.Dependents(id)
	if err != nil {
		return false, err
	}
	for _, dependent := range dependents {
		meta, err := u.snap.Meta(dependent)
		if err != nil {
			return false, err
		}
		names, err := u.movable(meta.AllNames(), dependent)
		if err != nil {
			return false, err
		}
		if len(names) == 0 {
			continue
		}
		used = true
		if u.users[dependent] == nil {
			slices.Reverse(names) // so that the latest put stays the latest
			u.users[dependent] = &user{names: names}
			if _, err := u.findUsers(dependent); err != nil {
				return false, err
			}
		}
	}
	return used, nil
}

// movable returns those of names that are bound to id, less any that a signed update
// leaves to their owners. Otherwise anyone could stop it by using the name. The standard
// library never moves: a user who takes one of its names does not mean to change the rest.
func (u *updater) movable(names []string, id o1.ID) (movable []string, _ error) {
	for _, name := range names {
		if !target.IsBound(u.snap, name, id) || u.foreign[name] || stddef.Has(name, id) {
			continue
		}
		may, err := u.batch.MayBind(name)
		switch {
		case err != nil:
			return nil, err
		case may || u.batch.By.Pubkey == "":
			movable = append(movable, name)
		default:
			u.foreign[name] = true
			u.warnf("%s stays on the old version, because only another key may move it", name)
		}
	}
	return movable, nil
}

func (u *updater) presentVersions() []o1.ID {
	ids := o1.RefSet{}
	for _, t := range u.newer {
		ids[t.Hash] = true
	}
	return ids.Sorted()
}

// rebuildUser rebuilds id, if it is a user, after the users that it depends on.
func (u *updater) rebuildUser(ctx context.Context, id o1.ID) error {
	this := u.users[id]
	if this == nil || this.state != waiting {
		return nil
	}
	this.state = underWay
	def, err := u.snap.Def(id)
	if err != nil {
		return err
	}
	replace := map[o1.ID]replacement{}
	for _, dep := range o1.Deps(def) {
		to, superseded := u.newer[dep]
		if !superseded {
			to = target.Target{Name: o1.Label(u.snap, dep), Hash: dep}
		}
		if err := u.rebuildUser(ctx, to.Hash); err != nil {
			return err
		}
		if below := u.users[to.Hash]; below != nil {
			switch below.state {
			case refused:
				this.state = refused
				u.warnf("%s was not tried, because it depends on %s", this.names[0], to.Name)
				return nil
			case underWay:
				u.warnf("%s stays on the old version of %s, because the new one is built on it", this.names[0], to.Name)
				continue
			case rebuilt:
				to.Hash = below.next
			}
		}
		if to.Hash != dep {
			replace[dep], err = u.replacement(dep, to)
			if err != nil {
				return err
			}
		}
	}
	this.state = untouched
	if len(replace) == 0 {
		return nil
	}
	return u.planUser(ctx, id, replace)
}

func (u *updater) replacement(old o1.ID, to target.Target) (with replacement, err error) {
	with.old, err = target.Definition(u.snap, target.Target{Name: to.Name, Hash: old})
	if err == nil {
		with.new, err = target.Definition(u.env, to)
	}
	return with, err
}

// planUser adds a move for each name of the user id, or else its rejection.
func (u *updater) planUser(ctx context.Context, id o1.ID, replace map[o1.ID]replacement) error {
	this := u.users[id]
	for _, name := range this.names {
		v, err := target.Definition(u.snap, target.Target{Name: name, Hash: id})
		if err != nil {
			return err
		}
		m, err := u.planVersion(ctx, v, replace)
		if errors.As(err, new(*syntax.Error)) || errors.As(err, new(*o1.LimitError)) {
			this.state = refused
			u.result.Reports = append(u.result.Reports, examine.Report{
				Name: name, Kind: journal.Kind(v.Def.Kind()), Status: journal.Rejected,
				Error: err.Error(), Diagnostic: u.rejection(v, replace, err),
			})
			continue
		} else if err != nil {
			return err
		}
		m.Binders = u.binders.OfAll(id, v.Def)
		m.Shrink(ctx, u.batch.Examiner.Shrinker())
		report := m.Report(m.Meta)
		report.Prev = id
		this.state, this.next = rebuilt, m.ID
		u.moves, u.result.Reports = append(u.moves, m), append(u.result.Reports, report)
	}
	return nil
}

func (u *updater) planVersion(ctx context.Context, v *syntax.Definition, replace map[o1.ID]replacement) (*admit.Request, error) {
	def, err := rebuild(u.env, v, replace)
	if err != nil {
		return nil, err
	}
	id, err := o1.Hash(def)
	if err != nil {
		return nil, err
	}
	return u.batch.Prepare(ctx, &syntax.Definition{Name: v.Name, Def: def, ID: id, Naming: v.Naming})
}

func (u *updater) warnf(format string, args ...any) {
	u.result.Warnings = append(u.result.Warnings, &syntax.Error{Message: fmt.Sprintf(format, args...)})
}

// errAbandoned drops a store update that has found out what it came for.
var errAbandoned = errors.New("abandoned")

// commit admits all the moves, and takes them back unless all are accepted. The
// store writes its plan first, so after a crash the next writer finishes it.
func (u *updater) commit(ctx context.Context, targets []target.Target, req Request) error {
	err := u.batch.Commit(ctx, func(tx *admit.Tx) error {
		for _, t := range targets {
			if err := tx.Unmoved(t.Name); err != nil {
				return err
			}
		}
		admitted, err := tx.AdmitPlanned(u.moves)
		if err != nil {
			return err
		}
		planned := u.result.Reports
		u.result.Reports = admitted
		if u.result.OK() && !req.DryRun {
			return nil
		}
		// The journal positions in admitted will not come about.
		for i, r := range admitted {
			planned[i].Status, planned[i].Error = r.Status, r.Error
		}
		u.result.Reports = planned
		return errAbandoned
	})
	u.result.Moved = err == nil
	if errors.Is(err, errAbandoned) {
		return nil
	}
	return err
}
