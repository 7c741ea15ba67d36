package bridge

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

type evalArgs struct {
	// Name is that of the evaluation's property on the document. It starts each of its messages too.
	Name string `json:"name"`
	// Stopped says that the game is, so that nothing may be awaited.
	Stopped bool `json:"stopped,omitzero"`
}

type abandonArgs struct {
	Name string `json:"name"`
	// Failed says that the code has thrown or been terminated, and so cannot be in a pause.
	Failed bool `json:"failed,omitzero"`
}

type abandoned struct {
	// Paused says that the code is on the stack of a pause, and so has not been abandoned.
	Paused bool `json:"paused"`
}

var (
	pageBeginEval   = pagecall.Declare[evalArgs, pagecall.None]("beginEval")
	pageFinishEval  = pagecall.Declare[evalArgs, Value]("finishEval")
	pageAbandonEval = pagecall.Declare[abandonArgs, abandoned]("abandonEval")
)

const (
	// busyAfter is how long code whose time is up may keep the page from answering.
	busyAfter = 200 * time.Millisecond
	// runsOnFor is how long code may go on that was stopped at a breakpoint when its time ran out.
	runsOnFor = 10 * time.Second
)

// An evaluation is one expression of the user's. A busy page cannot be asked what it is running,
// so the code is rewritten to say when it starts and ceases to run (page/core/evaluation.ts).
type evaluation struct {
	evalArgs
	agent *Agent
	// pause is the last Debugger.paused event, if the game is stopped.
	pause            *cdpclient.Event
	started, running atomic.Bool
}

// Eval evaluates an expression in the game's frame, as the console does. It awaits a promise unless the game is stopped.
// When ctx ends, so does the expression, unless it is stopped at a breakpoint.
func (g *Game) Eval(ctx context.Context, expression string) (Value, error) {
	agent, err := g.Document(ctx)
	if err != nil {
		return Value{}, err
	}
	e := &evaluation{evalArgs: evalArgs{g.NewGroup(), g.IsStopped()}, agent: agent}
	if e.Stopped {
		e.pause = g.lastPause.Load()
	}
	agent.evalBinding.Do(func() {
		agent.Session.Post("Runtime.addBinding", map[string]any{"name": g.Name + "_eval", "executionContextId": agent.ID})
	})
	// Waiting for this keeps the code out of the queue of a page that is busy, where it would run when nobody is watching.
	if _, err := pageBeginEval.Read(ctx, agent, e.evalArgs); err != nil {
		e.discard()
		return Value{}, err
	}
	unlisten := g.Tab.On(e.listen)
	value, err := e.run(ctx, syntax.AsConsoleInput(expression))
	switch {
	case err == nil:
		unlisten()
		return value, nil
	case ctx.Err() == nil || e.Stopped:
		e.discard()
	case g.IsStopped() || !e.end():
		go func() {
			defer unlisten()
			e.endAfterResume(g.IsStopped)
		}()
		return Value{}, err
	}
	unlisten()
	if e.started.Load() && !fault.Is(err, fault.Threw) {
		err = cdpclient.ExplainLimit(err)
	}
	return Value{}, err
}

func (e *evaluation) listen(event cdpclient.Event) {
	if event.Method != "Runtime.bindingCalled" {
		return
	}
	call, _ := cdpclient.Params[runtime.BindingCalledReply](event)
	if state, isOurs := strings.CutPrefix(call.Payload, e.Name+" "); isOurs {
		e.started.Store(true)
		e.running.Store(state == "running")
	}
}

func (e *evaluation) run(ctx context.Context, source string) (value Value, err error) {
	defer e.agent.Release(e.Name)
	// Functions that the code defines outlive the evaluation, and its property.
	self, code := "document."+e.Name, source
	if syntax.MayRunLater(source) {
		lasting := "globalThis.document?." + e.Name
		code = syntax.WrapAwaited(syntax.CallInLoops(code, lasting+"?.enter()"), fmt.Sprintf("(%s?.awaited??(v=>v))", lasting))
	}
	enter := "void " + self + ".enter();"
	if !e.Stopped {
		// V8 skips breakpoints in code that starts during a pause, even one that users never see. No microtask starts during one.
		enter = "await 0;" + enter
	}
	result, err := e.evaluate(ctx, enter+syntax.CaptureOutcome(code, self+".returned", self+".threw"))
	if fault.Is(err, fault.BadExpression) && !e.started.Load() {
		result, err = e.evaluate(ctx, enter+source) // V8 is to find fault with the user's text, and not with ours
	}
	if err != nil {
		return value, err
	}
	var text string
	if result.Type == "string" && jsonx.Unmarshal(result.Value, &text) == nil && strings.HasPrefix(text, e.Name) {
		return value, decodeAnswer(text[len(e.Name):], &value)
	}
	if e.Stopped {
		return pageFinishEval.Read(ctx, e.agent, e.evalArgs, cdpclient.Argument(result))
	}
	return pageFinishEval.Await(ctx, passive{e.agent}, e.evalArgs, cdpclient.Argument(result))
}

func (e *evaluation) evaluate(ctx context.Context, code string) (runtime.RemoteObject, error) {
	if e.pause != nil && e.pause.Session == e.agent.Session {
		result, err := e.evaluateInPause(ctx, code)
		// It does not start in a frame of another document, or where the page forbids eval.
		if err == nil || e.started.Load() || ctx.Err() != nil {
			return result, err
		}
	}
	// REPL mode allows a top-level await, and so always waits for a microtask, which a stopped page never runs.
	args := runtime.NewEvaluateArgs(code).SetObjectGroup(e.Name).SetReplMode(!e.Stopped).SetUserGesture(true)
	if e.Stopped {
		args.SetTimeout(cdpclient.TimeLimit(ctx))
	}
	return e.agent.Evaluate(ctx, args)
}

// evaluateInPause gets to the global scope by way of a call frame. During a pause, V8 can end no other code.
func (e *evaluation) evaluateInPause(ctx context.Context, code string) (runtime.RemoteObject, error) {
	paused, _ := cdpclient.Params[debugger.PausedReply](*e.pause)
	if len(paused.CallFrames) == 0 {
		return runtime.RemoteObject{}, fault.New(fault.NotPaused, "the pause has no call frame")
	}
	args := debugger.NewEvaluateOnCallFrameArgs(paused.CallFrames[0].CallFrameID, "(0,globalThis.eval)("+jsonx.Quote(code)+")"+callScript)
	reply, err := e.agent.Session.Debugger.EvaluateOnCallFrame(ctx, args.SetObjectGroup(e.Name).SetTimeout(cdpclient.TimeLimit(ctx)))
	if err != nil {
		return runtime.RemoteObject{}, cdpclient.Explain(ctx, err)
	}
	return reply.Result, cdpclient.Thrown(reply.ExceptionDetails)
}

func (e *evaluation) discard() { e.agent.post(pageAbandonEval.Name(), abandonArgs{e.Name, true}) }

// end drops the rest of the code, and terminates it if it keeps the page from answering.
// It reports false for code that a debugger holds.
func (e *evaluation) end() bool {
	ctx, cancel := context.WithTimeout(e.agent.Life(), busyAfter)
	defer cancel()
	state, err := pageAbandonEval.Read(ctx, e.agent, abandonArgs{Name: e.Name})
	if fault.Is(err, fault.Timeout) && e.running.Load() {
		e.agent.Terminate()
		e.discard()
	}
	return !state.Paused
}

// endAfterResume lets code go on that was stopped at a breakpoint, but not for ever.
func (e *evaluation) endAfterResume(isPaused func() bool) {
	for since := time.Now(); e.agent.Life().Err() == nil; time.Sleep(busyAfter) {
		if isPaused() {
			since = time.Now()
		} else if time.Since(since) > runsOnFor {
			if e.end() {
				return
			}
			since = time.Now()
		}
	}
}
