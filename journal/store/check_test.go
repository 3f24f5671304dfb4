package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/o1"
)

var (
	oldOne, newOne = hashOf(constant(1)), hashOf(constant(-1))
	two, enumT     = hashOf(plus(oldOne, 1)), hashOf(enum(2))
)

// sample has a name that has moved, a caller of its old version, and a type.
func sample(t testing.TB) *Store {
	s := fresh(t)
	put(t, s, "one", constant(1))
	put(t, s, "two", plus(oldOne, 1))
	put(t, s, "T", enum(2), "A", "B")
	put(t, s, "one", constant(-1))
	return s
}

type spoiler func(testing.TB, *Store)

func replacing(rel, old, new string) spoiler {
	return func(t testing.TB, s *Store) {
		edit(t, s, rel, func(text string) string {
			if !strings.Contains(text, old) {
				t.Fatalf("%s has no %q", rel, old)
			}
			return strings.Replace(text, old, new, 1)
		})
	}
}

func writingOver(rel, content string) spoiler {
	return func(t testing.TB, s *Store) { check(t, s.writeFile(rel, []byte(content))) }
}

func cutting(rel, at string) spoiler {
	return func(t testing.TB, s *Store) {
		edit(t, s, rel, func(text string) string { return text[:strings.LastIndex(text, at)] })
	}
}

func removing(rel string) spoiler {
	return func(t testing.TB, s *Store) { check(t, os.Remove(s.path(rel))) }
}

// appending adds an entry as another kernel would, and moves no name.
func appending(e journal.Entry) spoiler {
	return func(t testing.TB, s *Store) {
		line := must(view(t, s).tip()).seal(&e)
		check(t, s.disk.appendTo(s.path(journalFile), line))
	}
}

func TestCheckAndRepair(t *testing.T) {
	illTyped := string(must(o1.Encode(&o1.Func{Type: o1.BoolType, Body: &o1.Ref{ID: oldOne}})))
	illTypedID := hashOf(must(o1.Decode([]byte(illTyped))))
	const (
		restored = iota // every file is as it was
		mended          // the store is whole, but something is lost
		left            // the problem remains, and no file is touched
	)
	tests := []struct {
		name    string
		spoil   spoiler
		rel     string
		problem string
		outcome int
	}{
		{"names cut short", cutting(namesFile, `"two"`), namesFile, "unexpected end", restored},
		{"names missing", removing(namesFile), namesFile, "T is not bound, but line 3", restored},
		{"a name behind the journal", replacing(namesFile, newOne.String(), oldOne.String()), namesFile, "line 4 of the journal binds it", restored},
		{"a name on another's object", replacing(namesFile, newOne.String(), two.String()), namesFile, "line 4 of the journal binds it", restored},
		{"a name on no object", replacing(namesFile, newOne.String(), o1.ID{9}.String()), namesFile, "line 4 of the journal binds it", restored},
		{"a name never put", replacing(namesFile, "{", `{"x": "`+two.String()+`",`), namesFile, "never put", restored},
		{"the last entry lost", cutting(journalFile, `{"seq"`), namesFile, "lacks the entry", left},
		{"another kernel's import", appending(journal.Entry{Name: "one", Status: journal.Accepted, Hash: two.String(), Context: "import:x"}), namesFile, "import", left},
		{"a forged entry", replacing(journalFile, `"name":"two"`, `"name":"owt"`), journalFile, "line 2", left},
		{"a garbled entry", replacing(journalFile, `{"seq":4`, `{"seq:4`), journalFile, "line 4", left},
		{"a torn line", func(t testing.TB, s *Store) { s.disk.appendTo(s.path(journalFile), []byte(`{"seq":5,`)) }, journalFile, "line 5 is torn", restored},
		{"a damaged plan", writingOver(planFile, "{"), planFile, "unexpected end", restored},
		{"a plan that leads outside", writingOver(planFile, `{"version":1,"files":[{"path":"meta/../../x","after":""}]}`), planFile, "no path inside", restored},
		{"a plan for version control", writingOver(planFile, `{"version":1,"files":[{"path":".git/config","after":""}]}`), planFile, "no path inside", restored},
		{"a damaged object", writingOver(objectFile(oldOne), "x"), objectFile(oldOne), "hashes to", left},
		{"a missing object", removing(objectFile(oldOne)), objectFile(oldOne), "missing", left},
		{"a planted object", writingOver(objectFile(illTypedID), illTyped), objectFile(illTypedID), "does not pass the gate", restored},
		{"metadata of nothing", writingOver(metaFile(o1.ID{9}), "{}"), metaFile(o1.ID{9}), "no object", restored},
		{"evidence on nothing", writingOver(evidenceFile(o1.ID{9}), "{}"), evidenceFile(o1.ID{9}), "no stored object", restored},
		{"bad evidence", writingOver(evidenceFile(two), "bad"), evidenceFile(two), "the judge objects", restored},
		{"metadata cut after its names", cutting(metaFile(enumT), `"level"`), metaFile(enumT), "unexpected end", restored},
		{"metadata cut within its names", cutting(metaFile(enumT), `"B"`), metaFile(enumT), "unexpected end", mended},
		{"metadata missing", removing(metaFile(oldOne)), metaFile(oldOne), "missing", restored},
		{"another's metadata", replacing(metaFile(two), `"two"`, `"one"`), metaFile(two), "knows this object as two", restored},
		{"a constructor too many", replacing(metaFile(enumT), `"B"`, `"B", "C"`), metaFile(enumT), "too many", mended},
		{"a proof of no property", replacing(metaFile(two), "{", `{"proven_props": [0],`), metaFile(two), "there are 0", restored},
		{"a level without properties", replacing(metaFile(two), "asserted", "proven"), metaFile(two), "no properties", restored},
		{"an impossible score", replacing(metaFile(two), "{", `{"mutants_killed": 2,`), metaFile(two), "2 mutants killed out of 0", restored},
	}
	judge := Judge{Evidence: func(Reader, o1.ID) error { return errors.New("the judge objects") }}
	whole := image(filesOf(t, sample(t).dir))
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			s := open(t, t.TempDir())
			whole.restore(t, s.dir)
			tt.spoil(t, s)
			spoilt := image(filesOf(t, s.dir))

			found := must(Check(t.Context(), s.dir, judge))
			if len(found.Problems) == 0 || found.Problems[0].Path != s.path(tt.rel) || !strings.Contains(found.Problems[0].Text, tt.problem) {
				t.Fatalf("want %q at %s, got %s", tt.problem, tt.rel, texts(found.Problems))
			}
			if !maps.Equal(spoilt, filesOf(t, s.dir)) {
				t.Error("Check has changed the store")
			}

			report := must(Repair(t.Context(), s.dir, judge))
			after := image(filesOf(t, s.dir))
			if remain := len(report.Problems) > 0; remain != (tt.outcome == left) {
				t.Errorf("after the repair: %v", texts(report.Problems))
			}
			if want, ok := map[int]image{restored: whole, left: spoilt}[tt.outcome]; ok {
				if diff := cmp.Diff(specFiles(want), specFiles(after)); diff != "" {
					t.Error(diff)
				}
			} else if report.Repaired[0].Lost == "" {
				t.Error("the repair does not say what is lost")
			}
			if old, ok := spoilt[tt.rel]; ok && tt.outcome != left && tt.rel != journalFile {
				if kept := must(os.ReadFile(report.Repaired[0].Kept)); string(kept) != old {
					t.Errorf("kept %q of %q", kept, old)
				}
			}
		})
	}
}

func texts(problems []*Problem) (all []string) {
	for _, p := range problems {
		all = append(all, p.Path+": "+p.Text)
	}
	return all
}

func TestRepairJudgesDependenciesFirst(t *testing.T) {
	s := fresh(t)
	ids := []o1.ID{put(t, s, "f0", constant(0))}
	for i := range 6 {
		ids = append(ids, put(t, s, fmt.Sprint("f", i+1), plus(ids[i], 1)))
	}
	check(t, os.RemoveAll(s.path(metaDir)))
	check(t, os.WriteFile(s.path(namesFile), nil, 0o666))
	var judged []o1.ID
	must(Repair(t.Context(), s.dir, Judge{Verdicts: func(_ context.Context, id o1.ID, m *o1.Meta) error {
		for _, dep := range judged {
			must(view(t, s).Meta(dep))
		}
		judged, m.Termination = append(judged, id), o1.Nonrecursive
		return nil
	}}))
	if m := must(view(t, s).Meta(ids[3])); !slices.Equal(judged, ids) || m.Name != "f3" || m.Termination != o1.Nonrecursive {
		t.Errorf("judged %v, and rebuilt %+v", judged, m)
	}
}

func TestRebuiltNamesLeaveOutWhatIsInDoubt(t *testing.T) {
	s := sample(t)
	appending(journal.Entry{Name: "guest", Status: journal.Accepted, Hash: two.String(), Context: "import:x"})(t, s)
	writingOver(namesFile, "")(t, s)
	report := must(Repair(t.Context(), s.dir, Judge{}))
	if names := must(view(t, s).Names()); fmt.Sprint(names) != "[T one two]" || !strings.Contains(fmt.Sprint(texts(report.Problems)), "guest is not bound") {
		t.Errorf("got %v, and %v", names, texts(report.Problems))
	}
}

func TestPublishedStoreIsWhole(t *testing.T) {
	report := must(Check(t.Context(), testenv.Suite(t, "store"), Judge{}))
	if len(report.Problems) > 0 || report.Names != 161 || report.Entries != 467 {
		t.Errorf("%d names, %d entries, and %q", report.Names, report.Entries, texts(report.Problems))
	}
}
