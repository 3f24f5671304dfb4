// Package std is the standard library that `oath init` puts in a new store:
// List, Option, Result, Pair and Str, a generic Map and Set, and the usual
// functions on them.
//
// The library is ordinary source text, with no standing in the kernel. The five
// basic types have the shapes, and so the hashes, that other Oath code uses.
package std

import (
	"embed"
	"io/fs"
	"strings"
)

var (
	//go:embed types.oath
	types string
	//go:embed int.oath
	ints string
	//go:embed list.oath
	lists string
	//go:embed str.oath
	strs string
	//go:embed map.oath
	maps string
	//go:embed certs
	certs embed.FS
)

// Source returns the library as one file, each definition after those it uses.
func Source() string { return strings.Join([]string{types, ints, lists, strs, maps}, "\n") }

// Certificates returns the proofs of the library's properties, as the folder certs/
// of a project holds them.
func Certificates() fs.FS {
	folder, _ := fs.Sub(certs, "certs") // the path is valid
	return folder
}
