package history

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/stddef"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// maxNamed is how many names one warning lists.
const maxNamed = 10

// LeftBehind returns a warning for each earlier version of t that is still in use.
// One that another name is bound to is nobody's old version, so it counts only if
// t has just left it, as prev.
func LeftBehind(snap *store.Snapshot, t target.Target, prev o1.ID) (warnings []*syntax.Error) {
	versions, err := EarlierVersions(snap, t)
	if err != nil {
		return []*syntax.Error{unknownCallers(t.Name, err)}
	}
	if !prev.IsZero() && !slices.Contains(versions, prev) { // the journal may not go back so far
		versions = append(versions, prev)
	}
	for _, old := range versions {
		if _, bound := o1.BoundName(snap, old); bound && old != prev {
			continue
		}
		callers, err := oldCallers(snap, t.Name, old)
		if err != nil {
			return append(warnings, unknownCallers(t.Name, err))
		}
		if more := len(callers) - maxNamed; more > 0 {
			callers = append(callers[:maxNamed], fmt.Sprintf("and %d more", more))
		}
		if len(callers) > 0 {
			warnings = append(warnings, &syntax.Error{
				Name:    t.Name,
				Message: fmt.Sprintf("left on the old version of %s (#%s): %s", t.Name, old.Short(), strings.Join(callers, ", ")),
				Hint:    fmt.Sprintf("`oath update %s` rebuilds and tests them on the new one", t.Name),
			})
		}
	}
	return warnings
}

func unknownCallers(name string, err error) *syntax.Error {
	return &syntax.Error{Name: name, Message: fmt.Sprintf("cannot tell what still uses the old %s: %v", name, err)}
}

// oldCallers returns the bound names that use old, but for the standard library's,
// unless name is back on it.
func oldCallers(snap *store.Snapshot, name string, old o1.ID) ([]string, error) {
	if now, err := snap.Resolve(name); err != nil || now == old {
		return nil, err
	}
	ids, err := snap.Dependents(old)
	var callers []string
	for _, id := range ids {
		if caller, bound := o1.BoundName(snap, id); bound && caller != name && !stddef.Has(caller, id) {
			callers = append(callers, caller)
		}
	}
	slices.Sort(callers)
	return callers, err
}
