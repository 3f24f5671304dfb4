package kernel

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// An UpdateRequest asks for the users of old versions of some names to be
// rebuilt on the present ones.
type UpdateRequest struct {
	Selection
	// DryRun does all but write.
	DryRun bool
	// Shared lets an old version be replaced although another name is still
	// bound to it. A definition does not record which of the names it meant.
	Shared bool
	Submitter
}

// An UpdateResult is the plan of an update, and whether it was carried out.
type UpdateResult struct {
	// Reports has one for each name that moves, or would, dependencies first.
	Reports []PutReport `json:"reports"`
	// Moved is set if all of the names moved. Otherwise none did.
	Moved    bool            `json:"moved"`
	Warnings []*syntax.Error `json:"warnings,omitempty"`
}

// OK reports whether nothing stands in the update's way.
func (r *UpdateResult) OK() bool {
	return !slices.ContainsFunc(r.Reports, func(r PutReport) bool { return r.Status != journal.Accepted })
}

// Update rebuilds every bound definition that uses an earlier version of a
// selected name, directly or through others that are rebuilt. Constructors are
// matched by name. All are tested first, and if one is rejected, falsified,
// blocked or would be pending, no name moves and nothing is journaled.
// Otherwise all move in one step, each with a journal entry.
func (k *Kernel) Update(ctx context.Context, req UpdateRequest) (*UpdateResult, error) {
	d, err := k.newDraft()
	if err != nil {
		return nil, err
	}
	u := &updater{draft: d, result: &UpdateResult{Reports: []PutReport{}}, newer: map[o1.ID]Target{}, users: map[o1.ID]*user{}}
	targets, err := boundTargets(d.snap, req.Selection)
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
	*draft
	result *UpdateResult
	newer  map[o1.ID]Target // an old version → its name as now bound
	users  map[o1.ID]*user  // the bound definitions that reach an old version
	moves  []move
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
func (u *updater) supersede(t Target, shared bool) error {
	versions, err := earlierVersions(u.snap, t)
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
		names := slices.DeleteFunc(meta.AllNames(), func(name string) bool { return stillBound(u.snap, name, dependent) != nil })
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
			to = Target{Name: o1.Label(u.snap, dep), Hash: dep}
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
			if replace[dep], err = u.replacement(dep, to); err != nil {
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

func (u *updater) replacement(old o1.ID, to Target) (with replacement, err error) {
	if with.old, err = lookupVersion(u.snap, Target{Name: to.Name, Hash: old}); err == nil {
		with.new, err = lookupVersion(u.env, to)
	}
	return with, err
}

// planUser adds a move for each name of the user id, or else its rejection.
func (u *updater) planUser(ctx context.Context, id o1.ID, replace map[o1.ID]replacement) error {
	this := u.users[id]
	for _, name := range this.names {
		v, err := lookupVersion(u.snap, Target{Name: name, Hash: id})
		if err != nil {
			return err
		}
		m, err := u.planVersion(ctx, v, replace)
		if errors.As(err, new(*syntax.Error)) || errors.As(err, new(*o1.LimitError)) {
			this.state = refused
			u.result.Reports = append(u.result.Reports, PutReport{
				Name: name, Kind: journal.Kind(v.def.Kind()), Status: journal.Rejected,
				Error: err.Error(), Diagnostic: u.rejection(v, replace, err),
			})
			continue
		} else if err != nil {
			return err
		}
		meta, err := u.env.Meta(m.ID)
		if err != nil {
			return err
		}
		report := m.report(meta)
		report.Prev, report.binders = id, u.binders.ofAll(id, v.def)
		this.state, this.next = rebuilt, m.ID
		u.moves, u.result.Reports = append(u.moves, m), append(u.result.Reports, u.shrinkUnstored(ctx, report))
	}
	return nil
}

func (u *updater) planVersion(ctx context.Context, v version, replace map[o1.ID]replacement) (move, error) {
	def, err := rebuild(u.env, v, replace)
	if err != nil {
		return move{}, err
	}
	id, err := o1.Hash(def)
	if err != nil {
		return move{}, err
	}
	return u.plan(ctx, &syntax.Definition{Name: v.Name, Def: def, ID: id, Naming: v.naming}, v.Hash)
}

func (u *updater) warnf(format string, args ...any) {
	u.result.Warnings = append(u.result.Warnings, &syntax.Error{Message: fmt.Sprintf(format, args...)})
}

// errAbandoned drops a store update that has found out what it came for.
var errAbandoned = errors.New("abandoned")

// commit admits all the moves, and takes them back unless all are accepted. The
// store writes its plan first, so after a crash the next writer finishes it.
func (u *updater) commit(ctx context.Context, targets []Target, req UpdateRequest) error {
	err := u.k.store.Update(ctx, func(tx *store.Tx) error {
		for _, t := range targets {
			if err := stillBound(tx, t.Name, t.Hash); err != nil {
				return err
			}
		}
		admitted, err := u.k.admitMoves(tx, u.moves, req.Submitter)
		if err != nil {
			return err
		}
		planned := u.result.Reports
		if u.result.Reports = admitted; u.result.OK() && !req.DryRun {
			for i := range admitted {
				admitted[i].binders = planned[i].binders
			}
			return keepBinders(tx, admitted)
		}
		// The journal positions in admitted will not come about.
		for i, r := range admitted {
			planned[i].Status, planned[i].Error = r.Status, r.Error
		}
		u.result.Reports = planned
		return errAbandoned
	})
	if u.result.Moved = err == nil; errors.Is(err, errAbandoned) {
		return nil
	}
	return err
}
