//go:build unix

package z3_test

import (
	"archive/zip"
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/z3"
)

// archiveOf returns a release named "rel" whose Z3 is the given shell script.
func archiveOf(t *testing.T, script string) []byte {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for name, content := range map[string]string{"rel/bin/z3": "#!/bin/sh\n" + script, "rel/bin/libz3.a": "not needed"} {
		f, err := w.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		io.WriteString(f, content)
	}
	w.Close()
	return b.Bytes()
}

// mirrorOf serves archive as /z3/rel.zip.
func mirrorOf(t *testing.T, archive []byte) *httptest.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("/z3/rel.zip", func(w http.ResponseWriter, _ *http.Request) { w.Write(archive) })
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server
}

func wantInstall(t *testing.T, installed string, wantFetched bool) {
	t.Helper()
	if path, fetched, err := z3.Install(t.Context(), io.Discard); path != installed || fetched != wantFetched {
		t.Fatalf("got %q, %v, %v; want %q, %v", path, fetched, err, installed, wantFetched)
	}
}

func wantNoInstall(t *testing.T, cause string) {
	t.Helper()
	var log strings.Builder
	_, _, err := z3.Install(t.Context(), &log)
	if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(log.String()+err.Error(), "secret") {
		t.Errorf("got %v after %q, want an error with %q and no password", err, &log, cause)
	}
	if path, err := z3.Find(); err == nil {
		t.Errorf("a failed install left %s", path)
	}
}

func TestInstallFromTheReleaseArchive(t *testing.T) {
	_, installed := bareMachine(t)
	archive := archiveOf(t, fakeZ3(smt.PinnedVersion, ":"))
	z3.PinRelease(t, "rel", archive)
	ran := filepath.Join(t.TempDir(), "ran")
	tampered, closed := mirrorOf(t, archiveOf(t, ": >"+ran)), mirrorOf(t, nil)
	closed.Close()
	for mirror, cause := range map[string]string{
		tampered.URL + "/z3": "not the pinned",
		strings.Replace(tampered.URL, "//", "//me:secret@", 1): "404",
		closed.URL:  "refused",
		"me:secret": "not a URL",
		"off":       "is off",
	} {
		t.Setenv("OATH_Z3_MIRROR", mirror)
		wantNoInstall(t, cause)
	}
	if _, err := os.Stat(ran); err == nil {
		t.Error("a program from an archive with another digest was run")
	}

	t.Setenv("OATH_Z3_MIRROR", mirrorOf(t, archive).URL+"/z3/")
	wantInstall(t, installed, true)
	wantInstall(t, installed, false)
}

func TestInstallFromConda(t *testing.T) {
	bin, installed := bareMachine(t)
	archive := archiveOf(t, "echo 'version GLIBC_2.38 not found' >&2; exit 1")
	z3.PinRelease(t, "rel", archive)
	t.Setenv("OATH_Z3_MIRROR", mirrorOf(t, archive).URL+"/z3")
	wantNoInstall(t, "GLIBC_2.38")
	wantNoInstall(t, "none of micromamba, mamba and conda")

	conda := writeProgram(t, filepath.Join(bin, "conda"), `echo "$@" >>"$0.args"; mkdir -p "$5/bin"; cp "$0.z3" "$5/bin/z3"`)
	writeProgram(t, conda+".z3", fakeZ3("4.8.12", ":"))
	wantNoInstall(t, "4.8.12")

	writeProgram(t, installed, "exit 1") // a damaged copy is replaced
	writeProgram(t, conda+".z3", fakeZ3(smt.PinnedVersion, ":"))
	wantInstall(t, installed, true)
	wantInstall(t, installed, false)
	args := strings.Join(words(conda+".args"), " ")
	if n := strings.Count(args, "--override-channels --channel conda-forge libz3=4.16.0"); n != 2 {
		t.Errorf("the installer was run as %q", args)
	}
}

// Go reads the proxy variables once, so the install has a process of its own.
// The mirror's name is reserved, and only the proxy can answer for it.
func TestInstallThroughAProxy(t *testing.T) {
	archive := archiveOf(t, fakeZ3(smt.PinnedVersion, ":"))
	if os.Getenv("OATH_Z3_MIRROR") == "http://mirror.invalid/z3" {
		_, installed := bareMachine(t)
		archive, _ := os.ReadFile(os.Getenv("ARCHIVE"))
		z3.PinRelease(t, "rel", archive)
		wantInstall(t, installed, true)
		return
	}
	file := filepath.Join(t.TempDir(), "rel.zip")
	if err := os.WriteFile(file, archive, 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(os.Args[0], "-test.run=^TestInstallThroughAProxy$", "-test.v")
	cmd.Env = []string{"OATH_Z3_MIRROR=http://mirror.invalid/z3", "HTTP_PROXY=" + mirrorOf(t, archive).URL, "ARCHIVE=" + file}
	if out, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(out, []byte("--- PASS")) {
		t.Errorf("%v\n%s", err, out)
	}
}
