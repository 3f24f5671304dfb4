// Package workspace holds a project open for a client who may reach no other files.
//
// Every read and write goes through one [os.Root], so no path and no link leads out of
// the folder. What is worth keeping between calls is kept in memory.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/smt/guide"
)

// A Workspace is one project's folder. It is safe for concurrent use.
type Workspace struct {
	// Root is the folder. Its name is absolute.
	Root *os.Root
	// Checked and Steps spare a test the work of earlier ones.
	Checked project.Cache
	Steps   guide.Memo

	files  sync.Mutex // held while the source is loaded or changed
	loader project.Loader

	mirroring sync.Mutex
	mirror    *kernel.Kernel
	mirrored  string // the digest of the project that mirror has
	answers   answers
}

// Open opens the folder dir, which may be empty.
func Open(dir string) (*Workspace, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(abs)
	if err != nil {
		return nil, fmt.Errorf("a project is a folder: %w", err)
	}
	return &Workspace{Root: root, answers: answers{kept: map[question]*keptAnswer{}}}, nil
}

// Close lets go of the folder.
func (w *Workspace) Close() error { return w.Root.Close() }

// Load returns the project as it is on disk now.
func (w *Workspace) Load() *project.Project {
	w.files.Lock()
	defer w.files.Unlock()
	return w.loader.LoadRoot(w.Root)
}

// Kernel is [project.Project.Mirror], made again only if the project has changed.
func (w *Workspace) Kernel(ctx context.Context, p *project.Project, opts kernel.Options) (*kernel.Kernel, error) {
	w.mirroring.Lock()
	defer w.mirroring.Unlock()
	digest := p.Digest()
	if digest == w.mirrored {
		return w.mirror, nil
	}
	if opts.Solver != nil {
		opts.Solver = w.answers.over(opts.Solver)
	}
	k, err := p.Mirror(ctx, opts)
	if err != nil {
		return nil, err
	}
	w.answers.sweep()
	w.mirror, w.mirrored = k, digest
	return k, nil
}

// WithoutPath takes the folder's own path out of an error, which may be nil. Package
// os puts it in those of a file that is open.
func (w *Workspace) WithoutPath(err error) error {
	prefix := w.Root.Name() + string(filepath.Separator)
	if err == nil || !strings.Contains(err.Error(), prefix) {
		return err
	}
	return errors.New(strings.ReplaceAll(err.Error(), prefix, ""))
}
