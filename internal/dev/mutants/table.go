package main

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

//go:embed table/*.txt
var table embed.FS

// A row removes one guarantee, and names the test that must then fail.
type row struct {
	at        string // its place in the table
	guarantee string
	file      string // from the top of the module
	from, to  string
	test      testID
}

// A testID is a test or subtest, and its package's folder.
type testID struct{ dir, name string }

func (t testID) String() string { return t.dir + " " + t.name }

// readTable reads the rows of table/*.txt. A row is a guarantee on one line and
// an edit, indented, below it. The lines "file" and "test" hold until the next.
//
//	file PATH
//	test FOLDER NAME
//	GUARANTEE
//		never CONDITION | always CONDITION | drop CODE | change CODE => CODE
func readTable(fsys fs.FS) ([]row, error) {
	names, err := fs.Glob(fsys, "table/*.txt")
	if err != nil {
		return nil, err
	}
	var rows []row
	for _, name := range names {
		text, err := fs.ReadFile(fsys, name)
		if err != nil {
			return nil, err
		}
		more, err := parseRows(name, string(text))
		if err != nil {
			return nil, err
		}
		rows = append(rows, more...)
	}
	return rows, nil
}

func parseRows(name, text string) (rows []row, err error) {
	var r row
	for i, raw := range strings.Split(text, "\n") {
		line := strings.TrimSpace(raw)
		word, rest, _ := strings.Cut(line, " ")
		switch {
		case line == "" || word == "#":
		case !strings.HasPrefix(raw, line):
			if r.guarantee == "" || r.file == "" || r.test.name == "" || !r.setEdit(word, rest) {
				return nil, fmt.Errorf("%s:%d: want an edit, after a file, a test and a guarantee", name, i+1)
			}
			rows = append(rows, r)
			r.guarantee = ""
		case r.guarantee != "":
			return nil, fmt.Errorf("%s: the guarantee has no edit", r.at)
		case word == "file":
			r.file = rest
		case word == "test":
			r.test.dir, r.test.name, _ = strings.Cut(rest, " ")
		default:
			r.guarantee, r.at = line, fmt.Sprintf("%s:%d", name, i+1)
		}
	}
	if r.guarantee != "" {
		return nil, fmt.Errorf("%s: the guarantee has no edit", r.at)
	}
	return rows, nil
}

// setEdit reports whether it understood the edit. A condition stays in the code
// that overrules it, or the variables and imports that it uses would be unused.
func (r *row) setEdit(verb, code string) (ok bool) {
	switch r.from, ok = code, true; verb {
	case "never":
		r.to = "(false && (" + code + "))"
	case "always":
		r.to = "(true || " + code + ")"
	case "drop":
		r.to = ""
	case "change":
		r.from, r.to, ok = strings.Cut(code, " => ")
	default:
		return false
	}
	return ok && r.from != "" && r.from != r.to
}

// apply returns the row's file with the edit made. The code to edit must occur
// just once. A space in it stands for any white space, so it can span lines.
func (r row) apply(root string) (string, error) {
	source, err := os.ReadFile(filepath.Join(root, r.file))
	if err != nil {
		return "", err
	}
	pattern := regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(r.from), " ", `\s+`))
	if n := len(pattern.FindAllIndex(source, -1)); n != 1 {
		return "", fmt.Errorf("%s has %d places, not one, with: %s", r.file, n, r.from)
	}
	return pattern.ReplaceAllLiteralString(string(source), r.to), nil
}

// choose deals the matching rows into shares, and returns one of them. Any run
// of that many successive turns covers every row.
func choose(rows []row, pattern *regexp.Regexp, shares, turn uint) (chosen []row) {
	var dealt uint
	for _, r := range rows {
		if !pattern.MatchString(r.guarantee) && !pattern.MatchString(r.file) && !pattern.MatchString(r.test.String()) {
			continue
		}
		if dealt%shares == turn%shares {
			chosen = append(chosen, r)
		}
		dealt++
	}
	return chosen
}
