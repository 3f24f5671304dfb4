package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/guide"
)

// A standing is how one property, lemma or form of a project came out.
type standing string

// The standings. Those that fail a run are also the rules of its SARIF log.
const (
	proven  standing = "proven"
	excused standing = "tested"
	// misguided is a proof that fails, of a property that may be proven all the same.
	misguided standing = "failed-proof"
	mistaken  standing = "mistake"
	skipped   standing = "skipped"
	refuted   standing = "counterexample"
	aborted   standing = "aborted"
	unproven  standing = "unproven"
)

func (s standing) fails() bool { return s != proven && s != excused && s != misguided }

// An item is one thing that a test of a project has judged, in any of its reports.
type item struct {
	syntax.Pos
	name     string
	standing standing
	// summary is one line, and detail whole lines. An item with no summary needs no attention.
	summary, detail string
}

// itemsOf returns them in the order of the source.
func itemsOf(r *project.Result) (items []item) {
	for _, err := range r.Errors {
		items = append(items, item{err.Pos, cmp.Or(strings.Trim(err.Name, "?"), "source"), mistaken, err.Message, err.Detail()})
	}
	for _, s := range r.Skipped {
		items = append(items, item{s.Pos, s.Name, skipped, "not tested: it needs " + s.Needs, ""})
	}
	for _, f := range r.Functions {
		for _, p := range f.Props {
			items = append(items, propertyItem(f.Name, p))
		}
	}
	for _, o := range r.Guidance {
		if o.Kind != guide.Proof || o.Failures != nil {
			items = append(items, guidanceItem(o))
		}
	}
	slices.SortStableFunc(items, func(a, b item) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	return items
}

func standingOf(v smt.Verdict) standing {
	switch {
	case v == smt.Proven:
		return proven
	case v == smt.Aborted:
		return aborted
	case v.HasCounterexample():
		return refuted
	}
	return unproven
}

func propertyItem(function string, p project.Property) item {
	it := item{Pos: p.Pos, name: function + "." + p.Name, standing: standingOf(p.Verdict), summary: p.Verdict.String()}
	if p.Detail != "" {
		it.summary += ": " + p.Detail
	}
	switch {
	case p.Vacuous:
		it.standing, it.summary = unproven, p.Detail
	case p.Excused != nil && p.OK():
		it.standing, it.summary = excused, "tested: "+*p.Excused
	case it.standing == proven && p.Detail == "":
		it.summary = ""
	}
	var detail page
	detail.shrunk("    ", "counterexample", p.Shrunk)
	if p.Shrunk == nil && p.Counterexample != "" {
		detail.line("    counterexample: %s", shorten(p.Counterexample, "--json shows it whole"))
	}
	it.detail = detail.String()
	return it
}

// Verdict returns what a test says of one property: a line, and then any counterexample.
func Verdict(p project.Property) string {
	it := propertyItem("", p)
	return strings.TrimSpace(cmp.Or(it.summary, string(it.standing)) + strings.ReplaceAll("\n"+it.detail, "\n    ", "\n"))
}

func guidanceItem(o *guide.Outcome) item {
	it := item{Pos: o.Pos, name: string(o.Kind) + " " + o.Name, standing: standingOf(o.Verdict)}
	if o.Kind == guide.Proof {
		it.standing = misguided
	} else if it.standing == proven {
		return it
	}
	it.summary = o.Verdict.String()
	if len(o.Waits) > 0 {
		it.summary += ": it needs " + strings.Join(o.Waits, ", ")
	}
	for _, f := range o.Failures {
		for line := range strings.Lines(f.String()) {
			it.detail += "    " + line
		}
	}
	return it
}

func countsOf(items []item) map[standing]int {
	counts := map[standing]int{}
	for _, it := range items {
		counts[it.standing]++
	}
	return counts
}

// tally reads like "18 proven, 1 false, 1 unproven".
func tally(items []item) string {
	counts := countsOf(items)
	parts := []string{fmt.Sprintf("%d proven", counts[proven])}
	for _, other := range []struct {
		standing
		one, many string
	}{
		{excused, "tested", "tested"}, {refuted, "false", "false"}, {unproven, "unproven", "unproven"}, {aborted, "aborted", "aborted"},
		{misguided, "failed proof", "failed proofs"}, {mistaken, "mistake", "mistakes"}, {skipped, "skipped", "skipped"},
	} {
		if n := counts[other.standing]; n == 1 {
			parts = append(parts, "1 "+other.one)
		} else if n > 1 {
			parts = append(parts, fmt.Sprintf("%d %s", n, other.many))
		}
	}
	return strings.Join(parts, ", ")
}

func okOrFail(items []item) string {
	if slices.ContainsFunc(items, func(it item) bool { return it.standing.fails() }) {
		return "FAIL"
	}
	return "ok"
}

// byFile returns the files of a result in order, and the items of each.
func byFile(r *project.Result) (files []string, items map[string][]item) {
	files, items = slices.Clone(r.Files), map[string][]item{}
	for _, it := range itemsOf(r) {
		files, items[it.File] = append(files, it.File), append(items[it.File], it)
	}
	slices.Sort(files)
	return slices.Compact(files), items
}

// Test returns a line for each file of a project, then what needs attention, then
// the total. The mistakes in the source are only counted: [TestAdvice] has them.
func Test(r *project.Result) string {
	var lines, attention page
	var all []item
	files, items := byFile(r)
	width := 0
	for _, file := range files {
		width = max(width, len([]rune(file)))
	}
	for _, file := range files {
		lines.line("%-4s  %-*s  %s", okOrFail(items[file]), width, file, tally(items[file]))
		all = append(all, items[file]...)
	}
	for _, it := range all {
		if it.summary != "" && it.standing != mistaken {
			attention.WriteString(it.String())
		}
	}
	if attention.Len() > 0 {
		lines.WriteString("\n" + attention.String() + "\n")
	}
	lines.line("%s", total(r, all))
	return lines.String()
}

// total is the last line of a report on r, which has these items.
func total(r *project.Result, items []item) string {
	line := okOrFail(items) + ": " + tally(items)
	if r.Written+r.Removed > 0 {
		line += fmt.Sprintf("; certs/ has %d new and %d fewer", r.Written, r.Removed)
	}
	return line
}

func (it item) String() string {
	var p page
	p.line("%s: %s: %s", it.Pos, it.name, it.summary)
	return p.String() + it.detail
}

// TestAdvice returns the warnings and mistakes of a project.
func TestAdvice(r *project.Result) string {
	return Warnings(r.Warnings) + Each(r.Errors, "", func(e *syntax.Error) string { return Error(e) })
}

// FailedGuidance returns the forms of the proof files that need attention, which the
// JSON of a test leaves out.
func FailedGuidance(r *project.Result) string {
	items := itemsOf(&project.Result{Guidance: r.Guidance})
	return Each(slices.DeleteFunc(items, func(it item) bool { return it.summary == "" }), "", item.String)
}
