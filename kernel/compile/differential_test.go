package compile

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/fixtures/programs"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/kernel/internal/boundary"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/kernel/std"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

var (
	programCount = flag.Int("programs", 60, "how many generated programs to compare with the evaluator")
	firstSeed    = flag.Int("first", 0, "the seed of the first of them")
	keepIn       = flag.String("keep", "", "a folder in which to leave the generated modules")
)

// newModule returns an empty Go module.
func newModule(t *testing.T) string {
	dir := t.TempDir()
	if *keepIn != "" {
		dir = filepath.Join(*keepIn, strings.ReplaceAll(t.Name(), "/", "-"))
	}
	write(t, filepath.Join(dir, "go.mod"), "module generated\n\ngo 1.22\n")
	return dir
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A batch is functions from many sources, to compile as one package.
type batch struct {
	*testing.T
	env     *o1.Memory
	exports []*function
	seen    map[o1.ID]bool
}

func newBatch(t *testing.T) *batch {
	return &batch{T: t, env: o1.NewMemory(nil), seen: map[o1.ID]bool{}}
}

// add takes the named definitions of env. Each property becomes a function too,
// as properties are where functions meet.
func (b *batch) add(env o1.Env, names []string) {
	roots := make([]o1.ID, len(names))
	for i, name := range names {
		var err error
		roots[i], err = env.Resolve(name)
		must(b.T, err)
	}
	cone, err := o1.Cone(env, roots...)
	must(b.T, err)
	for _, id := range cone {
		def, _ := env.Def(id)
		meta, _ := env.Meta(id)
		b.define(id, meta.Name, def, meta.Naming(meta.Name))
		f, _ := def.(*o1.Func)
		for i := 0; f != nil && i < len(f.Props); i++ {
			claim := &o1.Func{Type: o1.Arrow(f.Props[i].Binders, o1.BoolType), Body: withSelf(f.Props[i].Body, id)}
			for j := len(f.Props[i].Binders) - 1; j >= 0; j-- {
				claim.Body = &o1.Lam{Param: f.Props[i].Binders[j], Body: claim.Body}
			}
			claimID, err := o1.Hash(claim)
			must(b.T, err)
			b.define(claimID, meta.Name+"-"+meta.PropName(i), claim, o1.Naming{})
		}
	}
}

func (b *batch) define(id o1.ID, name string, def o1.Def, naming o1.Naming) {
	if b.seen[id] {
		return
	}
	b.seen[id] = true
	if data, ok := def.(*o1.Data); !ok || boundary.Classify(data, naming.Ctors) < boundary.List {
		name = fmt.Sprint(name, "-n", len(b.seen), "x")
	}
	meta := &o1.Meta{}
	meta.Rename(name, naming)
	b.env.SetDef(id, def)
	b.env.SetMeta(id, meta)
	b.env.Bind(name, id)
	if f, ok := def.(*o1.Func); ok {
		b.exports = append(b.exports, (&Source{env: b.env}).printed(name, id, f, naming))
	}
}

func withSelf(t o1.Term, id o1.ID) o1.Term {
	if self, ok := t.(*o1.Self); ok {
		return &o1.Ref{ID: id, TypeArgs: self.TypeArgs}
	}
	var kids []o1.Term
	for _, kid := range o1.Children(t) {
		kids = append(kids, withSelf(kid, id))
	}
	return o1.Rebuild(t, kids)
}

func (b *batch) addSource(src string) {
	env := o1.NewMemory(nil)
	defs, err := syntax.Load(env, src)
	must(b.T, err)
	var names []string
	for _, d := range defs {
		names = append(names, d.Name)
	}
	b.add(env, names)
}

func (b *batch) addProject(paths ...string) {
	p, err := project.Load(paths...)
	must(b.T, err)
	must(b.T, p.Err())
	var names []string
	for _, d := range p.Definitions {
		names = append(names, d.Name)
	}
	b.add(p.Nominal, names)
}

// agree compiles the batch, and runs go vet and the generated tests.
func (b *batch) agree(opts Options) {
	dir := newModule(b.T)
	opts.Package = "generated"
	pkg, err := generate(b.Context(), &Source{env: b.env}, b.exports, opts)
	must(b.T, err)
	must(b.T, pkg.Write(dir, false))
	cases := strings.Count(string(pkg.Files[testFile]), "\n\t\t{`[")
	if cases < len(b.exports) {
		b.Fatalf("only %d cases for %d functions", cases, len(b.exports))
	}
	b.Logf("%d functions, %d cases", len(b.exports), cases)
	testenv.Run(b.T, dir, nil, "go", "test", "-vet=all", "-gcflags=-N -l", "-run=^TestOath")
}

func TestCorporaAgreeWithTheEvaluator(t *testing.T) {
	concat := func(paths []string) (src string) {
		for _, path := range paths {
			src += string(testenv.ReadFile(t, path)) + "\n"
		}
		return src
	}
	t.Run("ours", func(t *testing.T) {
		b, dir := newBatch(t), filepath.Join(testenv.Root(t), "fixtures", "suite", "corpus")
		b.addSource(std.Source())
		var paths []string
		for _, name := range strings.Fields(concat([]string{filepath.Join(dir, "order.txt")})) {
			paths = append(paths, filepath.Join(dir, name))
		}
		b.addSource(concat(paths))
		b.agree(Options{cases: 24})
	})
	t.Run("public", func(t *testing.T) {
		b := newBatch(t)
		b.addSource(concat(append(testenv.CorpusFiles(t, "corpus"), testenv.CorpusFiles(t, "later")...)))
		b.agree(Options{cases: 24})
	})
	t.Run("programs", func(t *testing.T) {
		b := newBatch(t)
		b.addProject(testenv.Shared(t, "programs"))
		b.agree(Options{cases: 40})
	})
}

// The project in testdata/shapes has the shapes that each optimisation looks
// for, and near misses of them.
func TestOptimisationsAgreeWithTheEvaluator(t *testing.T) {
	for name, opts := range map[string]Options{"int64": {cases: 100}, "big": {cases: 16, BigInt: true}} {
		t.Run(name, func(t *testing.T) {
			b := newBatch(t)
			b.addProject("testdata/shapes")
			b.agree(opts)
		})
	}
}

func TestGeneratedProgramsAgreeWithTheEvaluator(t *testing.T) {
	const perPackage = 250
	generator := programs.WellTyped(programs.Options{})
	for first, end := *firstSeed, *firstSeed+*programCount; first < end; first += perPackage {
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			b := newBatch(t)
			for seed := first; seed < min(first+perPackage, end); seed++ {
				b.addSource(generator.Example(seed).Source())
			}
			b.agree(Options{cases: 12, BigInt: first/perPackage%8 == 7})
		})
	}
}
