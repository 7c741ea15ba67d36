package dom

import (
	"context"
	"slices"

	"github.com/mafredri/cdp/protocol/domdebugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
)

var pressEvents = []string{"pointerdown", "mousedown", "touchstart", "pointerup", "mouseup", "touchend", "click", "change", "submit"}

// Listeners are the functions that a click on an element reaches first. They are valid until Release.
type Listeners struct {
	Target    Item
	Document  *cdpclient.Context
	Element   runtime.RemoteObject
	Functions []runtime.RemoteObject
	Release   func()
}

// Listeners finds the element's own listeners or, if it has none, the nearest that its clicks bubble to.
func (p *Page) Listeners(ctx context.Context, target Target) (_ Listeners, err error) {
	g := p.newGroup()
	defer func() {
		if err != nil {
			g.release()
		}
	}()
	found, err := p.locate(ctx, g, target)
	if err != nil {
		return Listeners{}, err
	}
	listeners := Listeners{Target: found.Item, Document: found.frame.Context, Element: found.object, Release: g.release}
	for level := 0; len(listeners.Functions) == 0; level++ {
		object := func(method string) (runtime.RemoteObject, error) {
			return found.frame.Call(ctx, callArgs(method, map[string]int{"level": level}, []runtime.RemoteObject{found.object}).SetObjectGroup(g.name))
		}
		holder, err := object("above")
		if err != nil {
			return Listeners{}, err
		}
		if holder.ObjectID == nil {
			return Listeners{}, fault.New("not-a-button", "no script listens for clicks on %s, so there is nowhere to stop", found.Item)
		}
		if handler, err := object("frameworkHandler"); err == nil && handler.ObjectID != nil {
			listeners.Functions = append(listeners.Functions, handler)
			break
		}
		reply, err := found.frame.Session.DOMDebugger.GetEventListeners(ctx, domdebugger.NewGetEventListenersArgs(*holder.ObjectID))
		if err != nil {
			return Listeners{}, cdpclient.Explain(ctx, err)
		}
		for _, listener := range reply.Listeners {
			if listener.Handler != nil && slices.Contains(pressEvents, listener.Type) {
				listeners.Functions = append(listeners.Functions, *listener.Handler)
			}
		}
	}
	return listeners, nil
}
