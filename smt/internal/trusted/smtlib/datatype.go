package smtlib

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
)

// touch declares whatever the sorts need that the script does not have yet.
func (b *Build) touch(sorts ...*Sort) error {
	for _, s := range sorts {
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
		if err := b.resolveCtors(group[i]); err != nil {
			return err
		}
		for _, next := range group[i].mentions() {
			if next.state == interned && !seen[next] {
				seen[next] = true
				group = append(group, next)
			}
		}
	}
	if b.mode != Canonical {
		if err := wellFounded(group); err != nil {
			return err
		}
	}
	for _, member := range group {
		member.state = resolved
	}
	return nil
}

func (b *Build) resolveCtors(s *Sort) error {
	switch t := s.Type.(type) {
	case *o1.RecordType:
		s.Ctors = []*Ctor{{Fields: s.parts, sort: s}}
	case *o1.DataType:
		data, err := o1.LookupData(b.Defs, t.ID)
		if err != nil {
			return err
		}
		s.Ctors = nil
		for _, types := range data.Ctors {
			fields, err := b.internAll(types, typeScope{vars: s.parts, rec: t.ID})
			if err != nil {
				return err
			}
			s.Ctors = append(s.Ctors, &Ctor{Fields: fields, sort: s})
		}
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

// reaches reports whether s, or a sort that it mentions however deeply,
// satisfies found.
func (s *Sort) reaches(found func(*Sort) bool) bool {
	seen := map[*Sort]bool{}
	var visit func(*Sort) bool
	visit = func(s *Sort) bool {
		if seen[s] {
			return false
		}
		seen[s] = true
		return found(s) || slices.ContainsFunc(s.mentions(), visit)
	}
	return visit(s)
}

// wellFounded refuses the types that have no counterpart in SMT-LIB, where
// every sort has a value and an array sort holds all functions: a datatype with
// no finite value, and one that holds functions of itself.
func wellFounded(group []*Sort) error {
	empty := map[*Sort]bool{}
	for _, s := range group {
		empty[s] = true
	}
	filled := func(sorts []*Sort) bool {
		return !slices.ContainsFunc(sorts, func(s *Sort) bool { return empty[s] })
	}
	for changed := true; changed; {
		changed = false
		for _, s := range slices.Backward(group) {
			base := slices.IndexFunc(s.Ctors, func(c *Ctor) bool { return filled(c.Fields) })
			if empty[s] && (base >= 0 || s.isArray() && filled(s.parts)) {
				s.base, empty[s], changed = base, false, true
			}
		}
	}
	for _, s := range group {
		if empty[s] && s.naming.name != "" {
			return unsupported("the type %s with no finite value", s.naming.name)
		}
		if s.isArray() && s.parts[0].reaches(func(t *Sort) bool { return t == s }) {
			return unsupported("a datatype that holds functions of itself")
		}
	}
	return nil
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
				fields[j] = "(" + c.selectors[j] + " " + f.name + ")"
			}
			// A nullary constructor keeps the space (SPEC §7.1).
			ctors[i] = "(" + c.name + " " + strings.Join(fields, " ") + ")"
		}
		heads = append(heads, "("+s.name+" 0)")
		bodies = append(bodies, "("+strings.Join(ctors, " ")+")")
	}
	b.undefined = b.undefined[:0]
	if len(heads) > 0 {
		b.decls = append(b.decls, fmt.Sprintf("(declare-datatypes (%s) (%s))\n",
			strings.Join(heads, " "), strings.Join(bodies, " ")))
	}
}
