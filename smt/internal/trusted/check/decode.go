package check

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// maxNodes bounds a stored proof, and with it the depth of its terms.
const maxNodes = 200_000

var errMalformed = errors.New("malformed")

type decoder struct {
	*logic.World
	rest   []Node
	values []any // one for each node read
	err    error // the first bad citation
}

// Decode rebuilds stored steps in w. Every term is well sorted and every stored
// function is translated afresh, but the steps are not yet checked.
func Decode(w *logic.World, wire *Wire) ([]*Step, error) {
	if len(wire.Nodes) > maxNodes {
		return nil, &o1.LimitError{What: "a proof", Max: maxNodes, Unit: "nodes"}
	}
	d := &decoder{World: w, rest: wire.Nodes}
	if _, err := d.nodes(0); err != nil {
		return nil, fmt.Errorf("node %d: %w", len(wire.Nodes)-len(d.rest), err)
	}
	var steps []*Step
	for i, in := range wire.Steps {
		s := &Step{Formula: d.term(in.Formula), Measure: each(in.Measure, d.term)}
		if in.Terminates != 0 {
			s.Terminates = cite[logic.Func](d, in.Terminates)
		}
		for _, f := range in.Facts {
			fact := &Fact{Rule: f.Rule, Claim: f.Claim}
			if f.Rule == Known {
				fact.Types = each(f.Args, d.sort)
			} else {
				fact.Args = each(f.Args, d.term)
			}
			if f.Term != 0 {
				fact.Term = d.term(f.Term)
			}
			if 0 < f.Step && f.Step <= len(steps) {
				fact.Step = steps[f.Step-1]
			}
			s.Facts = append(s.Facts, fact)
		}
		if d.err != nil {
			return nil, fmt.Errorf("step %d: %w", i, d.err)
		}
		steps = append(steps, s)
	}
	return steps, nil
}

// cite returns the earlier node at place, which must be a T.
func cite[T any](d *decoder, place int) *T {
	if 0 < place && place <= len(d.values) {
		if v, ok := d.values[place-1].(*T); ok {
			return v
		}
	}
	d.err = errMalformed
	return nil
}

func (d *decoder) term(place int) *logic.Term { return cite[logic.Term](d, place) }
func (d *decoder) sort(place int) *logic.Sort { return cite[logic.Sort](d, place) }

// nodes reads to the end or, if helper is a place, to the node that defines
// that helper, whose body it returns.
func (d *decoder) nodes(helper int) (*logic.Term, error) {
	for len(d.rest) > 0 {
		n := d.rest[0]
		d.rest = d.rest[1:]
		if n.Form == "define" && n.Of == helper && helper != 0 {
			d.values = append(d.values, nil)
			body := d.term(n.Body)
			return body, d.err
		}
		if err := d.node(n); err != nil {
			return nil, err
		}
	}
	if helper != 0 {
		return nil, errMalformed
	}
	return nil, nil
}

func (d *decoder) node(n Node) error {
	if op := slices.Index(termForms[:], n.Form); op >= 0 {
		return d.keep(d.newTerm(logic.Op(op), n))
	}
	sorts := each(n.Args, d.sort)
	var result *logic.Sort
	var body *logic.Term
	if n.Of != 0 {
		result = d.sort(n.Of)
	}
	if n.Body != 0 {
		body = d.term(n.Body)
	}
	switch {
	case d.err != nil:
		return d.err
	case n.Form == "defined":
		return d.keep(d.Instance(n.ID, sorts))
	case n.Form == "lambda" && body != nil:
		return d.keep(d.Lambda(sorts, body))
	case n.Form == "size" && len(sorts) == 1 && sorts[0].Recursive():
		return d.keep(d.SizeOf(d.Var(0, sorts[0])).Fn, nil)
	case n.Form == "opaque" && result != nil && len(n.Text) == 1:
		return d.keep(d.Opaque(n.Text[0], sorts, result), nil)
	case n.Form == "helper" && result != nil:
		_, err := d.Helper(sorts, result, int(n.N), func(self *logic.Func) (*logic.Term, error) {
			d.values = append(d.values, self)
			return d.nodes(len(d.values))
		})
		return err
	}
	if shape := sortShape(n); shape != nil {
		return d.keep(d.SortOf(shape, sorts))
	}
	return errMalformed
}

func (d *decoder) keep(value any, err error) error {
	d.values = append(d.values, value)
	return cmp.Or(d.err, err)
}

// sortShape returns the type that n describes, with a variable for each part,
// or nil if n is no sort.
func sortShape(n Node) o1.Type {
	var parts []o1.Type
	for i := range n.Args {
		parts = append(parts, o1.TypeVar(i))
	}
	switch {
	case n.Form == "data":
		return &o1.DataType{ID: n.ID, Args: parts}
	case n.Form == "arrow" && len(parts) == 2:
		return &o1.FunType{Dom: parts[0], Cod: parts[1]}
	case n.Form == "record" && len(n.Text) == len(parts):
		record := &o1.RecordType{}
		for i, name := range n.Text {
			record.Fields = append(record.Fields, o1.FieldType{Name: name, Type: parts[i]})
		}
		return record
	}
	for _, basic := range []o1.Basic{o1.IntType, o1.BoolType, o1.RatType, o1.FloatType} {
		if n.Form == basic.String() {
			return basic
		}
	}
	return nil
}

func (d *decoder) newTerm(op logic.Op, n Node) (*logic.Term, error) {
	t := logic.Term{Op: op, N: n.N, Args: each(n.Args, d.term)}
	switch op {
	case logic.Var:
		t.Sort = d.sort(n.Of)
	case logic.Num:
		t.Sort, t.Value = d.sort(n.Of), fraction(n.Text)
	case logic.Ctor, logic.Sel:
		if s := d.sort(n.Of); s != nil && 0 <= n.Ctor && n.Ctor < len(s.Ctors) {
			t.Ctor = s.Ctors[n.Ctor]
		}
	case logic.Call, logic.Closure:
		t.Fn = cite[logic.Func](d, n.Of)
	}
	if d.err != nil {
		return nil, d.err
	}
	return d.Make(t)
}

// fraction reads a numerator and a denominator, or returns nil.
func fraction(text []string) *big.Rat {
	if len(text) != 2 {
		return nil
	}
	num, okNum := new(big.Int).SetString(text[0], 10)
	den, okDen := new(big.Int).SetString(text[1], 10)
	if !okNum || !okDen || den.Sign() <= 0 {
		return nil
	}
	return new(big.Rat).SetFrac(num, den)
}
