package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var allParts = []string{"put", "mutate", "prove"}

// proved names what the prove part proves, from a corpus's first file: three
// functions on lists, as the public corpus and ours call them.
var proved = []string{"length", "append", "map", "size", "join", "each"}

// A bench measures one corpus.
type bench struct {
	config
	table
	ctx         context.Context
	scratch     string
	differences int
}

// A job is a list of command lines, which run one after another.
type job [][]string

// oneEach is the job that applies a verb to each argument in its own process,
// which is the only way that the reference kernel takes them.
func oneEach(verb string, args []string) (j job) {
	for _, arg := range args {
		j = append(j, []string{verb, arg})
	}
	return j
}

func together(verb string, args ...string) job { return job{append([]string{verb}, args...)} }

func (b *bench) corpus(folder string) error {
	order, err := os.ReadFile(filepath.Join(folder, "order.txt"))
	if err != nil {
		return err
	}
	var files []string
	for name := range strings.FieldsSeq(string(order)) {
		files = append(files, filepath.Join(folder, name))
	}
	if len(files) == 0 {
		return fmt.Errorf("%s lists no files", filepath.Join(folder, "order.txt"))
	}
	b.heading(folder)
	if slices.Contains(b.parts, "put") || slices.Contains(b.parts, "mutate") {
		if err := b.putAndMutate(files); err != nil {
			return err
		}
	}
	if slices.Contains(b.parts, "prove") {
		return b.prove(files[0])
	}
	return nil
}

func (b *bench) putAndMutate(files []string) error {
	theirs, err := b.newReference()
	if err != nil {
		return err
	}
	files, theirCost, err := b.putWhatTheyTake(theirs, files)
	if err != nil {
		return err
	}
	put := together("put", files...)
	if slices.Contains(b.parts, "put") {
		if err := b.versus("put", nil, put, oneEach("put", files), theirs, theirCost); err != nil {
			return err
		}
	}
	if !slices.Contains(b.parts, "mutate") {
		return nil
	}
	names, err := b.functions(put)
	if err != nil {
		return err
	}
	theirCost, err = theirs.run(b.ctx, oneEach("mutate", names))
	if err != nil {
		return err
	}
	return b.versus("mutate", put, together("mutate", "--all"), oneEach("mutate", names), theirs, theirCost)
}

// putWhatTheyTake puts files with the reference kernel. It predates parts of
// the specification, and a file that it refuses is left out on both sides.
func (b *bench) putWhatTheyTake(theirs *subject, files []string) (taken []string, total cost, err error) {
	for _, file := range files {
		c, err := theirs.run(b.ctx, together("put", file))
		if refused(err) {
			b.note("left out, because the reference refuses it: %s", filepath.Base(file))
			continue
		} else if err != nil {
			return nil, total, err
		}
		taken, total = append(taken, file), total.plus(c)
	}
	return taken, total, nil
}

// functions returns the names of the functions that a job puts.
func (b *bench) functions(put job) (names []string, err error) {
	ours, _, err := b.once(nil, put)
	if err != nil {
		return nil, err
	}
	results, err := ours.results()
	for name, r := range results {
		if r.function {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, err
}

func (b *bench) prove(file string) error {
	put := together("put", file)
	defined, err := b.functions(put)
	if err != nil {
		return err
	}
	names := slices.DeleteFunc(slices.Clone(proved), func(name string) bool { return !slices.Contains(defined, name) })
	if len(names) == 0 {
		b.note("no prove: %s defines none of %s", filepath.Base(file), strings.Join(proved, ", "))
		return nil
	}
	theirs, err := b.newReference()
	if err != nil {
		return err
	}
	if _, err := theirs.run(b.ctx, put); err != nil {
		return err
	}
	theirCost, err := theirs.run(b.ctx, oneEach("prove", names))
	if err != nil {
		return err
	}
	return b.versus("prove", put, together("prove", names...), oneEach("prove", names), theirs, theirCost)
}

// versus measures oath on one part, in one process and in as many as the
// reference needs, and compares what the two kernels recorded.
func (b *bench) versus(part string, setup, inOne, inMany job, theirs *subject, theirCost cost) error {
	if theirs != nil {
		b.row(part, "reference", len(inMany), theirCost, cost{})
	}
	for _, j := range []job{inOne, inMany} {
		ours, c, err := b.median(setup, j)
		if err != nil {
			return err
		}
		b.row(part, "oath", len(j), c, theirCost)
		if err := b.compare(ours, theirs); err != nil {
			return err
		}
	}
	return nil
}

// median runs a job several times, and returns the run with the median CPU.
func (b *bench) median(setup, j job) (ours *subject, _ cost, err error) {
	costs := make([]cost, max(b.runs, 1))
	for i := range costs {
		ours, costs[i], err = b.once(setup, j)
		if err != nil {
			return nil, cost{}, err
		}
	}
	slices.SortFunc(costs, func(x, y cost) int { return cmp.Compare(x.cpu, y.cpu) })
	return ours, costs[len(costs)/2], nil
}

// once runs a job of oath's in a new store with an empty cache.
func (b *bench) once(setup, j job) (*subject, cost, error) {
	ours, err := newSubject(b.oath, b.scratch)
	if err != nil {
		return nil, cost{}, err
	}
	if _, err := ours.run(b.ctx, setup); err != nil {
		return nil, cost{}, err
	}
	c, err := ours.run(b.ctx, j)
	return ours, c, err
}

// newReference returns nil if there is no reference kernel.
func (b *bench) newReference() (*subject, error) {
	if b.reference == "" {
		return nil, nil
	}
	return newSubject(b.reference, b.scratch)
}
