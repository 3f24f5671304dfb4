package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/internal/app/verb"
)

// inStore runs oath with no solver on the store in dir, and returns its output.
func inStore(dir, stdin string, args ...string) (stdout, stderr string) {
	cmd := exec.Command("oath", args...)
	var out, advice strings.Builder
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, strings.NewReader(stdin), &out, &advice
	cmd.Env = []string{"OATH_Z3=" + filepath.Join(dir, "no-z3"), "OATH_CACHE=" + filepath.Join(dir, "cache")}
	cmd.Run() // bad news is output too
	return out.String(), advice.String()
}

// askServer sends one request to oath serve, and decodes its result.
func askServer(t *testing.T, dir, method string, params, result any, flags ...string) {
	t.Helper()
	request, _ := json.Marshal(map[string]any{"id": 1, "method": method, "params": params})
	out, advice := inStore(dir, string(request), append([]string{"serve"}, flags...)...)
	err := json.Unmarshal([]byte(out), &struct{ Result any }{result})
	if err != nil {
		t.Fatalf("%v in %s%s", err, out, advice)
	}
}

func TestAToolTakesWhatItsCommandDoes(t *testing.T) {
	dir := t.TempDir()
	schemas := map[string]map[string]struct{ Description string }{}
	for _, flags := range [][]string{nil, {"--project", "."}} {
		var listed struct {
			Tools []struct {
				Name        string
				InputSchema struct {
					Properties map[string]struct{ Description string }
				}
			}
		}
		askServer(t, dir, "tools/list", nil, &listed, flags...)
		for _, tool := range listed.Tools {
			schemas[tool.Name] = tool.InputSchema.Properties
		}
	}
	for _, v := range verb.All() {
		schema, isTool := schemas[v.ToolName()]
		if isTool != (v.Tool != "") {
			t.Errorf("%s: listed as a tool: %v", v.Name, isTool)
		}
		if !isTool || v.Group == "" {
			continue
		}
		command, _, _ := strings.Cut(v.Name, " --")
		help, _ := inStore(dir, "", append(strings.Fields(command), "--help")...)
		for _, p := range v.Params() {
			argument, onTool := schema[p.Name]
			line := regexp.MustCompile(`(?m)^ +(-\w, )?--` + p.Flag + ` .*`).FindString(help)
			if v.Name == command+" --"+p.Flag { // that flag chooses the verb
				line = ""
			}
			switch {
			case onTool != p.OnTool, (line != "") != (p.OnCommand && !p.Operand):
				t.Errorf("%s %s: on the tool: %v; on the command: %q", v.Name, p.Name, onTool, line)
			case onTool && !strings.Contains(argument.Description, p.Help), line != "" && !strings.Contains(line, p.Help):
				t.Errorf("%s %s: the tool says %q, and the command %q", v.Name, p.Name, argument.Description, line)
			}
		}
	}
}

// commandLine spells a tool's arguments as its command takes them. Source text
// comes on standard input.
func commandLine(v *verb.Verb, arguments map[string]any) (words []string, stdin string) {
	words = strings.Fields(v.Name)
	var flags []string
	for _, p := range v.ToolParams() {
		value, given := arguments[p.Name]
		values, isList := value.([]string)
		if !isList {
			values = []string{fmt.Sprint(value)}
		}
		switch {
		case !given:
		case !p.OnCommand:
			words, stdin = append(words, "-"), values[0]
		case p.Operand:
			words = append(words, values...)
		default:
			for _, value := range values {
				flags = append(flags, "--"+p.Flag+"="+value)
			}
		}
	}
	return append(words, flags...), stdin
}

func TestAToolAnswersAsItsCommandDoes(t *testing.T) {
	type args = map[string]any
	const (
		double = `(defn double [] [(x Int)] Int (+ x x) (prop even [(x Int)] (== (% (double x) 2) 0)))`
		newer  = `(defn double [] [(x Int)] Int (* 2 x) (prop even [(x Int)] (== (% (double x) 2) 0)))`
		quad   = `(defn quad [] [(x Int)] Int (double (double x)) (prop far [(x Int)] (if (< 99 x) (< (quad x) 0) true)))`
	)
	steps := []struct {
		tool      string
		arguments args
	}{
		{"put", args{"source": double + quad + newer, "author": "ada"}},
		{"ls", args{"name": "quad"}},
		{"get", args{"name": "quad", "names": []string{"double"}, "source": true}},
		{"context", args{"names": []string{"quad"}, "budget": 200}},
		{"dependents", args{"all": true}},
		{"eval", args{"expr": "-7"}},
		{"find_spec", args{"source": double}},
		{"diff", args{"from": "quad", "name": "double"}},
		{"verify", args{"name": "quad", "explain": true}},
		{"explore", args{"name": "quad", "cases": 10, "witnesses": []string{"100"}}},
		{"hint", args{"name": "quad", "prop": "far", "lemmas": []string{"double.even"}}},
		{"mutate", args{"name": "double"}},
		{"cross", args{"name": "double", "name_b": "quad"}},
		{"audit", args{"name": "double", "profile": "total", "min_score": 0.1}},
		{"update", args{"name": "double", "dry_run": true}},
		{"log", args{"last": 2}},
		{"revert", args{"name": "double"}},
	}
	dir := t.TempDir()
	twin := func() string {
		copied := t.TempDir()
		err := os.CopyFS(copied, os.DirFS(dir))
		if err != nil {
			t.Fatal(err)
		}
		return copied
	}
	// An entry's digest depends on the second in which it was written, and a
	// command's warning names its file.
	timeless := func(out string) string {
		return strings.TrimSpace(regexp.MustCompile(`"journal_entry": ?"\w+"`).ReplaceAllString(strings.ReplaceAll(out, "<stdin>:", ""), `"journal_entry":""`))
	}
	decode := func(object string) (value any) {
		err := json.Unmarshal([]byte(regexp.MustCompile(`"file": "\\u003cstdin\\u003e",`).ReplaceAllString(timeless(object), "")), &value)
		if err != nil {
			t.Fatalf("%v in %s", err, object)
		}
		return value
	}
	for _, step := range steps {
		v := verb.All()[slices.IndexFunc(verb.All(), func(v *verb.Verb) bool { return v.ToolName() == step.tool })]
		words, stdin := commandLine(v, step.arguments)
		text, advice := inStore(twin(), stdin, words...)
		object, _ := inStore(twin(), stdin, append(words, "--json")...)

		var result struct {
			Content           []struct{ Text string }
			StructuredContent json.RawMessage
			IsError           bool
		}
		askServer(t, dir, "tools/call", args{"name": step.tool, "arguments": step.arguments}, &result)
		blocks := append(result.Content, struct{ Text string }{})
		if diff := cmp.Diff([]string{timeless(text), timeless(advice)}, []string{timeless(blocks[0].Text), timeless(blocks[1].Text)}); diff != "" || result.IsError {
			t.Errorf("%v (-command +tool):\n%s%s", words, diff, blocks[0].Text)
		}
		want, members := decode(object), decode(string(result.StructuredContent)).(map[string]any)
		if said, _ := members["advice"].(string); said != blocks[1].Text {
			t.Errorf("%v: the structured result advises %q, and the text %q", words, said, blocks[1].Text)
		}
		delete(members, "advice")
		var got any = members
		if _, isList := want.([]any); isList {
			got = members["results"]
			if v.Effect == verb.Writes {
				got = members["reports"]
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%v --json (-command +tool):\n%s", words, diff)
		}
	}
}
