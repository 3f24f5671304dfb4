package syntax

import (
	"cmp"
	"errors"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/types"
)

// maxMistakes bounds what is reported of one form.
const maxMistakes = 20

// hole is the index of a variable, or type variable, that stands for a form
// with a mistake. The gate refuses it as malformed, which no source can cause.
const hole = -1

// Diagnose returns every mistake that it can find in a top-level form, in the
// order of the source, where [Elaborate] stops at the first.
//
// If the form is a function whose signature is sound, standIn has that type and
// never returns. Defining it lets the form's callers be checked.
func Diagnose(env o1.Env, file *File, form *Form) (mistakes []*Error, standIn *o1.Func) {
	e := newElaborator(env, file, form)
	e.tolerant = true
	var draft o1.Def
	if err := e.run(func() { draft = e.topLevel(form) }); err != nil {
		e.mistakes = append(e.mistakes, err)
	} else {
		e.diagnoseTypes(draft)
	}
	// One curly quote or no-break space garbles all that follows it.
	for range suspects(form) {
		e.mistakes = e.mistakes[:min(1, len(e.mistakes))]
		break
	}
	slices.SortStableFunc(e.mistakes, func(a, b *Error) int { return cmp.Compare(a.span.Start, b.span.Start) })
	return e.mistakes, e.standIn()
}

// tolerate elaborates f with step. After a mistake it returns instead.
func tolerate[T any](e *elaborator, f *Form, step func(*Form) T, instead T) (result T) {
	depth := e.depth
	defer func() {
		if !e.tolerant {
			return
		}
		switch r := recover().(type) {
		case nil:
		case *Error:
			// A limit, a failed lookup or the last mistake ends the form.
			e.tolerant = r.Err == nil && len(e.mistakes) < maxMistakes-1
			if !e.tolerant {
				panic(r)
			}
			e.mistakes, e.depth, result = append(e.mistakes, e.complete(r)), depth, instead
		default:
			panic(r)
		}
	}()
	return step(f)
}

// diagnoseTypes adds the gate's refusals, but for those that only repeat
// another mistake.
func (e *elaborator) diagnoseTypes(draft o1.Def) {
	type complaint struct {
		whole   o1.Term
		message string
	}
	wholes, seen := map[o1.Term]o1.Term{}, map[complaint]bool{}
	for _, root := range roots(draft) {
		groupParts(wholes, root, root)
	}
	for _, cause := range types.Diagnose(e.env, draft, maxMistakes) {
		var at o1.Term
		if refusal, ok := errors.AsType[*types.Error](cause); ok {
			if v, ok := refusal.Term.(*o1.Var); refusal.Code == types.Malformed || ok && v.Index == hole {
				continue
			}
			at = refusal.Term
		}
		err := e.gateError(cause)
		err.Kind = draft.Kind()
		if c := (complaint{wholes[at], err.Message}); !seen[c] {
			seen[c], e.mistakes = true, append(e.mistakes, err)
		}
	}
}

// groupParts maps each term within t to the outermost term whose expected type
// it shares or fills in: one wrong annotation fails every branch of a match, and
// every element of a list, in the same way.
func groupParts(wholes map[o1.Term]o1.Term, t, whole o1.Term) {
	wholes[t] = whole
	for i, kid := range o1.Children(t) {
		within := kid
		switch t.(type) {
		case *o1.Lam, *o1.Ctor:
			within = whole
		case *o1.If, *o1.Match, *o1.Let:
			if i > 0 {
				within = whole
			}
		}
		groupParts(wholes, kid, within)
	}
}

func (e *elaborator) standIn() *o1.Func {
	if e.signature == nil {
		return nil
	}
	self := &o1.Self{}
	for i := range e.signature.TypeVars {
		self.TypeArgs = append(self.TypeArgs, o1.TypeVar(i))
	}
	return &o1.Func{TypeVars: e.signature.TypeVars, Type: e.signature.Type, Body: self}
}
