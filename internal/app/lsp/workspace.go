package lsp

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/oath/oath/kernel/project"
)

// A buffer is a file that the editor has open.
type buffer struct {
	uri       uri.URI
	version   int32
	text      string
	workspace *workspace
}

// A workspace is one project, for as long as a file of it is open.
type workspace struct {
	root   string // a folder, or a file that belongs to none
	loader project.Loader
	view   *view // nil after an edit
	onDisk bool  // whether the loader knows what the disk holds
	deps   []*document

	judge
	unpublished bool             // whether its diagnostics have changed
	published   map[uri.URI]bool // the files that have diagnostics in the editor
}

// pathOf makes up a path for a buffer that has no file.
func pathOf(u uri.URI) string {
	if u.IsFile() {
		return filepath.Clean(u.FsPath())
	}
	return filepath.Join(os.TempDir(), ".unsaved", url.QueryEscape(u.String())+".oath")
}

func (s *server) uriOf(path string) uri.URI {
	if b := s.buffers[path]; b != nil {
		return b.uri
	}
	return uri.File(path)
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	doc := params.TextDocument
	path := pathOf(doc.URI)
	root := path
	if doc.URI.IsFile() {
		root = project.Root(path, s.folders...)
	}
	if s.workspaces[root] == nil {
		s.workspaces[root] = &workspace{root: root, loader: project.Loader{Draft: true}}
	}
	s.buffers[path] = &buffer{uri: doc.URI, version: doc.Version, text: doc.Text, workspace: s.workspaces[root]}
	s.workspaces[root].onDisk = false
	s.invalidate(s.workspaces[root])
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	b, err := s.buffer(params.TextDocument.URI)
	if err != nil {
		return err
	}
	for _, change := range params.ContentChanges {
		whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument)
		if !ok {
			return errors.New("the server asked for the whole text with each change")
		}
		b.text = whole.Text
	}
	b.version = params.TextDocument.Version
	s.invalidate(b.workspace)
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	b, err := s.buffer(params.TextDocument.URI)
	if err == nil {
		delete(s.buffers, pathOf(b.uri))
		b.workspace.onDisk = false
		s.invalidate(b.workspace)
	}
	return err
}

func (s *server) DidSave(ctx context.Context, _ *protocol.DidSaveTextDocumentParams) error {
	return s.DidChangeWatchedFiles(ctx, nil)
}

func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	for _, w := range s.workspaces {
		w.onDisk = false
		s.invalidate(w)
	}
	return nil
}

func (s *server) buffer(u uri.URI) (*buffer, error) {
	if b := s.buffers[pathOf(u)]; b != nil {
		return b, nil
	}
	return nil, fmt.Errorf("%s is not open", u)
}

// invalidate forgets all that was known of w, since it may no longer be true.
func (s *server) invalidate(w *workspace) {
	w.view = nil
	w.dismiss()
	s.republish(w)
}

// overlay returns the text of the open files within w.
func (s *server) overlay(w *workspace) map[string][]byte {
	texts := map[string][]byte{}
	for path, b := range s.buffers {
		if b.workspace == w || strings.HasPrefix(path, w.root+string(filepath.Separator)) {
			texts[path] = []byte(b.text)
		}
	}
	return texts
}

// current returns w as it stands.
func (s *server) current(w *workspace) (*view, error) {
	if w.view != nil {
		return w.view, nil
	}
	w.loader.Overlay = s.overlay(w)
	if w.onDisk {
		w.view = newView(s, w, w.loader.Reload())
		return w.view, nil
	}
	p, err := w.loader.Load(w.root)
	if err != nil {
		return nil, err
	}
	w.view, w.onDisk, w.deps = newView(s, w, p), true, nil
	return w.view, nil
}

// open returns the document that a request is about, and its project.
func (s *server) open(id protocol.TextDocumentIdentifier) (*view, *document, error) {
	b, err := s.buffer(id.URI)
	if err != nil {
		return nil, nil, err
	}
	v, err := s.current(b.workspace)
	if err != nil {
		return nil, nil, err
	}
	doc := v.byPath[pathOf(id.URI)]
	if doc == nil {
		return nil, nil, fmt.Errorf("%s cannot be read as source", id.URI)
	}
	return v, doc, nil
}
