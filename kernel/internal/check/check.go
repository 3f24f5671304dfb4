// Package check finds all the mistakes of some source in one pass, and stores nothing.
package check

import (
	"context"
	"errors"
	"slices"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel/internal/admit"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
)

// A Result is what a check found.
type Result struct {
	// Reports has the definitions that were tested, and those with a mistake.
	Reports []examine.Report `json:"reports"`
	// Errors has every mistake, in the order of the source.
	Errors []*syntax.Error `json:"errors"`
	// Skipped has the definitions that another's mistake kept from being tested.
	Skipped []Skipped `json:"skipped,omitempty"`
	// Warnings are those about a file as a whole.
	Warnings []*syntax.Error `json:"warnings,omitempty"`
	// Truncated says that checking stopped early, after too many mistakes.
	Truncated bool `json:"truncated,omitempty"`
}

// A Skipped is a definition with no mistake of its own, as far as can be told.
type Skipped struct {
	Name  string `json:"name"`
	Needs string `json:"needs"` // the definition whose mistake is in the way
}

// maxErrors is how many mistakes end a check.
const maxErrors = 200

// Sources examines each form of sources as a put would, and goes on past mistakes.
func Sources(ctx context.Context, x *examine.Examiner, sources ...examine.Source) (*Result, error) {
	c := &review{
		examiner: x, env: &shorthand.Env{Env: x.Env()}, Result: Result{Reports: []examine.Report{}, Errors: []*syntax.Error{}},
		missing: map[string]string{}, untested: map[o1.ID]string{},
	}
	for _, src := range sources {
		if err := c.source(ctx, src); err != nil {
			return nil, err
		}
	}
	return &c.Result, nil
}

// A review remembers what its mistakes have left unusable. Both
// maps give the name of the definition at fault.
type review struct {
	examiner *examine.Examiner
	env      *shorthand.Env
	Result
	missing  map[string]string // names that should be defined by now, and are not
	untested map[o1.ID]string  // what can be typechecked against, but not run
}

func (c *review) source(ctx context.Context, src examine.Source) error {
	file, damaged, err := syntax.Salvage(src.File, src.Text)
	if unreadable, ok := errors.AsType[*syntax.Error](err); ok {
		c.Errors = append(c.Errors, unreadable)
		return nil
	}
	c.Warnings = append(c.Warnings, file.Warnings...)
	for i, f := range file.Forms {
		if len(c.Errors) >= maxErrors {
			c.Truncated = true
			break
		}
		switch {
		case damaged[f] != nil:
			_, standIn := c.env.Diagnose(file, f)
			c.reject(f, []*syntax.Error{damaged[f]})
			err = c.substitute(f, standIn, f.Name())
		case i > 0 && f.Kind != syntax.List && file.Forms[i-1].Defines() == nil:
			// A run of stray words, such as another language's comment, is one mistake.
		default:
			err = c.definition(ctx, file, f)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *review) definition(ctx context.Context, file *syntax.File, f *syntax.Form) error {
	err := c.env.Declare(file, f)
	if shorthand.IsAlias(f) {
		return c.alias(f, err)
	}
	def, err := c.env.Elaborate(file, f)
	if refusal, ok := errors.AsType[*syntax.Error](err); ok {
		return c.diagnose(file, f, refusal)
	} else if err != nil {
		return err
	}
	for _, dep := range o1.Deps(def.Def) {
		if culprit, ok := c.untested[dep]; ok {
			c.Skipped = append(c.Skipped, Skipped{Name: def.Name, Needs: culprit})
			return c.defineUntested(f, def.Def, def.Naming, culprit)
		}
	}
	before, _ := c.env.Meta(def.ID) // nil if it is new
	examined, err := c.examiner.Examine(ctx, def)
	if refusal, ok := errors.AsType[*syntax.Error](err); ok {
		c.reject(f, []*syntax.Error{refusal})
		return c.defineUntested(f, def.Def, def.Naming, def.Name)
	} else if err != nil {
		return err
	}
	if before != nil {
		if ctor, moved := admit.Moved(before.Naming(def.Name).Ctors, def.Naming.Ctors); moved {
			examined.Warn(nil, "%s has the hash of a stored datatype, with %s in another place", def.Name, ctor).
				Hint = "a put is blocked unless it also has every definition that uses these constructors"
		}
	}
	examined.Shrink(ctx, c.examiner.Shrinker())
	c.Reports = append(c.Reports, examined.Report(examined.Meta))
	c.defined(f)
	delete(c.untested, def.ID)
	return ctx.Err()
}

// alias reports what is wrong with an alias, if anything, unless that is another's mistake.
func (c *review) alias(f *syntax.Form, err error) error {
	mistake, failed := errors.AsType[*syntax.Error](err)
	if !failed {
		c.defined(f)
		return err
	}
	culprit, inherited := c.missing[mistake.Unknown]
	if !inherited {
		culprit, c.Errors = f.Name(), append(c.Errors, mistake)
	}
	c.missing[f.Name()] = culprit
	return nil
}

// diagnose reports the mistakes that are f's own. first is the one that put
// would give.
func (c *review) diagnose(file *syntax.File, f *syntax.Form, first *syntax.Error) error {
	mistakes, standIn := c.env.Diagnose(file, f)
	if len(mistakes) == 0 {
		mistakes = append(mistakes, first) // a limit on the finished object
	}
	stale := c.staleMention(f)
	culprit := stale
	mistakes = slices.DeleteFunc(mistakes, func(e *syntax.Error) bool {
		if needs, ok := c.missing[e.Unknown]; ok {
			culprit = needs
			return true
		}
		return e.Stage == syntax.Gate && stale != ""
	})
	if len(mistakes) > 0 {
		culprit = f.Name()
		c.reject(f, mistakes)
	} else {
		c.Skipped = append(c.Skipped, Skipped{Name: f.Name(), Needs: culprit})
	}
	return c.substitute(f, standIn, culprit)
}

// staleMention returns the culprit of a missing name in f that still means an
// earlier definition, against which f's types say nothing. It is "" if none.
func (c *review) staleMention(f *syntax.Form) string {
	if culprit, ok := c.missing[f.Text]; ok && f.Kind == syntax.Atom {
		if _, err := c.env.Resolve(f.Text); err == nil {
			return culprit
		}
	}
	for _, item := range f.Items {
		if culprit := c.staleMention(item); culprit != "" {
			return culprit
		}
	}
	return ""
}

func (c *review) reject(f *syntax.Form, mistakes []*syntax.Error) {
	c.Errors = append(c.Errors, mistakes...)
	if f.Defines() == nil || shorthand.IsAlias(f) {
		return
	}
	kind := journal.KindFunc
	if f.Head() == "data" {
		kind = journal.KindData
	}
	c.Reports = append(c.Reports, examine.Report{Name: f.Name(), Kind: kind, Status: journal.Rejected, Error: mistakes[0].Message})
}

// substitute gives f's name to its stand-in, or notes that its names are missing.
func (c *review) substitute(f *syntax.Form, standIn *o1.Func, culprit string) error {
	if standIn != nil {
		return c.defineUntested(f, standIn, o1.Naming{}, culprit)
	}
	for _, name := range f.Defines() {
		c.missing[name] = culprit
	}
	if old, err := c.env.Resolve(f.Name()); err == nil && f.Defines() != nil {
		c.untested[old] = culprit
	}
	return nil
}

func (c *review) defineUntested(f *syntax.Form, def o1.Def, naming o1.Naming, culprit string) error {
	id, err := c.examiner.Assume(f.Name(), def, naming)
	c.untested[id] = culprit
	c.defined(f)
	return err
}

func (c *review) defined(f *syntax.Form) {
	for _, name := range f.Defines() {
		delete(c.missing, name)
	}
}
