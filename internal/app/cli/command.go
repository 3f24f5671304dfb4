package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/verb"
)

// A command is a verb as cobra runs it.
type command struct {
	*cobra.Command
	verb *verb.Verb
	// modes are the verbs that one of its flags chooses instead, as --spec does of find.
	modes map[string]*verb.Verb
	// given has the values of the flags that come from those verbs, by their names.
	given map[string][]string
}

// addCommands gives root a command for each verb that has one, and returns them by
// name. A subcommand or a mode stands after its parent in verbs. To start quickly,
// it gives flags only to those that a word of the command line names.
func (a *app) addCommands(root *cobra.Command, verbs []*verb.Verb, line []string) map[string]*command {
	commands := map[string]*command{}
	for _, v := range verbs {
		first, second, _ := strings.Cut(v.Name, " ")
		switch flag, isMode := strings.CutPrefix(second, "--"); {
		case v.Group == "":
			continue
		case isMode:
			c := commands[first]
			c.modes[flag] = v
			c.addFlag(verb.Param{Flag: flag, Value: v.Usage, Help: strings.ToLower(v.Summary[:1]) + v.Summary[1:]}, false, false)
			commands[v.Name] = c
		case second != "":
			commands[v.Name] = a.newCommand(second, v)
			commands[first].AddCommand(commands[v.Name].Command)
		default:
			commands[v.Name] = a.newCommand(first, v)
			commands[v.Name].GroupID = string(v.Group)
			root.AddCommand(commands[v.Name].Command)
		}
		if slices.Contains(line, first) {
			commands[v.Name].addFlags(v)
		}
	}
	return commands
}

func (a *app) newCommand(word string, v *verb.Verb) *command {
	c := &command{verb: v, modes: map[string]*verb.Verb{}, given: map[string][]string{}}
	c.Command = &cobra.Command{
		Use: strings.TrimSpace(word + " " + v.Usage), Short: v.Summary, Long: v.Doc, Example: indent(v.Example),
		Args: cobra.ArbitraryArgs, Annotations: map[string]string{},
		RunE: func(_ *cobra.Command, operands []string) error { return a.run(c, operands) },
	}
	if !v.TextOnly {
		c.Flags().BoolVar(&a.JSON, "json", false, "print the result as JSON")
	}
	if v.Farm {
		a.withFarm(c.Command)
	}
	return c
}

func indent(lines string) string { return "  " + strings.ReplaceAll(lines, "\n", "\n  ") }

func (c *command) addFlags(v *verb.Verb) {
	for _, p := range v.Params() {
		switch {
		case p.Rest:
			c.Flags().SetInterspersed(false)
		case p.Dash:
			c.Annotations[dashMark] = p.Name
		case p.OnCommand && !p.Operand && c.Flags().Lookup(p.Flag) == nil:
			c.addFlag(p, p.JSONType() == "boolean", p.JSONType() == "array")
		}
	}
}

func (c *command) addFlag(p verb.Param, isSwitch, repeats bool) {
	help := p.Help
	if len(p.Enum) > 0 {
		help += ": " + strings.Join(p.Enum, ", ")
	}
	if repeats {
		help += "; may be repeated"
	}
	if p.Default != "" {
		help += " (default " + p.Default + ")"
	}
	flag := c.Flags().VarPF(words{c.given, p.Flag, cmp.Or(p.Value, "bool")}, p.Flag, p.Short, help)
	if isSwitch {
		flag.NoOptDefVal = "true"
	}
}

// words is a flag that keeps its values as they were typed, for the verb to read.
type words struct {
	given       map[string][]string
	name, value string
}

func (w words) String() string { return "" }
func (w words) Type() string   { return w.value }

func (w words) Set(word string) error {
	w.given[w.name] = append(w.given[w.name], word)
	return nil
}

func (a *app) run(c *command, operands []string) error {
	for i := range operands {
		operands[i] = strings.TrimPrefix(operands[i], dashMark)
	}
	v, args, err := c.parse(operands)
	r := verb.Fail(err)
	if err == nil {
		r = v.Call(a.call(c.Context()), args)
	}
	if errors.Is(r.Err, verb.ErrUsage) {
		return fmt.Errorf("usage: %s", c.UseLine())
	}
	a.Show(r)
	return nil
}

// parse returns the verb that the command line chooses, with its arguments.
func (c *command) parse(operands []string) (*verb.Verb, verb.Args, error) {
	v, flags := c.verb, slices.Sorted(maps.Keys(c.given))
	if i := slices.IndexFunc(flags, func(flag string) bool { return c.modes[flag] != nil }); i >= 0 {
		if len(operands) > 0 || len(c.given[flags[i]]) > 1 {
			return nil, nil, verb.ErrUsage
		}
		v, operands = c.modes[flags[i]], c.given[flags[i]]
		flags = slices.Delete(flags, i, i+1)
	}
	for _, flag := range flags {
		if !slices.ContainsFunc(v.Params(), func(p verb.Param) bool { return p.Flag == flag }) {
			return nil, nil, fmt.Errorf("--%s does not go with %s; see %s --help", flag, v.Name, c.CommandPath())
		}
	}
	args, err := v.Parse(c.given, operands)
	return v, args, err
}

// dashMark hides the dash of an operand such as -5 from cobra. No word of a real
// command line can hold it.
const dashMark = "\x00"

// protectDashes marks the words that begin with a dash and are no flag, for a
// command that takes such operands.
func protectDashes(root *cobra.Command, args []string) []string {
	cmd, _, err := root.Find(args)
	if err != nil || cmd.Annotations[dashMark] == "" {
		return args
	}
	args = slices.Clone(args)
	for i := slices.Index(args, cmd.Name()) + 1; i < len(args); i++ {
		long, isLong := strings.CutPrefix(args[i], "--")
		switch flag := cmd.Flag(long); {
		case args[i] == "-j", isLong && flag != nil && flag.NoOptDefVal == "":
			i++ // its value
		case !isLong && len(args[i]) > 1 && args[i][0] == '-' && args[i][1] != 'j' && args[i][1] != 'h':
			args[i] = dashMark + args[i]
		}
	}
	return args
}
