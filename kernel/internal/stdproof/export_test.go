package stdproof

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/kernel/internal/certfile"
	"github.com/oath/oath/kernel/internal/stddef"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/theorem"
)

// Forget leaves one test with a library that has no proofs.
func Forget(t *testing.T) {
	was := shipped
	t.Cleanup(func() { shipped = was })
	shipped = func() index { return index{} }
}

// Index returns index.json for a folder of the library's certificates.
//
// The laws are the lemmas named FUNCTION/LAW, and the properties with binders that have
// no such lemma and that SPEC §7 does not prove.
func Index(t *testing.T, certs fs.FS) []byte {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	env, ledger := stddef.Env(), theorem.NewLedger()
	files, err := fs.ReadDir(certs, ".")
	check(err)
	byClaim, named := map[theorem.Key]*certfile.File{}, map[string]bool{}
	for _, e := range files {
		content, err := fs.ReadFile(certs, e.Name())
		check(err)
		f, err := certfile.Parse(e.Name(), content)
		check(err)
		byClaim[f.Claim], named[f.Name] = f, true
	}

	entries, real := map[string]*entry{}, map[o1.ID]o1.ID{}
	names, err := env.Names()
	check(err)
	for _, name := range names {
		id, _ := env.Resolve(name)
		meta, _ := env.Meta(id)
		f, err := o1.LookupFunc(env, id)
		if err != nil {
			continue
		}
		bare, err := ledger.Claims().Strip(env, id)
		check(err)
		real[bare] = id
		for i, prop := range f.Props {
			key, err := ledger.Key(env, o1.PropRef{Def: id, Prop: i})
			check(err)
			c, e := byClaim[key], &entry{Claim: key, Def: id, Prop: i}
			if (c.Tree != nil || c.Cases != nil) && len(prop.Binders) > 0 && !named[name+"/"+meta.PropName(i)] {
				e.About = []o1.ID{}
			}
			entries[name+"."+meta.PropName(i)] = e
		}
	}
	for key, c := range byClaim {
		if _, err := proofFiles().StateLemma(ledger, c.Name); err == nil && ledger.Props(key) == nil {
			entries[c.Name] = &entry{Claim: key, Lemma: c.Name}
			if strings.Contains(c.Name, "/") {
				entries[c.Name].About = []o1.ID{}
			}
		}
	}

	var all []*entry
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		e := entries[name]
		e.File = byClaim[e.Claim].FileName
		stated, err := ledger.Claims().Def(o1.ID(e.Claim))
		check(err)
		for _, bare := range o1.Deps(stated) {
			if _, err := o1.LookupFunc(ledger.Claims(), bare); err == nil && e.About != nil {
				if real[bare].IsZero() {
					t.Errorf("%s is a law, and mentions a ghost", name)
				}
				e.About = append(e.About, real[bare])
			}
		}
		all = append(all, e)
	}
	return JSONLines(t, all)
}

// JSONLines returns an array with a line for each value.
func JSONLines[T any](t *testing.T, values []T) []byte {
	var lines [][]byte
	for _, v := range values {
		line, err := json.Marshal(v)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, line)
	}
	return slices.Concat([]byte("[\n"), bytes.Join(lines, []byte(",\n")), []byte("\n]\n"))
}
