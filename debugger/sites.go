package debugger

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// A site is a function that the page has found for a selector (bridge/page/debug/sites.ts).
type site struct {
	Key       int    `json:"key"`
	Member    string `json:"member"`
	Own       bool   `json:"own"`
	Filtered  bool   `json:"filtered"`
	Wrappable bool   `json:"wrappable"`
}

type siteKey struct {
	document *cdpclient.Context
	key      int
}

// A sitePlan says where a site's calls are caught.
type sitePlan struct {
	key    int
	script *frames.Script
	// entry is the first place in the user's own body.
	entry frames.Position
	// gate is the entry of the function that is called, where the body is nested in it.
	gate    *frames.Position
	returns []frames.Position
	// self and args are the code for the instance and the arguments, at the gate or else at the entry.
	self, args          string
	loops, async, gives bool
	// throwsFirst is set where the first statement is a throw, which V8 ignores after a false condition.
	throwsFirst bool
	// wrapped is set where a wrapper in the page does the testing.
	wrapped         bool
	atEntry, atGate translator
}

// rebind follows a change in the functions that a document's selectors name.
func (d *Debugger) rebind(ctx context.Context, document *cdpclient.Context) error {
	defer d.breakpointsChanged()
	if err := d.bindFrom(ctx, document, "report", nil); err != nil {
		return err
	}
	return d.reconcile(ctx)
}

func (d *Debugger) bindFrom(ctx context.Context, document *cdpclient.Context, method string, args any) error {
	agent, err := d.game.Agent(ctx, document)
	if err != nil {
		return err
	}
	var said struct {
		Items []struct {
			ID int `json:"id"`
			outcome
			Sites []site `json:"sites"`
		} `json:"items"`
	}
	if err := agent.Read(ctx, method, args, &said); err != nil {
		return err
	}
	for _, item := range said.Items {
		b := d.find(item.ID)
		if b == nil {
			continue
		}
		for _, found := range item.Sites {
			if key := (siteKey{document, found.Key}); d.bindingOf(b, key) == nil {
				bound, err := d.bindSite(ctx, agent, b, found)
				if ctx.Err() != nil {
					return context.Cause(ctx)
				}
				if err != nil {
					bound = &binding{life: document.Life(), problem: fault.From(err)}
				}
				d.bind(b, key, bound)
			}
		}
		d.mu.Lock()
		b.outcomes[document] = item.outcome
		maps.DeleteFunc(b.bindings, func(key any, _ *binding) bool {
			old, _ := key.(siteKey)
			return old.document == document && !slices.ContainsFunc(item.Sites, func(s site) bool { return s.Key == old.key })
		})
		d.mu.Unlock()
	}
	return nil
}

func (d *Debugger) bindSite(ctx context.Context, agent *bridge.Agent, b *breakpoint, found site) (*binding, error) {
	u := unwrapper{d: d, agent: agent, site: found, group: d.game.NewGroup()}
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
	if plan.self, err = u.selfCode(ctx, target, b.Target); err != nil {
		return nil, err
	}
	if found.Wrappable && !target.unwrapped && plan.gate == nil && b.Kind == KindCall && (b.If != "" || b.sel.Path != nil && !b.AllInstances) {
		plan.wrapped = d.wrap(ctx, agent, u.group, b, target, plan)
	}
	return &binding{life: agent.Life(), Place: plan.script.Locate(ctx, plan.entry).Place, site: plan}, nil
}

// firstBreak is the first place in fn at or after an offset, preferring one that the source has a line for.
func firstBreak(ctx context.Context, script *frames.Script, file *syntax.File, fn *syntax.Func, offset int) (frames.Position, error) {
	breaks, err := script.BreaksIn(ctx, file, fn)
	if err != nil {
		return frames.Position{}, err
	}
	if len(breaks) == 0 {
		return frames.Position{}, fault.New(fault.Unsupported, "V8 has no place to stop in that function, at %s", script.Locate(ctx, script.PositionOf(file, fn.Header())).Place)
	}
	for _, each := range breaks {
		if script.Offset(file, each.At) >= offset {
			return each.At, nil
		}
	}
	return breaks[len(breaks)-1].At, nil
}

func planEntry(ctx context.Context, target function) (*sitePlan, error) {
	script, file, fn := target.script, target.file, target.fn
	entry := fn.Entry()
	plan := &sitePlan{script: script, args: "arguments", async: fn.Async || fn.Generator || entry.Func != fn, gives: fn.ReturnsValue()}
	var err error
	if plan.entry, err = firstBreak(ctx, script, file, entry.Func, entry.Offset); err != nil {
		return nil, err
	}
	plan.atEntry = translatorAt(ctx, script, entry.Func, plan.entry)
	if params, _ := fn.Params(); fn.Arrow {
		plan.args = "[" + strings.Join(params, ",") + "]"
	}
	if entry.Func != fn {
		gate, err := firstBreak(ctx, script, file, fn, fn.FirstStatement())
		plan.gate, plan.atGate = &gate, translatorAt(ctx, script, fn, gate)
		return plan, err
	}
	plan.throwsFirst = strings.Contains(file.Statement(script.Offset(file, plan.entry)), "throw")
	plan.loops = script.Offset(file, plan.entry) >= entry.OnceBefore
	breaks, err := script.BreaksIn(ctx, file, fn)
	for _, each := range breaks {
		if each.IsReturn {
			plan.returns = append(plan.returns, each.At)
		}
	}
	return plan, err
}

func translatorAt(ctx context.Context, script *frames.Script, fn *syntax.Func, at frames.Position) translator {
	scope, err := script.Scope(ctx, fn, at)
	return func(expression string) string {
		if err != nil {
			return expression // a name that is not there then throws, which is reported
		}
		return syntax.ParseExpression(expression).Rename(scope.Generated)
	}
}

// siteTerms makes one set of terms for each function, however many sites lead to it.
func (d *Debugger) siteTerms(b *breakpoint, bindings []*binding) (terms []term) {
	plans := map[spot][]*sitePlan{}
	for _, bound := range bindings {
		if plan := bound.site; plan != nil && !plan.wrapped {
			at := spotIn(plan.script, plan.entry)
			plans[at] = append(plans[at], plan)
		}
	}
	for entry, sharing := range plans {
		slices.SortFunc(sharing, func(a, b *sitePlan) int { return a.key - b.key })
		plan := sharing[0]
		filter := check{self: plan.self, loops: plan.loops}
		for _, each := range sharing {
			filter.keys = append(filter.keys, each.key)
		}
		isTrace := b.Kind == KindTrace
		if isTrace {
			filter.args, filter.async = plan.args, plan.async
		}
		switch {
		case plan.gate == nil:
			terms = append(terms, term{entry, d.hitCode(b, filter, plan.atEntry)})
		case isTrace:
			terms = append(terms, term{spotIn(plan.script, *plan.gate), d.hitCode(b, filter, plan.atGate)})
		default:
			// The body of a compiled async function may have no this, and may be entered again by a loop.
			terms = append(terms,
				term{spotIn(plan.script, *plan.gate), d.hitsCall("gate", "{"+strings.Join(filter.fields(b.ID), ",")+"}")},
				term{entry, d.hitCode(b, check{gated: true}, plan.atEntry)})
		}
		if isTrace && plan.throwsFirst {
			terms = append(terms, term{entry, "1"})
		}
		for _, at := range plan.returns {
			if isTrace || plan.loops {
				terms = append(terms, term{spotIn(plan.script, at), d.hitsCall("leave", fmt.Sprintf("%d,%t", b.ID, plan.gives))})
			}
		}
	}
	return terms
}
