package project_test

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/oath/oath/internal/dev/testenv/bigproject"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1/syntax"
)

// versions are forms that use, hide, break and mend each other.
var versions = []string{
	"", "(type N Int)", "(type N Bool)", "(type N T)", "(data T [] (A) (B Int))", "(data T [] (B Int) (A))", "(data T [] (A) (C Int))", "(data T [] (B N))",
	"(data U [] (None) (n))", "(defn f [] [(n N)] N n)", "(defn f [] [(n Int)] Int (abs n))", "(defn f [] [(n Int)] Int (g n)", "(defn f [] [(n Int)] Int true)",
	"(defn g [] [(x Int)] Int (f x))", "(defn h [] [(t T)] Int (match t ((B n) (f n)) (_ 0)))", "(defn abs [] [(n Int)] Int 0)",
	"(defn with [] [(r {k Int}) (a Int) (b Int)] {k Int} r)", "(defn i [] [] {k Int} (with {k 1} k 2))", "(defn k [] [] Int 5)",
	"(defn j [] [] (Option Int) (None))", "(defn > [] [(a Int) (b Int)] Bool true)", "(defn l [] [] Bool (> 1 2))",
}

func TestALoaderGivesWhatAFreshLoadDoes(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		kept := project.Loader{Overlay: map[string][]byte{}}
		drafts := project.Loader{Overlay: kept.Overlay, Draft: true}
		for range 20 {
			path := filepath.Join(dir, fmt.Sprint(rapid.IntRange(0, 2).Draw(t, "file"), ".oath"))
			last := kept.Overlay[path][bytes.LastIndexByte(kept.Overlay[path], '\n')+1:]
			kept.Overlay[path] = fmt.Appendf(nil, "%s\n%s", last, rapid.SampledFrom(versions).Draw(t, "text"))
			again, err := kept.Load(dir)
			fresh, freshErr := (&project.Loader{Overlay: kept.Overlay}).Load(dir)
			if err != nil || freshErr != nil {
				t.Fatal(err, freshErr)
			}
			checkViews(t, again)
			if outline(again) != outline(fresh) || !maps.Equal(hashesOf(again), hashesOf(fresh)) {
				t.Fatalf("loaded again:\n%s\nafresh:\n%s", outline(again), outline(fresh))
			}
			if draft, _ := drafts.Load(dir); outline(draft) != outline(fresh) {
				t.Fatalf("as a draft:\n%s\nafresh:\n%s", outline(draft), outline(fresh))
			}
		}
	})
}

func TestALoaderRedoesOnlyWhatAnEditReaches(t *testing.T) {
	t.Chdir(t.TempDir())
	l := &project.Loader{Overlay: map[string][]byte{
		"a.oath": []byte("(defn a [] [] Int 1)"), "b.oath": []byte("(defn b [] [] Int a) (defn c [] [] Int 2)"),
	}}
	before := mustLoad(t, l, "a b c")
	l.Overlay["a.oath"] = []byte("; A comment.\n(defn a [] [] Int 1)")
	if after := mustLoad(t, l, "a b c"); after.Lookup("b") != before.Lookup("b") || after.Lookup("a").Pos.Line != 2 {
		t.Error("a comment had b elaborated again, or did not move a")
	}
	l.Overlay["a.oath"] = []byte("(defn a [] [] Int 3)")
	if after := mustLoad(t, l, "a b c"); after.Lookup("b").ID == before.Lookup("b").ID || after.Lookup("c") != before.Lookup("c") {
		t.Error("a new body did not reach b, or reached c")
	}
}

func TestADraftRedoesNoCallerForAChangeOfBody(t *testing.T) {
	t.Chdir(t.TempDir())
	l := &project.Loader{Draft: true, Overlay: map[string][]byte{}}
	var first *syntax.Definition
	for _, body := range []string{"1)", "2)", "true)", "(+ 1", "3)"} {
		l.Overlay["a.oath"] = []byte("(defn a [] [] Int " + body + "\n(defn b [] [] Int a)")
		p, err := l.Load()
		if err != nil {
			t.Fatal(err)
		}
		first = cmp.Or(first, p.Lookup("b").Nominal)
		if p.Lookup("b").Nominal != first {
			t.Errorf("with the body %s, b was elaborated again", body)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(strings.Join(versions[:9], "\n"), strings.Join(versions[9:], "\n"))
	f.Add("(data T [] (A) (B N))\n(defn g [] [(x Int)] Int (f x))", "(type N Int)\n(defn f [] [(n N)] N (match (B n) ((B 0) 1) (_ n)))")
	f.Fuzz(func(t *testing.T, a, b string) {
		p := loadTexts(a, b)
		checkViews(t, p)
		if swapped := loadTexts(b, a); !maps.Equal(hashesOf(p), hashesOf(swapped)) {
			t.Errorf("in order:\n%s\nswapped:\n%s", outline(p), outline(swapped))
		}
	})
}

// BenchmarkLoad loads 2,000 functions with 5,000 properties, and a tenth of that.
func BenchmarkLoad(b *testing.B) {
	for _, functions := range []int{200, 2000} {
		dir := b.TempDir()
		files := bigproject.Write(b, dir, functions)
		load := func(b *testing.B, l *project.Loader) {
			if p, err := l.Load(dir); err != nil || p.Err() != nil {
				b.Fatal(err, p.Err())
			}
		}
		b.Run(fmt.Sprint(functions, "/cold"), func(b *testing.B) {
			for b.Loop() {
				load(b, new(project.Loader))
			}
		})
		for name, path := range map[string]string{"first": files[0], "last": files[len(files)-1]} {
			b.Run(fmt.Sprint(functions, "/edit-", name), func(b *testing.B) {
				l := new(project.Loader)
				load(b, l)
				for i := 0; b.Loop(); i++ {
					l.Overlay = map[string][]byte{path: bigproject.Edited(b, path, i)}
					load(b, l)
				}
			})
		}
	}
}
