package opt

import (
	"github.com/oath/oath/kernel/compile/internal/ir"
)

// Optimise rewrites p into the form that package emit takes.
func Optimise(p *ir.Program) {
	tidy(p, true)
	stream(p)
	inline(p)
	tidy(p, false)
	if !p.Types.Big {
		for _, f := range p.Funcs() {
			bound(f)
		}
	}
	prune(p)
	own(p)
	share(p)
	prune(p)
}

// tidy removes what is not needed, and puts off the rest until it is.
func tidy(p *ir.Program, joins bool) {
	prune(p)
	for _, f := range p.Funcs() {
		simplify(p, f, joins)
	}
	prune(p)
	effects := effectsOf(p)
	for _, f := range p.Funcs() {
		postpone(f.Body, effects)
	}
}
