package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// recovers has the store in dir recover. That must be a run of the model, and end as
// the model's own recovery does.
func (f *follower) recovers(t *testing.T, dir string) error {
	want := f.predict(true)
	s := open(t, dir)
	trace := record(s)
	if err := s.recover(); err != nil {
		return err
	}
	if err := f.follow(*trace...); err != nil {
		return fmt.Errorf("in recovery: %w", err)
	}
	return want.agrees(f.outline(filesOf(t, dir)))
}

// recoversDespiteAKill is recovers, and again from a kill just after it has cut a torn line off.
func (f *follower) recoversDespiteAKill(t *testing.T, dir string) error {
	again := f.fork()
	if err := f.recovers(t, dir); err != nil {
		return err
	}
	recovery := f.trace[len(again.trace):]
	cut := slices.IndexFunc(recovery, func(o op) bool { return o.kind == "truncate" })
	if cut < 0 {
		return nil
	}
	if err := errors.Join(again.follow(recovery[:cut+1]...), again.take(&Kill{})); err != nil {
		return err
	}
	again.files.crash(everyName, allOfIt).restoreExactly(t, dir)
	return again.recovers(t, dir)
}

// restoreExactly is restore that leaves no empty folder either.
func (img image) restoreExactly(t *testing.T, dir string) {
	img.restore(t, dir)
	var folders []string
	check(t, filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() && path != dir {
			folders = append(folders, path)
		}
		return err
	}))
	for _, folder := range slices.Backward(folders) {
		os.Remove(folder) // fails if it has files
	}
}

// SweepCrashes follows the workload, and the recovery from each of its crashes.
func (p Protocol) SweepCrashes(t *testing.T, taken map[string]int) {
	steps, dir, f := runWorkload(t), t.TempDir(), newFollower(p, taken)
	var all []op
	for i, st := range steps {
		all = append(all, st.trace...)
		found, end := stepCrashes(steps, i, st.trace)
		for _, c := range found {
			check(t, f.follow(all[len(f.trace):c.done]...))
			crashed := f.fork()
			var err error
			if c.killed {
				err = errors.Join(crashed.follow(c.torn...), crashed.take(&Kill{}))
			} else {
				err = crashed.losePower(c.image)
			}
			if c.image.restoreExactly(t, dir); err == nil {
				err = crashed.recoversDespiteAKill(t, dir)
			}
			if err != nil {
				t.Fatalf("%s: %s with %d operations to go: %v", st.name, c.how, end-c.done, err)
			}
		}
		check(t, f.follow(all[len(f.trace):]...))
		check(t, f.take(&Acknowledge{}))
	}
}

// drawChange draws an update that changes something. No two rounds write the same.
func drawChange(r *rapid.T, round int) func(*Tx) error {
	names := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "b", "c"}), 0, 2, rapid.ID).Draw(r, "names")
	files := rapid.Permutation([]string{"top", "proofq/job", "deep/er/file"}).Draw(r, "files")
	written := rapid.IntRange(max(0, 1-len(names)), 2).Draw(r, "written")
	removes := rapid.Bool().Draw(r, "removes")
	return func(tx *Tx) (err error) {
		for _, rel := range files[:written] {
			tx.WriteFile(rel, fmt.Append(nil, round))
		}
		if removes {
			tx.Remove(files[2])
		}
		for _, name := range names {
			err = errors.Join(err, define(tx, name, constant(round)))
		}
		return err
	}
}

// killAfter makes s die in the operation after so many, of which a part may be done.
func killAfter(s *Store, count int, part func(op) []byte) *[]op {
	trace, errKilled := new([]op), errors.New("killed")
	s.disk = recorder{s.dir, func(o op, do func(op) error) error {
		if count--; count == -1 && len(o.data) > 0 {
			o.data = part(o)
		} else if count < 0 {
			return errKilled
		}
		*trace = append(*trace, o)
		if err := do(o); err != nil || count >= 0 {
			return err
		}
		return errKilled
	}}
	return trace
}

// RunHistories follows writers of which most are killed, in their update or in their
// recovery from the last, with losses of power between them.
func (p Protocol) RunHistories(t *testing.T, taken map[string]int) {
	dir := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		image{}.restoreExactly(t, dir)
		f := newFollower(p, taken)
		agreed := func(err error) {
			if err != nil {
				r.Fatal(err)
			}
		}
		for round := range rapid.IntRange(2, 5).Draw(r, "rounds") {
			s := open(t, dir)
			// Rapid favours small numbers, and every operation is as good a place to die.
			trace := killAfter(s, int(rapid.Uint32().Draw(r, "life")*2654435761>>8%40), func(o op) []byte {
				return o.data[:rapid.SampledFrom(tears(o)).Draw(r, "cut")]
			})
			err := s.Update(t.Context(), drawChange(r, round))
			agreed(f.follow(*trace...))
			if err == nil {
				agreed(f.take(&Acknowledge{}))
			}
			agreed(f.take(&Kill{}))
			if rapid.Bool().Draw(r, "power fails") {
				img := f.files.crash(func(relink) bool { return rapid.Bool().Draw(r, "name survives") }, func(n *node) []byte {
					if slices.Equal(n.now, n.safe) {
						return n.now
					}
					return rapid.SampledFrom([]func(*node) []byte{allOfIt, onlySynced, withHole}).Draw(r, "content")(n)
				})
				agreed(f.losePower(img))
				img.restoreExactly(t, dir)
			}
		}
		agreed(f.recovers(t, dir))
	})
}

// FollowKilledMkdir has a writer killed with a folder made and its name not synced, and
// then follows one that writes there.
func (p Protocol) FollowKilledMkdir(t *testing.T) {
	for life := range 5 {
		s, f := open(t, t.TempDir()), newFollower(p, map[string]int{})
		write := func(tx *Tx) error { tx.WriteFile("deep/er/file", nil); return nil }
		trace := killAfter(s, life, func(o op) []byte { return o.data })
		if s.Update(t.Context(), write) == nil {
			t.Fatalf("an update needs only %d operations", life)
		}
		check(t, errors.Join(f.follow(*trace...), f.take(&Kill{})))
		trace = record(s)
		update(t, s, write)
		check(t, errors.Join(f.follow(*trace...), f.take(&Acknowledge{})))
	}
}
