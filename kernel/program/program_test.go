package program_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/kernel/program"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// withMain defines main, which passes its first argument to the given capability.
func withMain(capability string) (*o1.Memory, o1.ID) {
	mem := o1.NewMemory(nil)
	defs, err := syntax.Load(mem, strings.ReplaceAll(`
		(data List [a] (Nil) (Cons a (List a)))
		(data Str [] (SNil) (SCons Int Str))
		(defn main [] [(sys {CAP (-> Str Str)}) (args (List Str))] Str
		  (match args ((Nil) (SCons -1 "?")) ((Cons first rest) ((. sys CAP) first))))`, "CAP", capability))
	if err != nil {
		log.Fatal(err)
	}
	return mem, defs[2].ID
}

func Example() {
	p, err := program.Load(withMain("env"))
	if err != nil {
		log.Fatal(err)
	}
	_, err = p.Run(context.Background(), nil, []string{"USER"})
	fmt.Println(err)

	pretend := func(_ context.Context, name string) (string, error) { return "the value of " + name, nil }
	fmt.Println(p.Run(context.Background(), map[string]program.Capability{"env": pretend}, []string{"USER"}))
	// Output:
	// the program needs capabilities that it was not granted: env
	// the value of USER <nil>
}

func TestLoadRefusesAnUnknownCapability(t *testing.T) {
	if _, err := program.Load(withMain("exec")); !errors.Is(err, program.ErrNotEntry) {
		t.Errorf("got %v", err)
	}
}

func TestRunNeedsItsOwnCapability(t *testing.T) {
	p, err := program.Load(withMain("readfile"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := p.Run(t.Context(), program.System("env"), nil); !errors.As(err, new(*program.DeniedError)) {
		t.Errorf("with another one: %v", err)
	}
	path := filepath.Join(t.TempDir(), "large")
	if err := os.WriteFile(path, make([]byte, 16<<20+1), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := p.Run(t.Context(), program.System("readfile"), []string{path}); !errors.As(err, new(*o1.LimitError)) {
		t.Errorf("a file past the limit: %v", err)
	}
}

func TestAnyBytesPassThroughAProgram(t *testing.T) {
	p, err := program.Load(withMain("env"))
	if err != nil {
		t.Fatal(err)
	}
	echo := map[string]program.Capability{"env": func(_ context.Context, arg string) (string, error) { return arg, nil }}
	for _, arg := range []string{"", "é😀\x00", "\uFFFD", "caf\xe9", "\x80\xff", "\xf0\x9f\x98", "\xed\xb2\x80"} {
		if got, err := p.Run(t.Context(), echo, []string{arg}); got != arg || err != nil {
			t.Errorf("%q came out as %q (%v)", arg, got, err)
		}
	}
}

func TestBuildAndAttached(t *testing.T) {
	mem, id := withMain("env")
	b, err := bundle.Pack(mem, "main", id)
	if err != nil {
		t.Fatal(err)
	}
	const runtime = "a stand-in for an executable, longer than the trailer"
	var out bytes.Buffer
	if err := program.Build(&out, strings.NewReader(runtime), b); err != nil {
		t.Fatal(err)
	}
	attached := func(executable []byte) (*program.Program, error) {
		return program.Attached(bytes.NewReader(executable), int64(len(executable)))
	}
	p, err := attached(out.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if got, err := p.Run(t.Context(), program.System(p.Needs...), nil); err == nil || !strings.Contains(err.Error(), "the number -1, which is no character") {
		t.Errorf("got %q, %v", got, err)
	}
	if p, err := attached([]byte(runtime)); p != nil || err != nil {
		t.Errorf("the runtime alone: %v, %v", p, err)
	}
	if _, err := attached(bytes.Replace(out.Bytes(), []byte("O1\x02"), []byte("O1\x01"), 1)); err == nil {
		t.Error("a damaged program is accepted")
	}
}

func TestACapabilityIsAFunctionWithinARun(t *testing.T) {
	mem, _ := withMain("env")
	defs, err := syntax.Load(mem, `
		(defn join [] [(a Str) (b Str)] Str (match a ((SNil) b) ((SCons c rest) (SCons c (join rest b)))))
		(defn each [] [(sys {env (-> Str Str) fetch (-> Str Str)}) (args (List Str))] Str
		  (match args ((Nil) "") ((Cons a rest) (join (join ((. sys env) a) ((. sys fetch) a)) (each sys rest)))))`)
	if err != nil {
		t.Fatal(err)
	}
	p, err := program.Load(mem, defs[1].ID)
	if err != nil {
		t.Fatal(err)
	}
	calls := 0
	changing := func(context.Context, string) (string, error) {
		calls++
		if calls == 4 {
			return "", errors.New("a failure that would not happen again")
		}
		return fmt.Sprint(calls, ";"), nil
	}
	granted := map[string]program.Capability{"env": changing, "fetch": changing}
	for _, want := range []string{"1;2;3;1;2;3;", "5;6;7;8;5;6;7;8;"} {
		got, err := p.Run(t.Context(), granted, []string{"a", "b", "a", "b"})
		if got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}
