package bridge

import (
	"context"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
	"github.com/copse-debug/copse-debug/selector"
)

// Hooks are JavaScript functions, as source.
type Hooks struct {
	Before  string `json:"before,omitempty" help:"(args, self) => …, run first; it may change args"`
	After   string `json:"after,omitempty" help:"(result, args, self) => …, run last; a value that it returns replaces the result"`
	Replace string `json:"replace,omitempty" help:"(args, self) => …, run in place of the method"`
}

// Check refuses hooks that hold no code.
func (h Hooks) Check() error {
	if h == (Hooks{}) {
		return fault.New(fault.Usage, "patch needs code to run: before, after or replace, as in --replace '() => 0.5'; trace records calls")
	}
	return nil
}

type unpatchArgs struct {
	// Sel is nil for all patches.
	Sel *selector.Selector `json:"sel,omitzero"`
}

type closuresArgs struct {
	Sel *selector.Selector `json:"sel,omitzero"`
	// Patched asks about patches that are in place, and not about one that is to come.
	Patched bool `json:"patched,omitzero"`
}

var (
	pagePatch    = pagecall.Declare[selArgs, Value]("patch")
	pageUnpatch  = pagecall.Declare[unpatchArgs, List[string]]("unpatch")
	pageClosures = pagecall.DeclareObject[closuresArgs]("patchClosures")
)

// Patch runs hooks around a method of an instance, of a class, or of a global such as Math.random.
// The patch lasts until ClearPatches, a reload, or the end of this connection.
func (g *Game) Patch(ctx context.Context, sel string, hooks Hooks) (patched Value, err error) {
	if err := hooks.Check(); err != nil {
		return patched, err
	}
	err = g.wrapMethod(ctx, sel, hooks, func(agent *Agent, sel selector.Selector, objects []runtime.CallArgument) error {
		patched, err = pagePatch.Read(ctx, agent, selArgs{sel}, objects...)
		return err
	})
	return patched, err
}

// wrapMethod has wrap put something round a method. The objects are the makers of the three hooks, and then hiddenHolders.
func (g *Game) wrapMethod(ctx context.Context, sel string, hooks Hooks, wrap func(*Agent, selector.Selector, []runtime.CallArgument) error) error {
	parsed, err := selector.ParseMember(sel)
	if err != nil {
		return err
	}
	g.KeepLease()
	return g.onSelector(ctx, func(agent *Agent) error {
		group := g.NewGroup()
		defer agent.Release(group)
		var objects []runtime.CallArgument
		for _, source := range []string{hooks.Before, hooks.After, hooks.Replace} {
			maker, err := agent.compileHook(ctx, group, source)
			if err != nil {
				return err
			}
			objects = append(objects, cdpclient.Argument(maker))
		}
		return g.orByName(ctx, agent, parsed, parsed, func(sel selector.Selector) error {
			return g.assigning(ctx, agent, sel, true, func() error {
				hidden, err := agent.hiddenHolders(ctx, group, closuresArgs{Sel: &sel})
				if err != nil {
					return err
				}
				return wrap(agent, sel, append(objects, hidden...))
			})
		})
	})
}

// compileHook gives a function that makes the hook, given one that its loops are to call.
func (a *Agent) compileHook(ctx context.Context, group, source string) (maker runtime.RemoteObject, err error) {
	if source == "" {
		return maker, nil
	}
	enclosed := "(" + source + "\n)"
	hook, err := a.Evaluate(ctx, runtime.NewEvaluateArgs("typeof "+enclosed).SetThrowOnSideEffect(true).SetTimeout(hookCompileMs))
	if err != nil || cdpclient.Describe(hook) != "function" {
		return maker, fault.New(fault.BadExpression, "the hook %q is not a function such as (args, self) => …", source)
	}
	return a.Evaluate(ctx, runtime.NewEvaluateArgs("__copse_tick=>"+syntax.CallInLoops(enclosed, "__copse_tick()")).SetObjectGroup(group))
}

// hookCompileMs ends an expression that loops instead of giving a function.
const hookCompileMs = 1000

// closureDepth reaches the modules of a method's class, and the modules that those import.
const closureDepth = 2

// hiddenHolders gives what page code cannot get at to find the references to a method: the console's
// getEventListeners, and the scopes around the method, where a game's event bus usually is.
// Runtime.queryObjects would find more, but it crashes the tabs of real games.
func (a *Agent) hiddenHolders(ctx context.Context, group string, args closuresArgs) ([]runtime.CallArgument, error) {
	var scopes []runtime.CallArgument
	for range closureDepth {
		functions, err := pageClosures.Get(ctx, a, group, args, scopes...)
		if err != nil || functions.ObjectID == nil {
			return nil, err
		}
		found, err := a.Closures(ctx, *functions.ObjectID)
		if err != nil {
			return nil, err
		}
		for _, closure := range found {
			scopes = append(scopes, closure.Scopes)
		}
	}
	lister, err := a.Evaluate(ctx, runtime.NewEvaluateArgs("getEventListeners"+callScript).SetObjectGroup(group).SetIncludeCommandLineAPI(true))
	return append([]runtime.CallArgument{cdpclient.Argument(lister)}, scopes...), asOurs(err)
}

// ClearPatches takes out this connection's patch on a method or, with an empty sel, all of them. It lists those that it took out.
func (g *Game) ClearPatches(ctx context.Context, sel string) (cleared List[string], err error) {
	var args unpatchArgs
	if sel != "" {
		parsed, err := selector.ParseMember(sel)
		if err != nil {
			return cleared, err
		}
		args.Sel = &parsed
	} else if !g.IsLeased() {
		return cleared, nil
	}
	err = g.onSelector(ctx, func(agent *Agent) error {
		group := g.NewGroup()
		defer agent.Release(group)
		unpatch := func(sel *selector.Selector) error {
			hidden, err := agent.hiddenHolders(ctx, group, closuresArgs{sel, true})
			if err == nil {
				cleared, err = pageUnpatch.Read(ctx, agent, unpatchArgs{sel}, hidden...)
			}
			return err
		}
		if args.Sel == nil {
			return unpatch(nil)
		}
		return g.orByName(ctx, agent, *args.Sel, *args.Sel, func(sel selector.Selector) error { return unpatch(&sel) })
	})
	return cleared, err
}
