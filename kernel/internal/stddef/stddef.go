// Package stddef holds the standard library's definitions. They are elaborated once, when
// first needed, and apart, where no store's names can capture their own.
package stddef

import (
	"slices"
	"sync"

	"github.com/oath/oath/kernel/std"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

var load = sync.OnceValues(func() (o1.Env, []*syntax.Definition) {
	env := o1.NewMemory(nil)
	all, err := syntax.Load(env, std.Source())
	if err != nil {
		panic(err) // the library is embedded, and tested
	}
	return env, all
})

// Env has the library and nothing else.
func Env() o1.Env {
	env, _ := load()
	return env
}

// All returns the definitions, each after those that it uses.
func All() []*syntax.Definition {
	_, all := load()
	return all
}

// Has reports whether the library gives a name to a definition.
func Has(name string, id o1.ID) bool {
	return slices.ContainsFunc(All(), func(def *syntax.Definition) bool { return def.Name == name && def.ID == id })
}
