package verb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/cache"
	"github.com/oath/oath/smt/cvc5"
	"github.com/oath/oath/smt/guide"
)

func init() {
	add(&Verb{
		Name: "new", Usage: "DIR", Group: Projects, Page: "projects", Store: NoStore,
		Summary: "Start a project, with a Go caller and a CI workflow",
		Example: "oath new demo",
		Run: Runs(func(_ *Call, in struct {
			Dir string `arg:"operand,required"`
		}) Result {
			files, err := project.New(in.Dir)
			return One(files, err, func(files []string) string {
				return render.Each(files, "", func(file string) string { return "wrote " + text.Safe(file) + "\n" }) +
					"next: oath test " + text.ShellWord(in.Dir) + "\n"
			})
		}),
	}, &Verb{
		Name: "test", Usage: "[DIR|FILE...]", Group: Projects, Page: "projects", Store: NoStore, Project: true, Effect: Writes, Search: true, Farm: true,
		Summary: "Typecheck, test and prove a folder of source, and keep the proofs in certs/",
		Doc: `Test needs no store. It replays the certificates in certs/, explores and proves each
property that has none, and brings certs/ up to date. Commit that folder.

It exits 0 only if every property and lemma is proven, or is marked tested in a proof
file. Otherwise it exits 1 on a mistake, 2 on a counterexample, and 4 on something
unproven.`,
		Example: "oath test\noath test --run 'refund\\.' --watch\noath test --suggest >> sort.proof\noath test --frozen --format junit > report.xml",
		Tool:    "Typecheck, test and prove the project's .oath and .proof files, and update certs/. Run it after each edit. It gives the totals and what needs attention, the gravest first, each at its place in the source. By default it stops after 45 seconds and keeps what it has proven, so call it again to go on.",
		Run:     RunsWith(testArgs{Format: "text"}, testProject),
	})
}

type testArgs struct {
	Paths  []string `arg:"operand,command"`
	Frozen bool     `help:"replay certs/ on the pinned solver, search for no proof, and write nothing"`
	Run    string   `value:"regexp" help:"only the properties whose function.property matches"`
	effort
	timed
	secondSolver
	Suggest bool   `arg:"command" help:"print the skeleton of a proof for each property that stays open, and the report on stderr"`
	Watch   bool   `arg:"command" help:"test again each time a file is saved, until interrupted"`
	Format  string `arg:"command" value:"form" enum:"text json junit sarif" help:"the form of the report"`
}

// A tester tests one project, again and again if it is watched.
type tester struct {
	*Call
	testArgs
	loader project.Loader
	opts   project.TestOptions
	second *cvc5.SecondOpinion
}

func testProject(c *Call, in testArgs) Result {
	t := &tester{Call: c, testArgs: in}
	if err := t.configure(); err != nil {
		return Fail(err)
	}
	if c.Project != nil {
		t.opts.Cache, t.opts.Steps, t.Timeout = &c.Project.Checked, &c.Project.Steps, cmp.Or(t.Timeout, toolTimeout)
		return t.test(c.loadSome())
	}
	if !in.Watch {
		return t.test(t.loader.Load(t.Paths...))
	}
	return watch(c, func() ([]project.Source, error) { return project.Sources(t.Paths...) }, func([]project.Source, error) Result {
		return t.test(t.loader.Load(t.Paths...))
	})
}

func (t *tester) configure() (err error) {
	t.opts = project.TestOptions{Frozen: t.Frozen, Effort: t.Effort, Workers: t.inFlight(), Steps: new(guide.Memo)}
	if t.Run != "" {
		pattern, err := regexp.Compile(t.Run)
		if err != nil {
			return fmt.Errorf("--run: %w", err)
		}
		t.opts.Only = pattern.MatchString
	}
	switch {
	case t.Suggest && (t.Frozen || t.Format != "text" || t.Terminal.JSON):
		return errors.New("--suggest searches, and prints a proof file, so it does not go with --frozen, --json or --format")
	case t.Format == "json":
		t.Terminal.JSON = true
	case t.Format != "text" && t.Terminal.JSON:
		return fmt.Errorf("--json and --format %s are two reports; ask for one", t.Format)
	}

	local := t.Checker()
	if t.Terminal != nil && !t.Frozen {
		t.opts.Solver, err = t.Terminal.Solver()
		dir, _ := cache.DefaultDir() // with none, nothing is remembered
		t.opts.CacheDir, t.opts.Workers = string(dir), t.inFlight()
	}
	t.opts.Solver = cmp.Or(t.opts.Solver, local)
	if t.SecondSolver && err == nil {
		t.second, err = cvc5.New(t.Context, local)
		t.opts.Checker = t.second
	}
	return err
}

func (t *tester) test(p *project.Project, err error) Result {
	if err != nil {
		return Fail(err)
	}
	return t.within(t.Call, func(ctx context.Context) Result {
		step, stop := t.Progress("proving")
		defer stop()
		t.opts.OnProgress = step
		result, err := p.Test(ctx, t.opts)
		r := t.report(result)
		if r.Err == nil {
			r.Err = err
		}
		if t.Suggest && r.Err == nil {
			r.Advice += r.Text // stdout can then be added to a proof file
			r.Text, r.Err = t.skeletons(ctx, p, result)
		}
		if t.Run != "" && len(result.Functions)+len(result.Guidance)+len(result.Errors) == 0 {
			r.Err = errors.Join(r.Err, fmt.Errorf("no property matches %s", t.Run))
		}
		return r
	})
}

// A propertyName is a function's name and that of one of its properties.
type propertyName struct{ function, property string }

// unguided returns the open properties about which no proof file says anything.
func unguided(result *project.Result) (names []propertyName) {
	for _, f := range result.Functions {
		for _, p := range f.Props {
			isItsProof := func(o *guide.Outcome) bool { return o.Kind == guide.Proof && o.Name == f.Name+"."+p.Name }
			if p.Verdict == smt.Open && p.Excused == nil && !slices.ContainsFunc(result.Guidance, isItsProof) {
				names = append(names, propertyName{f.Name, p.Name})
			}
		}
	}
	return names
}

func (t *tester) skeletons(ctx context.Context, p *project.Project, result *project.Result) (string, error) {
	skeletons, err := eachOf(unguided(result), func(n propertyName) (string, error) {
		return p.Suggest(ctx, result.Ledger, t.opts.Solver, n.function, n.property)
	})
	return strings.Join(skeletons, "\n"), err
}

func (t *tester) report(result *project.Result) Result {
	r := Result{Value: result.Functions, Advice: render.TestAdvice(result)}
	switch {
	case t.Project != nil:
		r = briefly(render.BriefOf(result), result)
	case t.Format == "junit":
		r.Text, r.Err = render.TestJUnit(result)
	case t.Format == "sarif":
		r.Text, r.Err = render.TestSARIF(result)
	case t.Terminal != nil && t.Terminal.JSON:
		r.Advice += render.FailedGuidance(result)
	default:
		r.Text = render.Test(result)
		if !t.Frozen && !t.Suggest && len(unguided(result)) > 0 {
			r.Advice += "hint: --suggest shows where an open proof is stuck, and `oath guide guiding-proofs` how to finish it\n"
		}
	}
	if t.second != nil {
		r.Advice += t.second.Tally().String() + "\n"
		r.Exit.raiseIf(t.second.Tally().Refuted > 0, Failed)
	}

	r.Exit.raiseIf(len(result.Errors) > 0, Failed)
	var verdicts []kernel.PropVerdict
	for _, f := range result.Functions {
		for _, p := range slices.DeleteFunc(slices.Clone(f.Props), project.Property.OK) {
			verdicts = append(verdicts, p.PropVerdict)
		}
	}
	for _, o := range result.Unproven() {
		verdicts = append(verdicts, kernel.PropVerdict{Verdict: o.Verdict})
	}
	r.Exit.raiseForProofs(verdicts)
	r.Exit.raiseIf(!result.OK(), Unproven)
	return r
}
