package smtlib

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
)

// touch declares whatever the sorts need that the script does not have yet.
func (b *Build) touch(all ...*Sort) error {
	for _, s := range all {
		if s.state == interned {
			if err := b.admit(s); err != nil {
				return err
			}
		}
		b.declare(s)
	}
	return nil
}

// admit works out the fields of every new sort that s reaches, and checks that
// they can all be declared. Declaring can then not stop halfway.
func (b *Build) admit(s *Sort) error {
	group, seen := []*Sort{s}, map[*Sort]bool{s: true}
	for i := 0; i < len(group); i++ {
		if err := b.resolve(group[i]); err != nil {
			return err
		}
		for _, next := range group[i].mentions() {
			if next.state == interned && !seen[next] {
				seen[next] = true
				group = append(group, next)
			}
		}
	}
	for _, member := range group {
		member.state = resolved
	}
	return nil
}

// resolve refuses the types that have no counterpart in SMT-LIB, where every sort
// has a value and an array sort holds all functions.
func (b *Build) resolve(s *Sort) error {
	data, isData := s.Type.(*o1.DataType)
	switch {
	case s.weight >= maxSortWeight:
		return unsupported("a type too large to name")
	case b.mode == Canonical:
	case isData && s.Empty():
		return unsupported("the type %s with no finite value", b.dataNaming(data.ID).name)
	case s.isArray() && s.Args[0].Contains(s.Sort):
		return unsupported("a datatype that holds functions of itself")
	}
	s.Ctors = nil
	for _, of := range s.Sort.Ctors {
		c := &Ctor{sort: s}
		for _, field := range of.Fields {
			c.Fields = append(c.Fields, b.adopt(field))
		}
		s.Ctors = append(s.Ctors, c)
	}
	return nil
}

// mentions returns the parts of s, then its field sorts.
func (s *Sort) mentions() []*Sort {
	all := slices.Clone(s.parts)
	for _, c := range s.Ctors {
		all = append(all, c.Fields...)
	}
	return all
}

// declare names s and appends its declaration: after those of its type
// arguments, then of its fields.
func (b *Build) declare(s *Sort) {
	if s.state != resolved {
		return
	}
	for _, p := range s.parts {
		b.declare(p)
	}
	if s.state != resolved {
		return // a part led back to s, as Rose does to (List Rose)
	}
	b.nameSort(s)
	s.state = named
	for _, c := range s.Ctors {
		for _, f := range c.Fields {
			b.declare(f)
		}
	}
	s.state = drafted
	b.undefined = append(b.undefined, s)
	if b.mode == Canonical || b.cycleIsComplete() {
		b.emitDatatypes()
	}
}

// cycleIsComplete reports whether the waiting sorts mention no sort that is
// still to come. Z3 needs nested datatypes in one command.
func (b *Build) cycleIsComplete() bool {
	for _, s := range b.undefined {
		if slices.ContainsFunc(s.mentions(), func(t *Sort) bool { return t.state < drafted }) {
			return false
		}
	}
	return true
}

func (b *Build) emitDatatypes() {
	var heads, bodies []string
	for _, s := range b.undefined {
		s.state = declared
		if !s.IsData() {
			continue
		}
		ctors := make([]string, len(s.Ctors))
		for i, c := range s.Ctors {
			fields := make([]string, len(c.Fields))
			for j, f := range c.Fields {
				fields[j] = "(" + c.selectors[j] + " " + f.Name + ")"
			}
			// A nullary constructor keeps the space (SPEC §7.1).
			ctors[i] = "(" + c.Name + " " + strings.Join(fields, " ") + ")"
		}
		heads = append(heads, "("+s.Name+" 0)")
		bodies = append(bodies, "("+strings.Join(ctors, " ")+")")
	}
	b.undefined = b.undefined[:0]
	if len(heads) > 0 {
		b.decls = append(b.decls, fmt.Sprintf("(declare-datatypes (%s) (%s))\n",
			strings.Join(heads, " "), strings.Join(bodies, " ")))
	}
}
