package verb

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/app/wire"
	"github.com/oath/oath/internal/output"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/bundle"
)

func init() {
	add(&Verb{
		Name: "export", Usage: "NAME... | --all", Group: Share, Page: "sharing", ProjectFlag: true,
		Summary: "Write a definition and all that it depends on as a bundle",
		Doc:     "Export writes NAME.oathpkg for each name, unless -o names a file.",
		Example: "oath export sort -o sort.oathpkg",
		Tool:    "Pack a definition with all that it depends on as a bundle, in base64 in the structured result. It is for `oath pull`; to read source, use get.",
		Run:     Runs(export),
	})
}

var bundleFile = output.Kind{Noun: "a bundle", Is: func(content *io.SectionReader) bool {
	_, err := bundle.Read(content)
	return err == nil
}}

func export(c *Call, in outputs) Result {
	const exported = "exported %s (%d objects, transitive closure)"
	if c.Terminal != nil {
		return in.writeEach(c, ".oathpkg", func(name, path string) (written, error) {
			b, err := c.Kernel.Export(name)
			if err != nil {
				return written{}, err
			}
			line := fmt.Sprintf(exported+" → %s", name, len(b.Members), path)
			return written{rootOf(b), len(b.Members), path, line}, bundleFile.Write(path, in.Force, b.Write)
		})
	}
	b, err := c.Kernel.Export(in.Name)
	if err != nil {
		return Fail(err)
	}
	var archive bytes.Buffer
	err = b.Write(&archive)
	return One(wire.Export{Target: rootOf(b), Objects: len(b.Members), Bundle: archive.Bytes()}, err, func(e wire.Export) string {
		return fmt.Sprintf(exported+"\n", text.Safe(e.Name), e.Objects)
	})
}

func rootOf(b *bundle.Bundle) kernel.Target {
	return kernel.Target{Name: b.Root().Name, Hash: b.Root().ID}
}

// outputs is the arguments of a command that writes a file for each definition.
type outputs struct {
	Name   string   `arg:"operand,required" help:"a definition's name, or a prefix of its hash"`
	Names  []string `arg:"operand,command"`
	All    bool     `arg:"command" help:"take every bound name"`
	Output string   `arg:"command" short:"o" value:"file" help:"where to write (default: a file named after the definition)"`
	forced
}

// A written is a file that was made from one definition.
type written struct {
	kernel.Target
	Objects int    `json:"objects"`
	File    string `json:"file"`

	line string // the text report
}

func (in outputs) writeEach(c *Call, ext string, write func(name, path string) (written, error)) Result {
	snap, err := c.Kernel.Snapshot()
	if err != nil {
		return Fail(err)
	}
	targets, err := c.functions(selection{in.Name, in.Names, in.All}).Resolve(snap)
	if err != nil {
		return Fail(err)
	}
	if in.Output != "" && len(targets) > 1 {
		return Fail(errors.New("-o names one file, so it takes one definition"))
	}
	files, err := eachOf(targets, func(t kernel.Target) (written, error) {
		return write(t.Name, cmp.Or(in.Output, output.Name(t.Name)+ext))
	})
	return each(files, err, writtenText)
}

func writtenText(files []written) string {
	return render.Each(files, "", func(w written) string { return text.Safe(w.line) + "\n" })
}
