package bridge

import (
	"cmp"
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

type patchTarget struct {
	// Stored says that the game may hold the method as a callback, so that the heap has to be searched.
	Stored bool `json:"stored"`
}

var (
	pageCheckPatch   = pagecall.Declare[selArgs, patchTarget]("checkPatch")
	pagePatch        = pagecall.Declare[selArgs, Value]("patch")
	pageCheckUnpatch = pagecall.Declare[unpatchArgs, patchTarget]("checkUnpatch")
	pageUnpatch      = pagecall.Declare[unpatchArgs, List[string]]("unpatch")
)

// Patch runs hooks around a method of an instance, of a class, or of a global such as Math.random.
// The patch lasts until ClearPatches, a reload, or the end of this connection.
func (g *Game) Patch(ctx context.Context, sel string, hooks Hooks) (patched Value, err error) {
	parsed, err := selector.ParseMember(sel)
	if err = cmp.Or(err, hooks.Check()); err != nil {
		return patched, err
	}
	g.KeepLease()
	err = g.onSelector(ctx, func(agent *Agent) error {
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
		target, err := pageCheckPatch.Read(ctx, agent, selArgs{parsed})
		if err != nil {
			return err
		}
		heap, err := agent.heapFor(ctx, group, target)
		if err == nil {
			patched, err = pagePatch.Read(ctx, agent, selArgs{parsed}, append(objects, heap...)...)
		}
		return err
	})
	return patched, err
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

// heapFor gives every object of the document, and the console's getEventListeners, if the target calls for them.
// Page code cannot get at either, and a game's event bus is usually in a module's private variable.
func (a *Agent) heapFor(ctx context.Context, group string, target patchTarget) ([]runtime.CallArgument, error) {
	if !target.Stored {
		return nil, nil
	}
	var found []runtime.CallArgument
	for _, code := range []string{"({}).constructor.prototype", "getEventListeners"} {
		object, err := a.Evaluate(ctx, runtime.NewEvaluateArgs(code+callScript).SetObjectGroup(group).SetIncludeCommandLineAPI(true))
		if err != nil {
			return nil, asOurs(err)
		}
		found = append(found, cdpclient.Argument(object))
	}
	var reply runtime.QueryObjectsReply
	err := a.Session.Call(ctx, "Runtime.queryObjects", map[string]any{"prototypeObjectId": found[0].ObjectID, "objectGroup": group}, &reply)
	found[0] = cdpclient.Argument(reply.Objects)
	return found, err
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
		target, err := pageCheckUnpatch.Read(ctx, agent, args)
		if err != nil {
			return err
		}
		heap, err := agent.heapFor(ctx, group, target)
		if err == nil {
			cleared, err = pageUnpatch.Read(ctx, agent, args, heap...)
		}
		return err
	})
	return cleared, err
}
