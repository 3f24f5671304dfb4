package store

import (
	"bytes"
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/oath/oath/o1"
)

func (t *nameTable) all() map[string]o1.ID {
	bound := map[string]o1.ID{}
	for i := range t.len() {
		bound[string(t.name(i))] = t.lookup(string(t.name(i)))
	}
	return bound
}

func TestNamesAreWrittenAsEncodingJSONWould(t *testing.T) {
	bindings := rapid.MapOfN(rapid.StringOfN(rapid.RuneFrom([]rune("ab<\"\\\n\u2028é: ")), 0, 3, -1),
		rapid.Map(rapid.ByteMin(1), func(b byte) o1.ID { return o1.ID{b} }), 1, 6)
	rapid.Check(t, func(t *rapid.T) {
		want, more := bindings.Draw(t, "first"), bindings.Draw(t, "more")
		got := new(nameTable).with(want).with(more)
		maps.Copy(want, more)
		if raw := must(json.MarshalIndent(want, "", "  ")); !bytes.Equal(got.data, raw) {
			t.Fatalf("got %s, want %s", got.data, raw)
		}
		if scanned, ok := scanNames(got.data); !ok || !maps.Equal(scanned.all(), want) || !maps.Equal(got.all(), want) {
			t.Fatalf("%s does not read back", got.data)
		}
	})
}

var twoNames = string(new(nameTable).with(map[string]o1.ID{"a": {0xaa}, "b": {0xbb}}).data)

func TestNamesAsPeopleSaveThem(t *testing.T) {
	want := must(parseNames([]byte(twoNames))).all()
	lines := strings.Split(strings.Replace(twoNames, ",", "", 1), "\n")
	for _, text := range []string{
		twoNames + "\n",
		"\ufeff" + strings.ReplaceAll(twoNames, "\n", "\r\n"),
		strings.Join(strings.Fields(twoNames), ""),
		"{\n" + lines[2] + ",\n" + lines[1] + "\n}",
		"{\n" + lines[1] + ",\n" + lines[1] + ",\n" + lines[2] + "\n}",
	} {
		if got, err := parseNames([]byte(text)); err != nil || !maps.Equal(got.all(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestOpenRefusesNamesThatDoNotParse(t *testing.T) {
	s := fresh(t)
	for _, text := range []string{
		"", "null", "[]", `{"a": 1}`, `{"a": {}}`, twoNames[:50], twoNames + "}",
		strings.Replace(twoNames, `"b"`, `"a"`, 1),
		strings.Replace(twoNames, "aa", "AA", 1),
		strings.Replace(twoNames, "aa", "a/", 1),
		strings.Replace(twoNames, `"a"`, "\"\xff\"", 1),
		strings.Replace(twoNames, ",", " ", 1),
	} {
		writingOver(namesFile, text)(t, s)
		_, err := Open(s.dir)
		wantDamage(t, err, s.path(namesFile))
		wantDamage(t, tryPut(s, "c", constant(1)), s.path(namesFile))
	}
}

// The quick scan may refuse what the decoder accepts, but never disagree.
func FuzzNames(f *testing.F) {
	f.Add([]byte(twoNames))
	f.Add([]byte(strings.Replace(twoNames, `"a"`, `"\u003c"`, 1)))
	f.Add([]byte("{\n\"\n}"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		want, err := decodeNames(raw)
		if got, ok := scanNames(raw); ok && (err != nil || !maps.Equal(got.all(), want) || !bytes.Equal(got.data, raw)) {
			t.Errorf("scanned %v, decoded %v, %v", got.all(), want, err)
		}
	})
}

func FuzzFiles(f *testing.F) {
	f.Add([]byte(`{"version":1,"offset":0,"lines":"","names":[],"files":[{"path":"meta/x","before":null,"after":""}]}`))
	f.Add([]byte(`{"name":"T","ctor_names":["A"],"guarantee":{"level":"asserted"}}`))
	f.Fuzz(func(t *testing.T, raw []byte) {
		if p, err := newStore("nowhere").parsePlan(raw); err == nil {
			for _, c := range p.Files {
				if strings.Contains("/"+c.Path+"/", "/../") {
					t.Errorf("a plan may write to %s", c.Path)
				}
			}
		}
		leadingMembers(raw)
		if m, err := parseMeta(raw); err == nil {
			if once := must(encodeMeta(m)); !bytes.Equal(once, must(encodeMeta(must(parseMeta(once))))) {
				t.Errorf("%s does not survive a round trip", once)
			}
		}
	})
}
