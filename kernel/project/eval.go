package project

import (
	"context"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/internal/describe"
	"github.com/oath/oath/o1/syntax"
)

// Eval is [kernel.Kernel.Eval] among the project's names and aliases.
func (p *Project) Eval(ctx context.Context, text string) (*kernel.Evaluation, error) {
	file, err := syntax.ParseExpr(text)
	if err != nil {
		return nil, err
	}
	expr, err := p.Nominal.Expr(file, file.Forms[0], syntax.Scope{}, nil)
	if err != nil {
		return nil, err
	}
	value, err := eval.Eval(ctx, p.Nominal, expr.Term)
	if err != nil {
		return nil, err
	}
	return describe.ValueIn(p.Nominal, value, expr.Type)
}
