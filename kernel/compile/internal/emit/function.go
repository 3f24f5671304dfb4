package emit

import (
	"slices"
	"strings"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
)

// A function is the state of writing one body.
type function struct {
	*file
	fn     *ir.Func
	entry  bool
	names  gotype.Names
	uses   map[*ir.Var]int
	spelt  map[*ir.Var]expr
	folded map[*ir.Stmt]bool // written inside the expression that uses it
	// doomed is set inside a choice whose every arm fails. If each ended in a panic,
	// go vet would call what follows unreachable.
	doomed bool
}

func (f *file) function(fn *ir.Func) *function {
	w := &function{file: f, fn: fn, uses: fn.Body.Uses(), spelt: map[*ir.Var]expr{}, folded: map[*ir.Stmt]bool{}}
	for _, taken := range []string{"c", "depth", "result", "err", "r", "watch"} {
		w.names.Unique(taken)
	}
	w.fold(fn.Body)
	return w
}

var defaultNames = map[gotype.Kind]string{
	gotype.Int: "n", gotype.Bool: "ok", gotype.Float: "x", gotype.Rat: "q", gotype.Str: "s",
	gotype.List: "xs", gotype.Func: "f", gotype.Buffer: "buf",
}

// name gives v a name of its own.
func (w *function) name(v *ir.Var) string {
	hint := strings.Trim(v.Name, "-")
	switch {
	case hint != "" && len(hint) < 40:
	case defaultNames[v.Type.Kind] != "":
		hint = defaultNames[v.Type.Kind]
	case v.Type.Data != nil:
		hint = v.Type.Data.Name
	default:
		hint = "v"
	}
	w.spelt[v] = atom(w.names.Local(hint))
	return w.spelt[v].text
}

func (w *function) nameAll(vars []*ir.Var) []string {
	names := make([]string, len(vars))
	for i, v := range vars {
		names[i] = w.name(v)
	}
	return names
}

func (w *function) body() string {
	loops := w.fn.Loops()
	text := w.block(w.fn.Body, nil)
	if len(loops) == 0 {
		return text
	}
	text = strings.TrimSuffix(text, "continue\n")
	if text == "" || !w.fn.Structural && allocates(w.fn) { // staticcheck refuses an empty loop
		return "var watch oathWatch\nfor {\nwatch.turn()\n" + text + "}\n"
	}
	return "for {\n" + text + "}\n"
}

// allocates reports whether a turn of fn's loop can leave more memory in use:
// whether it makes a value that has pointers, and passes it on.
func allocates(fn *ir.Func) bool {
	var grows func(*ir.Var) bool
	grows = func(v *ir.Var) bool {
		switch v.Type.Kind {
		case gotype.Int, gotype.Bool, gotype.Float, gotype.Rat, gotype.Enum:
			return false
		}
		return v.Def != nil && (v.Def.Op != ir.Tail && v.Def.Op != ir.Uncons && v.Def.Op != ir.Load || grows(v.Def.In[0]))
	}
	return slices.ContainsFunc(fn.Loops(), func(s *ir.Stmt) bool { return slices.ContainsFunc(s.In, grows) })
}

// fold decides which statements of b to write inside the expressions that use
// them. That puts them off, so none may pass a call or a write.
func (w *function) fold(b *ir.Block) {
	for _, s := range b.Stmts {
		for _, arm := range s.Blocks {
			w.fold(arm)
		}
	}
	at := map[*ir.Var]int{} // where a variable's reader runs
	for _, v := range b.Out {
		at[v] = len(b.Stmts)
	}
	barrier := len(b.Stmts)
	for i, s := range slices.Backward(b.Stmts) {
		runs := i
		if len(s.Out) == 1 && w.uses[s.Out[0]] == 1 && at[s.Out[0]] > 0 && at[s.Out[0]] <= barrier && w.isExpr(s) {
			runs, w.folded[s] = at[s.Out[0]], true
		}
		if isBarrier(s) {
			barrier = i
		}
		for _, v := range s.In {
			at[v] = runs
			if needsVariables(s) {
				at[v] = 0
			}
		}
	}
}

func isBarrier(s *ir.Stmt) bool {
	switch s.Op {
	case ir.Call, ir.Apply, ir.Renew:
		return true
	case ir.Concat, ir.Reverse:
		return s.Own
	}
	return slices.ContainsFunc(s.Blocks, func(arm *ir.Block) bool { return slices.ContainsFunc(arm.Stmts, isBarrier) })
}

// needsVariables reports whether s needs its inputs as variables.
func needsVariables(s *ir.Stmt) bool {
	switch s.Op {
	case ir.Uncons, ir.Prefix, ir.Closure, ir.Renew, ir.Restart, ir.MulMod, ir.As:
		return true
	case ir.Switch, ir.Copy:
		return s.In[0].Type.Kind == gotype.Sum
	case ir.Concat:
		return isCons(s)
	}
	return false
}

func isCons(s *ir.Stmt) bool {
	t := s.Out[0].Type
	return t.Kind == gotype.List && s.In[len(s.In)-1].Type == t
}

// isLarge reports whether a t is better pointed to than copied.
func isLarge(t *gotype.Type) bool { return t.Kind == gotype.Struct && t.Bytes > 32 }

// isExpr reports whether s can be written as one expression.
func (w *function) isExpr(s *ir.Stmt) bool {
	switch s.Op {
	case ir.If:
		_, _, ok := w.shortCircuit(s)
		return ok
	case ir.Head, ir.Load:
		return !isLarge(s.Out[0].Type)
	case ir.Concat:
		return !isCons(s)
	case ir.Call:
		return !s.Calls(w.fn) || !slices.Contains(w.fn.Loops(), s)
	case ir.Switch, ir.Retry, ir.Check, ir.Uncons, ir.Closure, ir.Apply, ir.Renew, ir.Value:
		return false
	}
	return true
}

// shortCircuit reports whether the If s is an && or ||: whether its arm fixed is
// a constant, and the other one expression.
func (w *function) shortCircuit(s *ir.Stmt) (fixed int, value, ok bool) {
	if len(s.Out) != 1 {
		return 0, false, false
	}
	for i, arm := range s.Blocks {
		other := s.Blocks[1-i]
		value, ok := arm.Out[0].Const.(bool)
		if ok && len(arm.Stmts) == 0 && len(other.Stmts) < 32 && !slices.ContainsFunc(other.Stmts, func(s *ir.Stmt) bool { return !w.folded[s] }) {
			return i, value, true
		}
	}
	return 0, false, false
}
