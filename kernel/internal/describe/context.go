package describe

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
)

// A Slice is the specifications, with no bodies, that an author needs in order
// to build on some definitions (SPEC §8.3).
type Slice struct {
	Sections []Section `json:"sections"`
	Tokens   int       `json:"tokens"` // an estimate, for the text of the sections
	// Omitted names what did not fit, and More counts what there was no room to name.
	Omitted []string `json:"omitted,omitempty"`
	More    int      `json:"more_omitted,omitempty"`
	// Hash identifies the definitions served, for Submitter.Context.
	Hash string `json:"context_hash"`
}

// bytesPerToken is the estimate of SPEC §8.3.
const bytesPerToken = 4

func (s Section) tokens() int { return len(s.Text)/bytesPerToken + 1 }

// Context returns the selected definitions and, breadth first, all that they
// depend on. A section whose text would pass a positive budget of tokens is left
// out, and later ones may still fit.
func Context(snap *store.Snapshot, sel target.Selection, budget int) (*Slice, error) {
	all, err := sections(snap, sel, budget)
	if err != nil {
		return nil, err
	}
	if budget == 0 {
		budget = math.MaxInt
	}
	return fit(all, budget, Section.tokens), nil
}

// ContextJSON is like [Context], but the budget holds for the whole slice as compact
// JSON. Only a budget too small for a slice of one omitted name is passed.
func ContextJSON(snap *store.Snapshot, sel target.Selection, budget int) (*Slice, error) {
	if budget <= 0 || budget > math.MaxInt/bytesPerToken {
		return Context(snap, sel, budget)
	}
	all, err := sections(snap, sel, budget)
	if err != nil {
		return nil, err
	}
	limit := budget*bytesPerToken - 1
	cost := func(s Section) int { return jsonSize(s) + len(",") }
	empty := Slice{Sections: []Section{}, Tokens: budget, Hash: contextHash(nil)}
	slice := fit(all, limit-jsonSize(empty), cost)
	if len(slice.Omitted) == 0 {
		return slice, nil
	}
	// Up to a fifth of the budget is set aside for saying what is left out.
	empty.Omitted, empty.More = []string{longestName(all)}, len(all)
	slice = fit(all, limit-jsonSize(empty)-min(jsonSize(slice.Omitted), limit/5), cost)
	names := slice.Omitted
	slice.Omitted, slice.More = names[:1], len(names)-1
	room := limit - jsonSize(slice)
	for _, name := range names[1:] {
		room -= jsonSize(name) + len(",")
		if room < 0 {
			break
		}
		slice.Omitted, slice.More = append(slice.Omitted, name), slice.More-1
	}
	return slice, nil
}

func jsonSize(v any) int {
	encoded, _ := json.Marshal(v) // it is made of strings and numbers
	return len(encoded)
}

func longestName(sections []Section) (longest string) {
	for _, s := range sections {
		if jsonSize(s.Name) > jsonSize(longest) {
			longest = s.Name
		}
	}
	return longest
}

// sections returns those of a slice with no limit, once it has checked the budget.
func sections(snap *store.Snapshot, sel target.Selection, budget int) (all []Section, _ error) {
	if budget < 0 {
		return nil, fmt.Errorf("the budget is %d; it takes a number of tokens, or 0 for no limit", budget)
	}
	queue, err := sel.Resolve(snap)
	if err != nil {
		return nil, err
	}
	specifier, seen := NewSpecifier(snap), o1.RefSet{}
	for ; len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		if seen[t.Hash] {
			continue
		}
		seen[t.Hash] = true
		section, err := specifier.Section(t, true)
		if err != nil {
			return nil, err
		}
		all = append(all, section)
		def, err := snap.Def(t.Hash)
		if err != nil {
			return nil, err
		}
		for _, dep := range o1.Deps(def) {
			queue = append(queue, target.Target{Name: o1.Label(snap, dep), Hash: dep})
		}
	}
	return all, nil
}

// fit serves each section for whose cost there is still room.
func fit(all []Section, room int, cost func(Section) int) *Slice {
	slice, served := &Slice{Sections: []Section{}}, o1.RefSet{}
	for _, s := range all {
		if cost(s) > room {
			slice.Omitted = append(slice.Omitted, s.Name)
			continue
		}
		room -= cost(s)
		slice.Sections, slice.Tokens, served[s.Hash] = append(slice.Sections, s), slice.Tokens+s.tokens(), true
	}
	slice.Hash = contextHash(served)
	return slice
}

// contextHash hashes the identities served, not their text (SPEC §8).
func contextHash(served o1.RefSet) string {
	var lines []string
	for _, id := range served.Sorted() {
		lines = append(lines, id.String())
	}
	sum := sha256.Sum256([]byte(strings.Join(lines, "\n")))
	return hex.EncodeToString(sum[:])
}
