package kernel_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/license"
)

const anyoneMayBind = `{"names":["*"],"trust_on_first_publish":false}`

func TestLicenseOfAStoredClosure(t *testing.T) {
	const lib, app = "(defn lib [] [] Int 1)", "(defn app [] [] Int (lib))"
	under := func(terms string) kernel.Submitter { return kernel.Submitter{Key: aliceKey, License: terms} }
	tests := []struct {
		rule       string
		then       func(*testRegistry)
		terms      string // of lib
		sameDigest bool
	}{
		{"LICENSE-ASSERTED-BY-PUBLICATION", func(r *testRegistry) { r.put(under("ISC"), lib, "accepted") }, "ISC", false},
		{"LICENSE-ASSERTED-BY-PUBLICATION, asserting nothing", func(r *testRegistry) { r.put(under(""), lib, "accepted") }, "-", false},
		{"LICENSE-ASSERTED-BY-PUBLICATION, not by an unsigned put", func(r *testRegistry) {
			r.setRules(anyoneMayBind)
			r.put(kernel.Submitter{}, lib, "accepted")
		}, "CC-BY-NC-4.0", true},
		{"LICENSE-ASSERTED-BY-PUBLICATION, not by a refused one", func(r *testRegistry) {
			r.setRules(`{"names":["lib"],"require_proven":true}`)
			r.put(under("MIT"), lib, "blocked")
		}, "CC-BY-NC-4.0", true},
		{"LICENSE-CLOSURE-EXCLUSIVE, another definition", func(r *testRegistry) { r.put(under("MIT"), constantNamed("other", 7), "accepted") }, "CC-BY-NC-4.0", true},
		{"LICENSE-CLOSURE-EXCLUSIVE, a later version", func(r *testRegistry) { r.put(under("MIT"), constantNamed("lib", 2), "accepted") }, "CC-BY-NC-4.0", true},
		{"LICENSE-IDENTITY-ARTIFACT, the same bytes under a stranger's name", func(r *testRegistry) {
			r.put(kernel.Submitter{Key: bobKey, License: "MIT"}, constantNamed("a-copy", 1), "accepted")
		}, "CC-BY-NC-4.0", true},
	}
	for _, tt := range tests {
		t.Run(tt.rule, func(t *testing.T) {
			r := newTestRegistry(t, "")
			evaluate := func() kernel.Licensing {
				results, err := r.License(kernel.Named("app"), license.DefaultModel())
				r.ok(err)
				return results[0]
			}
			published := r.put(under("CC-BY-NC-4.0"), lib, "accepted")
			r.put(under("MIT"), app, "accepted")
			before := evaluate()
			if before.Members[1].Publication != published.JournalEntry || before.Grants[license.Commercial] != license.No {
				t.Fatalf("at first: %+v", before)
			}
			tt.then(r)
			if after := evaluate(); len(after.Members) != 2 || after.Members[1].License != tt.terms || (after.Digest == before.Digest) != tt.sameDigest {
				t.Errorf("got %+v after %+v", after, before)
			}
		})
	}
}

func TestAnUnsignedVersionInheritsNoTerms(t *testing.T) {
	r := newTestRegistry(t, anyoneMayBind)
	r.put(kernel.Submitter{Key: aliceKey, License: "MIT"}, constantNamed("f", 1), "accepted")
	r.put(kernel.Submitter{}, constantNamed("f", 2), "accepted")
	results, err := r.License(kernel.Named("f"), license.DefaultModel())
	if err != nil || results[0].Grants[license.Commercial] != license.Unstated {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestAnotherKeyChangesNoLicence(t *testing.T) {
	r := newTestRegistry(t, `{"names":["open"],"trust_on_first_publish":false}`)
	alice, bob := kernel.Submitter{Key: aliceKey, License: "GPL-3.0-only"}, kernel.Submitter{Key: bobKey, License: "MIT"}
	old := r.put(alice, constantNamed("lib", 1), "accepted").Hash
	r.putAll(alice, constantNamed("lib", 2)+constantNamed("open", 3), "accepted accepted")
	base := r.put(nobody, constantNamed("base", 4), "accepted").Hash
	r.put(alice, "(defn app [] [] Int (+ base lib))", "accepted")
	terms := func() (all []string) {
		results, err := r.License(kernel.Named("lib", "lib@"+old.Short(), base.String(), "open", "app"), license.DefaultModel())
		r.ok(err)
		for _, result := range results {
			all = append(all, result.Digest)
		}
		return all
	}
	before := terms()
	for name, n := range map[string]int{"a": 1, "b": 2, "open": 3, "c": 4} {
		r.put(bob, constantNamed(name, n), "accepted")
	}
	if diff := cmp.Diff(before, terms()); diff != "" {
		t.Error(diff)
	}
}

func TestUpdateAndRevertKeepTheirOwnTerms(t *testing.T) {
	r := newTestRegistry(t, "")
	under := func(terms string) kernel.Submitter { return kernel.Submitter{Key: aliceKey, License: terms} }
	r.putAll(under("MIT"), constantNamed("lib", 1)+"(defn app [] [] Int (+ lib 1))", "accepted accepted")
	r.put(under("ISC"), constantNamed("lib", 2), "accepted")
	_, err := r.Update(t.Context(), kernel.UpdateRequest{Selection: kernel.Named("lib"), Submitter: under("")})
	r.ok(err)
	_, err = r.Revert(t.Context(), kernel.RevertRequest{Names: []string{"lib"}, Submitter: under("")})
	r.ok(err)
	results, err := r.License(kernel.Named("app", "lib"), license.DefaultModel())
	r.ok(err)
	for _, result := range results {
		if m := result.Members[0]; m.License != "MIT" || m.Position <= 3 {
			t.Errorf("got %+v", m)
		}
	}
}
