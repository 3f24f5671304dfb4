package mcp

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel/mcp/internal/wire"
)

// An effect is what a tool does to the store, and so says who may call it.
type effect int

const (
	// reads changes nothing.
	reads effect = iota
	// records keeps what it finds for a writer, and nothing for anyone else.
	records
	// writes is for writers alone.
	writes
)

// A tool is one verb as a client sees it.
type tool struct {
	name, description string
	effect            effect
	// search is set if it can run for long (see [Options.MaxSearches]).
	search bool

	schema *jsonschema.Schema
	run    func(*call) outcome
}

// newTool makes a tool whose arguments, and their schema, are the fields of In.
func newTool[In any](name string, e effect, description string, run func(*call, In) outcome) *tool {
	t := &tool{name: name, description: description, effect: e, schema: schemaOf[In]()}
	t.run = func(c *call) outcome {
		var in In
		if err := t.decodeArguments(c.request.Params.Arguments, &in); err != nil {
			return failure(err)
		}
		return run(c, in)
	}
	return t
}

func (t *tool) searching() *tool {
	t.search = true
	return t
}

func (t *tool) listing() *sdk.Tool {
	// Nothing is ever deleted, and no tool reaches beyond the store.
	annotations := &sdk.ToolAnnotations{ReadOnlyHint: t.effect == reads, DestructiveHint: new(false), OpenWorldHint: new(false)}
	return &sdk.Tool{Name: t.name, Description: t.description, InputSchema: t.schema, Annotations: annotations}
}

// An outcome is what came of a call. There may be both a result and an error.
type outcome struct {
	text   string // what the command line prints on stdout
	advice string // and on stderr
	value  any    // the result as a JSON object; nil if there is none
	err    error
}

func failure(err error) outcome { return outcome{err: err} }

// one returns the outcome of a kernel call that has a result or else an error.
func one[V any](v V, err error, asText func(V) string) outcome {
	if err != nil {
		return failure(err)
	}
	return outcome{text: asText(v), value: v}
}

// each returns the outcome of a kernel call on a selection, whose results may
// come with an error about others.
func each[V any](results []V, err error, asText func([]V) string) outcome {
	if err != nil && len(results) == 0 {
		return failure(err)
	}
	return outcome{text: asText(results), value: wire.List[V]{Results: results}, err: err}
}

// result returns o as SPEC §8.3 shapes it: a failure is a result whose text
// begins "error: ".
func (o outcome) result() *sdk.CallToolResult {
	var value json.RawMessage
	if o.value != nil {
		var err error
		if value, err = json.Marshal(o.value); err != nil {
			return failure(err).result()
		}
	}
	text, structured := o.text, any(value)
	if o.err != nil {
		f := wire.Failure{Error: render.Error(o.err), Text: o.text, Partial: value}
		errors.As(o.err, &f.Diagnostic)
		text, structured = strings.TrimSuffix(f.Error+o.text, "\n"), f
	}
	r := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, StructuredContent: structured, IsError: o.err != nil}
	if o.advice != "" {
		r.Content = append(r.Content, &sdk.TextContent{Text: o.advice})
	}
	return r
}
