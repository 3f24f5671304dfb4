package logic

// small is the size up to which a term is walked as a tree. A larger one may
// share subterms exponentially, so its walks remember what they have seen.
const small = 48

// Walk calls visit on t and, where that returns true, on its operands, in
// pre-order. A repeated subterm is visited at least once.
func Walk(t *Term, visit func(*Term) bool) {
	var seen map[*Term]bool
	if t.Size > small {
		seen = map[*Term]bool{}
	}
	walk(t, visit, seen)
}

func walk(t *Term, visit func(*Term) bool, seen map[*Term]bool) {
	if seen != nil && len(t.Args) > 0 {
		if seen[t] {
			return
		}
		seen[t] = true
	}
	if visit(t) {
		for _, a := range t.Args {
			walk(a, visit, seen)
		}
	}
}

// Any reports whether some subterm of t, t included, passes the test.
func Any(t *Term, test func(*Term) bool) bool {
	found := false
	Walk(t, func(u *Term) bool {
		found = found || test(u)
		return !found
	})
	return found
}

// Occurs reports whether part is t or a subterm of it.
func Occurs(part, t *Term) bool {
	found := false
	Walk(t, func(u *Term) bool {
		found = found || u == part
		return !found && u.ID > part.ID // a term is interned after its operands
	})
	return found
}

// Collect returns the distinct subterms of ts that pass the test, in pre-order.
func Collect(test func(*Term) bool, ts ...*Term) []*Term {
	var found []*Term
	seen := map[*Term]bool{}
	for _, t := range ts {
		walk(t, func(u *Term) bool {
			if test(u) && (len(u.Args) > 0 || !seen[u]) {
				seen[u] = true
				found = append(found, u)
			}
			return true
		}, seen)
	}
	return found
}

// Vars returns the variables of ts, in order of appearance.
func Vars(ts ...*Term) []*Term {
	return Collect(func(t *Term) bool { return t.Op == Var }, ts...)
}

// Map rebuilds t from the top, putting change(u) in place of each subterm u for
// which that is not nil. A replacement is not entered.
func (w *World) Map(t *Term, change func(*Term) *Term) *Term {
	var done map[*Term]*Term
	if t.Size > small {
		done = map[*Term]*Term{}
	}
	return w.rebuild(t, change, done)
}

func (w *World) rebuild(t *Term, change func(*Term) *Term, done map[*Term]*Term) *Term {
	if u := done[t]; u != nil {
		return u
	}
	u := change(t)
	if u == nil {
		var buf [4]*Term
		args := buf[:0]
		for _, a := range t.Args {
			args = append(args, w.rebuild(a, change, done))
		}
		u = w.With(t, args...)
	}
	if done != nil {
		done[t] = u
	}
	return u
}

// Subst replaces each of from by the term at the same place in to, all at once.
func (w *World) Subst(t *Term, from, to []*Term) *Term {
	return w.Map(t, func(u *Term) *Term {
		for i, f := range from {
			if f == u {
				return to[i]
			}
		}
		return nil
	})
}

// SubstAll is Subst on each of ts.
func (w *World) SubstAll(ts, from, to []*Term) []*Term {
	out := make([]*Term, len(ts))
	for i, t := range ts {
		out[i] = w.Subst(t, from, to)
	}
	return out
}

// Funcs returns the functions in ts and, transitively, in their bodies: each
// once, and after the others that its body mentions.
func Funcs(ts ...*Term) []*Func {
	var order []*Func
	seen := map[*Func]bool{}
	var visit func(ts ...*Term)
	visit = func(ts ...*Term) {
		for _, t := range Collect(func(t *Term) bool { return t.Fn != nil }, ts...) {
			if f := t.Fn; !seen[f] {
				seen[f] = true
				if f.Body != nil {
					visit(f.Body)
				}
				order = append(order, f)
			}
		}
	}
	visit(ts...)
	return order
}
