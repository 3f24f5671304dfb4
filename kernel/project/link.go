package project

import (
	"fmt"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
)

// A linker puts the forms in order, and elaborates each after those that it uses.
type linker struct {
	*Project
	scope
	library *library
	draft   bool
	owners  map[symbol]*node
	path    []*node   // the forms that are waiting for what they use
	order   []*node   // each after those that it uses
	levels  [][]*node // a form uses only those of lower levels
}

// A node is a form during one load.
type node struct {
	*entry
	state state
	depth int // its place in the path, while it is waiting
	level int
	used  []*node // for each of its uses; nil for what is not the project's

	mistakes []*syntax.Error
	repeats  bool            // whether its name belongs to an earlier form
	needs    string          // the form whose mistake keeps it from being sound, if any
	missing  map[string]bool // the names it uses under which nothing stands
	refusal  error           // why it did not elaborate
	id       o1.ID           // nominal; zero if nothing stands under its name
}

type state uint8

const (
	unvisited state = iota
	waiting
	done
)

// link completes p with the forms of its files.
func link(p *Project, lib *library, entries []*entry, draft bool) {
	l := &linker{Project: p, scope: lib.clone(len(entries)), library: lib, draft: draft, owners: make(map[symbol]*node, 2*len(entries))}
	if draft {
		l.real = l.nominal
	}
	p.Real = &shorthand.Env{Env: l.real, Aliases: map[string]o1.Type{}}
	p.Nominal = &shorthand.Env{Env: l.nominal, Aliases: map[string]o1.Type{}}
	p.byID = l.scope.byID
	nodes := make([]node, len(entries))
	for i, e := range entries {
		nodes[i].entry = e
		l.declare(&nodes[i])
	}
	for _, e := range entries {
		e.list(l.isDefined)
		p.forms = append(p.forms, e.listed)
	}
	for i := range nodes {
		l.visit(&nodes[i])
	}
	for _, level := range l.levels {
		l.elaborateAll(level)
	}
	for _, n := range l.order {
		l.publish(n)
	}
}

// declare gives n its names, so that no other meaning of them shows through
// before n is elaborated, or if it has a mistake.
func (l *linker) declare(n *node) {
	for i, d := range n.defines {
		first := l.owners[d.symbol]
		if first == nil {
			l.owners[d.symbol] = n
			if d.isValue {
				l.hide("", d.name)
			} else {
				l.hide(d.name)
			}
			continue
		}
		if len(n.mistakes) == 0 {
			n.mistakes = append(n.mistakes, definedTwice(n, first, d))
		}
		// Neither is preferred, since the order of files means nothing.
		n.repeats = n.repeats || i == 0
		first.needs = n.form.Name()
	}
}

func definedTwice(n, first *node, d use) *syntax.Error {
	var other syntax.Pos
	for i := len(first.defines) - 1; i >= 0; i-- {
		if first.defines[i].symbol == d.symbol {
			other = first.file.Pos(first.defines[i].at.Span)
		}
	}
	return n.errorf(d.at, "rename or remove one of them", "%s is defined twice: here and at %s", d.name, other)
}

func (n *node) errorf(at *syntax.Form, hint, format string, args ...any) *syntax.Error {
	err := n.file.Errorf(at.Span, format, args...)
	err.Stage, err.Name, err.Hint = syntax.Elaboration, n.form.Name(), hint
	return err
}

func (l *linker) isDefined(word string) bool {
	if n := l.owners[symbol{name: word}]; n != nil {
		return !shorthand.IsAlias(n.form)
	}
	_, named := l.library.nominal.names[word]
	return named || l.owners[symbol{word, true}] != nil || l.library.nominal.ctors[word] != ""
}

// owner returns the form that a use means, or nil if it is none of the project's.
func (l *linker) owner(u use) *node {
	n := l.owners[u.symbol]
	switch {
	case u.onlyCtor && n != nil && n.form.Head() != "data":
		return nil
	case n == nil && u.isValue && !u.onlyCtor && l.nominal.ctors[u.name] == "":
		return l.owners[symbol{name: u.name}] // a type in the place of a value
	}
	return n
}

func (l *linker) visit(n *node) {
	if n.state != unvisited {
		return
	}
	n.state, n.depth, l.path = waiting, len(l.path), append(l.path, n)
	n.used = make([]*node, len(n.uses))
	for i, u := range n.uses {
		used := l.owner(u)
		if used == nil || used == n && !shorthand.IsAlias(n.form) {
			l.checkClash(n, u)
			continue
		}
		l.visit(used)
		n.used[i] = used
		switch {
		case used.state == done:
			n.level = max(n.level, used.level+1)
		case len(n.mistakes) == 0:
			n.mistakes = append(n.mistakes, l.cycle(n, used, u))
		}
	}
	if n.level == len(l.levels) {
		l.levels = append(l.levels, nil)
	}
	l.levels[n.level], l.order = append(l.levels[n.level], n), append(l.order, n)
	n.state, l.path = done, l.path[:n.depth]
}

func (l *linker) checkClash(n *node, u use) {
	bundles, clashes := l.library.clashes[u.symbol]
	if clashes && l.owners[u.symbol] == nil && (!u.onlyCtor || l.nominal.ctors[u.name] != "") {
		n.mistakes = append(n.mistakes, n.errorf(u.at, "fetch both again, so that they agree, or define it in the project",
			"%s means one thing in %s and another in %s", u.name, bundles[0], bundles[1]))
	}
}

// cycle reports that n uses a form that is waiting for n.
func (l *linker) cycle(n, used *node, u use) *syntax.Error {
	if used == n {
		return n.errorf(u.at, "only a datatype can be recursive", "the alias %s mentions itself", u.name)
	}
	const shown = 8
	var steps []string
	for i, step := range l.path[used.depth:n.depth] {
		if i == shown {
			steps = append(steps, "...")
			break
		}
		steps = append(steps, fmt.Sprintf("%s (%s)", step.form.Name(), step.file.Pos(step.form.Span)))
	}
	return n.errorf(u.at, "a definition may use itself, but two cannot use each other; merge them, or pass one to the other as an argument",
		"%s uses %s, which uses %[1]s", n.form.Name(), strings.Join(steps, ", which uses "))
}
