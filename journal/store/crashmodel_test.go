package store

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"
)

// An op is one operation on the disk. Paths are relative to the store.
type op struct {
	kind, path, to string
	at             int64
	data           []byte
}

func (o op) String() string { return o.kind + " " + o.path }

// A recorder is a disk that passes each operation through a function.
type recorder struct {
	dir     string
	observe func(o op, do func(op) error) error
}

// record makes s keep a trace of what it does.
func record(s *Store) *[]op {
	trace := new([]op)
	s.disk = recorder{s.dir, func(o op, do func(op) error) error {
		*trace = append(*trace, o)
		return do(o)
	}}
	return trace
}

func (r recorder) rel(path string) string { return filepath.ToSlash(must(filepath.Rel(r.dir, path))) }

func (r recorder) run(kind, path string, o op, do func(op) error) error {
	o.kind, o.path, o.data = kind, r.rel(path), slices.Clone(o.data)
	return r.observe(o, do)
}

func (r recorder) mkdir(p string) error {
	return r.run("mkdir", p, op{}, func(op) error { return osDisk{}.mkdir(p) })
}

func (r recorder) create(p string, data []byte) error {
	return r.run("create", p, op{data: data}, func(o op) error { return osDisk{}.create(p, o.data) })
}

func (r recorder) appendTo(p string, data []byte) error {
	return r.run("append", p, op{data: data}, func(o op) error { return osDisk{}.appendTo(p, o.data) })
}

func (r recorder) writeAt(p string, at int64, data []byte) error {
	return r.run("write", p, op{at: at, data: data}, func(o op) error { return osDisk{}.writeAt(p, at, o.data) })
}

func (r recorder) truncate(p string, size int64) error {
	return r.run("truncate", p, op{at: size}, func(op) error { return osDisk{}.truncate(p, size) })
}

func (r recorder) rename(from, to string) error {
	return r.run("rename", from, op{to: r.rel(to)}, func(op) error { return osDisk{}.rename(from, to) })
}

func (r recorder) remove(p string) error {
	return r.run("remove", p, op{}, func(op) error { return osDisk{}.remove(p) })
}

func (r recorder) syncDir(p string) error {
	return r.run("syncdir", p, op{}, func(op) error { return nil })
}

func (r recorder) syncFiles(paths ...string) error {
	for _, p := range paths {
		if err := r.run("sync", p, op{}, func(op) error { return nil }); err != nil {
			return err
		}
	}
	return nil
}

// A model is a file system that promises no more than POSIX: a file's content
// is safe once the file is synced, and its name once its folder is.
type model struct {
	now     map[string]*node // as a running process sees it
	safe    map[string]*node
	pending []relink // changes to folders since their last sync
}

type node struct {
	dir       bool
	now, safe []byte
}

// A relink is one atomic change to a folder. Either path may be empty.
type relink struct {
	from, to string
	node     *node
}

func (r relink) dir() string { return path.Dir(max(r.from, r.to)) }

func (r relink) apply(names map[string]*node) {
	if delete(names, r.from); r.to != "" {
		names[r.to] = r.node
	}
}

// An image is the files that a crash leaves.
type image map[string]string

func newModel(start image) *model {
	m := &model{now: map[string]*node{}}
	for rel, data := range start {
		m.now[rel] = &node{now: []byte(data), safe: []byte(data)}
		for dir := path.Dir(rel); dir != "."; dir = path.Dir(dir) {
			m.now[dir] = &node{dir: true}
		}
	}
	m.safe = maps.Clone(m.now)
	return m
}

func (m *model) relink(r relink) {
	r.apply(m.now)
	m.pending = append(m.pending, r)
}

func (m *model) run(o op) {
	n := m.now[o.path]
	if o.kind == "mkdir" || o.kind == "create" || n == nil && (o.kind == "append" || o.kind == "write") {
		n = &node{dir: o.kind == "mkdir"}
		m.relink(relink{to: o.path, node: n})
	}
	switch o.kind {
	case "create", "append":
		n.now = slices.Concat(n.now, o.data)
	case "write":
		n.now = slices.Concat(n.now, make([]byte, max(0, int(o.at)+len(o.data)-len(n.now))))
		copy(n.now[o.at:], o.data)
	case "truncate":
		n.now = n.now[:o.at]
	case "rename", "remove":
		m.relink(relink{o.path, o.to, n})
	case "sync":
		n.safe = n.now
	case "syncdir":
		m.pending = slices.DeleteFunc(m.pending, func(r relink) bool {
			if r.dir() == o.path {
				r.apply(m.safe)
			}
			return r.dir() == o.path
		})
	}
}

// crash returns the image in which the chosen folder changes have survived,
// and each unsynced file has what content makes of it.
func (m *model) crash(survives func(relink) bool, content func(*node) []byte) image {
	names := maps.Clone(m.safe)
	for _, r := range m.pending {
		if survives(r) {
			r.apply(names)
		}
	}
	img := image{}
	for _, rel := range slices.Sorted(maps.Keys(names)) {
		reachable := !names[rel].dir
		for dir := path.Dir(rel); dir != "."; dir = path.Dir(dir) {
			reachable = reachable && names[dir] != nil
		}
		if reachable {
			img[rel] = string(content(names[rel]))
		}
	}
	return img
}

func everyName(relink) bool { return true }
func noName(relink) bool    { return false }

func allOfIt(n *node) []byte    { return n.now }
func onlySynced(n *node) []byte { return n.safe }

// withHole keeps a file's length, but not the start of what was appended.
func withHole(n *node) []byte {
	data := slices.Clone(n.now)
	if len(n.safe) < len(data) {
		clear(data[len(n.safe):][:(len(data)-len(n.safe)+3)/4])
	}
	return data
}

// A crash is one way in which a trace can be cut short.
type crash struct {
	done   int  // how many operations had returned
	killed bool // only the process died, so all that they did is there
	how    string
	image  image
	torn   []op // what was done of the next operation
}

// crashes yields, for every prefix of at least from operations, what a kill
// leaves, also in the
// middle of a write, and what losses of power leave.
func crashes(start image, trace []op, from int) func(func(crash) bool) {
	after := func(ops []op) *model {
		m := newModel(start)
		for _, o := range ops {
			m.run(o)
		}
		return m
	}
	return func(yield func(crash) bool) {
		for done := from; done <= len(trace); done++ {
			m := after(trace[:done])
			found := []crash{{done, true, "kill", m.crash(everyName, allOfIt), nil}}
			if done < len(trace) {
				for _, cut := range tears(trace[done]) {
					torn := trace[done]
					torn.data = torn.data[:cut]
					img := after(append(trace[:done:done], torn)).crash(everyName, allOfIt)
					found = append(found, crash{done, true, fmt.Sprintf("kill at byte %d of %v", cut, torn), img, []op{torn}})
				}
			}
			power := func(how string, survives func(relink) bool, content func(*node) []byte) {
				found = append(found, crash{done, false, "power loss that keeps " + how, m.crash(survives, content), nil})
			}
			power("nothing unsynced", noName, onlySynced)
			power("names but not content", everyName, onlySynced)
			power("content but not names", noName, allOfIt)
			power("lengths but not all blocks", everyName, withHole)
			for _, r := range m.pending {
				power("the names in all but "+r.dir(), func(other relink) bool { return other.dir() != r.dir() }, allOfIt)
			}
			rng := rand.New(rand.NewPCG(uint64(done), 0))
			power("a random part", func(relink) bool { return rng.IntN(2) == 0 },
				func(n *node) []byte { return [...]func(*node) []byte{allOfIt, onlySynced, withHole}[rng.IntN(3)](n) })
			for _, c := range found {
				if !yield(c) {
					return
				}
			}
		}
	}
}

// tears returns where to cut a write: in the middle, and in the journal on
// either side of every line feed.
func tears(o op) (cuts []int) {
	if len(o.data) > 0 {
		cuts = append(cuts, len(o.data)/2)
	}
	for i, c := range o.data {
		if c == '\n' && o.path == journalFile && i > 0 {
			cuts = append(cuts, i-1, i, i+1)
		}
	}
	return cuts
}

// restore makes dir hold an image and nothing else.
func (img image) restore(t testing.TB, dir string) {
	t.Helper()
	have := filesOf(t, dir)
	for rel := range have {
		if _, ok := img[rel]; !ok {
			check(t, os.Remove(filepath.Join(dir, rel)))
		}
	}
	for rel, data := range img {
		if old, ok := have[rel]; !ok || old != data {
			check(t, os.MkdirAll(filepath.Join(dir, path.Dir(rel)), 0o777))
			check(t, ignoreAbsent(os.Remove(filepath.Join(dir, rel))))
			check(t, os.WriteFile(filepath.Join(dir, rel), []byte(data), 0o666))
		}
	}
}
