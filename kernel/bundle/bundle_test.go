package bundle_test

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// packed returns the bundle of the last definition in src.
func packed(src string) []byte {
	mem := o1.NewMemory(nil)
	defs, err := syntax.Load(mem, src)
	if err != nil {
		log.Fatal(err)
	}
	last := defs[len(defs)-1]
	b, err := bundle.Pack(mem, last.Name, last.ID)
	if err != nil {
		log.Fatal(err)
	}
	var out bytes.Buffer
	if err := b.Write(&out); err != nil {
		log.Fatal(err)
	}
	return out.Bytes()
}

const sample = "(data Bit [] (Off) (On)) (defn unused [] [] Int 0) (defn on [] [] Bit On)"

func Example() {
	b, err := bundle.Read(bytes.NewReader(packed(sample)))
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range b.Members {
		fmt.Println(m.Def.Kind(), m.Name)
	}
	// Output:
	// data Bit
	// func on
}

func TestADependencyComesUnderItsNearestName(t *testing.T) {
	for _, tt := range []struct{ names, root, want string }{
		{"Box Crate", "f", "Crate"},
		{"Box bob/Crate", "f", "Box"},
		{"Box bob/Crate", "alice/f", "Box"},
		{"alice/Box Crate bob/Crate", "alice/util/f", "alice/Box"},
		{"bob/Box ali/Crate", "alice/f", "ali/Crate"},
	} {
		var src string
		for name := range strings.FieldsSeq(tt.names) {
			src += "(data " + name + " [] (" + name + "-of Int))"
		}
		b, err := bundle.Read(bytes.NewReader(packed(src + "(defn " + tt.root + " [] [(b " + tt.want + ")] Int 0)")))
		if err != nil {
			t.Fatal(err)
		}
		if m := b.Members[0]; m.Name != tt.want || m.Naming.Ctors[0] != tt.want+"-of" {
			t.Errorf("of %s, %s comes with %s %v, want %s", tt.names, tt.root, m.Name, m.Naming.Ctors, tt.want)
		}
	}
}

type file struct {
	tar.Header
	content []byte
}

func unpack(t *testing.T, archive []byte) (files []file) {
	r := tar.NewReader(bytes.NewReader(archive))
	for {
		header, err := r.Next()
		if err == io.EOF {
			return files
		} else if err != nil {
			t.Fatal(err)
		}
		content, err := io.ReadAll(r)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file{*header, content})
	}
}

// repack writes files. One with no content keeps the size in its header, and ends
// the archive.
func repack(t *testing.T, files []file) *bytes.Buffer {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, f := range files {
		if f.content != nil {
			f.Size = int64(len(f.content))
		}
		if err := w.WriteHeader(&f.Header); err != nil {
			t.Fatal(err)
		}
		if _, err := w.Write(f.content); err != nil {
			t.Fatal(err)
		}
	}
	w.Close() // fails after such a file
	return &out
}

func TestReadRefuses(t *testing.T) {
	const object, naming, root = 0, 2, 3
	type edit = func([]file) []file
	add := func(f file) edit { return func(files []file) []file { return append(files, f) } }
	drop := func(i int) edit { return func(files []file) []file { return slices.Delete(files, i, i+1) } }
	replace := func(i int, old, new string) edit {
		return func(files []file) []file {
			files[i].content = bytes.Replace(files[i].content, []byte(old), []byte(new), 1)
			return files
		}
	}
	named := func(name string) edit { return add(file{tar.Header{Name: name}, []byte("x")}) }
	stranger := unpack(t, packed("(defn other [] [] Int 1)"))[object]
	huge := file{Header: stranger.Header}
	huge.Size = o1.MaxObjectBytes + 1

	tests := []struct {
		name   string
		edit   edit
		reason string
	}{
		{"a changed object", replace(object, "O1", "O2"), "do not have that hash"},
		{"a missing object", drop(object), "an object is missing"},
		{"an object outside the cone", add(stranger), "does not depend on it"},
		{"an oversized member", add(huge), "over the limit"},
		{"a path out of the folder", named("../evil"), "holds only"},
		{"an absolute path", named("/objects/x.bin"), "holds only"},
		{"an uppercase hash", named("objects/" + strings.Repeat("A", 64) + ".bin"), "holds only"},
		{"a link", add(file{Header: tar.Header{Name: stranger.Name, Typeflag: tar.TypeSymlink, Linkname: "x"}}), "not a plain file"},
		{"a second root", named("root.json"), "stands twice"},
		{"no root", drop(root), "it is missing"},
		{"no naming", drop(naming), "it is missing"},
		{"broken JSON", replace(naming, "{", "["), "naming.json"},
		{"a name with a line break", replace(root, `"on"`, `"o\nn"`), "is not a name"},
		{"a name with a damaged byte", replace(naming, "Bit", "B\xe9t"), "not valid UTF-8"},
		{"an overlong name", replace(naming, "Bit", strings.Repeat("B", o1.MaxNameBytes+1)), "is not a name"},
		{"a constructor too many", replace(naming, `"Off"`, `"Off", "Dim"`), "another number of names"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := bundle.Read(repack(t, tt.edit(unpack(t, packed(sample)))))
			if !errors.As(err, new(*bundle.Error)) || !strings.Contains(err.Error(), tt.reason) {
				t.Errorf("got %v, want a bundle.Error with %q", err, tt.reason)
			}
		})
	}

	folder := add(file{Header: tar.Header{Name: "objects/", Typeflag: tar.TypeDir}})
	if _, err := bundle.Read(repack(t, folder(unpack(t, packed(sample))))); err != nil {
		t.Errorf("packed again by the tar command: %v", err)
	}
	if _, err := bundle.Read(bytes.NewReader(packed(sample)[:520])); err == nil {
		t.Error("a bundle that was cut short is accepted")
	}
}

// A tar has many spellings, so an accepted bundle need not be rewritten as it
// came. What is written must be read back to itself.
func FuzzRead(f *testing.F) {
	f.Add(packed(sample))
	f.Add(packed("(defn id [a] [(x a)] a x (prop same [(n Int)] (== (id n) n)))"))
	rewrite := func(archive []byte) ([]byte, error) {
		b, err := bundle.Read(bytes.NewReader(archive))
		if err != nil {
			return nil, err
		}
		var out bytes.Buffer
		err = b.Write(&out)
		return out.Bytes(), err
	}
	f.Fuzz(func(t *testing.T, archive []byte) {
		once, err := rewrite(archive)
		if errors.As(err, new(*bundle.Error)) {
			return
		}
		if twice, again := rewrite(once); err != nil || again != nil || !bytes.Equal(once, twice) {
			t.Fatalf("writing it gave %v, and reading that back %v", err, again)
		}
	})
}
