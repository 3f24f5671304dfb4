package mcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/oath/oath/kernel"
)

// ServeStream speaks newline-delimited JSON-RPC with one client, who acts as the
// given submitter and may write. It returns once in has ended and every request
// is answered, or ctx has ended and the calls under way have stopped.
//
// Calls take effect in the order that they arrive in. A line that is not a
// message is skipped, and nothing but messages goes to out.
func (s *Server) ServeStream(ctx context.Context, in io.Reader, out io.Writer, as kernel.Submitter) error {
	ctx, hangUp := context.WithCancelCause(ctx)
	defer hangUp(nil)
	conn := &stream{ctx: ctx, hangUp: hangUp, out: out, log: s.log, requests: make(chan *jsonrpc.Request), turns: newTurns(s.tools)}
	go conn.scan(bufio.NewReader(in))

	ready := &sdk.ServerSessionState{InitializeParams: &sdk.InitializeParams{ProtocolVersion: defaultProtocol}, InitializedParams: &sdk.InitializedParams{}}
	session, err := s.local.Connect(withCaller(ctx, caller{as: as, writer: true, local: true, streams: true}), conn, &sdk.ServerSessionOptions{State: ready})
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
		if req := c.request(line, whole); req != nil {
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
		if part, err = in.ReadSlice('\n'); len(line) <= maxMessage+len("\r\n") {
			line = append(line, part...)
		}
	}
	line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
	return line, len(line) <= maxMessage, err
}

// request returns the message on a line, or nil if there is none to act on.
func (c *stream) request(line []byte, whole bool) *jsonrpc.Request {
	if !whole {
		c.log.Warn("skipped a line", "reason", errTooLarge().Error())
		if id := leadingID(line); id.IsValid() {
			c.send(errorResponse(id, jsonrpc.CodeInvalidRequest, errTooLarge().Error()))
		}
		return nil
	}
	req, err := parseRequest(line)
	if err != nil && len(bytes.TrimSpace(line)) > 0 {
		c.log.Warn("skipped a line", "reason", notAMessage)
	}
	return req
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
		if req := c.turns.next(scripted); req != nil {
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
			case req.Method == "notifications/cancelled" && !c.turns.withdraw(req.Params):
				return req, nil
			}
		case <-c.turns.changed:
		case <-c.ctx.Done():
			return nil, io.EOF
		}
	}
}

func (c *stream) Write(_ context.Context, msg jsonrpc.Message) error {
	if answer, ok := msg.(*jsonrpc.Response); ok {
		defer c.turns.finish(answer.ID)
	}
	return c.send(msg)
}

// send writes one line. A client that cannot be written to has gone.
func (c *stream) send(msg jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(msg)
	if err == nil {
		c.writing.Lock()
		defer c.writing.Unlock()
		_, err = c.out.Write(append(line, '\n'))
	}
	if err != nil {
		c.hangUp(err)
	}
	return err
}
