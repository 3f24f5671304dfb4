package lsp

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/oath/oath/smt"
)

// An editor is a client, with a server and a project of its own.
type editor struct {
	protocol.UnimplementedClient
	testing.TB
	server   protocol.Server
	dir      string
	texts    map[string]string // as the editor has them, by name
	versions map[string]int32

	mu        sync.Mutex
	published map[uri.URI]*protocol.PublishDiagnosticsParams
	news      chan struct{}
}

func writeFiles(t testing.TB, dir string, files map[string]string) {
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

// newEditor writes files, and starts a server. solver may be nil.
func newEditor(t testing.TB, solver smt.Solver, files map[string]string) *editor {
	e := &editor{TB: t, dir: t.TempDir(), texts: files, versions: map[string]int32{}, published: map[uri.URI]*protocol.PublishDiagnosticsParams{}, news: make(chan struct{}, 1)}
	writeFiles(t, e.dir, files)
	near, far := net.Pipe()
	opts := Options{LibraryDir: t.TempDir(), Solver: func() (smt.Solver, error) { return solver, nil }}
	served := make(chan error)
	go func() { served <- Serve(context.Background(), far, opts) }()
	conn := jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(near), jsonrpc2.WithCodec(codec{}))
	conn.Go(context.Background(), protocol.ClientHandler(e, jsonrpc2.MethodNotFoundHandler))
	e.server = protocol.ServerDispatcher(conn)
	t.Cleanup(func() {
		if err := errors.Join(e.server.Shutdown(context.Background()), e.server.Exit(context.Background()), <-served); err != nil {
			t.Error(err)
		}
	})
	params := &protocol.InitializeParams{}
	params.WorkspaceFolders = protocol.NewNullable([]protocol.WorkspaceFolder{{URI: uri.File(e.dir)}})
	must(e.server.Initialize(t.Context(), params))
	return e
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (e *editor) PublishDiagnostics(_ context.Context, params *protocol.PublishDiagnosticsParams) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.published[params.URI] = params
	select {
	case e.news <- struct{}{}:
	default:
	}
	return nil
}

func (e *editor) LogMessage(_ context.Context, params *protocol.LogMessageParams) error {
	if !strings.Contains(params.Message, smt.ErrNoSolver.Error()) {
		e.Errorf("the server logged: %s", params.Message)
	}
	return nil
}

func (e *editor) id(name string) protocol.TextDocumentIdentifier {
	if strings.HasPrefix(name, "untitled:") {
		return protocol.TextDocumentIdentifier{URI: uri.MustParse(name)}
	}
	return protocol.TextDocumentIdentifier{URI: uri.File(filepath.Join(e.dir, name))}
}

func (e *editor) nameOf(u uri.URI) string {
	return filepath.ToSlash(must(filepath.Rel(e.dir, u.FsPath())))
}

func (e *editor) open(names ...string) {
	for _, name := range names {
		doc := protocol.TextDocumentItem{URI: e.id(name).URI, LanguageID: "oath", Text: e.texts[name]}
		must(0, e.server.DidOpen(e.Context(), &protocol.DidOpenTextDocumentParams{TextDocument: doc}))
	}
}

func (e *editor) change(name, text string) {
	e.texts[name] = text
	e.versions[name]++
	must(0, e.server.DidChange(e.Context(), &protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: e.id(name), Version: e.versions[name]},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangeWholeDocument{Text: text}},
	}))
}

// at returns the place of the ¦ in a part of a file. It counts as the protocol
// says, and shares no code with the server.
func (e *editor) at(name, marked string) protocol.TextDocumentPositionParams {
	before, after, _ := strings.Cut(marked, "¦")
	i := strings.Index(e.texts[name], before+after)
	if i < 0 {
		e.Fatalf("%s has no %s", name, marked)
	}
	rows := strings.Split(e.texts[name][:i+len(before)], "\n")
	position := protocol.Position{Line: uint32(len(rows) - 1), Character: uint32(len(utf16.Encode([]rune(rows[len(rows)-1]))))}
	return protocol.TextDocumentPositionParams{TextDocument: e.id(name), Position: position}
}

// byteOffset undoes at.
func byteOffset(text string, p protocol.Position) int {
	rows := strings.SplitAfter(text, "\n")
	return len(strings.Join(rows[:p.Line], "")) + len(string(utf16.Decode(utf16.Encode([]rune(rows[p.Line]))[:p.Character])))
}

func within(text string, r protocol.Range) string {
	return text[byteOffset(text, r.Start):byteOffset(text, r.End)]
}

// apply makes edits that do not overlap, in a file that need not be open.
func (e *editor) apply(name string, edits []protocol.TextEdit) string {
	text := e.texts[name]
	slices.SortFunc(edits, func(a, b protocol.TextEdit) int {
		return byteOffset(text, b.Range.Start) - byteOffset(text, a.Range.Start)
	})
	for _, edit := range edits {
		text = text[:byteOffset(text, edit.Range.Start)] + edit.NewText + text[byteOffset(text, edit.Range.End):]
	}
	return text
}

// await waits until the diagnostics of a file are as wanted.
func (e *editor) await(name string, wanted func(*protocol.PublishDiagnosticsParams) bool) bool {
	for patience := time.After(2 * time.Minute); ; {
		e.mu.Lock()
		params := e.published[e.id(name).URI]
		e.mu.Unlock()
		if params != nil && wanted(params) {
			return true
		}
		select {
		case <-e.news:
		case <-patience:
			return false
		}
	}
}

// expect waits for diagnostics, each as "severity text: part of the message".
func (e *editor) expect(name string, want ...string) {
	e.Helper()
	var got []string
	fits := func(got, want string) bool {
		place, part, _ := strings.Cut(want, ": ")
		return strings.HasPrefix(got, place+": ") && strings.Contains(got, part)
	}
	if !e.await(name, func(params *protocol.PublishDiagnosticsParams) bool {
		if version, _ := params.Version.Get(); version != e.versions[name] {
			return false
		}
		got = nil
		for _, d := range params.Diagnostics {
			got = append(got, fmt.Sprintf("%s %s: %s", []string{"", "error", "warning", "", "hint"}[d.Severity], within(e.texts[name], d.Range), d.Message))
		}
		return slices.EqualFunc(got, want, fits)
	}) {
		e.Fatalf("the diagnostics of %s:\n%s", name, cmp.Diff(want, got))
	}
}

// actions returns the code actions at a place.
func (e *editor) actions(name, marked string) (actions []*protocol.CodeAction) {
	at := e.at(name, marked)
	params := &protocol.CodeActionParams{TextDocument: at.TextDocument, Range: protocol.Range{Start: at.Position, End: at.Position}}
	for _, action := range must(e.server.CodeAction(e.Context(), params)) {
		actions = append(actions, action.(*protocol.CodeAction))
	}
	return actions
}
