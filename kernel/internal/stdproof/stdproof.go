// Package stdproof hands the proofs of the standard library to the prover.
//
// Most runs need a few of them, so an index says which file proves which claim, and
// nothing else is read or elaborated until it is asked for.
package stdproof

import (
	"encoding/json"
	"io/fs"
	"slices"
	"sync"

	"github.com/oath/oath/kernel/internal/certfile"
	"github.com/oath/oath/kernel/internal/stddef"
	"github.com/oath/oath/kernel/std"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax/shorthand"
	"github.com/oath/oath/smt/guide"
	"github.com/oath/oath/smt/theorem"

	_ "embed" // for the index
)

// indexJSON is written by this package's test, with OATH_BLESS=1.
//
//go:embed index.json
var indexJSON []byte

// An entry is a property, or a lemma of a proof file.
type entry struct {
	File  string      `json:"file"`
	Claim theorem.Key `json:"claim"`
	Lemma string      `json:"lemma,omitempty"`
	Def   o1.ID       `json:"def,omitzero"`
	Prop  int         `json:"prop,omitempty"`
	// About has the functions that it mentions, if it is offered to goals as a law.
	About []o1.ID `json:"about,omitempty"`

	once        sync.Once
	certificate *theorem.Certificate
}

type index struct {
	byClaim map[theorem.Key]*entry
	byDef   map[o1.ID][]*entry
	laws    []*entry
}

var shipped = sync.OnceValue(func() index {
	var entries []*entry
	must(json.Unmarshal(indexJSON, &entries))
	x := index{byClaim: map[theorem.Key]*entry{}, byDef: map[o1.ID][]*entry{}}
	for _, e := range entries {
		x.byClaim[e.Claim] = e
		if e.Lemma == "" {
			x.byDef[e.Def] = append(x.byDef[e.Def], e)
		}
		if e.About != nil {
			x.laws = append(x.laws, e)
		}
	}
	return x
})

// must is for what is embedded, and tested.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

var proofFiles = sync.OnceValue(func() *guide.Guide {
	return guide.Read(guide.Program{Env: &shorthand.Env{Env: stddef.Env()}}, guide.Source{Path: "std.proof", Text: []byte(std.Proofs())})
})

func (e *entry) read() *theorem.Certificate {
	e.once.Do(func() {
		content, err := fs.ReadFile(std.Certificates(), e.File)
		must(err)
		file, err := certfile.Parse(e.File, content)
		must(err)
		e.certificate = file.Certificate
	})
	return e.certificate
}

// state makes e's claim known to a ledger.
func (e *entry) state(l *theorem.Ledger) {
	_, err := l.Claims().Claim(e.Claim)
	switch {
	case err == nil:
	case e.Lemma != "":
		_, err = proofFiles().StateLemma(l, e.Lemma)
	default:
		_, err = l.Claims().Property(stddef.Env(), o1.PropRef{Def: e.Def, Prop: e.Prop})
	}
	must(err)
}

// Certificate returns the library's for a claim, or nil.
func Certificate(key theorem.Key) *theorem.Certificate {
	if e := shipped().byClaim[key]; e != nil {
		return e.read()
	}
	return nil
}

// Certificates returns those of a function's properties, if it is the library's.
// Their lemmas are left to [Library].
func Certificates(function o1.ID) (all []*theorem.Certificate) {
	for _, e := range shipped().byDef[function] {
		all = append(all, e.read())
	}
	return all
}

// Lemmas is the field of that name in a [guide.Program].
func Lemmas(name string) *guide.Guide {
	if slices.ContainsFunc(shipped().laws, func(e *entry) bool { return e.Lemma == name }) {
		return proofFiles()
	}
	return nil
}

// Library is the standard library as a prover.Library.
type Library struct{}

// Defines reports whether a function is in the library, and has properties.
func (Library) Defines(id o1.ID) bool { return shipped().byDef[id] != nil }

// Proves reports whether the library has a certificate for a claim.
func (Library) Proves(key theorem.Key) bool { return shipped().byClaim[key] != nil }

// Certificate returns that, or nil, and makes the claim known to l.
func (Library) Certificate(l *theorem.Ledger, key theorem.Key) *theorem.Certificate {
	if e := shipped().byClaim[key]; e != nil {
		e.state(l)
	}
	return Certificate(key)
}

// Laws returns those that are only about reached functions, and makes them known to l.
func (Library) Laws(l *theorem.Ledger, reached func(o1.ID) bool) (keys []theorem.Key) {
	for _, e := range shipped().laws {
		if !slices.ContainsFunc(e.About, func(id o1.ID) bool { return !reached(id) }) {
			e.state(l)
			keys = append(keys, e.Claim)
		}
	}
	return keys
}
