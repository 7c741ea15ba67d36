package debugger

import (
	"context"
	"slices"
	"strings"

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
	d     *Debugger
	agent *bridge.Agent
	site  site
	group string
}

const maxWrappers = 16

func (u unwrapper) find(ctx context.Context) (function, error) {
	object, err := u.agent.Object(ctx, u.group, "siteFunction", bridge.Args{"key": u.site.Key})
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
			if isBound && u.site.Key != 0 {
				if err := u.agent.Read(ctx, "pin", bridge.Args{"key": u.site.Key}, nil, cdpclient.Argument(boundThis)); err != nil {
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
		return function{}, fault.New(fault.Unsupported, "%s is built into the browser, and has no code to stop in", u.site.Member)
	}
	found := function{script: u.d.Scripts.Get(u.agent.Context, location.ScriptID), scopes: slots["[[Scopes]]"], unwrapped: depth > 0}
	found.script.Prefetch()
	if found.file, err = found.script.Syntax(ctx); err != nil {
		return function{}, err
	}
	offset := found.script.Offset(found.file, frames.At(location))
	if found.fn = found.file.FuncAt(offset); found.fn == nil && offset == 0 {
		found.fn = found.file.AsBody()
	}
	if found.fn == nil {
		return function{}, fault.New(fault.Unsupported, "%s has no body to stop in; it may be a class without a constructor", u.site.Member)
	}
	if inner, ok := u.forwardee(ctx, found, depth); ok {
		return inner, nil
	}
	return found, nil
}

// forwardee is the function that a decorator's or an async helper's wrapper passes its call on to.
func (u unwrapper) forwardee(ctx context.Context, wrapper function, depth int) (function, bool) {
	if wrapper.isDeclaredAs(u.site.Member) || wrapper.fn.Entry().Func != wrapper.fn || depth >= maxWrappers {
		return function{}, false
	}
	for _, name := range wrapper.fn.Forwardees() {
		object, err := u.agent.Object(ctx, u.group, "closureFunction", bridge.Args{"name": name}, cdpclient.Argument(wrapper.scopes))
		if err != nil || object.ObjectID == nil {
			continue
		}
		// A wrapper may call helpers too, so only what looks like the member itself is taken.
		if inner, err := u.unwrap(ctx, object, depth+1); err == nil && inner.fn != wrapper.fn && inner.isBodyOf(u.site.Member) {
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
	if !u.site.Own || !u.site.Filtered || f.bound || f.fn.UsesThis() {
		return "this", nil
	}
	var closure struct {
		Names []string `json:"names"`
	}
	if err := u.agent.Read(ctx, "ownerNames", bridge.Args{"key": u.site.Key}, &closure, cdpclient.Argument(f.scopes)); err != nil {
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

// Handler is a listener of the game's, with where its code is.
type Handler struct {
	Type   string `json:"type"`
	Fn     string `json:"fn,omitempty"`
	Target string `json:"target,omitempty"`
	frames.Place
}

// Listeners lists the game's own handlers on a node.
func (d *Debugger) Listeners(ctx context.Context, ref string) (list bridge.List[Handler], err error) {
	group := d.game.NewGroup()
	agent, functions, err := d.game.Listeners(ctx, ref, group, &list)
	if err != nil {
		return list, err
	}
	defer agent.Release(group)
	if err := d.Enable(ctx); err != nil {
		return list, err
	}
	for i, object := range functions[:min(len(functions), len(list.Items))] {
		item := &list.Items[i]
		u := unwrapper{d: d, agent: agent, group: group, site: site{Member: item.Fn[strings.LastIndexByte(item.Fn, '.')+1:]}}
		if found, err := u.unwrap(ctx, object, 0); err == nil {
			if plan, err := planEntry(ctx, found); err == nil {
				item.Place = found.script.Locate(ctx, plan.entry).Place
			}
		}
	}
	return list, nil
}
