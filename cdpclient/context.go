package cdpclient

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// Context is the JavaScript world of one document.
type Context struct {
	Session *Session
	ID      runtime.ExecutionContextID
	FrameID string
	Origin  string

	// uniqueID cannot name another document after a navigation, as ID can.
	uniqueID string
	life     context.Context
	cancel   context.CancelCauseFunc
}

// Life ends with the document.
func (c *Context) Life() context.Context { return c.life }

// Contexts are the tab's documents, oldest first.
func (t *Tab) Contexts() []*Context {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.contexts)
}

// Context finds a document by its id in a session. It is nil for an extension's world.
func (t *Tab) Context(s *Session, id runtime.ExecutionContextID) *Context {
	return t.findContext(func(c *Context) bool { return c.Session == s && c.ID == id })
}

// FrameContext is the present document of a frame, or nil.
func (t *Tab) FrameContext(frameID string) *Context {
	// While a frame moves to a process of its own, its parent's process still has a blank document for it.
	if moved := t.findContext(func(c *Context) bool { return c.FrameID == frameID && c.Session.TargetID == frameID }); moved != nil {
		return moved
	}
	return t.findContext(func(c *Context) bool { return c.FrameID == frameID })
}

func (t *Tab) findContext(match func(*Context) bool) *Context {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, c := range slices.Backward(t.contexts) {
		if match(c) {
			return c
		}
	}
	return nil
}

func (t *Tab) trackContexts(event Event) {
	switch event.Method {
	case "Runtime.executionContextCreated":
		created, _ := Params[runtime.ExecutionContextCreatedReply](event)
		var frame struct {
			IsDefault bool   `json:"isDefault"`
			ID        string `json:"frameId"`
		}
		if jsonx.Unmarshal(created.Context.AuxData, &frame) != nil || !frame.IsDefault {
			return
		}
		c := &Context{Session: event.Session, ID: created.Context.ID, FrameID: frame.ID, Origin: created.Context.Origin, uniqueID: created.Context.UniqueID}
		c.life, c.cancel = context.WithCancelCause(event.Session.life)
		t.dropContexts(func(old *Context) bool { return old.FrameID == c.FrameID && old.Session == c.Session })
		t.mu.Lock()
		t.contexts = append(t.contexts, c)
		t.mu.Unlock()
		t.changed.Signal()
	case "Runtime.executionContextDestroyed":
		destroyed, _ := Params[runtime.ExecutionContextDestroyedReply](event)
		t.dropContexts(func(c *Context) bool { return c.uniqueID == destroyed.ExecutionContextUniqueID })
	case "Runtime.executionContextsCleared":
		t.dropContexts(func(c *Context) bool { return c.Session == event.Session })
	}
}

func (t *Tab) dropContexts(gone func(*Context) bool) {
	t.mu.Lock()
	t.contexts = slices.DeleteFunc(t.contexts, func(c *Context) bool {
		if !gone(c) {
			return false
		}
		c.cancel(errNavigated)
		return true
	})
	t.mu.Unlock()
	t.changed.Signal()
}

// Evaluate runs an expression in the document. A throw is a "threw" fault.
func (c *Context) Evaluate(ctx context.Context, args *runtime.EvaluateArgs) (runtime.RemoteObject, error) {
	return c.run(ctx, "Runtime.evaluate", args.SetUniqueContextID(c.uniqueID))
}

// CallOn runs a function with an object of the document as this. A throw is a "threw" fault.
func (c *Context) CallOn(ctx context.Context, object runtime.RemoteObjectID, args *runtime.CallFunctionOnArgs) (runtime.RemoteObject, error) {
	return c.run(ctx, "Runtime.callFunctionOn", args.SetObjectID(object))
}

// Call runs a function in the document. A throw is a "threw" fault.
func (c *Context) Call(ctx context.Context, args *runtime.CallFunctionOnArgs) (runtime.RemoteObject, error) {
	return c.run(ctx, "Runtime.callFunctionOn", args.SetUniqueContextID(c.uniqueID))
}

func (c *Context) run(ctx context.Context, method string, args any) (runtime.RemoteObject, error) {
	ctx, cancel := Within(ctx, c.life)
	defer cancel()
	var reply runtime.EvaluateReply
	if err := c.Session.Call(ctx, method, args, &reply); err != nil {
		if fault.Is(err, fault.Interrupted) {
			// Chrome ends a document's calls before it reports the document gone. The next call must not choose it again.
			select {
			case <-ctx.Done():
			case <-time.After(goneWait):
			}
		}
		return reply.Result, err
	}
	return reply.Result, Thrown(reply.ExceptionDetails)
}

const goneWait = 2 * time.Second

// Thrown is the fault for what an evaluation threw, or nil.
func Thrown(details *runtime.ExceptionDetails) error {
	if details == nil {
		return nil
	}
	text := details.Text
	if details.Exception != nil {
		text, _, _ = strings.Cut(Describe(*details.Exception), "\n    at ")
	}
	// An error that the parser threw has no stack.
	if strings.HasPrefix(text, "SyntaxError") && details.StackTrace == nil {
		return fault.New(fault.BadExpression, "%s", text)
	}
	return fault.New(fault.Threw, "%s", text)
}

// Argument passes a value of the page back to it.
func Argument(value runtime.RemoteObject) runtime.CallArgument {
	return runtime.CallArgument{Value: value.Value, UnserializableValue: value.UnserializableValue, ObjectID: value.ObjectID}
}

// Literal passes a Go value to the page as JSON.
func Literal(value any) runtime.CallArgument {
	return runtime.CallArgument{Value: json.RawMessage(jsonx.Must(value))}
}
