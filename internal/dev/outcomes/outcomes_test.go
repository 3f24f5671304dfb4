package outcomes

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/internal/dev/testenv"
)

// The constants of a type with such a name are verdicts, statuses or errors.
var outcomeType = regexp.MustCompile(`(Action|Code|Confinement|Error|Fate|Finding|Level|Outcome|Reading|Reason|Status|Termination|Transition|Verdict)$`)

func TestEveryOutcomeIsExpectedBySomeTest(t *testing.T) {
	for _, name := range unexpected(t, os.DirFS(testenv.Root(t))) {
		t.Errorf("no test names %s", name)
	}
}

func TestTheGuardNoticesEachKind(t *testing.T) {
	got := unexpected(t, fstest.MapFS{
		"p/p.go": {Data: []byte(`package p
			type Verdict int
			const (Good Verdict = iota; Bad; Ugly; hidden)
			const Limit = 3
			const Converted = Verdict(7)
			var ErrSeen, ErrUnseen error
			type Fault struct{}
			func (*Fault) Error() string`)},
		"p/p_test.go":     {Data: []byte(`package p; var want, _ = Good, 0; var _ = Ugly; func f() { _ = Ugly } // not Ugly`)},
		"q/q_test.go":     {Data: []byte(`package q; var want = []any{p.Bad, p.ErrSeen, other.Ugly, ErrUnseen}`)},
		"internal/i/i.go": {Data: []byte(`package i; var ErrPrivate error`)},
	})
	if diff := cmp.Diff([]string{"p.Converted", "p.ErrUnseen", "p.Fault", "p.Ugly"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// unexpected returns the outcomes of public packages that no test's code names.
func unexpected(t *testing.T, module fs.FS) []string {
	var declared []string
	named := map[string]bool{}
	err := fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "bin", "testdata", "examples"}, entry.Name()):
			return fs.SkipDir
		case path.Ext(name) != ".go":
			return nil
		}
		source, err := fs.ReadFile(module, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
		switch {
		case err != nil:
			return err
		case strings.HasSuffix(name, "_test.go"):
			noteNames(file, named)
		case !slices.Contains(strings.Split(name, "/"), "internal"):
			for _, outcome := range outcomes(file) {
				if outcome.IsExported() {
					declared = append(declared, file.Name.Name+"."+outcome.Name)
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d outcomes", len(declared))
	slices.Sort(declared)
	return slices.DeleteFunc(declared, func(name string) bool { return named[name] })
}

func notBlank(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return !ok || name.Name != "_"
}

func isCall(e ast.Expr) bool {
	_, ok := e.(*ast.CallExpr)
	return ok
}

// noteNames adds each name that a file uses, qualified by its package. To assign
// one to _ is no use.
func noteNames(file *ast.File, named map[string]bool) {
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ValueSpec:
			return slices.ContainsFunc(n.Names, func(name *ast.Ident) bool { return name.Name != "_" })
		case *ast.AssignStmt:
			return slices.ContainsFunc(n.Lhs, notBlank) || slices.ContainsFunc(n.Rhs, isCall)
		case *ast.SelectorExpr:
			if pkg, ok := n.X.(*ast.Ident); ok {
				named[pkg.Name+"."+n.Sel.Name] = true
				return false
			}
		case *ast.Ident:
			named[file.Name.Name+"."+n.Name] = true
		}
		return true
	})
}

// outcomes returns a file's error types, Err variables and constants of an outcomeType.
func outcomes(file *ast.File) (found []*ast.Ident) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv != nil && decl.Name.Name == "Error" {
				found = append(found, firstIdent(decl.Recv.List[0].Type))
			}
		case *ast.GenDecl:
			found = append(found, values(decl)...)
		}
	}
	return found
}

func values(decl *ast.GenDecl) (found []*ast.Ident) {
	var isOutcome bool // a constant with no value has the type of the one before
	for _, spec := range decl.Specs {
		spec, ok := spec.(*ast.ValueSpec)
		if !ok {
			continue
		}
		if spec.Values != nil {
			written := spec.Type
			if conversion, ok := spec.Values[0].(*ast.CallExpr); ok && written == nil {
				written = conversion.Fun
			}
			typ, ok := written.(*ast.Ident)
			isOutcome = ok && outcomeType.MatchString(typ.Name)
		}
		for _, name := range spec.Names {
			if isOutcome || strings.HasPrefix(name.Name, "Err") {
				found = append(found, name)
			}
		}
	}
	return found
}

func firstIdent(e ast.Expr) *ast.Ident {
	for n := range ast.Preorder(e) {
		if ident, ok := n.(*ast.Ident); ok {
			return ident
		}
	}
	return nil
}
