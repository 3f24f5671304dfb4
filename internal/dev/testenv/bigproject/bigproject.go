// Package bigproject writes a large project for benchmarks.
package bigproject

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
)

const functionsPerFile = 50

// Write makes a project in dir whose functions have 2.5 true properties each, and
// returns its files. The calls form a binary tree, so every function depends on
// the first, and none on those of the last file.
func Write(t testing.TB, dir string, functions int) (paths []string) {
	t.Helper()
	for first := 0; first < functions; first += functionsPerFile {
		var text bytes.Buffer
		for i := first; i < min(first+functionsPerFile, functions); i++ {
			text.WriteString(function(i))
		}
		path := filepath.Join(dir, fmt.Sprintf("rules-%03d.oath", len(paths)))
		if err := os.WriteFile(path, text.Bytes(), 0o666); err != nil {
			t.Fatal(err)
		}
		paths = append(paths, path)
	}
	return paths
}

func function(i int) string {
	types, base := "", fmt.Sprintf("(fee-%d plan line)", (i-1)/2)
	if i == 0 {
		types, base = "(type Line {qty Int price Int})\n(data Plan [] (Free) (Paid Int))\n\n", "(abs (. line price))"
	}
	third := ""
	if i%2 == 0 {
		third = fmt.Sprintf("\n  (prop ignores-quantity [(line Line)] (== (fee-%d (Free) (with line qty 1)) (fee-%[1]d (Free) line)))", i)
	}
	return fmt.Sprintf(`%s; The fee of rule %d.
(defn fee-%[2]d [] [(plan Plan) (line Line)] Int
  (match plan
    ((Paid rate) (if (> rate %[2]d) (+ %s 1) rate))
    (_ 0))
  (prop free-is-free [(line Line)] (== (fee-%[2]d (Free) line) 0))
  (prop small-rates-stand [(rate Int) (line Line)] (implies (<= rate 0) (== (fee-%[2]d (Paid rate) line) rate)))%[4]s)

`, types, i, base, third)
}

// Edited returns the nth version of a file, with another body for its first function.
func Edited(t testing.TB, path string, n int) []byte {
	return bytes.Replace(testenv.ReadFile(t, path), []byte(" 1) rate)"), fmt.Appendf(nil, " %d) rate)", n+2), 1)
}
