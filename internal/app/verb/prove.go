package verb

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
)

func init() {
	add(&Verb{
		Name: "prove", Usage: "NAME|FILE... | --all", Group: Check, Page: "proofs", Effect: Records, Store: AnyStore, Search: true, Farm: true,
		Summary: "Prove properties for all inputs, with Z3",
		Doc: `Prove puts any files, proves dependencies first, and prints each result once those
before it have settled. Each property is proven, falsified, refuted, faults,
real-witness, open, unproven, unsupported or aborted. A file NAME.proof beside
NAME.oath guides the proofs.

It exits 1 on an error or an abort, 2 if a property has a counterexample, and 4 if
one is left unproven. After --timeout or Ctrl-C, what has settled is kept and the
rest is open.`,
		Example: "oath prove sort.oath\noath prove --all --effort quick --timeout 1m",
		Tool:    "Prove a stored function's properties for all inputs, with Z3; dependencies go first. Only proven is a proof. falsified, refuted and faults come with a counterexample to fix. open means no answer: call explain, then add a lemma or a hint.",
		Run:     Runs(prove),
	}, &Verb{
		Name: "hint", Usage: "NAME [PROPERTY [DEFINITION.PROPERTY...]]", Group: Check, Page: "proofs", Effect: Records,
		Summary: "Offer a proof a lemma from another definition",
		Doc: `A proof gets the proven properties of the functions that it mentions. A hint adds
another, once that is proven. It can help a true property, and never a false one.
With no lemma, hint lists the function's hints. A property is a name or an index.`,
		Example: "oath hint sort idempotent is-sorted.tail-of-sorted\noath hint --clear sort idempotent",
		Tool:    "Offer the proof of one property a proven property of another function as a lemma, then prove again. With no lemmas it lists the hints.",
		Run:     Runs(hint),
	}, &Verb{
		Name: "explain", Usage: "NAME... | --all", Group: Check, Page: "proofs", Remote: (*Call).ask, ProjectFlag: true,
		Summary: "Show the evidence behind a definition's verdicts",
		Doc: `Explain shows the tests, the analyses, each proof's certificate, and the assurance of
the weakest dependency. For an open property it shows the case that failed, and
lemmas that might serve as hints. It reads the store and proves nothing.`,
		Example: "oath explain reverse",
		Tool:    "Show the evidence behind a definition's verdicts. For a property that prove left open it shows the case that got stuck and lemmas to offer with hint. It proves nothing.",
		Run: Runs(func(c *Call, in selection) Result {
			results, err := c.Kernel.Explain(c.functions(in))
			return each(results, err, render.Explanations)
		}),
	})
}

func prove(c *Call, in struct {
	selection
	effort
	timed
	SpecOnly bool   `help:"use only the strategies of the specification"`
	Prop     string `value:"name" help:"prove only the property with this name or index"`

	Suggest bool `arg:"command" help:"print the skeleton of a proof for each property that stays open"`

	// Only a command puts files, so only it has a submitter.
	Submits `arg:"command"`
}) Result {
	return in.within(c, func(ctx context.Context) Result {
		sel := in.selected()
		opts := kernel.ProveOptions{Effort: in.Effort, Prop: in.Prop, SpecOnly: in.SpecOnly, ReadOnly: c.readOnly(), InFlight: c.inFlight()}
		if t := c.Terminal; t != nil {
			// A put is not cut short by the timeout: there would be nothing to report on.
			t.Show(c.putFiles(&sel, &opts, in.Submits))
			if t.Exit == Failed {
				return Result{}
			}
			opts.Afresh, opts.Suggest = t.Recheck, in.Suggest
		}
		return c.prove(ctx, sel, opts)
	})
}

// putFiles puts the names of sel that are files, and selects their functions in
// their place. It gives opts the proof files beside them. Its result is only advice: stdout is for the proofs.
func (c *Call) putFiles(sel *kernel.Selection, opts *kernel.ProveOptions, submits Submits) Result {
	snap, err := c.Kernel.Snapshot()
	if err != nil {
		return Fail(err)
	}
	var files []string
	var folder string
	sel.Names = slices.DeleteFunc(sel.Names, func(arg string) bool {
		_, unbound := snap.Resolve(arg)
		info, err := os.Stat(arg)
		if unbound != nil && err == nil && info.IsDir() {
			folder = arg
		}
		isFile := unbound != nil && (arg == "-" || strings.HasSuffix(arg, ".oath") || err == nil && !info.IsDir())
		if isFile {
			files = append(files, arg)
		}
		return isFile
	})
	if folder != "" {
		return Fail(useTest(folder))
	}
	if len(files) == 0 {
		return Fail(c.requireStore())
	}
	sources, err := c.Terminal.sources(files...)
	if err != nil {
		return Fail(err)
	}
	opts.Sources = sources
	opts.Proofs, err = c.proofsBeside(files)
	if err != nil {
		return Fail(err)
	}
	by, err := submits.Submitter(c)
	if err != nil {
		return Fail(err)
	}
	result, err := c.Kernel.Put(c.Context, kernel.PutRequest{Sources: sources, Submitter: by})
	sel.Names = append(sel.Names, result.Functions()...)
	refused := slices.DeleteFunc(slices.Clone(result.Reports), kernel.PutReport.Bound)
	r := Result{Advice: render.Put(refused) + render.PutAdvice(result), Err: err}
	r.Exit.raiseForPuts(result.Reports...)
	return r
}

func (c *Call) prove(ctx context.Context, sel kernel.Selection, opts kernel.ProveOptions) Result {
	step, stop := c.Progress("proving")
	defer stop()
	opts.OnProgress = step
	if c.streams() {
		opts.OnResult = func(p kernel.Proving) {
			// Suggestions have stdout to themselves, so that it can be added to a file.
			if opts.Suggest {
				c.Terminal.Advise(render.Proving(p))
			} else {
				c.Terminal.Show(Result{Text: render.Proving(p)})
			}
		}
	}
	var guidance kernel.Guidance
	opts.OnGuidance = func(g kernel.Guidance) { guidance = g }
	results, err := c.Kernel.Prove(ctx, sel, opts)
	for _, mistake := range guidance.Errors {
		err = errors.Join(err, mistake)
	}
	r := each(results, err, render.Provings)
	switch suggestions, outcomes := strings.Join(guidance.Suggestions, "\n"), render.Outcomes(guidance.Outcomes); {
	case !c.streams():
		r.Advice = outcomes + suggestions
	case opts.Suggest:
		r.Text, r.Advice = suggestions, outcomes
	default:
		r.Text = outcomes
	}
	for _, o := range guidance.Outcomes {
		r.Exit.raiseForOutcome(o)
		r.Exit.raiseIf(o.Verdict != smt.Proven && o.Prop.Def.IsZero() && !opts.SpecOnly, Unproven)
	}
	for _, p := range results {
		r.Exit.raiseForProofs(p.Props)
	}
	return r
}

func hint(c *Call, in struct {
	Name   string   `arg:"operand,required" help:"the function whose proof needs help"`
	Prop   string   `arg:"operand" help:"the name or index of its property"`
	Lemmas []string `arg:"operand" help:"properties of other functions, each as DEFINITION.PROPERTY"`
	Clear  bool     `help:"remove the given hints, or else all of them"`
}) Result {
	if c.readOnly() && (in.Clear || len(in.Lemmas) > 0) {
		return Fail(c.Refusal)
	}
	req := kernel.HintRequest{Name: in.Name, Prop: in.Prop, Lemmas: in.Lemmas, Remove: in.Clear}
	if !c.Local {
		req.Caller = &c.As
	}
	hints, err := c.Kernel.Hint(c.Context, req)
	return One(hints, err, render.Hints)
}
