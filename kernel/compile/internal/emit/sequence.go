package emit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
)

// sequence writes an operation on lists, strings or their buffers.
func (w *function) sequence(s *ir.Stmt) expr {
	t := s.Out[0].Type
	text := t.Kind == gotype.Str
	if s.Op == ir.IsEmpty || s.Op == ir.Length {
		text = s.In[0].Type.Kind == gotype.Str
	}
	switch s.Op {
	case ir.IsEmpty:
		if text {
			return compare(w.of(s.In[0]), "==", atom(`""`))
		}
		return compare(calling("len", w.text(s.In[0])), "==", atom("0"))
	case ir.Head:
		return atom(checked(t, w.operand(s.In[0], primary)+"[0]"))
	case ir.Tail:
		return atom(w.operand(s.In[0], primary) + "[1:]")
	case ir.Drop:
		return calling("oathDrop", w.texts(s.In)...)
	case ir.Dedupe:
		return calling("oathDedupe", w.text(s.In[0]))
	case ir.HasPrefix:
		return calling("oathHasPrefix", w.text(s.In[1]), w.text(s.In[0]))
	case ir.Prefix:
		n := fmt.Sprintf("len(%s)-len(%s)", w.text(s.In[0]), w.text(s.In[1]))
		if !text {
			n += ":" + n
		}
		return atom(w.operand(s.In[0], primary) + "[:" + n + "]")
	case ir.Length:
		n := calling("int64", calling(pick(text, "utf8.RuneCountInString", "len"), w.text(s.In[0])).text)
		if w.Types.Big {
			return calling("big.NewInt", n.text)
		}
		return n
	case ir.Reverse:
		return calling(pick(text, "oathReverseText", pick(s.Own, "oathReverseOwn", "oathReverse")), w.text(s.In[0]))
	case ir.Concat:
		if text {
			return atom(w.consText(s.In))
		}
		return composite(t.String() + braces(w.storedAll(s.In)))
	case ir.NewBuffer:
		return w.newBuffer(s)
	case ir.Restart:
		return atom(fmt.Sprintf("%s[len(%[1]s):]", w.text(s.In[0])))
	case ir.Push:
		return atom(w.push(s))
	}
	if s.In[0].Type == t {
		return calling(pick(text, "oathConcatText", "oathConcat"), "c", w.text(s.In[0]), w.text(s.In[1]))
	} else if len(s.In) > 1 {
		return calling(pick(text, "oathJoinText", "oathJoin"), "c", w.text(s.In[0]), w.text(s.In[1]))
	}
	return calling(pick(text, "oathText", "oathFinish"), w.text(s.In[0]))
}

func (w *function) newBuffer(s *ir.Stmt) expr {
	const usual, most = 32, 4096 // bytes
	t, each := s.Out[0].Type, 1
	if t.Args[0].Kind == gotype.List {
		each = max(t.Args[0].Elem().Bytes/2, 1)
	}
	var lengths []string
	for _, v := range s.In {
		if v.Const != (ir.Zero{}) {
			lengths = append(lengths, "len("+w.text(v)+")")
		}
	}
	room := strings.Join(lengths, "+")
	switch {
	case room == "" && each > usual:
		return calling(t.String(), "nil")
	case room == "":
		return calling("make", t.String(), "0", strconv.Itoa(usual/each))
	case s.N == 0:
		room += "+" + strconv.Itoa(max(usual/each, 1))
	case s.N > 1:
		room = fmt.Sprintf("%d*(%s)", s.N, room)
	}
	if s.Merges {
		room = fmt.Sprintf("min(%s, 4*min(%s)+%d)", room, strings.Join(lengths, ", "), most/each)
	} else if !s.Safe {
		room = fmt.Sprintf("min(%s, %d)", room, most/each)
	}
	if sharesArray(s) {
		return calling("oathIntBuffer", "c", room)
	}
	return calling("make", t.String(), "0", room)
}

// sharesArray reports whether the NewBuffer s is for integers, and is sized by other sequences.
func sharesArray(s *ir.Stmt) bool {
	return s.Out[0].Type.String() == "[]int64" && slices.ContainsFunc(s.In, func(v *ir.Var) bool { return v.Const != (ir.Zero{}) })
}

func pick(cond bool, yes, no string) string {
	if cond {
		return yes
	}
	return no
}

func (w *function) char(v *ir.Var) string {
	if n, ok := v.Int64(); ok && n == int64(rune(n)) && utf8.ValidRune(rune(n)) {
		return strconv.QuoteRuneToASCII(rune(n))
	} else if w.Types.Big {
		return "oathInt64(" + w.text(v) + ")"
	}
	return w.text(v)
}

func (w *function) consText(parts []*ir.Var) string {
	text, last := `""`, len(parts)-1
	if parts[last].Type.Kind == gotype.Str {
		text, parts = w.text(parts[last]), parts[:last]
	}
	for _, v := range slices.Backward(parts) {
		text = fmt.Sprintf("oathConsChar(c, %s, %s)", w.char(v), text)
	}
	return text
}

func (w *function) push(s *ir.Stmt) string {
	t, buf := s.Out[0].Type.Args[0], w.text(s.In[0])
	var elements []string
	flush := func() {
		if elements != nil {
			buf, elements = "append("+buf+", "+strings.Join(elements, ", ")+")", nil
		}
	}
	for _, v := range s.In[1:] {
		n, isInt := v.Int64()
		switch {
		case t.Kind == gotype.List && v.Type != t:
			elements = append(elements, w.stored(v))
		case isInt && 0 <= n && n < utf8.RuneSelf:
			elements = append(elements, w.char(v))
		case v.Type != t && s.Natural:
			elements = append(elements, "byte("+w.text(v)+")")
		case v.Type != t:
			flush()
			buf = "oathPushChar(" + buf + ", " + w.char(v) + ")"
		case v.Const != nil:
			flush()
			buf = "append(" + buf + ", " + w.text(v) + "...)"
		default:
			flush()
			buf = pick(t.Kind == gotype.Str, "oathPushText(", "oathPushAll(") + buf + ", " + w.text(v) + ")"
		}
	}
	flush()
	return buf
}
