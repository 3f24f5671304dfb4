package cli_test

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// registry is the transcript command that serves a store on a free port of
// loopback until the script ends, and sets $URL.
func registry(ts *testscript.TestScript, _ bool, args []string) {
	cmd := exec.Command("oath", append([]string{"serve", "--http", "0"}, args...)...)
	cmd.Dir = ts.MkAbs(".")
	cmd.Env = []string{"OATH_Z3=" + ts.Getenv("OATH_Z3"), "OATH_CACHE=" + ts.Getenv("OATH_CACHE")}
	stderr, err := cmd.StderrPipe()
	ts.Check(err)
	ts.Check(cmd.Start())
	ts.Defer(func() { cmd.Process.Kill(); cmd.Wait() })

	log := bufio.NewReader(stderr)
	first, _ := log.ReadBytes('\n')
	var listening struct{ URL string }
	if json.Unmarshal(first, &listening); !strings.HasPrefix(listening.URL, "http://127.0.0.1:") {
		ts.Fatalf("the registry did not start on loopback: %s", first)
	}
	go io.Copy(io.Discard, log)
	ts.Setenv("URL", listening.URL)
}

// canned is the transcript command that answers every request with a file, and
// sets $URL.
func canned(ts *testscript.TestScript, _ bool, args []string) {
	reply, err := os.ReadFile(ts.MkAbs(args[0]))
	ts.Check(err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Write(reply) }))
	ts.Defer(server.Close)
	ts.Setenv("URL", server.URL)
}

// asLocal is the transcript command that runs a verb on the store in ./theirs and
// through $URL, as text and as JSON, and requires the same of both.
func asLocal(ts *testscript.TestScript, _ bool, args []string) {
	run := func(flags ...string) (stdout string, ok bool) {
		err := ts.Exec("oath", append(flags, args...)...)
		return ts.ReadFile("stdout"), err == nil
	}
	for _, format := range []string{"--json=false", "--json=true"} {
		want, wantOK := run(format, "--store=theirs")
		if got, ok := run(format, "--remote="+ts.Getenv("URL")); got != want || ok != wantOK {
			ts.Fatalf("%s: the registry gave (ok: %v)\n%s\nand the store (ok: %v)\n%s", format, ok, got, wantOK, want)
		}
	}
}
