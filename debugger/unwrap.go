package debugger

import (
	"context"
	"slices"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// A function is a function object of the page, with its source.
type function struct {
	script *frames.Script
	file   *syntax.File
	fn     *syntax.Func
	scopes runtime.RemoteObject
	// unwrapped says that it was found inside a bound function, a proxy or a decorator.
	unwrapped bool
	bound     bool
}

// An unwrapper finds the user's own function behind a member. V8 accepts a
// breakpoint on a bound function and never fires it, and one on a wrapper stops in the wrong code.
type unwrapper struct {
	scripts *frames.Scripts
	agent   *bridge.Agent
	callee  callee
	group   string
}

const maxWrappers = 16

func (u unwrapper) find(ctx context.Context) (function, error) {
	object, err := calleeFunctionCall.Get(ctx, u.agent, u.group, calleeArgs{u.callee.Key})
	if err != nil {
		return function{}, err
	}
	return u.unwrap(ctx, object, 0)
}

func (u unwrapper) internals(ctx context.Context, object runtime.RemoteObject) (map[string]runtime.RemoteObject, error) {
	if object.ObjectID == nil {
		return nil, fault.New(fault.NotFound, "the function is gone")
	}
	reply, err := u.agent.Session.Runtime.GetProperties(ctx, runtime.NewGetPropertiesArgs(*object.ObjectID).SetOwnProperties(true))
	if err != nil {
		return nil, cdpclient.Explain(ctx, err)
	}
	slots := map[string]runtime.RemoteObject{}
	for _, slot := range reply.InternalProperties {
		if slot.Value != nil {
			slots[slot.Name] = *slot.Value
		}
	}
	return slots, nil
}

func (u unwrapper) unwrap(ctx context.Context, object runtime.RemoteObject, depth int) (function, error) {
	slots, err := u.internals(ctx, object)
	if err != nil {
		return function{}, err
	}
	for _, name := range []string{"[[TargetFunction]]", "[[Target]]"} {
		if inner, ok := slots[name]; ok && depth < maxWrappers {
			boundThis, isBound := slots["[[BoundThis]]"]
			if isBound && u.callee.Key != 0 {
				if _, err := pinCall.Read(ctx, u.agent, calleeArgs{u.callee.Key}, cdpclient.Argument(boundThis)); err != nil {
					return function{}, err
				}
			}
			found, err := u.unwrap(ctx, inner, depth+1)
			found.bound = found.bound || isBound
			return found, err
		}
	}
	var location debugger.Location
	if jsonx.Unmarshal(slots["[[FunctionLocation]]"].Value, &location) != nil {
		return function{}, fault.New(fault.Unsupported, "%s is built into the browser, and has no code to stop in", u.callee.Member)
	}
	found := function{script: u.scripts.Get(u.agent.Context, location.ScriptID), scopes: slots["[[Scopes]]"], unwrapped: depth > 0}
	found.script.Prefetch()
	found.file, err = found.script.Syntax(ctx)
	if err != nil {
		return function{}, err
	}
	offset := found.script.Offset(found.file, frames.At(location))
	found.fn = found.file.FuncAt(offset)
	if found.fn == nil && offset == 0 {
		found.fn = found.file.AsBody()
	}
	if found.fn == nil {
		return function{}, fault.New(fault.Unsupported, "%s has no body to stop in; it may be a class without a constructor", u.callee.Member)
	}
	if inner, ok := u.forwardee(ctx, found, depth); ok {
		return inner, nil
	}
	return found, nil
}

// forwardee is the function that a decorator's or an async helper's wrapper passes its call on to.
func (u unwrapper) forwardee(ctx context.Context, wrapper function, depth int) (function, bool) {
	if wrapper.isDeclaredAs(u.callee.Member) || wrapper.fn.Entry().Func != wrapper.fn || depth >= maxWrappers {
		return function{}, false
	}
	for _, name := range wrapper.fn.Forwardees() {
		object, err := closureFunctionCall.Get(ctx, u.agent, u.group, variableArgs{name}, cdpclient.Argument(wrapper.scopes))
		if err != nil || object.ObjectID == nil {
			continue
		}
		// A wrapper may call helpers too, so only what looks like the member itself is taken.
		if inner, err := u.unwrap(ctx, object, depth+1); err == nil && inner.fn != wrapper.fn && inner.isBodyOf(u.callee.Member) {
			return inner, true
		}
	}
	return function{}, false
}

func (f function) isDeclaredAs(member string) bool {
	name, isMember, _ := f.fn.Name()
	return isMember && name == member
}

// isBodyOf allows a function with no name of its own, such as the argument of debounce(), and any method.
func (f function) isBodyOf(member string) bool {
	name, isMember, _ := f.fn.Name()
	return isMember || name == "" || name == member || f.fn.Entry().Func != f.fn
}

// selfCode is the code that names the instance in a function, for the filter.
func (u unwrapper) selfCode(ctx context.Context, f function, sel string) (string, error) {
	if !u.callee.Own || !u.callee.Filtered || f.bound || f.fn.UsesThis() {
		return "this", nil
	}
	closure, err := ownerNamesCall.Read(ctx, u.agent, calleeArgs{u.callee.Key}, cdpclient.Argument(f.scopes))
	if err != nil {
		return "", err
	}
	if at := slices.IndexFunc(closure.Names, func(name string) bool { return !f.fn.Declares(name) }); at >= 0 {
		return closure.Names[at], nil
	}
	if f.fn.Arrow {
		return "", fault.New(fault.Unsupported, "%s is an arrow function that never mentions this, so its instances cannot be told apart; add --all-instances", sel)
	}
	return "this", nil
}
