package submit

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/kernel/internal/admit"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/proving"
	"github.com/oath/oath/kernel/internal/submitter"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/types"
)

// An ImportRequest is a bundle and who brings it in.
type ImportRequest struct {
	Bundle *bundle.Bundle
	// From says where it came from. It is journaled as the context.
	From string
	// As is the name for the root, if not the bundle's own.
	As string
	// Replace lets the root take its name from another definition. Whoever sets
	// it should know that name, which is otherwise the sender's choice.
	Replace bool
	submitter.Submitter
}

// An ImportResult is what came of an [ImportRequest].
type ImportResult struct {
	From string `json:"from"`
	// Objects counts those that the store did not have.
	Objects int `json:"objects"`
	// Reports has one for each member that was not already bound to its name.
	Reports []examine.Report `json:"reports"`
	// Adoption is set if the bundle has certificates.
	proving.Adoption
}

// Import takes in a bundle, and believes nothing that it claims: each member goes
// through the gate, its tests and the analyses, dependencies first, and its
// certificates are replayed. Scores are earned again afterwards.
//
// A member that the gate or a limit refuses is an error, journaled as a rejection,
// and then nothing is stored. A member that is falsified, whose name is taken, or
// that policy refuses is stored with no name, and reported and journaled as
// blocked. So no bound name moves, except as [ImportRequest.Replace] allows.
func Import(ctx context.Context, to admit.Admitter, req ImportRequest) (*ImportResult, error) {
	if req.As != "" && !syntax.IsSymbol(req.As) {
		return nil, fmt.Errorf("%.80q is not a name", req.As)
	}
	req.From = withoutSecrets(req.From)
	req.Context = "import:" + req.From
	members := slices.Clone(req.Bundle.Members)
	if root := &members[len(members)-1]; req.As != "" {
		root.Name = req.As
	}
	batch, err := to.Begin(req.Submitter)
	if err != nil {
		return nil, err
	}
	batch.Foreign = true
	requests := make([]*admit.Request, len(members))
	for i, m := range members {
		requests[i], err = prepareObject(ctx, batch, &syntax.Definition{Name: m.Name, Def: m.Def, Naming: m.Naming})
		if refused, ok := errors.AsType[*syntax.Error](err); ok {
			return nil, errors.Join(&bundle.Error{Err: fmt.Errorf("%s: %w", m.Name, refused)}, batch.Commit(ctx, func(tx *admit.Tx) error {
				_, err := tx.Reject(refused)
				return err
			}))
		} else if err != nil {
			return nil, err
		}
	}
	result := &ImportResult{From: req.From, Reports: []examine.Report{}}
	heirs := heirsOfNames(members)
	var provable []o1.ID // all but the stored objects that it blocks
	err = batch.Commit(ctx, func(tx *admit.Tx) error {
		misread := misreadings{}
		for i, r := range requests {
			data := misread.of(r)
			if data == "" && !reordered(tx, r.Definition) && target.IsBound(tx, r.Name, r.ID) {
				provable = append(provable, r.ID)
				continue
			}
			_, err := tx.Meta(r.ID)
			isNew := errors.Is(err, o1.ErrNotFound)
			if isNew {
				result.Objects++
			}
			replace := req.Replace && i == len(requests)-1
			report, err := tx.Admit(r, func(a *admit.Attempt) error { return checkImport(a, heirs[r.Name], replace, data) })
			if err != nil {
				return err
			}
			result.Reports = append(result.Reports, report)
			if isNew || report.Bound() {
				provable = append(provable, r.ID)
			}
			if reordered(tx, r.Definition) {
				misread[r.ID] = misreading{data: r.Name, direct: true}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	explain(ctx, to, result.Reports, nil)
	if offer := proving.OfferOf(req.Bundle); !offer.Empty() {
		result.Adoption, err = proving.Adopt(ctx, to.Store, to.Config, offer, provable)
		assure(to, result.Reports)
	}
	return result, err
}

// prepareObject takes a definition that was elaborated elsewhere through the gate.
func prepareObject(ctx context.Context, batch *admit.Batch, given *syntax.Definition) (_ *admit.Request, err error) {
	def := *given
	def.ID, err = o1.Hash(def.Def)
	if err == nil {
		err = types.Check(batch.Examiner.Env(), def.Def)
	}
	if errors.As(err, new(*types.Error)) || errors.As(err, new(*o1.LimitError)) {
		return nil, &syntax.Error{Stage: syntax.Gate, Name: def.Name, Kind: def.Def.Kind(), Message: err.Error(), Err: err}
	} else if err != nil {
		return nil, err
	}
	return batch.Prepare(ctx, &def)
}

// heirsOfNames decides which member may have each name, where a cone holds
// several versions: the root, else one that is not superseded. The reference
// kernel's bundles do not say which that is. Then it is the one whose user comes
// last, since a definition was written against what was current at the time.
func heirsOfNames(members []bundle.Member) map[string]o1.ID {
	heirs, current := map[string]o1.ID{}, map[string]bool{}
	earlier := map[o1.ID]bundle.Member{}
	for _, user := range members {
		earlier[user.ID] = user
		for _, dep := range o1.Deps(user.Def) {
			if m := earlier[dep]; !m.Superseded || !current[m.Name] {
				heirs[m.Name], current[m.Name] = m.ID, !m.Superseded
			}
		}
	}
	root := members[len(members)-1]
	heirs[root.Name] = root.ID
	return heirs
}

func checkImport(a *admit.Attempt, heir o1.ID, replace bool, misread string) error {
	switch {
	case misread != "":
		return admit.Blocked("import: the store has the constructors of %s in another order, so here this would mean something else", misread)
	case a.Bound == a.ID:
		return admit.Blocked("import: the store has its constructors in another order")
	case !a.Bound.IsZero() && !replace:
		return admit.Blocked("import: the name is taken by #%s", a.Bound.Short())
	case heir != a.ID:
		return admit.Blocked("import: the bundle has another version of the name, #%s", heir.Short())
	case a.Meta.Guarantee.Level == o1.Falsified:
		return admit.Blocked("import: a falsified definition gets no name")
	}
	return nil
}

// reordered reports whether the store has a datatype's constructors in other places
// than def has.
func reordered(metas o1.Metas, def *syntax.Definition) bool {
	stored, err := metas.Meta(def.ID)
	return err == nil && slices.ContainsFunc(stored.AllNames(), func(name string) bool {
		_, moved := admit.Moved(stored.Naming(name).Ctors, def.Naming.Ctors)
		return moved
	})
}

// misreadings holds the members that mean one thing to their sender and another here.
type misreadings map[o1.ID]misreading

type misreading struct {
	data   string // the datatype whose constructors are in another order
	direct bool   // this is that datatype, which does no harm where it is only passed on
}

// of returns the datatype for which r would be misread, or "", and remembers it.
func (m misreadings) of(r *admit.Request) string {
	for _, dep := range o1.Deps(r.Def) {
		if found, ok := m[dep]; ok && (!found.direct || admit.UsesCtors(r.Def, dep)) {
			m[r.ID] = misreading{data: found.data}
			return found.data
		}
	}
	return ""
}

// withoutSecrets drops from a URL the parts in which passwords and tokens travel.
func withoutSecrets(from string) string {
	u, err := url.Parse(from)
	if err != nil || u.Host == "" {
		return from
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}
