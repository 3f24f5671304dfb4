package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/oath/oath/internal/app/workspace"
	"github.com/oath/oath/kernel"
)

// ServeStream speaks newline-delimited JSON-RPC with one client, who acts as the
// given submitter and may write. It returns once in has ended and every request
// is answered, or ctx has ended and the calls under way have stopped.
//
// Calls take effect in the order that they arrive in. A line that is not a
// message is skipped, and nothing but messages goes to out.
func (s *Server) ServeStream(ctx context.Context, in io.Reader, out io.Writer, as kernel.Submitter) error {
	client := caller{as: as, writer: true, local: true, streams: true}
	if s.project != "" {
		project, err := workspace.Open(s.project)
		if err != nil {
			return err
		}
		defer project.Close()
		client.project = project
	}
	ctx, hangUp := context.WithCancelCause(ctx)
	defer hangUp(nil)
	conn := &stream{ctx: ctx, hangUp: hangUp, out: out, log: s.log, requests: make(chan *jsonrpc.Request), turns: newTurns(s.tools)}
	go conn.scan(bufio.NewReader(in))

	ready := &sdk.ServerSessionState{InitializeParams: &sdk.InitializeParams{ProtocolVersion: defaultProtocol}, InitializedParams: &sdk.InitializedParams{}}
	session, err := s.local.Connect(withCaller(ctx, client), conn, &sdk.ServerSessionOptions{State: ready})
	if err != nil {
		return err
	}
	err = session.Wait()
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	return err
}

// A stream is an SDK transport and connection on lines. The SDK's own stops at
// a bad or long line, and drops the answers that are due at the end of input.
type stream struct {
	ctx    context.Context
	hangUp context.CancelCauseFunc
	log    *slog.Logger

	requests chan *jsonrpc.Request // from scan to Read; closed at the end of input
	ended    bool                  // Read has seen that
	turns    *turns
	batches  batches
	version  string // of MCP, as the last initialize has settled it; for scan alone

	writing sync.Mutex
	out     io.Writer
}

func (c *stream) Connect(context.Context) (sdk.Connection, error) { return c, nil }
func (c *stream) SessionID() string                               { return "" }
func (c *stream) Close() error                                    { return nil }

// scan passes on the messages of in, up to its end.
func (c *stream) scan(in *bufio.Reader) {
	defer close(c.requests)
	for {
		line, whole, err := readLine(in)
		for _, req := range c.requestsOn(line, whole) {
			select {
			case c.requests <- req:
			case <-c.ctx.Done():
				return
			}
		}
		if err != nil {
			if err != io.EOF {
				c.hangUp(err)
			}
			return
		}
	}
}

// readLine returns the next line, or the start of one that is past the limit.
func readLine(in *bufio.Reader) (line []byte, whole bool, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = in.ReadSlice('\n')
		if len(line) <= maxMessage+len("\r\n") {
			line = append(line, part...)
		}
	}
	line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
	return line, len(line) <= maxMessage, err
}

// requestsOn returns what there is to act on in a line.
func (c *stream) requestsOn(line []byte, whole bool) []*jsonrpc.Request {
	if !whole {
		c.log.Warn("skipped a line", "reason", errTooLarge().Error())
		if id := leadingID(line); id.IsValid() {
			refusal, _ := encode(errorResponse(id, jsonrpc.CodeInvalidRequest, errTooLarge().Error()))
			c.writeLine(refusal)
		}
		return nil
	}
	m, err := parseMessage(line, c.version)
	if err != nil && len(bytes.TrimSpace(line)) > 0 {
		c.log.Warn("skipped a line", "reason", notAMessage)
	}
	if m.batch {
		c.writeLine(c.batches.open(m))
	} else if err == nil && m.requests[0].Method == methodInitialize {
		var params sdk.InitializeParams
		_ = json.Unmarshal(m.requests[0].Params, &params) // the SDK will say what is wrong
		c.version = negotiate(params.ProtocolVersion)
	}
	return m.requests
}

// Read returns the next request whose turn has come, or a cancellation at once.
// It withholds the end of input until everything is answered.
func (c *stream) Read(context.Context) (jsonrpc.Message, error) {
	for {
		queued, running := c.turns.load()
		if c.ended && queued+running == 0 {
			return nil, io.EOF
		}
		scripted := c.ended || queued >= maxQueued
		req := c.turns.next(scripted)
		if req != nil {
			refusal := refuse(req)
			if refusal == nil {
				return req, nil
			}
			c.Write(c.ctx, refusal)
			continue
		}
		requests := c.requests
		if scripted {
			requests = nil
		}
		select {
		case req, ok := <-requests:
			switch {
			case !ok:
				c.ended = true
			case req.IsCall():
				c.turns.add(req)
			case req.Method == "notifications/cancelled":
				withdrawn := c.turns.withdraw(req.Params)
				if len(withdrawn) == 0 {
					return req, nil
				}
				for _, req := range withdrawn {
					c.writeLine(c.batches.settle(req, nil))
				}
			}
		case <-c.turns.changed:
		case <-c.ctx.Done():
			return nil, io.EOF
		}
	}
}

func (c *stream) Write(_ context.Context, msg jsonrpc.Message) error {
	line, err := encode(msg)
	if err != nil {
		c.hangUp(err)
	}
	if answer, ok := msg.(*jsonrpc.Response); ok {
		defer c.turns.finish(answer.ID)
		line = c.batches.settle(c.turns.started(answer.ID), line)
	}
	return errors.Join(err, c.writeLine(line))
}

// writeLine writes a line, if there is one. A client that cannot be written to has
// gone.
func (c *stream) writeLine(line []byte) error {
	if line == nil {
		return nil
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	_, err := c.out.Write(append(line, '\n'))
	if err != nil {
		c.hangUp(err)
	}
	return err
}
