package boundary

import (
	"slices"
	"testing"

	"github.com/oath/oath/o1"
)

func TestGoName(t *testing.T) {
	for name, want := range map[string]string{
		"parse-row": "ParseRow", "user-id": "UserID", "empty?": "Empty", "int->str": "IntToStr",
		"HasMfa": "HasMfa", "größe": "Größe", "acme/tax": "AcmeTax", "2nd": "X2nd", "名前": "X名前", "++": "X",
	} {
		if got := GoName(name); got != want {
			t.Errorf("GoName(%q) = %s, want %s", name, got, want)
		}
	}
}

func TestClassify(t *testing.T) {
	text := &o1.Data{Ctors: [][]o1.Type{{}, {o1.IntType, &o1.RecType{}}}}
	tests := []struct {
		data  *o1.Data
		ctors []string
		want  Form
	}{
		{text, []string{"SNil", "SCons"}, Str},
		{text, []string{"End", "More"}, Sum},
		{&o1.Data{Ctors: [][]o1.Type{{}, {}}}, []string{"SNil", "SCons"}, Enum},
		{&o1.Data{Ctors: [][]o1.Type{{}}}, []string{"Unit"}, Struct},
	}
	for _, tt := range tests {
		if got := Classify(tt.data, tt.ctors); got != tt.want {
			t.Errorf("%v has form %d, want %d", tt.ctors, got, tt.want)
		}
	}
}

func TestFieldsOfOneSpellingStayApart(t *testing.T) {
	record := &o1.RecordType{Fields: []o1.FieldType{{Name: "a-b"}, {Name: "a_b"}}}
	got, inline := Fields(Struct, []o1.Type{record})
	if want := []Field{{"AB", "a-b"}, {"AB_", "a_b"}}; !inline || !slices.Equal(got, want) {
		t.Errorf("got %v, inline %v; want %v inline", got, inline, want)
	}
}
