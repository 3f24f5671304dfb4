package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// workload has an update of every shape.
var workload = []struct {
	name   string
	change func(*Tx) error
}{
	{"first put", func(tx *Tx) error { return define(tx, "one", constant(1)) }},
	{"proof without an entry", func(tx *Tx) error {
		tx.SetEvidence(hashOf(constant(1)), []byte(`{"version":1}`))
		tx.WriteFile("proofq/a.job", []byte("job"))
		return prove(tx, hashOf(constant(1)), 0)
	}},
	{"entry alone", func(tx *Tx) error { return reserve(tx, "alice/*") }},
	{"alias, new type and repoint", func(tx *Tx) error {
		tx.Remove("proofq/a.job")
		return errors.Join(define(tx, "uno", constant(1)), define(tx, "T", enum(2), "A", "B"), define(tx, "one", plus(hashOf(constant(1)), 1)))
	}},
}

// A step is one update of the workload, as it ran with no crash.
type step struct {
	name               string
	trace              []op
	before, after      state
	oldFiles, newFiles image
}

func runWorkload(t *testing.T) (steps []step) {
	s := fresh(t)
	check(t, os.Mkdir(s.dir, 0o777))
	for _, w := range workload {
		st := step{name: w.name, before: stateOf(t, view(t, s)), oldFiles: filesOf(t, s.dir)}
		trace := record(s)
		update(t, s, w.change)
		st.trace, st.after, st.newFiles = *trace, stateOf(t, view(t, s)), filesOf(t, s.dir)
		steps = append(steps, st)
	}
	return steps
}

// lines returns the entries of the step, and what an image holds in their place.
func (st step) lines(img image) (want, got string) {
	old := len(st.oldFiles[journalFile])
	return st.newFiles[journalFile][old:], img[journalFile][min(old, len(img[journalFile])):]
}

// expect works out from an image alone whether the step must take effect, by
// which means, and which bytes must be set aside.
func (st step) expect(img image) (committed bool, actions []action, torn string) {
	want, torn := st.lines(img)
	for line := range strings.Lines(want) {
		if strings.TrimSuffix(torn, "\x00") == strings.TrimSuffix(line, "\n") {
			committed, actions, torn = true, []action{lineWasEnded}, ""
		}
		rest, whole := strings.CutPrefix(torn, line)
		if !whole {
			break
		}
		committed, torn = true, rest
	}
	if torn != "" {
		actions = []action{wasSetAside}
	}
	plan, planned := img[planFile]
	_, drafted := img[tempFile(planFile)]
	own := plan == st.plan()
	if want == "" {
		committed = own || !maps.Equal(specFiles(img), specFiles(st.oldFiles))
	}
	switch {
	case planned && (committed || !own): // the removal of the last step's plan may be lost
		actions = append(actions, wasFinished)
	case planned || drafted:
		actions = append(actions, wasDropped)
	}
	return committed, actions, torn
}

func (st step) plan() string {
	return string(st.trace[slices.IndexFunc(st.trace, func(o op) bool { return o.path == tempFile(planFile) })].data)
}

// specFiles leaves out the files that only this kernel reads.
func specFiles(img image) image {
	img = maps.Clone(img)
	maps.DeleteFunc(img, func(rel, _ string) bool {
		return rel == lockFile || rel == planFile || rel == attributesFile || isTemp(path.Base(rel)) || path.Dir(rel) == indexDir || strings.HasPrefix(rel, asideDir)
	})
	return img
}

// checkFiles holds an image to SPEC §8.1 before any recovery can paper over
// it: each file is whole, and none is replaced before the commit point.
func (st step) checkFiles(c crash, committed bool) error {
	for _, rel := range slices.Concat(slices.Collect(maps.Keys(specFiles(st.oldFiles))), slices.Collect(maps.Keys(specFiles(st.newFiles)))) {
		if got := c.image[rel]; rel != journalFile && got != st.oldFiles[rel] && (!committed || got != st.newFiles[rel]) {
			return fmt.Errorf("%s holds %q", rel, got)
		}
	}
	if c.killed && c.image[namesFile] != st.oldFiles[namesFile] && !maps.Equal(specFiles(c.image), specFiles(st.newFiles)) {
		return errors.New("names.json moved before the files that it points to")
	}
	return nil
}

// survive restores a crash in dir, reads it, recovers it and reads it again.
// reported says that the step's update had returned.
func (st step) survive(t *testing.T, dir string, c crash, reported bool) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	committed, wantActions, torn := st.expect(c.image)
	if reported && !committed {
		return errors.New("a reported update is lost")
	}
	if err := st.checkFiles(c, committed); err != nil {
		return err
	}
	want, wantFiles := st.before, st.oldFiles
	if committed {
		want, wantFiles = st.after, st.newFiles
	}

	c.image.restore(t, dir)
	s := must(Open(dir))
	s.disk = unsynced{}
	// A reader waits for the last entry, since a full disk may take them all back.
	seen := st.before
	if lines, got := st.lines(c.image); committed && lines == got {
		seen = st.after
	}
	held := must(s.Snapshot())
	if diff := cmp.Diff(seen, stateOf(t, must(s.Snapshot()))); diff != "" {
		return fmt.Errorf("a reader sees, before recovery:\n%s", diff)
	}

	actions := listen(s)
	var got state
	if err := s.Update(t.Context(), func(tx *Tx) error { got = stateOf(t, tx); return nil }); err != nil {
		return err
	}
	if !slices.Equal(*actions, wantActions) {
		return fmt.Errorf("recovery did %v, want %v", *actions, wantActions)
	}
	files := image(filesOf(t, dir))
	if torn != "" && !slices.Contains(slices.Collect(maps.Values(files)), torn) {
		return fmt.Errorf("the torn bytes %q are lost", torn)
	}
	if files[journalFile] == "" {
		delete(files, journalFile)
	}
	if diff := cmp.Diff(want, got) + cmp.Diff(specFiles(wantFiles), specFiles(files)) + cmp.Diff(seen, stateOf(t, held)); diff != "" {
		return fmt.Errorf("after recovery:\n%s", diff)
	}
	if temps := must(s.temps()); s.exists(planFile) || c.killed && len(temps) > 0 {
		return fmt.Errorf("the plan or one of %v is left", temps)
	}
	return nil
}

// distinct drops the crashes that leave the same image as an earlier one, with
// the same promises made.
func distinct(all func(func(crash) bool), end int) (found []crash) {
	seen := map[[sha256.Size]byte]bool{}
	for c := range all {
		if sum := sha256.Sum256(fmt.Append(nil, c.image, c.done == end)); !seen[sum] {
			seen[sum] = true
			found = append(found, c)
		}
	}
	return found
}

// stepCrashes returns the crashes in step i of the workload. They start from
// its first operation, since what earlier steps left unsynced is still at risk.
func stepCrashes(steps []step, i int, trace []op) (found []crash, end int) {
	var earlier []op
	for _, st := range steps[:i] {
		earlier = append(earlier, st.trace...)
	}
	end = len(earlier) + len(trace)
	return distinct(crashes(nil, append(earlier, trace...), len(earlier)), end), end
}

func TestCrashAtEveryPrefix(t *testing.T) {
	steps, dir := runWorkload(t), t.TempDir()
	held := map[string]int{}
	for i, st := range steps {
		found, end := stepCrashes(steps, i, st.trace)
		for _, c := range found {
			if err := st.survive(t, dir, c, c.done == end); err != nil {
				t.Fatalf("%s: %s with %d operations to go: %v", st.name, c.how, end-c.done, err)
			}
			_, actions, _ := st.expect(c.image)
			held[fmt.Sprint(actions)]++
		}
		t.Logf("%s: %d operations, %d images", st.name, len(st.trace), len(found))
	}
	for _, actions := range [][]action{nil, {wasDropped}, {wasFinished}, {wasSetAside, wasDropped}, {wasSetAside, wasFinished}, {lineWasEnded, wasFinished}} {
		if held[fmt.Sprint(actions)] == 0 {
			t.Errorf("no crash called for %v", actions)
		}
	}
}

// The sweep is only worth something if it fails without each sync.
func TestCrashSweepNeedsEverySync(t *testing.T) {
	steps, dir := runWorkload(t), t.TempDir()
	last := len(steps) - 1
	st := steps[last]
	for i, o := range st.trace {
		if !strings.HasPrefix(o.kind, "sync") {
			continue
		}
		found, end := stepCrashes(steps, last, slices.Delete(slices.Clone(st.trace), i, i+1))
		slices.Reverse(found) // most losses show at the end
		if !slices.ContainsFunc(found, func(c crash) bool { return !c.killed && st.survive(t, dir, c, c.done == end) != nil }) {
			t.Errorf("the sweep passes without operation %d, %v", i, o)
		}
	}
}

func TestCrashDuringRecovery(t *testing.T) {
	steps, dir := runWorkload(t), t.TempDir()
	last := len(steps) - 1
	st := steps[last]
	found, _ := stepCrashes(steps, last, st.trace)
	for _, actions := range [][]action{{wasSetAside, wasFinished}, {wasSetAside, wasDropped}} {
		first := found[slices.IndexFunc(found, func(c crash) bool {
			_, got, _ := st.expect(c.image)
			return slices.Equal(got, actions)
		})]
		committed, _, torn := st.expect(first.image)
		s := open(t, t.TempDir())
		first.image.restore(t, s.dir)
		trace := record(s)
		check(t, s.recover())
		for _, c := range distinct(crashes(first.image, *trace, 0), -1) {
			if still, _, _ := st.expect(c.image); still != committed {
				t.Fatalf("%v: %s after %d operations changes the outcome", actions, c.how, c.done)
			}
			if err := st.survive(t, dir, c, false); err != nil {
				t.Fatalf("%v: %s after %d operations: %v", actions, c.how, c.done, err)
			}
			if !slices.Contains(slices.Collect(maps.Values(filesOf(t, dir))), torn) {
				t.Fatalf("%v: %s after %d operations loses the torn line", actions, c.how, c.done)
			}
		}
	}
}

// The plan's name is not yet synced when its writer is killed, and without an entry
// nothing else tells that the update is committed.
func TestPowerFailsInRecoveryFromAKill(t *testing.T) {
	st := runWorkload(t)[1]
	published := 1 + slices.IndexFunc(st.trace, func(o op) bool { return o.to == planFile })
	killed := newModel(st.oldFiles)
	for _, o := range st.trace[:published] {
		killed.run(o)
	}
	s := open(t, t.TempDir())
	killed.crash(everyName, allOfIt).restore(t, s.dir)
	trace := record(s)
	check(t, s.recover())
	for _, c := range distinct(crashes(st.oldFiles, slices.Concat(st.trace[:published], *trace), published), -1) {
		if err := st.survive(t, s.dir, c, false); err != nil {
			t.Fatalf("%s after %d operations: %v", c.how, c.done, err)
		}
	}
}

func TestAZeroForTheLastLineFeedLosesNoEntry(t *testing.T) {
	s := fresh(t)
	put(t, s, "one", constant(1))
	edit(t, s, journalFile, func(log string) string { return strings.TrimSuffix(log, "\n") + "\x00" })
	put(t, s, "two", constant(2))
	wantWhole(t, s)
}

// A failing operation writes part of its data, as on a full disk.
func TestDiskFailsAtEveryOperation(t *testing.T) {
	errFull := errors.New("no space left on device")
	dir := t.TempDir()
	outcomes := map[string]int{}
	for i, st := range runWorkload(t) {
		for failAt := range st.trace {
			for _, staysFull := range []bool{false, true} {
				st.oldFiles.restore(t, dir)
				s, count := open(t, dir), 0
				actions := listen(s)
				s.disk = recorder{dir, func(o op, do func(op) error) error {
					needsRoom := o.data != nil || o.kind == "mkdir" || o.kind == "rename"
					if count++; count-1 == failAt || count > failAt && staysFull && needsRoom {
						if o.data = o.data[:len(o.data)*2/3]; len(o.data) > 0 {
							do(o)
						}
						return errFull
					}
					return do(o)
				}}
				err := s.Update(t.Context(), workload[i].change)
				outcomes[fmt.Sprint(err != nil, *actions)]++

				want := st.after
				if err != nil {
					want = st.before
					if !errors.Is(err, errFull) || s.exists(planFile) || len(must(s.temps())) > 0 {
						t.Fatalf("%s, operation %d: got %v, leaving %v", st.name, failAt, err, must(s.temps()))
					}
				}
				seen := stateOf(t, view(t, s))
				update(t, open(t, dir), func(*Tx) error { return nil })
				if diff := cmp.Diff(want, seen) + cmp.Diff(want, stateOf(t, view(t, s))); diff != "" {
					t.Fatalf("%s, operation %d, error %v:\n%s", st.name, failAt, err, diff)
				}
				wantWhole(t, s)
			}
		}
	}
	if len(outcomes) != 3 || outcomes[fmt.Sprint(false, []action{wasDeferred})] == 0 {
		t.Errorf("want refusals, deferred updates and failures of the index alone, got %v", outcomes)
	}
}
