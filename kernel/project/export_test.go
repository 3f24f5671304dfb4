package project

import (
	"maps"
	"slices"
	"testing"

	"github.com/oath/oath/kernel/internal/certfile"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/theorem"
)

func mustLoad(t *testing.T, dir string) *Project {
	p, err := Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// Forge gives the first property of a project the argument of one of its
// certificates, and returns the name of the new file.
func Forge(t *testing.T, dir string) string {
	p := mustLoad(t, dir)
	certs := p.readCerts()
	c := *slices.Collect(maps.Values(certs.files))[0].Certificate
	c.Claim, _ = theorem.NewLedger().Key(p.Real, o1.PropRef{Def: p.Definitions[0].ID})
	f, err := certfile.New(&c)
	if err == nil {
		err = certs.write(f)
	}
	if err != nil {
		t.Fatal(err)
	}
	return f.FileName
}

// ForgeMemo makes the cache say that a certificate has been checked.
func ForgeMemo(t *testing.T, dir, cacheDir, name string) {
	p, m := mustLoad(t, dir), newMemo()
	m.Checked[p.readCerts().files[name].Digest] = checked{Tier: "spec"}
	m.write(p.memoPath(cacheDir), nil)
}
