package syntax_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/types"
)

// rows returns the tab-separated rows of a manifest in the suite.
func rows(t *testing.T, elem ...string) (rows [][]string) {
	for line := range strings.Lines(string(testenv.ReadFile(t, testenv.Suite(t, elem...)))) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			rows = append(rows, strings.Split(line, "\t"))
		}
	}
	if len(rows) == 0 {
		t.Fatalf("%s has no rows", filepath.Join(elem...))
	}
	return rows
}

func TestSuiteHashes(t *testing.T) {
	mem := o1.NewMemory(nil)
	for _, part := range [][2]string{{"corpus", "fixtures"}, {"later", "later"}} {
		for _, path := range testenv.CorpusFiles(t, part[0]) {
			defs, err := syntax.Load(mem, string(testenv.ReadFile(t, path)))
			if err != nil {
				t.Fatalf("%s: %v", path, err)
			}
			for _, d := range defs {
				if err := types.Check(mem, d.Def); err != nil {
					t.Errorf("%s: the inferred definition fails Check: %v", d.Name, err)
				}
			}
		}
		for _, row := range rows(t, part[1], "hashes.txt") {
			if id, err := mem.Resolve(row[0]); err != nil || id.String() != row[1] {
				t.Errorf("%s: got %v, %v; want %s", row[0], id, err, row[1])
			}
		}
	}
}

func TestSuiteGate(t *testing.T) {
	for _, row := range rows(t, "fixtures", "gate", "expected.txt") {
		_, err := syntax.Load(o1.NewMemory(nil), string(testenv.ReadFile(t, testenv.Suite(t, "fixtures", row[0]))))
		if (err == nil) != (row[1] == "accept") {
			t.Errorf("%s: got %v, want %s", row[0], err, row[1])
		}
	}
}
