package verb

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/kernel/project"
)

// pullInto is pull --to. It opens no store.
func pullInto(c *Call, in pullArgs) Result {
	if !isFolder(in.To) {
		return Fail(fmt.Errorf("--to names a project's folder, and %s is none", in.To))
	}
	client, err := in.client(c, nil)
	if err != nil {
		return Fail(err)
	}
	var exit Exit
	var advice string
	files, err := eachOf(in.Names, func(name string) (written, error) {
		b, err := in.fetch(c, client, name)
		if err != nil {
			return written{}, err
		}
		if in.As != "" {
			b.Members[len(b.Members)-1].Name = in.As
		}
		checked, err := tryOut(c, b)
		if err != nil {
			return written{}, fmt.Errorf("%s: %w", name, err)
		}
		falsified := slices.DeleteFunc(checked.Reports, func(r kernel.PutReport) bool {
			return !slices.ContainsFunc(r.Props, func(p kernel.PropReport) bool { return !p.OK() })
		})
		for _, report := range falsified {
			advice += text.Safe(fmt.Sprintf("warning: %s is falsified", report.Name)) + "\n"
			exit.raise(Counterexample)
		}
		return in.writeDependency(b, falsified, &exit)
	})
	r := each(files, err, writtenText)
	r.Exit, r.Advice = exit, advice
	return r
}

// tryOut imports a bundle into memory. Its certificates are left to oath test.
func tryOut(c *Call, b *bundle.Bundle) (*kernel.ImportResult, error) {
	if err := b.Root().CheckNames(); err != nil {
		return nil, err
	}
	bare := &bundle.Bundle{Members: slices.Clone(b.Members)}
	for i := range bare.Members {
		bare.Members[i].Certificates, bare.Members[i].Witnesses = nil, nil
	}
	return kernel.OpenMemory(kernel.Options{}).Import(c.Context, kernel.ImportRequest{Bundle: bare})
}

// writeDependency blocks what an import would: a falsified root, or one whose name
// the project has pinned to another version.
func (in pullArgs) writeDependency(b *bundle.Bundle, falsified []kernel.PutReport, exit *Exit) (written, error) {
	root := b.Root()
	path := project.DependencyFile(in.To, root.Name)
	w := written{Target: rootOf(b), Objects: len(b.Members)}
	switch pinned := pinnedIn(path); {
	case slices.ContainsFunc(falsified, func(r kernel.PutReport) bool { return r.Hash == root.ID }):
		w.line = fmt.Sprintf("⛔ %s was not written: it is falsified", root.Name)
	case pinned != nil && pinned.Root().ID != root.ID && !in.Replace:
		w.line = fmt.Sprintf("⛔ %s was not written: %s pins #%s, and --replace would take #%s", root.Name, path, pinned.Root().ID.Short(), root.ID.Short())
	default:
		w.File = path
		w.line = fmt.Sprintf("pulled %s #%s (%d objects, %d certificates) → %s", root.Name, root.ID.Short(), len(b.Members), len(b.Certificates()), path)
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		if err != nil {
			return w, err
		}
		return w, bundleFile.Write(path, in.Force, b.Write)
	}
	exit.raise(Blocked)
	return w, nil
}

// pinnedIn returns the bundle in a file, or nil.
func pinnedIn(path string) *bundle.Bundle {
	if !bundleFile.Holds(path) {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	b, _ := bundle.Read(f)
	return b
}
