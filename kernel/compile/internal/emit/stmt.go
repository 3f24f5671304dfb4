package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
)

// block writes b, which assigns to the variables dest or, if that is nil, returns.
func (w *function) block(b *ir.Block, dest []string) string {
	var text strings.Builder
	tail := b.Tail()
	if tail != nil && (w.folded[tail] || !tail.Branches() && tail.Op != ir.Retry && (tail.Op != ir.Call || w.entry && dest == nil)) {
		tail = nil
	}
	for _, s := range b.Stmts {
		if s != tail && !w.folded[s] {
			text.WriteString(w.stmt(s))
		}
	}
	switch {
	case tail == nil:
		text.WriteString(w.yield(b.Out, dest))
	case tail.Op == ir.Retry && w.doomed:
		text.WriteString("oathRequire(false)\n")
	case tail.Op == ir.Retry:
		text.WriteString("panic(oathRetry{})\n")
	case tail.Branches():
		text.WriteString(w.branch(tail, dest))
	case dest == nil && tail.Calls(w.fn):
		text.WriteString(w.repeat(tail))
	case dest == nil:
		text.WriteString(returning(len(tail.Out), w.call(tail)) + "\n")
	default:
		text.WriteString(assign(dest, "=", w.call(tail)))
	}
	return text.String()
}

func assign(names []string, op, value string) string {
	if len(names) == 0 {
		return value + "\n"
	}
	return strings.Join(names, ", ") + " " + op + " " + value + "\n"
}

func (w *function) yield(values []*ir.Var, dest []string) string {
	if dest == nil && w.entry {
		return "return " + w.stored(values[0]) + ", nil\n"
	} else if dest == nil {
		return "return " + strings.Join(w.texts(values), ", ") + "\n"
	}
	var names, texts []string
	for i, v := range values {
		if v.Const != (ir.Zero{}) {
			names, texts = append(names, dest[i]), append(texts, w.text(v))
		}
	}
	if names == nil {
		return ""
	}
	return assign(names, "=", strings.Join(texts, ", "))
}

// repeat writes a tail call of the function itself.
func (w *function) repeat(s *ir.Stmt) string {
	var names, texts []string
	for i, param := range w.fn.Params {
		if name, text := w.text(param), w.text(s.In[i]); name != text {
			names, texts = append(names, name), append(texts, text)
		}
	}
	if names == nil {
		return "continue\n"
	}
	return assign(names, "=", strings.Join(texts, ", ")) + "continue\n"
}

// define writes an assignment to new variables, of which some may be unused.
func (w *function) define(vars []*ir.Var, value string) string {
	names, op := make([]string, len(vars)), "="
	for i, v := range vars {
		names[i] = "_"
		if w.uses[v] > 0 {
			names[i], op = w.name(v), ":="
		}
	}
	return assign(names, op, value)
}

// variables declares the results of s, and returns their names.
func (w *function) variables(s *ir.Stmt) (text string, names []string) {
	names = []string{}
	for _, v := range s.Out {
		names = append(names, "_")
		if w.uses[v] > 0 {
			names[len(names)-1] = w.name(v)
			text += fmt.Sprintf("var %s %s\n", w.text(v), v.Type)
		}
	}
	return text, names
}

func (w *function) stmt(s *ir.Stmt) string {
	switch s.Op {
	case ir.If, ir.Switch:
		if w.isExpr(s) {
			break
		}
		text, names := w.variables(s)
		outer := w.doomed
		w.doomed = outer || alwaysRetries(s)
		text += w.branch(s, names)
		w.doomed = outer
		return text
	case ir.Retry:
		text, _ := w.variables(s)
		return text + "oathRequire(false)\n"
	case ir.Check:
		if x := s.In[0]; x.Type.Kind == gotype.Enum {
			return fmt.Sprintf("oathRequire(uint(%s) < %d)\n", w.text(x), x.Type.Ctors())
		}
		return "oathRequire(" + w.text(s.In[0]) + " != nil)\n"
	case ir.Call:
		return w.define(s.Out, w.call(s))
	case ir.Apply:
		call := w.operand(s.In[0], primary) + "(" + strings.Join(w.storedAll(s.In[1:]), ", ") + ")"
		return "c.depth = depth\n" + w.define(s.Out, checked(s.Out[0].Type, "oathResult("+call+")"))
	case ir.Closure:
		return w.closure(s)
	case ir.Uncons:
		return w.uncons(s)
	case ir.Renew:
		return w.renew(s)
	case ir.Value:
		text, names := w.variables(s)
		return strings.TrimSuffix(text, "\n") + strings.TrimPrefix(assign(names, "=", w.text(s.In[0])), names[0])
	case ir.Concat:
		if isCons(s) {
			return w.cons(s)
		}
	case ir.Field:
		if base := s.In[0]; s.Out[0].Type.Kind == gotype.Struct && !w.folded[base.Def] {
			w.spelt[s.Out[0]] = w.expr(s)
			return ""
		}
	case ir.Head, ir.Load:
		if v := s.Out[0]; isLarge(v.Type) && !s.Own {
			text := w.define(s.Out, "&"+w.expr(s).text)
			w.spelt[v] = expr{text: "*" + w.text(v), prec: unary, pointer: true}
			return text
		}
	}
	return w.define(s.Out, w.typed(s))
}

func alwaysRetries(s *ir.Stmt) bool {
	for _, arm := range s.Blocks {
		for _, end := range arm.Ends() {
			if tail := end.Tail(); tail == nil || tail.Op != ir.Retry {
				return false
			}
		}
	}
	return true
}

// typed writes s so that a variable for it gets its type, and not a constructor's.
func (w *function) typed(s *ir.Stmt) string {
	if s.Op == ir.New {
		return conversion(s.Out[0].Type) + "(" + w.expr(s).text + ")"
	}
	return w.expr(s).text
}

func (w *function) call(s *ir.Stmt) string {
	callee := w.infos[s.Func]
	return callee.invoke(callee.name, "depth", w.texts(s.In))
}

func (w *function) closure(s *ir.Stmt) (text string) {
	var args, params []string
	for _, v := range s.In {
		args = append(args, w.text(v))
		if v.Const == nil {
			// A loop would change the variable itself.
			args[len(args)-1] = w.names.Local("kept")
			text += args[len(args)-1] + " := " + w.text(v) + "\n"
		}
	}
	t, callee := s.Out[0].Type, w.infos[s.Func]
	last := len(t.Args) - 1
	for range last {
		params = append(params, w.names.Local("arg"))
	}
	return text + w.define(s.Out, fmt.Sprintf("func(%s) (%s, error) {\nreturn %s, nil\n}",
		declare(params, gotype.Strings(t.Args[:last])), t.Args[last], callee.invoke(callee.name, "c.depth", append(args, params...))))
}

func (w *function) uncons(s *ir.Stmt) string {
	str, char, size := w.text(s.In[0]), "_", "_"
	if w.uses[s.Out[0]] > 0 {
		char = w.name(s.Out[0])
	}
	if w.uses[s.Out[1]] > 0 {
		size = w.names.Local("size")
	}
	text := fmt.Sprintf("%s, %s := int64(%s[0]), 1\nif %[3]s[0] >= utf8.RuneSelf {\n%[1]s, %[2]s = oathDecode(%[3]s)\n}\n", char, size, str)
	if w.Types.Big && char != "_" {
		text += w.define(s.Out[:1], "big.NewInt("+char+")")
	}
	if size != "_" {
		text += w.define(s.Out[1:], str+"["+size+":]")
	}
	return text
}

// cons writes a list of some elements and a tail.
func (w *function) cons(s *ir.Stmt) string {
	n, list := len(s.In)-1, w.name(s.Out[0])
	var text string
	switch {
	case s.N > 0:
		text = fmt.Sprintf("%s := %s\n", list, w.text(s.In[n]))
	case s.Own:
		text = fmt.Sprintf("%s := oathStepBack(c, %d, %s)\nif %[1]s == nil {\n%[1]s = oathExtendOwn(c, %[2]d, %[3]s)\n}\n", list, n, w.text(s.In[n]))
	default:
		text = fmt.Sprintf("%s := oathExtend(c, %d, %s)\n", list, n, w.text(s.In[n]))
	}
	for i, v := range s.In[:n] {
		text += fmt.Sprintf("%s[%d] = %s\n", list, i, w.stored(v))
	}
	return text
}

// renew overwrites those members of a cell that change.
func (w *function) renew(s *ir.Stmt) (text string) {
	cell := s.In[0]
	for i, v := range s.In[1:] {
		if v != cell {
			text += fmt.Sprintf("%s.%s = %s\n", w.text(cell), s.Out[0].Type.Members(s.N)[i].Name, w.stored(v))
		}
	}
	return text + w.define(s.Out, fmt.Sprintf("%s(%s)", conversion(s.Out[0].Type), w.text(cell)))
}

func conversion(t *gotype.Type) string {
	if name := t.String(); name[0] != '*' {
		return name
	}
	return "(" + t.String() + ")"
}

func (w *function) branch(s *ir.Stmt, dest []string) string {
	if s.Op == ir.If {
		cond := w.of(s.In[0])
		return ifElse("", cond, w.block(s.Blocks[0], dest), w.block(s.Blocks[1], dest), dest == nil)
	}
	if s.In[0].Type.Kind == gotype.Sum {
		return w.typeSwitch(s, dest)
	}
	t, x := s.In[0].Type, w.of(s.In[0])
	var cases cases
	for i, arm := range s.Blocks {
		cases.add(t.Ctor(i), w.block(arm, dest))
	}
	// A value was checked when it was read, so the last case needs no test.
	last := len(cases.bodies) - 1
	if last == 0 {
		return "_ = " + x.text + "\n" + cases.bodies[0]
	}
	return "switch " + x.text + " {\n" + cases.text(last) + "default:\n" + cases.bodies[last] + "}\n"
}

// ifElse writes a choice. If both arms leave, the longer is not indented.
func ifElse(init string, cond expr, then, otherwise string, leave bool) string {
	if then == "" || leave && len(then) > len(otherwise) {
		cond, then, otherwise = cond.not(), otherwise, then
	}
	text := init + "if " + cond.text + " {\n" + then + "}"
	switch {
	case leave || otherwise == "":
		return text + "\n" + otherwise
	case strings.HasPrefix(otherwise, "if ") && isOneIf(otherwise):
		return text + " else " + otherwise
	}
	return text + " else {\n" + otherwise + "}\n"
}

// isOneIf reports whether text, which starts with an if statement, ends with it.
func isOneIf(text string) bool {
	depth := 0
	for line := range strings.Lines(strings.TrimSuffix(text, "\n")) {
		if strings.HasPrefix(line, "}") {
			depth--
		}
		if strings.HasSuffix(line, "{\n") {
			depth++
		}
		if depth == 0 {
			return line == "}"
		}
	}
	return false
}

// cases holds the arms of a switch, with those of one text merged.
type cases struct {
	labels [][]string
	bodies []string
	index  map[string]int
}

func (c *cases) add(label, body string) {
	if c.index == nil {
		c.index = map[string]int{}
	}
	if _, known := c.index[body]; !known {
		c.index[body], c.bodies, c.labels = len(c.bodies), append(c.bodies, body), append(c.labels, nil)
	}
	c.labels[c.index[body]] = append(c.labels[c.index[body]], label)
}

func (c *cases) text(n int) string {
	var b strings.Builder
	for i, body := range c.bodies[:n] {
		b.WriteString("case " + strings.Join(c.labels[i], ", ") + ":\n" + body)
	}
	return b.String()
}

func (w *function) typeSwitch(s *ir.Stmt, dest []string) string {
	t, x := s.In[0].Type, w.operand(s.In[0], primary)
	if t.Ctors() == 1 {
		w.spelt[s.Blocks[0].Cell] = atom(x)
		if w.uses[s.Blocks[0].Cell] == 0 {
			return "_ = " + x + "\n" + w.block(s.Blocks[0], dest)
		}
		return w.block(s.Blocks[0], dest)
	}
	reads := func(arm *ir.Block) bool { return w.uses[arm.Cell] > 0 }
	if i := slices.IndexFunc(s.Blocks, reads); i >= 0 && t.Ctors() == 2 && !reads(s.Blocks[1-i]) {
		ok := w.names.Local("ok")
		init := fmt.Sprintf("%s, %s := %s.(*%s)\n", w.name(s.Blocks[i].Cell), ok, x, t.Ctor(i))
		return ifElse(init, atom(ok), w.block(s.Blocks[i], dest), "oathRequire("+x+" != nil)\n"+w.block(s.Blocks[1-i], dest), dest == nil)
	}
	var cases cases
	bind := ""
	if slices.ContainsFunc(s.Blocks, reads) {
		bind = w.names.Local(t.Data.Name)
	}
	for i, arm := range s.Blocks {
		w.spelt[arm.Cell] = atom(bind)
		body := w.block(arm, dest)
		if reads(arm) {
			cases.index = nil // each needs the variable at its own type
		}
		if cases.add("*"+t.Ctor(i), body); reads(arm) {
			cases.index = nil
		}
	}
	if bind != "" {
		bind += " := "
	}
	return "switch " + bind + x + ".(type) {\n" + cases.text(len(cases.bodies)) + "default:\npanic(oathRetry{})\n}\n"
}
