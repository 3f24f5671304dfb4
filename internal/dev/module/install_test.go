package module_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/smt/z3"
)

func solverEnv(t *testing.T) []string {
	path, err := z3.Find()
	if err != nil {
		testenv.Missing(t, "%v", err)
	}
	return []string{"OATH_Z3=" + path, "OATH_CACHE=" + t.TempDir(), "OATH_STORE=", "OATH_KEY=", "OATH_REGISTRY=", "OATH_FARM="}
}

// offline is an environment in which the go command takes dependencies from those
// that are already downloaded.
func offline(t *testing.T) []string {
	root := testenv.Root(t)
	testenv.Run(t, root, nil, "go", "mod", "download")
	cache := strings.TrimSpace(testenv.Run(t, root, nil, "go", "env", "GOMODCACHE"))
	return []string{"GOPROXY=file://" + filepath.ToSlash(filepath.Join(cache, "cache", "download")), "GOSUMDB=off"}
}

// doesTheMainJob uses the commands in bin, in a folder with no file of the repository.
func doesTheMainJob(t *testing.T, bin string) {
	dir, env := t.TempDir(), solverEnv(t)
	write(t, filepath.Join(dir, "corpus", "order.txt"), []byte("twice.oath\n"))
	write(t, filepath.Join(dir, "corpus", "twice.oath"), []byte(`(defn twice [] [(n Int)] Int (+ n n) (prop even [(n Int)] (== (% (twice n) 2) 0)))`))
	for _, step := range []struct{ command, want string }{
		{"oath prove corpus/twice.oath", "proven: 1/1"},
		{"oath log", "accepted"},
		{"oath fixtures fixtures", ""},
		{"oath-conform .", "no differences"},
		{"oath-conform --skip proofs,scores", "no differences"},
		{"oath audit --profile strict", "PASS"},
		{"oath init", "standard library"},
		{"oath report -o report.html", ""},
		{"oath new demo", "wrote"},
		{"oath test demo", "ok: 4 proven"},
		{"oath test --frozen demo", "ok: 4 proven"},
		{"oath compile demo -o demo --package main", ""},
		{"oath compile demo -o demo --package main --check", ""},
	} {
		words := strings.Fields(step.command)
		if out := testenv.Run(t, dir, env, filepath.Join(bin, words[0]), words[1:]...); !strings.Contains(out, step.want) {
			t.Errorf("%s printed\n%s", step.command, out)
		}
	}
}

func TestGoInstallFromAGitURL(t *testing.T) {
	repo, bin := copySource(t), t.TempDir()
	env := append(offline(t),
		"GOBIN="+bin, "GOMODCACHE="+t.TempDir(), "GOPRIVATE="+module, "GOFLAGS="+os.Getenv("GOFLAGS")+" -modcacherw",
		// The module's URL leads to the copy, and git may speak to nothing else.
		"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://"+filepath.ToSlash(repo)+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module)
	for _, command := range []string{"init -q", "add -Af", "-c user.name=test -c user.email=test@example.com commit -qm source", "tag v0.0.1"} {
		testenv.Run(t, repo, env, "git", strings.Fields(command)...)
	}
	testenv.Run(t, t.TempDir(), env, "go", "install", module+"/cmd/...@v0.0.1")
	if out := testenv.Run(t, bin, nil, filepath.Join(bin, "oath"), "version"); !strings.Contains(out, "v0.0.1") {
		t.Errorf("the installed command has the version\n%s", out)
	}
	doesTheMainJob(t, bin)
}

func TestAPackageFromDist(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the package is unpacked with tar")
	}
	out, name := t.TempDir(), "oath-"+runtime.GOOS+"-"+runtime.GOARCH
	testenv.Run(t, testenv.Root(t), nil, "go", "run", "./internal/dev/dist", "-o", out, "-platforms", runtime.GOOS+"/"+runtime.GOARCH)
	want := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(testenv.ReadFile(t, filepath.Join(out, name+".tar.gz"))), name)
	if got := string(testenv.ReadFile(t, filepath.Join(out, "SHA256SUMS"))); got != want {
		t.Errorf("SHA256SUMS is %q, want %q", got, want)
	}
	testenv.Run(t, out, nil, "tar", "xzf", name+".tar.gz")
	testenv.Run(t, filepath.Join(out, name), nil, testenv.Program(t, "bash"), "-ec", "source completions/oath.bash; complete -p oath; ls docs/tutorial.md")
	doesTheMainJob(t, filepath.Join(out, name))
}
