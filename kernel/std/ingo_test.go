package std_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/kernel/compile"
	"github.com/oath/oath/kernel/project"
)

var growth = flag.Bool("growth", false, "also show how the time of each function grows in generated Go")

// direct are the functions that the tests in testdata/ingo call as they are.
const direct = `minimum maximum sort is-sorted div-euclid mod-euclid div-floor div-ceil mod-floor div-round
	div-round-even ceil round round-even gcd clamp pow int-to-str str-to-int str-split str-contains str-compare
	str-trim str-trim-start str-trim-end str-upper str-lower is-space is-scalar utf8-encode utf8-decode
	hex-encode hex-decode base64-encode base64-decode`

func TestGeneratedGoAgreesWithGosLibrary(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, out := filepath.Join(testenv.Root(t), "kernel", "std", "testdata", "ingo"), t.TempDir()
	p, err := project.Load(dir)
	must(err)
	src, err := compile.FromProject(p)
	must(err)
	opts := compile.Options{Package: "ingo", Export: strings.Fields(direct)}
	for _, d := range p.Definitions {
		opts.Export = append(opts.Export, d.Name)
	}
	pkg, err := compile.Generate(t.Context(), src, opts)
	must(err)
	must(pkg.Write(out, false))

	// The overlay puts the generated files beside the tests.
	files := map[string]string{}
	for name := range pkg.Files {
		if !strings.HasSuffix(name, "_test.go") {
			files[filepath.Join(dir, name)] = filepath.Join(out, name)
		}
	}
	overlay, err := json.Marshal(map[string]any{"Replace": files})
	must(err)
	must(os.WriteFile(filepath.Join(out, "overlay.json"), overlay, 0o666))
	args := []string{"test", "-vet=off", "-overlay", filepath.Join(out, "overlay.json")}
	if *growth {
		args = append(args, "-bench=Growth", "-benchtime=1x")
	}
	t.Log(testenv.Run(t, dir, nil, "go", args...))
}
