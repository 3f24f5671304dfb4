package tactic

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/propose"
	"github.com/oath/oath/smt/internal/restate"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/theorem"
)

// Discoveries are the lemmas of a proof, as source that an author can paste.
type Discoveries struct {
	// Definitions are defn forms for functions that the lemmas use and the
	// program lacks, such as the size of a datatype.
	Definitions []string `json:"definitions,omitempty"`
	// Props are prop forms, each after those that its own proof used.
	Props []string `json:"props,omitempty"`
}

// Lemmas is [Discovered] for the Tree of a [Result], or one of an older store.
func Lemmas(env o1.Env, tree json.RawMessage) (Discoveries, error) {
	c, l := new(theorem.Certificate), theorem.NewLedger()
	err := json.Unmarshal(tree, c)
	if err == nil && c.Format == 0 {
		err = json.Unmarshal(tree, &c.Tree)
	}
	if err != nil {
		return Discoveries{}, err
	}
	for _, names := range c.Names {
		if id, err := env.Resolve(append(names, "")[0]); err == nil {
			l.Claims().Strip(env, id) // Discovered reports any that it misses
		}
	}
	return Discovered(env, l, c)
}

// Discovered returns what a certificate proves by induction on the way to its goal,
// but for any lemma that Oath cannot state. The claim must be known to l. It checks
// nothing.
func Discovered(env o1.Env, l *theorem.Ledger, c *theorem.Certificate) (Discoveries, error) {
	if c.Tree == nil {
		return Discoveries{}, nil
	}
	for _, part := range append(slices.Clone(c.With), c) {
		for i := 0; part != nil && i < len(part.Defs); i++ {
			if err := l.Claims().Decode(env, part.Defs[i]); err != nil {
				return Discoveries{}, err
			}
		}
	}
	named := propose.Env(env, l, c.Names)
	w := logic.New(named)
	steps, err := check.Decode(w, c.Tree)
	if err != nil {
		return Discoveries{}, err
	}
	writer := restate.New(w, named)
	var found Discoveries
	for i, s := range steps {
		if i == len(steps)-1 || !s.Uses(check.Hypothesis) {
			continue
		}
		if prop, err := writer.Prop(fmt.Sprint("lemma-", len(found.Props)+1), s.Formula); err == nil {
			found.Props = append(found.Props, prop)
		}
	}
	found.Definitions = writer.Definitions
	return found, nil
}
