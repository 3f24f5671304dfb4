// Package verb is the table of what oath can do.
//
// A [Verb] is one value with its name, docs, arguments, permission and work. The
// command line, the MCP server, --remote and the manual's reference are all
// drivers of that value, so a new verb is one call of add, from the init function
// of any file here:
//
//	add(&Verb{
//		Name: "outdated", Usage: "[NAME...]", Group: Read, Page: "store",
//		Summary: "List the definitions that use a superseded version of another",
//		Tool:    "List the definitions that still use a superseded version of another.",
//		Remote:  (*Call).ask,
//		Run: Runs(func(c *Call, in filter) Result {
//			uses, err := c.Kernel.Outdated(in.selected())
//			return each(uses, err, render.Outdated)
//		}),
//	})
//
// The fields of the function's second parameter are the verb's flags, operands and
// tool arguments (see [Param]). A verb calls package kernel for the work, and holds
// no logic that another consumer would need.
package verb

import (
	"slices"
	"strings"
	"sync"
)

// A Verb is one thing that oath can do.
type Verb struct {
	// Name is what follows "oath". "checkpoint verify" is a subcommand. "find --spec"
	// is chosen by a flag of find, whose value is its operand.
	Name string
	// Usage shows its operands, as in "NAME... | --all".
	Usage string
	// Group is its heading in the help. With none, it is only a tool.
	Group Group
	// Summary is one line. Doc and Example are the rest of its help.
	Summary, Doc, Example string
	// Page is the page of docs/ that explains it, less ".md".
	Page string
	// Tool tells an agent when to use it. With none, it is only a command.
	Tool string

	Effect Effect
	Store  Store
	// Project marks a tool that works on [Call.Project]. A server offers it only to
	// its local client, and only if it has a project. That client gets no tool that
	// works on a store, unless the tool is marked AlsoProject. If such a tool needs an
	// [ExistingStore], its [Call.Kernel] then has the project's definitions.
	Project, AlsoProject bool
	// ProjectFlag gives the command --project, which does the same for one run.
	// AlsoProject implies it.
	ProjectFlag bool
	// Search is set if it can run for long. A server runs only so many at once.
	Search bool
	// Farm is set if the command can send its attempts to a proof farm.
	Farm bool
	// TextOnly is set if the command has no --json.
	TextOnly bool

	// Run does the work.
	Run Runner
	// Remote, if set, gives the command --remote, and does the work through the
	// registry's tool. It is for verbs whose only bad news is an error.
	Remote func(*Call, Args) Result
}

// An Effect is what a tool changes, and so says who may call it.
type Effect int

// The effects.
const (
	Reads   Effect = iota // nothing
	Records               // it keeps what it finds for a writer, and nothing for anyone else
	Writes                // it is for writers alone
)

func (e Effect) String() string { return [...]string{"reads", "records", "writes"}[e] }

// A Store says what a command needs of the store.
type Store int

// The needs.
const (
	ExistingStore Store = iota // a misspelt folder must not pass for an empty store
	AnyStore                   // a folder that does not exist is empty, and a write makes it
	NoStore                    // the command gets no [Call.Kernel]
)

// A Group is a heading in the help.
type Group string

// The groups.
const (
	Projects Group = "Work on a project"
	Write    Group = "Write definitions"
	Read     Group = "Read a store"
	Check    Group = "Test and prove"
	Publish  Group = "Sign and publish"
	Share    Group = "Share and run"
	Upkeep   Group = "Look after a store and a solver"
)

// Groups returns the groups in the order of the help.
func Groups() []Group { return []Group{Projects, Write, Read, Check, Publish, Share, Upkeep} }

var table []*Verb

func add(verbs ...*Verb) { table = append(table, verbs...) }

// All returns the table. The command line adds the verbs that start an MCP server
// or talk to a farm, so that this package brings neither with it.
func All() []*Verb { return slices.Clone(table) }

// ToolName returns the name of v's tool, such as find_spec.
func (v *Verb) ToolName() string {
	return strings.NewReplacer(" --", "_", " ", "_", "-", "_").Replace(v.Name)
}

// Params returns what v takes, on either surface.
func (v *Verb) Params() []Param {
	params := v.Run.params()
	if v.Remote != nil {
		params = slices.Concat(params, readerParams)
	}
	if v.hasProjectFlag() {
		params = slices.Concat(params, projectParams)
	}
	return params
}

// ToolParams returns what v's tool takes.
func (v *Verb) ToolParams() []Param {
	return slices.DeleteFunc(slices.Clone(v.Run.params()), func(p Param) bool { return !p.OnTool })
}

// A Runner is a verb's work, with the arguments that it takes.
type Runner struct {
	params func() []Param // worked out on demand, since a command needs those of one verb
	run    func(*Call) Result
}

// Runs makes a Runner whose parameters are the fields of the struct In.
func Runs[In any](work func(*Call, In) Result) Runner { return RunsWith(*new(In), work) }

// RunsWith is [Runs] for a verb whose arguments have defaults.
func RunsWith[In any](defaults In, work func(*Call, In) Result) Runner {
	params := sync.OnceValue(func() []Param { return paramsOf(defaults) })
	return Runner{params, func(c *Call) Result { return work(c, bind(defaults, params(), c.args)) }}
}
