package theorem_test

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/smt/theorem"
)

func TestTheTrustedBaseImportsNoSearch(t *testing.T) {
	trusted := regexp.MustCompile(`/oath/(smt/theorem|smt/internal/trusted/\w+)$`)
	beneath := regexp.MustCompile(`/oath/(o1|types|eval|analysis|internal/sexpr)$`)
	found := 0
	for line := range strings.Lines(testenv.Run(t, ".", nil, "go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`)) {
		words := strings.Fields(line)
		if len(words) == 0 || !trusted.MatchString(words[0]) {
			continue
		}
		found++
		for _, imported := range words[1:] {
			if strings.Contains(imported, ".") && !trusted.MatchString(imported) && !beneath.MatchString(imported) {
				t.Errorf("%s imports %s", words[0], imported)
			}
		}
	}
	if found < 5 {
		t.Errorf("only %d trusted packages were listed", found)
	}
}

func TestOnlyCheckMakesATheorem(t *testing.T) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[theorem.Theorem]()) {
		if field.IsExported() {
			t.Errorf("the field %s is exported", field.Name)
		}
	}
	l := theorem.NewLedger()
	l.Add(new(theorem.Theorem))
	if len(l.Theorems()) > 0 {
		t.Error("a ledger took the zero Theorem")
	}
}
