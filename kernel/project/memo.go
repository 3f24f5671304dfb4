package project

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"sync/atomic"

	"github.com/oath/oath/internal/output"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/guide"
	"github.com/oath/oath/smt/theorem"
)

// A memo is the work that one run on a project spares the next. It is kept in memory
// or the user's cache, never in the project, and a run with a checker reads none.
type memo struct {
	// Build identifies the program that did the work.
	Build string
	// Passed has the functions that pass the cases of SPEC §4.
	Passed map[o1.ID]bool
	// Checked has the certificates that were accepted, by their digests.
	Checked map[string]checked
	// Searched is what the prover said of the long searches that failed.
	Searched map[theorem.Key]string
	// Forms are the outcomes of the proof files, if all were good. They hold while
	// the project has the digest Guided.
	Forms  []keptOutcome
	Guided string
}

// checked is what a report says of a certificate that was accepted.
type checked struct {
	Tier           kernel.Tier
	Method, Detail string
	// Ends identifies the terminations that it was examined with.
	Ends string
}

// A keptOutcome has the fields that an outcome's JSON leaves out.
type keptOutcome struct {
	Outcome *guide.Outcome
	Key     theorem.Key
	Prop    o1.PropRef
}

func newMemo() *memo {
	m := &memo{Build: fmt.Sprint(theorem.Format), Passed: map[o1.ID]bool{}, Checked: map[string]checked{}, Searched: map[theorem.Key]string{}}
	if build, ok := debug.ReadBuildInfo(); ok {
		m.Build = digestOf([]byte(m.Build + build.String()))
	}
	return m
}

// A Cache remembers in memory what the last test of one project has checked. The zero
// value is empty, and it is safe for concurrent use.
type Cache struct{ last atomic.Pointer[memo] }

func (o TestOptions) remembers() bool { return o.Cache != nil || o.CacheDir != "" }

// lastMemo returns what the last run left, or an empty memo.
func (p *Project) lastMemo(opts TestOptions) *memo {
	switch {
	case opts.Cache != nil:
		return cmp.Or(opts.Cache.last.Load(), newMemo())
	case opts.CacheDir != "":
		return readMemo(p.memoPath(opts.CacheDir))
	}
	return newMemo()
}

func (r *run) leaveMemo() {
	if r.Cache != nil {
		r.Cache.last.Store(r.after)
	} else {
		r.after.write(r.memoPath(r.CacheDir), r.before)
	}
}

// memoPath returns where in cacheDir the project's memo is.
func (p *Project) memoPath(cacheDir string) string {
	identity := absolute(p.Dir)
	for i := 0; !p.whole && i < len(p.Files); i++ {
		identity += "\x00" + absolute(p.Files[i].Name)
	}
	return filepath.Join(cacheDir, "projects", digestOf([]byte(identity))+".json")
}

// readMemo returns an empty memo for one that is missing, damaged or another build's.
func readMemo(path string) *memo {
	content, _ := os.ReadFile(path)
	var m memo
	if empty := newMemo(); json.Unmarshal(content, &m) != nil || m.Build != empty.Build {
		return empty
	}
	return &m
}

// write replaces old. A memo that cannot be written costs only time.
func (m *memo) write(path string, old *memo) {
	if reflect.DeepEqual(m, old) || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	const replace = true
	_ = output.Kind{}.Write(path, replace, func(w io.Writer) error { return json.NewEncoder(w).Encode(m) })
}

// guidedDigest identifies all that the outcomes of the proof files depend on.
func (p *Project) guidedDigest() string {
	h := sha256.New()
	for _, f := range p.Files {
		fmt.Fprintf(h, "%q %d %s", f.Name, len(f.Text), f.Text)
	}
	for _, src := range p.Proofs {
		fmt.Fprintf(h, "%q %d %s", src.Path, len(src.Text), src.Text)
	}
	for _, d := range p.bundledFunctions() {
		fmt.Fprintf(h, "%q %s", d.Name, d.ID)
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

func digestOf(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }
