package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1/syntax"
)

// An agent pays for each byte that it reads, so a tool's report has bounds that do not
// depend on the size of the project.
const (
	maxAttention = 12_000 // bytes, beyond which no further concern starts
	maxDetail    = 4_000  // bytes of one concern
	maxWarnings  = 5
)

// gravity orders the standings by what to mend first.
var gravity = []standing{mistaken, refuted, misguided, aborted, unproven, skipped, excused, proven}

// Attention is the gravest of what needs it in a project.
type Attention struct {
	Concerns []concern `json:"attention"`
	// More counts what there was no room for.
	More int `json:"more,omitempty"`
}

// A concern is one mistake, property or form of a proof file.
type concern struct {
	syntax.Pos
	Name     string   `json:"name"`
	Standing standing `json:"standing"`
	Summary  string   `json:"summary"`
	Detail   string   `json:"detail,omitempty"`
}

func attentionTo(items []item) Attention {
	items = slices.DeleteFunc(slices.Clone(items), func(it item) bool { return it.summary == "" })
	slices.SortStableFunc(items, func(a, b item) int { return slices.Index(gravity, a.standing) - slices.Index(gravity, b.standing) })
	a, size := Attention{Concerns: []concern{}}, 0
	for i := 0; i < len(items) && size < maxAttention; i++ {
		it := items[i]
		e := concern{it.Pos, it.name, it.standing, shorten(it.summary, "cut"), strings.TrimSuffix(shortenTo(maxDetail, it.detail, "cut"), "\n")}
		encoded, _ := JSON(e) // it is made of strings and numbers
		a.Concerns, size = append(a.Concerns, e), size+len(encoded)
	}
	a.More = len(items) - len(a.Concerns)
	return a
}

// Mistakes returns the first of some mistakes in a project's source.
func Mistakes(errs []*syntax.Error) Attention {
	return attentionTo(itemsOf(&project.Result{Errors: errs}))
}

func (a Attention) String() string {
	var p page
	for _, e := range a.Concerns {
		p.WriteString(item{Pos: e.Pos, name: e.Name, summary: e.Summary}.String())
		if e.Detail != "" {
			p.WriteString(e.Detail + "\n")
		}
	}
	if a.More > 0 {
		p.line("… and %d more", a.More)
	}
	return p.String()
}

// A Brief is the result of a test, for an agent.
type Brief struct {
	OK     bool             `json:"ok"`
	Counts map[standing]int `json:"counts"`
	Attention
	// Skeleton is a suggested proof, with the cases that stay stuck.
	Skeleton string `json:"skeleton,omitempty"`

	total string
}

// BriefOf returns the totals of a test, and what needs attention.
func BriefOf(r *project.Result) *Brief {
	items := itemsOf(r)
	return &Brief{OK: r.OK(), Counts: countsOf(items), Attention: attentionTo(items), total: total(r, items)}
}

// Suggest adds a skeleton, which is cut if it is very long.
func (b *Brief) Suggest(skeleton string) { b.Skeleton = shortenTo(maxAttention, skeleton, "cut") }

func (b *Brief) String() string {
	text := b.Attention.String() + b.total + "\n"
	if b.Skeleton != "" {
		text += "\n" + b.Skeleton
	}
	return text
}

// FirstWarnings is [Warnings] for the first few.
func FirstWarnings(warnings []*syntax.Error) string {
	text := Warnings(warnings[:min(len(warnings), maxWarnings)])
	if more := len(warnings) - maxWarnings; more > 0 {
		text += fmt.Sprintf("warning: there are %d more\n", more)
	}
	return text
}
