package support

import (
	"go/scanner"
	"go/token"
	"path"
	"slices"
	"strings"
)

// packages lists all that generated code may import, in order.
var packages = strings.Fields(`bytes cmp context crypto/hmac crypto/sha256 encoding/json errors fmt io math math/big
	math/bits net/http os reflect runtime runtime/metrics slices strconv strings sync testing time unicode/utf8 unsafe`)

// Packages returns the names of the packages that generated code may import.
func Packages() []string {
	names := make([]string, len(packages))
	for i, p := range packages {
		names[i] = path.Base(p)
	}
	return names
}

// Imports returns the paths of the packages that the Go code uses.
func Imports(code string) []string {
	used := Identifiers(code)
	return slices.DeleteFunc(slices.Clone(packages), func(p string) bool { return !slices.Contains(used, path.Base(p)+".") })
}

// Identifiers returns each identifier of the Go code once, but for those that
// follow a dot. One that stands before a dot is also listed with it.
func Identifiers(code string) (names []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	seen := map[string]bool{}
	for last, name := token.EOF, ""; ; {
		_, tok, text := s.Scan()
		switch {
		case tok == token.EOF:
			return names
		case tok == token.IDENT && last != token.PERIOD:
			name = text
		case tok == token.PERIOD && name != "":
			name += "."
		default:
			name = ""
		}
		last = tok
		if name != "" && !seen[name] {
			seen[name], names = true, append(names, name)
		}
	}
}
