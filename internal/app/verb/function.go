package verb

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/o1/syntax"
)

func init() {
	add(&Verb{
		Name: "call", Usage: "NAME [JSON...]", Group: Share, Page: "go", Store: AnyStore, Search: true, AlsoProject: true,
		Summary: "Call a function on JSON, and print its result as JSON",
		Doc: `Call takes one JSON value for each parameter, or @FILE for one that is in a file
(@- is stdin). A value that does not fit its type is an error that names the field.`,
		Example: `oath call reverse '[1, 2, 3]'` + "\n" + `oath call --project policy allowed @rules.json '{"user": "ada", "path": "/docs"}'`,
		Tool: `Call a function on JSON, and get its result as JSON. Lists are arrays, records are objects, an Option is null or its value, ` +
			`and a constructor is "Name", {"Name": field} or {"Name": [fields]}.`,
		Run: Runs(callFunction),
	})
}

// A jsonArray is given as an array, or as a string that holds one, since not every
// model's tool calling has a schema for an array of anything.
type jsonArray struct{ values []json.RawMessage }

func (a *jsonArray) UnmarshalText(raw []byte) error {
	if json.Unmarshal(raw, &a.values) != nil {
		return errors.New(`"args" must hold a JSON array`)
	}
	return nil
}

func (a *jsonArray) UnmarshalJSON(raw []byte) error {
	var quoted string
	if json.Unmarshal(raw, &quoted) == nil {
		raw = []byte(quoted)
	}
	return a.UnmarshalText(raw)
}

func callFunction(c *Call, in struct {
	Name   string    `arg:"operand,required" help:"the function"`
	Values []string  `arg:"operand,command,dash" help:"one JSON value, or @FILE, for each parameter"`
	Args   jsonArray `arg:"tool" help:"a JSON array with one value for each parameter, such as [3, \"text\", [1, 2]]"`
}) Result {
	args := in.Args.values
	for _, word := range in.Values {
		arg, err := c.Terminal.jsonArgument(word)
		if err != nil {
			return Fail(err)
		}
		args = append(args, arg)
	}
	result, err := callIn(c, in.Name, args)
	if err != nil {
		return Fail(err)
	}
	return Result{Value: map[string]any{"result": result}, Text: string(result) + "\n", Verbatim: true}
}

func callIn(c *Call, name string, args []json.RawMessage) (json.RawMessage, error) {
	if c.onProject() {
		return kernel.Call(c.Context, c.load().Nominal, name, args...)
	}
	err := c.requireStore()
	if err != nil {
		return nil, err
	}
	return c.Kernel.Call(c.Context, name, args...)
}

// jsonArgument returns a word of the command line, or the file that it names.
func (t *Terminal) jsonArgument(word string) (json.RawMessage, error) {
	path, inFile := strings.CutPrefix(word, "@")
	if !inFile {
		return json.RawMessage(word), nil
	}
	content, err := t.readFile(path, syntax.MaxSourceBytes)
	if err != nil {
		return nil, err
	}
	decoded, err := text.Decode(content)
	return json.RawMessage(decoded), err
}
