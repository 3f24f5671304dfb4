package discover

import (
	"slices"

	"github.com/oath/oath/smt/internal/trial"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// helpers carries each function that counts or tests a container over to the
// other containers of the same things. A program that moves data through a heap
// or a list of lists often has no word for what those hold, and its lemmas need one.
func (e *Explorer) helpers(funcs []*logic.Func, sorts []*logic.Sort) []*logic.Func {
	const maxHelpers = 6
	var all []*logic.Func
	for _, f := range funcs {
		for _, s := range sorts {
			if h := e.lifted(f, s); h != nil && h != f && len(all) < maxHelpers && !e.constant(h) {
				all = append(all, h)
			}
		}
	}
	return all
}

// lifted returns the version of f for containers of sort s, or nil.
func (e *Explorer) lifted(f *logic.Func, s *logic.Sort) *logic.Func {
	if f.Structural < 0 || f.Result != e.w.Int && f.Result != e.w.Bool && !trial.Peano(f.Result) {
		return nil
	}
	subject := f.Params[f.Structural].Sort
	if trial.Peano(subject) || slices.Index(f.Operands(), subject) != f.Structural || slices.Contains(f.Operands()[f.Structural+1:], subject) {
		return nil
	}
	if e.liftings[f] == nil {
		e.liftings[f] = &lifting{Explorer: e, observer: f, subject: subject, made: map[*logic.Sort]*logic.Func{}}
	}
	l := e.liftings[f]
	if s == l.subject {
		return l.observer
	}
	return l.to(s)
}

func (e *Explorer) constant(f *logic.Func) bool {
	values := e.machine.Column(e.w.Call(f, f.Params...)).Values
	return !slices.ContainsFunc(values[:], func(v *trial.Value) bool { return v.Hash != values[0].Hash })
}

// A lifting extends an observer of the sort subject to other sorts.
type lifting struct {
	*Explorer
	observer *logic.Func
	subject  *logic.Sort
	made     map[*logic.Sort]*logic.Func
}

// to returns the observer's extension to s, or nil if s holds nothing that it can see.
func (l *lifting) to(s *logic.Sort) *logic.Func {
	if h, ok := l.made[s]; ok || s == l.subject || !s.Recursive() || trial.Peano(s) {
		return h
	}
	l.made[s] = nil
	params, result, on := l.observer.Operands(), l.w.Int, l.observer.Structural
	params[on] = s
	if l.observer.Result == l.w.Bool {
		result = l.w.Bool
	}
	sees := false
	h, err := l.w.Helper(params, result, on, func(self *logic.Func) (*logic.Term, error) {
		var arms []*logic.Term
		for _, c := range s.Ctors {
			var parts []*logic.Term
			for i, sort := range c.Fields {
				field := l.w.Sel(c, i, self.Params[on])
				if sort == s {
					parts = append(parts, l.apply(self, field))
				} else if part := l.observe(field); part != nil {
					parts, sees = append(parts, part), true
				}
			}
			arms = append(arms, l.combine(parts))
		}
		return l.w.Case(self.Params[on], arms), nil
	})
	if err == nil && sees {
		l.made[s], l.liftings[h] = h, l
	}
	return l.made[s]
}

func (l *lifting) apply(f *logic.Func, t *logic.Term) *logic.Term {
	args := slices.Clone(l.observer.Params)
	args[l.observer.Structural] = t
	call := l.w.Call(f, args...)
	if trial.Peano(call.Sort) {
		return l.w.SizeOf(call)
	}
	return call
}

// observe applies the observer to a field: to itself, to a container of just it,
// or to what it holds.
func (l *lifting) observe(field *logic.Term) *logic.Term {
	if field.Sort == l.subject {
		return l.apply(l.observer, field)
	}
	for _, c := range l.subject.Ctors {
		if slices.Equal(c.Fields, []*logic.Sort{field.Sort, l.subject}) && len(l.subject.Base.Fields) == 0 {
			return l.apply(l.observer, l.w.Ctor(c, field, l.w.Ctor(l.subject.Base)))
		}
	}
	if h := l.to(field.Sort); h != nil {
		return l.apply(h, field)
	}
	return nil
}

// combine adds counts. It joins tests so that an empty container changes nothing.
func (l *lifting) combine(parts []*logic.Term) *logic.Term {
	w := l.w
	if l.observer.Result != w.Bool {
		return w.Add(parts...)
	}
	if len(l.subject.Base.Fields) > 0 || l.rules.Plain(l.apply(l.observer, w.Ctor(l.subject.Base))) != w.False {
		return w.And(parts...)
	}
	some := w.False
	for _, part := range slices.Backward(parts) {
		some = w.Or(part, some)
	}
	return some
}
