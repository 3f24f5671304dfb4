package update

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel/internal/history"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/types"
)

// rejection tells the author what to do about a user v that cannot be rebuilt
// with the given replacements.
func (u *updater) rejection(v *syntax.Definition, replace map[o1.ID]replacement, cause error) *syntax.Error {
	e := &syntax.Error{Name: v.Name, Message: fmt.Sprintf("%s cannot be rebuilt: %v", v.Name, cause), Err: cause}
	if selected, others := u.leftOut(v); len(others) > 0 {
		e.Hint = fmt.Sprintf("it also uses an old version of %s; `oath update %s` moves it to all of the new ones at once",
			strings.Join(others, ", "), shellWords(append(selected, others...)))
		return e
	}
	for _, id := range slices.SortedFunc(maps.Keys(replace), o1.ID.Compare) {
		e.Hint += u.changeOfType(replace[id])
	}
	e.Hint += fmt.Sprintf("edit %s and put it again; `oath get --source %s` prints it", v.Name, text.ShellWord(v.Name))
	return e
}

// leftOut returns the names that are being updated, and any others of which v
// uses an old version.
func (u *updater) leftOut(v *syntax.Definition) (selected, others []string) {
	for _, t := range u.newer {
		selected = append(selected, t.Name)
	}
	uses, _ := history.OutdatedUses(u.snap, target.Target{Name: v.Name, Hash: v.ID}) // an error costs only the advice
	for _, use := range uses {
		if _, replaced := u.newer[use.Uses.Hash]; !replaced {
			others = append(others, use.Uses.Name)
		}
	}
	slices.Sort(selected)
	slices.Sort(others)
	return slices.Compact(selected), slices.Compact(others)
}

// changeOfType reads like "rate was Int and is now Rat; ", or is empty.
func (u *updater) changeOfType(with replacement) string {
	const longestType = 200
	show := func(v *syntax.Definition) string {
		f, ok := v.Def.(*o1.Func)
		if !ok {
			return "a datatype"
		}
		// By name alone, or each rebuilt datatype would count as a change.
		name := func(id o1.ID) string { name, _ := o1.BoundName(u.env, id); return name }
		return types.Names{Data: name, Vars: v.Naming.TypeVars}.Format(f.Type, longestType)
	}
	if was, now := show(with.old), show(with.new); was != now {
		return fmt.Sprintf("%s was %s and is now %s; ", with.new.Name, was, now)
	}
	return ""
}

func shellWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = text.ShellWord(word)
	}
	return strings.Join(quoted, " ")
}
