// Package lsp is the language server, `oath lsp`.
//
// Each open file belongs to a project, which is loaded as a draft after every
// edit: that gives the errors, and all that navigation needs. When typing pauses,
// the project is tested and proven in the background, until the next edit.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/oath/oath/smt"
)

// Options are what a server needs from its command.
type Options struct {
	// Solver returns the solver for verdicts. If it fails, properties are only tested.
	Solver func() (smt.Solver, error)
	// CacheDir is that of [project.TestOptions].
	CacheDir string
	// LibraryDir is where the source of the standard library and of bundles is
	// written, for an editor to open.
	LibraryDir string
}

// A server handles one message at a time, in order.
type server struct {
	protocol.UnimplementedServer
	Options
	ctx        context.Context // ends with the session
	end        context.CancelFunc
	client     protocol.Client
	background sync.WaitGroup
	edited     chan struct{} // has a token while diagnostics are out of date

	mu         sync.Mutex // guards what follows, and all that it leads to
	folders    []string   // those that the editor has open
	canWatch   bool
	shutDown   bool
	buffers    map[string]*buffer    // by path
	workspaces map[string]*workspace // by root
}

// Serve speaks the Language Server Protocol on a stream, until the client says
// exit or goes away, or ctx ends.
func Serve(ctx context.Context, stream io.ReadWriteCloser, opts Options) error {
	conn := jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(stream), jsonrpc2.WithCodec(codec{}))
	s := &server{
		Options: opts, client: protocol.ClientDispatcher(conn), edited: make(chan struct{}, 1),
		buffers: map[string]*buffer{}, workspaces: map[string]*workspace{},
	}
	s.ctx, s.end = context.WithCancel(ctx)
	s.background.Go(s.publishAfterEdits)
	// The library's own server handles messages side by side, and so could apply
	// two edits in the wrong order.
	conn.Go(s.ctx, s.inTurn(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)))
	var err error
	select {
	case <-conn.Done():
		err = conn.Err()
	case <-s.ctx.Done():
	}
	s.end()
	stream.Close()
	s.background.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shutDown {
		return nil
	}
	return errors.Join(errors.New("the editor left without shutting the server down"), err)
}

type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

// inTurn holds the lock for each message. One that fails does not end the session.
func (s *server) inTurn(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, req *jsonrpc2.Request) (result any, _ error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		err := surviving(func() (err error) {
			result, err = handle(ctx, req)
			return err
		})
		if err != nil && !req.IsCall() {
			s.log(err)
			return nil, nil
		}
		return result, err
	}
}

// surviving turns a panic into an error, so that a bug costs one answer and not
// the session.
func surviving(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}

// log writes to the editor's log, if it is still there to be written to.
func (s *server) log(err error) {
	if err != nil && s.ctx.Err() == nil && !errors.Is(err, jsonrpc2.ErrMethodNotFound) {
		_ = s.client.LogMessage(s.ctx, &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: err.Error()})
	}
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	folders, _ := params.WorkspaceFolders.Get()
	for _, folder := range folders {
		s.folders = append(s.folders, pathOf(folder.URI))
	}
	if w := params.Capabilities.Workspace; w != nil && w.DidChangeWatchedFiles != nil {
		s.canWatch = w.DidChangeWatchedFiles.DynamicRegistration != nil && *w.DidChangeWatchedFiles.DynamicRegistration
	}
	yes := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "oath"},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync:           &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: yes},
			HoverProvider:              yes,
			DefinitionProvider:         yes,
			ReferencesProvider:         yes,
			RenameProvider:             &protocol.RenameOptions{PrepareProvider: new(true)},
			CompletionProvider:         &protocol.CompletionOptions{TriggerCharacters: []string{"("}},
			SignatureHelpProvider:      &protocol.SignatureHelpOptions{TriggerCharacters: []string{" "}},
			DocumentSymbolProvider:     yes,
			WorkspaceSymbolProvider:    yes,
			DocumentFormattingProvider: yes,
			CodeActionProvider:         yes,
		},
	}, nil
}

// Initialized asks to hear of files that change outside the editor, as on a checkout.
func (s *server) Initialized(context.Context, *protocol.InitializedParams) error {
	if !s.canWatch {
		return nil
	}
	watch := protocol.Registration{
		ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles,
		RegisterOptions: protocol.LSPAny(`{"watchers": [{"globPattern": "**/*.{oath,proof,oathpkg}"}]}`),
	}
	s.background.Go(func() {
		s.log(s.client.RegisterCapability(s.ctx, &protocol.RegistrationParams{Registrations: []protocol.Registration{watch}}))
	})
	return nil
}

func (s *server) Shutdown(context.Context) error {
	s.shutDown = true
	return nil
}

func (s *server) Exit(context.Context) error {
	s.end()
	return nil
}
