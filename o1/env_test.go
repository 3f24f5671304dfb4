package o1_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/o1"
)

func define(t *testing.T, mem *o1.Memory, name string, def o1.Def, ctors ...string) o1.ID {
	t.Helper()
	id, err := mem.Define(name, def, o1.Naming{Ctors: ctors})
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func enum(n int) *o1.Data { return &o1.Data{Ctors: make([][]o1.Type, n)} }

func TestCtorFinderOnALargeDatatype(t *testing.T) {
	names := make([]string, 200)
	for i := range names {
		names[i] = fmt.Sprint("C", i%150)
	}
	env := o1.NewMemory(nil)
	define(t, env, "Large", enum(len(names)), names...)
	finder := o1.CtorFinder{Env: env}
	for i, name := range names {
		if _, index, err := finder.Find(name); err != nil || index != i%150 {
			t.Errorf("%s: %d (%v), want the first of that name", name, index, err)
		}
	}
}

func TestFindCtor(t *testing.T) {
	base := o1.NewMemory(nil)
	door := define(t, base, "Door", enum(2), "Open", "Shut")
	define(t, base, "Access", enum(2), "Allow", "Deny") // the same hash as Door
	valve := define(t, base, "Valve", enum(3), "Stuck", "Half", "Open")
	over := o1.NewMemory(base)
	define(t, over, "Door", enum(1), "Ajar")

	tests := []struct {
		name  string
		env   o1.Env
		ctor  string
		data  o1.ID
		index int
	}{
		{"the first name in byte order wins", base, "Open", door, 0},
		{"an alias keeps its vocabulary", base, "Shut", door, 1},
		{"the latest put has its own", base, "Deny", door, 1},
		{"a repointed name gives up its constructors", over, "Open", valve, 2},
	}
	for _, tt := range tests {
		if data, index, err := o1.FindCtor(tt.env, tt.ctor); err != nil || data != tt.data || index != tt.index {
			t.Errorf("%s: got %s.%d (%v)", tt.name, data.Short(), index, err)
		}
	}
	if _, _, err := o1.FindCtor(over, "Shut"); !errors.Is(err, o1.ErrNotFound) {
		t.Errorf("a superseded constructor: got %v, want ErrNotFound", err)
	}
	if _, _, err := o1.FindCtor(base, "Ajar"); !errors.Is(err, o1.ErrNotFound) {
		t.Errorf("the overlay reached the Env under it: got %v", err)
	}
	if names, _ := over.Names(); !slices.Equal(names, []string{"Access", "Door", "Valve"}) {
		t.Errorf("Names = %v", names)
	}
}

func TestLabel(t *testing.T) {
	mem := o1.NewMemory(nil)
	id := define(t, mem, "Door", enum(2), "Open", "Shut")
	define(t, mem, "Access", enum(2), "Allow", "Deny")
	for _, step := range []struct{ repoint, want string }{
		{"Other", "Access"}, {"Access", "Door"}, {"Door", "Access@" + id.Short()},
	} {
		define(t, mem, step.repoint, enum(1), "Only")
		if got := o1.Label(mem, id); got != step.want {
			t.Errorf("after repointing %s: got %s, want %s", step.repoint, got, step.want)
		}
	}
	if got := o1.Label(mem, o1.ID{0xAB}); got != "#ab0000000000" {
		t.Errorf("with no metadata: got %s", got)
	}
}

func TestParseID(t *testing.T) {
	good := strings.Repeat("ab", 32)
	if id, err := o1.ParseID(good); err != nil || id.String() != good {
		t.Errorf("got %v, %v", id, err)
	}
	for _, bad := range []string{"", good[2:], good + "ab", strings.ToUpper(good), "zz" + good[2:]} {
		if _, err := o1.ParseID(bad); err == nil {
			t.Errorf("accepted %q", bad)
		}
	}
}
