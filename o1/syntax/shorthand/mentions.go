package shorthand

import "github.com/oath/oath/o1/syntax"

// A Role says what a name can mean where it stands.
type Role uint8

// The roles.
const (
	Value       Role = iota // a variable, a constructor or a function
	Constructor             // at the head of a pattern, or where it is defined
	Type                    // a type variable, an alias or a datatype
)

// A Mention is one use of a name, or the place that defines or binds it.
type Mention struct {
	Name string
	Role Role
	// Form is the atom. For the constructors that a literal stands for, it is
	// the literal.
	Form *syntax.Form
	// Binder is the atom that binds a variable or type variable, which may be
	// Form itself. It is nil for any other name.
	Binder *syntax.Form
	// Defines is set for the name of the top-level form, and of its constructors.
	Defines bool
}

// Mentions lists the names in a top-level form, without elaborating it. It
// takes what it can from a form with mistakes. defined reports whether a word
// of shorthand, such as with, is the name of a definition.
func Mentions(form *syntax.Form, defined func(word string) bool) []Mention {
	const bytesPerMention = 8 // in typical source
	w := &walker{defined: defined, variables: map[string][]*syntax.Form{}, mentions: make([]Mention, 0, min(256, (form.End-form.Start)/bytesPerMention))}
	w.topLevel(form)
	return w.mentions
}

type walker struct {
	defined   func(string) bool
	mentions  []Mention
	typeVars  map[string]*syntax.Form
	variables map[string][]*syntax.Form
	bound     []string // the variables in scope, innermost last
}

func (w *walker) define(f *syntax.Form, role Role) {
	if f.Kind == syntax.Atom {
		w.mentions = append(w.mentions, Mention{Name: f.Text, Role: role, Form: f, Defines: true})
	}
}

func (w *walker) topLevel(f *syntax.Form) {
	if len(f.Items) < 2 {
		return
	}
	switch f.Head() {
	case "type":
		w.define(f.Items[1], Type)
		w.types(f.Items[2:])
	case "data":
		w.define(f.Items[1], Type)
		for _, item := range f.Items[2:] {
			if item.Kind == syntax.Brack {
				w.declareTypeVars(item)
			} else if item.Head() != "" {
				w.define(item.Items[0], Constructor)
				w.types(item.Items[1:])
			}
		}
	case "defn":
		w.define(f.Items[1], Value)
		if isDefn(f) {
			w.defn(f)
		}
	}
}

func (w *walker) defn(f *syntax.Form) {
	w.declareTypeVars(f.Items[2])
	w.binders(f.Items[3])
	for i, item := range f.Items[4:] {
		switch {
		case i == 0:
			w.typ(item)
		case i == 1:
			w.term(item)
			w.typeVars = nil
		case item.Head() == "prop" && len(item.Items) > 2:
			w.unbind(0)
			w.binders(item.Items[2])
			w.terms(item.Items[3:])
		}
	}
}

func (w *walker) declareTypeVars(f *syntax.Form) {
	w.typeVars = map[string]*syntax.Form{}
	for _, v := range f.Items {
		if w.typeVars[v.Text] == nil {
			w.typeVars[v.Text] = v
		}
		w.typ(v)
	}
}

func (w *walker) types(forms []*syntax.Form) {
	for _, f := range forms {
		w.typ(f)
	}
}

func (w *walker) typ(f *syntax.Form) {
	switch {
	case f.Kind == syntax.Atom && !syntax.IsTypeKeyword(f.Text):
		w.mentions = append(w.mentions, Mention{Name: f.Text, Role: Type, Form: f, Binder: w.typeVars[f.Text]})
	case f.Kind == syntax.Brace:
		for i := 1; i < len(f.Items); i += 2 {
			w.typ(f.Items[i])
		}
	case f.Head() != "" && !syntax.IsTypeKeyword(f.Head()):
		w.mentions = append(w.mentions, Mention{Name: f.Head(), Role: Type, Form: f.Items[0]})
		w.types(f.Items[1:])
	default:
		w.types(f.Items)
	}
}

func (w *walker) bind(f *syntax.Form) {
	if f.Kind == syntax.Atom {
		w.variables[f.Text], w.bound = append(w.variables[f.Text], f), append(w.bound, f.Text)
		w.value(f)
	}
}

// unbind leaves only the outermost n variables in scope.
func (w *walker) unbind(n int) {
	for _, name := range w.bound[n:] {
		w.variables[name] = w.variables[name][:len(w.variables[name])-1]
	}
	w.bound = w.bound[:n]
}

// binders reads the (name Type) or (name Type value) forms in f.
func (w *walker) binders(f *syntax.Form) {
	for _, binder := range f.Items {
		w.binder(binder)
	}
}

func (w *walker) binder(f *syntax.Form) {
	if len(f.Items) >= 2 {
		w.typ(f.Items[1])
		w.terms(f.Items[2:])
		w.bind(f.Items[0])
	}
}

func (w *walker) value(f *syntax.Form) {
	m := Mention{Name: f.Text, Role: Value, Form: f}
	if binders := w.variables[f.Text]; len(binders) > 0 {
		m.Binder = binders[len(binders)-1]
	}
	w.mentions = append(w.mentions, m)
}

func (w *walker) literal(f *syntax.Form, ctors ...string) {
	for _, name := range ctors {
		w.mentions = append(w.mentions, Mention{Name: name, Role: Constructor, Form: f})
	}
}

func (w *walker) terms(forms []*syntax.Form) {
	for _, f := range forms {
		w.term(f)
	}
}

// values reads the second of each pair of a field and its value.
func (w *walker) values(pairs []*syntax.Form) {
	for i := 1; i < len(pairs); i += 2 {
		w.term(pairs[i])
	}
}

func (w *walker) term(f *syntax.Form) {
	switch {
	case f.Kind == syntax.String:
		w.literal(f, "SNil", "SCons")
	case f.Kind == syntax.Brace:
		w.values(f.Items)
	case f.Kind == syntax.Brack:
		w.types(f.Items)
	case isName(f) && !isBool(f):
		w.value(f)
	case len(f.Items) > 0:
		outer := len(w.bound)
		w.compound(f, f.Items[1:])
		w.unbind(outer)
	}
}

func (w *walker) compound(f *syntax.Form, args []*syntax.Form) {
	head := f.Head()
	isWord := (head == "cond" || head == "with") && len(w.variables[head]) == 0 && !w.defined(head)
	switch {
	case head == "list":
		w.literal(f, "Nil", "Cons")
		w.terms(args)
	case len(args) == 0 && syntax.IsKeyword(head):
	case head == "let" && args[0].Kind == syntax.List:
		w.binder(args[0])
		w.terms(args[1:])
	case head == "fn" || head == "let":
		w.binders(args[0])
		w.terms(args[1:])
	case head == ".":
		w.term(args[0])
	case head == "match":
		w.term(args[0])
		w.arms(args[1:])
	case syntax.IsKeyword(head):
		w.terms(args)
	case isWord && head == "cond":
		for _, clause := range args {
			w.terms(clause.Items)
		}
	case isWord && len(args) > 0:
		w.term(args[0])
		w.values(args[1:])
	case isBool(f.Items[0]): // at the head of a list it is a name
		w.value(f.Items[0])
		w.terms(args)
	default:
		w.terms(f.Items)
	}
}

func (w *walker) arms(arms []*syntax.Form) {
	for _, arm := range arms {
		if outer := len(w.bound); len(arm.Items) > 0 {
			w.pattern(arm.Items[0])
			w.terms(arm.Items[1:])
			w.unbind(outer)
		}
	}
}

func (w *walker) pattern(f *syntax.Form) {
	switch {
	case f.Kind == syntax.String:
		w.literal(f, "SNil", "SCons")
	case isName(f) && !isBool(f) && f.Text != "_":
		w.bind(f)
	case f.Head() != "":
		if f.Head() == "list" {
			w.literal(f, "Nil", "Cons")
		}
		w.literal(f.Items[0], f.Head())
		for _, field := range f.Items[1:] {
			w.pattern(field)
		}
	}
}
