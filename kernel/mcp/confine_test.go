package mcp

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/smt/z3"
)

// private stands in the files that no tool may show.
const private = "private-word"

func (a agent) link(name, target string) {
	err := os.Symlink(filepath.FromSlash(target), a.path(name))
	if err != nil {
		a.Skip("this machine makes no links:", err)
	}
}

// refused checks that a call fails or reports a mistake, shows nothing private, and
// changes no file.
func (a agent) refused(tool string, arguments args, wants ...string) {
	a.Helper()
	before := a.snapshot()
	shown, structured := a.call(tool, arguments, wants...)
	if strings.Contains(shown+structured, private) || !strings.HasPrefix(shown, "failed: ") && !strings.Contains(structured, `"ok":false`) {
		a.Errorf("%s %v: %s", tool, arguments, shown)
	}
	if diff := cmp.Diff(before, a.snapshot()); diff != "" {
		a.Errorf("%s %v changed files:\n%s", tool, arguments, diff)
	}
}

func (a agent) refusesToChange(path string) {
	a.Helper()
	a.refused("write_file", args{"path": path, "text": "; lost", "replace": true})
	a.refused("edit_file", args{"path": path, "new": "; lost"})
}

func TestOnlySourceIsReadOrWritten(t *testing.T) {
	paths := []string{"../b.oath", "sub/../../b.oath", ".env", "main.go", ".git/b.oath", "testdata/b.oath", "certs/b.cert", "folder.oath/b"}
	files := map[string]string{}
	for _, path := range paths {
		files[path] = private
	}
	a := newAgent(t, nil, files)
	for _, path := range append(paths, a.path("../b.oath"), "", ".", "folder.oath") {
		a.refused("read_file", args{"path": path})
		a.refusesToChange(path)
	}
	a.link("main.oath", "main.go")
	a.link("git", ".git")
	a.refusesToChange("main.oath")
	a.refusesToChange("git/b.oath")
}

func TestNoLinkLeadsOutOfTheProject(t *testing.T) {
	const spare = "b.01234567.cert" // which a test would remove
	solver := z3test.Solver(t)
	for _, tt := range []struct{ link, target string }{
		{"b.oath", "../out/b.oath"}, {"b.proof", "../out/b.oath"}, {"b.oath", "../out/absent.oath"}, {"certs", "../out"}, {"deps", "../out"},
	} {
		for _, absolute := range []bool{false, true} {
			a := newAgent(t, solver, map[string]string{"a.oath": double, "../out/b.oath": "(defn " + private + " [] [] Int zz)", "../out/" + private: "", "../out/" + spare: ""})
			if absolute {
				tt.target = a.path(tt.target)
			}
			a.link(tt.link, tt.target)
			a.refused("test", patient(args{"frozen": tt.link != "certs"}), tt.link+": ", "escapes")
			path := tt.link
			if filepath.Ext(path) == "" {
				path += "/b.oath"
			}
			a.refused("read_file", args{"path": path})
			a.refusesToChange(path)
			if shown, _ := a.call("list_files", args{"defines": private}); shown != "ok: no files\n" {
				t.Errorf("%v: %s", tt, shown)
			}
		}
	}
}

func TestACertificateIsNotWrittenThroughALink(t *testing.T) {
	a := newAgent(t, z3test.Solver(t), map[string]string{"a.oath": double, "main.go": private})
	a.call("test", patient(args{}), "certs/ has 1 new")
	before := a.snapshot()
	certs, _ := filepath.Glob(a.path("certs/*"))
	must(t, os.Remove(certs[0]))
	a.link("certs/"+filepath.Base(certs[0]), "../main.go")
	a.call("test", patient(args{}), "certs/ has 1 new")
	if !maps.Equal(before, a.snapshot()) {
		t.Errorf("main.go has %q", a.onDisk("main.go"))
	}
}

func TestCompileStaysInTheProjectAndSparesOtherFiles(t *testing.T) {
	a := newAgent(t, nil, map[string]string{"a.oath": double, "../out/b.go": "package secret"})
	a.link("linked", "../out")
	for _, folder := range []string{"..", "../out", "../new", "linked", "linked/new", a.path("../out")} {
		a.refused("compile", args{"output": folder, "package": "p"}, "escapes")
	}
	a.refused("compile", args{"output": ".."}, "not a relative path within the project")
	must(t, os.Mkdir(a.path("p"), 0o777))
	a.link("p/b.go", "../../out/b.go")
	a.call("compile", args{"output": "p"}, "ok: compiled package p ")
	a.call("compile", args{"output": "p", "int": "big"}, "ok: ")

	written, _ := filepath.Glob(a.path("p/oath*.go"))
	must(t, os.WriteFile(written[0], []byte("package p // mine"), 0o666))
	a.refused("compile", args{"output": "p"}, "left as it is")
	a.refused("compile", args{"output": "p", "force": true}, "force")
}

func TestNoResultSaysWhereTheSolverIs(t *testing.T) {
	t.Setenv("OATH_Z3", filepath.Join(t.TempDir(), private))
	pool := z3.NewPool(z3.Options{})
	defer pool.Close()
	newAgent(t, pool, map[string]string{"a.oath": double}).refused("test", nil, "the server cannot start Z3")
}

func TestOnlyALocalClientHasTheProjectsTools(t *testing.T) {
	const list, unknown = `{"id":2,"method":"tools/list"}`, `failed: error: unknown tool`
	f := newFixture(t, nil)
	contains(t, "with no project", f.script(t, callOf(1, "list_files", nil))[0].String(), unknown)

	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "a.oath"), []byte(double), 0o666))
	f.Server = New(f.kernel, Options{Project: dir})
	answers := f.script(t, callOf(1, "list_files", nil), callOf(2, "put", args{"source": double}))
	contains(t, "on a stream", answers[0].String(), "ok: a.oath")
	contains(t, "on a stream", answers[1].String(), unknown)

	url := f.listen(t, team())
	contains(t, "over HTTP", post(t, url, callOf(1, "list_files", nil), bearing(writerToken)), unknown)
	contains(t, "over HTTP", post(t, url, callOf(1, "eval", args{"expr": "(double 1)"}), bearing(writerToken)), "failed: ")
	if listed := post(t, url, list, bearing(writerToken)); strings.Contains(listed, `"list_files"`) || !strings.Contains(listed, `"eval"`) {
		t.Errorf("a registry lists %.300s", listed)
	}
}
