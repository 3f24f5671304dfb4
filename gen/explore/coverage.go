package explore

import (
	"fmt"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A Branch is one arm of an if or a match in a function's body.
type Branch struct {
	// Arm is "then", "else", or the name of a constructor.
	Arm string `json:"arm"`
	// Of shows the choice, like "(if (< n 0) …)".
	Of string `json:"of"`
}

// Unreached returns the branches in the body of the function id that no case of
// the given searches took. It leaves out those inside another of them.
func Unreached(env o1.Env, id o1.ID, results ...*Result) ([]Branch, error) {
	f, err := o1.LookupFunc(env, id)
	if err != nil {
		return nil, err
	}
	meta, err := env.Meta(id)
	if err != nil {
		return nil, err
	}
	s := &survey{env: env, results: results, printer: syntax.Printer{Env: env, Name: meta.Name, Naming: meta.Naming(meta.Name)}}
	s.visit(f.Body, nil, true)
	return s.unreached, nil
}

// A survey numbers branches as the instrumenter does.
type survey struct {
	env       o1.Env
	printer   syntax.Printer
	results   []*Result
	next      int
	unreached []Branch
}

func (s *survey) visit(t o1.Term, locals []string, live bool) {
	kids := o1.Children(t)
	switch t.(type) {
	case *o1.If, *o1.Match:
		first := s.next
		s.next += len(kids) - 1
		s.visit(kids[0], locals, live)
		for arm, body := range kids[1:] {
			taken := slices.ContainsFunc(s.results, func(r *Result) bool { return r.taken[first+arm] })
			if live && !taken {
				s.unreached = append(s.unreached, s.branch(t, arm, locals))
			}
			s.visit(body, s.bind(locals, s.fields(t, arm)), live && taken)
		}
	case *o1.Lam:
		s.visit(kids[0], s.bind(locals, 1), live)
	case *o1.Let:
		s.visit(kids[0], locals, live)
		s.visit(kids[1], s.bind(locals, 1), live)
	default:
		for _, kid := range kids {
			s.visit(kid, locals, live)
		}
	}
}

// bind names n more variables. Only the names of parameters are stored.
func (s *survey) bind(locals []string, n int) []string {
	params := s.printer.Naming.Params
	for range n {
		if i := len(locals); i < len(params) {
			locals = append(locals, params[i])
		} else {
			locals = append(locals, fmt.Sprintf("x%d", i-len(params)))
		}
	}
	return locals
}

// fields returns how many variables an arm of t binds.
func (s *survey) fields(t o1.Term, arm int) int {
	if m, ok := t.(*o1.Match); ok {
		if data, err := o1.LookupData(s.env, m.Data); err == nil {
			return len(data.Ctors[arm])
		}
	}
	return 0
}

func (s *survey) branch(t o1.Term, arm int, locals []string) Branch {
	subject := s.printer.Term(o1.Children(t)[0], locals...)
	m, ok := t.(*o1.Match)
	if !ok {
		return Branch{Arm: []string{"then", "else"}[arm], Of: "(if " + subject + " …)"}
	}
	b := Branch{Arm: fmt.Sprintf("constructor %d", arm), Of: "(match " + subject + " …)"}
	if meta, err := s.env.Meta(m.Data); err == nil && arm < len(meta.CtorNames) {
		b.Arm = meta.CtorNames[arm]
	}
	return b
}
