package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/output"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/internal/web"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/bundle"
)

func init() { register(groupShare, (*app).exportVerb, (*app).importVerb) }

const forceUsage = "replace a file even if it is not an earlier output of this verb"

var bundleFile = output.Kind{Noun: "a bundle", Is: func(content *io.SectionReader) bool {
	_, err := bundle.Read(content)
	return err == nil
}}

// exitAsImport counts a blocked name only if it is the one that was asked for.
func (a *app) exitAsImport(b *bundle.Bundle, result *kernel.ImportResult) {
	for _, r := range result.Reports {
		if r.Hash == b.Root().ID && r.Status == journal.Blocked {
			a.exitWith(exitBlocked)
		}
		a.exitAsTests(r.Props)
	}
}

// A written is a file that export or build has made from one definition.
type written struct {
	kernel.Target
	Objects int    `json:"objects"`
	File    string `json:"file"`

	line string // the text report
}

// writesFiles makes the body of a verb that writes a file for each selected
// definition, and gives it the flags for that. write gets the file's path.
func (a *app) writesFiles(cmd *cobra.Command, ext string, write func(k *kernel.Kernel, name, path string, force bool) (written, error)) *cobra.Command {
	sel := selects(cmd)
	force := cmd.Flags().Bool("force", false, forceUsage)
	out := cmd.Flags().StringP("output", "o", "", "the `file` to write (default NAME"+ext+", with any / in NAME escaped)")
	cmd.RunE = a.withKernel(func(_ *cobra.Command, k *kernel.Kernel, _ []string) error {
		snap, err := k.Snapshot()
		if err != nil {
			return err
		}
		targets, err := sel.Resolve(snap)
		if err != nil {
			return err
		}
		if *out != "" && len(targets) > 1 {
			return errors.New("-o names one file, so it takes one definition")
		}
		files := []written{}
		var failures []error
		for _, t := range targets {
			if file, err := write(k, t.Name, cmp.Or(*out, output.Name(t.Name)+ext), *force); err != nil {
				failures = append(failures, err)
			} else {
				files = append(files, file)
			}
		}
		return reportEach(a, files, errors.Join(failures...), func(files []written) string {
			return render.Each(files, "", func(w written) string { return text.Safe(w.line) + "\n" })
		})
	})
	return a.withJSON(cmd)
}

func writtenFrom(b *bundle.Bundle, path string) written {
	return written{Target: kernel.Target{Name: b.Root().Name, Hash: b.Root().ID}, Objects: len(b.Members), File: path}
}

func (a *app) exportVerb() *cobra.Command {
	return a.writesFiles(&cobra.Command{
		Use:     "export NAME... | --all",
		Short:   "Write a definition and all that it depends on as a bundle",
		Example: "  oath export sort -o sort.oathpkg",
	}, ".oathpkg", func(k *kernel.Kernel, name, path string, force bool) (written, error) {
		b, err := k.Export(name)
		if err != nil {
			return written{}, err
		}
		w := writtenFrom(b, path)
		w.line = fmt.Sprintf("exported %s (%d objects, transitive closure) → %s", name, w.Objects, path)
		return w, bundleFile.Write(path, force, b.Write)
	})
}

func (a *app) importVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE|URL",
		Short: "Take in a bundle, and check and test all of it again",
		Long: `Import never moves a name. A member that is falsified, whose name is taken, or
that policy refuses is stored with no name.

It exits 1 on a damaged bundle, which is refused whole, 3 if the root got no name,
and 2 if another member has a counterexample.`,
		Example: "  oath import sort.oathpkg --as their-sort",
		Args:    exactly(1),
	}
	submitter := a.submits(cmd)
	as := cmd.Flags().String("as", "", "the `name` for the bundle's root")
	cmd.RunE = a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, args []string) (err error) {
		req := kernel.ImportRequest{As: *as}
		if req.Submitter, err = submitter(); err != nil {
			return err
		}
		if req.Bundle, req.From, err = a.readBundle(cmd.Context(), args[0]); err != nil {
			return err
		}
		result, err := k.Import(cmd.Context(), req)
		if err != nil {
			return err
		}
		a.exitAsImport(req.Bundle, result)
		defer a.advise(render.ImportAdvice(result))
		return report(a, result, render.Import)
	})
	return a.withJSON(cmd)
}

const downloadTimeout = 5 * time.Minute

// readBundle reads a file, stdin or a URL. from is how the journal may name it:
// with no password or query.
func (a *app) readBundle(ctx context.Context, source string) (b *bundle.Bundle, from string, err error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	r := io.NopCloser(a.stdin)
	if u, parseErr := url.Parse(source); parseErr == nil && (u.Scheme == "http" || u.Scheme == "https") {
		r, err = web.Get(ctx, source)
		u.User, u.RawQuery = nil, ""
		source = u.String()
	} else if source != "-" {
		r, err = os.Open(source)
	}
	if err != nil {
		return nil, "", err
	}
	defer r.Close()
	b, err = bundle.Read(r)
	return b, source, err
}
