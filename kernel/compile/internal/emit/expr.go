package emit

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
)

// Go's levels of precedence.
const (
	disjunction = iota + 1
	conjunction
	comparison
	sum
	product
	unary
	primary
)

// An expr is a Go expression.
type expr struct {
	text    string
	prec    int
	pointer bool     // text is * and a name
	negated *expr    // the opposite, if that has a plainer form than !(text)
	terms   []string // of an && or ||, what go vet would compare
}

func atom(text string) expr { return expr{text: text, prec: primary} }

// composite is a literal with braces. In the heading of an if, Go can select
// from one only through parentheses.
func composite(text string) expr { return expr{text: text, prec: unary} }

func calling(name string, args ...string) expr {
	return atom(name + "(" + strings.Join(args, ", ") + ")")
}

// at returns the text of e as an operand at the given level.
func (e expr) at(prec int) string {
	if e.prec < prec {
		return "(" + e.text + ")"
	}
	return e.text
}

func binary(x expr, op string, y expr, prec int) expr {
	return expr{text: x.at(prec) + " " + op + " " + y.at(prec+1), prec: prec}
}

var opposites = map[string]string{"==": "!=", "<": ">=", "<=": ">"}

func compare(x expr, op string, y expr) expr {
	if x.text == y.text {
		y = atom("(" + y.text + ")") // equal by chance of inlining, and no mistake
	}
	left := atom(x.at(comparison + 1))
	e, negated := binary(left, op, y, comparison), binary(left, opposites[op], y, comparison)
	e.negated = &negated
	return e
}

func (e expr) not() expr {
	negated := expr{text: "!" + e.at(primary), prec: unary}
	if e.negated != nil {
		negated = *e.negated
	}
	negated.negated = &e
	return negated
}

func (w *function) of(v *ir.Var) expr {
	if v.Const != nil {
		return w.constant(v)
	} else if w.folded[v.Def] {
		return w.expr(v.Def)
	}
	return w.spelt[v]
}

func (w *function) text(v *ir.Var) string { return w.of(v).text }

func (w *function) operand(v *ir.Var, prec int) string { return w.of(v).at(prec) }

func (w *function) texts(vars []*ir.Var) []string {
	texts := make([]string, len(vars))
	for i, v := range vars {
		texts[i] = w.text(v)
	}
	return texts
}

// stored returns v as it goes where a caller might see it.
func (w *function) stored(v *ir.Var) string {
	if v.Type.Kind == gotype.Float && v.Const == nil {
		return "oathOneNaN(" + w.text(v) + ")"
	}
	return w.text(v)
}

func (w *function) storedAll(vars []*ir.Var) []string {
	texts := make([]string, len(vars))
	for i, v := range vars {
		texts[i] = w.stored(v)
	}
	return texts
}

func number(text string) expr {
	if text[0] == '-' {
		return expr{text: text, prec: unary}
	}
	return atom(text)
}

func (w *function) constant(v *ir.Var) expr {
	t := v.Type
	switch c := v.Const.(type) {
	case *big.Int:
		if w.Types.Big {
			return w.static(v, "int", func() string { return fmt.Sprintf("oathParseInt(\"%#x\")", c) })
		}
		return number(c.String())
	case *big.Rat:
		return w.static(v, "rat", func() string { return fmt.Sprintf("oathParseRat(%q)", c.String()) })
	case float64:
		if c != c {
			return atom("math.Float64frombits(0x7ff8000000000000)")
		} else if math.IsInf(c, 0) || c == 0 && math.Signbit(c) {
			return atom(fmt.Sprintf("math.Float64frombits(%#x)", math.Float64bits(c)))
		}
		return number(strconv.FormatFloat(c, 'g', -1, 64))
	case int:
		if t.Kind == gotype.List {
			return composite(t.String() + "{}")
		} else if t.Kind == gotype.Enum {
			return atom(t.Ctor(c))
		}
		return expr{text: "&" + t.Ctor(c) + "{}", prec: unary}
	case *ir.Stmt:
		return w.static(v, "table", func() string { return w.typed(c) })
	case ir.Zero:
		return atom(zero(t))
	}
	return atom(fmt.Sprintf("%#v", v.Const))
}

func zero(t *gotype.Type) string {
	switch {
	case t.Kind == gotype.Struct:
		return t.String() + "{}"
	case t.Kind == gotype.Bool:
		return "false"
	case t.Kind == gotype.Str:
		return `""`
	case t.Kind == gotype.Param:
		return "*new(" + t.String() + ")"
	case t.Kind == gotype.Float, t.Kind == gotype.Enum, t.Kind == gotype.Int && !t.IsPointer():
		return "0"
	}
	return "nil"
}

// static returns the package's variable for a constant.
func (w *function) static(v *ir.Var, name string, value func() string) expr {
	if w.statics[v] == "" {
		text := value()
		w.statics[v] = w.Types.Names.Private(name)
		fmt.Fprintf(&w.extra, "var %s = %s\n\n", w.statics[v], text)
	}
	return atom(w.statics[v])
}

// checked returns text, which reads a t that the caller may have made.
func checked(t *gotype.Type, text string) string {
	if t.Kind == gotype.Enum && t.Exposed {
		return fmt.Sprintf("oathChecked(%s, %d)", text, t.Ctors())
	}
	return text
}

// expr writes a statement that has one result.
func (w *function) expr(s *ir.Stmt) expr {
	t := s.Out[0].Type
	switch s.Op {
	case ir.If:
		return w.logical(s)
	case ir.Not:
		return w.of(s.In[0]).not()
	case ir.Call:
		return atom(w.call(s))
	case ir.Make:
		return composite(t.String() + w.literal(t.Members(0), s.In))
	case ir.New:
		return expr{text: "&" + t.Ctor(s.N) + w.literal(t.Members(s.N), s.In), prec: unary}
	case ir.Field:
		base := w.of(s.In[0])
		if base.pointer {
			base = atom(base.text[1:])
		}
		return atom(checked(t, base.at(primary)+"."+s.In[0].Type.Members(0)[s.N].Name))
	case ir.Load:
		return atom(checked(t, w.operand(s.In[0], primary)+"."+s.In[0].Type.Args[0].Members(s.In[0].Type.N)[s.N].Name))
	case ir.Is:
		return calling("oathIs[*"+s.In[0].Type.Ctor(s.N)+"]", w.text(s.In[0]))
	case ir.As:
		return atom(w.operand(s.In[0], primary) + ".(" + t.String() + ")")
	case ir.Copy, ir.Keep:
		return atom(w.copied(w.text(s.In[0]), t, s.Copies, s.Own))
	}
	if s.Op >= ir.IsEmpty {
		return w.sequence(s)
	}
	return w.arithmetic(s)
}

func (w *function) literal(members []gotype.Member, values []*ir.Var) string {
	var fields []string
	for i, v := range values {
		if v.Const != (ir.Zero{}) {
			fields = append(fields, members[i].Name+": "+w.stored(v))
		}
	}
	return braces(fields)
}

// braces lists items on one line, or on several if that would be long.
func braces(items []string) string {
	if text := strings.Join(items, ", "); len(text) < 100 {
		return "{" + text + "}"
	}
	var b strings.Builder
	width := 100
	for _, item := range items {
		width += len(item) + 2
		if width > 100 {
			b.WriteByte('\n')
			width = len(item)
		}
		b.WriteString(item + ",")
	}
	return "{" + b.String() + "\n}"
}

// logical writes an If as && or ||.
func (w *function) logical(s *ir.Stmt) expr {
	fixed, value, _ := w.shortCircuit(s)
	x, other := w.of(s.In[0]), s.Blocks[1-fixed].Out[0]
	op, prec := "&&", conjunction
	if value {
		op, prec = "||", disjunction
	}
	if value != (fixed == 0) {
		x = x.not()
	}
	if other.Const == !value {
		return x
	}
	y := w.of(other)
	termsOf := func(e expr) []string {
		if e.prec == prec {
			return e.terms
		}
		subject, _, _ := strings.Cut(e.text, map[bool]string{false: " == ", true: " != "}[value])
		return []string{subject}
	}
	// go vet takes a repeated or contradicting term for a slip of the pen.
	if left := termsOf(x); slices.ContainsFunc(termsOf(y), func(term string) bool { return slices.Contains(left, term) }) {
		y = calling("bool", y.text)
	}
	return expr{text: x.at(prec) + " " + op + " " + y.at(prec), prec: prec, terms: slices.Concat(termsOf(x), termsOf(y))}
}
