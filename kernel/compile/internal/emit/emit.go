// Package emit writes [ir] as Go. The text is left for go/format to indent.
package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
	"github.com/oath/oath/kernel/compile/internal/support"
)

// An Export is an exported function.
type Export struct {
	Name, Doc  string
	TypeParams int
	Entry      *ir.Func
	Exact      int // its number in the interpreter's program
	// Written has the names by which the source gives the types of the
	// parameters and then of the result, or "" where it has none of its own.
	Written []string
}

// A file is the state of writing one program.
type file struct {
	*ir.Program
	infos   map[*ir.Func]*info
	statics map[*ir.Var]string
	copiers map[string]string // names, by signature and body
	extra   strings.Builder   // the declarations of those
}

// An info is what callers must know of a function.
type info struct {
	name       string
	typeParams uint64
	call       bool // it takes the *oathCall
	depth      bool // it takes the depth of the stack
	guarded    bool // it may recur without bound, so it checks that depth
	applies    bool // it may call a function value
}

// Write returns the exported functions, and the code that they use.
func Write(p *ir.Program, exports []Export) (api, rest string) {
	f := &file{Program: p, infos: map[*ir.Func]*info{}, statics: map[*ir.Var]string{}, copiers: map[string]string{}}
	groups := p.Groups()
	entries := map[*ir.Func]bool{}
	for _, e := range exports {
		entries[e.Entry] = true
	}
	for _, group := range groups {
		f.survey(group, entries)
	}
	var apiText, restText strings.Builder
	for _, e := range exports {
		apiText.WriteString(f.export(e))
	}
	for _, fn := range slices.Concat(groups...) {
		if !entries[fn] {
			restText.WriteString(f.worker(fn))
		}
	}
	return apiText.String(), restText.String() + f.extra.String()
}

// survey fills in the infos of functions that call each other.
func (f *file) survey(group []*ir.Func, entries map[*ir.Func]bool) {
	var all info
	within := map[*ir.Func]bool{}
	for _, fn := range group {
		within[fn] = true
	}
	for _, fn := range group {
		f.infos[fn] = &info{}
		loops := map[*ir.Stmt]bool{}
		for _, s := range fn.Loops() {
			loops[s] = true
		}
		for _, t := range slices.Concat(ir.Types(fn.Params), fn.Results) {
			all.typeParams |= t.Params
		}
		fn.Body.Each(func(s *ir.Stmt) {
			for _, v := range slices.Concat(s.In, s.Out) {
				all.typeParams |= v.Type.Params
			}
			all.call = all.call || usesCall(s)
			all.applies = all.applies || s.Op == ir.Apply
			if callee := f.infos[s.Func]; within[s.Func] {
				f.infos[fn].guarded = f.infos[fn].guarded || !loops[s]
			} else if callee != nil {
				all.typeParams |= callee.typeParams
				all.call, all.depth, all.applies = all.call || callee.call, all.depth || callee.depth, all.applies || callee.applies
			}
		})
		all.depth = all.depth || all.applies || f.infos[fn].guarded
	}
	for _, fn := range group {
		all.guarded = f.infos[fn].guarded || fn.Boxed && all.applies && !entries[fn]
		if !entries[fn] {
			all.name = f.Types.Names.Private(fn.Name)
		}
		*f.infos[fn] = all
	}
}

func usesCall(s *ir.Stmt) bool {
	switch s.Op {
	case ir.Closure, ir.Apply:
		return true
	case ir.NewBuffer:
		return sharesArray(s)
	case ir.Concat:
		return s.Out[0].Type.Kind == gotype.Str || s.In[len(s.In)-1].Type == s.Out[0].Type
	}
	return s.Op == ir.Finish && len(s.In) > 1
}

// invoke returns a call of the function with the given name and info.
func (i *info) invoke(name, depth string, args []string) string {
	_, typeArgs := gotype.ParamList(i.typeParams)
	if i.depth {
		args = append([]string{depth}, args...)
	}
	if i.call {
		args = append([]string{"c"}, args...)
	}
	return name + typeArgs + "(" + strings.Join(args, ", ") + ")"
}

func declare(names, types []string) string {
	pairs := slices.Clone(names)
	for i, t := range types {
		if i+1 == len(types) || types[i+1] != t {
			pairs[i] += " " + t
		}
	}
	return strings.Join(pairs, ", ")
}

func (f *file) worker(fn *ir.Func) string {
	w, info := f.function(fn), f.infos[fn]
	names := w.nameAll(fn.Params)
	params := declare(names, gotype.Strings(ir.Types(fn.Params)))
	if info.depth {
		params = "depth int, " + params
	}
	if info.call {
		params = "c *oathCall, " + params
	}
	typeParams, _ := gotype.ParamList(info.typeParams)
	signature := typeParams + "(" + params + ")"
	guard, deeper := "", ""
	if info.guarded {
		name := f.Types.Names.Unique(info.name + "Deeper")
		guard = fmt.Sprintf("if depth&oathStackFull != 0 {\n%s\n}\ndepth += %d\n", returning(len(fn.Results), info.invoke(name, "depth", names)), frameWeight(fn))
		results, assign := make([]string, len(fn.Results)), ""
		for i := range results {
			results[i] = w.names.Local("out")
		}
		if len(results) > 0 {
			assign = strings.Join(results, ", ") + " = "
		}
		deeper = fmt.Sprintf("func %s%s (%s) {\noathDeeper(depth, func(depth int) { %s%s })\nreturn %s\n}\n\n", name, signature,
			declare(results, gotype.Strings(fn.Results)), assign, info.invoke(info.name, "depth", names), strings.Join(results, ", "))
	}
	return fmt.Sprintf("func %s%s (%s) {\n%s%s}\n\n%s", info.name, signature, strings.Join(gotype.Strings(fn.Results), ", "), guard, w.body(), deeper)
}

func returning(results int, call string) string {
	if results == 0 {
		return call + "\nreturn"
	}
	return "return " + call
}

// frameWeight estimates a function's frame, in the units of a depth. Go keeps
// only some of the variables there.
func frameWeight(fn *ir.Func) int {
	size := func(vars []*ir.Var) (n int) {
		for _, v := range vars {
			n += v.Type.Bytes
		}
		return n
	}
	var path func(*ir.Block) int
	path = func(b *ir.Block) (n int) {
		for _, s := range b.Stmts {
			widest := 0
			for _, arm := range s.Blocks {
				widest = max(widest, path(arm))
			}
			n += widest + size(s.Out)
		}
		return n
	}
	return min(1+(size(fn.Params)+path(fn.Body))/1024, 1<<14)
}

func (f *file) export(e Export) string {
	w, info, result := f.function(e.Entry), f.infos[e.Entry], e.Entry.Results[0]
	w.entry = true
	names, types := w.nameAll(e.Entry.Params), gotype.Strings(append(ir.Types(e.Entry.Params), result))
	for i, written := range e.Written {
		if written != "" {
			types[i] = written
		}
	}
	args := ""
	for _, name := range names {
		args += ", oathArg(" + name + ")"
	}
	rerun := func(panicked string) string {
		return fmt.Sprintf("oathRerun[%s](%s, &oathExact, %s, %d%s)", types[len(names)], panicked, f.Types.Ctors(append(ir.Types(e.Entry.Params), result)...), e.Exact, args)
	}
	var b strings.Builder
	typeParams, _ := gotype.ParamList(1<<e.TypeParams - 1)
	fmt.Fprintf(&b, "%sfunc %s%s(%s) (result %s, err error) {\n", e.Doc, e.Name, typeParams, declare(names, types[:len(names)]), types[len(names)])
	if len(e.Entry.Body.Stmts) == 1 && e.Entry.Body.Stmts[0].Op == ir.Retry {
		return b.String() + "return " + rerun("nil") + "\n}\n\n"
	}
	fmt.Fprintf(&b, "defer func() {\nif r := recover(); r != nil {\nresult, err = %s\n}\n}()\n", rerun("r"))
	body := w.body()
	if slices.Contains(support.Identifiers(body), "c") {
		b.WriteString("c := new(oathCall)\n")
	}
	if info.depth {
		b.WriteString("const depth = 0\n")
	}
	return b.String() + body + "}\n\n"
}
