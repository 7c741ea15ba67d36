// Package bridge finds the game in a tab and makes typed calls into it. The
// code that runs in the page is TypeScript, in the folder page.
package bridge

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/notify"
)

// agentBundles has the agent for each of the EngineChoices.
//
//go:embed bundles/agent
var agentBundles embed.FS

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

func (g *Game) agentSource(engine string, specs any) string {
	agentBundle, _ := agentBundles.ReadFile("bundles/agent/" + cmp.Or(engine, AnyEngine) + ".js") // there is one for each choice
	config := jsonx.Must(agentConfig{g.Name, g.engine, specs})
	return fmt.Sprintf("(function(){function trap(){\n}\n%s\nreturn bundle.start(%s,trap)})()\n//# sourceURL=%s", agentBundle, config, g.AgentURL())
}

// AgentURL tells this client's agent from another client's.
func (g *Game) AgentURL() string { return AgentURL + "/" + g.Name }

// BootScript starts the agent in a new document, to bind the breakpoints in specs as the game boots.
func (g *Game) BootScript(specs any) string {
	g.boots.Store(true)
	return g.agentSource("", specs)
}

// Agent is the product's code in one document.
type Agent struct {
	*cdpclient.Context
	object      runtime.RemoteObjectID
	renewing    atomic.Bool
	evalBinding sync.Once
}

// Agent installs the agent in a document, once.
func (g *Game) Agent(ctx context.Context, document *cdpclient.Context) (*Agent, error) {
	return g.agentFor(ctx, document, "")
}

// agentFor leaves out the other engines' adapters, if the document's engine is known.
func (g *Game) agentFor(ctx context.Context, document *cdpclient.Context, engine string) (*Agent, error) {
	if g.boots.Load() { // the boot script may have installed it
		if agent, err := g.existingAgent(ctx, document); agent != nil || err != nil {
			return agent, err
		}
	}
	return g.agentFrom(ctx, document, func() string { return g.agentSource(engine, nil) })
}

// existingAgent is nil unless the document has one already.
func (g *Game) existingAgent(ctx context.Context, document *cdpclient.Context) (*Agent, error) {
	return g.agentFrom(ctx, document, func() string { return "window." + g.Name + callScript })
}

func (g *Game) agentFrom(ctx context.Context, document *cdpclient.Context, source func() string) (*Agent, error) {
	slot := g.slotOf(document)
	if agent := slot.agent.Load(); agent != nil {
		return agent, nil
	}
	if err := slot.installing.Acquire(ctx); err != nil {
		return nil, err
	}
	defer slot.installing.Release()
	if agent := slot.agent.Load(); agent != nil {
		return agent, nil
	}
	object, err := document.Evaluate(ctx, runtime.NewEvaluateArgs(source()).SetDisableBreaks(true))
	if err != nil || object.ObjectID == nil {
		return nil, asOurs(err)
	}
	agent := &Agent{Context: document, object: *object.ObjectID}
	slot.agent.Store(agent)
	if g.leased.Load() {
		g.startRenewing(agent)
	}
	return agent, nil
}

// An agentSlot has a document's agent sent once, however many callers want it at the same time.
type agentSlot struct {
	installing notify.Lock
	agent      atomic.Pointer[Agent]
}

func (g *Game) slotOf(document *cdpclient.Context) *agentSlot {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.agents[document] == nil {
		g.agents[document] = &agentSlot{installing: notify.NewLock()}
		context.AfterFunc(document.Life(), func() {
			g.mu.Lock()
			defer g.mu.Unlock()
			delete(g.agents, document)
		})
	}
	return g.agents[document]
}

// asOurs keeps what the agent throws from being taken for an error of the game's.
func asOurs(err error) error {
	switch {
	case !fault.Is(err, fault.Threw, fault.BadExpression):
		return err
	case strings.HasPrefix(err.Error(), failureMark):
		return decodeAnswer(err.Error(), nil)
	}
	return fault.New(fault.Failed, "copse-debug's own code failed in this page: %v", err)
}

// failureMark starts an answer that is a fault.Error and not a result.
const failureMark = "!"

func decodeAnswer(text string, result any) error {
	if failure, failed := strings.CutPrefix(text, failureMark); failed {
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

// callVia goes through one of the agent's entry points: read, run, runInTask or object.
func callVia(via, method string, args any, objects []runtime.CallArgument) *runtime.CallFunctionOnArgs {
	if args == nil {
		args = struct{}{}
	}
	call := runtime.NewCallFunctionOnArgs("function(m,a,...o){return this." + via + "(m,a,o)}" + callScript)
	call.Arguments = append([]runtime.CallArgument{cdpclient.Literal(method), cdpclient.Literal(args)}, objects...)
	return call
}

func (a *Agent) call(ctx context.Context, call *runtime.CallFunctionOnArgs, result any) error {
	reply, err := a.CallOn(ctx, a.object, call)
	if err != nil {
		return asOurs(err)
	}
	var text string
	if err := jsonx.Unmarshal(reply.Value, &text); err != nil {
		return fmt.Errorf("the page's answer is unreadable: %w", err)
	}
	err = decodeAnswer(text, result)
	if !fault.Is(err, newCanvas) {
		return err
	}
	if err := a.adoptNewcomers(ctx, fault.From(err).Message); err != nil {
		return err
	}
	return a.call(ctx, call, result)
}

// Read calls a method that answers at once. It works while the game is stopped, and sets off no breakpoint.
func (a *Agent) Read(ctx context.Context, method string, args, result any, objects ...runtime.CallArgument) error {
	return a.call(ctx, callVia("read", method, args, objects), result)
}

// Await calls a method that runs the game's code or waits for it. It gets no answer while the game is stopped.
func (a *Agent) Await(ctx context.Context, method string, args, result any, objects ...runtime.CallArgument) error {
	return a.call(ctx, callVia("runInTask", method, args, objects).SetAwaitPromise(true).SetUserGesture(true), result)
}

// passive is an agent whose Await only waits: it counts as no gesture of the user's, and binds no breakpoints.
type passive struct{ *Agent }

func (p passive) Await(ctx context.Context, method string, args, result any, objects ...runtime.CallArgument) error {
	return p.call(ctx, callVia("run", method, args, objects).SetAwaitPromise(true), result)
}

// Object calls a method whose result stays in the page, in an object group.
func (a *Agent) Object(ctx context.Context, group, method string, args any, objects ...runtime.CallArgument) (runtime.RemoteObject, error) {
	object, err := a.CallOn(ctx, a.object, callVia("object", method, args, objects).SetObjectGroup(group).SetSilent(true))
	return object, asOurs(err)
}

// Tell calls a method and waits for nothing.
func (a *Agent) Tell(method string) { a.post(method, nil) }

func (a *Agent) post(method string, args any) {
	a.Session.Post("Runtime.callFunctionOn", callVia("read", method, args, nil).SetObjectID(a.object))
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
