package tree

import (
	"fmt"
	"strings"

	"github.com/oath/oath/o1"
)

// natives gives the bodies that stand for one operation on a whole list or
// string. They are known by their outline, so a name, a property or the type of
// the elements makes no difference.
var natives = map[string]Kind{
	"match($0,$1,cons($2,self($3,$1)))":                   Append,
	"match($0,0,+(1,self($2)))":                           Length,
	"match($0,0,+(self($2),1))":                           Length,
	"match($0,empty(),append(self($2),cons($1,empty())))": Reverse,
	"match($0,$0,append(self($2),cons($1,empty())))":      Reverse,
}

// An Idiom is a function that Go's slices or strings can do at once.
type Idiom uint8

// The idioms. The last parameter of each is a sequence.
const (
	Take Idiom = iota + 1
	Drop
	StartsWith
	Dedupe
	without // every copy of an element; it matters only as a part of Dedupe
)

var idioms = map[string]Idiom{
	"match($1,empty(),if(<=($0,0),empty(),cons($2,self(-($0,1),$3))))": Take,
	"if(<=($0,0),empty(),match($1,empty(),cons($2,self(-($0,1),$3))))": Take,
	"match($1,empty(),if(<=($0,0),$1,self(-($0,1),$3)))":               Drop,
	"if(<=($0,0),$1,match($1,empty(),self(-($0,1),$3)))":               Drop,
	"match($0,true,match($1,false,if(==($2,$4),self($3,$5),false)))":   StartsWith,
	"match($0,true,match($1,false,and(==($2,$4),self($3,$5))))":        StartsWith,
	"match($1,empty(),if(==($2,$0),self($0,$3),cons($2,self($0,$3))))": without,
	"match($0,empty(),cons($1,without($1,self($2))))":                  Dedupe,
}

// useNative replaces the body of f if it is one of the natives, and notes an idiom.
func (p *Program) useNative(f *Func) {
	if !f.Recursive || f.Size > 24 || len(f.Params) == 0 || !p.isSequence(f.Params[len(f.Params)-1].Type) {
		return
	}
	outline := p.outline(f, f.Body)
	f.Idiom = idioms[outline]
	kind, ok := natives[outline]
	if !ok || kind != Length && !o1.EqualTypes(f.Result, f.Params[0].Type) {
		return
	}
	f.Body = &Expr{Kind: kind, Type: f.Result}
	for i, param := range f.Params {
		f.Body.Args = append(f.Body.Args, &Expr{Kind: Local, Type: param.Type, N: i})
	}
	f.Recursive, f.Size, f.native = false, 3, true
}

func (p *Program) isSequence(t o1.Type) bool {
	data, ok := t.(*o1.DataType)
	return ok && p.datas[data.ID].IsSequence()
}

func (p *Program) outline(self *Func, e *Expr) string {
	head := "?"
	switch {
	case e.Kind == Local:
		return fmt.Sprint("$", e.N)
	case e.Kind == Const && (e.Type == o1.IntType || e.Type == o1.BoolType):
		return fmt.Sprint(e.Const)
	case e.Kind == Match && p.isSequence(e.Args[0].Type):
		head = "match"
	case e.Kind == If:
		head = "if"
	case e.Kind == Cons:
		head = "cons"
	case e.Kind == Prim:
		head = string(e.Op)
	case e.Kind == Ctor && p.isSequence(e.Type):
		head = "empty"
	case e.Kind == Partial && e.Func == self:
		head = "self"
	case e.Kind == Partial && e.Func.native && e.Func.Body.Kind == Append:
		head = "append"
	case e.Kind == Partial && e.Func.Idiom == without:
		head = "without"
	}
	args := make([]string, len(e.Args))
	for i, arg := range e.Args {
		args[i] = p.outline(self, arg)
	}
	return head + "(" + strings.Join(args, ",") + ")"
}
