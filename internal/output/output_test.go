package output_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/oath/oath/internal/output"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// lay fills a new folder. A content of "-> PATH" makes a link.
func lay(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			must(t, os.Symlink(target, path))
		} else {
			must(t, os.WriteFile(path, []byte(content), 0o666))
		}
	}
	return dir
}

// survey is the inverse of lay.
func survey(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, _ := os.ReadFile(path)
		target, notLink := os.Readlink(path)
		if notLink == nil {
			content = []byte("-> " + target)
		}
		files[filepath.ToSlash(path[len(dir)+1:])] = string(content)
		return nil
	}))
	return files
}

type files = map[string]string

// check requires the files of want, or with none a failure that changed nothing.
func check(t *testing.T, dir string, err error, before, want files) {
	t.Helper()
	if (err != nil) != (want == nil) {
		t.Errorf("got the error %v", err)
	}
	if want == nil {
		want = before
	}
	if diff := cmp.Diff(want, survey(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestAFileReplacesOnlyItsOwnKind(t *testing.T) {
	kind := output.Kind{Noun: "a note", Is: output.Starts("note:")}
	tests := []struct {
		name         string
		before, want files
		force, fails bool
	}{
		{name: "nothing there", before: files{}, want: files{"out": "note: new"}},
		{name: "an empty file", before: files{"out": ""}, want: files{"out": "note: new"}},
		{name: "an earlier output", before: files{"out": "note: old"}, want: files{"out": "note: new"}},
		{name: "another file", before: files{"out": "my note: old"}},
		{name: "another file, forced", before: files{"out": "mine"}, force: true, want: files{"out": "note: new"}},
		{name: "a folder, forced", before: files{"out/a": "mine"}, force: true},
		{name: "links to another file", before: files{"out": "-> b", "b": "-> c", "c": "mine"}},
		{name: "a link to an earlier output", before: files{"out": "-> a/b", "a/b": "note: old"}, want: files{"out": "-> a/b", "a/b": "note: new"}},
		{name: "a link to nothing", before: files{"out": "-> b"}, want: files{"out": "-> b", "b": "note: new"}},
		{name: "a link to itself", before: files{"out": "-> out"}},
		{
			name:   "a link that climbs out of a linked folder",
			before: files{"out": "-> l/../c", "l": "-> a/b", "a/b/x": "", "c": "mine"},
			want:   files{"out": "-> l/../c", "l": "-> a/b", "a/b/x": "", "c": "mine", "a/c": "note: new"},
		},
		{name: "a write that fails", before: files{"out": "-> b", "b": "note: old"}, fails: true},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			dir := lay(t, tt.before)
			err := kind.Write(filepath.Join(dir, "out"), tt.force, func(w io.Writer) error {
				_, err := io.WriteString(w, "note: new")
				if tt.fails {
					return errors.New("no more")
				}
				return err
			})
			check(t, dir, err, tt.before, tt.want)
		})
	}
}

func TestAFolderReplacesOnlyItsOwnFiles(t *testing.T) {
	tests := []struct {
		name         string
		before, want files
		earlier      []string
		force        bool
	}{
		{name: "beside another file", before: files{"out/c": "mine"}, want: files{"out/a": "1", "out/z/b": "2", "out/c": "mine"}},
		{name: "earlier outputs", before: files{"out/a": "0", "out/c": "0"}, earlier: []string{"a", "c"}, want: files{"out/a": "1", "out/z/b": "2"}},
		{name: "a file that is right already", before: files{"out/a": "1"}, want: files{"out/a": "1", "out/z/b": "2"}},
		{name: "another file in the way", before: files{"out/c": "0", "out/z/b": "mine"}, earlier: []string{"c"}},
		{name: "a link in the way", before: files{"out/a": "-> ../c", "c": "mine"}},
		{name: "a link in the way, forced", before: files{"out/a": "-> ../c", "c": "mine"}, force: true, want: files{"out/a": "1", "out/z/b": "2", "c": "mine"}},
		{name: "a folder that leads out, forced", before: files{"out/z": "-> ../c", "c/b": "mine"}, force: true},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			dir := lay(t, tt.before)
			wanted := map[string][]byte{"a": []byte("1"), "z/b": []byte("2")}
			err := output.Folder{Dir: filepath.Join(dir, "out"), Noun: "a digit", Files: wanted, Earlier: tt.earlier, Force: tt.force}.Write()
			check(t, dir, err, tt.before, tt.want)
		})
	}
}

func TestAPlainNameIsItsOwnStem(t *testing.T) {
	for _, name := range []string{"sort", "str_join", "v1.2", "añejo", "排序"} {
		if got := output.Name(name); got != name {
			t.Errorf("%s became %s", name, got)
		}
	}
}

func TestNoDiskConfusesTwoStems(t *testing.T) {
	parts := []string{"m", "M", "/", "%2f", "%2F", ".", "~", "é", "e\u0301", "É", "ß", "ss", "k", "\u212a", strings.Repeat("é", 130), output.Name("M")}
	names := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 2), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		onDisk := map[string]string{}
		for _, name := range rapid.SliceOfN(names, 100, 100).Draw(t, "names") {
			stem := output.Name(name)
			if stem != filepath.Base(stem) || stem[0] == '.' || len(stem+".oathpkg") > 255 {
				t.Fatalf("%q became %q", name, stem)
			}
			folded := norm.NFD.String(cases.Fold().String(strings.TrimRight(stem, ".")))
			if other, taken := onDisk[folded]; taken && other != name {
				t.Fatalf("%q and %q share a file", name, other)
			}
			onDisk[folded] = name
		}
	})
}
