package gotype

import (
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/oath/oath/kernel/compile/internal/support"
	"github.com/oath/oath/kernel/internal/boundary"
)

// Names hands out the identifiers of one Go scope.
type Names struct {
	owners map[string]string // what each stands for, in words
	next   map[string]int
}

func newNames() *Names {
	n := &Names{owners: map[string]string{}}
	for _, name := range append(support.Names(), "oathAllCtors", "oathExact", "oathProperties", "oathTestCtors") {
		n.owners[name] = generated
	}
	return n
}

const generated = "a name that generated code needs"

var typeParam = regexp.MustCompile(`^T[1-9][0-9]?$`)

// Claim gives owner the first of the spellings that is free.
func (n *Names) Claim(owner string, spellings ...string) (string, error) {
	for _, name := range spellings {
		if n.owners[name] == "" && !typeParam.MatchString(name) {
			n.owners[name] = owner
			return name, nil
		}
	}
	return "", fmt.Errorf("%s and %s would both be %s in Go: rename one", n.owners[spellings[0]], owner, spellings[0])
}

// claimOr claims name, or else other. But if name belongs to a rival, whose
// description starts as given, neither has the better right and it fails.
func (n *Names) claimOr(owner, name, other, rival string) (string, error) {
	if strings.HasPrefix(n.owners[name], rival) {
		return n.Claim(owner, name)
	}
	return n.Claim(owner, name, other)
}

// Func names an exported function. It yields to a type or a constructor.
func (n *Names) Func(name string) (string, error) {
	spelled := boundary.GoName(name)
	return n.claimOr("the function "+name, spelled, spelled+"Func", "the function ")
}

// Unique returns base, with a number after it if it is taken.
func (n *Names) Unique(base string) string {
	if n.owners == nil {
		n.owners = map[string]string{}
	}
	if n.next == nil {
		n.next = map[string]int{}
	}
	name := base
	for n.owners[name] != "" {
		n.next[base]++
		name = base + strconv.Itoa(n.next[base]+1)
	}
	n.owners[name] = generated
	return name
}

// Private returns a new unexported name for the package's scope.
func (n *Names) Private(name string) string { return n.Unique("oath" + boundary.GoName(name)) }

// Local returns a new name for a variable, as near to name as Go allows.
func (n *Names) Local(name string) string {
	letters := []rune(boundary.GoName(name))
	for i := 0; i < len(letters) && unicode.IsUpper(letters[i]); i++ {
		if i == 0 || i+1 == len(letters) || !unicode.IsLower(letters[i+1]) {
			letters[i] = unicode.ToLower(letters[i])
		}
	}
	base := string(letters)
	if unicode.IsUpper(letters[0]) || strings.HasPrefix(base, "oath") {
		base = "v" + base
	}
	if token.IsKeyword(base) || types.Universe.Lookup(base) != nil || slices.Contains(support.Packages(), base) {
		base += "_"
	}
	for {
		if local := n.Unique(base); types.Universe.Lookup(local) == nil && !slices.Contains(support.Packages(), local) {
			return local
		}
	}
}

// Comment returns text as line comments, which no tool takes for a directive.
func Comment(text string) string {
	var b strings.Builder
	text = strings.NewReplacer("+build", "+ build", "go:build", "go: build", "\r\n", "\n").Replace(text)
	for line := range strings.Lines(text) {
		b.WriteString("//")
		line = strings.TrimRight(line, " \t\n")
		if line != "" && line[0] != '\t' {
			b.WriteByte(' ')
		}
		for _, r := range line {
			if quoted := strconv.QuoteRune(r); r == '\t' || strconv.IsPrint(r) {
				b.WriteRune(r)
			} else {
				b.WriteString(quoted[1 : len(quoted)-1])
			}
		}
		b.WriteByte('\n')
	}
	return b.String()
}
