package tactic

import (
	"encoding/json"
	"fmt"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/tactic/internal/restate"
)

// Discoveries are the lemmas of a proof, as source that an author can paste.
type Discoveries struct {
	// Definitions are defn forms for functions that the lemmas use and the
	// program lacks, such as the size of a datatype.
	Definitions []string `json:"definitions,omitempty"`
	// Props are prop forms, each after those that its own proof used.
	Props []string `json:"props,omitempty"`
}

// Lemmas returns what a proof tree proves by induction on the way to its goal,
// but for any lemma that Oath cannot state. It does not check the tree.
func Lemmas(env o1.Env, tree json.RawMessage) (Discoveries, error) {
	w, steps, err := decode(env, tree)
	if err != nil {
		return Discoveries{}, err
	}
	writer := restate.New(w, env)
	var found Discoveries
	for i, s := range steps {
		if i == len(steps)-1 || !inductive(s) {
			continue
		}
		if prop, err := writer.Prop(fmt.Sprint("lemma-", len(found.Props)+1), s.Formula); err == nil {
			found.Props = append(found.Props, prop)
		}
	}
	found.Definitions = writer.Definitions
	return found, nil
}
