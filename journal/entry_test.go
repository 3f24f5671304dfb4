package journal_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/oath/oath/internal/journaltest"
	"github.com/oath/oath/journal"
)

const plainLine = `{"seq":1,"time":"t","author":"a","verifier":"v","name":"n","status":"accepted","hash":"h"}`

func TestLineEscapesMinimally(t *testing.T) {
	e := journal.Entry{Error: "\"\\\b\f\n\r\t|\x00\x1f|\x7f<>&/é|\u2028\u2029|\xff"}
	want := `{"seq":0,"time":"","author":"","verifier":"","name":"","status":"",` +
		`"error":"\"\\\b\f\n\r\t|\u0000\u001f|` + "\x7f<>&/é" + `|\u2028\u2029|` + "\ufffd" + `"}`
	if got := string(e.Line()); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// encoding/json, told not to escape HTML, is an independent writer of the format.
func TestLineAgreesWithJSONAndParses(t *testing.T) {
	value := rapid.OneOf(rapid.Just(""), rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("a\"\\\n\x01\x7f\u2028é"))))
	rapid.Check(t, func(t *rapid.T) {
		e := &journal.Entry{Seq: rapid.Int64().Draw(t, "seq")}
		for _, field := range reflect.ValueOf(e).Elem().Fields() {
			if field.Kind() == reflect.String {
				field.SetString(value.Draw(t, "value"))
			}
		}
		var want bytes.Buffer
		encoder := json.NewEncoder(&want)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(e); err != nil || string(e.Line())+"\n" != want.String() {
			t.Fatalf("got  %s\nwant %s", e.Line(), &want)
		}
		if parsed, err := journal.Parse(e.Line()); err != nil || *parsed != *e {
			t.Fatalf("error %v, difference:\n%s", err, cmp.Diff(e, parsed))
		}
	})
}

func TestParseIsStrict(t *testing.T) {
	tests := []struct {
		name, old, new string
		readable       bool
		says           string
	}{
		{"an HTML escape", `"n"`, `"a-\u003eb"`, true, `writes > as \u003e`},
		{"CR LF", `}`, "}\r", true, "CR LF"},
		{"a needless escape", `"n"`, `"\u006e"`, true, "byte 57"},
		{"an escaped slash", `"n"`, `"\/"`, true, "not canonical"},
		{"a long escape", `"n"`, `"\u000a"`, true, "not canonical"},
		{"uppercase hex", `"n"`, `"\u001F"`, true, "not canonical"},
		{"a literal line separator", `"n"`, "\"\u2028\"", true, "not canonical"},
		{"invalid UTF-8", `"n"`, "\"\xff\"", true, "not canonical"},
		{"an unknown member", `}`, `,"via":"x"}`, true, "via"},
		{"a repeated member", `}`, `,"hash":"h"}`, true, "not canonical"},
		{"reordered members", `"time":"t","author":"a"`, `"author":"a","time":"t"`, true, "not canonical"},
		{"an empty optional member", `}`, `,"prev":""}`, true, "not canonical"},
		{"a missing required member", `,"verifier":"v"`, ``, true, "verifier"},
		{"white space", `:1`, `: 1`, true, "not canonical"},
		{"negative zero", `:1`, `:-0`, true, "not canonical"},
		{"an escape of Go's", `"n"`, `"\x6e"`, false, "not a journal entry"},
		{"a numeric revision", `}`, `,"parent_rev":1}`, false, "parent_rev"},
		{"trailing content", `}`, `}{}`, false, "not a journal entry"},
		{"a torn line", `h"}`, `\`, false, "not a journal entry"},
		{"null", plainLine, `null`, false, "null"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			line := []byte(strings.Replace(plainLine, tt.old, tt.new, 1))
			_, err := journal.Parse(line)
			syntax, ok := errors.AsType[*journal.SyntaxError](err)
			if !ok || syntax.Readable != tt.readable || !strings.Contains(err.Error(), tt.says) {
				t.Errorf("Parse(%s) = %#v", line, err)
			}
			if _, err := journal.ParseLenient(line); (err == nil) != tt.readable {
				t.Errorf("ParseLenient(%s) = %v", line, err)
			}
		})
	}
}

// FuzzParse holds that a line parses exactly when it is what its entry encodes to.
func FuzzParse(f *testing.F) {
	f.Add([]byte(plainLine))
	f.Add((&journal.Entry{Name: "é\n\u2028", Error: "\x00\"", Chain: "c"}).Line())
	f.Fuzz(func(t *testing.T, line []byte) {
		var oracle journal.Entry
		canonical := json.Unmarshal(line, &oracle) == nil && bytes.Equal(oracle.Line(), line)
		e, err := journal.Parse(line)
		if (err == nil) != canonical || canonical && *e != oracle {
			t.Errorf("Parse(%q) = %v, %v", line, e, err)
		}
	})
}

func TestSignatureCoversTheAuthoredMembers(t *testing.T) {
	signed := journal.Entry{Name: "f"}
	if err := signed.Sign(journaltest.KeyOf("store")); err != nil {
		t.Fatal(err)
	}
	assigned := map[string]bool{"Seq": true, "Time": true, "Verifier": true, "Chain": true}
	for field := range reflect.TypeOf(signed).Fields() {
		e := signed
		if v := reflect.ValueOf(&e).Elem().FieldByIndex(field.Index); v.CanInt() {
			v.SetInt(7)
		} else {
			v.SetString("changed")
		}
		if err := e.VerifySignature(); (err == nil) != assigned[field.Name] {
			t.Errorf("with %s changed: %v", field.Name, err)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	var j journaltest.Journal
	j.Put("f", "A").Guarantee = "tested (200 cases per property)"
	line := bytes.TrimSpace(j.Bytes())
	b.Run("strict", func(b *testing.B) {
		for b.Loop() {
			journal.Parse(line)
		}
	})
	b.Run("encoding-json", func(b *testing.B) {
		for b.Loop() {
			json.Unmarshal(line, new(journal.Entry))
		}
	})
}
