// Package bridge finds the game in a tab and makes typed calls into it. The
// code that runs in the page is TypeScript, in the folder page.
package bridge

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

//go:embed bundles/agent.js
var agentBundle string

// AgentURL names the agent's script in every document.
const AgentURL = "copse-debug://agent"

// TrapLine is the line of the agent's script, from 0, that holds its trap: an
// empty function that stops the game only while a V8 breakpoint is on it.
const TrapLine = 1

// callScript marks the functions through which the agent is called, so that stacks can leave them out.
const callScript = "\n//# sourceURL=copse-debug://call\n"

type agentConfig struct {
	Name   string `json:"name"`
	Engine string `json:"engine"`
	Specs  any    `json:"specs,omitzero"`
}

func (g *Game) agentSource(specs any) string {
	config := jsonx.Must(agentConfig{g.Name, g.engine, specs})
	return fmt.Sprintf("(function(){function trap(){\n}\n%s\nreturn bundle.start(%s,trap)})()\n//# sourceURL=%s", agentBundle, config, g.AgentURL())
}

// AgentURL tells this client's agent from another client's.
func (g *Game) AgentURL() string { return AgentURL + "/" + g.Name }

// BootScript starts the agent in a new document, to bind the breakpoints in specs as the game boots.
func (g *Game) BootScript(specs any) string {
	g.boots.Store(true)
	return g.agentSource(specs)
}

// Agent is the product's code in one document.
type Agent struct {
	*cdpclient.Context
	object runtime.RemoteObjectID
}

// Agent installs the agent in a document, once.
func (g *Game) Agent(ctx context.Context, document *cdpclient.Context) (*Agent, error) {
	g.mu.Lock()
	agent := g.agents[document]
	g.mu.Unlock()
	if agent != nil {
		return agent, nil
	}
	sources := []string{g.agentSource(nil)}
	if g.boots.Load() {
		sources = []string{"window." + g.Name + callScript, sources[0]} // the boot script may have installed it
	}
	var object runtime.RemoteObject
	for i := 0; object.ObjectID == nil && i < len(sources); i++ {
		var err error
		if object, err = document.Evaluate(ctx, runtime.NewEvaluateArgs(sources[i]).SetDisableBreaks(true)); err != nil {
			return nil, err
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.agents[document] == nil {
		g.agents[document] = &Agent{document, *object.ObjectID}
		context.AfterFunc(document.Life(), func() {
			g.mu.Lock()
			defer g.mu.Unlock()
			delete(g.agents, document)
		})
	}
	return g.agents[document], nil
}

func (a *Agent) invoke(ctx context.Context, via, method string, args any, objects []runtime.CallArgument, tune func(*runtime.CallFunctionOnArgs)) (runtime.RemoteObject, error) {
	if args == nil {
		args = struct{}{}
	}
	call := runtime.NewCallFunctionOnArgs("function(m,a,...o){return this." + via + "(m,a,o)}" + callScript)
	call.Arguments = append([]runtime.CallArgument{cdpclient.Literal(method), cdpclient.Literal(args)}, objects...)
	tune(call)
	return a.CallOn(ctx, a.object, call)
}

func (a *Agent) call(ctx context.Context, via, method string, await bool, args, result any, objects []runtime.CallArgument) error {
	reply, err := a.invoke(ctx, via, method, args, objects, func(call *runtime.CallFunctionOnArgs) {
		call.SetAwaitPromise(await).SetUserGesture(await)
	})
	if err != nil {
		return err
	}
	var text string
	if err := jsonx.Unmarshal(reply.Value, &text); err != nil {
		return fmt.Errorf("the page's answer to %s is unreadable: %w", method, err)
	}
	if failure, failed := strings.CutPrefix(text, "!"); failed {
		refusal := &fault.Error{}
		if err := jsonx.Unmarshal([]byte(failure), refusal); err != nil {
			return err
		}
		return refusal
	}
	if result == nil {
		return nil
	}
	return jsonx.Unmarshal([]byte(text), result)
}

// Read calls a method that answers at once. It works while the game is stopped, and sets off no breakpoint.
func (a *Agent) Read(ctx context.Context, method string, args, result any, objects ...runtime.CallArgument) error {
	return a.call(ctx, "read", method, false, args, result, objects)
}

// Await calls a method that runs the game's code or waits for it. It gets no answer while the game is stopped.
func (a *Agent) Await(ctx context.Context, method string, args, result any, objects ...runtime.CallArgument) error {
	return a.call(ctx, "runInTask", method, true, args, result, objects)
}

// Object calls a method whose result stays in the page, in an object group.
func (a *Agent) Object(ctx context.Context, group, method string, args any, objects ...runtime.CallArgument) (runtime.RemoteObject, error) {
	return a.invoke(ctx, "object", method, args, objects, func(call *runtime.CallFunctionOnArgs) { call.SetObjectGroup(group) })
}

// Tell calls a method and waits for nothing.
func (a *Agent) Tell(method string) {
	a.Session.Post("Runtime.callFunctionOn", runtime.NewCallFunctionOnArgs("function(){this.read("+jsonx.Quote(method)+")}"+callScript).SetObjectID(a.object))
}

// NewGroup names an object group that nothing else uses.
func (g *Game) NewGroup() string { return fmt.Sprint(g.Name, g.groups.Add(1)) }

// Release lets the page collect the objects of a group.
func (a *Agent) Release(group string) {
	a.Session.Post("Runtime.releaseObjectGroup", runtime.NewReleaseObjectGroupArgs(group))
}

//go:embed bundles/fps.js
var fpsBundle string

// FrameLimiter is a script for new documents that limits their frame rate.
func FrameLimiter(fps int) string {
	return fmt.Sprintf("(function(){%s\nbundle.start(%d)})()\n//# sourceURL=copse-debug://fps", fpsBundle, fps)
}
