package smtlib

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/oath/oath/o1"
)

// sanitize replaces each code point outside [A-Za-z0-9] by _ (SPEC §7.1). It is
// all that stands between a user's name and a script.
func sanitize(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
}

// instanceName joins a name and the sorts that it is used at.
func instanceName(name string, sorts []*Sort) string {
	parts := []string{sanitize(name)}
	for _, s := range sorts {
		parts = append(parts, sanitize(s.Name))
	}
	return strings.Join(parts, "_")
}

// claim returns the canonical symbol want if it is free and legal, and else one
// that is. No canonical symbol has a $, and none of the script's own (b0, q1,
// p2…) has the _ that all functions, constructors and selectors have.
func (b *Build) claim(want string, reserved bool) string {
	if b.mode == Canonical {
		return want
	}
	if reserved || b.taken[want] || strings.Trim(want, "_") == "" || '0' <= want[0] && want[0] <= '9' {
		want = fmt.Sprintf("$%s$%d", want, len(b.taken))
	}
	b.taken[want] = true
	return want
}

// claimSort keeps clear of Z3's own sorts.
func (b *Build) claimSort(want string) string {
	switch want {
	case "Array", "BitVec", "Bool", "Char", "FiniteSet", "Float16", "Float32", "Float64", "Float128",
		"FloatingPoint", "Int", "List", "Proof", "Real", "RegEx", "RegLan", "RoundingMode", "Seq", "Set",
		"String", "StringSequence", "Unicode",
		"BINARY", "DECIMAL", "HEXADECIMAL", "NUMERAL", "STRING":
		return b.claim(want, true)
	}
	return b.claim(want, mayBeBuiltin(want))
}

// mayBeBuiltin reports whether a symbol has no capital. Keywords and built-in
// functions are like that, and constructor "to" of a type "real" is to_real.
func mayBeBuiltin(symbol string) bool { return symbol == strings.ToLower(symbol) }

// nameSort gives s, whose parts have names, all its symbols (SPEC §7.1).
func (b *Build) nameSort(s *Sort) {
	switch t := s.Type.(type) {
	case *o1.FunType:
		s.Name = "(Array " + s.parts[0].Name + " " + s.parts[1].Name + ")"
	case *o1.RecordType:
		want := "Rec"
		for i, f := range t.Fields {
			want += "_" + instanceName(f.Name, s.parts[i:i+1])
		}
		s.Name = b.claimSort(want)
		c := s.Ctors[0]
		c.Name = b.claim("mk_"+s.Name, false)
		for _, f := range t.Fields {
			c.selectors = append(c.selectors, b.claim(c.Name+"_"+sanitize(f.Name), false))
		}
	case *o1.DataType:
		naming := b.dataNaming(t.ID)
		s.Name = b.claimSort(instanceName(naming.name, s.parts))
		for i, c := range s.Ctors {
			// A sort that may be built in has a $, and so has this.
			c.Name = b.claim(sanitize(naming.ctor(i))+"_"+s.Name, false)
			for j := range c.Fields {
				c.selectors = append(c.selectors, b.claim(fmt.Sprint(c.Name, "_", j), false))
			}
		}
	}
}

// A dataNaming is the vocabulary of a datatype's latest put.
type dataNaming struct {
	name  string
	ctors []string
}

func (n dataNaming) ctor(i int) string {
	if i < len(n.ctors) {
		return n.ctors[i]
	}
	return fmt.Sprint("C", i)
}

func (b *Build) dataNaming(id o1.ID) dataNaming {
	if names := b.names(id); names != nil {
		return dataNaming{names[0], names[1:]}
	}
	return dataNaming{name: "T" + id.Short()}
}

func (p Program) names(id o1.ID) []string {
	if p.Names == nil {
		return nil
	}
	if names := p.Names(id); len(names) > 0 && names[0] != "" {
		return names
	}
	return nil
}

// Label returns the name of a function, or else its hash.
func (p Program) Label(id o1.ID) string {
	if names := p.names(id); names != nil {
		return strings.Map(func(r rune) rune {
			if unicode.IsControl(r) {
				return unicode.ReplacementChar // a certificate from anywhere brings its own names
			}
			return r
		}, names[0])
	}
	return "#" + id.Short()
}
