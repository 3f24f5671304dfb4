package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/app/verb"
	"github.com/oath/oath/internal/app/wire"
)

// listing describes a verb as a tool, in the plain subset of JSON Schema that every
// model's tool calling takes.
func listing(v *verb.Verb) *sdk.Tool {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, p := range v.ToolParams() {
		property := &jsonschema.Schema{Type: p.JSONType(), Description: p.Help}
		if p.Type == reflect.TypeFor[time.Duration]() {
			property.Description = "seconds; " + p.Help
		}
		if p.Default != "" {
			property.Description += " (default " + p.Default + ")"
		}
		if property.Type == "array" {
			property.Items = &jsonschema.Schema{Type: "string"}
		}
		for _, value := range p.Enum {
			property.Enum = append(property.Enum, value)
		}
		if p.Required {
			schema.Required = append(schema.Required, p.Name)
		}
		schema.Properties[p.Name], schema.PropertyOrder = property, append(schema.PropertyOrder, p.Name)
	}
	// A store loses nothing, but a project's source can be overwritten. No tool reaches
	// beyond the two.
	annotations := &sdk.ToolAnnotations{ReadOnlyHint: v.Effect == verb.Reads, DestructiveHint: new(v.Project && v.Effect == verb.Writes), OpenWorldHint: new(false)}
	return &sdk.Tool{Name: v.ToolName(), Description: v.Tool, InputSchema: schema, Annotations: annotations}
}

// toolResult returns r as SPEC §8.3 shapes it: a failure is a result whose text
// begins "error: ".
func toolResult(r verb.Result) *sdk.CallToolResult {
	value, err := structured(r)
	if err != nil {
		r, value = verb.Fail(err), nil
	}
	text := r.Text
	if r.Err != nil {
		f := wire.Failure{Error: render.Error(r.Err), Text: r.Text, Partial: value}
		errors.As(r.Err, &f.Diagnostic)
		text = strings.TrimSuffix(f.Error+r.Text, "\n")
		value, _ = json.Marshal(f) // all that could fail is in Partial
	}
	result := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: r.Err != nil}
	value = wire.WithAdvice(value, r.Advice)
	if value != nil {
		result.StructuredContent = value
	}
	if r.Advice != "" {
		result.Content = append(result.Content, &sdk.TextContent{Text: r.Advice})
	}
	return result
}

// structured returns r's value as a JSON object, or nil if it has none.
func structured(r verb.Result) (json.RawMessage, error) {
	switch {
	case r.Structured != nil:
		return json.Marshal(r.Structured)
	case r.Value == nil:
		return nil, nil
	case reflect.TypeOf(r.Value).Kind() == reflect.Slice:
		return json.Marshal(wire.List{Results: r.Value})
	}
	return json.Marshal(r.Value)
}

// progress returns a step that tells the caller how far its call has come, if it
// asked to know and can hear.
func progress(ctx context.Context, from caller, req *sdk.CallToolRequest) func(done, total int) {
	var mu sync.Mutex
	reported, token := 0, req.Params.GetProgressToken()
	return func(done, total int) {
		mu.Lock()
		defer mu.Unlock()
		if token == nil || !from.streams || done <= reported {
			return
		}
		reported = done
		// A caller who cannot hear this will not get the result either.
		_ = req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: float64(done), Total: float64(total)})
	}
}
