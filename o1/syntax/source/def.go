package source

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/types"
)

// A writer spells one definition on one line.
type writer struct {
	vocabulary
	store  o1.Env
	finder *o1.CtorFinder // in store
	name   string
	terse  bool // see Result

	binderNames func(prop int) []string // may be nil

	words   []string // pieces of text; that of a binder is filled in at its first use
	problem string   // why the definition cannot be spelled

	self     *o1.Func
	typeVars []string
	unused   string // what a variable that is never used is called
	locals   []local
	bound    map[string]bool // the local names of this body or property
	suffixes map[string]int  // the last number tried after each stem

	natural  map[o1.Term]bool // see synthesizes
	literals map[o1.Term]literal
	sugar    map[string]ctorID // what the constructors of literals mean here
}

// A local is a variable in scope.
type local struct {
	word int    // the index of its binder in words
	stem string // what to call it; empty once it has its name
}

func (w *writer) write(words ...string) { w.words = append(w.words, words...) }

func (w *writer) def(d o1.Def, naming o1.Naming) {
	switch d := d.(type) {
	case *o1.Data:
		w.heading("data", d.TypeVars, naming)
		for i, fields := range d.Ctors {
			w.write(" (", symbolAt(naming.Ctors, i, "C"))
			for _, field := range fields {
				w.write(" ", w.typ(field))
			}
			w.write(")")
		}
	case *o1.Func:
		w.heading("defn", d.TypeVars, naming)
		w.function(d, naming)
	}
	w.write(")")
}

func (w *writer) heading(keyword string, typeVars int, naming o1.Naming) {
	w.newScope()
	w.unused = w.fresh("_")
	for i := range typeVars {
		w.typeVars = append(w.typeVars, w.fresh(symbolAt(naming.TypeVars, i, "t")))
	}
	w.write("(", keyword, " ", w.name, " [", strings.Join(w.typeVars, " "), "]")
}

func (w *writer) function(f *o1.Func, naming o1.Naming) {
	body := w.signature(f, naming)
	w.arg(body, checked)
	for i := range f.Props {
		w.prop(i, naming)
	}
}

// signature writes the parameters and the result type, and returns what is left of
// the body.
func (w *writer) signature(f *o1.Func, naming o1.Naming) o1.Term {
	w.self, w.natural, w.literals = f, map[o1.Term]bool{}, map[o1.Term]literal{}
	w.newScope()
	var params []o1.Type
	var names []string
	body, result := f.Body, f.Type
	for i := range naming.Params {
		lam, ok := body.(*o1.Lam)
		if !ok {
			break
		}
		params, names = append(params, lam.Param), append(names, symbolAt(naming.Params, i, "x"))
		body, result = lam.Body, result.(*o1.FunType).Cod // the gate has checked it
	}
	w.binders(params, names)
	w.write(" ", w.typ(result))
	return body
}

func (w *writer) prop(i int, naming o1.Naming) {
	w.newScope()
	w.write(" (prop ", symbolAt(naming.Props, i, "prop"))
	var names []string
	if w.binderNames != nil {
		given := w.binderNames(i)
		for k := range given {
			names = append(names, symbolAt(given, k, "x"))
		}
	}
	w.binders(w.self.Props[i].Binders, names)
	w.arg(w.self.Props[i].Body, checked)
	w.write(")")
}

// binders writes [(name Type) ...]. Those past the end of names get theirs
// from their types.
func (w *writer) binders(ts []o1.Type, names []string) {
	w.write(" [")
	for i, t := range ts {
		if i > 0 {
			w.write(" ")
		}
		w.write("(")
		w.locals = append(w.locals, w.binder(t))
		if i < len(names) && names[i] != w.unused {
			w.locals[len(w.locals)-1].stem = names[i]
			w.variable(0)
		}
		w.write(" ", w.typ(t), ")")
	}
	w.write("]")
}

// binder writes a variable's binder, which stays _ unless the variable is used.
func (w *writer) binder(t o1.Type) local {
	w.write(w.unused)
	return local{word: len(w.words) - 1, stem: w.stem(t)}
}

// variable returns the name of a de Bruijn index.
func (w *writer) variable(index int) string {
	v := &w.locals[len(w.locals)-1-index]
	if v.stem != "" {
		w.words[v.word], v.stem = w.fresh(v.stem), ""
	}
	return w.words[v.word]
}

func (w *writer) newScope() {
	w.locals, w.bound, w.suffixes = nil, map[string]bool{}, map[string]int{}
}

// fresh returns stem, with a number if it would hide another name or be hidden.
func (w *writer) fresh(stem string) string {
	name := stem
	for w.bound[name] || w.used[name] || name == w.name || name == w.unused || isKeyword(name) || syntax.IsTypeKeyword(name) || !syntax.IsSymbol(name) {
		w.suffixes[stem] = max(w.suffixes[stem], 1) + 1
		name = stem + strconv.Itoa(w.suffixes[stem])
		if !syntax.IsSymbol(name) {
			name = "x" + strconv.Itoa(w.suffixes[stem])
		}
	}
	w.bound[name] = true
	return name
}

func (w *writer) stem(t o1.Type) string {
	switch t := t.(type) {
	case o1.Basic:
		switch t {
		case o1.IntType:
			return "n"
		case o1.BoolType:
			return "b"
		case o1.RatType:
			return "q"
		}
	case *o1.FunType:
		return "f"
	case *o1.RecordType:
		return "r"
	case *o1.RecType:
		return "rest"
	case *o1.DataType:
		if w.defs[t.ID] == "List" {
			return "xs"
		}
		if initial, _ := utf8.DecodeRuneInString(w.defs[t.ID]); unicode.IsLetter(initial) {
			return string(unicode.ToLower(initial))
		}
	}
	return "x"
}

func (w *writer) typ(t o1.Type) string {
	w.checkFields(t)
	names := types.Names{Data: func(id o1.ID) string { return w.defs[id] }, Vars: w.typeVars, Rec: w.name}
	if syntax.IsTypeKeyword(w.name) && len(w.typeVars) == 0 {
		names.Rec = "(" + w.name + ")" // in parentheses a name can only be a datatype
	}
	return names.Format(t, syntax.MaxSourceBytes)
}

func (w *writer) checkFields(t o1.Type) {
	if record, ok := t.(*o1.RecordType); ok {
		for _, f := range record.Fields {
			w.field(f.Name)
		}
	}
	for _, part := range o1.TypeChildren(t) {
		w.checkFields(part)
	}
}

// field returns a field's name. It is part of the hash, so unlike other names
// it cannot be replaced.
func (w *writer) field(name string) string {
	if !syntax.IsSymbol(name) {
		w.problem = fmt.Sprintf("the record field %.100q does not read as one symbol", name)
	}
	return name
}
