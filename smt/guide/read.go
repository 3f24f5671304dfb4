package guide

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
	"github.com/oath/oath/smt/internal/trusted/claim"
)

// A Source is the bytes of one proof file.
type Source struct {
	Path string
	Text []byte
}

// A Program is what proof files are about.
type Program struct {
	Env *shorthand.Env
	// Library, if set, picks the names that the author did not choose, such as those
	// of the standard library. A ghost may take one of those, and no other.
	Library func(name string) bool
	// Lemmas, if set, returns the proof files of a library if they offer a lemma of a
	// name, and else nil. Its proof is for [prover.Request]'s Library to give.
	Lemmas func(name string) *Guide
}

// A Guide is some proof files, which share their names. It does not change.
type Guide struct {
	// Errors are the mistakes in them. Each costs only its own form, and the forms
	// that use that one.
	Errors []*syntax.Error

	program Program
	env     *shorthand.Env // the program, its ghosts, and a predicate for each claim
	memory  *o1.Memory     // that of env
	items   []*item        // each after those that it uses
	claims  map[string]*statement
	// witnesses are inputs that get past the guards of a property.
	witnesses map[o1.PropRef][][]o1.Term
}

// A Kind says which form an [Outcome] is about.
type Kind string

// The kinds.
const (
	Lemma       Kind = "lemma"
	Proof       Kind = "proof"
	Termination Kind = "terminates"
	Tested      Kind = "tested"
)

// An item is one form that there is something to decide about.
type item struct {
	kind Kind
	name string
	file *syntax.File
	form *syntax.Form

	*statement              // nil for a termination argument
	function   o1.ID        // that a termination argument is about
	scope      syntax.Scope // the binders, or the function's parameters
	body       *step
	measure    []*syntax.Expr
	measureAt  *syntax.Form
	uses       []*use
	reason     string
	broken     bool // it has a mistake, which has been reported
}

// A statement is a claim that a step can use: a lemma, or a property of the program.
type statement struct {
	label string
	claim claim.Claim
	ref   o1.PropRef // if it is a property
	by    *item      // the form that states, guides or excuses it, if any
}

// A topForm is a top-level form with its file.
type topForm struct {
	file *syntax.File
	*syntax.Form
}

// Read reads proof files. It proves nothing, and changes nothing in the program.
func Read(program Program, sources ...Source) *Guide {
	g := &Guide{program: program, memory: o1.NewMemory(program.Env), claims: map[string]*statement{}, witnesses: map[o1.PropRef][][]o1.Term{}}
	g.env = &shorthand.Env{Env: g.memory, Aliases: maps.Clone(program.Env.Aliases)}
	var ghosts, witnesses []topForm
	var items []*item
	for _, source := range sources {
		file, damaged, err := syntax.Salvage(source.Path, source.Text)
		if g.failed(err) {
			continue
		}
		for _, form := range file.Forms {
			switch kind := Kind(form.Head()); {
			case damaged[form] != nil:
				g.failed(damaged[form])
			case kind == "defn" || kind == "data" || shorthand.IsAlias(form):
				ghosts = append(ghosts, topForm{file, form})
			case kind == Lemma || kind == Proof || kind == Termination || kind == Tested:
				items = append(items, &item{kind: kind, name: form.Name(), file: file, form: form})
			case kind == "witness":
				witnesses = append(witnesses, topForm{file, form})
			default:
				g.failed(hinted(file.Errorf(form.Span, "this is no form of a proof file"), "write lemma, proof, terminates, tested, witness, defn or data"))
			}
		}
	}
	g.defineGhosts(ghosts)
	for _, it := range items {
		it.broken = g.failed(g.declare(it))
	}
	for _, it := range items {
		it.broken = it.broken || g.failed(g.elaborate(it))
	}
	for _, form := range witnesses {
		g.failed(g.readWitness(form))
	}
	g.order(items)
	slices.SortStableFunc(g.Errors, func(a, b *syntax.Error) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	return g
}

// Subjects returns the properties that sound proof and tested forms name.
func (g *Guide) Subjects() (refs []o1.PropRef) {
	for _, it := range g.items {
		if it.kind == Proof || it.kind == Tested {
			refs = append(refs, it.ref)
		}
	}
	return refs
}

// Terminating returns the functions that sound terminates forms name.
func (g *Guide) Terminating() (functions []o1.ID) {
	for _, it := range g.items {
		if it.kind == Termination {
			functions = append(functions, it.function)
		}
	}
	return functions
}

// failed records an error, and reports whether there was one.
func (g *Guide) failed(err error) bool {
	if err == nil {
		return false
	}
	mistake, ok := errors.AsType[*syntax.Error](err)
	if !ok {
		mistake = &syntax.Error{Message: err.Error(), Err: err}
	}
	g.Errors = append(g.Errors, mistake)
	return true
}

func hinted(err *syntax.Error, hint string) *syntax.Error {
	err.Hint = hint
	return err
}

// order puts each sound item after those that it uses, and refuses a circle.
// Termination arguments come as early as that allows, as any proof may need one.
func (g *Guide) order(items []*item) {
	done := map[*item]bool{}
	var path []*item
	var visit func(it *item)
	visit = func(it *item) {
		if done[it] {
			return
		}
		path = append(path, it)
		for _, u := range it.uses {
			switch i := slices.Index(path, u.claim.by); {
			case u.claim.by == nil || u.claim.by == it:
			case i < 0:
				visit(u.claim.by)
			case !it.broken:
				var names []string
				for _, member := range path[i:] {
					names = append(names, member.name)
				}
				it.broken = g.failed(it.file.Errorf(u.form.Span, "these rest on each other in a circle: %s, %s", strings.Join(names, ", "), names[0]))
			}
		}
		path, done[it] = path[:len(path)-1], true
		if !it.broken {
			g.items = append(g.items, it)
		}
	}
	for _, first := range []bool{true, false} {
		for _, it := range items {
			if (it.kind == Termination) == first {
				visit(it)
			}
		}
	}
}
