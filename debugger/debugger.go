// Package debugger holds breakpoints, the run state and stepping.
//
// V8 halts for many reasons that users must not see: a class that has just
// loaded, a return value for a trace, a step through a compiler's helper. Each
// halt is judged on a goroutine of its own, and only then published as a Pause
// or resumed. The run state changes under a lock that is never held across a
// protocol call or a listener.
package debugger

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/notify"
)

// Debugger debugs the game in one tab. It costs nothing until Enable.
type Debugger struct {
	// Scripts is nil until Enable.
	Scripts *frames.Scripts
	// Events are told on the debugger's goroutines, so listeners must not block.
	Events notify.Listeners[Event]

	game *bridge.Game
	tab  *cdpclient.Tab
	// enabling is a lock that a waiter can give up on, since a busy page holds up whoever has it.
	enabling chan struct{}
	enabled  atomic.Bool
	// engaged is set by the first debugging operation. Until then a debugger statement does not stop the game.
	engaged atomic.Bool
	binding sync.Once
	changed notify.Change
	tracer  *tracer
	// background counts the work that inBackground has yet to finish.
	background atomic.Int32
	// doomed are the documents that a navigation is about to replace.
	doomed atomic.Pointer[[]*cdpclient.Context]
	// spent is the last breakpoint that removed itself.
	spent atomic.Pointer[Breakpoint]
	// skipping says for each session whether V8 passes through the engine's scripts.
	skipping sync.Map
	// haltsAtThrows says for each session what V8 has been told, and throwing orders the telling.
	haltsAtThrows sync.Map
	throwing      sync.Mutex

	// syncing orders the exchanges with the page about breakpoints. It is held across calls into the page.
	syncing sync.Mutex
	// placing orders changes to V8's breakpoints. It is held only across commands that
	// interrupt the page, since nothing else is answered while a script waits to run.
	placing sync.Mutex
	placer  placer

	mu          sync.Mutex
	breakpoints []*breakpoint
	lastID      int
	run         runState
}

// Event is news from the debugger.
type Event struct {
	// Type is paused, resumed, breakpoints, log or trace.
	Type       string  `json:"type"`
	Paused     *Pause  `json:"paused,omitzero"`
	Breakpoint int     `json:"breakpoint,omitzero"`
	Text       string  `json:"text,omitempty"`
	Call       *Traced `json:"call,omitzero"`
}

// backgroundTimeout bounds work that no operation is waiting for.
const backgroundTimeout = 30 * time.Second

const asyncDepth = 8

// New prepares a debugger for a game.
func New(game *bridge.Game) *Debugger {
	d := &Debugger{game: game, tab: game.Tab, enabling: make(chan struct{}, 1), run: newRunState(), placer: newPlacer()}
	d.tracer = newTracer(d)
	game.IsStopped = func() bool { return d.Current() != nil }
	game.Lapsed = func() {
		if d.enabled.Load() {
			d.applyLater()
		}
	}
	return d
}

// Enable turns V8's debugger on, which is enough to read scripts. It takes 100 ms or more on a real game.
func (d *Debugger) Enable(ctx context.Context) error {
	if d.enabled.Load() {
		return nil
	}
	select {
	case d.enabling <- struct{}{}:
		defer func() { <-d.enabling }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if d.Scripts == nil {
		d.Scripts = frames.NewScripts(d.tab)
		d.tab.On(d.handle)
	}
	if d.enabled.Load() {
		return nil
	}
	err := d.tab.Prepare(ctx, d.prepare)
	d.enabled.Store(err == nil)
	return err
}

// Engage is Enable for debugging. It joins a pause that another debugger has caused.
func (d *Debugger) Engage(ctx context.Context) error {
	if err := d.tab.Blocked(); fault.Is(err, fault.Crashed) {
		return err // a crashed tab drops what it is sent
	}
	d.engaged.Store(true)
	// The binding is a global of the page's until the agent takes it, so a client that only reads scripts adds none.
	d.binding.Do(func() { _ = d.tab.Prepare(ctx, d.addBinding) })
	if err := d.Enable(ctx); err != nil {
		return err
	}
	return d.awaitJudged(ctx)
}

// IsEngaged reports whether the game may stop.
func (d *Debugger) IsEngaged() bool { return d.engaged.Load() }

func (d *Debugger) prepare(ctx context.Context, s *cdpclient.Session) error {
	if err := d.Scripts.Prepare(ctx, s); err != nil {
		return err
	}
	if _, err := s.Debugger.Enable(ctx, nil); err != nil {
		return err
	}
	s.Post("Debugger.setAsyncCallStackDepth", debugger.NewSetAsyncCallStackDepthArgs(asyncDepth))
	s.Post("Debugger.setBlackboxPatterns", debugger.NewSetBlackboxPatternsArgs(frames.EnginePatterns))
	s.Post("Debugger.setBreakpointByUrl", debugger.NewSetBreakpointByURLArgs(bridge.TrapLine).SetURL(d.game.AgentURL()))
	context.AfterFunc(s.Life(), func() {
		d.resumed(s)
		d.skipping.Delete(s)
		d.haltsAtThrows.Delete(s)
	})
	d.syncing.Lock()
	defer d.syncing.Unlock()
	if err := d.configure(ctx, s); err != nil {
		return err
	}
	// A frame that was slow to join has a document already, which no boot script reaches.
	if len(d.List()) > 0 && d.tab.FrameContext(s.TargetID) != nil {
		d.applyLater()
	}
	return d.placeLinesByURL(ctx)
}

func (d *Debugger) addBinding(_ context.Context, s *cdpclient.Session) error {
	s.Post("Runtime.addBinding", runtime.NewAddBindingArgs(d.bindingName()))
	return nil
}

func (d *Debugger) bindingName() string { return d.game.Name + "_send" }

// handle runs on the connection's reader.
func (d *Debugger) handle(event cdpclient.Event) {
	switch event.Method {
	case "Debugger.paused":
		paused, _ := cdpclient.Params[debugger.PausedReply](event)
		d.halted(event.Session, paused)
	case "Debugger.resumed":
		d.resumed(event.Session)
	case "Runtime.executionContextsCleared":
		d.abandonStep(event.Session)
		d.resumed(event.Session)
	case "Runtime.exceptionThrown":
		d.endStepIfUnwound(event.Session)
	case "Page.frameNavigated":
		d.revive(event.Session)
	case "Runtime.bindingCalled":
		if call, _ := cdpclient.Params[runtime.BindingCalledReply](event); call.Name == d.bindingName() {
			d.reported(event.Session, call)
		}
	case "Runtime.executionContextDestroyed":
		d.breakpointsChanged()
	case "Debugger.breakpointResolved":
		resolved, _ := cdpclient.Params[debugger.BreakpointResolvedReply](event)
		go func() {
			d.placing.Lock()
			defer d.placing.Unlock()
			d.resolvedByURL(event.Session, resolved.BreakpointID, resolved.Location)
		}()
	}
}

// inBackground runs work with syncing held, without making the caller wait.
func (d *Debugger) inBackground(work func(context.Context)) {
	d.background.Add(1)
	go func() {
		defer d.changed.Signal()
		defer d.background.Add(-1)
		ctx, cancel := context.WithTimeout(d.tab.Life(), backgroundTimeout)
		defer cancel()
		d.syncing.Lock()
		defer d.syncing.Unlock()
		work(ctx)
	}()
}

// awaitBackground goes before a step, which V8 loses if a breakpoint in its function is removed meanwhile.
func (d *Debugger) awaitBackground(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, mapBudget)
	defer cancel()
	_ = d.await(ctx, func() bool { return d.background.Load() == 0 }) // a slow map does not keep the user from stepping
}

func (d *Debugger) pages(ctx context.Context, document *cdpclient.Context) (frames.Page, error) {
	return d.game.Agent(ctx, document)
}

// agentExpression reaches the page's half of the debugger from a condition.
func (d *Debugger) agentExpression() string { return d.game.Name + ".debug" }
