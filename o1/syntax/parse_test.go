package syntax_test

import (
	"bytes"
	"errors"
	"math/big"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/types"
	"golang.org/x/text/encoding/unicode"
)

func TestAtoms(t *testing.T) {
	const symbol = "a symbol"
	for token, want := range map[string]string{
		"+5": "5 Int", "007": "7 Int", "-0": "0 Int", "-12": "-12 Int",
		"1e5": "100000 Rat", ".5": "1/2 Rat", "5.": "5 Rat", "4/2": "2 Rat", "1_000": "1000 Rat",
		"0x1f": "31 Rat", "0b11": "3 Rat", "1p4": "16 Rat", "010/3": "8/3 Rat", "-0.25": "-1/4 Rat",
		"1.f": "1f Float", ".5f": "0.5f Float", "1e-999f": "0f Float", "-0f": "-0f Float", "1e6f": "1e+06f Float",
		"inff": "inff Float", "-Infinityf": "-inff Float", "1e999f": "inff Float", "NaNf": "nanf Float", "-nanf": "nanf Float",
		"1/0": symbol, "1/-2": symbol, "08/3": symbol, "1.5/2": symbol, "1e1000001": symbol, "--1": symbol,
		"1F": symbol, "1_000f": symbol, "0x1p4f": symbol, "inf": symbol, "f": symbol, "-f": symbol, "1ef": symbol, "--nanf": symbol,
	} {
		got := symbol
		if x, err := syntax.ElaborateExpr(o1.NewMemory(nil), token); err == nil {
			var p syntax.Printer
			got = p.Term(x.Term) + " " + p.Type(x.Type)
		}
		if got != want || syntax.IsSymbol(token) != (want == symbol) {
			t.Errorf("%s: got %s, want %s", token, got, want)
		}
	}
}

func TestLongIntegers(t *testing.T) {
	for _, power := range []int64{4000, 4193, 30_001} {
		want := new(big.Int).Exp(big.NewInt(-3), big.NewInt(power), nil)
		x, err := syntax.ElaborateExpr(o1.NewMemory(nil), want.String())
		if err != nil || x.Term.(*o1.Int).Value.Cmp(want) != 0 {
			t.Errorf("(-3)^%d is misread: %v", power, err)
		}
	}
}

func lastID(t *testing.T, env o1.Env, src string) o1.ID {
	t.Helper()
	defs, err := syntax.Load(o1.NewMemory(env), src)
	if err != nil {
		t.Fatalf("%.200s: %v", src, err)
	}
	return defs[len(defs)-1].ID
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const clean = "; für alle\n(defn grüße [] [] Str\n  \"¡olé 😀\") ; end\n"
	utf16 := func(order unicode.Endianness) string {
		s, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	env := prelude(t)
	for name, src := range map[string]string{
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"tabs":             strings.ReplaceAll(clean, "  ", "\t"),
		"byte order mark":  "\uFEFF" + clean,
		"no final newline": strings.TrimSuffix(clean, "\n"),
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
	} {
		if lastID(t, env, src) != lastID(t, env, clean) {
			t.Errorf("%s changes the hash", name)
		}
		if file, _ := syntax.Parse("", []byte(src)); len(file.Warnings) > 0 {
			t.Errorf("%s: %v", name, file.Warnings[0])
		}
	}
}

func TestStringsAreNeverNormalised(t *testing.T) {
	env := prelude(t)
	seen := map[o1.ID]bool{}
	for _, s := range []string{"\u00e9", "e\u0301", "a\nb", "a\r\nb", "“", `\"`, "\u00a0", " "} {
		id := lastID(t, env, `(defn s [] [] Str "`+s+`")`)
		if seen[id] {
			t.Errorf("%q has the hash of another string", s)
		}
		seen[id] = true
	}
}

func TestBytesThatAreExplained(t *testing.T) {
	for _, tt := range []struct{ src, want string }{
		{"; ok\n(defn caf\xe9 [] [] Int 1)", "2:10: line 2 is not valid UTF-8"},
		{"(defn\u00a0f [] [] Int 1)", "1:6: expected (data ...) or (defn ...), found (defn\u00a0f ...): this character is U+00A0, a no-break space"},
		{"(defn f [] [] Int\u00a01)", "1:18: defn needs a result type and a body after its parameters: this character is U+00A0"},
		{"(defn f [] [] Int 1)\n\uFEFF(defn g [] [] Int 1)", "U+FEFF, a byte order mark"},
		{"(defn f [] [] Int 1)\n\f\n", "U+000C"},
		{"\x1b[32m(defn f [] [] Int 1)", "U+001B, the start of a terminal's colour code"},
		{"(\x00d\x00e\x00f\x00n\x00)\x00", "a NUL byte"},
	} {
		if e := refusal(t, nil, tt.src); !strings.Contains(e.Error()+e.Hint, tt.want) {
			t.Errorf("%q: got %v, want %s", tt.src, e, tt.want)
		}
	}
	lastID(t, nil, "(defn “a\u00a0b” [] [] Int 1)") // no reason to reject
}

func TestWarnings(t *testing.T) {
	for src, want := range map[string][]string{
		"":                                {"found no definitions"},
		"; note\r(defn f [] [] Int 1)\r":  {"1:7: a lone carriage return", "found no definitions"},
		"(defn f [] [] Str \"a\r\nb\r\")": {"1:21: this string holds a raw carriage return"},
		"(defn f []\r[] Int 1)\r":         nil,
	} {
		file, err := syntax.Parse("", []byte(src))
		if err != nil || len(file.Warnings) != len(want) {
			t.Fatalf("%q: got %v, %v", src, file.Warnings, err)
		}
		for i, w := range file.Warnings {
			if !strings.HasPrefix(w.Error(), want[i]) {
				t.Errorf("%q: got %v, want %s", src, w, want[i])
			}
			if errors.Is(w, syntax.ErrLoneCR) != strings.Contains(want[i], "lone carriage") {
				t.Errorf("%q: %v has the cause %v", src, w, w.Err)
			}
		}
	}
}

// FuzzLoad holds that any bytes give definitions that pass the gate and
// re-encode unchanged, or an Error that can be shown.
func FuzzLoad(f *testing.F) {
	f.Add(testenv.ReadFile(f, "testdata/prelude.oath"))
	for src := range bytes.SplitSeq(testenv.ReadFile(f, "testdata/mistakes.oath"), []byte("\n---\n")) {
		f.Add(src)
	}
	env := prelude(f)
	f.Fuzz(func(t *testing.T, src []byte) {
		mem := o1.NewMemory(env)
		defs, err := syntax.Load(mem, string(src))
		if e, ok := errors.AsType[*syntax.Error](err); ok {
			if shown := e.Error() + e.Detail(); e.Message == "" || strings.Contains(shown, "%!") && !bytes.Contains(src, []byte("%!")) {
				t.Errorf("garbled error %q", shown)
			}
		} else if err != nil {
			t.Errorf("got a %T: %v", err, err)
		}
		for _, d := range defs {
			encoded, _ := o1.Encode(d.Def)
			decoded, err := o1.Decode(encoded)
			if err == nil {
				err = types.Check(mem, decoded)
			}
			if id, _ := o1.Hash(decoded); err != nil || id != d.ID {
				t.Errorf("%s does not survive encoding: %v", d.Name, err)
			}
		}
	})
}
