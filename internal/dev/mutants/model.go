package main

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/oath/oath/kernel/compile"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1/syntax"
)

// rulesDir has the Go that is generated from models, and the commands that do it.
const rulesDir = "internal/rules"

// compileModel returns, by path, the generated Go of a model in which one file has
// been edited. So a row about generated code does not depend on how the compiler
// spells it.
func compileModel(ctx context.Context, root, scratch, file, edited string) (map[string][]byte, error) {
	name := path.Base(path.Dir(file))
	commands, err := os.ReadFile(filepath.Join(root, rulesDir, "doc.go"))
	if err != nil {
		return nil, err
	}
	exports := regexp.MustCompile(`-o ` + regexp.QuoteMeta(name) + ` --export (\S+)`).FindSubmatch(commands)
	if exports == nil {
		return nil, fmt.Errorf("%s generates nothing from the model %s", rulesDir, name)
	}
	model, err := loadEdited(filepath.Join(root, file), edited, scratch)
	if err != nil {
		return nil, err
	}
	source, err := compile.FromProject(model)
	if err != nil {
		return nil, err
	}
	generated, err := compile.Generate(ctx, source, compile.Options{Package: name, Export: strings.Split(string(exports[1]), ",")})
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for base, content := range generated.Files {
		files[path.Join(rulesDir, name, base)] = content
	}
	return files, nil
}

// loadEdited copies the model to scratch. It leaves out the properties, or the
// compiler would refuse the mutant before a test of the Go could see it.
func loadEdited(file, edited, scratch string) (*project.Project, error) {
	sources, err := filepath.Glob(filepath.Join(filepath.Dir(file), "*.oath"))
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		text, err := os.ReadFile(source)
		if err != nil {
			return nil, err
		}
		if source == file {
			text = []byte(edited)
		}
		parsed, err := syntax.Parse(source, text)
		if err != nil {
			return nil, err
		}
		if err := os.WriteFile(filepath.Join(scratch, filepath.Base(source)), withoutProperties(parsed), 0o666); err != nil {
			return nil, err
		}
	}
	return project.Load(scratch)
}

func withoutProperties(file *syntax.File) (text []byte) {
	from := 0
	for _, form := range file.Forms {
		for _, item := range form.Items {
			if item.Head() == "prop" {
				text, from = append(text, file.Text[from:item.Start]...), int(item.End)
			}
		}
	}
	return append(text, file.Text[from:]...)
}
