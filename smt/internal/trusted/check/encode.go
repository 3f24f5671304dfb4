package check

import (
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

type encoder struct {
	Wire
	places map[any]int
}

// Encode returns the stored form of steps.
func Encode(steps []*Step) *Wire {
	e := &encoder{Wire{}, map[any]int{}}
	for _, s := range steps {
		out := WireStep{Formula: e.term(s.Formula), Measure: each(s.Measure, e.term)}
		if s.Terminates != nil {
			out.Terminates = e.function(s.Terminates)
		}
		for _, f := range s.Facts {
			fact := WireFact{Rule: f.Rule, Step: e.places[f.Step], Claim: f.Claim, Args: append(each(f.Args, e.term), each(f.Types, e.sort)...)}
			if f.Term != nil {
				fact.Term = e.term(f.Term)
			}
			out.Facts = append(out.Facts, fact)
		}
		e.Steps = append(e.Steps, out)
		e.places[s] = len(e.Steps)
	}
	return &e.Wire
}

func each[T, U any](xs []T, f func(T) U) []U {
	var out []U
	for _, x := range xs {
		out = append(out, f(x))
	}
	return out
}

func (e *encoder) add(key any, n Node) int {
	e.Nodes = append(e.Nodes, n)
	e.places[key] = len(e.Nodes)
	return len(e.Nodes)
}

func (e *encoder) sort(s *logic.Sort) int {
	if place := e.places[s]; place != 0 {
		return place
	}
	n := Node{Form: "arrow", Args: each(s.Args, e.sort)}
	switch t := s.Type.(type) {
	case o1.Basic:
		n.Form = t.String()
	case *o1.DataType:
		n.Form, n.ID = "data", t.ID
	case *o1.RecordType:
		n.Form, n.Text = "record", each(t.Fields, func(f o1.FieldType) string { return f.Name })
	}
	return e.add(s, n)
}

func (e *encoder) function(f *logic.Func) int {
	if place := e.places[f]; place != 0 {
		return place
	}
	n := Node{Form: funcForms[f.Kind], Args: each(logic.Sorts(f.Params), e.sort)}
	switch f.Kind {
	case logic.Defined:
		n.ID, n.Args = f.ID, each(f.TypeArgs, e.sort)
	case logic.Lambda:
		n.Body = e.term(f.Body)
	case logic.Opaque:
		n.Text, n.Of = []string{f.Name}, e.sort(f.Result)
	case logic.Helper:
		n.N, n.Of = int64(f.Structural), e.sort(f.Result)
	}
	place := e.add(f, n)
	if f.Kind == logic.Helper {
		e.add(nil, Node{Form: "define", Of: place, Body: e.term(f.Body)})
	}
	return place
}

func (e *encoder) term(t *logic.Term) int {
	if t.Fn != nil {
		e.function(t.Fn) // a helper's body may hold t itself
	}
	if place := e.places[t]; place != 0 {
		return place
	}
	n := Node{Form: termForms[t.Op], Args: each(t.Args, e.term), N: t.N}
	switch {
	case t.Op == logic.Var:
		n.Of = e.sort(t.Sort)
	case t.Op == logic.Num:
		n.Of, n.N, n.Text = e.sort(t.Sort), 0, []string{t.Value.Num().String(), t.Value.Denom().String()}
	case t.Ctor != nil:
		n.Of, n.Ctor = e.sort(t.Ctor.Sort), t.Ctor.Index
	case t.Fn != nil:
		n.Of = e.function(t.Fn)
	}
	return e.add(t, n)
}
