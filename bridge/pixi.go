package bridge

import (
	"context"
	"crypto/rand"

	"github.com/mafredri/cdp/protocol/domdebugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
)

// isPixiRenderer accepts the renderers that isUsable does, in page/pixi/versions.ts.
const isPixiRenderer = `(r=>!!(r?.renderPipes||r?.textureGC&&r.events?.features&&r.events.renderer))`

const isPixiEventSystem = "function(){return !!this.rootBoundary&&" + isPixiRenderer + "(this.renderer)}" + callScript

// withPixi passes use the PixiJS event systems of a document, if it has any.
//
// A release build exports nothing, but each renderer's event system listens on
// the window with a bound method, and the protocol shows what that is bound to.
func withPixi(ctx context.Context, document *cdpclient.Context, use func(systems []runtime.CallArgument) error) error {
	group := "copse-pixi-" + rand.Text()
	defer document.Session.Post("Runtime.releaseObjectGroup", runtime.NewReleaseObjectGroupArgs(group))
	// Listeners come with their functions only for an object that is in a group.
	window, err := document.Evaluate(ctx, runtime.NewEvaluateArgs("window"+callScript).SetObjectGroup(group).SetDisableBreaks(true))
	if err != nil || window.ObjectID == nil {
		return err
	}
	ctx, cancel := cdpclient.Within(ctx, document.Life())
	defer cancel()
	var reply domdebugger.GetEventListenersReply
	if err := document.Session.Call(ctx, "DOMDebugger.getEventListeners", domdebugger.NewGetEventListenersArgs(*window.ObjectID), &reply); err != nil {
		return err
	}
	var systems []runtime.CallArgument
	for _, listener := range reply.Listeners {
		if listener.Type != "pointerup" || !listener.UseCapture {
			continue
		}
		system, err := boundEventSystem(ctx, document, listener.OriginalHandler)
		if err != nil {
			return err
		}
		if system != nil {
			systems = append(systems, cdpclient.Argument(*system))
		}
	}
	if len(systems) == 0 {
		return nil
	}
	return use(systems)
}

// boundEventSystem is the event system that a listener is bound to, or nil.
func boundEventSystem(ctx context.Context, document *cdpclient.Context, listener *runtime.RemoteObject) (*runtime.RemoteObject, error) {
	if listener == nil || listener.ObjectID == nil {
		return nil, nil
	}
	var reply runtime.GetPropertiesReply
	if err := document.Session.Call(ctx, "Runtime.getProperties", runtime.NewGetPropertiesArgs(*listener.ObjectID).SetOwnProperties(true), &reply); err != nil {
		return nil, err
	}
	for _, slot := range reply.InternalProperties {
		if slot.Name != "[[BoundThis]]" || slot.Value == nil || slot.Value.ObjectID == nil {
			continue
		}
		is, err := document.CallOn(ctx, *slot.Value.ObjectID, runtime.NewCallFunctionOnArgs(isPixiEventSystem).SetSilent(true))
		if err != nil || string(is.Value) != "true" {
			return nil, err
		}
		return slot.Value, nil
	}
	return nil, nil
}
