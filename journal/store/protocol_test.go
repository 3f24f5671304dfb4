package store

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// This file reads a store's operations as steps of fixtures/models/commit.

// The model's types.
type (
	planned struct {
		Offset  int
		Lines   []int
		Changes []placeChange
	}
	placeChange struct{ Place, Before, After int }
	planImage   struct {
		Plan  *planned
		Lines int
		Torn  bool
	}
	diskState struct {
		Image                                  planImage
		Writer                                 int
		Draft, SafePlan                        *planned
		DraftSynced, PlanSynced, JournalSynced bool
		SafeLines                              int
	}
	cell struct {
		Content, Safe int
		Staged        *int
		StagedSynced  bool
	}
	remains struct {
		Survivor, Lines int
		Torn            bool
		Kept            []int
	}

	protocolStep any
	Draft        planned
	SyncDraft    struct{}
	Publish      struct{}
	SyncPlan     struct{}
	Append       struct{ Value int }
	Tear         struct{}
	Cut          struct{}
	SyncJournal  struct{}
	Stage        struct{ F1, F2 int }
	SyncStaged   struct{ Value int }
	Install      struct{ Value int }
	Delete       struct{ Value int }
	SyncFolder   struct{ Value []int }
	Retire       struct{}
	Acknowledge  struct{}
	Kill         struct{}
	LosePower    remains
)

// The plans that a loss of power may leave.
const (
	syncedPlan = iota
	neitherPlan
	presentPlan
)

// ProtocolSteps has one of each step.
var ProtocolSteps = []any{
	&Draft{}, &SyncDraft{}, &Publish{}, &SyncPlan{}, &Append{}, &Tear{}, &Cut{}, &SyncJournal{}, &Stage{},
	&SyncStaged{}, &Install{}, &Delete{}, &SyncFolder{}, &Retire{}, &Acknowledge{}, &Kill{}, &LosePower{},
}

// A Protocol has the model's functions. Package store_test binds them, as the
// kernel that runs them imports this package.
type Protocol struct {
	AtRest         func(planImage) (diskState, error)
	Allows         func(diskState, protocolStep) (bool, error)
	AllowsAt       func(int, diskState, cell, protocolStep) (bool, error)
	Advance        func(diskState, protocolStep) (diskState, error)
	AdvanceCell    func(int, cell, protocolStep) (cell, error)
	AdvanceLine    func(int, diskState, *int, protocolStep) (*int, error)
	Recover        func(planImage) (planImage, error)
	RecoverContent func(int, planImage, int) (int, error)
	RecoverLine    func(int, planImage, *int) (*int, error)
}

// An outline is what the model has of some files.
type outline struct {
	Image    planImage
	Contents map[int]int // by place, for those that have any
	Lines    []int
}

// A follower keeps the model in step with a store.
type follower struct {
	Protocol
	numbers map[string]int // of places, contents and lines
	plans   map[string]*planned
	taken   map[string]int // how many steps of each kind

	trace []op // since start
	start image
	files *model

	disk  diskState
	cells map[int]cell
	lines []*int
}

func newFollower(p Protocol, taken map[string]int) *follower {
	return &follower{
		Protocol: p, numbers: map[string]int{}, plans: map[string]*planned{}, taken: taken,
		files: newModel(nil), disk: must(p.AtRest(planImage{})), cells: map[int]cell{},
	}
}

func (f follower) fork() *follower {
	f.trace, f.files, f.cells, f.lines = slices.Clip(f.trace), newModel(f.start), maps.Clone(f.cells), slices.Clone(f.lines)
	for _, o := range f.trace {
		f.files.run(o)
	}
	return &f
}

func (f *follower) number(text string) int {
	if f.numbers[text] == 0 {
		f.numbers[text] = len(f.numbers) + 1
	}
	return f.numbers[text]
}

func (f *follower) content(data []byte) int {
	if data == nil {
		return 0
	}
	return f.number("content " + string(data))
}

// place numbers a file or a name. The model's places start empty.
func (f *follower) place(kind, key string) int {
	place := f.number(kind + " " + key)
	if _, known := f.cells[place]; !known {
		f.cells[place] = cell{}
	}
	return place
}

// placesOf returns what a file with this data gives to each of its places.
func (f *follower) placesOf(rel string, data []byte) map[int]int {
	switch {
	case rel == journalFile || len(specFiles(image{rel: ""})) == 0:
		return nil
	case rel != namesFile:
		return map[int]int{f.place("file", rel): f.content(data)}
	}
	places, names := map[int]int{}, map[string]string{}
	for text := range f.numbers {
		if name, ok := strings.CutPrefix(text, "name "); ok {
			places[f.place("name", name)] = 0
		}
	}
	json.Unmarshal(data, &names) // a torn file names nothing
	for name, hash := range names {
		places[f.place("name", name)] = f.number(hash)
	}
	return places
}

// draft reads a plan that is to follow the journal's lines. A torn one is empty.
func (f *follower) draft(raw []byte, journal string) planned {
	var p plan
	json.Unmarshal(raw, &p)
	u := planned{Offset: strings.Count(journal[:p.Offset], "\n")}
	for line := range strings.Lines(p.Lines) {
		u.Lines = append(u.Lines, f.number("line "+line))
	}
	for _, c := range p.Files {
		u.Changes = append(u.Changes, placeChange{f.place("file", c.Path), f.content(c.Before), f.content(c.After)})
	}
	for _, m := range p.Names {
		c := placeChange{Place: f.place("name", m.Name), After: f.number(m.To.String())}
		if m.From != (move{}).From {
			c.Before = f.number(m.From.String())
		}
		u.Changes = append(u.Changes, c)
	}
	f.plans[string(raw)] = &u
	return u
}

// outline counts as whole a last line that lacks only its line feed.
func (f *follower) outline(img image) outline {
	o := outline{Contents: map[int]int{}}
	if raw, ok := img[planFile]; ok {
		if o.Image.Plan = f.plans[raw]; o.Image.Plan == nil {
			o.Image.Plan = &planned{Offset: -1} // no writer drafted this
		}
	}
	for line := range strings.Lines(img[journalFile]) {
		if !strings.HasSuffix(line, "\n") {
			line = strings.TrimSuffix(line, "\x00") + "\n"
		}
		n := f.numbers["line "+line]
		if o.Image.Torn = n == 0; o.Image.Torn {
			break
		}
		o.Lines = append(o.Lines, n)
	}
	o.Image.Lines = len(o.Lines)
	for rel, data := range img {
		maps.Copy(o.Contents, f.placesOf(rel, append([]byte{}, data...)))
	}
	maps.DeleteFunc(o.Contents, func(_, content int) bool { return content == 0 })
	return o
}

// predict returns the model's own outline, as it is or as recovery would leave it.
func (f *follower) predict(recovered bool) outline {
	found := f.disk.Image
	o := outline{Image: found, Contents: map[int]int{}}
	if recovered {
		o.Image = must(f.Recover(found))
	}
	for place, c := range f.cells {
		if recovered {
			c.Content = must(f.RecoverContent(place, found, c.Content))
		}
		if c.Content != 0 {
			o.Contents[place] = c.Content
		}
	}
	for i := range max(o.Image.Lines, len(f.lines)) {
		var line *int
		if i < len(f.lines) {
			line = f.lines[i]
		}
		if recovered {
			line = must(f.RecoverLine(i, found, line))
		}
		if line != nil {
			o.Lines = append(o.Lines, *line)
		}
	}
	return o
}

func (want outline) agrees(got outline) error {
	if want.Image.Lines == got.Image.Lines && want.Image.Torn == got.Image.Torn && maps.Equal(want.Contents, got.Contents) &&
		slices.Equal(want.Lines, got.Lines) && fmt.Sprint(want.Image.Plan) == fmt.Sprint(got.Image.Plan) {
		return nil
	}
	return fmt.Errorf("-model +store:\n%s", cmp.Diff(want, got, cmpopts.EquateEmpty()))
}

// take advances the model by steps that it must allow.
func (f *follower) take(steps ...protocolStep) error {
	for _, step := range steps {
		kind := strings.TrimPrefix(fmt.Sprintf("%T", step), "*store.")
		f.taken[kind]++
		allowed := must(f.Allows(f.disk, step))
		for place, c := range f.cells {
			allowed = allowed && must(f.AllowsAt(place, f.disk, c, step))
			f.cells[place] = must(f.AdvanceCell(place, c, step))
		}
		if !allowed {
			return fmt.Errorf("the model does not allow %s%v on %+v", kind, step, f.disk)
		}
		if len(f.lines) == f.disk.Image.Lines {
			f.lines = append(f.lines, nil)
		}
		for i, line := range f.lines {
			f.lines[i] = must(f.AdvanceLine(i, f.disk, line, step))
		}
		f.disk = must(f.Advance(f.disk, step))
	}
	return nil
}

// follow takes the steps that the operations are, and checks that they have the same effects.
func (f *follower) follow(ops ...op) error {
	for _, o := range ops {
		f.trace = append(f.trace, o)
		f.files.run(o)
		now := f.files.crash(everyName, allOfIt)
		err := f.take(f.stepsOf(o, now)...)
		if err == nil {
			err = f.predict(false).agrees(f.outline(now))
		}
		if err != nil {
			return fmt.Errorf("%v: %w", o, err)
		}
	}
	return nil
}

// stepsOf translates an operation that has left the files as they are now.
func (f *follower) stepsOf(o op, now image) (steps []protocolStep) {
	each := func(rel string, step func(place, content int) protocolStep) {
		places := f.placesOf(rel, o.data)
		for _, place := range slices.Sorted(maps.Keys(places)) {
			steps = append(steps, step(place, places[place]))
		}
	}
	dir, file := path.Split(o.path)
	target := dir + strings.TrimSuffix(strings.TrimPrefix(file, "."), tempSuffix)
	switch on := o.kind + " " + o.path; {
	case on == "create "+tempFile(planFile):
		return append(steps, new(Draft(f.draft(o.data, now[journalFile]))))
	case on == "sync "+tempFile(planFile):
		return append(steps, &SyncDraft{})
	case on == "rename "+tempFile(planFile):
		return append(steps, &Publish{})
	case on == "remove "+planFile && f.disk.Image.Plan != nil:
		return append(steps, &Retire{})
	case on == "sync "+journalFile:
		return append(steps, &SyncJournal{})
	case o.path == journalFile:
		return journalSteps(f.disk.Image, f.outline(now))
	case o.kind == "syncdir":
		return f.folderSteps(o.path)
	case o.kind == "remove":
		each(o.path, func(place, _ int) protocolStep { return &Delete{place} })
	case o.kind == "rename":
		each(o.to, func(place, _ int) protocolStep { return &Install{place} })
	case o.kind == "create" && isTemp(file):
		each(target, func(place, content int) protocolStep { return &Stage{place, content} })
	case o.kind == "sync" && isTemp(file):
		each(target, func(place, _ int) protocolStep { return &SyncStaged{place} })
	}
	return steps
}

func journalSteps(before planImage, after outline) (steps []protocolStep) {
	if before.Torn && !after.Image.Torn {
		steps = append(steps, &Cut{})
	}
	for _, line := range after.Lines[min(before.Lines, len(after.Lines)):] {
		steps = append(steps, &Append{line})
	}
	if after.Image.Torn && !before.Torn {
		steps = append(steps, &Tear{})
	}
	return steps
}

// folderSteps counts a place as synced only when every folder on the way to it is.
func (f *follower) folderSteps(dir string) []protocolStep {
	safe, synced := f.outline(f.files.crash(noName, onlySynced)), &SyncFolder{}
	for place, c := range f.cells {
		if safe.Contents[place] == c.Content {
			synced.Value = append(synced.Value, place)
		}
	}
	if dir == "." {
		return []protocolStep{&SyncPlan{}, synced}
	}
	return []protocolStep{synced}
}

// losePower checks that the model too can be left with just these files.
func (f *follower) losePower(img image) error {
	found := f.outline(img)
	left := remains{Survivor: syncedPlan, Lines: found.Image.Lines, Torn: found.Image.Torn}
	switch {
	case fmt.Sprint(found.Image.Plan) == fmt.Sprint(f.disk.Image.Plan):
		left.Survivor = presentPlan
	case found.Image.Plan == nil:
		left.Survivor = neitherPlan
	}
	for place, c := range f.cells {
		if found.Contents[place] == c.Content {
			left.Kept = append(left.Kept, place)
		}
	}
	if err := f.take(new(LosePower(left))); err != nil {
		return err
	}
	f.start, f.trace, f.files = img, nil, newModel(img)
	return f.predict(false).agrees(found)
}
