package verb

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/kernel/program"
)

func TestTheTableIsWellFormed(t *testing.T) {
	names := map[string]bool{}
	for _, v := range All() {
		demand := func(ok bool, format string, args ...any) {
			if !ok {
				t.Errorf("%s: %s", v.Name, fmt.Sprintf(format, args...))
			}
		}
		isCommand, isTool := v.Group != "", v.Tool != ""
		demand(!names[v.ToolName()], "its name is taken")
		names[v.ToolName()] = true
		demand(isCommand || isTool, "it is neither a command nor a tool")
		demand(!isCommand || v.Summary != "" && v.Page != "", "it needs a summary and a page")
		demand(v.Remote == nil || isTool && v.Effect == Reads && !v.Project, "only a registry's reading tool can be asked")
		demand(!v.AlsoProject || !v.Project && v.Effect != Writes, "a project has no store for it to write")
		params := map[string]bool{}
		for _, p := range v.Params() {
			demand(!params[p.Name], "two arguments are named %s", p.Name)
			params[p.Name] = true
			isFlag := isCommand && p.OnCommand && !p.Operand
			demand(p.Help != "" || !isFlag && !(isTool && p.OnTool), "%s has no help", p.Name)
			demand(!isFlag || (p.Value == "") == (p.Type.Kind() == reflect.Bool), "a flag has a value unless it is a switch, and %s is no exception", p.Name)
			demand(!isTool || v.Project || !p.OnTool || !slices.Contains([]string{"file", "folder", "URL"}, p.Value), "its tool would take the %s %s", p.Value, p.Name)
			p.parse([]string{"1"}) // it panics on a type that cannot be read
		}
	}
}

func named(name string) *Verb {
	return table[slices.IndexFunc(table, func(v *Verb) bool { return v.Name == name })]
}

func TestACommandLineBecomesArguments(t *testing.T) {
	tests := []struct{ line, want string }{
		{"diff b", "map[name:b]"},
		{"diff a b", "map[from:a name:b]"},
		{"diff a b c", "usage"},
		{"diff", "usage"},
		{"get a b c", "map[name:a names:[b c]]"},
		{"get all=true", "map[all:true]"},
		{"get all=true a", "usage"},
		{"get all=false", "usage"},
		{"hint f p x.y z.w", "map[lemmas:[x.y z.w] name:f prop:p]"},
		{"delegate a/*", "usage"},
		{"audit allow=a,b allow=c profile=total profile=strict", "map[allow:[a b c] profile:strict]"},
		{"audit profile=most", `"most" is no profile: use tested, total, proven or strict`},
		{"explore f witness=1,2 timeout=90s", "map[name:f timeout:1m30s witnesses:[1,2]]"},
		{"explore f timeout=90", "--timeout is 90; it takes a time such as 30s"},
		{"explore f timeout=0s", "--timeout is 0s; it takes a time such as 30s"},
		{"explore f cases=0", "--cases is 0; it takes 1 or more"},
		{"explore f seed=-1", "--seed is -1; it takes a whole number"},
	}
	for _, tt := range tests {
		words, flags := strings.Fields(tt.line), map[string][]string{}
		operands := slices.DeleteFunc(words[1:], func(word string) bool {
			flag, value, isFlag := strings.Cut(word, "=")
			if isFlag {
				flags[flag] = append(flags[flag], value)
			}
			return isFlag
		})
		args, err := named(words[0]).Parse(flags, operands)
		got := fmt.Sprint(args)
		if err != nil {
			got = err.Error()
		}
		if got != tt.want {
			t.Errorf("%s: got %s, want %s", tt.line, got, tt.want)
		}
	}
}

func TestAToolsArgumentIsDecoded(t *testing.T) {
	tests := []struct{ verb, name, raw, want string }{
		{"explore", "timeout", "0.5", "map[timeout:500ms]"},
		{"explore", "timeout", "1e300", "map[timeout:277777h46m40s]"},
		{"explore", "timeout", "-1", `"timeout" must not be negative`},
		{"explore", "cases", "0", "map[]"},
		{"explore", "cases", "null", "map[]"},
		{"explore", "cases", `"7"`, `"cases" must be of type integer, and cannot hold this string`},
		{"prove", "effort", `""`, "map[]"},
		{"prove", "effort", `"full"`, "map[effort:full]"},
	}
	for _, tt := range tests {
		params, args := named(tt.verb).ToolParams(), Args{}
		err := params[slices.IndexFunc(params, func(p Param) bool { return p.Name == tt.name })].Decode(json.RawMessage(tt.raw), args)
		got := fmt.Sprint(args)
		if err != nil {
			got = err.Error()
		}
		if got != tt.want {
			t.Errorf("%s %s: got %s, want %s", tt.name, tt.raw, got, tt.want)
		}
	}
}

func TestEachCapabilityHasAFlagOfItsOwn(t *testing.T) {
	for _, granted := range program.Capabilities() {
		g := bind(grants{}, paramsOf(grants{}), Args{"allow_" + granted: true})
		for _, needed := range program.Capabilities() {
			err := g.cover([]string{needed})
			if (err == nil) != (needed == granted) {
				t.Errorf("--allow-%s for a program that needs %s: %v", granted, needed, err)
			}
		}
	}
}
