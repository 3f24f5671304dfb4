package publish

import (
	"context"
	"errors"
	"fmt"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// plannedHeads is where a registry's names will stand once the releases that are
// planned so far have been published. It asks about each name once.
type plannedHeads struct {
	registry Registry
	known    map[string]envelope.Head
}

func (h plannedHeads) of(ctx context.Context, name string) (envelope.Head, error) {
	if head, ok := h.known[name]; ok {
		return head, nil
	}
	head, err := h.registry.Head(ctx, name)
	if err == nil {
		h.known[name] = head
	}
	return head, err
}

func (h plannedHeads) apply(p *envelope.Publication) {
	if p.Parent != p.Artifact {
		h.known[p.Name] = envelope.Head{Parent: p.Artifact, ParentRev: p.ParentRev.Next()}
	}
}

// hintAtPull explains a name that is unknown only because it was never pulled.
func (h plannedHeads) hintAtPull(ctx context.Context, err error) {
	refusal, ok := errors.AsType[*syntax.Error](err)
	if !ok || refusal.Unknown == "" {
		return
	}
	if head, err := h.of(ctx, refusal.Unknown); err == nil && head.Parent != envelope.None {
		refusal.Hint = fmt.Sprintf("the registry has it, but hashes are worked out in the local store; `oath pull %s` brings it here", text.ShellWord(refusal.Unknown))
	}
}

// compareDeps warns of each dependency of def that the registry has under none of
// its names in env. That is no reason to refuse: a datatype may have another name
// there, and source that mentions only its constructors means the same.
func (h plannedHeads) compareDeps(ctx context.Context, env o1.Env, def *syntax.Definition) (warnings []*syntax.Error, _ error) {
	for _, dep := range o1.Deps(def.Def) {
		w, err := h.compare(ctx, env, dep)
		if err != nil {
			return nil, err
		}
		if w != nil {
			w.Name, w.Message = def.Name, def.Name+" uses "+w.Message
			warnings = append(warnings, w)
		}
	}
	return warnings, nil
}

func (h plannedHeads) compare(ctx context.Context, env o1.Env, id o1.ID) (warning *syntax.Error, _ error) {
	meta, err := env.Meta(id)
	if err != nil {
		return nil, err
	}
	for _, name := range meta.AllNames() {
		if !target.IsBound(env, name, id) {
			continue
		}
		head, err := h.of(ctx, name)
		switch {
		case err != nil || head.Parent == id.String():
			return nil, err
		case head.Parent != envelope.None:
			warning = &syntax.Error{
				Message: fmt.Sprintf("%s, which is #%s here and #%.12s at the registry", name, id.Short(), head.Parent),
				Hint:    fmt.Sprintf("`oath pull --replace %s` takes the registry's version; or publish yours first", text.ShellWord(name)),
			}
		case warning == nil:
			warning = &syntax.Error{Message: name + ", which the registry does not have", Hint: "publish that first"}
		}
	}
	return warning, nil
}
