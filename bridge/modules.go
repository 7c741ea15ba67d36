package bridge

import (
	"context"
	"slices"
	"sync"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
	"github.com/copse-debug/copse-debug/selector"
)

// Modules finds the names of the game's modules, which takes V8's debugger. Its selectors are those of AsName.
type Modules interface {
	// Resolve lets the agent follow a selector from its first name. It fails with NoComponent if no module declares that.
	Resolve(ctx context.Context, agent *Agent, sel selector.Selector) error
	// Refresh is Resolve for a name that has been resolved before, whose value or module may have been replaced since.
	Refresh(ctx context.Context, agent *Agent, sel selector.Selector) error
	// Unlock lets the agent assign to a name that has been resolved, or says why it cannot. release follows the assignment, even on an error.
	Unlock(ctx context.Context, agent *Agent, sel selector.Selector, isPatch bool) (release func(), err error)
	// CatchUp binds the breakpoints that wait for a name, before an action could set them off.
	CatchUp(ctx context.Context, agent *Agent)
	// Search lists the names that hold the letters of a query in order.
	Search(ctx context.Context, agent *Agent, query string) ([]Declared, error)
}

// Declared is a module's name, or a method of the class Owner there.
type Declared struct {
	Member
	Owner string `json:"owner,omitempty"`
}

type yesOrNo struct {
	Yes bool `json:"yes"`
}

var pageNeedsModule = pagecall.Declare[selArgs, yesOrNo]("needsModule")

// NeedsModule reports whether a selector of AsName's starts with neither a registered class nor a global's member.
func (a *Agent) NeedsModule(ctx context.Context, sel selector.Selector) (bool, error) {
	needs, err := pageNeedsModule.Read(ctx, a, selArgs{sel})
	return needs.Yes, err
}

// orByName calls with a selector and, if the scene has no such thing, with asMember read as a name in the game's code.
func (g *Game) orByName(ctx context.Context, agent *Agent, sel, asMember selector.Selector, call func(selector.Selector) error) error {
	named, ok := asMember.AsName()
	if !ok || g.Modules == nil {
		return call(sel)
	}
	if sel.Path == nil {
		if err := g.Modules.Refresh(ctx, agent, named); err != nil {
			return err
		}
	}
	missed := call(sel)
	if !fault.Is(missed, fault.NotFound) && (sel.Path != nil || !fault.Is(missed, fault.NoComponent, fault.NoMember)) {
		return missed
	}
	needsModule, err := agent.NeedsModule(ctx, named)
	if err == nil && needsModule {
		err = g.Modules.Resolve(ctx, agent, named)
	}
	switch {
	case fault.Is(err, fault.NoComponent) && named.File == "":
		if len(named.Member) == 1 { // it may be a global
			if failed := call(named); !IsMiss(failed) {
				return failed
			}
		}
		return Undeclared(missed, err)
	case err != nil:
		return err
	case sel.Path == nil && !needsModule:
		return missed
	}
	return call(named)
}

// assigning makes a call that assigns to what a selector names, which may be a module's variable.
func (g *Game) assigning(ctx context.Context, agent *Agent, sel selector.Selector, isPatch bool, call func() error) error {
	if g.Modules == nil || sel.Path != nil || sel.Text != nil || len(sel.Member) != 1 {
		return call()
	}
	release, err := g.Modules.Unlock(ctx, agent, sel, isPatch)
	defer release()
	if err != nil {
		return err
	}
	return call()
}

// Undeclared joins the scene's miss and the modules' into one.
func Undeclared(missed, undeclared error) *fault.Error {
	both := *fault.From(missed)
	if both.Reason == fault.NoComponent {
		both.Message += ", and no loaded module declares it"
	}
	both.Suggestions = slices.Concat(fault.From(undeclared).Suggestions, both.Suggestions)
	return &both
}

// withModule prepares a selector for a call that is repeated, and takes a miss for an answer. There a bare name is a node that may yet come.
func (g *Game) withModule(ctx context.Context, agent *Agent, sel selector.Selector) (selector.Selector, error) {
	if _, ok := sel.AsName(); !ok || len(sel.Member) == 0 {
		return sel, nil
	}
	found := sel
	err := g.orByName(ctx, agent, sel, sel, func(tried selector.Selector) error {
		found = tried
		_, err := pageHolds.Read(ctx, agent, holdsArgs{Sel: tried})
		return err
	})
	if fault.Is(err, fault.Ambiguous, fault.Unsupported) && sel.Path == nil {
		return found, err
	}
	return found, nil
}

// A Closure is a function of the page's, with what only the protocol can see of it.
type Closure struct {
	Function, Scopes runtime.CallArgument
	Location         debugger.Location
}

func (a *Agent) propertiesOf(ctx context.Context, object runtime.RemoteObjectID) (reply runtime.GetPropertiesReply, err error) {
	err = a.Session.Call(ctx, "Runtime.getProperties", runtime.NewGetPropertiesArgs(object).SetOwnProperties(true), &reply)
	return reply, err
}

// Closure describes a function. ok is false for one that has no scopes, such as a bound one.
func (a *Agent) Closure(ctx context.Context, function runtime.RemoteObjectID) (closure Closure, ok bool) {
	described, _ := a.propertiesOf(ctx, function) // the call that follows reports a page that is gone
	closure.Function.ObjectID = &function
	for _, slot := range described.InternalProperties {
		switch {
		case slot.Value == nil:
		case slot.Name == "[[Scopes]]":
			closure.Scopes, ok = cdpclient.Argument(*slot.Value), true
		case slot.Name == "[[FunctionLocation]]":
			_ = jsonx.Unmarshal(slot.Value.Value, &closure.Location) // it then is in no script
		}
	}
	return closure, ok
}

// Closures describes the functions in an array.
func (a *Agent) Closures(ctx context.Context, functions runtime.RemoteObjectID) (closures []Closure, err error) {
	list, err := a.propertiesOf(ctx, functions)
	if err != nil {
		return nil, err
	}
	described, isClosure := make([]Closure, len(list.Result)), make([]bool, len(list.Result))
	var asking sync.WaitGroup
	for i, item := range list.Result {
		if item.Value != nil && item.Value.Type == "function" {
			asking.Go(func() { described[i], isClosure[i] = a.Closure(ctx, *item.Value.ObjectID) })
		}
	}
	asking.Wait()
	for i, closure := range described {
		if isClosure[i] {
			closures = append(closures, closure)
		}
	}
	return closures, nil
}

// StackRoots are the this and the scopes of the calls that the game is stopped in, as far as those are the document's.
func (g *Game) StackRoots(isInDocument func(runtime.ScriptID) bool) (roots []runtime.CallArgument) {
	event := g.lastPause.Load()
	if event == nil || !g.IsStopped() {
		return nil
	}
	paused, _ := cdpclient.Params[debugger.PausedReply](*event)
	for _, frame := range paused.CallFrames[:min(len(paused.CallFrames), 8)] {
		if !isInDocument(frame.Location.ScriptID) {
			continue
		}
		roots = append(roots, cdpclient.Argument(frame.This))
		for _, scope := range frame.ScopeChain {
			if scope.Type != "global" {
				roots = append(roots, cdpclient.Argument(scope.Object))
			}
		}
	}
	return roots
}
