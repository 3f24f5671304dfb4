package logic

import (
	"errors"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/sorts"
)

type (
	// A Sort of the logic is a closed type that has a value. Floats are opaque: the
	// logic knows only when two are the same.
	Sort = sorts.Sort
	// A Constructor builds values of a DataSort.
	Constructor = sorts.Constructor
)

// The kinds of sort.
const (
	IntSort   = sorts.Int
	BoolSort  = sorts.Bool
	RatSort   = sorts.Rat
	FloatSort = sorts.Float
	DataSort  = sorts.Data
	FunSort   = sorts.Fun
)

// Types returns the Oath type of each sort.
func Types(all []*Sort) []o1.Type { return sorts.Types(all) }

func indexKey(all []*Sort) string { return sorts.Key(all) }

// SortOf returns the sort of t, whose type variables stand for args.
func (w *World) SortOf(t o1.Type, args []*Sort) (*Sort, error) {
	return guarded(w, func() *Sort { return w.sortOf(t, args) })
}

func (w *World) sortOf(t o1.Type, args []*Sort) *Sort {
	s, err := w.table.Of(t, args)
	if errors.Is(err, sorts.ErrTooMany) || errors.Is(err, sorts.ErrMalformed) {
		unsupported("%v", err)
	}
	w.admit(must(s, err))
	return s
}

func (w *World) sortsOf(ts []o1.Type, args []*Sort) []*Sort {
	all := make([]*Sort, len(ts))
	for i, t := range ts {
		all[i] = w.sortOf(t, args)
	}
	return all
}

func (w *World) funSort(dom, cod *Sort) *Sort {
	return w.sortOf(&o1.FunType{Dom: o1.TypeVar(0), Cod: o1.TypeVar(1)}, []*Sort{dom, cod})
}

// admit refuses a sort that mentions one with no value, since the logic assumes
// one, or one that recurs through a function whose results cannot be listed, which
// has no size.
func (w *World) admit(s *Sort) {
	if w.admitted[s] {
		return
	}
	w.admitted[s] = true
	w.undo = append(w.undo, func() { delete(w.admitted, s) })
	w.enter()
	defer w.leave()
	if s.Kind == FunSort && s.Recursive() && (w.everyValue(s.Args[0]) == nil || s.Args[1].Kind == FunSort) {
		unsupported("a datatype that recurs through a function of anything but one Bool or enum")
	}
	for _, part := range slices.Concat(s.Args, s.Parts()) {
		w.admit(part)
	}
	if s.Empty() {
		unsupported("a datatype with no value")
	}
}

// everyValue lists Bool, or a datatype with no fields. It is nil for any other sort.
func (w *World) everyValue(s *Sort) (all []*Term) {
	if s.Kind == BoolSort {
		return []*Term{w.False, w.True}
	}
	for _, c := range s.Ctors {
		if len(c.Fields) > 0 {
			return nil
		}
		all = append(all, w.Ctor(c))
	}
	return all
}
