package lsp

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1/syntax"
)

// A finding is a diagnostic, with what can be done about it.
type finding struct {
	path     string
	span     syntax.Span
	severity protocol.DiagnosticSeverity
	message  string
	fix      *syntax.Fix
	proof    string // a form to add to the proof file beside it
}

func findingOf(err *syntax.Error, severity protocol.DiagnosticSeverity) finding {
	return finding{path: err.File, span: err.Span(), severity: severity, message: strings.TrimSpace(err.Message + "\n" + err.Hint), fix: err.Fix}
}

// allErrors returns those of a project's source and proof files.
func allErrors(p *project.Project) []*syntax.Error {
	if len(p.Proofs) == 0 {
		return p.Errors
	}
	return slices.Concat(p.Errors, p.Guide().Errors)
}

func (v *view) findings() []finding {
	if v.mistakes == nil {
		v.mistakes = []finding{}
		for _, err := range allErrors(v.Project) {
			v.mistakes = append(v.mistakes, findingOf(err, protocol.DiagnosticSeverityError))
		}
		for _, warning := range v.Warnings {
			if warning.Line > 0 || v.byPath[warning.File] == nil { // a new file is empty for a while
				v.mistakes = append(v.mistakes, findingOf(warning, protocol.DiagnosticSeverityWarning))
			}
		}
	}
	return slices.Concat(v.mistakes, v.workspace.verdicts.findings())
}

func (v *view) diagnostic(f finding) protocol.Diagnostic {
	d := protocol.Diagnostic{Severity: f.severity, Source: protocol.NewOptional("oath"), Message: protocol.String(f.message)}
	if doc := v.byPath[f.path]; doc != nil && int(f.span.End) <= len(doc.Text) {
		d.Range = doc.rangeOf(f.span)
	}
	return d
}

// republish has w's diagnostics sent soon. Edits that come faster than they can be
// checked are checked together.
func (s *server) republish(w *workspace) {
	w.unpublished = true
	select {
	case s.edited <- struct{}{}:
	default:
	}
}

func (s *server) publishAfterEdits() {
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-s.edited:
		}
		s.mu.Lock()
		for _, w := range s.workspaces {
			if w.unpublished {
				w.unpublished = false
				s.log(surviving(func() error { return s.publish(w) }))
			}
		}
		s.mu.Unlock()
	}
}

// publish sends the diagnostics of w's open files, and of any other that has some
// or had. A project with no open file is forgotten.
func (s *server) publish(w *workspace) (err error) {
	all := map[uri.URI]*protocol.PublishDiagnosticsParams{}
	file := func(u uri.URI) *protocol.PublishDiagnosticsParams {
		if all[u] == nil {
			all[u] = &protocol.PublishDiagnosticsParams{URI: u, Diagnostics: []protocol.Diagnostic{}}
		}
		return all[u]
	}
	for _, b := range s.buffers {
		if b.workspace == w {
			file(b.uri).Version.Set(b.version)
		}
	}
	if len(all) == 0 {
		delete(s.workspaces, w.root)
	} else if v, failure := s.current(w); failure == nil {
		for _, f := range v.findings() {
			// A file that is open in a project within this one is judged there.
			if b := s.buffers[f.path]; b == nil || b.workspace == w {
				params := file(s.uriOf(f.path))
				params.Diagnostics = append(params.Diagnostics, v.diagnostic(f))
			}
		}
		s.judgeSoon(v)
	} else if !errors.Is(failure, fs.ErrNotExist) {
		err = failure
	}
	for u := range w.published {
		file(u)
	}
	w.published = map[uri.URI]bool{}
	for u, params := range all {
		if len(params.Diagnostics) > 0 {
			w.published[u] = true
		}
		err = errors.Join(err, s.client.PublishDiagnostics(s.ctx, params))
	}
	return err
}
