package verb

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/layout"
	"github.com/oath/oath/o1/syntax/shorthand"
	"github.com/oath/oath/o1/syntax/source"
)

// formatPortable is fmt --portable.
func formatPortable(c *Call, in formatArgs) Result {
	if in.Check {
		return Fail(errors.New("--portable changes no file, so there is nothing for --check to check"))
	}
	expand := expandFiles
	if slices.ContainsFunc(in.Files, isFolder) {
		expand = expandProject
	}
	text, err := expand(c, in.Files)
	if err != nil {
		return Fail(err)
	}
	return Result{Value: map[string]string{"source": text}, Text: text, Verbatim: true}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func expandProject(_ *Call, paths []string) (string, error) {
	p, err := project.Load(paths...)
	if err == nil {
		err = p.Err()
	}
	if err != nil {
		return "", err
	}
	var names []string
	for _, d := range p.Definitions {
		names = append(names, d.Name)
	}
	return source.Print(p.Real, names)
}

// expandFiles reads files as a put does.
func expandFiles(c *Call, paths []string) (string, error) {
	sources, err := c.Terminal.sources(paths...)
	if err != nil {
		return "", err
	}
	names, err := c.storeOrStandard()
	if err != nil {
		return "", err
	}
	portable := shorthand.NewExpansion(names)
	var texts []string
	for _, src := range sources {
		file, err := syntax.Parse(src.File, src.Text)
		if err == nil {
			file, err = portable.File(file)
		}
		if err != nil {
			return "", err
		}
		tidy, err := layout.Format(file)
		if err != nil {
			return "", err
		}
		texts = append(texts, tidy)
	}
	return strings.Join(texts, "\n"), nil
}

func (c *Call) storeOrStandard() (o1.Env, error) {
	if !isFolder(c.Store) {
		return project.LoadSources().Real, nil
	}
	k, err := c.Terminal.Open()
	if err != nil {
		return nil, err
	}
	return k.Snapshot()
}
