// Package std is the standard library that `oath init` puts in a new store:
// List, Option, Result, Pair and Str, a generic Map and Set, and the usual
// functions on them.
//
// The library is ordinary source text, with no standing in the kernel. The five
// basic types have the shapes, and so the hashes, that other Oath code uses.
package std

import (
	_ "embed"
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
)

// Source returns the library as one file, each definition after those it uses.
func Source() string { return strings.Join([]string{types, ints, lists, strs, maps}, "\n") }
