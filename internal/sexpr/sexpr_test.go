package sexpr

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParse(t *testing.T) {
	got, err := Parse("sat ; why (\r\n(:k |a (b| \"x \"\"y\"\" )\" 1.5 #b01 (- x!0) ())")
	if err != nil {
		t.Fatal(err)
	}
	want := []Expr{{Kind: Symbol, Text: "sat"}, {Kind: List, List: []Expr{
		{Kind: Keyword, Text: ":k"},
		{Kind: Symbol, Text: "a (b"},
		{Kind: String, Text: `x "y" )`},
		{Kind: Number, Text: "1.5"},
		{Kind: Number, Text: "#b01"},
		{Kind: List, List: []Expr{{Kind: Symbol, Text: "-"}, {Kind: Symbol, Text: "x!0"}}},
		{Kind: List},
	}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
	if !got[0].Is("sat") || got[0].Head() != "" || got[1].Head() != ":k" || got[1].List[2].Is(`x "y" )`) {
		t.Errorf("Is or Head misreads %v", got)
	}
}

func TestParseRefuses(t *testing.T) {
	tests := []struct{ name, src, want string }{
		{"unclosed list", "(a\n(b)", "line 2: the text ends inside a list"},
		{"stray parenthesis", "a)", "line 1: unmatched )"},
		{"unclosed string", `"a""`, "unfinished token"},
		{"unclosed symbol", "|a", "unfinished token"},
		{"backslash between bars", `|a\| b|`, "malformed"},
		{"block comment", "#| a |#", "malformed"},
		{"control byte", "a\x00", "malformed"},
		{"too deep", strings.Repeat("(", maxDepth+1), "nested more than"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := Parse(tt.src)
			if _, ok := errors.AsType[*Error](err); !ok || !strings.Contains(err.Error(), tt.want) {
				t.Errorf("got %v, want an *Error with %q", err, tt.want)
			}
		})
	}
}

func FuzzParse(f *testing.F) {
	f.Add("sat\n((define-fun b0 () Int (- 3)))\n(:rlimit 79)\n(:reason-unknown \"\")")
	f.Add(`(! |1 a| || |:b| :pattern ("""" #xff)) ; c`)
	f.Fuzz(func(t *testing.T, src string) {
		all, err := Parse(src)
		if err != nil {
			return
		}
		for _, e := range all {
			again, err := Parse(e.String())
			if err != nil || !cmp.Equal(again, []Expr{e}) {
				t.Fatalf("%s parses back as %v, %v", e, again, err)
			}
		}
	})
}
