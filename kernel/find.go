package kernel

import (
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/law"
)

// A Search has, for each of one function's Props, the Matches that have it too.
type Search = law.Search

// The ways in which a [Search] is made.
const (
	ByName  = law.ByName  // by the shape of a stored function's properties
	BySpec  = law.BySpec  // by the shape of the properties in source
	ByProof = law.ByProof // by proving the properties in source
)

// Find looks for other functions that state the properties of the selected ones,
// whatever they call them and whichever basic types they are stated over.
func (k *Kernel) Find(sel Selection) ([]Search, error) {
	return view(k, func(snap *store.Snapshot) ([]Search, error) { return law.Find(snap, sel) })
}

// FindSpec is like Find for the functions in a source file. Their bodies need
// only typecheck, and nothing is stored.
func (k *Kernel) FindSpec(src Source) ([]Search, error) {
	return view(k, func(snap *store.Snapshot) ([]Search, error) { return law.FindSpec(snap, src) })
}

// A Hit is a definition that a search by type or by words has found: its Text, and
// Why it fits.
type Hit = law.Hit

// FindType returns the functions that can be used at a type such as
// "(-> (List a) Int)", with their arguments in any order and generic ones at any
// instance. The closest come first.
func (k *Kernel) FindType(query string) ([]Hit, error) {
	return view(k, func(snap *store.Snapshot) ([]Hit, error) { return law.FindType(snap, query) })
}

// FindWords returns the definitions that have some of a query's words in their names,
// or in those of their laws, parameters and types. The closest come first.
func (k *Kernel) FindWords(query string) ([]Hit, error) {
	return view(k, func(snap *store.Snapshot) ([]Hit, error) { return law.FindWords(snap, query) })
}
