package guide

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt/internal/propose"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A printer writes formulas as an author would, with shorthand and no more type
// arguments than they need.
type printer struct {
	*proof
	called map[*logic.Term]string // variables, and the fields that a match has named
	taken  map[string]bool
	nodes  int // left to write of the present formula
	// invented says that something was written which source cannot say.
	invented bool
}

// maxShown bounds the nodes of one formula. Past it come dots.
const maxShown = 400

func (p *proof) printer() *printer {
	return &printer{proof: p, called: map[*logic.Term]string{}, taken: map[string]bool{}}
}

func (s *printer) formula(t *logic.Term) string {
	for _, v := range logic.Vars(t) {
		if s.names[v] != "" {
			s.variable(v) // the author's names come first
		}
	}
	s.nodes = maxShown
	return s.term(t).layout(0)
}

// lemma returns a form that states t, or "" if source cannot.
func (s *printer) lemma(t *logic.Term) string {
	s.proof = &proof{run: s.run, w: s.w, namer: s.namer} // its variables are not the author's
	var binders []string
	for _, v := range logic.Vars(t) {
		binders = append(binders, "("+s.variable(v)+" "+s.typ(v.Sort)+")")
	}
	s.nodes = maxShown
	name := "missing"
	for n := 2; s.claims[name] != nil; n++ {
		name = fmt.Sprint("missing-", n)
	}
	text := call("lemma "+name+" [] ["+strings.Join(binders, " ")+"]", s.term(t)).layout(0)
	if s.invented {
		return ""
	}
	return text
}

// variable returns the name of t, and gives it one if need be.
func (s *printer) variable(t *logic.Term) string {
	if s.called[t] != "" {
		return s.called[t]
	}
	stem := s.names[t]
	if stem == "" {
		stem = s.stem(t.Sort)
	}
	if stem == "xs" && t.Op == logic.Sel && t.Args[0].Sort == t.Sort {
		stem = "rest"
	}
	free := func(name string) bool {
		authors := s.names[t] != name && (slices.Contains(slices.Collect(maps.Values(s.names)), name) || s.bound(name))
		return !s.taken[name] && !authors
	}
	name := stem
	for n := 2; !free(name); n++ {
		name = fmt.Sprint(stem, n)
	}
	s.called[t], s.taken[name] = name, true
	return name
}

func (s *printer) stem(sort *logic.Sort) string {
	data, isData := sort.Type.(*o1.DataType)
	switch {
	case sort.Kind == logic.FunSort:
		return "f"
	case sort.Kind == logic.BoolSort:
		return "b"
	case !isData:
		return "x"
	case s.dataNames(data.ID)[0] == "List":
		return "xs"
	}
	if first := strings.ToLower(s.dataNames(data.ID)[0][:1]); "a" <= first && first <= "z" {
		return first
	}
	return "x"
}

func (s *printer) dataNames(id o1.ID) []string {
	if names := propose.Names(s.env, id); names != nil {
		return names
	}
	return []string{"#" + id.Short()}
}

func (s *printer) typ(sort *logic.Sort) string { return syntax.Printer{Env: s.env}.Type(sort.Type) }

func (s *printer) function(f *logic.Func) string {
	if names := s.namer.Names(f.ID); f.Kind == logic.Defined && names != nil {
		return names[0]
	}
	s.invented = true
	return map[bool]string{true: "size", false: "helper"}[f.Kind == logic.Size]
}

func (s *printer) terms(ts ...*logic.Term) (all []*sexp) {
	for _, t := range ts {
		all = append(all, s.term(t))
	}
	return all
}

func (s *printer) term(t *logic.Term) *sexp {
	if s.called[t] != "" || t.Op == logic.Var {
		return word(s.variable(t))
	}
	s.nodes--
	if s.nodes < 0 {
		s.invented = true
		return word("…")
	}
	switch t.Op {
	case logic.Bool:
		return word(strconv.FormatBool(t.N == 1))
	case logic.Int:
		return s.number(t.N, t.Sort)
	case logic.Num:
		if t.Sort == s.w.Rat && t.Value.IsInt() {
			return call("to-rat", word(t.Value.RatString()))
		}
		return word(t.Value.RatString())
	case logic.Ctor:
		return s.construction(t)
	case logic.Sel, logic.Case:
		return s.match(t)
	case logic.Ite:
		return s.conditional(t)
	case logic.Not:
		return s.negation(t.Args[0])
	case logic.Le:
		if less := s.predecessor(t.Args[0]); less != nil {
			return call("<", s.terms(less, t.Args[1])...)
		}
	case logic.Add:
		return s.sum(t)
	case logic.Scale:
		if t.N == -1 {
			return call("neg", s.term(t.Args[0]))
		}
		return call("*", s.number(t.N, t.Sort), s.term(t.Args[0]))
	case logic.Call:
		return s.call(t)
	case logic.Closure:
		return s.lambda(t)
	case logic.Apply:
		f := s.term(t.Args[0])
		if t.Args[0].Op == logic.Apply && f.items != nil {
			return &sexp{head: f.head, items: append(f.items, s.term(t.Args[1]))}
		}
		return call(f.layout(0), s.term(t.Args[1]))
	}
	return call(operators[t.Op], s.terms(t.Args...)...)
}

var operators = map[logic.Op]string{
	logic.Eq: "==", logic.Le: "<=", logic.Mul: "*", logic.Div: "/", logic.Rem: "%", logic.ToRat: "to-rat", logic.Floor: "floor",
}

func (s *printer) number(n int64, sort *logic.Sort) *sexp {
	if sort == s.w.Rat {
		return call("to-rat", word(fmt.Sprint(n)))
	}
	return word(fmt.Sprint(n))
}

func (s *printer) negation(t *logic.Term) *sexp {
	switch t.Op {
	case logic.Le:
		if less := s.predecessor(t.Args[0]); less != nil {
			return call("<=", s.terms(t.Args[1], less)...)
		}
		return call("<", s.terms(t.Args[1], t.Args[0])...)
	case logic.Eq:
		return call("!=", s.terms(t.Args...)...)
	}
	return call("not", s.term(t))
}

// predecessor returns n if t is n + 1, which is how the search keeps a strict bound.
func (s *printer) predecessor(t *logic.Term) *logic.Term {
	if t.Op != logic.Add || t.Args[len(t.Args)-1] != s.w.Integer(1) {
		return nil
	}
	return s.w.Add(t.Args[:len(t.Args)-1]...)
}

func (s *printer) sum(t *logic.Term) *sexp {
	var plus, minus []*logic.Term
	for _, a := range t.Args {
		switch {
		case a.Op == logic.Scale && a.N < 0 && a.N != math.MinInt64:
			minus = append(minus, s.w.Scale(-a.N, a.Args[0]))
		case a.Op == logic.Int && a.N < 0 && a.N != math.MinInt64:
			minus = append(minus, s.w.Integer(-a.N))
		default:
			plus = append(plus, a)
		}
	}
	if len(plus) == 0 || len(minus) == 0 {
		return call("+", s.terms(t.Args...)...)
	}
	return call("-", s.terms(s.w.Add(plus...), s.w.Add(minus...))...)
}

// conditional writes and, or and implies where it can.
func (s *printer) conditional(t *logic.Term) *sexp {
	cond, then, otherwise := t.Args[0], t.Args[1], t.Args[2]
	chain := func(head string, first, rest *logic.Term) *sexp {
		items := s.terms(first, rest)
		if items[1].head == head {
			items = append(items[:1], items[1].items...)
		}
		return call(head, items...)
	}
	switch {
	case otherwise == s.w.False:
		return chain("and", cond, then)
	case then == s.w.False:
		return chain("and", s.w.Not(cond), otherwise)
	case then == s.w.True:
		return chain("or", cond, otherwise)
	case otherwise == s.w.True:
		return chain("implies", cond, then)
	}
	return call("if", s.terms(t.Args...)...)
}

func (s *printer) constructor(c *logic.Constructor) string {
	if names := s.dataNames(c.Sort.Type.(*o1.DataType).ID); 1+c.Index < len(names) {
		return names[1+c.Index]
	}
	s.invented = true
	return fmt.Sprint("C", c.Index)
}

func (s *printer) construction(t *logic.Term) *sexp {
	if record, ok := t.Sort.Type.(*o1.RecordType); ok {
		var fields []string
		for i, f := range record.Fields {
			fields = append(fields, f.Name, s.term(t.Args[i]).layout(0))
		}
		return word("{" + strings.Join(fields, " ") + "}")
	}
	var elements []*logic.Term
	rest, name := t, s.constructor(t.Ctor)
	for ; name == "Cons" && rest.Op == logic.Ctor && len(rest.Args) == 2 && len(elements) < maxShown; rest = rest.Args[1] {
		elements = append(elements, rest.Args[0])
	}
	if elements != nil && rest.Op == logic.Ctor && len(rest.Args) == 0 {
		return call("list", s.terms(elements...)...)
	}
	if literal, ok := s.text(t); ok {
		return word(literal)
	}
	data, _ := o1.LookupData(s.ledger.Claims(), t.Sort.Type.(*o1.DataType).ID) // its sort was made from it
	return call(name+s.typeArguments(data.Ctors[t.Ctor.Index], t.Sort.Args), s.terms(t.Args...)...)
}

// text returns a string of plain characters as a literal.
func (s *printer) text(t *logic.Term) (string, bool) {
	literal := `"`
	for ; t.Op == logic.Ctor && s.constructor(t.Ctor) == "SCons" && len(t.Args) == 2; t = t.Args[1] {
		if c := t.Args[0]; c.Op != logic.Int || c.N < ' ' || c.N > '~' || c.N == '"' || c.N == '\\' {
			return "", false
		}
		literal += string(rune(t.Args[0].N))
	}
	return literal + `"`, t.Op == logic.Ctor && s.constructor(t.Ctor) == "SNil"
}

// typeArguments returns " [Int]" or its like, unless the operands imply them.
func (s *printer) typeArguments(operands []o1.Type, args []*logic.Sort) string {
	implied := map[o1.Type]bool{}
	for todo := slices.Clone(operands); len(todo) > 0; todo = append(todo[1:], o1.TypeChildren(todo[0])...) {
		if v, ok := todo[0].(o1.TypeVar); ok {
			implied[v] = true
		}
	}
	if len(implied) == len(args) {
		return ""
	}
	var types []string
	for _, sort := range args {
		types = append(types, s.typ(sort))
	}
	return " [" + strings.Join(types, " ") + "]"
}

// pattern names the fields of subject in the case of c.
func (s *printer) pattern(c *logic.Constructor, subject *logic.Term) string {
	parts := []string{s.constructor(c)}
	for i := range c.Fields {
		parts = append(parts, s.variable(s.w.Sel(c, i, subject)))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// within calls write with the fields of subject named, and then forgets their names.
func (s *printer) within(c *logic.Constructor, subject *logic.Term, write func() *sexp) *sexp {
	called, taken := maps.Clone(s.called), maps.Clone(s.taken)
	arm := call(s.pattern(c, subject), write())
	for i := range c.Fields {
		if field := s.w.Sel(c, i, subject); called[field] == "" {
			s.taken[s.called[field]] = taken[s.called[field]]
			delete(s.called, field)
		}
	}
	return arm
}

func (s *printer) match(t *logic.Term) *sexp {
	subject := t.Args[0]
	if record, ok := subject.Sort.Type.(*o1.RecordType); ok && t.Op == logic.Sel {
		return call(".", s.term(subject), word(record.Fields[t.N].Name))
	} else if ok {
		return s.term(t.Args[1])
	}
	m := call("match", s.term(subject))
	for i, c := range subject.Sort.Ctors {
		if t.Op == logic.Case {
			m.items = append(m.items, s.within(c, subject, func() *sexp { return s.term(t.Args[1+i]) }))
		} else if c == t.Ctor {
			m.items = append(m.items, s.within(c, subject, func() *sexp { return s.term(t) }))
			s.invented = s.invented || len(subject.Sort.Ctors) > 1
		}
	}
	return m
}

func (s *printer) call(t *logic.Term) *sexp {
	f := t.Fn
	switch {
	case f.Kind == logic.Opaque && len(t.Args) == 0:
		bits, _ := strconv.ParseUint(f.Name, 10, 64)
		return word(o1.FormatFloat(math.Float64frombits(bits)))
	case f.Kind == logic.Opaque:
		return call(f.Name, s.terms(t.Args...)...)
	case f.Kind != logic.Defined:
		return call(s.function(f), s.terms(t.Args...)...)
	}
	def, _ := o1.LookupFunc(s.ledger.Claims(), f.ID) // f was made from it
	params, _ := o1.Params(def.Body)
	return call(s.function(f)+s.typeArguments(params, f.TypeArgs), s.terms(t.Args...)...)
}

// lambda writes a closure, by the function's name if it only calls one.
func (s *printer) lambda(t *logic.Term) *sexp {
	var params []*logic.Term
	for ; t.Op == logic.Closure; t = s.w.Subst(t.Fn.Body, t.Fn.Params, append(slices.Clone(t.Args), params[len(params)-1])) {
		params = append(params, s.w.Var(math.MaxInt32-len(s.called)-len(params), t.Sort.Args[0]))
	}
	if t.Op == logic.Call && t.Fn.Kind == logic.Defined && slices.Equal(t.Args, params) {
		if types := s.typeArguments(nil, t.Fn.TypeArgs); types != "" {
			return call(s.function(t.Fn) + types)
		}
		return word(s.function(t.Fn))
	}
	var binders []string
	for _, v := range params {
		binders = append(binders, "("+s.variable(v)+" "+s.typ(v.Sort)+")")
	}
	f := call("fn ["+strings.Join(binders, " ")+"]", s.term(t))
	for _, v := range params {
		delete(s.taken, s.called[v])
		delete(s.called, v)
	}
	return f
}
