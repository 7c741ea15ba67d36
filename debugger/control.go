package debugger

import (
	"context"
	"errors"
	"time"

	"github.com/mafredri/cdp/protocol/debugger"

	"github.com/copse-debug/copse-debug/debugger/internal/stepping"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
)

// StepKind is a way to go on from a pause.
type StepKind string

// The kinds of step.
const (
	StepOver  StepKind = "over"
	StepInto  StepKind = "into"
	StepOut   StepKind = "out"
	StepFrame StepKind = "frame"
)

// Step goes on from the present pause, and returns the next. That is nil if the
// step left the game's code and the game is running. With engine, it may stop in the engine's code.
func (d *Debugger) Step(ctx context.Context, kind StepKind, engine bool) (*Pause, error) {
	if kind == StepFrame {
		return d.stepFrame(ctx)
	}
	planned, ok := map[StepKind]stepping.Kind{StepOver: stepping.Over, StepInto: stepping.Into, StepOut: stepping.Out}[kind]
	if !ok {
		return nil, fault.New(fault.Usage, "%q is not one of over, into, out, frame and resume", kind)
	}
	pause, err := d.Stopped(ctx)
	if err != nil {
		return nil, err
	}
	return d.step(ctx, pause, func() action {
		if calls := pause.detail.calls(ctx); kind != StepOut && len(calls) > 0 {
			if line, ok := pause.detail.lineAfter(calls[0].Origin); ok {
				return action{show: d.filter.describe(ctx, pause.detail.shownAt(ctx, line), &findings{Pause: Pause{Reason: "step"}})}
			}
		}
		return d.filter.stepper.start(ctx, pause, planned, engine)
	})
}

func (d *Debugger) step(ctx context.Context, from *Pause, plan func() action) (*Pause, error) {
	d.binder.awaitRest(ctx)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	defer d.game.RunMeanwhile(ctx, true)() // it may be a step over an await
	next, err := d.runner.leave(ctx, from, plan)
	if fault.Is(err, fault.Timeout) {
		err = fault.New(fault.Timeout, "the step has not arrived yet, and the game is running; wait_pause waits on, and pause stops it")
	}
	return next, err
}

// RestartFrame runs frame i again from its start. What it has changed stays changed.
func (d *Debugger) RestartFrame(ctx context.Context, i int) (*Pause, error) {
	pause, err := d.Stopped(ctx)
	if err != nil {
		return nil, err
	}
	call, err := pause.stop.Call(i)
	if err != nil {
		return nil, err
	}
	if call.CanBeRestarted != nil && !*call.CanBeRestarted || call.Func != nil && call.Func.IsMachine() {
		return nil, fault.New(fault.Unsupported, "frame %d cannot be restarted: it, or a frame above it, is an async function or a generator", i)
	}
	return d.step(ctx, pause, func() action {
		return action{
			command: command{"Debugger.restartFrame", debugger.NewRestartFrameArgs(call.CallFrameID).SetMode("StepInto")},
			step: &step{
				Plan:    stepping.Plan{Kind: stepping.Anywhere, EntersEngine: call.Skipped},
				session: pause.detail.session, document: call.Script.Context.Life(),
			},
		}
	})
}

// Resume lets the game run. It does nothing if the game is running.
func (d *Debugger) Resume(ctx context.Context) error {
	if err := d.Engage(ctx); err != nil {
		return err
	}
	_, err := d.resumeFrom(ctx, d.Current())
	return err
}

// resumeFrom takes nil for a game that is running. It returns the number of the pause that is over.
func (d *Debugger) resumeFrom(ctx context.Context, pause *Pause) (seq int, err error) {
	if pause == nil {
		return 0, nil
	}
	_, err = d.runner.leave(ctx, pause, func() action {
		if len(pause.laterHits) > 0 {
			return action{show: d.filter.describe(ctx, pause.detail, &findings{Pause: Pause{Reason: "breakpoint"}, hits: pause.laterHits})}
		}
		if calls := pause.stop.Calls; len(calls) > 0 {
			if agent, err := d.game.Agent(ctx, calls[0].Script.Context); err == nil {
				releaseCall.Tell(agent)
			}
		}
		return resume
	})
	if errors.Is(err, errRunning) {
		err = nil // someone else has resumed it
	}
	return pause.Seq, err
}

// RunTo resumes, and stops at a line unless a breakpoint comes first.
func (d *Debugger) RunTo(ctx context.Context, line string) (*Pause, error) {
	if err := d.Engage(ctx); err != nil {
		return nil, err
	}
	from := d.Current()
	set, err := d.Set(ctx, Spec{Kind: kindRunTo, Target: line, Options: Options{Once: true}})
	if err != nil {
		return nil, err
	}
	if set.Pending != nil {
		d.binder.drop(ofKind(kindRunTo))
		return nil, set.Pending
	}
	after, err := d.resumeFrom(ctx, from)
	if err != nil {
		return nil, err
	}
	pause, err := d.AwaitPause(ctx, after)
	if fault.Is(err, fault.Timeout) {
		err = fault.New(fault.Timeout, "the game has not reached %s yet, and is running; wait_pause waits on", line)
	}
	return pause, err
}

// idleAfter is how long Pause waits for game code to run before it stops the page where it is.
const idleAfter = 250 * time.Millisecond

// busyAfter is how much longer it waits for a page that is stuck in a library.
const busyAfter = 5 * time.Second

var errTooLateToPause = fault.New(fault.Timeout, "the page is busy, and a debugger cannot be switched on until it answers; "+
	"reload ends an endless loop, and pause gets into the next one if attach came first")

// Pause stops the game in the next code of its own that runs, even in an endless loop.
func (d *Debugger) Pause(ctx context.Context) (*Pause, error) {
	err := d.Engage(ctx)
	if fault.Is(err, fault.Timeout) && !d.enabled.Load() {
		return nil, errTooLateToPause
	}
	if pause := d.Current(); pause != nil || err != nil {
		return pause, err
	}
	withdraw := d.runner.request(inGameCode, d.game.Session())
	defer withdraw()
	brief, cancel := context.WithTimeout(ctx, idleAfter)
	defer cancel()
	if pause, err := d.NextPause(brief, 0); err == nil {
		return pause, nil
	}
	// The game may be running no code of its own, and V8 does not stop in the engine's.
	ctx, cancel = context.WithCancel(ctx)
	defer cancel()
	go func() {
		agent, err := d.game.Document(ctx)
		if err != nil || expose(ctx, d.game, agent) != nil {
			return
		}
		// A slow game gets a whole frame in which to run some.
		if _, state, _, _ := d.game.Locate(ctx); state.Scene != nil {
			_ = d.game.NextFrame(ctx)
		}
		if ctx.Err() == nil && d.Current() == nil {
			_, _ = stopHereCall.Await(ctx, agent, pagecall.None{}) // it answers after the resume, when nobody is listening
		}
	}()
	late := time.AfterFunc(busyAfter, func() {
		withdraw := d.runner.request(anywhere, d.game.Session())
		<-ctx.Done()
		withdraw()
	})
	defer late.Stop()
	return d.NextPause(ctx, 0)
}

// frameWait bounds the wait for a frame, which a hidden tab or a paused engine never runs.
const frameWait = 5 * time.Second

// stepFrame runs the game until its frame count has gone up by one, and stops before the next frame's code.
func (d *Debugger) stepFrame(ctx context.Context) (*Pause, error) {
	if err := d.Engage(ctx); err != nil {
		return nil, err
	}
	agent, err := d.game.Find(ctx)
	if err != nil {
		return nil, err
	}
	_, state, _, err := d.game.Locate(ctx)
	if err != nil {
		return nil, err
	}
	if state.Hidden {
		return nil, fault.New(fault.Unsupported, "the tab is hidden, and a hidden tab runs no frames; bring it to the front")
	}
	if err := expose(ctx, d.game, agent); err != nil {
		return nil, err
	}
	withdraw := d.runner.request(atFrame, nil)
	defer withdraw()
	defer cancelStopCall.Tell(agent)
	from := d.Current()
	if _, err := stopAtFrameCall.Read(ctx, agent, pagecall.None{}); err != nil {
		return nil, err
	}
	after, err := d.resumeFrom(ctx, from)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, frameWait, fault.New(fault.Timeout, "the game ran no frame in %v, and is running: its own loop is paused, or its tab is hidden", frameWait))
	defer cancel()
	return d.AwaitPause(ctx, after)
}

// SkipUntilNewDocument resumes the game, and keeps the documents that are there
// now from stopping again, so that they cannot hold up a navigation.
func (d *Debugger) SkipUntilNewDocument(ctx context.Context) (restore func()) {
	if !d.enabled.Load() {
		return func() {}
	}
	leaving := new(d.tab.Contexts())
	d.filter.leaving.Store(leaving)
	if d.tab.Blocked() == nil {
		for pause := d.Current(); pause != nil; pause = d.Current() {
			if _, err := d.resumeFrom(ctx, pause); err != nil {
				break // so will the navigation fail
			}
		}
	}
	return func() { d.filter.leaving.CompareAndSwap(leaving, nil) }
}
