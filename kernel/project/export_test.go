package project

import (
	"maps"
	"slices"
	"testing"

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
	f, err := newCertFile(&c)
	if err == nil {
		err = certs.write(f)
	}
	if err != nil {
		t.Fatal(err)
	}
	return f.name
}

// ForgeMemo makes the cache say that a certificate has been checked.
func ForgeMemo(t *testing.T, dir, cacheDir, name string) {
	p, m := mustLoad(t, dir), newMemo()
	m.Checked[p.readCerts().files[name].digest] = checked{Tier: "spec"}
	m.write(p.memoPath(cacheDir), nil)
}

// ForgetStandardCerts leaves one test with no certificates but a project's own.
func ForgetStandardCerts(t *testing.T) {
	shipped := standardCerts
	t.Cleanup(func() { standardCerts = shipped })
	standardCerts = func() *certFolder { return readCerts(noFiles{}, "") }
}

func FuzzCertFile(f *testing.F) {
	sound, _ := newCertFile(&theorem.Certificate{Format: theorem.Format, Name: "é f.ünïcode-that-is-long-enough-for-a-second-line"})
	f.Add(sound.name, sound.content())
	f.Fuzz(func(t *testing.T, name string, content []byte) {
		got, err := parseCertFile(name, content)
		if err != nil {
			if name == sound.name && string(content) == string(sound.content()) {
				t.Fatal(err)
			}
			return
		}
		again, err := parseCertFile(name, got.content())
		if err != nil || again.digest != got.digest {
			t.Errorf("%q does not read back: %v", got.content(), err)
		}
	})
}
