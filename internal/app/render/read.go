package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
)

// heading stands above one definition's part of a report on several.
func heading(t kernel.Target) string {
	return fmt.Sprintf("%s  #%s\n", text.Safe(t.Name), t.Hash.Short())
}

// List returns one line for each definition.
func List(infos []kernel.Info) string {
	var p page
	for _, info := range infos {
		detail := fmt.Sprintf("%d constructors", info.Ctors)
		if info.Kind != "data" {
			detail = info.Headline + kernel.TotalitySuffix(info.Termination, info.Argued)
		}
		for _, f := range info.Findings {
			detail += " · " + shorten(f.String(), "`oath get` shows it whole")
		}
		p.line("%-16s #%s  %-5s %s", info.Name, info.Hash.Short(), info.Kind, detail)
	}
	return p.String()
}

// Get returns the projections, with a blank line between them.
func Get(projections []kernel.Projection) string { return Each(projections, "\n", projection) }

func projection(d kernel.Projection) string {
	var p page
	p.WriteString(text.SafeLines(d.Signature) + "\n")
	if d.Body != "" {
		p.line("  = %s", d.Body)
	}
	for _, prop := range d.Props {
		p.line("  %s", prop)
	}
	p.line("hash: %s", d.Hash)
	if d.Headline != d.Guarantee { // otherwise the guarantee says it
		p.line("assurance: %s", assurance(d.Info))
	}
	p.line("guarantee: %s%s", d.Guarantee, d.Score.Suffix())
	for _, f := range d.Findings {
		p.line("%s", f)
	}
	if d.Termination != "" {
		p.line("termination: %s", d.Ends())
	}
	if d.Confinement != "" {
		p.line("capabilities: %s", d.Confinement)
	}
	if len(d.Deps) > 0 {
		p.line("deps: %s", strings.Join(d.Deps, ", "))
	}
	return p.String()
}

// assurance reads like "tested (2 of 3 properties proven)".
func assurance(info kernel.Info) string {
	if info.Assurance == kernel.Asserted {
		return string(info.Assurance)
	}
	beyond := ""
	if info.BeyondSpec > 0 {
		beyond = fmt.Sprintf("; the guarantee leaves out %d by the extended prover", info.BeyondSpec)
	}
	return fmt.Sprintf("%s (%d of %d properties proven%s)", info.Assurance, info.Proven, info.Properties, beyond)
}

// Context returns the sections of a slice and its footer.
func Context(s *kernel.Slice) string {
	var p page
	for _, section := range s.Sections {
		p.WriteString(section.Text + "\n")
	}
	omitted := ""
	if len(s.Omitted) > 0 {
		omitted = "; OMITTED (over budget): " + strings.Join(s.Omitted, ", ")
	}
	if s.More > 0 {
		omitted += fmt.Sprintf(" and %d more", s.More)
	}
	p.line("-- context: %d definitions, ~%d tokens%s", len(s.Sections), s.Tokens, omitted)
	p.line("-- context-hash: %s", s.Hash)
	return p.String()
}

// Dependents returns one name a line, under a heading if several were asked for.
func Dependents(all []kernel.Dependents) string {
	return Each(all, "\n", func(d kernel.Dependents) string {
		var p page
		if len(all) > 1 {
			p.WriteString(heading(d.Target))
		}
		if len(d.Dependents) == 0 {
			p.line("nothing references %s", d.Name)
		}
		for _, t := range d.Dependents {
			p.line("%s", t.Name)
		}
		return p.String()
	})
}

// DependentsAdvice returns the warnings that go with [Dependents].
func DependentsAdvice(all []kernel.Dependents) string {
	return Each(all, "", func(d kernel.Dependents) string { return Warnings(d.Warnings) })
}

// Eval returns a value and its type.
func Eval(e *kernel.Evaluation) string {
	return text.Safe(cmp.Or(e.Source, e.Value)+" : "+e.Type) + "\n"
}
