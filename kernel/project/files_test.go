package project_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/kernel/std"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// inFolder makes files in a new folder, and moves there.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func mustLoad(t *testing.T, l *project.Loader, want string, paths ...string) *project.Project {
	t.Helper()
	p, err := l.Load(paths...)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, filepath.ToSlash(outline(p))); diff != "" {
		t.Errorf("%v: %s", paths, diff)
	}
	checkViews(t, p)
	return p
}

func constantNamed(name string) string { return "(defn " + name + " [] [] Int 1)" }

func TestWhichFilesAProjectHas(t *testing.T) {
	inFolder(t, map[string]string{
		"p/a.oath": constantNamed("a"), "p/a.proof": "", "p/sub/b.oath": constantNamed("b"), "p/sub/c.proof": "",
		"p/.git/x.oath": "(", "p/._a.oath": "(", "p/sub/testdata/x.oath": "(", "p/notes.txt": "(", "empty/notes.txt": "",
	})
	l := new(project.Loader)
	if p := mustLoad(t, l, "a b", "p/"); len(p.Proofs) != 2 || p.Dir != "p" {
		t.Errorf("got proofs %v in %s", p.Proofs, p.Dir)
	}
	mustLoad(t, l, "a b", "p", "./p/a.oath")
	for _, path := range []string{"p/a.oath", "p/a.proof"} {
		if p := mustLoad(t, l, "a", path); len(p.Proofs) != 1 || p.Dir != "p" {
			t.Errorf("%s: got proofs %v in %s", path, p.Proofs, p.Dir)
		}
	}
	l.Overlay = map[string][]byte{"p/a.oath": []byte(constantNamed("edited")), "p/new.oath": []byte(constantNamed("new")), "other.oath": []byte("(")}
	mustLoad(t, l, "edited new b", "p")
	if _, err := project.Load("missing"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing folder gives %v", err)
	}
	if _, err := project.Load("empty"); err == nil || err.Error() != "there is no .oath file in empty" {
		t.Errorf("a folder with no source gives %v", err)
	}
	if os.Symlink("nowhere", "p/lost.oath") == nil {
		mustLoad(t, new(project.Loader), "a b\np/lost.oath: no such file or directory", "p")
	}
}

// pack returns a bundle of the last definition of src.
func pack(t *testing.T, src string) string {
	t.Helper()
	mem := o1.NewMemory(nil)
	defs, err := syntax.Load(mem, std.Source()+src)
	if err != nil {
		t.Fatal(err)
	}
	root := defs[len(defs)-1]
	return packFrom(t, mem, root.Name, root.ID)
}

func packFrom(t *testing.T, env o1.Env, name string, id o1.ID) string {
	t.Helper()
	var out bytes.Buffer
	b, err := bundle.Pack(env, name, id)
	if err == nil {
		err = b.Write(&out)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestBundles(t *testing.T) {
	usd := pack(t, `(data Usd [] (Usd Int)) (defn rate [] [] Int 1) (defn dollars [] [(xs (List Int))] Usd (Usd (* rate (sum xs))))`)
	eur := pack(t, `(data Eur [] (Eur Int)) (defn rate [] [] Int 2) (defn spend [] [(e Eur)] Int rate)`)
	forged := o1.NewMemory(nil)
	id, _ := forged.Define("lie", &o1.Func{Type: o1.IntType, Body: &o1.Bool{}}, o1.Naming{})

	for _, tt := range []struct {
		name, source string
		deps         []string
		want         string
	}{
		{"names and standard types", "(defn f [] [] Int (match (dollars (list rate)) ((Usd n) n)))", []string{usd}, "f"},
		{"one shape in two bundles", "(defn f [] [] Int (spend (dollars (list 1))))", []string{usd, eur}, "\na.oath:1:26: expected Eur, got Usd"},
		{"a name with two meanings", "(defn f [] [] Int rate) (defn g [] [(rate Int)] Int rate)", []string{usd, eur},
			"g\na.oath:1:19: rate means one thing in deps/0.oathpkg and another in deps/1.oathpkg"},
		{"the project's own meaning", "(defn f [] [] Bool rate) (defn rate [] [] Bool true)", []string{usd, eur}, "rate f"},
		{"a root's name wins", "(defn f [] [] Bool rate)", []string{pack(t, "(defn rate [] [] Bool true)"), usd, eur}, "f"},
		{"a bundle's name wins over a standard one", "(defn f [] [] Bool abs)", []string{pack(t, "(defn abs [] [] Bool true)")}, "f"},
		{"Str under another name", `(defn f [] [] Int (size "a"))`, []string{pack(t, "(data Path [] (End) (Step Int Path)) (defn size [] [(p Path)] Int 1)")}, "f"},
		{"a cut bundle", "(defn f [] [] Int (spend (Eur 1)))", []string{usd[:700], eur}, "f\ndeps/0.oathpkg: bad bundle: \"root.json\": it is missing"},
		{"a bundle that fails the gate", "(defn f [] [] Int lie)", []string{packFrom(t, forged, "lie", id)},
			"\na.oath:1:19: unknown name lie\ndeps/0.oathpkg: bad bundle: lie: expected Int, got Bool"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			files := map[string]string{"a.oath": tt.source, "deps/acl.zip": ""}
			for i, dep := range tt.deps {
				files["deps/"+string(rune('0'+i))+".oathpkg"] = dep
			}
			inFolder(t, files)
			p := mustLoad(t, new(project.Loader), tt.want)
			if len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0].Error(), "acl.zip: not read") {
				t.Errorf("the warnings are %v", p.Warnings)
			}
		})
	}
}

func TestRoot(t *testing.T) {
	inFolder(t, map[string]string{
		"certs/server.cert": "", "plain/a.oath": "", "plain/sub/b.oath": "", "plain/gap/deep/c.oath": "", "plain/testdata/d.oath": "",
		"tested/certs/f.p.0123abcd.cert": "", "tested/src/a.oath": "", "using/deps/a.oathpkg": "", "using/gap/deep/a.oath": "",
	})
	for file, want := range map[string]string{
		"plain/a.oath": "plain", "plain/sub/b.oath": "plain", "plain/sub/new.proof": "plain", "plain/gap/deep/c.oath": "plain/gap/deep",
		"plain/testdata/d.oath": "plain/testdata", "plain/.a.oath": "plain/.a.oath", "tested/src/a.oath": "tested", "using/gap/deep/a.oath": "using",
	} {
		if got := filepath.ToSlash(project.Root(filepath.FromSlash(file))); got != want {
			t.Errorf("the root of %s is %s, want %s", file, got, want)
		}
	}
	if sub := filepath.Join("plain", "sub"); project.Root(filepath.Join(sub, "b.oath"), sub) != sub {
		t.Error("the search went above its ceiling")
	}
}
