package mcp

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/internal/app/verb"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
)

const double = `(defn double [] [(x Int)] Int (+ x x) (prop twice [(x Int)] (== (double x) (* 2 x))))`

type args = map[string]any

// A fixture is a server on a store of its own.
type fixture struct {
	*Server
	dir string
}

func newFixture(t *testing.T, solver smt.Solver, sources ...string) fixture {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "store")
	k, err := kernel.Open(dir, kernel.Options{Solver: solver})
	must(t, err)
	for _, source := range sources {
		_, err := k.Put(t.Context(), kernel.PutRequest{Sources: []kernel.Source{{Text: []byte(source)}}})
		must(t, err)
	}
	return fixture{New(k, Options{MaxSearches: 1, AuditSolver: solver}), dir}
}

// addStall adds a tool that runs until its call is cancelled, and says when it
// has started and why it has ended.
func (f fixture) addStall(name string, e verb.Effect) (started chan struct{}, ended chan error) {
	started, ended = make(chan struct{}, 8), make(chan error, 8)
	f.add(&verb.Verb{Name: name, Tool: "Stall.", Effect: e, Search: true, Run: verb.Runs(func(c *verb.Call, _ struct{}) verb.Result {
		started <- struct{}{}
		<-c.Context.Done()
		ended <- context.Cause(c.Context)
		return verb.Fail(c.Context.Err())
	})})
	return started, ended
}

// files returns the digest of each file in the store.
func (f fixture) files(t *testing.T) map[string]string {
	files := map[string]string{}
	must(t, filepath.WalkDir(f.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		files[path] = fmt.Sprintf("%x", sha256.Sum256(content))
		return err
	}))
	return files
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, what, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%s: no %q in:\n%.2000s", what, want, got)
		}
	}
}

func callOf(id int, tool string, arguments args) string {
	line, _ := json.Marshal(args{"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": args{"name": tool, "arguments": arguments}})
	return string(line)
}

// An answer is a JSON-RPC response, as a client without the SDK reads it.
type answer struct {
	ID     any
	Error  *struct{ Code int }
	Result struct {
		Content []struct{ Text string }
		IsError *bool
	}
	raw string
}

func answerOf(t *testing.T, message string) answer {
	t.Helper()
	a := answer{raw: message}
	if err := json.Unmarshal([]byte(message), &a); err != nil {
		t.Fatalf("%v in %.300q", err, message)
	}
	return a
}

// String reads like "ok: 3 : Int", "failed: error: …" or "code -32601".
func (a answer) String() string {
	switch {
	case a.Error != nil:
		return fmt.Sprint("code ", a.Error.Code)
	case a.Result.IsError == nil:
		return a.raw
	}
	shown := "ok: "
	if *a.Result.IsError {
		shown = "failed: "
	}
	for _, block := range a.Result.Content {
		shown += block.Text
	}
	return shown
}
