package shorthand

import (
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A Sequence keeps the aliases of forms that are elaborated in order, as those of
// a put are, by a caller that may go back and elaborate some again.
type Sequence struct {
	env      Env
	steps    []step
	declared int // how many steps env has seen
}

type step struct {
	file   *syntax.File
	form   *syntax.Form
	before o1.Type // the alias that had the form's name, if any
}

// Add appends a top-level form, and returns its index.
func (s *Sequence) Add(file *syntax.File, form *syntax.Form) int {
	s.steps = append(s.steps, step{file: file, form: form})
	return len(s.steps) - 1
}

// At returns what form i, a definition, is elaborated in, given the names that
// those before it have left. The result holds until the next call. The error
// is the [*syntax.Error] of an alias that stands directly before the form.
func (s *Sequence) At(i int, names o1.Env) (*Env, error) {
	first := i
	for first > 0 && IsAlias(s.steps[first-1].form) {
		first--
	}
	for ; s.declared > first; s.declared-- {
		undone := s.steps[s.declared-1]
		delete(s.env.Aliases, undone.form.Name())
		if undone.before != nil {
			s.env.Aliases[undone.form.Name()] = undone.before
		}
	}
	s.env.Env = names
	for s.declared <= i {
		next := &s.steps[s.declared]
		next.before = s.env.Aliases[next.form.Name()]
		s.declared++
		if err := s.env.Declare(next.file, next.form); err != nil {
			return nil, err
		}
	}
	return &s.env, nil
}
