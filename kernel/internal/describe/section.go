package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/binder"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax/source"
	"github.com/oath/oath/smt"
)

// A Section is what an author needs to know of one definition.
type Section struct {
	target.Target
	Assurance evidence.Assurance `json:"assurance"`
	// Text is whole lines of source, with the verdicts in comments. A function has
	// "..." for its body, so pasting it cannot redefine the function unnoticed.
	Text string `json:"text"`
}

// A Specifier writes the sections of one snapshot.
type Specifier struct {
	snap *store.Snapshot
	env  withBinders
}

// NewSpecifier returns a Specifier on snap.
func NewSpecifier(snap *store.Snapshot) *Specifier {
	return &Specifier{snap, withBinders{snap, binder.NewIndex(snap)}}
}

// Section returns that of t, with its laws or without.
func (s *Specifier) Section(t target.Target, withLaws bool) (Section, error) {
	info, err := Summary(s.snap, t)
	if err != nil {
		return Section{}, err
	}
	outline, err := source.OutlineOf(s.env, t.Name, t.Hash)
	if err != nil {
		return Section{}, err
	}
	lines := []string{outline.Head + " ; #" + t.Hash.Short()}
	if info.Kind != "data" {
		var laws []law
		if withLaws {
			laws, err = s.laws(t, outline.Props)
		}
		lines = functionLines(info, outline.Head, laws)
	}
	var b strings.Builder
	for _, line := range lines {
		b.WriteString(text.Safe(line) + "\n")
	}
	return Section{Target: t, Assurance: info.Assurance, Text: b.String()}, err
}

func functionLines(info Info, head string, laws []law) []string {
	lines := []string{fmt.Sprintf("; guarantee: %s%s%s   #%s", info.Headline, info.Score.Suffix(), TotalitySuffix(info.Termination, info.Argued), info.Hash.Short())}
	for _, f := range info.Findings {
		lines = append(lines, "; "+f.String())
	}
	if info.Confinement != "" {
		lines = append(lines, "; capabilities: "+info.Confinement)
	}
	if len(laws) == 0 {
		return append(lines, head+" ...)")
	}
	lines = append(lines, head+" ...")
	for i, l := range laws {
		line := "  " + l.form
		if i == len(laws)-1 {
			line += ")"
		}
		if note := l.note(); note != "" && info.Assurance != evidence.Proven {
			line += " ; " + note
		}
		lines = append(lines, line)
	}
	return lines
}

// A law is a property as source, with what is known of it.
type law struct {
	evidence.PropVerdict
	form    string
	example bool // it has no binders
}

// laws returns those of t, the most useful first.
func (s *Specifier) laws(t target.Target, forms []string) ([]law, error) {
	f, err := o1.LookupFunc(s.snap, t.Hash)
	if err != nil {
		return nil, err
	}
	verdicts, err := evidence.Verdicts(s.snap, t)
	if err != nil {
		return nil, err
	}
	laws := make([]law, len(forms))
	for i, form := range forms {
		laws[i] = law{verdicts[i], form, len(f.Props[i].Binders) == 0}
	}
	slices.SortStableFunc(laws, func(a, b law) int { return cmp.Compare(a.rank(), b.rank()) })
	return laws, nil
}

// rank puts what a caller can rely on for all inputs before an example, and that
// before what says nothing or is false.
func (l law) rank() int {
	switch {
	case l.Verdict.HasCounterexample():
		return 4
	case l.Vacuous:
		return 3
	case l.example:
		return 2
	case !l.Proven():
		return 1
	}
	return 0
}

// note is empty for a law that has only been tested.
func (l law) note() string {
	switch {
	case l.Verdict.HasCounterexample():
		return strings.ToUpper(l.Verdict.String())
	case l.Vacuous:
		return "vacuous"
	case l.Proven():
		return smt.Proven.String()
	}
	return ""
}
