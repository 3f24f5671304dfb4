// Package bundle carries a definition and its dependency cone between stores,
// in the reference kernel's format.
//
// A bundle is an uncompressed tar of objects/<hash>.bin for each member in
// ascending order, naming.json with their vocabularies, and root.json. [Pack]
// makes one from a store, [Bundle.Write] writes it and [Read] reads one.
//
// A bundle carries no verdict that counts. Read checks that it is whole; whoever
// takes it in runs the gate, the tests and the analyses again, and replays its
// certificates. Those and its witnesses are in naming.json, where other kernels
// pass over them.
package bundle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/theorem"
)

// MaxBytes bounds a bundle. Each object in it is within [o1.MaxObjectBytes].
const MaxBytes = 256 << 20

// A Bundle is one definition with all that it depends on.
type Bundle struct {
	// Members has each definition after its dependencies, so the root is last.
	Members []Member
}

// A Member is one definition of a [Bundle].
type Member struct {
	ID     o1.ID
	Def    o1.Def
	Name   string
	Naming o1.Naming
	// Superseded is set if Name had moved on to another version when the bundle
	// was made.
	Superseded bool
	// Claim is the guarantee that the sender's store recorded.
	Claim string
	// Certificates are for its properties and its termination, and prove nothing until
	// they are replayed.
	Certificates []*theorem.Certificate
	Witnesses    []Witness
}

// A Witness is an input that is said to get past the guards of a property. It counts
// only once it has been run.
type Witness struct {
	Prop int `json:"prop"`
	// Inputs has, for each binder, the O1 bytes of a constant with its value.
	Inputs [][]byte `json:"inputs"`
}

// Root returns the definition that the bundle was made for.
func (b *Bundle) Root() Member { return b.Members[len(b.Members)-1] }

// Certificates returns those of all the members.
func (b *Bundle) Certificates() (all []*theorem.Certificate) {
	for _, m := range b.Members {
		all = append(all, m.Certificates...)
	}
	return all
}

// Pack bundles the definition id, under the given name if that is one of its own.
// It adds no certificates or witnesses.
func Pack(env o1.Env, name string, id o1.ID) (*Bundle, error) {
	cone, err := o1.Cone(env, id)
	if err != nil {
		return nil, err
	}
	b := &Bundle{}
	for _, member := range cone {
		m := Member{ID: member}
		m.Def, err = env.Def(member)
		if err != nil {
			return nil, err
		}
		meta, err := env.Meta(member)
		if err != nil {
			return nil, err
		}
		bound := slices.DeleteFunc(meta.AllNames(), func(n string) bool {
			now, err := env.Resolve(n)
			return err != nil || now != member
		})
		switch {
		case len(bound) == 0:
			m.Name, m.Superseded = meta.Name, true
		case member == id && slices.Contains(bound, name):
			m.Name = name
		default:
			m.Name = slices.MaxFunc(bound, func(a, b string) int { return kinship(a, name) - kinship(b, name) })
		}
		m.Naming, m.Claim = meta.Naming(m.Name), meta.Guarantee.String()
		b.Members = append(b.Members, m)
	}
	return b, nil
}

// kinship ranks a dependency's names for a bundle of root: those in root's
// namespace, then those in none, then the rest. Small datatypes often share a hash,
// and a stranger's name for one should not stand in for the author's.
func kinship(name, root string) int {
	switch namespace, _, inOne := strings.Cut(name, "/"); {
	case !inOne:
		return 1
	case strings.HasPrefix(root, namespace+"/"):
		return 2
	}
	return 0
}

// An Error reports a bundle that is damaged, oversized or not a bundle at all.
type Error struct {
	Member string // the file at fault, if there is one
	Err    error
}

// Error reads like `bad bundle: "root.json": it is missing`.
func (e *Error) Error() string {
	if e.Member == "" {
		return fmt.Sprintf("bad bundle: %v", e.Err)
	}
	return fmt.Sprintf("bad bundle: %.120q: %v", e.Member, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }
