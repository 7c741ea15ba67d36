package debugger

import (
	"context"
	"slices"
	"strings"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
)

// calleeKey is the key of a binding in a function that a selector named.
type calleeKey struct {
	document *cdpclient.Context
	key      int
}

// bindCallees asks a document what the selectors name there, and binds in the functions that are new.
// With sync it first hands the selectors over. Without, the page may be paused and waiting for this.
func (b *binder) bindCallees(ctx context.Context, document *cdpclient.Context, sync bool) error {
	agent, err := b.game.Agent(ctx, document)
	if err != nil {
		return err
	}
	ask := func(sync bool) (boundInPage, error) {
		if sync {
			return syncCall.Read(ctx, agent, syncArgs{b.pageSpecs()})
		}
		return reportCall.Read(ctx, agent, pagecall.None{})
	}
	said, err := ask(sync)
	if err != nil {
		return err
	}
	named, isNews := b.bindNames(ctx, agent, said, sync)
	if isNews {
		if said, err = ask(true); err != nil {
			return err
		}
	}
	for _, item := range said.Items {
		bp := b.table.find(item.ID)
		if bp == nil {
			continue
		}
		if instead, ok := named[bp.ID]; ok {
			item.outcome, item.Callees = instead, nil
		}
		item.Ref = strings.TrimSuffix(item.Ref, ".") // a function has no member to follow it
		for _, found := range item.Callees {
			key := calleeKey{document, found.Key}
			if b.table.binding(bp, key) != nil {
				continue
			}
			bound, err := b.calleeBinding(ctx, agent, bp, found)
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err != nil {
				bound = &binding{life: document.Life(), problem: fault.From(err)}
			}
			b.table.bind(bp, key, bound)
		}
		if item.WantsScopes {
			if err := b.searchInstances(ctx, agent, item.ID); err != nil {
				return err
			}
		}
		b.table.setOutcome(bp, document, item.outcome)
		b.table.unbind(bp, func(key any, _ *binding) bool {
			old, _ := key.(calleeKey)
			return old.document == document && !slices.ContainsFunc(item.Callees, func(c callee) bool { return c.Key == old.key })
		})
	}
	return nil
}

func (b *binder) calleeBinding(ctx context.Context, agent *bridge.Agent, bp *breakpoint, found callee) (*binding, error) {
	u := unwrapper{scripts: b.scripts, agent: agent, callee: found, group: b.game.NewGroup()}
	defer agent.Release(u.group)
	target, err := u.find(ctx)
	if err != nil {
		return nil, err
	}
	plan, err := planEntry(ctx, target)
	if err != nil {
		return nil, err
	}
	plan.key = found.Key
	plan.self, err = u.selfCode(ctx, target, bp.Target)
	if err != nil {
		return nil, err
	}
	isTested := bp.If != "" || bp.sel.Path != nil && !bp.AllInstances
	if found.Wrappable && !target.unwrapped && plan.outer == nil && bp.Kind == KindCall && isTested {
		plan.wrapped = wrap(ctx, agent, u.group, bp, target, plan)
	}
	return &binding{life: agent.Life(), Place: plan.script.Locate(ctx, plan.body).Place, plan: plan}, nil
}
