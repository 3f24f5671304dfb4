// Package support is the code that a generated package needs beside its own.
//
// Apart from this file it is copied into the output, less the declarations
// that the output does not use. So it imports only the standard library, and
// its names start with "oath" to keep clear of those of the package it joins.
package support

import (
	"embed"
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"sync"
)

// The instructions of the interpreter.
const (
	OpConst     = oathOpConst
	OpLocal     = oathOpLocal
	OpPartial   = oathOpPartial
	OpCall      = oathOpCall
	OpTailCall  = oathOpTailCall
	OpApply     = oathOpApply
	OpTailApply = oathOpTailApply
	OpReturn    = oathOpReturn
	OpJump      = oathOpJump
	OpUnless    = oathOpUnless
	OpMatch     = oathOpMatch
	OpDrop      = oathOpDrop
	OpCtor      = oathOpCtor
	OpRetag     = oathOpRetag
	OpField     = oathOpField
	OpCons      = oathOpCons
	OpUnary     = oathOpUnary
	OpBinary    = oathOpBinary
)

// Primitive returns the operand of OpUnary or OpBinary for the named primitive.
func Primitive(name string) int32 {
	for i, known := range strings.Fields("+ - * / % < <= == fp-eq and or hmac-sha256 bytes-eq-ct append neg not to-rat to-float floor length reverse") {
		if known == name {
			return int32(i)
		}
	}
	panic("no primitive " + name)
}

//go:embed oath_*.go
var sources embed.FS

// A declaration is one top-level declaration of the support code.
type declaration struct {
	text  string
	names []string // that bring it in: its own, or for a method its receiver's
	uses  []string
}

var declarations = sync.OnceValue(func() (all []declaration) {
	files, _ := sources.ReadDir(".")
	for _, file := range files {
		src, _ := sources.ReadFile(file.Name())
		fset := token.NewFileSet()
		parsed, err := parser.ParseFile(fset, "", src, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			panic(err) // it is part of this package, which compiled
		}
		for _, decl := range parsed.Decls {
			names, start := declared(decl)
			text := string(src[fset.Position(start).Offset:fset.Position(decl.End()).Offset])
			all = append(all, declaration{text, names, Identifiers(text)})
		}
	}
	return all
})

// declared returns the names of decl, and where it starts with its comment.
func declared(decl ast.Decl) (names []string, start token.Pos) {
	var doc *ast.CommentGroup
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		doc, names = decl.Doc, []string{decl.Name.Name}
		if decl.Recv != nil {
			names = nil
			ast.Inspect(decl.Recv.List[0].Type, func(n ast.Node) bool {
				if id, ok := n.(*ast.Ident); ok && names == nil {
					names = []string{id.Name}
				}
				return true
			})
		}
	case *ast.GenDecl:
		doc = decl.Doc
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, id := range spec.Names {
					names = append(names, id.Name)
				}
			}
		}
	}
	if doc != nil {
		return names, doc.Pos()
	}
	return names, decl.Pos()
}

// Names returns every name that the support code declares.
func Names() (names []string) {
	for _, d := range declarations() {
		names = append(names, d.names...)
	}
	return names
}

// A Linker hands out each declaration of the support code once.
type Linker struct{ taken map[int]bool }

// Link returns the declarations that the Go code needs and that no earlier
// call has returned.
func (l *Linker) Link(code string) string {
	if l.taken == nil {
		l.taken = map[int]bool{}
	}
	all, byName := declarations(), map[string][]int{}
	for i, d := range all {
		for _, name := range d.names {
			byName[name] = append(byName[name], i)
		}
	}
	texts := make([]string, len(all))
	for pending := Identifiers(code); len(pending) > 0; pending = pending[1:] {
		for _, i := range byName[pending[0]] {
			if !l.taken[i] {
				l.taken[i], texts[i] = true, all[i].text+"\n\n"
				pending = append(pending, all[i].uses...)
			}
		}
	}
	return strings.Join(texts, "")
}
