package emit

import (
	"fmt"
	"strings"

	"github.com/oath/oath/kernel/compile/internal/gotype"
)

// copied returns x with new memory for each of its parts that has one of the
// given types. If it is a list that is new already, only its elements need that.
func (f *file) copied(x string, t *gotype.Type, types map[*gotype.Type]bool, isNew bool) string {
	c := copier{f, types, map[*gotype.Type]string{}}
	if isNew {
		return "oathCopyEach(" + x + ", " + c.function(t.Elem()) + ")"
	}
	return c.call(x, t)
}

type copier struct {
	*file
	types map[*gotype.Type]bool // and those that hold one
	made  map[*gotype.Type]string
}

func (c copier) call(x string, t *gotype.Type) string {
	switch {
	case !c.types[t]:
		return x
	case t.Kind == gotype.List && c.types[t.Elem()]:
		return "oathCopyEach(slices.Clone(" + x + "), " + c.function(t.Elem()) + ")"
	case t.Kind == gotype.List:
		return "slices.Clone(" + x + ")"
	}
	return c.function(t) + "(" + x + ")"
}

// function returns a function that copies a t.
func (c copier) function(t *gotype.Type) string {
	if c.made[t] != "" {
		return c.made[t]
	}
	var body strings.Builder
	members := func(x string, ctor int) {
		for _, m := range t.Members(ctor) {
			if c.types[m.Type] {
				fmt.Fprintf(&body, "%s.%s = %s\n", x, m.Name, c.call(x+"."+m.Name, m.Type))
			}
		}
	}
	switch t.Kind {
	case gotype.List:
		body.WriteString("x = " + c.call("x", t) + "\n")
	case gotype.Struct:
		members("x", 0)
	case gotype.Sum:
		body.WriteString("switch x := x.(type) {\n")
		for ctor := range t.Ctors() {
			if len(t.Members(ctor)) > 0 {
				fmt.Fprintf(&body, "case *%s:\ny := *x\n", t.Ctor(ctor))
				members("y", ctor)
				body.WriteString("return &y\n")
			}
		}
		body.WriteString("}\n")
	default:
		fmt.Fprintf(&body, "if x != nil {\nx = new(%s).Set(x)\n}\n", t.String()[1:])
	}
	declared, passed := gotype.ParamList(t.Params)
	text := fmt.Sprintf("%s(x %s) %[2]s {\n%sreturn x\n}\n\n", declared, t, body.String())
	if c.copiers[text] == "" {
		c.copiers[text] = c.Types.Names.Private("copy")
		c.extra.WriteString("func " + c.copiers[text] + text)
	}
	c.made[t] = c.copiers[text] + passed
	return c.made[t]
}
