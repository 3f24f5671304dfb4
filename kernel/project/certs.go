package project

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/oath/oath/internal/disk"
	"github.com/oath/oath/internal/output"
	"github.com/oath/oath/internal/parallel"
	"github.com/oath/oath/kernel/internal/certfile"
	"github.com/oath/oath/kernel/internal/stdproof"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt/theorem"
)

const certsDir = "certs"

// A certFolder is what was in certs/ when it was read.
type certFolder struct {
	disk    disk.Disk
	dir     string
	files   map[string]*certfile.File // by name
	byClaim map[theorem.Key][]*certfile.File
	byName  map[string][]*certfile.File // by the name of what they prove
	// damaged are named as certificates are, and are none.
	damaged  []string
	warnings []*syntax.Error
}

// readCerts reads the folder dir, which fsys stands for and which need not exist.
func readCerts(fsys fs.FS, dir string) *certFolder {
	c := &certFolder{dir: dir, files: map[string]*certfile.File{}, byClaim: map[theorem.Key][]*certfile.File{}, byName: map[string][]*certfile.File{}}
	entries, err := fs.ReadDir(fsys, ".")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.warnings = append(c.warnings, fileError(dir, err))
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return isIgnored(e.Name()) })
	files, errs := make([]*certfile.File, len(entries)), make([]error, len(entries))
	_ = parallel.Each(context.Background(), runtime.GOMAXPROCS(0), len(entries), func(_ context.Context, i int) error {
		files[i], errs[i] = readCertFile(fsys, entries[i])
		return nil
	})
	for i, e := range entries {
		switch err := errs[i]; {
		case err == nil:
			c.add(files[i])
		case errors.Is(err, fs.ErrNotExist): // another run has just removed it
		case errors.Is(err, certfile.ErrNoCertificate):
			c.warn(e.Name(), "proves nothing: it is not a certificate")
		default:
			c.warn(e.Name(), "proves nothing: "+fileError("", err).Message)
			c.damaged = append(c.damaged, e.Name())
		}
	}
	return c
}

func readCertFile(fsys fs.FS, e fs.DirEntry) (*certfile.File, error) {
	if !e.Type().IsRegular() || !certfile.IsName(e.Name()) {
		return nil, certfile.ErrNoCertificate
	}
	file, err := fsys.Open(e.Name())
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, syntax.MaxSourceBytes))
	if err != nil {
		return nil, err
	}
	return certfile.Parse(e.Name(), content)
}

func (c *certFolder) add(f *certfile.File) {
	c.files[f.FileName] = f
	c.byClaim[f.Claim] = append(c.byClaim[f.Claim], f)
	c.byName[f.Name] = append(c.byName[f.Name], f)
}

func (c *certFolder) warn(name, message string) {
	c.warnings = append(c.warnings, &syntax.Error{Pos: syntax.Pos{File: filepath.Join(c.dir, name)}, Message: message})
}

// write adds f to the folder, all at once or not at all.
func (c *certFolder) write(f *certfile.File) error {
	err := c.disk.MkdirAll(c.dir)
	if err != nil {
		return err
	}
	// Whatever has its name is the same certificate, or was until it was damaged.
	return output.Replace(c.disk, filepath.Join(c.dir, f.FileName), f.Content())
}

// remove reports whether it was this run that removed the file.
func (c *certFolder) remove(name string) (bool, error) {
	err := c.disk.Remove(filepath.Join(c.dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

func (p *Project) readCerts() *certFolder {
	if p.Dir == "" {
		return readCerts(noFiles{}, "")
	}
	dir := filepath.Join(p.Dir, certsDir)
	c := readCerts(p.disk.FS(dir), dir)
	c.disk = p.disk
	return c
}

type noFiles struct{}

func (noFiles) Open(string) (fs.File, error) { return nil, fs.ErrNotExist }

// libraryCerts returns those for a claim that come with the standard library and deps/.
func (r *run) libraryCerts(key theorem.Key) []*theorem.Certificate {
	if c := stdproof.Certificate(key); c != nil {
		return append([]*theorem.Certificate{c}, r.bundledCerts[key]...)
	}
	return r.bundledCerts[key]
}

func certificatesIn(files []*certfile.File) []*theorem.Certificate {
	certificates := make([]*theorem.Certificate, len(files))
	for i, f := range files {
		certificates[i] = f.Certificate
	}
	return certificates
}

// Certificates reads certs/, and returns what is there with what comes with deps/.
// None has been checked. The warnings name the files that are no certificates.
func (p *Project) Certificates() (all []*theorem.Certificate, warnings []*syntax.Error) {
	own := p.readCerts()
	for _, name := range slices.Sorted(maps.Keys(own.files)) {
		all = append(all, own.files[name].Certificate)
	}
	return append(all, p.bundled...), own.warnings
}

// Uncertified returns the project's own properties for which certs/ has nothing.
func (p *Project) Uncertified() map[o1.PropRef]bool {
	certs, ledger, refs := p.readCerts(), theorem.NewLedger(), map[o1.PropRef]bool{}
	for _, d := range p.Definitions {
		for i := range d.props() {
			ref := o1.PropRef{Def: d.ID, Prop: i}
			if key, err := ledger.Key(p.Real, ref); err != nil || certs.byClaim[key] == nil {
				refs[ref] = true
			}
		}
	}
	return refs
}
