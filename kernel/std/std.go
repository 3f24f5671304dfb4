// Package std is the standard library, which is in scope in every project and which
// `oath init` puts in a new store. docs/std.md lists it.
//
// The library is ordinary source text, with no standing in the kernel, and its folder
// is an ordinary project. The five basic types have the shapes, and so the hashes, that
// other Oath code uses. It uses no shorthand, so any kernel can read it.
//
// A definition's hash never changes, so neither do its body and properties. A new law
// of an old function is a lemma named FUNCTION/LAW in a proof file. Helpers start with
// std-, and constructors with Std, so that they take no word from a program.
package std

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed *.oath *.proof certs
var files embed.FS

// parts are the names of the files, each after those that it uses.
var parts = []string{"types", "int", "list", "str", "map", "arithmetic", "search", "sort", "text", "codec", "ordmap", "ordset"}

func joined(extension string) string {
	var texts []string
	for _, part := range parts {
		if text, err := files.ReadFile(part + extension); err == nil { // some have no proof file
			texts = append(texts, string(text))
		}
	}
	return strings.Join(texts, "\n")
}

// Source returns the library as one file, each definition after those it uses.
func Source() string { return joined(".oath") }

// Proofs returns the library's proof files as one.
func Proofs() string { return joined(".proof") }

// Certificates returns the proofs of the library's properties and lemmas, as the folder
// certs/ of a project holds them.
func Certificates() fs.FS {
	folder, _ := fs.Sub(files, "certs") // the path is valid
	return folder
}
