package proving

import (
	"cmp"
	"slices"

	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
)

// byDependency returns the targets and all the functions that they depend on. Of
// those whose dependencies have gone, the first by name goes next. One that cannot
// be read is taken to have none.
func byDependency(env o1.Env, targets []target.Target) []o1.ID {
	names, users, waiting := map[o1.ID]string{}, map[o1.ID][]o1.ID{}, map[o1.ID]int{}
	var queue []o1.ID
	for _, t := range targets {
		if names[t.Hash] == "" {
			names[t.Hash], queue = t.Name, append(queue, t.Hash)
		}
	}
	for i := 0; i < len(queue); i++ {
		def, err := env.Def(queue[i])
		if err != nil {
			continue
		}
		for _, id := range o1.Deps(def) {
			if _, err := o1.LookupFunc(env, id); err != nil {
				continue
			}
			users[id] = append(users[id], queue[i])
			waiting[queue[i]]++
			if names[id] == "" {
				names[id], queue = o1.Label(env, id), append(queue, id)
			}
		}
	}

	byName := func(a, b o1.ID) int { return cmp.Or(cmp.Compare(names[a], names[b]), a.Compare(b)) }
	ready := slices.DeleteFunc(queue, func(id o1.ID) bool { return waiting[id] > 0 })
	slices.SortFunc(ready, byName)
	var order []o1.ID
	for len(ready) > 0 {
		id := ready[0]
		ready, order = ready[1:], append(order, id)
		for _, user := range users[id] {
			waiting[user]--
			if waiting[user] == 0 {
				at, _ := slices.BinarySearchFunc(ready, user, byName)
				ready = slices.Insert(ready, at, user)
			}
		}
	}
	return order
}
