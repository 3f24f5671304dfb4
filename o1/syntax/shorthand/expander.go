package shorthand

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// Expanding a form may take this much work, counted in about the bytes of the
// text that is read and written. Patterns and aliases can ask for an amount that
// is exponential in their own size.
const (
	baseWork    = 1 << 20
	workPerByte = 8
)

// maxMistakes bounds what is reported of one form.
const maxMistakes = 20

// An expander rewrites one form. It returns the parts that hold no shorthand as
// they are, and so leaves a form of the wrong shape for the elaborator to refuse.
// What it makes has the span of the text that it stands for.
type expander struct {
	env     o1.Env // with the names that hiddenNames has made up
	aliases map[string]o1.Type
	file    *syntax.File
	form    *syntax.Form
	ctors   o1.CtorFinder

	typeVars  []string
	isTypeVar map[string]bool
	dataName  string          // the datatype being defined, if any
	selfName  string          // the function being defined, if any
	self      func() *o1.Func // its signature, or nil if that has a mistake
	scope

	types  map[*syntax.Form]o1.Type // of expansions, where that is known
	hidden *syntax.Error            // the first thing that had to be given a made-up name

	work               int
	mistakes, warnings []*syntax.Error
}

func (e *Env) expander(file *syntax.File, form *syntax.Form) *expander {
	return &expander{env: e.Env, aliases: e.Aliases, file: file, form: form, ctors: o1.CtorFinder{Env: e.Env}}
}

// A stop is the panic that ends an expansion early.
type stop struct{}

// run expands the form with step. It returns nil if it had to give up.
func (x *expander) run(step func(*syntax.Form) *syntax.Form) *syntax.Form {
	defer func() {
		if r := recover(); r != nil && r != (stop{}) {
			panic(r)
		}
	}()
	return step(x.form)
}

// abort ends the expansion for a limit, or a lookup that failed.
func (x *expander) abort(at *syntax.Form, cause error, hint string) {
	err := x.errorf(at, "%v", cause)
	err.Err, err.Hint = cause, hint
	x.mistakes = append(x.mistakes, err)
	panic(stop{})
}

func (x *expander) spend(at *syntax.Form, work int) {
	limit := baseWork + workPerByte*int(x.form.End-x.form.Start)
	x.work += work
	if x.work > limit {
		x.abort(at, &o1.LimitError{What: "the expansion of this shorthand", Max: int64(limit), Unit: "bytes"},
			"an arm is written out for each case that it covers, and an alias at each use; move a part into a function or a datatype")
	}
}

// found reports whether a lookup made for the form at succeeded.
func (x *expander) found(at *syntax.Form, err error) bool {
	if err != nil && !errors.Is(err, o1.ErrNotFound) {
		x.abort(at, err, "")
	}
	return err == nil
}

func (x *expander) errorf(at *syntax.Form, format string, args ...any) *syntax.Error {
	err := x.file.Errorf(at.Span, format, args...)
	err.Stage = syntax.Elaboration
	return err
}

// holeName stands where a mistake has been reported. No source can write it,
// since it starts with a bracket.
const holeName = "(mistake"

func hole(at *syntax.Form) *syntax.Form { return atom(at, holeName) }

// isAboutHole reports whether the elaborator is only refusing a hole.
func isAboutHole(err *syntax.Error) bool { return strings.Contains(err.Message, holeName) }

// fail notes a mistake at a form, and returns a hole to stand for it.
func (x *expander) fail(at *syntax.Form, hint, format string, args ...any) *syntax.Form {
	err := x.errorf(at, format, args...)
	err.Hint = hint
	x.note(err)
	return hole(at)
}

func (x *expander) note(err error) {
	mistake := asMistake(err)
	known := func(other *syntax.Error) bool {
		return other.Span() == mistake.Span() && other.Message == mistake.Message
	}
	x.spend(x.form, len(mistake.Source))
	if isAboutHole(mistake) || slices.ContainsFunc(x.mistakes, known) {
		return
	}
	x.mistakes = append(x.mistakes, mistake)
	if len(x.mistakes) == maxMistakes {
		panic(stop{})
	}
}

// quote returns the text of f for a message, or "..." if it is too long.
func (x *expander) quote(f *syntax.Form) string {
	const long = 100
	s := x.file.Source(f.Span)
	if len(s) > long || strings.Contains(s, "\n") {
		return "..."
	}
	return s
}

func atom(at *syntax.Form, text string) *syntax.Form {
	return &syntax.Form{Span: at.Span, Kind: syntax.Atom, Text: text}
}

func group(at *syntax.Form, kind syntax.Kind, items ...*syntax.Form) *syntax.Form {
	return &syntax.Form{Span: at.Span, Kind: kind, Items: items}
}

// call makes (head args...).
func call(at *syntax.Form, head string, args ...*syntax.Form) *syntax.Form {
	return group(at, syntax.List, append([]*syntax.Form{atom(at, head)}, args...)...)
}

// rewrite returns f with step applied to each item, or f itself if none changes.
func rewrite(f *syntax.Form, step func(i int, item *syntax.Form) *syntax.Form) *syntax.Form {
	out := f
	for i, item := range f.Items {
		next := step(i, item)
		if next == item {
			continue
		}
		if out == f {
			out = group(f, f.Kind, slices.Clone(f.Items)...)
		}
		out.Items[i] = next
	}
	return out
}

// replace returns f with other items, or f itself if they are the same.
func replace(f *syntax.Form, items ...*syntax.Form) *syntax.Form {
	return rewrite(f, func(i int, _ *syntax.Form) *syntax.Form { return items[i] })
}

func isName(f *syntax.Form) bool { return f.Kind == syntax.Atom && syntax.IsSymbol(f.Text) }

func isBool(f *syntax.Form) bool {
	return f.Kind == syntax.Atom && (f.Text == "true" || f.Text == "false")
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
