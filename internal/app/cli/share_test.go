package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
)

// inFolder returns a function that runs a program in a new folder, which has a
// copy of the public store if published is set. The program must exit 0.
func inFolder(t *testing.T, published bool) (dir string, run func(program string, args ...string) string) {
	dir = t.TempDir()
	if published {
		if err := os.CopyFS(filepath.Join(dir, "codebase"), os.DirFS(testenv.Suite(t, "store"))); err != nil {
			t.Fatal(err)
		}
	}
	return dir, func(program string, args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "OATH_STORE=codebase", "OATH_CACHE=cache", "OATH_KEY=")
		var stderr bytes.Buffer
		cmd.Stderr = &stderr
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s %v: %v\n%s", program, args, err, &stderr)
		}
		return string(out)
	}
}

func TestCorpusProgramsRunBothWays(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/page" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, "café \x1b")
	}))
	defer server.Close()
	_, run := inFolder(t, true)
	run("oath", "build", "--allow-fetch", "main-echo", "main-fetch")
	for _, tt := range []struct {
		name string
		args []string
		want string
	}{
		{"main-echo", []string{"a", "bé"}, "a bé  [sorted by length]"},
		{"main-echo", []string{"--help", "x"}, "--help x  [unsorted]"},
		{"main-fetch", nil, "usage: main-fetch <url>"},
		{"main-fetch", []string{server.URL + "/page"}, "café \x1b"},
		{"main-fetch", []string{server.URL + "/missing"}, ""},
	} {
		direct := run("oath", append([]string{"run", "--allow-fetch", tt.name}, tt.args...)...)
		if built := run("./"+tt.name, tt.args...); direct != tt.want+"\n" || built != direct {
			t.Errorf("%s %q: run gives %q and the executable %q, want %q", tt.name, tt.args, direct, built, tt.want)
		}
	}
}

func TestImportFromAURLJournalsNoSecret(t *testing.T) {
	dir, export := inFolder(t, true)
	export("oath", "export", "sort")
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	to, run := inFolder(t, false)
	run("oath", "import", strings.Replace(server.URL, "//", "//me:secret@", 1)+"/sort.oathpkg?token=secret")
	if got := run("oath", "eval", "(sort (list 2 1))"); got != "(list 1 2) : (List Int)\n" {
		t.Errorf("got %s", got)
	}
	log := string(testenv.ReadFile(t, filepath.Join(to, "codebase", "log.jsonl")))
	if !strings.Contains(log, `"import:`+server.URL+`/sort.oathpkg"`) || strings.Contains(log, "secret") {
		t.Errorf("the journal is\n%s", log)
	}
}

func TestBundlesCrossToTheReferenceKernel(t *testing.T) {
	reference := os.Getenv("OATH_REFERENCE")
	if reference == "" {
		t.Skip("OATH_REFERENCE names no binary of the reference kernel")
	}
	dir, run := inFolder(t, true)
	run("oath", "export", "q-drop", "-o", "ours")
	run(reference, "export", "q-drop", "-o", "theirs")
	ours, theirs := filepath.Join(dir, "ours"), filepath.Join(dir, "theirs")
	if !bytes.Equal(testenv.ReadFile(t, ours), testenv.ReadFile(t, theirs)) {
		t.Error("the two kernels write different bundles")
	}
	_, here := inFolder(t, false)
	_, there := inFolder(t, false)
	here("oath", "import", theirs)
	there(reference, "import", ours)
	if a, b := here("oath", "ls"), there(reference, "ls"); a != b || !strings.Contains(a, "q-drop") {
		t.Errorf("ours lists\n%s\nand theirs\n%s", a, b)
	}

	// The reference kernel passes over certificates.
	here("oath", "prove", "length")
	here("oath", "export", "length", "-o", ours)
	if !bytes.Contains(testenv.ReadFile(t, ours), []byte(`"certificates"`)) {
		t.Error("the bundle has no certificates")
	}
	_, there = inFolder(t, false)
	there(reference, "import", ours)
	there(reference, "get", "length")
}

// The reference kernel's tools know "name" alone, and answer in text alone.
func TestReadingAnotherKernelsRegistry(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var call struct {
			Params struct {
				Name      string
				Arguments struct{ Name string }
			}
		}
		json.NewDecoder(r.Body).Decode(&call)
		fmt.Fprintf(w, `{"result":{"content":[{"text":"%s of %s"}]}}`, call.Params.Name, call.Params.Arguments.Name)
	}))
	defer server.Close()
	t.Setenv("OATH_TOKEN", "reader-0123456789")
	_, run := inFolder(t, false)
	for _, verb := range []string{"get", "dependents", "find", "log"} {
		if got, want := run("oath", verb, "sort", "--remote", server.URL), verb+" of sort\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
